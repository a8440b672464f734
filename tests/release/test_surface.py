"""A program that follows the docs keeps working: its names, arguments, flags and keys are all there."""

import json
import shutil

from hayrick.recipe.schema import WrittenRecipe
from hayrick.variants import find_variant
from release.pinning import RELEASES, find, flags, key_paths, parameters, stored
from tiny_project import run

SURFACE = stored("surface.json")


def accepts_old_calls(old, new):
    """Whether each old parameter has its name and its place, and each new one may be left out."""
    now = {name: (kind, optional) for name, kind, optional in new}
    positional = [name for name, kind, _ in old if kind.startswith("POSITIONAL")]
    if [name for name, _, _ in new[: len(positional)]] != positional:
        return False
    for name, kind, optional in old:
        if name not in now or now[name][0] != kind or (optional and not now[name][1]):
            return False
    added = now.keys() - {name for name, _, _ in old}
    return all(now[name][1] or now[name][0].startswith("VAR") for name in added)


def test_public_names_take_the_same_arguments():
    for path, old in SURFACE["names"].items():
        found = find(path)
        assert not old or accepts_old_calls(old, parameters(found)), path


def test_commands_keep_their_flags():
    now = flags()
    for command, old in SURFACE["flags"].items():
        assert set(old) <= set(now[command]), command


def test_recipes_keep_their_keys():
    for variant, old in SURFACE["recipe_keys"].items():
        model = find_variant(variant) if variant else WrittenRecipe
        assert set(old) <= set(model.model_fields), variant


def test_json_output_keeps_its_keys(tmp_path, monkeypatch):
    shutil.copytree(RELEASES[-1], tmp_path, dirs_exist_ok=True)
    (tmp_path / "built").rename(tmp_path / "dist")
    monkeypatch.chdir(tmp_path)
    for command, old in SURFACE["json"].items():
        assert set(old) <= key_paths(json.loads(run(*command.split(), "--json"))), command
