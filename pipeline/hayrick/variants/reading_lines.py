"""A released path. New code imports from `hayrick.variants.toolkit`."""

from hayrick.variants.toolkit import any_key, solve_line

__all__ = ["any_key", "solve_line"]
