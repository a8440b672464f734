"""Frozen, versioned needle-in-a-haystack datasets for long-context models."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from hayrick.errors import AuditError, HayrickError, IntegrityError, RecipeError, ServerError
from hayrick.version import VERSION

if TYPE_CHECKING:
    from hayrick.api import build, check, evaluate, load, score_file
    from hayrick.dataset.prompts import messages, prompt_parts
    from hayrick.results.comparison import Comparison, compare
    from hayrick.results.results import Results
    from hayrick.running.check.result import CheckResult
    from hayrick.running.client import Server
    from hayrick.scoring import score

__version__ = VERSION
__all__ = [
    "AuditError",
    "CheckResult",
    "Comparison",
    "HayrickError",
    "IntegrityError",
    "RecipeError",
    "Results",
    "Server",
    "ServerError",
    "__version__",
    "build",
    "check",
    "compare",
    "evaluate",
    "load",
    "messages",
    "prompt_parts",
    "score",
    "score_file",
]

# Imported on first use, so that the command line starts quickly and scoring needs no pyarrow.
_HOMES = {
    "build": "hayrick.api",
    "load": "hayrick.api",
    "evaluate": "hayrick.api",
    "check": "hayrick.api",
    "CheckResult": "hayrick.running.check.result",
    "score_file": "hayrick.api",
    "score": "hayrick.scoring",
    "messages": "hayrick.dataset.prompts",
    "prompt_parts": "hayrick.dataset.prompts",
    "Server": "hayrick.running.client",
    "Results": "hayrick.results.results",
    "compare": "hayrick.results.comparison",
    "Comparison": "hayrick.results.comparison",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'hayrick' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_HOMES})
