"""What a variant hands over: a row that has no length yet."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from hayrick.errors import RecipeError
from hayrick.scoring.registry import find_scorer
from hayrick.text.index import Sentences
from hayrick.text.randomness import Ints, Orders, Rng, spread
from hayrick.text.templates import fill, parse

ANSWER_LABEL = "Answer:"
# A sentence, not a specimen line: a base model that is given the label would copy the form after it.
ANSWER_REQUEST = 'Give your answer in the form {form} on a last line that starts with "{label}".'
"""The last paragraph of a prompt with `answer_line`, unless the recipe or its language has another."""


@dataclass(frozen=True)
class Cell:
    """The row that is asked for."""

    seed: int
    task: str
    index: int
    length: int
    depth: float
    files: Mapping[str, str] = field(default_factory=dict)
    """The text of each file that the variant's parameters name, by parameter."""
    depths: Sequence[float] = ()
    """The depth of each row that the draft is for. There are several with `rows_per_draft`."""
    corpus: Sentences | None = None
    """The sentences of the recipe's haystack, if the variant says that it `uses_corpus`."""
    grid: Sequence[float] = ()
    """All of the task's depths."""
    answer_line: bool = False
    """Whether Hayrick will end the prompt by asking for a line `Answer:`. Ask for no other form then."""

    def rng(self, purpose: str = "") -> Rng:
        """A random stream that is the same at every length. Draw the question from it."""
        return Rng(self.seed, self.task, self.index, purpose)

    def haystack_rng(self, purpose: str = "") -> Rng:
        """A random stream of this length's own. Draw filler from it."""
        return Rng(self.seed, self.task, self.index, self.length, purpose)

    def haystack_orders(self, purpose: str) -> Orders:
        """Random permutations, for a list that is shuffled at each size that a fit tries."""
        return Orders(self.seed, self.task, self.index, self.length, purpose)

    def rows(self) -> list["Cell"]:
        """A cell for each of the rows that share this context."""
        depths = self.depths or [self.depth]
        return [replace(self, index=self.index + turn, depth=depth) for turn, depth in enumerate(depths)]

    def unless_answer_line(self, request: str) -> str:
        """A variant's own words on the form of a reply, which give way to the answer line."""
        return "" if self.answer_line else request

    def among(self, share: float, purpose: str) -> bool:
        """Whether this row is one of a share of the rows, which any first rows hold evenly."""
        return spread(self.index, self.seed, self.task, purpose) < share


@dataclass(frozen=True)
class Needle:
    """A text to hide. `asked` is false for a distractor."""

    text: str
    depth: float = 0
    """Needles of equal depth stand side by side, in the draft's order."""
    asked: bool = True
    pinned: bool = False
    """Whether this is the needle that the row's `depth` speaks of."""
    gap: int | None = None
    """In a list, the number of items before the needle; it overrides `depth`."""


@dataclass(frozen=True)
class Prose:
    """A run of the recipe's corpus, without the sentences that hold any of these."""

    terms: Sequence[str] = ()
    """In any case, even inside a word."""
    names: Sequence[str] = ()
    """As written."""
    numbers: Sequence[str] = ()
    within: tuple[float, float] = (0, 100)
    """The depths that no needle may leave, even for a nearer sentence boundary."""


@dataclass(frozen=True)
class Pool:
    """The values that a placeholder can take: `render` gives the text of each id below `size`."""

    name: str
    size: int
    render: Callable[[int], str] = field(compare=False)
    shared: bool = False
    """Promises that the name and size decide every text, so that all tasks may share its token counts."""


@dataclass(frozen=True)
class Items:
    """A list of `count` items: the template, filled from one column of pool ids for each placeholder."""

    template: str
    count: int
    columns: Mapping[str, tuple[Pool, Ints]] = field(default_factory=dict)
    separator: str = "\n"
    fixed: Mapping[str, str] = field(default_factory=dict)
    """The placeholders that have the same value in every item."""
    replaced: Mapping[int, str] = field(default_factory=dict)
    """Texts that stand in place of the items at these positions."""
    loose: bool = False
    """Whether the list may leave as much of the window unused as Blocks may. That takes fewer tries."""

    def __post_init__(self) -> None:
        for name in parse(self.template)[1]:
            if name not in self.columns and name not in self.fixed:
                raise RecipeError(f"The list's template has {{{name}}}, which is neither a column nor fixed.")
        for name, (_, ids) in self.columns.items():
            if len(ids) != self.count:
                raise RecipeError(
                    f"The list has {self.count} items, and its column {name} has {len(ids)}. If its pool ran "
                    "out, draw with `any_ids`, or give the Growing a `most`."
                )

    def values(self, place: int) -> dict[str, str]:
        """What the columns hold for one item."""
        return {name: pool.render(int(ids[place])) for name, (pool, ids) in self.columns.items()}

    def text(self, place: int) -> str:
        """One item as its columns give it."""
        return fill(self.template, **self.fixed, **self.values(place))

    def at(self, places: Ints) -> "Items":
        """The list of the items at these places, in that order. None of it is `replaced`."""
        columns = {name: (pool, ids[places]) for name, (pool, ids) in self.columns.items()}
        return replace(self, count=len(places), columns=columns, replaced={})


@dataclass(frozen=True)
class Blocks:
    """Whole texts, such as documents, turns or records. Needles stand between them, placed by characters.

    In a plain Draft the texts are taken while they fit, so they may be a generator without end. In a
    Growing's draft all are used.
    """

    texts: Iterable[str]
    separator: str = "\n\n"


@dataclass(frozen=True, kw_only=True)
class Draft:
    """A row before it is fitted. Most fields become the column of their name. Checked when it is made."""

    frame: tuple[str, str]
    """The prompt before and after the haystack."""
    haystack: Prose | Items | Blocks
    needles: Sequence[Needle]
    question: str
    answer_prefix: str
    target: Sequence[str]
    answer: str
    scorer: str
    aliases: Sequence[Sequence[str]] = ()
    rivals: Sequence[str] = ()
    details: Mapping[str, Any] = field(default_factory=dict)
    answer_form: str = ""
    """The form that the prompt shows when it asks for an answer line, such as `<number>`."""
    optional: bool = False
    """Whether the row is left out at a length that cannot hold it, rather than failing the build."""
    system: str = ""
    """The system prompt. Hayrick sets it from the recipe."""
    turns: bool = False
    """Whether the text is a dialogue: it starts with `User: `, and each later turn starts a paragraph with
    `User: ` or `Assistant: `. The row's `messages` are cut there."""
    others: Sequence["Draft"] = ()
    """With `rows_per_draft`, the drafts of the further rows. Make them with `dataclasses.replace`: each has
    this draft's haystack, and its needles in the same order, but may mark others as asked and pinned."""

    def __post_init__(self) -> None:
        find_scorer(self.scorer)
        if fault := next(self._faults(), None):
            raise RecipeError(f"The variant made a faulty Draft: {fault}.")

    @staticmethod
    def sharing(drafts: Iterable["Draft"]) -> "Draft":
        """The first of the drafts that share a context, with the rest as its `others`."""
        first, *others = drafts
        return replace(first, others=others)

    def _faults(self) -> Iterator[str]:
        if not _are_texts(self.frame) or len(self.frame) != 2:
            yield "`frame` must be two texts, the prompt before and after the haystack"
        for name in ("question", "answer_prefix", "answer"):
            if not isinstance(getattr(self, name), str):
                yield f"`{name}` must be a text"
        for name in ("target", "rivals"):
            if not _are_texts(getattr(self, name)):
                yield f"`{name}` must be a list of texts"
        if not all(map(_are_texts, self.aliases)):
            yield "`aliases` must hold a list of texts for each item of `target`"
        if not isinstance(self.haystack, Prose | Items | Blocks):
            yield "`haystack` must be Prose, Items or Blocks"
        for needle in self.needles:
            if not isinstance(needle, Needle) or not needle.text.strip():
                yield "each of `needles` must be a Needle with some text"
        for other in self.others:
            if _places(other) != _places(self):
                yield "each of `others` must have the same needles in the same places"
        if "tokens" in self.details:
            yield "Hayrick keeps its own counts under `tokens` in `details`; choose another key"


def _places(draft: Draft) -> list[tuple[str, float, int | None]]:
    return [(needle.text, needle.depth, needle.gap) for needle in draft.needles]


def _are_texts(values: object) -> bool:
    if isinstance(values, str) or not isinstance(values, Collection):
        return False
    return all(isinstance(value, str) for value in values)


class LeftOut(Exception):
    """The row is not made, and is counted under this reason. Other rows keep their indexes."""


Locate = Callable[[Items | Blocks, float], int]
"""The position of the item that stands at a depth."""


@dataclass(frozen=True)
class Growing:
    """A draft whose haystack is a list. It is fitted by finding the largest size that the window holds.

    With Items, one step in size must add one item, and leave the tokens of the others as they are. With
    Blocks the whole text may change, and the gold with it; one step should add at most about 200 tokens,
    or one block.
    """

    at_size: Callable[[int, Locate], Draft]
    """Makes the draft with so many filler items. It is called several times for each row."""
    fewest: int = 0
    most: int | None = None
    """The size at which the list runs out of keys, if there is one."""
