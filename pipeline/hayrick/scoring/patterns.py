"""Possessive quantifiers for Python 3.10, whose `re` lacks them. Only a dataset's score.py needs this."""

import re
from collections.abc import Callable
from functools import cache
from types import SimpleNamespace
from typing import Any

_PIECE = re.compile(
    r"(?P<repeat>[*+?]|\{(?P<least>\d*),(?P<most>\d*)\})\+"
    r"|\[\^?\]?(?:\\.|[^\]\\])*\]|\\(?:x..|u....|N\{.*?\}|.)|\(\??|.",
    re.DOTALL,
)
_TAKE_A_PATTERN = ("compile", "search", "match", "fullmatch", "findall", "finditer", "split", "sub", "subn")


@cache
def without_possessives(pattern: str) -> str:
    """The pattern with each `x++` written as `x+(?!x)`, and likewise for the other quantifiers."""
    groups: list[list[str]] = [[]]
    for piece in _PIECE.finditer(pattern):
        if piece[0].startswith("("):
            groups.append([piece[0]])
        elif piece[0] == ")":
            closed = "".join(groups.pop()) + ")"
            groups[-1].append(closed)
        elif repeat := piece["repeat"]:
            item = groups[-1].pop()
            to_the_end = f"{item}{repeat}(?!{item})"
            most = "1" if repeat == "?" else piece["most"]
            groups[-1].append(f"(?:{item}{{{most}}}|{to_the_end})" if most else to_the_end)
        else:
            groups[-1].append(piece[0])
    return "".join(groups[0])


def with_possessives(module: Any) -> Any:
    """A stand-in for the module `re`, which rewrites each pattern that it is given."""

    def rewriting(function: Callable[..., Any]) -> Callable[..., Any]:
        def call(pattern: Any, *arguments: Any, **options: Any) -> Any:
            rewritten = without_possessives(pattern) if isinstance(pattern, str) else pattern
            return function(rewritten, *arguments, **options)

        return call

    functions = {name: rewriting(getattr(module, name)) for name in _TAKE_A_PATTERN}
    return SimpleNamespace(**vars(module) | functions)
