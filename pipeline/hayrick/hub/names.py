"""Opening a dataset by whatever names it: a folder, a Hub address, or NAME[@VERSION[+DIGEST]]."""

import logging
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from hayrick.dataset.folder import Dataset
from hayrick.dataset.manifest import MANIFEST, VERSION_PATTERN, ConfigRecord, Manifest, Release, version_order
from hayrick.errors import HayrickError
from hayrick.hub import cache
from hayrick.hub.address import check_digest, is_repo, parse_digest
from hayrick.hub.corrections import tell_of_corrections
from hayrick.recipe import Recipe, load_recipe, select_configs, shipped_recipes
from hayrick.recipe.messages import did_you_mean
from hayrick.versions.lock import Lock, read_lock
from hayrick.workers import worker_pool

OUT = Path("dist")

_NAME = re.compile(r"(?P<name>\w[\w.-]*)(?:@v?(?P<version>[^+/]*))?(?:\+(?P<digest>[^/]*))?")


def shipped_datasets() -> dict[str, Path]:
    """The recipe of each dataset that comes with Hayrick, by name."""
    return shipped_recipes() | shipped_recipes("large")


@dataclass(frozen=True)
class Named:
    """NAME, NAME@VERSION or NAME@VERSION+DIGEST."""

    name: str
    version: str | None
    digest: str | None

    @classmethod
    def parse(cls, spec: str | os.PathLike[str]) -> Self | None:
        """None for a path or a Hub address. A dataset's folder goes before a name."""
        match = _NAME.fullmatch(spec) if isinstance(spec, str) else None
        if not match or any(Path(path, MANIFEST).is_file() for path in (spec, match[0].partition("+")[0])):
            return None
        name, version, digest = match.groups()
        is_shipped = name in shipped_datasets() | shipped_recipes("online")
        if Path(name).exists() and not is_shipped and not (OUT / name).exists():
            return None
        if version is not None and not re.fullmatch(VERSION_PATTERN, version):
            raise HayrickError(f"{spec} names no version. Write all three numbers, as in {name}@1.0.0.")
        return cls(name, version, None if digest is None else parse_digest(digest))


def open_dataset(
    spec: str | os.PathLike[str],
    only: Sequence[str] = (),
    *,
    rows: bool = True,
    every_format: bool = False,
    progress: cache.Progress = lambda done, total: None,
) -> Dataset:
    """Open a folder, `ORG/NAME@VERSION` on the Hub, or a name. Each may end in `+DIGEST`.

    A name is looked up in `dist/`. Of a shipped dataset, the configs that `only` selects are built if they
    are not there; with `rows=False` none is. It opens as its whole version, which lacks the other configs
    as a download would, unless `every_format` asks for the folder as it is.
    """
    if named := Named.parse(spec):
        dataset = _open_named(named, only, rows, every_format, progress)
    elif isinstance(spec, str) and _is_on_hub(spec):
        address = cache.find_address(spec)
        dataset = cache.fetch(address, only, rows=rows, every_format=every_format, progress=progress)
    else:
        dataset = _open_folder(spec)
    tell_of_corrections(dataset)
    return dataset


def _is_on_hub(spec: str) -> bool:
    location = spec.partition("+")[0]
    repo, at, _ = location.partition("@")
    if not is_repo(repo) or Path(spec).exists() or Path(location).exists():
        return False
    return bool(at) or not Path(repo).parent.exists()


def _open_folder(spec: str | os.PathLike[str]) -> Dataset:
    pinned = re.fullmatch(r"(.+)\+([\w:]*)", os.fspath(spec))
    if not pinned or Path(spec).exists():
        return Dataset.open(Path(spec))
    dataset = Dataset.open(Path(pinned[1]))
    check_digest(dataset.manifest, parse_digest(pinned[2]), dataset.folder)
    return dataset


def _open_named(
    named: Named, only: Sequence[str], rows: bool, every_format: bool, progress: cache.Progress
) -> Dataset:
    if online := shipped_recipes("online").get(named.name):
        _build_unfrozen(named, load_recipe(online), only, rows, progress)
    recipe = shipped_datasets().get(named.name)
    lock = read_lock(recipe.with_suffix(".lock")) if recipe else Lock(versions={})
    held = _held(named.name)
    version = named.version or _default_version(named, held, lock)
    there = held.get(version)
    release = lock.release(version)
    is_ours = there is None or (there.manifest.partial and _is_part(there.manifest, release))
    if recipe is None or release is None or not is_ours:
        if there is None:
            raise _no_such_version(named.name, version, {*held, *lock.versions})
        check_digest(there.manifest, named.digest, there.folder)
        return there
    # Opened by its path, a partial folder prints a digest of its own.
    if not (there and there.manifest.digest.startswith(named.digest or "")):
        check_digest(release, named.digest, f"The shipped {release.label}")
    wanted = select_configs(release.configs, only) if rows else []
    if lacking := [name for name in wanted if not there or name not in there.manifest.configs]:
        there = _build_frozen(recipe, release, lacking, progress)
    if there and (every_format or not there.manifest.partial):
        return there
    return _as_whole(release, there)


def _held(name: str) -> dict[str, Dataset]:
    """The versions in `dist/`."""
    folders = [path.parent for path in (OUT / name).glob(f"*/{MANIFEST}")]
    return {f.name: Dataset.open(f) for f in folders if re.fullmatch(VERSION_PATTERN, f.name)}


def _default_version(named: Named, held: dict[str, Dataset], lock: Lock) -> str:
    """The one with the digest asked for, or else the newest. The user's own go before shipped namesakes."""
    own = [version for version, each in held.items() if not _is_part(each.manifest, lock.release(version))]
    digests = {version: release.digest for version, release in lock.versions.items()}
    digests |= {version: held[version].manifest.digest for version in own}
    asked = [version for version in digests if named.digest and digests[version].startswith(named.digest)]
    if versions := asked or own or list(digests):
        return max(versions, key=version_order)
    known = [*shipped_datasets(), *(path.parts[-3] for path in OUT.glob(f"*/[!.]*/{MANIFEST}"))]
    raise HayrickError(
        f"{named.name} does not exist: it is no folder, is not in {OUT}/, and is not shipped."
        f"{did_you_mean(named.name, known)} `hayrick datasets` lists the shipped ones."
    )


def _is_part(manifest: Manifest, release: Release | None) -> bool:
    """Whether each of its configs is that of this frozen version."""
    frozen = {name: config.digest for name, config in release.all_configs.items()} if release else {}
    return all(frozen.get(name) == config.digest for name, config in manifest.all_configs.items())


def _no_such_version(name: str, version: str, versions: set[str]) -> HayrickError:
    known = ", ".join(sorted(versions, key=version_order)) or "none"
    return HayrickError(
        f"{name}@{version} does not exist: it is not in {OUT}/, and is not shipped. "
        f"The versions here: {known}. For one on the Hub, write ORG/{name}@{version}."
    )


def _build_frozen(path: Path, release: Release, configs: list[str], progress: cache.Progress) -> Dataset:
    recipe = load_recipe(path)
    if recipe.version != release.version:
        raise HayrickError(
            f"{release.label} is not in {OUT}/, and this Hayrick builds only {recipe.name}@{recipe.version}. "
            f"For the earlier one, write its address on the Hub, ORG/{release.label}."
        )
    return _build(recipe, configs, progress)


def _build_unfrozen(
    named: Named, recipe: Recipe, only: Sequence[str], rows: bool, progress: cache.Progress
) -> None:
    """Add what `only` selects of a shipped recipe that has no lock. A namesake in `dist/` is left alone."""
    held = _held(named.name)
    there = held.get(recipe.version)
    names = [config.name for config in recipe.configs()]
    if named.version not in (None, recipe.version) or (held and not there and not named.version):
        return
    if there and not (there.manifest.partial and there.manifest.configs.keys() <= set(names)):
        return
    if there and (named.digest or not (rows or only)):
        return  # More configs would change its digest.
    built = there.manifest.configs if there else {}
    if lacking := [name for name in select_configs(names, only) if name not in built]:
        _build(recipe, lacking, progress)


def _build(recipe: Recipe, configs: list[str], progress: cache.Progress) -> Dataset:
    from hayrick.building import build_dataset  # Slow to import, and seldom needed.

    logging.getLogger("hayrick").info("Building %s@%s into %s.", recipe.name, recipe.version, OUT)
    with worker_pool() as mapper:
        built = build_dataset(recipe, OUT, only=configs, mapper=mapper, progress=progress)
    return Dataset(built.folder, built.manifest)


def _as_whole(release: Release, part: Dataset | None) -> Dataset:
    """A version of which some configs are built, or none, under its own digest and with its whole grid."""
    built = part.manifest.configs if part else {}
    configs = {
        name: built.get(name) or ConfigRecord.model_construct(**dict(summary), files=[])
        for name, summary in release.configs.items()
    }
    fields = dict(part.manifest if part else release)
    fields |= {"configs": configs, "digest": release.digest, "partial": False}
    return Dataset(OUT / release.name / release.version, Manifest.model_construct(**fields))
