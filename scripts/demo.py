"""Take SmolLM2-135M-Instruct from a recipe to a heatmap. Usage: demo.py TRANSFORMERS OUT"""

import shlex
import signal
import subprocess
import sys
from pathlib import Path

from local_server import NotStarted, serving

from hayrick.recipe import load_recipe

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
RECIPE = "recipes/examples/smollm2.yaml"


def hayrick(*arguments: object) -> None:
    words = [str(argument) for argument in arguments]
    print(f"\n$ hayrick {shlex.join(words)}", flush=True)
    if status := subprocess.run([sys.executable, "-m", "hayrick", *words]).returncode:
        sys.exit(status)


def main(transformers: str, out: Path) -> None:
    recipe = load_recipe(RECIPE)
    dataset = out / recipe.name / recipe.version
    replies = out / "smollm2.jsonl"
    hayrick("build", RECIPE, "--out", out)
    hayrick("fit", dataset, "--tokenizer", MODEL, "--window", "8k")
    command = [transformers, "serve", MODEL, "--device", "cpu", "--dtype", "float32"]
    print(f"\n$ {shlex.join(command)}", flush=True)
    with serving(command, out / "server.log") as url:
        hayrick("run", dataset, "--base-url", url, "--model", MODEL, "--out", replies, "--concurrency", 1)
    hayrick("score", dataset, replies)
    hayrick("report", dataset, replies, "--out", out / "report")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    # So that the server is stopped with this script.
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    try:
        main(sys.argv[1], Path(sys.argv[2]))
    except NotStarted as fault:
        sys.exit(str(fault))
    except KeyboardInterrupt:
        sys.exit(130)
