"""A frozen version whose rows this release does not make: its folder is kept, or its build is refused."""

from contextlib import suppress
from pathlib import Path

from hayrick.building.inputs import Inputs
from hayrick.dataset.folder import Dataset, holds
from hayrick.dataset.formats import config_digest
from hayrick.dataset.manifest import Release
from hayrick.engine.rows import rows_of
from hayrick.engine.spec import RowSpec
from hayrick.errors import AuditError, HayrickError, IntegrityError, RecipeError
from hayrick.versions.changes import next_version
from hayrick.versions.earlier import maker_of
from hayrick.versions.locked import Locked


def makes_first_rows(frozen: Release, inputs: Inputs) -> bool:
    """Whether the shortest config of each task comes out as it was frozen. This spares a long build."""
    shortest_last = sorted(inputs.recipe.configs(), key=lambda config: -config.length)
    configs = {config.task.name: config for config in shortest_last if config.name in frozen.configs}
    try:
        return all(_digest(inputs.spec(c)) == frozen.configs[c.name].digest for c in configs.values())
    except (RecipeError, AuditError):
        return False


def _digest(spec: RowSpec) -> str:
    return config_digest(row["row_hash"] for row in rows_of(spec))


def whole_folder(frozen: Release, folder: Path) -> Dataset | None:
    """The dataset in `folder`, if it is this version with every one of its shards."""
    with suppress(HayrickError, OSError):
        dataset = Dataset.open(folder)
        is_same = (dataset.manifest.label, dataset.manifest.digest) == (frozen.label, frozen.digest)
        if is_same and all(holds(folder, file) for file in dataset.manifest.files):
            return dataset
    return None


def kept_note(frozen: Release, locked: Locked) -> str:
    return f"{_fact(frozen)} Its folder is whole, and is kept as it is. {_way_on(frozen, locked)}"


def refusal(frozen: Release, locked: Locked) -> IntegrityError:
    repo = frozen.about.repo or f"ORG/{frozen.name}"
    return IntegrityError(
        f"{_fact(frozen)} To get the frozen rows, build with Hayrick {maker_of(frozen)}, or download them "
        f"with `hayrick pull {repo}@{frozen.version}`. {_way_on(frozen, locked)}"
    )


def _fact(frozen: Release) -> str:
    maker = f"Hayrick {frozen.hayrick}" if frozen.hayrick else "an earlier Hayrick"
    return f"{frozen.label} was frozen by {maker}, and this one makes other rows."


def _way_on(frozen: Release, locked: Locked) -> str:
    return f"For this release's rows, set `version: {next_version(frozen.version, 'major', locked.taken)}`."
