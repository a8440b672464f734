"""Measuring what is pinned: the digests of rows, and the documented surface. `make pins` runs this file."""

import inspect
import json
import shutil
import sys
import tempfile
from importlib import import_module
from pathlib import Path

import hayrick
from hayrick.cli import main
from release.corpora import CORPORA
from tiny_project import manifest_of

HERE = Path(__file__).parent
RELEASES = sorted(path for path in HERE.iterdir() if path.name[0].isdigit())


def stored(name):
    return json.loads((HERE / name).read_text("utf-8"))


def digests(case, tasks, home):
    """Build a pinned case. Returns the start of each config's digest and of each input's hash."""
    shutil.copytree(HERE / "inputs", home, dirs_exist_ok=True)
    recipe = {"name": "pinned", "version": "1.0.0", "formats": ["jsonl"], **case["recipe"]}
    recipe["tasks"] = {name: tasks[name] for name in case["tasks"]}
    if case["corpus"] in CORPORA:
        (home / "corpus.txt").write_text(CORPORA[case["corpus"]](), "utf-8")
        recipe["haystack"] = {"path": "corpus.txt", **case.get("haystack", {})}
    else:
        recipe["haystack"] = case["corpus"]
    (home / "pinned.yaml").write_text(json.dumps(recipe))
    manifest = manifest_of(hayrick.build(home / "pinned.yaml", home / "dist", workers=1))
    found = {name: config["digest"][:12] for name, config in manifest["configs"].items()}
    if "splits" in recipe:
        found["all splits"] = manifest["digest"][:12]
    for record in manifest["inputs"]:
        found[f"{record['role']} {record['name']}"] = record["sha256"][:12]
    return found


def find(path):
    """The object that `module:name.attribute` names."""
    module, _, names = path.partition(":")
    found = import_module(module)
    for name in names.split("."):
        found = getattr(found, name)
    return found


def parameters(function):
    """Each parameter's name, its kind, and whether it may be left out."""
    try:
        signature = inspect.signature(function)
    except (TypeError, ValueError):
        return []
    return [[p.name, p.kind.name, p.default is not p.empty] for p in signature.parameters.values()]


def flags():
    """The options and arguments of each command."""
    return {
        name: sorted(option for parameter in command.params for option in parameter.opts)
        for name, command in main.commands.items()
    }


def key_paths(value, prefix=""):
    """The dotted path of every key in JSON data."""
    if isinstance(value, list):
        return {path for item in value for path in key_paths(item, prefix)}
    if not isinstance(value, dict):
        return set()
    return {
        path for key, item in value.items() for path in {prefix + key, *key_paths(item, f"{prefix}{key}.")}
    }


def renew(names):
    """Pin today's rows, in the named cases or in all."""
    pins = stored("digests.json") if names else {}
    cases = stored("cases.json")
    for name in names or cases["cases"]:
        with tempfile.TemporaryDirectory() as home:
            pins[name] = digests(cases["cases"][name], cases["tasks"], Path(home))
    (HERE / "digests.json").write_text(json.dumps(pins, indent=1) + "\n")


if __name__ == "__main__":
    renew(sys.argv[1:])
