"""Which files of a local folder make its corpus, and why the others do not."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from hayrick.errors import HayrickError
from hayrick.text import file_kinds as kinds
from hayrick.text.cache import cache_folder
from hayrick.text.corpus import Corpus
from hayrick.text.corpus_files import CorpusFile
from hayrick.text.reading import Reading

if TYPE_CHECKING:
    from hayrick.text.ignoring import IgnoreRules

_INSTALLED = ("node_modules", "__pycache__", "site-packages")
_IGNORED = "ignored by git (to read one, name it after `!` in a .gitignore beside it)"
_composed = partial(unicodedata.normalize, "NFC")

Skipped = defaultdict[str, list[str]]
"""The names of files and folders, by what they are."""


def local_corpus(path: Path, reading: Reading) -> Corpus:
    """A file, or the files of a folder in the order of their names."""
    if path.is_file():
        return Corpus(path.name, [CorpusFile(str(path), partial(Path, path))], reading)
    if not path.is_dir():
        raise HayrickError(f"The haystack {path} does not exist.")
    skipped: Skipped = defaultdict(list)
    files = _listing(path, skipped)
    names = sorted(files)
    wanted = kinds.matching(names, [reading.files]) if reading.files else names
    chosen = _chosen(wanted, reading)
    for name in sorted(set(names).difference(chosen)):
        skipped[_why_skipped(name, reading)].append(name)
    found = [CorpusFile(name, partial(Path, files[name])) for name in chosen]
    corpus = Corpus(path.name, found, reading, dict(skipped), is_folder=True)
    if not chosen:
        raise corpus.no_text("holds no text file or table")
    return corpus


def _chosen(names: list[str], reading: Reading) -> list[str]:
    def of_kind(kind: str) -> list[str]:
        return [name for name in names if kinds.kind_of(name, reading) == kind]

    # A folder often holds the same rows in two formats, and a README beside them.
    tables = of_kind(kinds.PARQUET) or of_kind(kinds.JSONL) or of_kind(kinds.CSV)
    if reading.files:
        return tables if reading.column else names
    texts = of_kind(kinds.TEXT)
    prose = [name for name in texts if not kinds.is_paperwork(name, reading)]
    if tables and (reading.column or not prose):
        return tables
    return prose or texts


def _why_skipped(name: str, reading: Reading) -> str:
    kind = kinds.kind_of(name, Reading())
    if reading.files:
        return "not matching `files`"
    if kinds.is_paperwork(name, reading):
        return "paperwork"
    if kind == kinds.SOURCE and not reading.verbatim:
        return "source code or markup, which needs `verbatim: true`"
    if kind in (kinds.PARQUET, kinds.JSONL, kinds.CSV):
        return "a table beside the files that are read"
    return "another kind of file"


def _listing(root: Path, skipped: Skipped) -> dict[str, Path]:
    """Each file that git would add, by its name. As in git, no link is followed."""
    from hayrick.text.ignoring import IgnoreRules  # Slow to import, and most builds read no folder.

    root = root.resolve()
    try:
        return dict(_walk(root, "", IgnoreRules.above(root), skipped))
    except OSError as error:
        raise HayrickError(f"Cannot read {error.filename or root}: {error.strerror}.") from error


def _walk(folder: Path, prefix: str, above: "IgnoreRules", skipped: Skipped) -> Iterator[tuple[str, Path]]:
    rules = above.entering(folder)
    for name, path in sorted((prefix + _composed(path.name), path) for path in folder.iterdir()):
        if why := _why_not_entered(path, rules):
            skipped[why].append(name)
        elif path.is_dir():
            yield from _walk(path, f"{name}/", rules, skipped)
        else:
            yield name, path


def _why_not_entered(path: Path, rules: "IgnoreRules") -> str | None:
    if kinds.is_hidden(path.name):
        return "hidden"
    if path.is_symlink() or not (path.is_file() or path.is_dir()):
        return "a link, or no ordinary file"
    if rules.ignores(path):
        return _IGNORED
    if not path.is_dir():
        return None
    if path == cache_folder().resolve() or all(
        (path / n).is_file() for n in ("manifest.json", "recipe.yaml")
    ):
        return "Hayrick's own output"
    if path.name in _INSTALLED or (path / "pyvenv.cfg").is_file():
        return "installed or compiled code"
    return None
