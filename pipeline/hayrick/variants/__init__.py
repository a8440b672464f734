"""The kinds of test, and the parts of one. A variant knows nothing of tokenizers, workers or the Hub."""

from hayrick.variants.base import (
    Claim,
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
from hayrick.variants.draft import Blocks, Cell, Draft, Growing, Items, LeftOut, Locate, Needle, Pool, Prose
from hayrick.variants.registry import all_variants, find_variant

__all__ = [
    "Blocks",
    "Cell",
    "Claim",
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
