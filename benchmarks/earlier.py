"""The same jobs under this checkout and under release 0.2.0, in CPU time and peak memory."""

import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ruamel.yaml import YAML
from table import against
from timing import ROOT, on_cores

from hayrick.dataset import Dataset

_NOW = Path(sys.executable).with_name("hayrick")
_THEN = ROOT / ".venv-earlier/bin/hayrick"
_THEN_NAME = "0.2.0"
_MODELS = 3


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float


def standard_recipe(folder: Path, samples: int) -> Path:
    """The tasks of `standard` as 0.2.0 had them, which both sides can build."""
    recipe = YAML(typ="safe").load(ROOT / ".venv-earlier/source/recipes/standard.yaml")
    return _saved(folder, {**recipe, "name": "bench", "samples": samples})


def builds(folder: Path, samples: int, short_rows: int) -> Iterator[str]:
    yield from _compared("`standard`, one worker", *_builds(standard_recipe(folder, samples), folder))
    tasks = {"a": {"variant": "arize", "distractors": 7}}
    short = {
        "name": "short",
        "version": "1.0.0",
        "lengths": ["4k"],
        "samples": short_rows,
        "tasks": tasks,
    }
    yield from _compared(f"{short_rows} `arize` rows of 4k", *_builds(_saved(folder, short), folder))


def reports(folder: Path, samples: int) -> Iterator[str]:
    recipe = standard_recipe(folder, samples)
    _cost([_THEN, "build", recipe, "--out", folder / "out"])
    (manifest,) = folder.glob("out/bench/[0-9]*/manifest.json")
    files = _simulated_replies(manifest.parent, folder)

    def cost(program: Path, out: str) -> Cost:
        command = [program, "report", manifest.parent, *files, "--out", folder / out]
        _cost([*command, "--only", "vt-4k"])  # To fill the caches of bytecode and fonts.
        return _cost(command)

    now, then = cost(_NOW, "now"), cost(_THEN, "then")
    yield from _compared(f"`report`, {_MODELS} models on `standard`", now, then)


def two_workers(folder: Path, samples: int) -> Iterator[str]:
    """Two workers against one. Two builds at once show how much a second core can give on this machine."""
    recipe = standard_recipe(folder, samples)
    _warm_up(_NOW, recipe, folder)

    def build(out: str, workers: int) -> list[object]:
        return [_NOW, "build", recipe, "--workers", workers, "--out", folder / out]

    with on_cores(2):
        one = _cost(build("one", 1)).seconds
        two = _cost(build("two", 2)).seconds
        both = _cost(build("left", 1), build("right", 1)).seconds
    yield against("`standard`, two workers", f"{two:.1f} s", "one worker", f"{one:.1f} s", one / two)
    yield against(
        "The machine's limit", f"{both:.1f} s", "two builds in turn", f"{2 * one:.1f} s", 2 * one / both
    )


def _builds(recipe: Path, folder: Path) -> Iterator[Cost]:
    for program in (_NOW, _THEN):
        _warm_up(program, recipe, folder)
        yield _cost([program, "build", recipe, "--workers", 1, "--out", folder / "out"])
        shutil.rmtree(folder / "out")


def _warm_up(program: Path, recipe: Path, folder: Path) -> None:
    """Fill the caches."""
    _cost([program, "build", recipe, "--samples", 1, "--lengths", "8k", "--out", folder / "warm-up"])
    shutil.rmtree(folder / "warm-up")


def _compared(job: str, now: Cost, then: Cost) -> Iterator[str]:
    times = (f"{cost.cpu_seconds:.1f} CPU-s" for cost in (now, then))
    yield against(job, next(times), _THEN_NAME, next(times), then.cpu_seconds / now.cpu_seconds)
    sizes = (f"{cost.megabytes:.0f} MB" for cost in (now, then))
    yield against("Its peak memory", next(sizes), _THEN_NAME, next(sizes), then.megabytes / now.megabytes)


def _cost(*commands: Sequence[object]) -> Cost:
    """Of running the commands side by side."""
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
    start = time.perf_counter()
    running = [subprocess.Popen(list(map(str, command)), env=environment, **quiet) for command in commands]
    usages = []
    for process in running:
        _, process.returncode, usage = os.wait4(process.pid, 0)
        if process.returncode:
            raise SystemExit(f"{' '.join(process.args)} failed.")
        usages.append(usage)
    cpu_seconds = sum(usage.ru_utime + usage.ru_stime for usage in usages)
    return Cost(time.perf_counter() - start, cpu_seconds, max(usage.ru_maxrss for usage in usages) / 1024)


def _saved(folder: Path, recipe: dict[str, object]) -> Path:
    path = folder / f"{recipe['name']}.yaml"
    path.write_text(json.dumps(recipe))
    return path


def _simulated_replies(dataset: Path, folder: Path) -> list[Path]:
    """Files of models that miss every third, fourth and fifth row."""
    opened = Dataset.open(dataset)
    every_row = (row for config in opened.manifest.configs for row in opened.rows(config))
    rows = [(row["id"], row["row_hash"], row["answer"]) for row in every_row]
    files = [folder / f"model-{number}.jsonl" for number in range(_MODELS)]
    for gap, file in enumerate(files, start=3):
        replies = (
            {"id": row_id, "row_hash": row_hash, "response": answer if place % gap else "I cannot find it."}
            for place, (row_id, row_hash, answer) in enumerate(rows)
        )
        file.write_text("".join(json.dumps(reply) + "\n" for reply in replies))
    return files
