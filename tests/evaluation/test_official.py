"""The official score takes every row of a length, and every other mean says that it is partial."""

import json
import re

import pytest

import hayrick
from tiny_project import CONFIGS, build, jsonl_rows, refusal, run, write_recipe


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    tasks = {"city": {"variant": "arize"}, "lines": {"variant": "lrt", "samples": 6}}
    return build(tmp_path_factory.mktemp("official"), tasks=tasks)


def replies(folder, path, configs=CONFIGS, change=lambda row: {}):
    rows = [row for config in configs for row in jsonl_rows(folder, config)]
    lines = [{"id": row["id"], "response": row["answer"]} | change(row) for row in rows]
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return path


def scored(*words):
    return json.loads(run("score", *words, "--json"))


def test_it_is_the_mean_of_the_tasks_and_one_failed_row_withholds_it(folder, tmp_path):
    changes = {"city-512/0": {"response": "?"}, "lines-1k/0": {"response": None}}
    path = replies(folder, tmp_path / "m.jsonl", change=lambda row: changes.get(row["id"], {}))
    assert scored(folder, path)["official"] == {"512": pytest.approx((2 / 3 + 1) / 2), "1024": None}
    text = run("score", folder, path)
    assert re.search(r"length +official score +partial mean .*\n512 +83.3% .*\n1k +- +100.0%", text)
    assert "Partial mean over lengths" in text


@pytest.mark.parametrize("only", [(), ("--only", "city-*")])
def test_one_task_of_two_has_none_even_if_it_was_chosen(folder, tmp_path, only):
    path = replies(folder, tmp_path / "m.jsonl", CONFIGS[:2])
    found = scored(folder, path, *only)
    assert found["official"] == {"512": None, "1024": None}
    assert found["overall"]["partial"] and found["mean"]["partial"] and found["lengths"]["512"]["partial"]
    assert found["effective"]["text"].startswith("at least 1k (partial: 1 of 2" if only else "no verdict")
    compared = run("compare", folder, replies(folder, tmp_path / "all.jsonl"), path, *only)
    assert re.search(r"\nm +100.0\* +100.0\* +100.0\*", compared)
    assert f"{'Partial mean' if only else 'Official score'} by length" in compared


def test_a_partial_build_has_it_only_at_its_whole_lengths(tmp_path):
    folder = hayrick.build(write_recipe(tmp_path), tmp_path / "dist", workers=1, only=["city-*", "*-512"])
    found = scored(folder, replies(folder, tmp_path / "m.jsonl", CONFIGS[:3]))
    assert found["official"] == {"512": 1, "1024": None}
    assert (found["effective_length"], found["effective"]["verdict"]) == (512, "no_verdict")


def test_a_chosen_length_has_it_but_does_not_vouch_for_shorter_ones(folder, tmp_path):
    found = scored(folder, replies(folder, tmp_path / "m.jsonl"), "--only", "*-1k")
    assert (found["official"], found["effective_length"]) == ({"512": None, "1024": 1}, None)


def test_another_scorer_gives_none(folder, tmp_path):
    words = (folder, replies(folder, tmp_path / "m.jsonl"), "--scorer", "original")
    assert scored(*words)["official"] == {"512": None, "1024": None}
    assert "official score" not in run("score", *words)


def test_replies_with_no_marked_answer_are_counted(folder, tmp_path):
    def marked(row):
        return {"response": f"Answer: {row['answer']}"} if row["task"] == "lines" else {}

    assert scored(folder, replies(folder, tmp_path / "m.jsonl", change=marked))["counts"]["unmarked"] == 6


def test_replies_of_two_served_models_are_refused(folder, tmp_path):
    path = replies(folder, tmp_path / "m.jsonl", change=lambda row: {"server_model": row["task"]})
    assert "mixes replies of city and lines" in refusal("score", folder, path)


def test_an_originals_rule_reaches_the_rows_that_it_fits_and_no_others(tmp_path):
    tasks = {"n": {"variant": "ruler_niah"}, "k": {"variant": "kamradt"}}
    folder = build(tmp_path, tasks=tasks, lengths=["1k"])
    path = replies(
        folder, tmp_path / "m.jsonl", ["n-1k", "k-1k"], lambda row: {"response": f"1{row['answer']}"}
    )
    assert scored(folder, path)["tasks"]["n"]["accuracy"] == 0
    found = scored(folder, path, "--scorer", "original")
    assert found["tasks"]["n"]["accuracy"] == 1  # RULER takes any substring.
    assert any("rows of k. Those keep their own scorer" in note["text"] for note in found["notes"])
    assert "--scorer original" in refusal("score", folder, path, "--scorer", "ruler_qa_original")
