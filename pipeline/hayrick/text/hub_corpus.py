"""Which files of a Hub dataset hold a config's split. No loading script is run."""

import glob
import posixpath
import re
from collections.abc import Iterable
from functools import partial
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from hayrick.errors import HayrickError
from hayrick.phrases import some_of
from hayrick.text import file_kinds as kinds
from hayrick.text.corpus import Corpus
from hayrick.text.corpus_files import CorpusFile
from hayrick.text.hub_files import Snapshot
from hayrick.text.reading import Reading

# In order of preference: a repository often holds the same rows in two formats.
_KINDS = (kinds.PARQUET, kinds.JSONL, kinds.JSON, kinds.TEXT, kinds.CSV)
_METADATA = ("dataset_info.json", "dataset_infos.json")
_USUAL_SPLITS = ("train", "validation", "valid", "dev", "test")
_LONGEST_HEADER = 2**20
_NAMES_SHOWN = 8

Splits = dict[str, list[str]]
"""Patterns of paths, by split."""


def hub_corpus(snapshot: Snapshot, config: str | None, split: str | None, reading: Reading) -> Corpus:
    """The files of one kind that hold the split, or that `reading.files` names."""
    names = [name for name in snapshot.names if not kinds.is_paperwork(name, reading)]
    names = [name for name in names if name.rpartition("/")[2] not in _METADATA]
    if reading.files:
        names = kinds.matching(names, [reading.files])
    elif declared := _declared(snapshot):
        splits = declared[_choose(snapshot, "config", config, declared, "default")]
        names = kinds.matching(names, splits[_choose(snapshot, "split", split, splits, "train")])
    else:
        _refuse_script(snapshot, names, reading)
        names = _by_name(
            snapshot, [n for kind in _KINDS for n in _of_kind(names, kind, reading)], config, split
        )
    order = [kind for kind in _KINDS if kind != kinds.TEXT] if reading.column else _KINDS
    chosen = next(filter(None, (_of_kind(names, kind, reading) for kind in order)), None)
    if not chosen:
        raise HayrickError(
            f"The dataset {snapshot.repo} has no Parquet, JSONL or text file that matches the recipe's "
            f"`files`, `config` and `split`. It has {_some(snapshot.names)}."
        )
    files = [CorpusFile(f"{snapshot.repo}/{name}", partial(snapshot.fetch, name)) for name in chosen]
    others = sorted(set(names).difference(chosen))
    skipped = {"another kind of file": others} if others else {}
    return Corpus(snapshot.label, files, reading, skipped, is_folder=len(files) > 1)


def _of_kind(names: list[str], kind: str, reading: Reading) -> list[str]:
    return sorted(
        name
        for name in names
        if kinds.kind_of(name, reading) == kind and kinds.suffix_of(name) and not kinds.is_hidden(name)
    )


def _refuse_script(snapshot: Snapshot, names: list[str], reading: Reading) -> None:
    """Beside a loading script, text files are its lists of what to fetch, and not the dataset's text."""
    script = f"{snapshot.repo.rpartition('/')[2]}.py"
    has_rows = any(_of_kind(names, kind, reading) for kind in (kinds.PARQUET, kinds.JSONL))
    if script in names and not has_rows:
        raise HayrickError(
            f"The dataset {snapshot.repo} is made by a loading script, {script}, which Hayrick never runs. "
            "Use a copy in Parquet or JSONL or, if some of its files do hold the text, name them in `files`."
        )


def _declared(snapshot: Snapshot) -> dict[str, Splits]:
    """The `configs` in the header of the dataset's card, if it has any that name their files or folder."""
    if "README.md" not in snapshot.names:
        return {}
    with snapshot.fetch("README.md").open("rb") as card:
        start = card.read(_LONGEST_HEADER).decode("utf-8-sig", errors="replace")
    header = re.match(r"\s*---\s*\n(.*?)\n---", start, re.DOTALL)
    try:
        configs = YAML(typ="base").load(header[1] if header else "")["configs"]
        declared = {config["config_name"]: _splits(config, snapshot) for config in configs}
        marked = [config["config_name"] for config in configs if config.get("default") == "true"]
    except (YAMLError, KeyError, TypeError, RecursionError):
        return {}
    return {"default": declared[marked[0]]} | declared if marked else declared


def _splits(config: Any, snapshot: Snapshot) -> Splits:
    """A config's `data_files`, which lie in its `data_dir`. With only the folder, names tell the splits."""
    folder = posixpath.normpath(config["data_dir"]) if "data_dir" in config else ""
    if folder and "data_files" not in config:
        found = _splits_by_name(kinds.matching(list(snapshot.names), [f"{folder}/*"]))
        return {split: list(map(glob.escape, names)) for split, names in found.items()}
    data_files = config["data_files"]
    splits: Splits = {}
    for entry in [data_files] if isinstance(data_files, str) else data_files:
        split, paths = ("train", entry) if isinstance(entry, str) else (entry["split"], entry["path"])
        for path in [paths] if isinstance(paths, str) else paths:
            splits.setdefault(split, []).append(posixpath.join(folder, str(path)))
    return splits


def _by_name(snapshot: Snapshot, names: list[str], config: str | None, split: str | None) -> list[str]:
    """Without a header, a config is a folder."""
    if config:
        names = [name for name in names if config in name.split("/")[:-1]]
    splits = _splits_by_name(names, split)
    return splits[_choose(snapshot, "split", split, splits, "train")] if names else []


def _splits_by_name(names: list[str], asked: str | None = None) -> Splits:
    """A split is a word in the path. Files with no such word are `train`."""
    found = {
        word: [name for name in names if re.search(rf"(^|[-._ /\d]){re.escape(word)}[-._ /\d]", name)]
        for word in (*_USUAL_SPLITS, *filter(None, [asked]))
    }
    return {word: paths for word, paths in found.items() if paths} or {"train": names}


def _choose(snapshot: Snapshot, key: str, asked: str | None, present: Iterable[str], usual: str) -> str:
    names = list(present)
    choice = asked or (names[0] if len(names) == 1 else usual)
    if choice not in names:
        raise HayrickError(
            f"The dataset {snapshot.repo} has no {key} {choice!r}; it has {_some(names)}. "
            f"Set the haystack's `{key}`, or name its `files`."
        )
    return choice


def _some(names: Iterable[str]) -> str:
    return some_of(sorted(names), _NAMES_SHOWN) or "none"
