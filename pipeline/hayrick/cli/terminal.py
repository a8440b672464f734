"""Terminal output in which no text of a dataset, a recipe or a reply can act as a command to the terminal."""

import re
import sys
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TextIO

import click

# Controls but for tabs and line ends, and the marks that reverse the direction of the text after them.
_UNSAFE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]|\r(?!\n)")
# Stands for the escape character in our own styling until that is written. No other text can know it.
_OWN_ESCAPE = f"<{uuid.uuid4().hex}>"
_OWN_STYLE = re.compile(rf"{_OWN_ESCAPE}(\[[0-9;]*m)")


def visible(text: str) -> str:
    """The text with each control character spelt as JSON spells it, so that JSON keeps its value."""
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


class SafeStream:
    """A text stream that shows control characters as text, and lets through only what `click.style` made."""

    def __init__(self, raw: TextIO) -> None:
        self.raw = raw

    def write(self, text: str) -> int:
        style = "\x1b\\1" if self.raw.isatty() else ""
        self.raw.write(_OWN_STYLE.sub(style, visible(text)))
        return len(text)

    def writelines(self, lines: Iterable[str]) -> None:
        for line in lines:
            self.write(line)

    def isatty(self) -> bool:
        """False, so that libraries do not draw with escapes that would be shown as text."""
        return False

    def __getattr__(self, name: str) -> Any:
        if name == "buffer":  # click would write to it directly.
            raise AttributeError(name)
        return getattr(self.raw, name)


def raw_stream(stream: TextIO) -> TextIO:
    """The stream beneath a safe one, for drawing."""
    return stream.raw if isinstance(stream, SafeStream) else stream


@contextmanager
def safe_streams() -> Iterator[None]:
    """Send all that is printed or logged through a `SafeStream`."""
    streams = {name: SafeStream(raw_stream(getattr(sys, name))) for name in ("stdout", "stderr")}
    before = {name: getattr(sys, name) for name in streams if getattr(sys, name) is not None}
    for name in before:
        setattr(sys, name, streams[name])
    try:
        yield
    finally:
        for name, stream in before.items():
            if getattr(sys, name) is streams[name]:  # After a broken pipe, click puts its own there.
                setattr(sys, name, stream)


@contextmanager
def marked_styles() -> Iterator[None]:
    """Make `click.style` and `click.secho` mark their escapes, for a `SafeStream` to tell from any others."""
    original = click.style

    def style(text: object, *arguments: Any, **options: Any) -> str:
        styled = original(visible(str(text)), *arguments, **options)
        return styled.replace("\x1b", _OWN_ESCAPE)

    click.style = click.termui.style = style
    try:
        yield
    finally:
        click.style = click.termui.style = original
