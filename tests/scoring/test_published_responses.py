"""The scorers against what the originals published."""

import json
from collections import defaultdict
from statistics import mean

import pytest

from hayrick.scoring import score
from scoring.reply_rows import babi


def read(path):
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def test_last_number_reproduces_longeval(reference):
    scores = defaultdict(list)
    for case in read(reference / "longeval/responses.jsonl"):
        result = score({"target": [case["target"]]}, case["response"], "last_number")
        assert result == case["correct"], case
        scores[case["model"], case["lines"], case["published_accuracy"]].append(result)
    assert scores
    for (_, _, published), results in scores.items():
        assert mean(results) == pytest.approx(published)


def test_numbers_agrees_with_longeval(reference):
    cases = read(reference / "longeval/responses.jsonl")
    details = json.dumps({"digits": [1, 5]})
    agreed = sum(
        score({"target": [case["target"]], "details": details}, case["response"], "numbers")
        == case["correct"]
        for case in cases
    )
    print(f"numbers: {agreed} of {len(cases)}")
    assert agreed == len(cases) > 0


def test_babilong_original_reproduces_the_published_verdicts(reference):
    cases = read(reference / "babilong/responses.jsonl")
    assert len(cases) > 0
    assert [
        case for case in cases if score(case, case["response"], "babilong_original") != case["correct"]
    ] == []


def test_keywords_agrees_with_kamradts_judge(reference):
    cases = read(reference / "kamradt/responses.jsonl")
    row = {"scorer": "keywords", "target": ["sandwich", "Dolores Park"]}
    agreed = sum((score(row, case["response"]) == 1) == (case["judge_score"] >= 7) for case in cases)
    print(f"keywords: {agreed} of {len(cases)}")
    assert agreed / len(cases) >= 0.99


def test_nearly_every_babilong_reply_that_the_original_accepts_is_right(reference):
    accepted = [case for case in read(reference / "babilong/responses.jsonl") if case["correct"]]
    rows = [babi(int(case["task"].removeprefix("qa")), case["question"], case["target"]) for case in accepted]
    right = mean(score(row, case["response"]) for row, case in zip(rows, accepted, strict=True))
    print(f"babilong: {right:.3f} of {len(rows)}")
    assert right >= 0.99


def test_the_reader_agrees_with_the_labelled_replies(reference):
    cases = read(reference / "replies/labelled.jsonl")
    agreed = sum((score(case["row"], case["reply"]) == 1) == case["right"] for case in cases)
    print(f"labelled: {agreed} of {len(cases)}")
    assert agreed / len(cases) >= 0.99
