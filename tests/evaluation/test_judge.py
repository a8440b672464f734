"""The judge adapts to its server as a run does, and caches only verdicts."""

import json

import pytest

from hayrick.dataset import Dataset
from hayrick.results.score import score_file
from hayrick.running.client import Server
from hayrick.running.judge import judge_results
from mock_model import Answer, MockModel, failure
from tiny_project import build, jsonl_rows


@pytest.fixture(scope="module")
def scored(tmp_path_factory):
    home = tmp_path_factory.mktemp("judge")
    folder = build(home, lengths=[512], samples=12, tasks={"city": {"variant": "arize"}})
    lines = [
        json.dumps({"id": row["id"], "response": row["answer"]}) for row in jsonl_rows(folder, "city-512")
    ]
    (home / "replies.jsonl").write_text("\n".join(lines))
    dataset = Dataset.open(folder)
    return dataset, score_file(dataset, home / "replies.jsonl")


@pytest.fixture
def model(tmp_path, monkeypatch):
    monkeypatch.setenv("HAYRICK_CACHE", str(tmp_path))
    with MockModel(lambda request: "Rating: 10") as model:
        yield model


def verdicts(judged):
    return {outcome.verdict for outcome in judged.results.outcomes}


def test_a_reasoning_judge_that_refuses_fields_is_adapted_to(scored, model):
    def reply(request):
        if "max_tokens" in request.body:
            return failure(400, "Use 'max_completion_tokens' instead.", param="max_tokens")
        if "temperature" in request.body:
            return failure(400, code="unsupported_value", param="temperature")
        return Answer("", "length") if request.budget < 3000 else "[THINK]Rating: 2[/THINK]Rating: 9"

    model.reply = reply
    notes = []
    assert verdicts(judge_results(*scored, Server(model.url, "j", notify=notes.append))) == {9}
    assert len(notes) == 3


@pytest.mark.parametrize("gap", [Answer(""), Answer("Rating: 1", "length"), Answer(None, "content_filter")])
def test_an_empty_or_unfinished_verdict_is_not_cached(scored, model, gap):
    server = Server(model.url, "j", max_tokens=5)
    model.reply = lambda request: gap
    assert len(judge_results(*scored, server).failed) == 12
    model.reply = lambda request: "Rating: 10"
    assert verdicts(judge_results(*scored, server)) == {10}


def test_verdicts_are_cached_apart_for_other_request_fields(scored, model):
    for extra in ({}, {"reasoning_effort": "low"}, {"reasoning_effort": "low"}):
        judge_results(*scored, Server(model.url, "j", extra=extra))
    assert [request.body.get("reasoning_effort") for request in model.requests] == [None] * 12 + ["low"] * 12


def test_a_judge_that_always_fails_is_not_asked_for_every_row(scored, model):
    model.reply = lambda request: failure(400)
    assert len(judge_results(*scored, Server(model.url, "j", concurrency=1)).failed) == 12
    assert len(model.requests) == 5
