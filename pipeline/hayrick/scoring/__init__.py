"""Score a reply against a dataset row, from 0 to 1. It needs only the standard library and `errors`."""

# Importing a scorer's module registers it.
from hayrick.scoring import originals, passages, scorers  # noqa: F401
from hayrick.scoring.reader.reasoning import without_reasoning
from hayrick.scoring.registry import NEWEST_RULES, SCORERS, Scorer, register_scorer, score
from hayrick.scoring.signs import holds_gold

__all__ = ["NEWEST_RULES", "SCORERS", "Scorer", "holds_gold", "register_scorer", "score", "without_reasoning"]
