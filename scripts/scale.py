"""Measures peak memory and CPU time as rows, datasets and corpora grow. See docs/performance.md.

    python scripts/scale.py [lengths] [rows] [corpus] [--task NAME]... [--length LENGTH]...

It needs Linux or macOS, and exits with 1 if a command takes more memory than its limit.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import deque
from collections.abc import Mapping, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from hayrick.text.built_in import built_in_documents
from hayrick.text.tokenizer import DEFAULT_TOKENIZER, find_tokenizer

TASKS: dict[str, dict[str, Any]] = {
    "arize": {"variant": "arize"},
    "longchat": {"variant": "longchat"},
    "babilong": {"variant": "babilong", "qa": 2},
    "cwe": {"variant": "cwe"},
}
LENGTHS = {"128k": 2**17, "1M": 2**20, "10M": 10 * 2**20}
TOKENS = 50 * 2**20  # Five of the longest rows: more than `run` sends at a time.
GB = 10**9

# A process starts with the peak of the one that forked it, so a small one stands in between.
_LAUNCHER = """
import resource, subprocess, sys
code = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL).returncode
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024), usage.ru_utime + usage.ru_stime)
sys.exit(code)
"""


class Usage(NamedTuple):
    peak: int
    """The resident bytes of the largest process."""
    cpu: float
    wall: float


def measure(*words: object, env: Mapping[str, str] | None = None) -> Usage:
    command = [sys.executable, "-c", _LAUNCHER, sys.executable, "-m", "hayrick", *map(str, words)]
    start = time.monotonic()
    done = subprocess.run(command, env={**os.environ, **(env or {})}, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"hayrick {words[0]} failed:\n{done.stderr}")
    peak, cpu = done.stdout.split()
    return Usage(int(peak), float(cpu), time.monotonic() - start)


def write_recipe(home: Path, task: str, length: str, rows: int, **keys: Any) -> Path:
    recipe = {"name": "scale", "version": "1.0.0", "license": "apache-2.0", "repeat": True}
    grid = {"lengths": [length], "samples": rows, "tasks": {task: TASKS[task]}}
    path = home / "scale.yaml"
    path.write_text(json.dumps(recipe | grid | keys))
    return path


def life_cycle(task: str, length: str, rows: int) -> bool:
    """Print what each command takes on one dataset, and say whether all kept to the limit."""
    with tempfile.TemporaryDirectory() as name:
        home = Path(name)
        first = measure("build", write_recipe(home, task, length, 1), "--out", home / "one", "--workers", 1)
        recipe, dataset = write_recipe(home, task, length, rows), home / "scale" / "1.0.0"
        usages = {"build": measure("freeze", recipe, "--out", home, "--workers", 1)}
        usages["verify"] = measure("verify", dataset, "--workers", 1)
        with import_module("hub_standin").StandIn() as hub:
            env = hub.environment(home)
            # Publishing verifies, which needs the tokenizer that is cached already.
            env["HF_HUB_CACHE"] = str(Path(find_tokenizer(DEFAULT_TOKENIZER, None).path).parents[3])
            usages["publish"] = measure("publish", dataset, "--repo", "org/scale", "--workers", 1, env=env)
        with import_module("mock_model").MockModel(lambda _: "42") as model:
            model.requests = deque(maxlen=0)  # It would keep every prompt.
            server = ("--base-url", model.url, "--model", "mock")
            env = {"OPENAI_API_KEY": "none", "no_proxy": "127.0.0.1"}
            usages["run"] = measure("run", dataset, *server, "--out", home / "replies.jsonl", env=env)
    peaks = "  ".join(f"{command} {usage.peak / 1e6:5.0f} MB" for command, usage in usages.items())
    pace = (usages["build"].cpu - first.cpu) / ((rows - 1) * LENGTHS[length]) * 1e9
    print(f"{task:9}{length:>5} x{rows:4}  {peaks}  build {pace:4.0f} ns/token", flush=True)
    return max(usage.peak for usage in usages.values()) < (GB if LENGTHS[length] <= 2**20 else 2 * GB)


def write_corpus(folder: Path, copies: int) -> None:
    """Each copy of the built-in corpus has its sentences in another order, so no paragraph comes twice."""
    sentences = re.split(r"(?<=[a-z]\.)\s+(?=[A-Z])", " ".join(built_in_documents()).replace("\n\n", " "))
    folder.mkdir()
    for copy in range(copies):
        step = copy + 1
        mixed = [sentence for start in range(step) for sentence in sentences[start::step]]
        paragraphs = (" ".join(mixed[start : start + 6]) for start in range(0, len(mixed), 6))
        (folder / f"{copy}.txt").write_text("\n\n".join(paragraphs), encoding="utf-8")


def corpus(copies: int, workers: int) -> bool:
    """Indexing is what a build with an empty cache takes beyond the same build with a full one."""
    with tempfile.TemporaryDirectory() as name:
        home = Path(name)
        write_corpus(home / "corpus", copies)
        size = sum(path.stat().st_size for path in (home / "corpus").iterdir()) / 1e6
        # Only a long row reads all of a large corpus.
        recipe = write_recipe(home, "arize", "10M", 2, haystack={"path": "corpus"})
        words = ("build", recipe, "--out", home / "out", "--workers", workers)
        cold = measure(*words, env={"HAYRICK_CACHE": str(home / "cache")})
        shutil.rmtree(home / "out")
        warm = measure(*words, env={"HAYRICK_CACHE": str(home / "cache")})
    cpu, wall = cold.cpu - warm.cpu, cold.wall - warm.wall
    print(
        f"corpus {size:3.0f} MB, {workers} workers  index {cpu:.1f} s CPU ({cpu / size:.2f} s/MB), "
        f"{wall:.1f} s wall  peak {cold.peak / 1e6:.0f} MB",
        flush=True,
    )
    return cold.peak < 2 * GB


def main(arguments: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(description="Measure peak memory and CPU time at scale.")
    parser.add_argument("parts", nargs="*", metavar="lengths|rows|corpus", help="default: all three")
    parser.add_argument("--task", action="append", choices=TASKS)
    parser.add_argument("--length", action="append", choices=LENGTHS)
    parser.add_argument("--workers", type=int, default=2, help="for indexing")
    options = parser.parse_args(arguments)
    parts = set(options.parts or ("lengths", "rows", "corpus"))
    if unknown := parts - {"lengths", "rows", "corpus"}:
        parser.error(f"unknown part: {', '.join(sorted(unknown))}")
    sys.path.append(str(Path(__file__).parents[1] / "tests"))
    with tempfile.TemporaryDirectory() as name:  # So that no figure includes indexing the built-in corpus.
        measure("build", write_recipe(Path(name), "arize", "1k", 1), "--out", name)
    kept = []
    if "lengths" in parts:
        for task in options.task or TASKS:
            kept += [life_cycle(task, size, TOKENS // LENGTHS[size]) for size in options.length or LENGTHS]
    if "rows" in parts:
        for task in options.task or ["arize"]:
            kept += [life_cycle(task, "1M", rows) for rows in (20, 200)]
    if "corpus" in parts:
        kept += [corpus(copies, options.workers) for copies in (1, 10)]
    return 0 if all(kept) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
