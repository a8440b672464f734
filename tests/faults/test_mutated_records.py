"""A manifest or a lock with any value in any place gives a result or a message, never a traceback."""

import copy
import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from faults.processes import FOLDER
from hayrick import HayrickError
from hayrick.dataset.manifest import parse_manifest
from hayrick.versions.lock import read_lock
from tiny_project import invoke, run, write_recipe

REMOVED = object()
VALUES = st.sampled_from(
    [
        *(REMOVED, None, True, -1, 0, 7, 10**400, 0.5, float("nan"), [], [[]], [0], {}, {"a": {}}),
        *("", "x", "\ud800", "\0", "../x", "{", "0" * 64, "9.9.9", "lrt", "haystack"),
    ]
)


def places(value, path=()):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield (*path, key)
            yield from places(value[key], (*path, key))


def mutated(record, path, value):
    record = parent = copy.deepcopy(record)
    for key in path[:-1]:
        parent = parent[key]
    if value is REMOVED:
        del parent[path[-1]]
    else:
        parent[path[-1]] = value
    return json.dumps(record)


def mutations(record):
    return st.builds(mutated, st.just(record), st.sampled_from(list(places(record))), VALUES)


def assert_clear(*words):
    result = invoke(*words)
    assert result.exit_code == 0 or "Error: " in result.stderr


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    home = tmp_path_factory.mktemp("frozen")
    for version in ("0.9.0", "1.0.0"):
        recipe = write_recipe(home, version=version, lengths=[512], tasks={"city": {"variant": "arize"}})
        run("freeze", recipe, "--out", home / "dist")
    return home, *(
        json.loads((home / name).read_bytes()) for name in (f"{FOLDER}/manifest.json", "tiny.lock")
    )


@settings(max_examples=60)
@given(data=st.data())
def test_commands_on_a_mutated_manifest(project, data):
    home, manifest, _ = project
    (home / FOLDER / "manifest.json").write_text(data.draw(mutations(manifest)))
    assert_clear("verify", home / FOLDER, "--inputs", home, "--recount", "none")
    assert_clear("cite", home / FOLDER)
    assert_clear("diff", home / "dist/tiny/0.9.0", home / FOLDER)


@settings(max_examples=40)
@given(data=st.data())
def test_a_build_under_a_mutated_lock(project, data):
    home, _, lock = project
    (home / "tiny.lock").write_text(data.draw(mutations(lock)))
    assert_clear("build", home / "tiny.yaml", "--out", home / "again")


@given(data=st.data())
def test_spliced_text_is_refused_or_survives_writing(project, data):
    home, manifest, lock = project

    def spliced(record):
        text = json.dumps(record)
        at = data.draw(st.integers(0, len(text)))
        piece = data.draw(st.text(max_size=3) | st.sampled_from(["[" * 100_000, "9" * 5000, "\\ud800"]))
        return text[:at] + piece + text[at + data.draw(st.integers(0, 3)) :]

    with suppress(HayrickError):
        read = parse_manifest(spliced(manifest), "manifest.json")
        assert json.loads(read.to_json())["digest"] == manifest["digest"]
    (home / "spliced.lock").write_text(spliced(lock), encoding="utf-8")
    with suppress(HayrickError):
        read = read_lock(home / "spliced.lock")
        assert json.loads(read.to_json().encode())["versions"].keys() == read.versions.keys()


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        (("configs", "city-512", "task"), "other", "not in its recipe"),
        (("recipe", "changes"), True, "changes: Input should be a valid string"),
        (("example", "answer"), "\ud800", "(?i)unicode"),
        (("recipe", "title"), "\ud800", "(?i)unicode"),
    ],
)
def test_values_that_would_fail_later_are_refused_on_reading(project, path, value, message):
    with pytest.raises(HayrickError, match=message):
        parse_manifest(mutated(project[1], path, value), "manifest.json")
