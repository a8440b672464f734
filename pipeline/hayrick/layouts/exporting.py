"""Writing a dataset's rows in another project's layout, so that its own tools read and score them."""

import json
import shutil
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from hayrick.cards.licenses import hub_license
from hayrick.dataset import Dataset
from hayrick.dataset.manifest import CARD
from hayrick.errors import HayrickError
from hayrick.files import files_under, hash_text
from hayrick.layouts.base import Layout, Record
from hayrick.phrases import counted
from hayrick.recipe import dump_recipe
from hayrick.scoring import score

_SOURCE_CARD = "SOURCE.md"
_ROW_GROUP_CHARACTERS = 2**24


@dataclass
class Exported:
    files: list[str]
    rows: int
    notes: list[str]


@dataclass
class _Survey:
    """What a first pass over the rows finds, before anything is written."""

    paths: dict[str, str] = field(default_factory=dict)
    """The file of each config."""
    refused: dict[str, str] = field(default_factory=dict)
    """Why, by task."""
    unwinnable: int = 0
    """How many rows the consumer's rule fails even for their own gold."""
    prefixes: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    """The answer prefixes of each context, by its hash, where the layout has contexts."""


def export_rows(dataset: Dataset, layout: Layout, out: Path, only: Sequence[str] = ()) -> Exported:
    """Write the chosen configs to `out`, which must be empty or hold this same export."""
    configs = dataset.select(only)
    survey = _survey(dataset, layout, configs)
    if survey.refused:
        raise _refusal(dataset, layout, configs, survey.refused)
    layout.check_files(survey.paths)
    by_file = defaultdict(list)
    for config, path in survey.paths.items():
        by_file[path].append(config)
    readme = _readme(dataset, layout, by_file)
    _check_free(out, readme)
    shared = {context for context, prefixes in survey.prefixes.items() if len(prefixes) > 1}
    out.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=out, prefix=".export-") as temporary:
        scratch = Path(temporary)
        for path, some in by_file.items():
            rows = (row for config in some for row in dataset.rows(config))
            _write(scratch / f"{path}{layout.suffix}", (_record(layout, row, shared) for row in rows))
        (scratch / CARD).write_text(readme, encoding="utf-8")
        shutil.copyfile(dataset.folder / CARD, scratch / _SOURCE_CARD)
        for file in files_under(scratch):
            target = out / file.relative_to(scratch)
            target.parent.mkdir(parents=True, exist_ok=True)
            file.replace(target)
    count = sum(dataset.manifest.configs[config].rows for config in configs)
    return Exported([path + layout.suffix for path in by_file], count, list(_notes(survey, shared)))


def _survey(dataset: Dataset, layout: Layout, configs: Sequence[str]) -> _Survey:
    survey = _Survey()
    for config in configs:
        for row in dataset.rows(config):
            if reason := survey.refused.get(row["task"]) or layout.refusal(row):
                survey.refused[row["task"]] = reason
                break
            if config not in survey.paths:
                survey.paths[config] = layout.path(row)
            record = layout.record(row)
            if "context" in record:
                survey.prefixes[hash_text(record["context"])].add(record["answer_prefix"])
            # Read back as the consumer reads it.
            case = layout.case(record, layout.task_in(survey.paths[config].split("/")[::-1]))
            key = {"target": case.target, "question": row["question"], "details": case.details}
            survey.unwinnable += score(key, row["answer"], case.scorer) < 1
    return survey


def _refusal(
    dataset: Dataset, layout: Layout, configs: Sequence[str], refused: Mapping[str, str]
) -> HayrickError:
    lines = [f"The layout {layout.name} would score these tasks wrongly, so nothing was written:"]
    lines += [f"  {task}: {reason}" for task, reason in refused.items()]
    task_of = {name: config.task for name, config in dataset.manifest.configs.items()}
    whole = set(task_of.values()) - {task for name, task in task_of.items() if name not in configs}
    others = [name for name in configs if task_of[name] not in refused]
    if globs := dict.fromkeys(f"{task_of[name]}-*" if task_of[name] in whole else name for name in others):
        lines.append("To export the others: " + " ".join(f"--only '{glob}'" for glob in globs))
    return HayrickError("\n".join(lines))


def _record(layout: Layout, row: Record, shared: set[str]) -> dict[str, Any]:
    """With the id and hash by which `score` matches a reply to its row."""
    record = layout.record(row) | {"id": row["id"], "row_hash": row["row_hash"]}
    if shared and hash_text(record["context"]) in shared:
        record["answer_prefix"] = ""
    return record


def _notes(survey: _Survey, shared: set[str]) -> Iterator[str]:
    if shared:
        yield (
            f"The rows of {counted(len(shared), 'shared context')} have no answer prefix: theirs differ, and "
            "kvpress allows one for each context."
        )
    if survey.unwinnable:
        yield (
            f"The original's rule fails even the gold of {counted(survey.unwinnable, 'row')}, as BABILong's "
            "does any answer `none`. `hayrick score` has a rule without that fault."
        )


def _write(path: Path, records: Iterable[dict[str, Any]]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".jsonl":
        with path.open("w", encoding="utf-8", newline="\n") as file:
            file.writelines(json.dumps(record) + "\n" for record in records)
        return
    groups = _row_groups(records)
    first = next(groups)
    # Not inferred: every gold of the first rows may be an empty list.
    types = {str: pa.string(), int: pa.int64(), list: pa.list_(pa.string())}
    schema = pa.schema({name: types[type(value)] for name, value in first[0].items()})
    with pq.ParquetWriter(path, schema, compression="zstd") as writer:
        writer.write_table(pa.Table.from_pylist(first, schema))
        for group in groups:
            writer.write_table(pa.Table.from_pylist(group, schema))


def _row_groups(records: Iterable[dict[str, Any]]) -> Iterator[list[dict[str, Any]]]:
    group = []
    size = 0
    for record in records:
        group.append(record)
        size += sum(len(value) for value in record.values() if isinstance(value, str))
        if size >= _ROW_GROUP_CHARACTERS:
            yield group
            group = []
            size = 0
    if group:
        yield group


def _readme(dataset: Dataset, layout: Layout, by_file: Mapping[str, Sequence[str]]) -> str:
    """Its header lets `load_dataset` find the configs by name."""
    manifest = dataset.manifest
    found: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for path in by_file:
        if named := layout.hub_config(path):
            found[named[0]][named[1]].append(path + layout.suffix)
    header: dict[str, Any] = {"license": hub_license(manifest.about.license)}
    if found:
        header["configs"] = [
            {"config_name": name, "data_files": [{"split": s, "path": paths} for s, paths in splits.items()]}
            for name, splits in found.items()
        ]
    lines = [
        f"---\n{dump_recipe(header)}---\n",
        f"# `{manifest.label}` in the layout {layout.name}\n",
        f"Written by `hayrick export` from the rows with the digest `{manifest.digest}`.",
        f"[Their card]({_SOURCE_CARD}) has the credits, and says how to cite them.\n",
        *(f"- `{path}{layout.suffix}`: `{'`, `'.join(configs)}`" for path, configs in by_file.items()),
    ]
    return "\n".join(lines) + "\n"


def _check_free(out: Path, readme: str) -> None:
    """Any other file would be overwritten, or be read by the consumer beside ours."""
    if not out.exists() or not any(out.iterdir()):
        return
    if not (out / CARD).is_file() or (out / CARD).read_bytes() != readme.encode():
        raise HayrickError(f"{out} is not empty, and does not hold this export. Choose another --out.")
