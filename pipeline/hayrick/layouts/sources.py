"""The files that the user names, on disk or on the Hub, and what their columns and paths say of them."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path, PurePath

from hayrick.errors import HayrickError
from hayrick.files import files_under
from hayrick.layouts.base import Layout, Record
from hayrick.layouts.registry import LAYOUTS, layouts_with
from hayrick.phrases import some_of
from hayrick.recipe import parse_length
from hayrick.text.file_kinds import is_hidden, matching, suffix_of
from hayrick.text.hub_files import find_snapshot
from hayrick.text.hub_parameters import HubFile, hub_file
from hayrick.text.records import Header, NoHeaderError, read_records

_SUFFIXES = (".jsonl", ".ndjson", ".json", ".parquet")
_PAPERWORK = ("dataset_info.json", "dataset_infos.json")
_LENGTH = re.compile(r"[1-9][0-9]{2,7}|0|[0-9]{1,3}[kK]|[1-9][0-9]?M")
_WHOLE_REPO = re.compile(r"hf://datasets/[^/]+/[^/]+/?")
_ROWS_SAMPLED = 3
_PARTS_READ = 4  # As in RULER's `4096/data/vt/validation.jsonl`.
_MOST_CHARACTERS_A_TOKEN = 8
_ROUND_LENGTH = 1024


@dataclass(frozen=True)
class Source:
    """A file of another project's rows."""

    name: str
    """Its path as typed, or its address on the Hub at a commit."""
    path: Path
    layout: Layout
    task: str | None
    length: int | None
    """The length that its path names."""

    @property
    def is_local(self) -> bool:
        return not self.name.startswith("hf://")


def open_sources(typed: Sequence[str], layout: str | None = None) -> list[Source]:
    """Each file once. A folder stands for the JSON and Parquet files in it."""
    sources: dict[Path, Source] = {}
    for name, path in (file for each in typed for file in _files(each)):
        sources.setdefault(path.absolute(), _source(name, path, layout))
    return list(sources.values())


def records_of(path: Path, name: str) -> Iterator[Record]:
    """A file's rows as they are read. What is no object is an empty one, so that rows keep their numbers."""
    header = Header(lambda cells: bool(layouts_with(list(map(_column_name, cells)))), keeps_spaces=True)
    try:
        for record in read_records(path, header, name=name):
            cells = record.value if isinstance(record.value, dict) else {}
            yield {_column_name(column): value for column, value in cells.items()}
    except NoHeaderError as error:
        raise _no_layout(name, next(iter(error.rows), [])) from None


def _column_name(name: str) -> str:
    return name.strip().casefold()


def _files(typed: str) -> list[tuple[str, Path]]:
    if typed.startswith("hf://"):
        return _hub_files(typed)
    path = Path(typed)
    if not path.exists():
        raise HayrickError(
            f"{typed} does not exist. On the Hub, write hf://datasets/ORG/NAME[@REVISION]/PATH."
        )
    if path.is_file():
        return [(typed, path)]
    if not path.is_dir():
        raise HayrickError(f"{typed} is a pipe or a device, which cannot be read twice. Save it to a file.")
    files = [file for file in files_under(path) if _holds_rows(file.relative_to(path).as_posix())]
    if not files:
        raise HayrickError(f"{typed} holds no JSONL, JSON or Parquet file.")
    return [(str(file), file) for file in sorted(files)]


def _hub_files(typed: str) -> list[tuple[str, Path]]:
    remote = hub_file(typed.rstrip("/") + "/*" if _WHOLE_REPO.fullmatch(typed) else typed)
    assert remote is not None
    snapshot = find_snapshot(remote.repo, remote.revision)
    tables = sorted(filter(_holds_rows, snapshot.names))
    names = [remote.path] if remote.path in snapshot.names else []
    names = names or matching(tables, [remote.path, f"{remote.path.rstrip('/')}/*"])
    if not names:
        raise HayrickError(f"{snapshot.label} has no table at {remote.path}. It has {some_of(tables, 8)}.")
    return [(str(HubFile(remote.repo, snapshot.commit, name)), snapshot.fetch(name)) for name in names]


def _holds_rows(name: str) -> bool:
    return suffix_of(name) in _SUFFIXES and not is_hidden(name) and PurePath(name).name not in _PAPERWORK


def _source(name: str, path: Path, chosen: str | None) -> Source:
    sample = list(islice(records_of(path, name), _ROWS_SAMPLED))
    layout = _layout_of(name, {column: None for record in sample for column in record}, chosen)
    remote = hub_file(name)
    place = PurePath(remote.path) if remote else path.absolute()
    parts = [place.name.partition(".")[0], *reversed(place.parent.parts)][:_PARTS_READ]
    return Source(name, path, layout, layout.task_in(parts), _length_in(parts, sample))


def _layout_of(name: str, columns: Collection[str], chosen: str | None) -> Layout:
    if not columns:
        raise HayrickError(f"{name} holds no rows.")
    if "row_hash" in columns and "canary" in columns:
        raise HayrickError(f"{name} is a file of a Hayrick dataset. Check its folder with `hayrick verify`.")
    fitting = layouts_with(columns)
    layouts = [LAYOUTS[chosen]] if chosen else fitting
    if len(layouts) != 1 or layouts[0] not in fitting:
        raise _no_layout(name, list(columns), layouts)
    return layouts[0]


def _length_in(parts: Sequence[str], sample: Sequence[Record]) -> int | None:
    """The length that a path names. A number that is not round, and too small, is a year or a seed."""
    characters = max(len(cell) if isinstance(cell, str) else 0 for row in sample for cell in row.values())
    for length in map(parse_length, filter(_LENGTH.fullmatch, parts)):
        is_round = length > 0 and length % _ROUND_LENGTH == 0
        if is_round or characters <= _MOST_CHARACTERS_A_TOKEN * max(length, _ROUND_LENGTH):
            return length
    return None


def _no_layout(name: str, columns: Sequence[str], layouts: Sequence[Layout] = ()) -> HayrickError:
    if len(layouts) > 1:
        names = " and of ".join(layout.name for layout in layouts)
        return HayrickError(f"{name} has the columns of {names}. Choose one with --layout.")
    needs = (f"  {each.name}: {', '.join(sorted(each.signs[0]))}" for each in layouts or LAYOUTS.values())
    found = some_of([column[:30] for column in columns], 10) or "none"
    return HayrickError(
        "\n".join([f"{name} lacks a layout's columns; it has {found}. These are needed:", *needs])
    )
