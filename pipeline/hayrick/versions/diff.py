"""Two datasets compared by config and id."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from hayrick.dataset.folder import Dataset
from hayrick.recipe import select_configs
from hayrick.versions.changes import Change, Level, causes, level_of, next_version


@dataclass
class ConfigDiff:
    change: Change
    same_rows: int
    changed: list[str] = field(default_factory=list)
    """Ids, as are `added` and `removed`."""
    added: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Diff:
    old: str
    new: str
    old_digest: str
    new_digest: str
    same_content: bool
    level: Level
    next_version: str
    causes: list[str]
    configs: dict[str, ConfigDiff]
    comparable: list[str]
    """The configs whose results mean the same in both."""


def diff_datasets(
    old: Dataset, new: Dataset, only: Sequence[str], with_rows: Callable[[Dataset, str], Dataset]
) -> Diff:
    """Compare two datasets. `with_rows` fetches a config's files; equal configs are not fetched."""

    def hashes(dataset: Dataset, name: str) -> dict[str, str]:
        if name not in dataset.manifest.all_configs:
            return {}
        return {row["id"]: row["row_hash"] for row in with_rows(dataset, name).columns(name, ["id"])}

    def check(dataset: Dataset, name: str) -> None:
        # Files that were never downloaded cannot have been altered here.
        record = dataset.manifest.all_configs[name]
        if not dataset.provenance or any((dataset.folder / file.path).exists() for file in record.main_files):
            with_rows(dataset, name).check(name)

    configs = {}
    for name in select_configs({**old.manifest.all_configs, **new.manifest.all_configs}, only):
        before = old.manifest.all_configs.get(name)
        after = new.manifest.all_configs.get(name)
        if before and after and before.digest == after.digest:
            check(old, name)
            check(new, name)
            configs[name] = ConfigDiff("same", before.rows)
        else:
            configs[name] = _compare(hashes(old, name), hashes(new, name))
    level = level_of(config.change for config in configs.values())
    return Diff(
        old=old.manifest.label,
        new=new.manifest.label,
        old_digest=old.manifest.digest,
        new_digest=new.manifest.digest,
        same_content=old.manifest.digest == new.manifest.digest,
        level=level,
        next_version=next_version(old.manifest.version, level),
        causes=causes(old.manifest, new.manifest),
        configs=configs,
        comparable=[name for name, config in configs.items() if config.change == "same"],
    )


def _compare(old: dict[str, str], new: dict[str, str]) -> ConfigDiff:
    changed = [row for row in old if row in new and old[row] != new[row]]
    added = [row for row in new if row not in old]
    removed = [row for row in old if row not in new]
    change: Change = "changed" if changed or removed else "extended"
    if not old or not new:
        change = "removed" if old else "added"
    return ConfigDiff(change, len(old) - len(changed) - len(removed), changed, added, removed)
