"""The scorers by name."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from hayrick.errors import HayrickError
from hayrick.scoring.columns import Columns, read_strings
from hayrick.scoring.original_rules import ORIGINAL, misfit, original_rule

ScoreFunction = Callable[[Columns, str], float]

NEWEST_RULES = 3
"""The reader's version, which results name under `rules`. It rises when any reply is scored otherwise."""


@dataclass(frozen=True)
class Scorer:
    """A named rule. Published rows refer to it by that name."""

    name: str
    summary: str
    function: ScoreFunction
    empty_gold: bool = False


SCORERS: dict[str, Scorer] = {}


def register_scorer(
    name: str, summary: str, empty_gold: bool = False
) -> Callable[[ScoreFunction], ScoreFunction]:
    """Register the decorated `function(row, response) -> float` under a new name.

    The function gets the raw reply, reasoning included; `without_reasoning` removes that.
    With `empty_gold`, it is also given rows whose `target` is an empty list.
    """

    def register(function: ScoreFunction) -> ScoreFunction:
        if name in SCORERS:
            raise HayrickError(f"A scorer named {name!r} already exists. Choose another name.")
        SCORERS[name] = Scorer(name, summary, function, empty_gold)
        return function

    return register


def find_scorer(name: str) -> Scorer:
    """The scorer of that name, which may be a plug-in's."""
    if name not in SCORERS:
        from importlib.metadata import entry_points  # Slow to import, and seldom needed.

        # Another package's scorer is registered when its variant is imported.
        for entry in entry_points(group="hayrick.variants"):
            with suppress(Exception):
                entry.load()
    if name not in SCORERS:
        raise HayrickError(f"Unknown scorer {name!r}. Use one of: {_known_names()}.")
    return SCORERS[name]


def score(row: Columns, response: str, scorer: str | None = None) -> float:
    """Score `response` from 0 to 1, by the row's own scorer unless another is named.

    `scorer="original"` takes the rule of the row's original. An original's rule is refused for a row that
    it would score wrongly.

    >>> score({"scorer": "numbers", "target": ["4217"]}, "1234? No, wait: it is 4,217.")
    1.0
    """
    name = row.get("scorer") if scorer is None else scorer
    if not isinstance(name, str):
        raise HayrickError(f"The row names no scorer. Pass one of: {_known_names()}.")
    rule = find_scorer(name)
    _check_target(row, rule)
    if reason := misfit(row, name):
        raise HayrickError(
            f"The scorer {name} does not fit the task {row.get('task', row['variant'])}: {reason}. "
            "Use `--scorer original`, which scores each task by its own original's rule."
        )
    if not isinstance(response, str):
        raise HayrickError(f"A response must be a string, not {type(response).__name__}.")
    return float(rule.function(row, response))


@register_scorer(
    ORIGINAL, "The rule of each task's original, or the row's own where that has none", empty_gold=True
)
def score_as_the_original(row: Columns, response: str) -> float:
    rule = original_rule(row) or row.get("scorer")
    if rule in (None, ORIGINAL):
        raise HayrickError("No original has a rule for this row, and the row names none of its own.")
    return score(row, response, rule)


def _check_target(row: Columns, rule: Scorer) -> None:
    column = row.get("target")
    target = read_strings(column)
    is_missing = not target and not hasattr(column, "__len__")
    if is_missing or not all(item.strip() for item in target):
        raise HayrickError(
            f"The row has no `target`, or a blank item in it. Every scorer ({_known_names()}) "
            "needs that list of gold items."
        )
    if not target and not rule.empty_gold:
        able = ", ".join(sorted(name for name, other in SCORERS.items() if other.empty_gold))
        raise HayrickError(
            f"The row has no `target` items, and the scorer {rule.name!r} needs at least one. "
            f"Use a scorer that allows an empty list ({able or 'none is registered'})."
        )


def _known_names() -> str:
    return ", ".join(sorted(SCORERS))
