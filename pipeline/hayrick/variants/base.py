"""What every variant supplies: its parameters, its origin, a draft and a solver."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated, Any, ClassVar, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, model_validator

from hayrick.text import templates
from hayrick.text.decoding import read_text
from hayrick.variants.draft import Cell, Draft, Growing

Span = tuple[int, int]


@dataclass(frozen=True, kw_only=True)
class Origin:
    """A published work, as cards, citations and the family tree give it."""

    key: str
    """Its BibTeX key."""
    short_name: str
    title: str
    authors: tuple[str, ...]
    """Given names first."""
    corporate: bool = False
    """Whether the authors are organisations, whose names must not be split."""
    year: int
    url: str
    arxiv: str | None = None
    proceedings: str | None = None
    journal: str | None = None
    volume: int | None = None
    pages: tuple[int, int] | None = None
    """The first and the last."""
    scorer: str | None = None
    """The scorer that follows the original's own rule."""
    parents: tuple[str, ...] = ()
    """The titles of the works that this one came from: variants' origins, or their ancestors."""
    differences: tuple[str, ...] = ()
    """How our rows differ from the original's."""


@dataclass(frozen=True)
class Credit:
    """The licence of text that others wrote, and what a card must say of it."""

    license: str
    text: str
    caveat: str | None = None
    """Stands among the card's limits."""


@dataclass(frozen=True)
class Solution:
    """What a solver read from a row's text."""

    target: Sequence[str]
    needles: Sequence[Span]
    """Where the solver found needles, asked or not."""
    ordered: bool = True
    """Whether the order of `target` is part of the answer."""
    complete: bool = True
    """False where unasked needles look like the haystack, so that `needles` holds only the asked ones."""


@dataclass(frozen=True)
class Claim:
    """What a row says of itself, for a variant whose rows can be checked and not solved."""

    text: str
    question: str
    target: Sequence[str]
    rivals: Sequence[str]
    details: Mapping[str, Any]
    asked: Sequence[Span]
    unasked: Sequence[Span]


@dataclass(frozen=True)
class Candidate:
    """An answer that a reader could give without heeding the question."""

    answer: Sequence[str]
    """One item, or several that belong together, written as `target` would hold them."""
    text: str = ""
    """The needle that offers it."""
    depth: float | None = None


@dataclass(frozen=True)
class Shown:
    """A row as a shortcut sees it: with no gold, and no word on which needles are asked."""

    text: str
    question: str
    context: Span
    needles: Sequence[tuple[str, float | None]]
    """The text and the depth of each, in the order of the text."""


Guesses = Sequence[Sequence[str]]
"""The answers among which a rule draws one at random. Each is a list of items, like `target`."""


class Unsolvable(Exception):
    """The text has no answer, has a second one, or gives its answer away."""


def template(*required: str, optional: Sequence[str] = ()) -> AfterValidator:
    """Marks a parameter as a text with these placeholders."""
    return AfterValidator(partial(templates.check, required=required, optional=optional))


def _context_once(prompt: str) -> str:
    if templates.parse(prompt)[1].count("context") > 1:
        raise ValueError("{context} may stand only once")
    return prompt


def _stripped(text: str) -> str:
    if not text.strip():
        raise ValueError("the text is empty")
    return text.strip()


Line = Annotated[str, AfterValidator(_stripped)]
"""A text that stands among others, which bring their own spacing."""
Frame = Annotated[str, AfterValidator(_context_once)]
Prompt = Annotated[Frame, template("context", "question")]
PromptWithRequest = Annotated[Frame, template("context", "question", optional=["form_request"])]
"""A prompt with words on the form of a reply, which `Cell.unless_answer_line` may leave out."""


class Variant(BaseModel):
    """A kind of test. Its fields are its parameters, and their docstrings are shown to users.

    A subclass sets `name`, `summary`, `origin` and `scorers`, and defines `draft` and `solve`.
    docs/own-variant.md has two whole examples.
    """

    # Deferred, so that a command pays only for the variants that it uses.
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    name: ClassVar[str]
    summary: ClassVar[str]
    origin: ClassVar[Origin]
    scorers: ClassVar[tuple[str, ...]] = ()
    """The scorers that its rows may name."""
    has_depth: ClassVar[bool] = True
    """False where the recipe's `depths` place no needle, so that the card does not list them."""
    newest_revision: ClassVar[int] = 1
    """Raise it whenever the same parameters give other rows."""
    file_parameters: ClassVar[tuple[str, ...]] = ()
    """The parameters that name a file. Its text arrives in `Cell.files`."""
    takes_answer_line: ClassVar[bool] = True
    """False where the task has a form of reply of its own, so that `answer_line` is off by default."""
    partial_credit: ClassVar[tuple[str, ...]] = ()
    """The names of those `shortcuts` that do a part of the real work, and so may beat chance."""
    takes_turns: ClassVar[bool] = False
    """Whether the rows of a file are used again when `samples` is above `row_limit`."""
    shorthands: ClassVar[Mapping[str, str]] = {}
    """Recipe keys that are no fields, each with the field that a validator makes of it."""

    revision: int = 0
    """The revision that made the rows: a fact for locks and manifests, which selects no code."""

    @model_validator(mode="before")
    @classmethod
    def _newest_unless_stated(cls, values: object) -> object:
        return {"revision": cls.newest_revision, **values} if isinstance(values, dict) else values

    @model_validator(mode="after")
    def _check_revision(self) -> Self:
        if not 1 <= self.revision <= self.newest_revision:
            raise ValueError(
                f"{self.name} has no revision {self.revision} (the newest is {self.newest_revision}); "
                "a later Hayrick may have it"
            )
        return self

    @property
    def purpose(self) -> str | None:
        """What a task with these parameters asks, where that says more than `summary`. For the card."""
        return None

    @property
    def uses_word_lists(self) -> bool:
        """Whether rows hold words from the built-in lists, which the card must then credit."""
        return False

    @property
    def default_reserve(self) -> int:
        """The tokens left free for a chat template and a chatty answer, unless the recipe says."""
        return 200

    @property
    def uses_corpus(self) -> bool:
        """Whether `draft` reads `cell.corpus`."""
        return False

    @property
    def has_turns(self) -> bool:
        """Whether its drafts are dialogues, so that the dataset needs the column `messages`."""
        return False

    @property
    def rows_per_draft(self) -> int:
        """How many rows share one context: the parameter `questions_per_context`, if there is one.

        `draft` then gets the first row's cell, and sets `others`.
        """
        return getattr(self, "questions_per_context", 1)

    @property
    def checked_only(self) -> str | None:
        """If no rule can solve its rows: a sentence on what is checked instead, for the manifest and card."""
        return None

    @property
    def shortcut(self) -> str | None:
        """A sentence on a weakness that the test has by design, for the card. It gives no figures."""
        return None

    def read_file(self, parameter: str, path: Path) -> str:
        """A file parameter's content as `Cell.files` holds it. This text is what the lock hashes."""
        return read_text(path)

    @property
    def file_credit(self) -> Credit | None:
        """Owed for the files that the parameters name."""
        return None

    def row_limit(self, files: Mapping[str, str]) -> int | None:
        """How many rows those files hold; what `samples: all` means."""
        return None

    def share_of(self, files: Mapping[str, str], split: str, rows: range) -> Mapping[str, str] | None:
        """The files as one split may see them, if a row quotes more of a file than its own question.

        `rows` are those that fall to the split in the file's order. Only recipes with `splits` call this.
        """
        return None

    def candidates(self, row: Shown) -> Sequence[Candidate] | None:
        """The possible answers, in the order of the text. Chance and the general shortcuts pick among them.

        With None, they are the items of `target` and `rivals`, each at the needle that holds it. Return
        an empty list where they are too many to list.
        """
        return None

    def shortcuts(self, row: Shown) -> Mapping[str, Guesses]:
        """What the variant's own cheap rules answer, by names such as "the key with most look-alikes".

        The build calls it on every row, so it should read the needles rather than search the whole text.
        """
        return {}

    @abstractmethod
    def draft(self, cell: Cell) -> Draft | Growing:
        """Describe the row of `cell`: its prompt, needles and gold, and the kind of haystack.

        Return a Draft for a haystack of prose, and a Growing for a list. Hayrick then fits it to the
        length. The result must depend on `cell` and the parameters alone, so draw only from `cell`'s streams.
        """

    @abstractmethod
    def solve(self, text: str) -> Solution:
        """Answer a row from its `input` alone, sharing no logic with `draft`.

        Raise Unsolvable if the text has no answer, has a second one, or gives its answer away.
        """

    def check(self, claim: Claim) -> Solution:
        """Hold a row to what it claims, or raise Unsolvable. The audit calls it only if `checked_only`."""
        return self.solve(claim.text)
