"""What every layout supplies: how to read its records, solve them, and write them."""

import ast
import json
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from statistics import median
from typing import Any, ClassVar, Literal

from hayrick.errors import HayrickError
from hayrick.text.records import cell_text
from hayrick.variants.base import Span

Record = Mapping[str, Any]
"""A row of another project's file, or of a dataset."""
Turns = Sequence[tuple[str, str]]
"""The role and content of each message."""
Kind = Literal["wrong_gold", "no_answer", "several_answers", "duplicate"]

_ITEM = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[^\s,]+""")


@dataclass(frozen=True, kw_only=True)
class Case:
    """One of another project's rows, in the terms that all layouts share."""

    turns: Turns
    task: str
    target: Sequence[str]
    aliases: Sequence[str] = ()
    """Further accepted answers, where the target is one item."""
    answer: str
    answer_prefix: str = ""
    scorer: str
    max_new_tokens: int
    details: Mapping[str, Any] = field(default_factory=dict)
    """What the scorer, the solver or an export needs beside these."""
    window: int | None = None
    """The length that the row names, if it does."""
    stated_tokens: int | None = None
    """The tokens that the row says its prompt has."""


@dataclass(frozen=True)
class Fault:
    kind: Kind
    text: str


@dataclass(frozen=True)
class Reading:
    """What a solver found in a prompt."""

    question: str
    context: Span
    answer: Sequence[str] | Fault | None
    """None for a kind of question that no rule can answer."""
    needles: Sequence[Span] = ()
    """What the answer rests on, in order."""


class Unread(Exception):
    """The record is not of the layout, or its prompt has wording that no solver knows."""


class Layout(ABC):
    """A project's way to lay out rows in files."""

    name: ClassVar[str]
    signs: ClassVar[tuple[set[str], ...]]
    """A file is of this layout if it has all columns of one of these sets."""
    variant: ClassVar[str]
    """What its rows are called once they are imported."""
    exports: ClassVar[tuple[str, ...]]
    """The variants of ours that its consumer scores rightly."""
    license: ClassVar[str]
    protocol: ClassVar[str] = ""
    """What a user must do to ask a model as the original does, for the card of an import."""
    is_binned: ClassVar[bool] = False
    """Whether a file mixes lengths, which results report in doubling bins."""
    suffix: ClassVar[str]

    def task_in(self, path: Sequence[str]) -> str | None:
        """The task that a file's path names. Its parts come nearest first, and without a suffix."""
        return None

    @abstractmethod
    def case(self, record: Record, task: str | None) -> Case:
        """Read a record of a file that is known to hold this task, if to any. Raises Unread."""

    @abstractmethod
    def solve(self, turns: Turns, task: str, details: Mapping[str, Any]) -> Reading:
        """Answer a prompt without its gold. Raises Unread."""

    def context_of(self, text: str, question_start: int) -> Span:
        """Where the haystack stands in a prompt that no solver can read."""
        return 0, question_start

    def window_of(self, tokens: Sequence[int]) -> int:
        """What to call the length of a file that names none, given the tokens of its prompts."""
        middle = max(median(tokens), 1)
        return min((1 << power for power in range(32)), key=lambda size: max(size / middle, middle / size))

    def refusal(self, row: Record) -> str | None:
        """Why the layout's consumer would score one of our rows wrongly, if it would."""
        if row["variant"] not in (self.variant, *self.exports):
            return f"its scorer is not made for {row['variant']}"
        if row["scorer"] == "absent":
            return "its scorer cannot judge rows that have no answer"
        if len(row.get("messages") or ()) > 1:
            return "it has no place for a system prompt or for turns"
        return None

    @abstractmethod
    def path(self, row: Record) -> str:
        """The file, without its suffix, that a config goes into, given its first row."""

    @abstractmethod
    def record(self, row: Record) -> dict[str, Any]:
        """One of our rows in this layout."""

    def hub_config(self, path: str) -> tuple[str, str] | None:
        """The config and the split under which `load_dataset` is to find a file."""
        return None

    def check_files(self, paths: Mapping[str, str]) -> None:
        """Refuse configs, given with their files, that the consumer could not tell apart."""
        first: dict[str, str] = {}
        for config, path in paths.items():
            if first.setdefault(path, config) != config:
                raise HayrickError(
                    f"{first[path]} and {config} would share the file {path}{self.suffix}. "
                    "Choose one of them with --only."
                )


def text_of(record: Record, column: str, default: str | None = None) -> str:
    """A cell as it is. A number is a text too, as a spreadsheet or pandas may have made one of it."""
    value = record.get(column)
    if isinstance(value, str):
        return value
    if isinstance(value, int | float) and (text := cell_text(value)):
        return text
    if default is None:
        raise Unread(f"it has no text under `{column}`")
    return default


def list_of(record: Record, column: str) -> list[str]:
    """A cell of several texts. In CSV it is written as JSON, or as Python or NumPy prints a list."""
    value = record.get(column)
    if isinstance(value, str) and value.strip().startswith("[") and value.strip().endswith("]"):
        value = _written_list(value.strip())
    if isinstance(value, list) and all(isinstance(item, str | int | float) for item in value):
        return [item if isinstance(item, str) else cell_text(item) for item in value]
    if isinstance(value, list) or not text_of(record, column):
        raise Unread(f"it has no list of texts under `{column}`")
    return [text_of(record, column)]


def _written_list(text: str) -> Any:
    """The items of a printed list, or the text itself if it only looks like one."""
    with suppress(ValueError):
        return json.loads(text)
    # Item by item, as Python would join NumPy's `['a' 'b']` into one.
    with suppress(ValueError, SyntaxError):
        return [ast.literal_eval(item) for item in _ITEM.findall(text[1:-1])]
    return text


def number_of(record: Record, column: str) -> int | None:
    """A cell's whole number, which a spreadsheet may have written as 12.0 or 1.2E+01."""
    try:
        number = float(text_of(record, column, ""))
    except ValueError:
        return None
    return int(number) if number.is_integer() and 0 <= number < 2**53 else None


def details_of(row: Record) -> dict[str, Any]:
    """The `details` of one of our rows."""
    return dict(json.loads(row["details"]))


def last(matches: Iterable[re.Match[str]]) -> re.Match[str]:
    """The last question of a prompt: any before it belong to worked examples."""
    found = list(matches)
    if not found:
        raise Unread("it asks no question that the layout is known to ask")
    return found[-1]
