"""A released path. New code imports from `hayrick.variants.toolkit`."""

from hayrick.variants.toolkit.solving import (
    DIGITS,
    known_or_new,
    leak,
    places_of,
    read_question,
    refuse_leak,
    the_one,
)

__all__ = ["DIGITS", "known_or_new", "leak", "places_of", "read_question", "refuse_leak", "the_one"]
