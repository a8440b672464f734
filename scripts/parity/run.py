"""Run one model on the originals' rows and on ours, and write the table that the cards show.

It takes hours on a CPU. Stop it at any time: it keeps every reply, and goes on from there.
"""

import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, pvariance
from typing import Any

import click
from model import Model, Question
from ruamel.yaml import YAML
from ruler_rows import BUDGETS, WINDOW, ruler_rows

import hayrick
from hayrick.building.inputs import Inputs
from hayrick.engine.rows import rows_of
from hayrick.recipe import load_recipe

ROOT = Path(__file__).resolve().parents[2]
TABLE = ROOT / "pipeline/hayrick/cards/parity.json"

CHAT_MODEL = ("HuggingFaceTB/SmolLM2-135M-Instruct", "12fd25f77366fa6b3b4b768ec3050bf629380bac")
BASE_MODEL = ("HuggingFaceTB/SmolLM2-360M", "f8027fd0eaeea54caa13c31d31b9fdc459c38b49")
RULER_ROWS = 100
BABILONG_ROWS = 100
RESERVE = 200
ROWS_AT_ONCE = 10

# SmolLM2-360M at 0k, from booydar/babilong at a60bbf3. A figure rests on 862 to 1,000 rows.
PUBLISHED = {"qa1": 52.8, "qa2": 32.1, "qa3": 13.7, "qa4": 51.2, "qa5": 63.7}
PUBLISHED_ROWS = 862
BABILONG_BUDGET = 20

RULER_METHOD = (
    f"SmolLM2-135M-Instruct answered rows from lm-eval's RULER generators for a window of {WINDOW:,} tokens, "
    "and ours of the same mean length. It was greedy and prefilled, with RULER's budgets and substring rule. "
    "Both sides had Hayrick's prose in place of the essays. Intervals are 95%. In vt, lm-eval writes an "
    "assignment into a line of noise, which this model finds easier. RULER gives it its own line, as we do."
)
BABILONG_METHOD = (
    "SmolLM2-360M answered our stories at length 0, with the bare prompt, the 20 new tokens and the scoring "
    "rule of BABILong's authors. The original's figures are theirs, for the same model. Intervals are 95%. "
    "In qa5, the original nearly always asks about a story's last handover, and ours often about an "
    "earlier one."
)


@dataclass(frozen=True)
class Mean:
    value: float
    variance: float
    """Of the mean."""

    @classmethod
    def of(cls, scores: Sequence[float]) -> "Mean":
        # With a made-up miss and hit (Agresti and Caffo), so that a perfect score has some doubt too.
        return cls(fmean(scores), pvariance([*scores, 0, 1]) / (len(scores) + 2))

    @classmethod
    def over(cls, means: Sequence["Mean"]) -> "Mean":
        return cls(fmean(each.value for each in means), fmean(each.variance for each in means) / len(means))


@dataclass(frozen=True)
class Comparison:
    """One task. The original's side is its questions, or a published figure."""

    task: str
    original: list[Question] | Mean
    ours: list[Question]

    def questions(self, start: int, stop: int) -> list[Question]:
        theirs = [] if isinstance(self.original, Mean) else self.original[start:stop]
        return [*theirs, *self.ours[start:stop]]

    def means(self, replies: dict[str, str], rows: int) -> tuple[Mean, Mean]:
        def mean(questions: list[Question]) -> Mean:
            return Mean.of([question.score(replies[question.key]) for question in questions[:rows]])

        return self.original if isinstance(self.original, Mean) else mean(self.original), mean(self.ours)


def our_rows(dataset: str, task: str, folder: Path, rows: int, **changes: object) -> list[Any]:
    """Rows of a shipped task, fitted under the chat model's tokenizer."""
    shipped = YAML(typ="safe").load(ROOT / f"recipes/{dataset}.yaml")
    recipe = {
        "name": "parity",
        "version": "1.0.0",
        **{key: shipped[key] for key in ("seed", "depths") if key in shipped},
        "answer_line": False,
        "tokenizer": "@".join(CHAT_MODEL),
        "samples": rows,
        "tasks": {task: {**shipped["tasks"][task], **changes}},
    }
    path = folder / f"{task}.yaml"
    path.write_text(json.dumps(recipe))
    inputs = Inputs(load_recipe(path), map)
    (config,) = inputs.recipe.configs()
    return list(rows_of(inputs.spec(config)))


def ruler(model: Model, folder: Path) -> Iterator[Comparison]:
    def question(task: str, prompt: str, prefix: str, golds: list[str]) -> Question:
        def score(reply: str) -> float:
            return fmean(gold.lower() in reply.lower() for gold in golds)

        return Question(
            model.prefilled(prompt, prefix), BUDGETS[task], score, lambda reply: score(reply) == 1
        )

    for task in BUDGETS:
        theirs = ruler_rows(task, RULER_ROWS, model.tokenizer, folder / "ruler")
        tokens = round(fmean(len(model.tokenizer(row["input"]).input_ids) for row in theirs))
        window = {"lengths": [tokens + RESERVE], "reserve": RESERVE, "headroom": "0%"}
        ours = our_rows("ruler", task, folder, RULER_ROWS, **window)
        yield Comparison(
            task,
            [question(task, row["input"], row["answer_prefix"], row["outputs"]) for row in theirs],
            [question(task, row["input"], row["answer_prefix"], row["target"]) for row in ours],
        )


def babilong(_model: Model, folder: Path) -> Iterator[Comparison]:
    def question(row: Any) -> Question:
        def score(reply: str) -> float:
            return hayrick.score(row, reply, scorer="babilong_original")

        # The original's rule reads up to the first full stop.
        return Question(row["input"], BABILONG_BUDGET, score, lambda reply: "." in reply)

    bare = {"lengths": [0], "instruction": False, "examples": False, "answer_format": False}
    for task, percent in PUBLISHED.items():
        share = percent / 100
        rows = our_rows("babilong", task, folder, BABILONG_ROWS, **bare)
        yield Comparison(task, Mean(share, share * (1 - share) / PUBLISHED_ROWS), list(map(question, rows)))


def table_line(task: str, original: Mean, ours: Mean, rows: int) -> dict[str, object]:
    difference = ours.value - original.value
    margin = 1.96 * math.sqrt(original.variance + ours.variance)
    shares = {
        "original": original.value,
        "ours": ours.value,
        "difference": difference,
        "low": difference - margin,
        "high": difference + margin,
    }
    return {"task": task, **{name: round(100 * share, 1) for name, share in shares.items()}, "rows": rows}


def table(comparisons: list[Comparison], replies: dict[str, str], rows: int) -> list[dict[str, object]]:
    means = {each.task: each.means(replies, rows) for each in comparisons}
    originals, ours = zip(*means.values(), strict=True)
    return [
        *(table_line(task, *pair, rows) for task, pair in means.items()),
        table_line("mean", Mean.over(originals), Mean.over(ours), rows * len(means)),
    ]


TESTS = {
    "ruler": (CHAT_MODEL, ruler, RULER_METHOD),
    "babilong": (BASE_MODEL, babilong, BABILONG_METHOD),
}


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(TESTS)))
@click.option("--folder", type=Path, default=ROOT / "build/parity", help="Where rows and replies are kept.")
@click.option("--rows", "most", type=click.IntRange(1), help="Stop after so many rows of each task.")
def main(names: tuple[str, ...], folder: Path, most: int | None) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name in names or TESTS:
        source, compare, method = TESTS[name]
        model = Model(*source, folder)
        comparisons = list(compare(model, folder))
        rows = min(len(comparisons[0].ours), most or math.inf)
        for start in range(0, rows, ROWS_AT_ONCE):
            stop = min(start + ROWS_AT_ONCE, rows)
            model.ask([question for each in comparisons for question in each.questions(start, stop)])
            lines = table(comparisons, model.replies(), stop)
            click.echo(f"{name}, {stop} of {rows} rows a task; original and ours:", err=True)
            click.echo("; ".join("{task} {original} {ours}".format(**line) for line in lines), err=True)
        tables = json.loads(TABLE.read_text()) if TABLE.exists() else {}
        TABLE.write_text(json.dumps(tables | {name: {"method": method, "rows": lines}}, indent=1) + "\n")


if __name__ == "__main__":
    main()
