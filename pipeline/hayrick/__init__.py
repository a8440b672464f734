"""Frozen, versioned needle-in-a-haystack datasets for long-context models."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from hayrick.errors import AuditError, HayrickError, IntegrityError, RecipeError, ServerError

if TYPE_CHECKING:
    from hayrick.api import build, load
    from hayrick.scoring import score

__version__ = "0.2.0"
__all__ = [
    "AuditError",
    "HayrickError",
    "IntegrityError",
    "RecipeError",
    "ServerError",
    "__version__",
    "build",
    "load",
    "score",
]

# Imported on first use, so that the command line starts quickly and scoring needs no pyarrow.
_HOMES = {"build": "hayrick.api", "load": "hayrick.api", "score": "hayrick.scoring"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'hayrick' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
