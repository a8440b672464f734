"""The kinds of test, and the parts of one. A variant knows nothing of tokenizers, workers or the Hub."""

from hayrick.variants.base import (
    Candidate,
    Claim,
    Credit,
    Frame,
    Guesses,
    Line,
    Origin,
    Prompt,
    Shown,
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
    "Candidate",
    "Cell",
    "Claim",
    "Credit",
    "Draft",
    "Frame",
    "Growing",
    "Guesses",
    "Items",
    "LeftOut",
    "Line",
    "Locate",
    "Needle",
    "Origin",
    "Pool",
    "Prompt",
    "Prose",
    "Shown",
    "Solution",
    "Span",
    "Unsolvable",
    "Variant",
    "all_variants",
    "find_variant",
    "template",
]
