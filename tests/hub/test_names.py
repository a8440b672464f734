"""Datasets by name. `tiny` stands in for the shipped ones, with a lock of two versions."""

import json
import shutil
from pathlib import Path

import pytest

import hayrick
from hayrick import HayrickError, IntegrityError
from hayrick.harnesses import Pin
from hayrick.hub import names
from mock_model import MockModel
from tiny_project import build, jsonl_rows, manifest_of, refusal, run, write_recipe

FOLDER = Path("dist/tiny/2.0.0")


@pytest.fixture(scope="module")
def shipped(tmp_path_factory):
    home = tmp_path_factory.mktemp("shipped")
    for changes in ({"seed": 1}, {"version": "2.0.0", "description": "For tests. And more."}):
        run("freeze", write_recipe(home, **changes), "--out", home / "whole")
    return home


@pytest.fixture
def address(shipped, tmp_path, monkeypatch):
    """That of the newest shipped version, in a fresh folder to work in."""
    monkeypatch.setattr(
        names, "shipped_recipes", lambda group="": {} if group else {"tiny": shipped / "tiny.yaml"}
    )
    monkeypatch.setattr("loky.cpu_count", lambda: 1)
    monkeypatch.chdir(tmp_path)
    return f"tiny@2.0.0+{manifest_of(shipped / 'whole/tiny/2.0.0')['digest'][:12]}"


def test_a_run_builds_what_it_needs_and_its_figures_name_the_whole_version(address):
    with MockModel(lambda _: "42") as model:
        run("run", "tiny", "--only", "512", "--base-url", model.url, "--model", "m", "--out", "r.jsonl")
    assert list(manifest_of(FOLDER)["configs"]) == ["city-512", "lines-512"]
    assert address[-12:] in run("score", "tiny", "r.jsonl")
    assert address in (FOLDER / "score.py").read_text("utf-8")
    shutil.rmtree("dist")
    assert json.loads(run("score", address, "r.jsonl", "--json"))["digest"].startswith(address[-12:])
    assert list(manifest_of(FOLDER)["configs"]) == ["city-512", "lines-512"]
    assert "is sound: 12 rows" in run("verify", address)
    assert not manifest_of(FOLDER)["partial"]


def test_an_exported_task_loads_while_the_folder_grows(address):
    pin = Pin.of(names.open_dataset("tiny", ["512"]))
    assert len(pin.load("city-512")) == len(hayrick.load("tiny", "city-1k")) == len(pin.load("city-512")) == 3


def test_a_shipped_recipe_with_no_lock_is_built_by_name_too(tmp_path, monkeypatch):
    (tmp_path / "online").mkdir()
    online = {"tiny": write_recipe(tmp_path / "online")}
    monkeypatch.setattr(names, "shipped_recipes", lambda group="": online if group == "online" else {})
    monkeypatch.setattr("loky.cpu_count", lambda: 1)
    monkeypatch.chdir(tmp_path)
    with MockModel(lambda _: "42") as model:
        run("run", "tiny", "--only", "512", "--base-url", model.url, "--model", "m", "--out", "r.jsonl")
    assert list(manifest_of(Path("dist/tiny/1.0.0"))["configs"]) == ["city-512", "lines-512"]
    assert len(hayrick.load("tiny", "city-1k")) == 3
    assert json.loads(run("score", "tiny", "r.jsonl", "--json"))["official"]["512"] == 0


def test_citing_builds_nothing(address):
    assert address[-12:] in run("cite", "tiny")
    assert not Path("dist").exists()


def test_python_takes_names_and_lengths(address, shipped):
    whole = shipped / "whole/tiny/2.0.0"
    rows = [*jsonl_rows(whole, "city-1k"), *jsonl_rows(whole, "lines-1k")]
    assert hayrick.load(address, "1k").to_list() == rows
    results = hayrick.evaluate("tiny@2.0.0", lambda row: row["answer"], only="512,1024", progress=False)
    assert [outcome.score for outcome in results.outcomes] == [1] * 12


def test_the_address_that_a_partial_folder_prints_is_taken(address):
    hayrick.load("tiny", "city-512")
    assert len(hayrick.load(f"tiny@2.0.0+{manifest_of(FOLDER)['digest'][:12]}", "city-512")) == 3


def test_a_part_is_verified_under_the_digest_of_the_whole(address):
    assert "is sound: 3 rows" in run("verify", "tiny", "--only", "city-512", "--digest", address[-12:])
    assert "not the rows asked for" in refusal("verify", "tiny", "--only", "city-512", "--digest", "0" * 12)


def test_a_name_is_the_newest_version_unless_the_user_has_a_dataset_of_that_name(address, shipped, tmp_path):
    shutil.copytree(shipped / "whole/tiny/1.0.0", "dist/tiny/1.0.0")
    Path("tiny").mkdir()
    assert hayrick.load("tiny", "city-512")[0]["dataset"] == "tiny@2.0.0"
    assert hayrick.load("tiny@v1.0.0", "city-512")[0]["dataset"] == "tiny@1.0.0"
    shutil.copytree(build(tmp_path / "own", version="0.1.0", seed=7), "dist/tiny/0.1.0")
    assert hayrick.load("tiny", "city-512")[0]["dataset"] == "tiny@0.1.0"


def test_other_rows_under_a_shipped_address_are_refused(address, tmp_path):
    with pytest.raises(IntegrityError, match="not the rows asked for"):
        hayrick.load("tiny@2.0.0+" + "0" * 12, "1k")
    assert not Path("dist").exists()
    shutil.copytree(build(tmp_path / "own", version="2.0.0", seed=7), FOLDER)
    with pytest.raises(IntegrityError, match="not the rows asked for"):
        hayrick.load(address, "1k")


@pytest.mark.parametrize(
    ("spec", "fault"),
    [
        ("tyni", "hayrick datasets"),
        ("tiny@2", "all three numbers"),
        ("tiny@3.0.0", "The versions here: 1.0.0, 2.0.0"),
        ("tiny@1.0.0", "builds only tiny@2.0.0"),
        ("tiny@2.0.0+abc", "not a digest"),
    ],
)
def test_a_wrong_name_is_explained(address, spec, fault):
    with pytest.raises(HayrickError, match=fault):
        hayrick.load(spec, "1k")


def test_what_a_failed_build_left_is_not_suggested(address):
    Path("dist/mine").mkdir(parents=True)
    assert "Did you mean" not in refusal("cite", "mine")


def test_a_length_that_is_not_there_is_refused(address):
    assert "No config matches '2k'" in refusal("verify", "tiny", "--only", "1k,2k")


def test_the_shipped_datasets_are_listed(address):
    assert "tiny@2.0.0: 2 tasks at 512 to 1k, 12 rows" in run("datasets")
    [listed] = json.loads(run("datasets", "--json"))
    assert (listed["purpose"], listed["lengths"]) == ("For tests.", [512, 1024])
