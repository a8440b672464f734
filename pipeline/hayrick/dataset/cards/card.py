"""A released path of `hayrick.cards.card`."""

from hayrick.cards.card import card_faults, render_card, render_lineage

__all__ = ["card_faults", "render_card", "render_lineage"]
