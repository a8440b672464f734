"""Holding a build to what was frozen: the lock's inputs go in, and its digests must come out."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from hayrick.dataset.manifest import MANIFEST, RECIPE, Manifest, PastVersion, Release, read_manifest
from hayrick.errors import HayrickError, IntegrityError
from hayrick.phrases import first_few
from hayrick.recipe import Haystack, Recipe
from hayrick.text.tokenizer import is_local
from hayrick.versions.changes import MEANINGS, causes, config_changes, level_of, next_version
from hayrick.versions.lock import lock_path, read_lock

_LINES_SHOWN = 10


@dataclass(frozen=True)
class Locked:
    """What a recipe's lock says about the version that is being built."""

    source: Path
    nearest: Release | None
    """This version, or else the last one before it. Its Hub commits are the defaults."""
    frozen: Release | None
    history: list[PastVersion]
    taken: list[str]

    def apply(self, recipe: Recipe) -> Recipe:
        """The recipe with the recorded Hub commits, where it names none itself."""
        if not self.nearest:
            return recipe
        names = [record.name for record in self.nearest.inputs if record.role == "tokenizer"]
        commits = {name.partition("@")[0]: name for name in names}
        tokenizers = [s if is_local(s, recipe.folder) else commits.get(s, s) for s in recipe.tokenizers]
        haystack = _at_recorded_commit(recipe.haystack, self.nearest.recipe.get("haystack"))
        return replace(recipe, tokenizers=tuple(tokenizers), haystack=haystack)

    def check(self, built: Manifest, recipe: Recipe, hashes: Callable[[str], Iterable[str]]) -> None:
        """Refuse a result that is not the frozen one. Configs left unbuilt are taken on trust."""
        if not self.frozen:
            return
        changes = config_changes(self.frozen, built, hashes)
        for config in recipe.configs():
            if config.name not in built.configs:
                changes[config.name] = "same" if config.name in self.frozen.configs else "added"
        level = level_of(changes.values())
        if level == "patch":
            return
        configs = [f"{name}: {change}" for name, change in changes.items() if change != "same"]
        unexplained = ["No input or setting: Hayrick or a library makes other rows here. Please report it."]
        lines = [
            f"{built.label} is frozen in {self.source}, and this build differs from it.",
            "What changed:",
            *_listed(causes(self.frozen, built) or unexplained),
            "Configs:",
            *_listed(configs),
            "The earlier output is untouched. Undo the change, or set "
            f"`version: {next_version(built.version, level, self.taken)}` ({level}: {MEANINGS[level]}).",
        ]
        raise IntegrityError("\n".join(lines))

    def check_output(self, built: Manifest, folder: Path) -> None:
        """A frozen dataset that the lock does not know, such as a pulled one, is not overwritten either."""
        try:
            present = read_manifest(folder / MANIFEST)
        except HayrickError:
            return
        if present.frozen and not self.frozen and present.digest != built.digest:
            raise IntegrityError(
                f"{folder} holds a frozen {present.label} with other rows, and {self.source} does not record "
                "it. Restore the lock, set another `version`, or remove that folder."
            )

    def notes(self, built: Manifest) -> list[str]:
        """What a user should know of a build that passed."""
        if not self.frozen or built.partial or not (changed := causes(self.frozen, built)):
            return []
        patch = next_version(built.version, "patch", self.taken)
        return [
            f"The rows of {built.label} are the frozen ones, but these have changed:",
            *_listed(changed),
            f"A published card is never replaced: to publish this one, set `version: {patch}`.",
        ]


def find_locked(recipe: Recipe) -> Locked:
    """From the lock beside a recipe or, for a dataset's own recipe.yaml, from the manifest beside it."""
    path = recipe.folder / MANIFEST
    if recipe.path and recipe.path.name == RECIPE and path.is_file() and not lock_path(recipe).exists():
        manifest = read_manifest(path)
        if manifest.name == recipe.name:
            same = manifest.version == recipe.version
            whole = manifest if same and manifest.frozen and not manifest.partial else None
            return Locked(
                path, manifest, whole, manifest.history, [past.version for past in manifest.history]
            )
    lock = read_lock(lock_path(recipe))
    frozen = lock.release(recipe.version)
    history = lock.history(recipe.version)
    nearest = frozen or (lock.release(history[-1].version) if history else None)
    return Locked(lock_path(recipe), nearest, frozen, history, list(lock.versions))


def _at_recorded_commit(haystack: Haystack, recorded: object) -> Haystack:
    """A Hub haystack at the lock's commit, which stays until the recipe names another revision."""
    if not haystack.hub or not isinstance(recorded, dict) or haystack.hub != recorded.get("hub"):
        return haystack
    if haystack.revision not in (None, recorded.get("resolved_from")):
        return haystack
    return haystack.model_copy(update={key: recorded.get(key) for key in ("revision", "resolved_from")})


def _listed(lines: list[str]) -> list[str]:
    return [f"  {line}" for line in first_few(lines, _LINES_SHOWN)]
