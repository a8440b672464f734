"""The files that a release wrote still open: its lock, its dataset and its run file."""

import json
import shutil

import pytest

import hayrick
from hayrick.recipe import NEWEST_ENGINE
from hayrick.variants import Solution, Unsolvable, find_variant
from mock_model import MockModel
from release.pinning import RELEASES
from tiny_project import invoke, jsonl_rows, manifest_of, refusal, run


@pytest.fixture(params=RELEASES, ids=lambda release: release.name)
def home(request, tmp_path):
    return shutil.copytree(request.param, tmp_path / "home")


@pytest.fixture
def dataset(home):
    return home / "built/tiny/1.0.0"


def test_the_dataset_verifies_loads_and_is_cited(home, dataset):
    assert "is sound" in run("verify", dataset, "--recount", "all", "--inputs", home)
    for config in manifest_of(dataset)["configs"]:
        assert list(hayrick.load(dataset, config)) == jsonl_rows(dataset, config)
    assert manifest_of(dataset)["digest"] in run("cite", dataset)


def test_the_run_file_is_scored_and_resumed(home, dataset):
    replies = home / "replies.jsonl"
    overall = json.loads(run("score", dataset, replies, "--json"))["overall"]
    assert (overall["n"], overall["accuracy"]) == (4, 0.75)
    *kept, last = replies.read_text().splitlines(keepends=True)
    replies.write_text("".join(kept))
    with MockModel(lambda request: json.loads(last)["response"]) as model:
        server = ["--base-url", model.url, "--model", "tiny-model"]
        run("run", dataset, *server, "--out", replies, "--same-model")
    assert replies.read_text().startswith("".join(kept))
    assert json.loads(run("score", dataset, replies, "--json"))["overall"]["accuracy"] == 0.75


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("recipe", ["tiny.yaml", "built/tiny/1.0.0/recipe.yaml"])
def test_a_build_keeps_the_folder_and_says_why(home, dataset, recipe):
    before = files_in(dataset) | {"lock": (home / "tiny.lock").read_bytes()}
    for command in ("build", "freeze") if recipe == "tiny.yaml" else ("build",):
        result = invoke(command, home / recipe, "--out", home / "built", "--inputs", home)
        assert result.exit_code == 0, result.output
        assert "this one makes other rows. Its folder is whole, and is kept" in result.output
    assert files_in(dataset) | {"lock": (home / "tiny.lock").read_bytes()} == before


@pytest.mark.parametrize("damaged", [False, True], ids=["no folder", "a damaged shard"])
def test_without_the_rows_a_build_is_refused_with_three_ways_on(home, dataset, damaged):
    if damaged:
        next(dataset.rglob("*.parquet")).write_bytes(b"")
    else:
        shutil.rmtree(dataset)
    message = refusal("build", home / "tiny.yaml", "--out", home / "built")
    assert all(way in message for way in ("Hayrick 0.2.0", "hayrick pull", "`version: 2.0.0`"))


def test_an_edit_is_not_taken_for_an_older_release(home):
    recipe = json.loads((home / "tiny.yaml").read_text())
    (home / "tiny.yaml").write_text(json.dumps(recipe | {"seed": 5}))
    assert "seed: 0 -> 5" in refusal("build", home / "tiny.yaml", "--out", home / "built")


def test_a_new_major_version_joins_the_old_one_in_the_lock(home, dataset):
    before = json.loads((home / "tiny.lock").read_text())["versions"]["1.0.0"]
    text = (dataset / "recipe.yaml").read_text().replace("version: 1.0.0", "version: 2.0.0")
    (home / "tiny.yaml").write_text(text)
    run("freeze", home / "tiny.yaml", "--out", home / "built")
    old, new = json.loads((home / "tiny.lock").read_text())["versions"].values()
    assert old == before
    assert (new["hayrick"], new["recipe"]["engine"]) == (hayrick.__version__, NEWEST_ENGINE)


def test_rows_that_no_solver_reads_any_more_are_checked_by_their_hashes(dataset, monkeypatch):
    def solve(self, text):
        raise Unsolvable("this wording is unknown")

    monkeypatch.setattr(find_variant("arize"), "solve", solve)
    monkeypatch.setattr(find_variant("arize"), "shortcuts", solve)  # They read the question too.
    assert "Checked hashes only for" in run("verify", dataset, "--workers", 1)
    monkeypatch.undo()
    monkeypatch.setattr(find_variant("arize"), "solve", lambda self, text: Solution(["1"], []))
    assert "its text gives ['1']" in refusal("verify", dataset, "--workers", 1)
