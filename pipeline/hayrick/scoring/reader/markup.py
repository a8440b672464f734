"""Reduce LaTeX, JSON, answer tags and Markdown to plain text."""

import json
import re
from typing import Any

from hayrick.scoring.lazy import regex

BOX = "⊢"
"""Stands before what the reply had in `\\boxed{}` or in an answer tag."""

_BOXED = regex(r"\\(?:boxed|fbox)\b\s*+|<(?:final[_ ]?)?answer>\s*+|\[answer\]\s*+", re.IGNORECASE)
_CLOSING_TAG = regex(r"</(?:final[_ ]?)?answer>|\[/answer\]|<br ?/?>", re.IGNORECASE)
_LATEX_GROUPING = regex(r"(?<=[0-9])(?:\{,\}|,\\!|\\,)(?=[0-9]{3}(?![0-9]))")
_LATEX_ARROW = regex(r"\\(?:(?:long)?[rR]ightarrow|to|mapsto)\b")
_LATEX_SPACE = regex(r"\\(?:q?quad\b|[,;: ()\[\]])|(?<=\w)~(?=\w)")
_LATEX_LINE = regex(r"\\\\|\\n(?![a-z])")
_LATEX_STYLE = regex(r"\\(?:text[a-z]{0,8}|math[a-z]{2,4}|operatorname|left|right|displaystyle|!)|\$\$")
_LATEX_BRACE = regex(r"\\?[{}]")
_FENCED_OBJECT = regex(r"(?:```\w*+\s*+)?(\{.*\})(?:\s*+```)?", re.DOTALL)
_EXPLAINING_KEY = regex(r"reason|expla|thought|think|step|analysis|evidence|confiden|note|quote", re.I)
_STRUCK_OUT = regex(r"~~[^~\n]{1,500}+~~")
_GROUPED_BY_DOTS = regex(r"(?<![0-9.])[0-9]{1,3}(?:\.[0-9]{3}){2,}+(?!\.?[0-9])")
_BOLD = regex(r"\*\*([^*\n]{1,500}+)\*\*")
_UNDERSCORED = regex(r"(?<!\S)(__?)([^\W_][^\n]{0,300}?)\1(?![\w$])")
_SPACES = regex(r"[^\S\n]{2,}|[^\S\n ]")


def plain_text(reply: str) -> str:
    """The reply without LaTeX, answer tags, JSON's syntax or what it strikes out. Its case is kept."""
    if reply.startswith(("{", "```")):
        reply = _from_json(reply)
    if "~~" in reply:
        reply = _STRUCK_OUT.sub("", reply)
    if reply.count(".") > 1:
        reply = _GROUPED_BY_DOTS.sub(lambda number: number[0].replace(".", ","), reply)
    if "<" in reply or "[" in reply or "\\" in reply:
        reply = with_box_marks(reply)
    if "\\" in reply or "{,}" in reply or BOX in reply:
        reply = _LATEX_GROUPING.sub(",", reply)
        reply = _LATEX_LINE.sub("\n", reply)
        reply = _LATEX_ARROW.sub("→", reply)
        reply = _LATEX_SPACE.sub(" ", reply)
        reply = _LATEX_BRACE.sub("", _LATEX_STYLE.sub("", reply))
    return reply


def with_box_marks(reply: str) -> str:
    """The reply with `BOX` in the place of each box and answer tag."""
    return _CLOSING_TAG.sub("\n", _BOXED.sub(f" {BOX} ", reply))


def bold_parts(text: str) -> list[str]:
    """What Markdown sets in bold."""
    return _BOLD.findall(text)


def without_emphasis(text: str) -> str:
    """The text without Markdown's emphasis and backticks, and with single spaces."""
    text = text.replace("*", "").replace("`", "")
    if "_" in text:
        text = _UNDERSCORED.sub(r"\2", text)
    if text.isprintable() and "  " not in text:  # No white space is printable but the plain space.
        return text
    return _SPACES.sub(" ", text)


def _from_json(reply: str) -> str:
    """A reply that is one JSON object as `key: value` lines, less the fields that only explain."""
    found = _FENCED_OBJECT.fullmatch(reply)
    if not found:
        return reply
    try:
        # Numbers stay as they were written, and a key that is given twice keeps both values.
        fields = json.loads(found[1], parse_int=str, parse_float=str, object_pairs_hook=tuple)
        answering = tuple(field for field in fields if not _EXPLAINING_KEY.search(field[0]))
        return _as_text(answering or fields)
    except (ValueError, RecursionError):
        return reply


def _as_text(value: Any) -> str:
    if isinstance(value, tuple):
        return "\n".join(f"{name}: {_as_text(field)};" for name, field in value)
    if isinstance(value, list):
        return "[" + ", ".join(map(_as_text, value)) + "]"
    return "" if value is None else str(value)
