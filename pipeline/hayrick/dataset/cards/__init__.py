"""A released path. The cards are in `hayrick.cards`."""
