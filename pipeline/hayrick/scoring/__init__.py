"""Score a reply against a dataset row, from 0 to 1."""

# Importing a scorer's module registers it.
from hayrick.scoring import originals, rules1  # noqa: F401
from hayrick.scoring.registry import SCORERS, Scorer, register_scorer, score

__all__ = ["SCORERS", "Scorer", "register_scorer", "score"]
