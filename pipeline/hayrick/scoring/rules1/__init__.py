"""Scoring rules 1. They are released, so nothing here may change: a test holds the hash of this code."""

# Importing a scorer's module registers it.
from hayrick.scoring.rules1 import counts, items, labels, listed, numbers  # noqa: F401
