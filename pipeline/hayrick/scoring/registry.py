"""The scorers by name."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import entry_points

from hayrick.errors import HayrickError
from hayrick.scoring.columns import Columns, read_strings

ScoreFunction = Callable[[Columns, str], float]


@dataclass(frozen=True)
class Scorer:
    """A named rule. Published rows refer to the name, so a released rule must keep its behaviour."""

    name: str
    summary: str
    function: ScoreFunction


SCORERS: dict[str, Scorer] = {}


def register_scorer(name: str, summary: str) -> Callable[[ScoreFunction], ScoreFunction]:
    """Register the decorated `function(row, response) -> float` under a new name."""

    def register(function: ScoreFunction) -> ScoreFunction:
        if name in SCORERS:
            raise HayrickError(f"A scorer named {name!r} already exists. Choose another name.")
        SCORERS[name] = Scorer(name, summary, function)
        return function

    return register


def find_scorer(name: str) -> Scorer:
    if name not in SCORERS:
        # Another package's scorer is registered when its variant is imported.
        for entry in entry_points(group="hayrick.variants"):
            with suppress(Exception):
                entry.load()
    if name not in SCORERS:
        raise HayrickError(f"Unknown scorer {name!r}. Use one of: {_known_names()}.")
    return SCORERS[name]


def score(row: Columns, response: str, scorer: str | None = None) -> float:
    """Score `response` from 0 to 1, by the row's own scorer unless another is named."""
    name = row.get("scorer") if scorer is None else scorer
    if not isinstance(name, str):
        raise HayrickError(f"The row names no scorer. Pass one of: {_known_names()}.")
    rule = find_scorer(name)
    target = read_strings(row.get("target"))
    if not target or not all(item.strip() for item in target):
        raise HayrickError(
            f"The row has no `target`, or a blank item in it. Every scorer ({_known_names()}) "
            "needs that list of gold items."
        )
    if not isinstance(response, str):
        raise HayrickError(f"A response must be a string, not {type(response).__name__}.")
    return float(rule.function(row, response))


def _known_names() -> str:
    return ", ".join(sorted(SCORERS))
