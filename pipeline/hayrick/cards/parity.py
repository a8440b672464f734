"""How far a dataset's scores lie from those of the test that it follows, where that was measured."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hayrick.cards.markdown import Markup, code, table
from hayrick.recipe import Recipe

_MEASURED = Path(__file__).with_name("parity.json")
"""By a dataset's name: its `method` and `rows` in percent, or the name of the dataset that stands for it."""
_REACH = "These are not official scores, and longer prompts or a stronger model may give another distance."
_PUBLISHED_OUT_OF_REACH = {"mrcr", "graphwalks"}


@dataclass(frozen=True)
class Parity:
    text: str
    table: Markup | None = None


def parity_of(recipe: Recipe) -> Parity:
    """What a card says of the distance to the original."""
    measured = json.loads(_MEASURED.read_bytes())
    base = measured.get(recipe.name)
    found = measured.get(base) if isinstance(base, str) else base
    if found is None:
        return Parity(f"No comparison with the original's scores exists: {_why_not(recipe)}")
    where = f", as measured on `{base}`" if isinstance(base, str) else ""
    text = f"Scores lie this far from the original's{where}, in percent. {found['method']} {_REACH}"
    return Parity(text, _table(found["rows"]))


def _why_not(recipe: Recipe) -> str:
    if {task.variant.name for task in recipe.tasks.values()} <= _PUBLISHED_OUT_OF_REACH:
        cause = "its published figures are of closed or large models, at lengths that we have not run"
    else:
        cause = "it takes one model's replies to both sets of rows, which we do not have"
    return f"{cause}. These rows follow its task, not its bytes, so do not mix the two in one table."


def _table(rows: list[dict[str, Any]]) -> Markup:
    figures: dict[str, Sequence[object]] = {
        "Original": [f"{row['original']:.1f}" for row in rows],
        "Ours": [f"{row['ours']:.1f}" for row in rows],
        "Difference": [Markup(f"{row['difference']:+.1f}") for row in rows],
        "Interval of the difference": [Markup(f"{row['low']:+.1f} to {row['high']:+.1f}") for row in rows],
        "Rows": [f"{row['rows']:,}" for row in rows],
    }
    tasks = ["Mean" if row["task"] == "mean" else code(row["task"]) for row in rows]
    return table({"Task": tasks, **figures}, figures)
