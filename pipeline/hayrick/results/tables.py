"""Tables and lines of text, for a terminal, a notebook, Markdown or CSV. Their cells stay text."""

import csv
import html
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import starmap
from typing import Any

from hayrick.errors import HayrickError

_MARKDOWN_SYNTAX = re.compile(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])|(?<=\w)(?:@|:(?=//))|(?<=www)\.")
_FORMULA = re.compile(r"['\t\r\n]|\s*[-=+@＝＋－＠]")


@dataclass(frozen=True)
class Table:
    """The first line is the heading. Figures are set to the right, and the `text_columns` to the left."""

    lines: Sequence[Sequence[str]]
    text_columns: Sequence[int] = (0,)
    title: str = ""
    notes: Sequence[str] = ()

    @classmethod
    def of(
        cls,
        lines: Sequence[Sequence[str]],
        last_is_text: bool = False,
        title: str = "",
        notes: Sequence[str] = (),
    ) -> "Table":
        """A table without the columns that are blank below their heading."""
        kept = [n for n in range(len(lines[0])) if any(line[n] for line in lines[1:])]
        ends_in_text = last_is_text and len(lines[0]) - 1 in kept
        text_columns = (0, len(kept) - 1) if ends_in_text else (0,)
        return cls([[line[n] for n in kept] for line in lines], text_columns, title, notes)


Block = Table | Sequence[str]
"""A table, or some lines that stand together."""


def printable(text: str) -> str:
    """The text on one line, with control characters spelt out."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def as_text(blocks: Iterable[Block]) -> str:
    parts = [_aligned(block) if isinstance(block, Table) else map(printable, block) for block in blocks]
    return "\n\n".join(text for text in map("\n".join, parts) if text)


def _aligned(table: Table) -> list[str]:
    lines = [[printable(cell) for cell in line] for line in table.lines]
    widths = [max(map(_columns, column)) for column in zip(*lines, strict=True)]

    def padded(number: int, cell: str) -> str:
        spaces = " " * (widths[number] - _columns(cell))
        return cell + spaces if number in table.text_columns else spaces + cell

    aligned = ["  ".join(starmap(padded, enumerate(line))).rstrip() for line in lines]
    return [*map(printable, [table.title] if table.title else []), *aligned, *map(printable, table.notes)]


def _columns(text: str) -> int:
    """The text's width in a terminal, where a Chinese character takes two columns."""
    return len(text) + sum(1 for character in text if unicodedata.east_asian_width(character) in ("W", "F"))


def _with_words_apart(blocks: Iterable[Block]) -> Iterator[Block]:
    """The blocks, with each table's title and notes as blocks of their own."""
    for block in blocks:
        if isinstance(block, Table):
            yield from ([block.title] if block.title else [], block, block.notes)
        else:
            yield block


def as_html(blocks: Iterable[Block]) -> str:
    parts = []
    for block in _with_words_apart(blocks):
        if isinstance(block, Table):
            heading, *body = block.lines
            lines = [_html_line(heading, "th"), *(_html_line(line, "td") for line in body)]
            parts.append(f"<table>{''.join(lines)}</table>")
        elif block:
            parts.append(f"<p>{'<br>'.join(html.escape(printable(line)) for line in block)}</p>")
    return "\n".join(parts)


def _html_line(cells: Sequence[str], tag: str) -> str:
    return "<tr>" + "".join(f"<{tag}>{html.escape(printable(cell))}</{tag}>" for cell in cells) + "</tr>"


def as_markdown(blocks: Iterable[Block]) -> str:
    parts = []
    for block in _with_words_apart(blocks):
        if isinstance(block, Table):
            heading, *body = ([_markdown(cell) for cell in line] for line in block.lines)
            rule = ["---" if n in block.text_columns else "--:" for n in range(len(heading))]
            parts.append("\n".join(f"| {' | '.join(line)} |" for line in (heading, rule, *body)))
        elif block:
            parts.append("\n".join(f"- {_markdown(line.strip())}" for line in block))
    return "\n\n".join(parts)


def _markdown(text: str) -> str:
    return _MARKDOWN_SYNTAX.sub(lambda match: f"\\{match[0]}", printable(text))


def as_csv(lines: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerows(
        [no_formula(printable(cell)) if isinstance(cell, str) else cell for cell in line] for line in lines
    )
    return text.getvalue().removesuffix("\n")


def no_formula(text: str) -> str:
    """Keep a spreadsheet from reading a formula. A leading `'` is doubled, so that this can be undone."""
    return f"'{text}" if _FORMULA.match(text) else text


def data_frame(lines: Sequence[Sequence[object]], columns: Sequence[str]) -> Any:
    try:
        import pandas
    except ImportError:
        raise HayrickError("A data frame needs the pandas library, which is not installed.") from None
    return pandas.DataFrame(list(lines), columns=list(columns))
