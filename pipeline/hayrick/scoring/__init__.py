"""Score a reply against a dataset row, from 0 to 1."""

from hayrick.scoring.gold import holds_gold
from hayrick.scoring.registry import NEWEST_RULES, SCORERS, Scorer, register_scorer, resolve_rules, score
from hayrick.scoring.rules2.reasoning import without_reasoning

# isort: split
# Importing a scorer's module registers it. These come last, so that they can import the names above.
from hayrick.scoring import originals, rules1, rules2, tasks  # noqa: F401

__all__ = [
    "NEWEST_RULES",
    "SCORERS",
    "Scorer",
    "holds_gold",
    "register_scorer",
    "resolve_rules",
    "score",
    "without_reasoning",
]
