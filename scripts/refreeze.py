"""Freeze shipped recipes again, under versions that this release froze and that nobody has seen yet."""

import shutil
import subprocess
import sys
from pathlib import Path

import hayrick
from hayrick.recipe import load_recipe
from hayrick.versions.lock import Lock, lock_path, read_lock, update_lock


def refreeze(path: str, out: Path) -> None:
    recipe = load_recipe(path)
    frozen = read_lock(lock_path(recipe)).versions.get(recipe.version)
    if frozen and frozen.hayrick != hayrick.__version__:
        sys.exit(f"{frozen.label} was released, so it never changes. Give {path} a new version.")

    def without_it(lock: Lock) -> Lock:
        return Lock(versions={version: each for version, each in lock.versions.items() if each != frozen})

    update_lock(lock_path(recipe), without_it)
    shutil.rmtree(out / recipe.name / recipe.version, ignore_errors=True)
    subprocess.run([sys.executable, "-m", "hayrick", "freeze", path, "--out", out], check=True)


if __name__ == "__main__":
    for argument in sys.argv[2:]:
        refreeze(argument, Path(sys.argv[1]))
