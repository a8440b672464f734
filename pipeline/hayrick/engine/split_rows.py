"""Rows of the further splits: each has a question of its own, and is drawn again if another has it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cache, cached_property

from hayrick.dataset.formats import Row
from hayrick.dataset.parted import Parted
from hayrick.dataset.parting import DRAWN
from hayrick.engine.fingerprints import Held
from hayrick.engine.rows import make_row
from hayrick.engine.spec import RowSpec, cell_of
from hayrick.errors import HayrickError, RecipeError
from hayrick.files import hash_value
from hayrick.phrases import cut_short
from hayrick.recipe import Task, length_name
from hayrick.recipe.splits import MIXED
from hayrick.text.index import open_index
from hayrick.text.randomness import Rng
from hayrick.variants import Cell, Draft, Growing, LeftOut

# Rows of a block draw from one stream, which keeps answers balanced. bAbI makes a stream's stories in order,
# so a longer block would make each further attempt slower.
_BLOCK = 16
_ATTEMPTS = 200
_PROBES = 48
_PROBE_ATTEMPTS = 32
_FEWEST_CLEAR = 12
"""So many probes must share nothing with the earlier splits, or drawing again would take too long."""
_LONGEST_QUOTE = 80
_STOCK = 5
"""A value that so many probes have is one of a few, such as `yes`. Without it the task would be another."""


@dataclass(frozen=True)
class Drawing:
    """How the rows of one config of a further split are kept from those of the earlier splits."""

    tested: frozenset[str]
    """The fingerprints of all their rows."""
    parted: tuple[Parted, ...] = ()
    file_rows: range | None = None
    """If the variant reads its rows from a file: those that this split may use."""
    place: int = 0
    configs: int = 1
    """The task has so many configs in the split, and they take the file's rows in turn."""

    @cached_property
    def held(self) -> Held:
        return Held(self.tested)

    @cached_property
    def key(self) -> str:
        rows = self.file_rows and [self.file_rows.start, self.file_rows.stop]
        return hash_value([sorted(self.tested), self.parted, rows, self.place, self.configs])


@dataclass(frozen=True, kw_only=True)
class _Attempt(RowSpec):
    """The spec of one attempt at one row. Its config has that row's length."""

    label: str
    place: int
    """The label and the index that the variant's random streams are named by."""
    longest: int

    @property
    def samples(self) -> int:
        return 1

    def draft(self, index: int, task: Task | None = None) -> Draft | Growing:
        """The row's one draft, which is made only once."""
        if index not in self._drafts:
            self._drafts[index] = super().draft(index)
        return self._drafts[index]

    @cached_property
    def _drafts(self) -> dict[int, Draft | Growing]:
        return {}

    def cell(self, index: int) -> Cell:
        corpus = open_index(self.index) if self.index else None
        longest = cell_of(self.config.task, self.seed, self.longest, index, self.files, corpus)
        return replace(longest, task=self.label, index=self.place, length=self.config.length)


def required_kinds(task: Task) -> tuple[Parted, ...]:
    """What no two splits of a task may share.

    An answer that rests on a whole story, not on a needle at a depth, is not learnt from one of its facts.
    bAbI has so few that each stands in every split, with other answers.
    """
    return ("stories", "facts", "pairs") if task.variant.has_depth else ("stories",)


def make_split_row(spec: RowSpec, drawing: Drawing, index: int, recount: bool = False) -> Row:
    """The first attempt at a row that shares nothing of the parted kinds with the earlier splits."""
    required = required_kinds(spec.config.task)
    overlaps = []
    for attempt in range(_ATTEMPTS):
        tried = _attempt(spec, drawing, index, attempt)
        if _draft_is_shared(tried, drawing, index):
            continue
        row = make_row(tried, index, recount)
        shared = drawing.held.shared_with(row)
        if not any(map(shared.get, drawing.parted)):
            return row
        overlaps.append([text for kind in reversed(required) for text in shared[kind]])
    if overlaps and all(overlaps):
        raise _overlap(spec, overlaps[0][0])
    raise LeftOut("every attempt was like a row of another split")


def _overlap(spec: RowSpec, text: str) -> RecipeError:
    return RecipeError(
        f"The {spec.config.split} split of {spec.config.task.name} would repeat another split: "
        f"{_ATTEMPTS} draws of a row all shared a needle, or a question and its answer, such as "
        f"{cut_short(text, _LONGEST_QUOTE)!r}. Give the task more to draw from or fewer `samples`, "
        "or move it to a recipe without `splits`."
    )


def _draft_is_shared(tried: _Attempt, drawing: Drawing, index: int) -> bool:
    """Whether the draft already shows another split's question, which spares fitting it."""
    if "questions" not in drawing.parted or tried.config.task.variant.rows_per_draft > 1:
        return False
    try:
        draft = tried.draft(index)
    except HayrickError:
        return False  # Making the row raises it again, with the row's id.
    return isinstance(draft, Draft) and drawing.held.has("questions", draft.question)


def find_parted(spec: RowSpec, drawing: Drawing) -> tuple[Parted, ...]:
    """What can be parted in a config. Its first rows are tried, however many it is to have."""
    probes = _Probes(spec, drawing)
    has_prose = spec.index and spec.config.length and not spec.config.task.variant.uses_corpus
    parted = list(required_kinds(spec.config.task))
    for kind in DRAWN:
        if kind not in parted and not probes.has_stock_value(kind) and probes.can_avoid([*parted, kind]):
            parted.append(kind)
    return ("prose", *parted) if has_prose else tuple(parted)


class _Probes:
    """The first rows of a config, and what each attempt at them shares with the earlier splits."""

    def __init__(self, spec: RowSpec, drawing: Drawing) -> None:
        self._spec = spec
        self._drawing = drawing
        self._shared = cache(self._find_shared)

    def has_stock_value(self, kind: Parted) -> bool:
        hits = Counter(each for index in range(_PROBES) for each in self._shared(index, 0).get(kind, ()))
        return max(hits.values(), default=0) >= _STOCK

    def can_avoid(self, kinds: Sequence[Parted]) -> bool:
        def is_clear(index: int, attempt: int) -> bool:
            return not any(map(self._shared(index, attempt).get, kinds))

        if sum(is_clear(index, 0) for index in range(_PROBES)) < _FEWEST_CLEAR:
            return False
        # A row's depth and length stay as they are, and may decide its question: `line 1` at depth 0.
        return all(
            any(is_clear(index, attempt) for attempt in range(_PROBE_ATTEMPTS)) for index in range(_PROBES)
        )

    def _find_shared(self, index: int, attempt: int) -> dict[Parted, list[str]]:
        try:
            row = make_row(_attempt(self._spec, self._drawing, index, attempt), index)
        except LeftOut:
            return {}
        return self._drawing.held.shared_with(row)


def _attempt(spec: RowSpec, drawing: Drawing, index: int, attempt: int) -> _Attempt:
    config = spec.config
    task = config.task
    source = task.same_as or task.name
    stream = f"{config.split}/{source}-{MIXED if config.mixed else length_name(config.length)}"
    length = config.mixed.draw(Rng(spec.seed, stream, index, "length")) if config.mixed else config.length
    if drawing.file_rows:
        rounds, turn = divmod(index * drawing.configs + drawing.place, len(drawing.file_rows))
        # A variant may shuffle its file by the label, so the first round needs the test split's.
        label = f"{stream} {index} {attempt}" if rounds or attempt else source
        place = Rng(spec.seed, label, "row").choice(drawing.file_rows) if attempt else drawing.file_rows[turn]
    elif task.variant.rows_per_draft > 1:
        label = f"{stream} {index} {attempt}"
        place = 0
    else:
        block, place = divmod(index, _BLOCK)
        label = f"{stream} {block} {attempt}"
    settings = {field.name: getattr(spec, field.name) for field in fields(spec)}
    settings["config"] = replace(config, length=length, mixed=None)
    return _Attempt(**settings, label=label, place=place, longest=config.length)
