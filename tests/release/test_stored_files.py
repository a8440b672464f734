"""The files that a release wrote still open: its lock, dataset, run file and exported tasks."""

import json
import runpy
import shutil

import pytest
from ruamel.yaml import YAML

import hayrick
from mock_model import MockModel
from release.pinning import RELEASES
from tiny_project import jsonl_rows, manifest_of, run


@pytest.fixture(params=RELEASES, ids=lambda release: release.name)
def home(request, tmp_path):
    return shutil.copytree(request.param / "files", tmp_path / "home")


@pytest.fixture
def dataset(home):
    return home / "built/tiny/1.0.0"


def test_the_dataset_verifies_loads_and_is_cited(home, dataset):
    assert "is sound" in run("verify", dataset, "--recount", "all", "--inputs", home)
    for config in manifest_of(dataset)["configs"]:
        assert list(hayrick.load(dataset, config)) == jsonl_rows(dataset, config)
    assert manifest_of(dataset)["digest"] in run("cite", dataset)


@pytest.mark.parametrize("recipe", ["tiny.yaml", "built/tiny/1.0.0/recipe.yaml"])
def test_the_lock_and_the_manifest_rebuild_the_digest(home, dataset, recipe):
    report = run("build", home / recipe, "--out", home / "again", "--inputs", home)
    assert f"frozen, digest {manifest_of(dataset)['digest']}" in report


def test_the_run_file_is_scored_and_resumed(home, dataset):
    replies = home / "replies.jsonl"
    overall = json.loads(run("score", dataset, replies, "--json"))["overall"]
    assert (overall["n"], overall["accuracy"]) == (4, 0.75)
    *kept, last = replies.read_text().splitlines(keepends=True)
    replies.write_text("".join(kept))
    with MockModel(lambda request: json.loads(last)["response"]) as model:
        run("run", dataset, "--base-url", model.url, "--model", "tiny-model", "--out", replies)
    assert replies.read_text().startswith("".join(kept))
    assert json.loads(run("score", dataset, replies, "--json"))["overall"]["accuracy"] == 0.75


def test_the_exported_lm_eval_task_loads_and_scores_its_rows(home, dataset):
    hooks = runpy.run_path(home / "tasks/hayrick_tiny_1_0_0_hooks.py.txt")
    text = (home / "tasks/hayrick_tiny_1_0_0_chat_city-512.yaml.txt").read_text()
    task = YAML(typ="base").load(text.replace("{{DATASET}}", str(dataset)))
    rows = hooks["load"](**task["dataset_kwargs"])["test"]
    assert [hooks["process_results"](row, [row["answer"]]) for row in rows] == [{"score": 1}] * 2
