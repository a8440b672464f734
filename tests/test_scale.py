"""Memory follows the row group, not the dataset. scripts/scale.py measures it at full size."""

import tracemalloc
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from hayrick.dataset import shards
from hayrick.recipe import load_recipe, shipped_recipes
from hayrick.text.tokenizer import Tokenizer
from hayrick.versions import row_checks
from hayrick.versions.lock import lock_path, read_lock
from hayrick.versions.locked import find_locked
from mock_model import MockModel
from tiny_project import run, write_recipe

GROUP_BYTES = 2**18


@pytest.fixture(autouse=True)
def small_groups(monkeypatch):
    monkeypatch.setattr(shards, "_GROUP_BYTES", GROUP_BYTES)


def build(home, length, rows):
    tasks = {"city": {"variant": "arize"}}
    recipe = write_recipe(home, lengths=[length], samples=rows, repeat=True, tasks=tasks)
    run("build", recipe, "--out", home / "dist")
    return home / "dist" / "tiny" / "1.0.0"


@pytest.mark.parametrize(("length", "rows"), [("4k", 90), ("32k", 12), ("128k", 3)])
def test_a_row_group_is_sized_in_bytes_whatever_the_length(tmp_path, length, rows):
    (path,) = build(tmp_path, length, rows).rglob("*.parquet")
    with pq.ParquetFile(path) as file:
        groups = [file.read_row_group(n)["input"].to_pylist() for n in range(file.num_row_groups)]
    assert len(groups) >= 3
    assert all(len("".join(texts[:-1])) < GROUP_BYTES for texts in groups)
    assert all(len("".join(texts)) > GROUP_BYTES / 2 for texts in groups[:-1])


def peak(function, *arguments):
    tracemalloc.start()
    try:
        function(*arguments)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def peaks(home, rows):
    folder = home / "dist" / "tiny" / "1.0.0"
    with MockModel(lambda _: model.requests.clear() or "42") as model:
        server = ("--base-url", model.url, "--model", "mock", "--concurrency", 1)
        return {
            "build": peak(build, home, "64k", rows),
            "verify": peak(run, "verify", folder),
            "run": peak(run, "run", folder, *server, "--out", home / "replies.jsonl"),
        }


@pytest.mark.slow
def test_memory_is_flat_when_the_rows_grow_tenfold(tmp_path):
    folder = build(tmp_path / "imports", "64k", 3)
    with MockModel(lambda _: "42") as model:
        run("run", folder, "--base-url", model.url, "--model", "mock", "--out", tmp_path / "replies.jsonl")
    few, many = peaks(tmp_path / "few", 6), peaks(tmp_path / "many", 60)
    # Keeping the rows would take 14 MB more.
    assert {command: many[command] for command in few if many[command] > few[command] + 3e6} == {}


def test_a_long_sample_is_recounted_in_pieces_unless_they_disagree(tmp_path, monkeypatch):
    words = ("verify", build(tmp_path, "4k", 1), "--inputs", tmp_path)
    monkeypatch.setattr(row_checks, "_PIECE_CHARACTERS", 1000)
    whole, count = [], Tokenizer.count
    monkeypatch.setattr(Tokenizer, "count", lambda self, text: whole.append(text) or count(self, text))
    assert "1 recounted" in run(*words)
    assert not whole
    run(*words, "--recount", "all")
    assert len(whole) == 1
    monkeypatch.setattr(row_checks, "_count_in_pieces", lambda *_: 0)
    assert "1 recounted" in run(*words)
    assert len(whole) == 2


@pytest.mark.parametrize("name", shipped_recipes("large"))
def test_a_large_recipe_is_found_by_its_own_name_and_frozen(name):
    recipe = load_recipe(name)
    assert recipe.name == name and name not in shipped_recipes()
    assert {config.length for config in recipe.configs()} == {2**18, 2**19, 2**20}
    release = read_lock(lock_path(recipe)).release(recipe.version)
    resolved = find_locked(recipe).apply(recipe).resolved()
    # A frozen recipe may gain errata, and its variant a parameter.
    assert all(resolved[key] == value for key, value in release.recipe.items() if key != "tasks")
    assert resolved["tasks"].keys() == release.recipe["tasks"].keys()
    for task, settings in release.recipe["tasks"].items():
        assert settings.items() <= resolved["tasks"][task].items()


def test_the_example_at_ten_million_tokens():
    recipe = load_recipe(Path(__file__).parents[1] / "recipes" / "examples" / "ten_million.yaml")
    assert recipe.repeat
    assert [config.length for config in recipe.configs()] == [10 * 2**20] * 2
