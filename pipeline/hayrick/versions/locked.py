"""Holding a build to what was frozen: the lock's inputs go in, and its digests must come out."""

import re
import shlex
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from hayrick.dataset.manifest import (
    MANIFEST,
    RECIPE,
    Manifest,
    PastVersion,
    Release,
    read_manifest,
    version_order,
)
from hayrick.errors import HayrickError, IntegrityError
from hayrick.recipe import NEWEST_ENGINE, Haystack, Recipe, shipped_recipes
from hayrick.text.tokenizer import is_local
from hayrick.versions.changes import (
    MEANINGS,
    causes,
    config_changes,
    explained,
    indented,
    level_of,
    next_version,
)
from hayrick.versions.lock import Lock, lock_path, read_lock, update_lock
from hayrick.versions.numbering import check_number

RowHashes = Callable[[str], Iterable[str]]
"""Gives the row hashes of a config that was just built."""

ADDED_LATER = ("errata", "year")
"""The keys that a recipe may gain after it is frozen. They need no new version; its lock may lack them."""


class OtherRowsError(IntegrityError):
    """A build that differs from its frozen version."""

    has_cause = False
    """Whether an input or a setting differs too."""


@dataclass(frozen=True)
class Locked:
    """What is known to be frozen under a recipe's name: in its lock, and in the folders where it is built."""

    source: Path
    nearest: Release | None
    """This version, or else the last one before it. Its Hub commits are the defaults."""
    frozen: Release | None
    history: list[PastVersion]
    releases: dict[str, Release]
    """Every frozen version that is known in full."""
    unrecorded: dict[str, Path]
    """The folders of those that the lock lacks."""
    remembered: dict[str, str]
    """The digest of each version that a later one's folder names in its history."""

    @property
    def taken(self) -> list[str]:
        return [*self.releases, *(past.version for past in self.history)]

    def apply(self, recipe: Recipe) -> Recipe:
        """The recipe with the recorded Hub commits, where it names none itself.

        It records this release's engine and revisions, unless it is frozen with others.
        """
        recipe = recipe.made_by(*_makers(self.frozen)) if self.frozen else recipe.made_by()
        if not self.nearest:
            return recipe
        names = [record.name for record in self.nearest.inputs if record.role == "tokenizer"]
        commits = {name.partition("@")[0]: name for name in names}
        tokenizers = [s if is_local(s, recipe.folder) else commits.get(s, s) for s in recipe.tokenizers]
        haystack = _at_recorded_commit(recipe.haystack, self.nearest.recipe.get("haystack"))
        return replace(recipe, tokenizers=tuple(tokenizers), haystack=haystack)

    def check(self, built: Manifest, recipe: Recipe, hashes: RowHashes) -> None:
        """Refuse a result that is not the frozen one. Configs left unbuilt are taken on trust."""
        if not self.frozen:
            self._check_remembered(built)
            _check_shipped_namesake(built, recipe)
            return
        changes = config_changes(self.frozen, built, hashes)
        for config in recipe.all_configs():
            if config.name not in built.all_configs:
                changes[config.name] = "same" if config.name in self.frozen.all_configs else "added"
        level = level_of(changes.values())
        if level == "patch":
            return
        folder = self.unrecorded.get(built.version)
        fact = (
            f"{folder} holds a frozen {built.label}"
            if folder
            else f"{built.label} is frozen in {self.source}"
        )
        lines = [
            f"{fact}, and this build differs from it.",
            *explained(self.frozen, built, changes),
            "The earlier output is untouched. Undo the change, or set "
            f"`version: {next_version(built.version, level, self.taken)}` ({level}: {MEANINGS[level]}).",
            *self._lost(recipe),
        ]
        error = OtherRowsError("\n".join(lines))
        error.has_cause = bool(causes(self.frozen, built))
        raise error

    def check_output(self, built: Manifest, folder: Path) -> None:
        """Refuse to replace frozen rows, whatever this lock says: another copy may have frozen them."""
        cure = (
            "Restore the lock with `hayrick restore-lock RECIPE DATASET`, or set another `version` or --out."
        )
        try:
            present = read_manifest(folder / MANIFEST)
        except HayrickError as error:
            if not self.frozen and _says_frozen(folder / MANIFEST):
                raise IntegrityError(
                    f"{folder} holds a frozen dataset, which is not replaced. {error}"
                ) from None
            return
        if not present.frozen:
            return
        if self.frozen and present.partial:
            same = _digests(present).items() <= _digests(self.frozen).items()
        else:
            same = present.digest == (self.frozen or built).digest
        if not same or present.label != built.label:
            raise IntegrityError(
                f"{folder} holds a frozen {present.label} with other rows, "
                f"which {self.source} does not record. {cure}"
            )
        if not built.frozen:
            raise IntegrityError(
                f"{folder} holds part of a frozen {present.label}, which {self.source} lacks. {cure}"
            )

    def record(self, built: Manifest, recipe: Recipe, hashes: RowHashes) -> list[str]:
        """Add a build to the lock, unless another process has frozen other rows first. Returns notes."""
        notes: list[str] = []

        def with_build(lock: Lock) -> Lock:
            releases = self.releases | lock.versions
            replace(self, frozen=releases.get(built.version), releases=releases).check(built, recipe, hashes)
            if built.version not in releases:
                notes[:] = check_number(built, releases, hashes)
            return lock.with_release(built)

        update_lock(lock_path(recipe), with_build)
        return notes

    def notes(self, built: Manifest, recipe: Recipe) -> list[str]:
        """What a user should know of a build that passed."""
        notes = self._lost(recipe)
        if not self.frozen or built.partial:
            return notes
        excused = tuple(f"{key}:" for key in ADDED_LATER)
        changed = [cause for cause in causes(self.frozen, built) if not cause.startswith(excused)]
        if not changed:
            return notes
        patch = next_version(built.version, "patch", self.taken)
        return [
            *notes,
            f"The rows of {built.label} are the frozen ones, but these have changed:",
            *indented(changed),
            f"A published card is never replaced: to publish this one, set `version: {patch}`.",
        ]

    def _check_remembered(self, built: Manifest) -> None:
        digest = self.remembered.get(built.version, built.digest)
        if digest != built.digest:
            raise IntegrityError(
                f"A later version records that {built.label} was frozen with the digest {digest}, which this "
                "build does not have. Restore the lock with `hayrick restore-lock RECIPE DATASET` from a "
                "folder of that version, or set another `version`."
            )

    def _lost(self, recipe: Recipe) -> list[str]:
        recorded = read_lock(lock_path(recipe)).versions
        folders = [str(folder) for version, folder in self.unrecorded.items() if version not in recorded]
        if not folders:
            return []
        command = shlex.join(["hayrick", "restore-lock", str(recipe.path or "RECIPE"), *folders])
        return [f"{lock_path(recipe)} does not record all that is frozen. Restore it with: {command}"]


def find_locked(recipe: Recipe, out: Path | None = None) -> Locked:
    """From the lock beside a recipe, and from the frozen folders in `out` that the lock lacks.

    For a dataset's own recipe.yaml, the manifest beside it counts too.
    """
    source = lock_path(recipe)
    releases = dict(read_lock(source).versions)
    past: list[PastVersion] = []
    if own := _own_manifest(recipe):
        if recipe.version not in releases:
            source = recipe.folder / MANIFEST
        past += own.history
        if own.frozen and not own.partial:
            releases.setdefault(own.version, own)
    unrecorded = {}
    folders = _frozen_folders(out / recipe.name) if out else {}
    for folder, manifest in folders.items():
        if manifest.version not in releases:
            releases[manifest.version] = manifest
            unrecorded[manifest.version] = folder
            past += manifest.history
    past += Lock(versions=releases).history(recipe.version)
    order = version_order(recipe.version)
    earlier = {version_order(each.version): each for each in past if version_order(each.version) < order}
    history = [earlier[key] for key in sorted(earlier)]
    frozen = releases.get(recipe.version)
    before = [releases[each.version] for each in history if each.version in releases]
    nearest = frozen or next(reversed(before), own)
    at_hand = filter(None, [own, *folders.values()])
    remembered = {each.version: each.digest for manifest in at_hand for each in manifest.history}
    return Locked(source, nearest, frozen, history, releases, unrecorded, remembered)


def _makers(release: Release) -> tuple[int, dict[str, int]]:
    tasks = release.recipe["tasks"].items()
    revisions = {
        name: task["revision"] for name, task in tasks if isinstance(task, dict) and "revision" in task
    }
    return release.recipe.get("engine", NEWEST_ENGINE), revisions


def _own_manifest(recipe: Recipe) -> Manifest | None:
    path = recipe.folder / MANIFEST
    if recipe.path and recipe.path.name == RECIPE and path.is_file():
        manifest = read_manifest(path)
        return manifest if manifest.name == recipe.name else None
    return None


def _frozen_folders(home: Path) -> dict[Path, Manifest]:
    """The whole, frozen datasets in OUT/NAME."""
    found = {}
    paths = []
    with suppress(OSError):  # The build says what is wrong with its folder.
        paths = sorted(home.glob(f"[0-9]*/{MANIFEST}"))
    for path in paths:
        with suppress(HayrickError, OSError):
            manifest = read_manifest(path)
            in_place = (manifest.name, manifest.version) == path.parent.parts[-2:]
            if manifest.frozen and in_place and not manifest.partial:
                found[path.parent] = manifest
    return found


def _says_frozen(path: Path) -> bool:
    """For a manifest that is damaged, or of a later format."""
    return path.is_file() and re.search(rb'"frozen":\s*true', path.read_bytes()) is not None


def _digests(release: Release) -> dict[str, str]:
    return {name: config.digest for name, config in release.all_configs.items()}


def _check_shipped_namesake(built: Manifest, recipe: Recipe) -> None:
    """Refuse other rows under the name and version of a dataset that Hayrick ships."""
    original = (shipped_recipes() | shipped_recipes("large")).get(recipe.name.lower())
    lock = original and original.with_suffix(".lock")
    shipped = lock and read_lock(lock).versions.get(built.version)
    if not shipped:
        return
    has_its_configs = {config.name for config in recipe.all_configs()} == shipped.all_configs.keys()
    if not has_its_configs or not _digests(built).items() <= _digests(shipped).items():
        raise IntegrityError(
            f"Hayrick ships a frozen {built.label} with other rows, and results on these would be taken for "
            "results on those. Give the recipe another `name` or, to get the shipped rows, "
            f"copy {lock} beside it."
        )


def _at_recorded_commit(haystack: Haystack, recorded: object) -> Haystack:
    """A Hub haystack at the lock's commit, which stays until the recipe names another revision."""
    if not haystack.hub or not isinstance(recorded, dict) or haystack.hub != recorded.get("hub"):
        return haystack
    if haystack.revision not in (None, recorded.get("resolved_from")):
        return haystack
    return haystack.model_copy(update={key: recorded.get(key) for key in ("revision", "resolved_from")})
