"""The root of Hayrick's errors."""

from hayrick.errors import HayrickError

__all__ = ["HayrickError"]
