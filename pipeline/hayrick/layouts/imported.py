"""The variants of imported datasets. Their recipes say which rows of which files make each config."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from hayrick.dataset.formats import Message
from hayrick.dataset.manifest import Hash
from hayrick.dataset.prompts import flat_text, messages
from hayrick.errors import IntegrityError, RecipeError
from hayrick.files import files_under
from hayrick.layouts.base import Case, Layout, Record, Unread, details_of
from hayrick.layouts.judging import SOLVED, judge
from hayrick.layouts.registry import LAYOUTS
from hayrick.layouts.sources import records_of
from hayrick.text.cache import remembered_hash
from hayrick.text.hub_parameters import hub_file
from hayrick.variants import origins
from hayrick.variants.base import Origin, Unsolvable
from hayrick.variants.draft import Cell
from hayrick.variants.given import Given, GivenRow

_RANGE = r"[0-9]{1,9}(-[0-9]{1,9})?"
_UNCHANGED = ("They do not: they were imported from its files, with their text and gold unchanged.",)
_LAST_LINE = 300


def as_ranges(numbers: Iterable[int]) -> str:
    """Rising numbers in short, as in `0-3, 7`."""
    runs = ([n for _, n in run] for _, run in groupby(enumerate(numbers), key=lambda pair: pair[1] - pair[0]))
    return ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)


class Part(BaseModel):
    """The rows that one file gives to one length."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    file: str
    """A path in `folder`, or an address on the Hub."""
    sha256: Hash
    length: int
    rows: Annotated[str, Field(pattern=rf"^{_RANGE}(, {_RANGE})*$")]

    @property
    def ranges(self) -> list[range]:
        ends = (each.split("-") for each in self.rows.split(", "))
        return [range(int(pair[0]), int(pair[-1]) + 1) for pair in ends]


class _Found(str):
    """Stands for the files where a build holds a file's text: they are too large to be held.

    The text, which the lock hashes, is the same on every machine. The paths are this machine's.
    """

    paths: dict[str, Path]


class _Cursor:
    """Where the reading of a file has got to, so that a config costs one pass over it."""

    def __init__(self) -> None:
        self._path: Path | None = None
        self._next = 0
        self._records: Iterator[tuple[int, Record]] = iter(())

    def __reduce__(self) -> tuple[type[Self], tuple[()]]:
        return type(self), ()  # A worker starts afresh.

    def record(self, path: Path, name: str, row: int, is_last: bool) -> Record:
        if path != self._path or row < self._next:
            self._path = path
            self._records = enumerate(records_of(path, name))
        self._next = row + 1
        record = next((record for number, record in self._records if number == row), None)
        if record is None or is_last:
            self._path = None
            self._records = iter(())
        if record is None:
            raise RecipeError(f"{name} has no row {row}.")
        return record


class Imported(Given):
    """Rows of another project's files."""

    file_parameters = ("folder",)

    layout: str
    folder: str | None = None
    """Holds the local files."""
    source: Hash
    """The hash of the hashes of all files of the import."""
    parts: tuple[Part, ...] = Field(min_length=1)
    sound: bool
    """Whether every row was solved, with no fault."""
    license: str

    @model_validator(mode="after")
    def _check_layout(self) -> Self:
        names = [name for name, layout in LAYOUTS.items() if layout.variant == self.name]
        if self.layout not in names:
            raise ValueError(f"the `layout` of {self.name} is {' or '.join(names)}")
        return self

    @property
    def _layout(self) -> Layout:
        return LAYOUTS[self.layout]

    @cached_property
    def _cursor(self) -> _Cursor:
        return _Cursor()

    @property
    def checked_only(self) -> str | None:
        if self.sound:
            return None
        return (
            "Some of the imported rows are faulty, or no solver can read them. `audit` in a row's `details` "
            "says whether its gold was solved, is unread, or has a fault."
        )

    @property
    def hub_sources(self) -> dict[str, str]:
        remotes = filter(None, (hub_file(part.file) for part in self.parts))
        return {f"{remote.repo}@{remote.revision}": self.source for remote in remotes}

    def read_file(self, parameter: str, path: Path) -> str:
        found = _Found(self.source)
        found.paths = {part.sha256: _find(part, path) for part in self.parts if not hub_file(part.file)}
        return found

    def count(self, length: int) -> int:
        return sum(len(rows) for part in self.parts if part.length == length for rows in part.ranges)

    def row(self, cell: Cell) -> GivenRow:
        part, number = self._place(cell.length, cell.index)
        is_last = number == part.ranges[-1][-1]
        record = self._cursor.record(_path_of(part, cell), part.file, number, is_last)
        try:
            case = self._layout.case(record, cell.task)
        except Unread as reason:
            raise RecipeError(f"Cannot import row {number} of {part.file}: {reason}.") from None
        return self._given(case, cell.task, {"file": part.file, "row": number})

    def _place(self, length: int, index: int) -> tuple[Part, int]:
        """The file and the row in it."""
        for part in (part for part in self.parts if part.length == length):
            for rows in part.ranges:
                if index < len(rows):
                    return part, rows[index]
                index -= len(rows)
        raise RecipeError(f"The imported files have no such row of length {length}.")

    def _given(self, case: Case, task: str, place: Mapping[str, Any]) -> GivenRow:
        verdict = judge(self._layout, case.turns, task, case.details, case.target)
        if reading := verdict.reading:
            question, context, needles = reading.question, reading.context, reading.needles
        else:
            text = flat_text([Message(role=role, content=content) for role, content in case.turns])
            question = text.rstrip().rpartition("\n")[2][-_LAST_LINE:]
            context = self._layout.context_of(text, text.rindex(question))
            needles = ()
        return GivenRow(
            turns=case.turns,
            question=question,
            answer_prefix=case.answer_prefix,
            target=case.target,
            aliases=[case.aliases if place == 0 else () for place in range(len(case.target))],
            answer=case.answer,
            scorer=case.scorer,
            max_new_tokens=case.max_new_tokens,
            details={**case.details, "source": place, "audit": verdict.name},
            context=context,
            needles=needles,
        )

    def check_row(self, row: Mapping[str, Any]) -> None:
        details = details_of(row)
        turns = [(turn["role"], turn["content"]) for turn in messages(row)]
        verdict = judge(self._layout, turns, row["task"], details, row["target"])
        claimed = SOLVED if self.sound else details.get("audit")
        if verdict.name != claimed:
            found = verdict.fault.text if verdict.fault else verdict.unread or "it is solved"
            raise Unsolvable(f"its verdict is said to be {claimed}, but {found}")


def _find(part: Part, folder: Path) -> Path:
    """The file with the part's hash: under its name, or else anywhere in the folder."""
    named = folder / part.file if folder.is_dir() else folder
    if named.is_file() and remembered_hash(named) == part.sha256:
        return named
    suffix = Path(part.file).suffix
    for path in files_under(folder) if folder.is_dir() else ():
        if path.suffix == suffix and remembered_hash(path) == part.sha256:
            return path
    raise IntegrityError(
        f"{part.file} (SHA-256 {part.sha256[:12]}) is not in {folder}, or has changed since it was imported. "
        "Give a folder that holds it with --inputs, or import it again."
    )


def _path_of(part: Part, cell: Cell) -> Path:
    if remote := hub_file(part.file):
        path = remote.fetch()
    elif isinstance(found := cell.files.get("folder"), _Found):
        path = found.paths[part.sha256]
    else:
        raise RecipeError(f"The task names no `folder` that holds {part.file}.")
    if remembered_hash(path) != part.sha256:
        raise IntegrityError(f"{part.file} does not have the hash that it had when it was imported.")
    return path


class ImportedRuler(Imported):
    name = "imported_ruler"
    summary = "RULER's own rows: retrieve needles, track variables, count words, or answer from documents."
    origin = replace(origins.RULER, differences=_UNCHANGED)
    scorers = ("ruler_original", "ruler_qa_original")


class ImportedBabilong(Imported):
    name = "imported_babilong"
    summary = "BABILong's own rows: reason over the facts of a bAbI story that are scattered through books."
    origin = replace(
        origins.BABILONG,
        differences=(
            "The context, question and gold are imported unchanged. They stand in BABILong's bare frame, as "
            "for base models: its files hold no instruction and no examples, which it gives to chat models.",
        ),
    )
    scorers = ("babilong_original",)


class ImportedLongeval(Imported):
    name = "imported_longeval"
    summary = "LongEval's own rows: find the number in the line with a given key."
    origin = replace(origins.LONGCHAT, differences=_UNCHANGED)
    scorers = ("last_number",)


class ImportedMrcr(Imported):
    name = "imported_mrcr"
    summary = "OpenAI's own rows of MRCR: copy one of several replies to the same request."
    origin = Origin(
        key="openai2025mrcr",
        short_name="OpenAI MRCR",
        title="OpenAI MRCR: Long context multiple needle in a haystack benchmark",
        authors=("OpenAI",),
        corporate=True,
        year=2025,
        url="https://huggingface.co/datasets/openai/mrcr",
        scorer="mrcr_openai",
        parents=(origins.MICHELANGELO.title,),
        differences=_UNCHANGED,
    )
    scorers = ("mrcr_openai",)

    @property
    def has_turns(self) -> bool:
        return True


class ImportedGraphwalks(Imported):
    name = "imported_graphwalks"
    summary = "OpenAI's own rows of Graphwalks: search a graph, or find a node's parents."
    origin = replace(origins.GRAPHWALKS, differences=_UNCHANGED)
    scorers = ("graphwalks_original",)


VARIANTS: dict[str, type[Imported]] = {kind.name: kind for kind in Imported.__subclasses__()}
