"""The kinds of test, and the parts of one. A variant knows nothing of tokenizers, workers or the Hub."""

from hayrick.variants.base import (
    Credit,
    Frame,
    Line,
    Origin,
    Prompt,
    Solution,
    Span,
    Unsolvable,
    Variant,
    template,
)
from hayrick.variants.draft import Cell, Draft, Growing, Items, LeftOut, Locate, Needle, Pool, Prose
from hayrick.variants.registry import all_variants, find_variant

__all__ = [
    "Cell",
    "Credit",
    "Draft",
    "Frame",
    "Growing",
    "Items",
    "LeftOut",
    "Line",
    "Locate",
    "Needle",
    "Origin",
    "Pool",
    "Prompt",
    "Prose",
    "Solution",
    "Span",
    "Unsolvable",
    "Variant",
    "all_variants",
    "find_variant",
    "template",
]
