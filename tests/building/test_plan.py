"""The estimates of `plan`, against what a build then writes."""

import json

import pytest

from tiny_project import jsonl_rows, run, write_recipe


@pytest.mark.parametrize("variant", ["key_value", "passkey"])
def test_a_plan_is_near_the_size_on_disk_and_has_the_tokens_of_a_frozen_version(tmp_path, variant):
    tasks = {"one": {"variant": variant}}
    recipe = write_recipe(tmp_path, tokenizer="openai-community/gpt2", lengths="16k", tasks=tasks)
    run("freeze", recipe, "--out", tmp_path)
    planned, folder = json.loads(run("plan", recipe, "--json")), tmp_path / "tiny/1.0.0"
    files = [*folder.glob("*/*/*"), folder / "answers.jsonl"]
    assert planned["bytes"] == pytest.approx(sum(file.stat().st_size for file in files), rel=0.15)
    assert planned["tokens"] == sum(row["prompt_tokens"] for row in jsonl_rows(folder, "one-16k"))
