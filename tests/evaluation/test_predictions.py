"""Files of predictions that `run` did not write."""

import json
import re
import sys
from pathlib import Path
from types import SimpleNamespace

import openpyxl
import pandas
import pytest

from hayrick import score_file
from hayrick.predictions.file_counts import piled_up
from tiny_project import CONFIGS, build, jsonl_rows, refusal, run

GUIDE = Path(__file__).parents[2] / "docs/running.md"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return build(tmp_path_factory.mktemp("predictions"))


@pytest.fixture(scope="module")
def rows(folder):
    return [row for config in CONFIGS for row in jsonl_rows(folder, config)]


def saved(path, records):
    path.write_text("\n".join(map(json.dumps, records)))
    return path


def statuses(results):
    return {(outcome.length, outcome.status) for outcome in results.outcomes}


def test_replies_with_no_hash_that_fit_no_row_of_their_task_get_no_score(folder, rows, tmp_path):
    other = build(tmp_path, seed=7)
    theirs = {row["id"]: row for config in CONFIGS for row in jsonl_rows(other, config)}

    def found(line):
        path = saved(tmp_path / "a.jsonl", [{"id": row["id"], **line(row)} for row in rows])
        return {(each.task, each.status, each.score) for each in score_file(folder, path).outcomes}

    def stale(row):
        return {"response": (theirs[row["id"]] if row["task"] == "city" else row)["answer"]}

    assert found(stale) == {("city", "refused", None), ("lines", "scored", 1)}
    assert "add each row's row_hash" in run("score", folder, tmp_path / "a.jsonl")
    assert ("city", "scored", 0) in found(lambda row: {**stale(row), "row_hash": row["row_hash"]})
    assert ("city", "scored", 0) in found(lambda row: {"response": "No idea."})


def test_replies_with_no_hash_are_held_to_the_version_that_they_name(folder, rows, tmp_path):
    def named(version):
        return saved(tmp_path / "a.jsonl", [{"id": rows[0]["id"], "response": "?", "dataset": version}])

    assert "other rows" in refusal("score", folder, named("tiny@0.9.0"))
    assert score_file(folder, named("org/tiny@1.0.0+abcdef")).overall.n == 1


@pytest.mark.parametrize(
    ("fields", "status"),
    [
        ({"finish_reason": "maxPredictedTokensReached"}, "cut_off"),
        ({"finish_reason": "guardrail_intervened"}, "filtered"),
        ({"finish_reason": "eos_token"}, "scored"),
        ({"completion_tokens": 152}, "cut_off"),
        ({"prompt_tokens": "1.011"}, "scored"),
    ],
)
def test_ends_and_counts_are_read_however_they_are_written(folder, rows, tmp_path, fields, status):
    assert rows[0]["max_new_tokens"] == 152
    path = saved(tmp_path / "a.jsonl", [{"id": rows[0]["id"], "response": "It is", **fields}])
    outcome = score_file(folder, path).outcomes[0]
    assert (outcome.status, outcome.tokens_read) == (status, 1011 if "prompt_tokens" in fields else None)


def test_a_count_that_many_unlike_rows_share_is_a_cut_however_slight(tmp_path):
    folder = build(
        tmp_path, lengths=[1000, 1024], samples=3, tasks={"city": {"variant": "arize"}}, reserve=100
    )
    rows = [row for config in ("city-1000", "city-1k") for row in jsonl_rows(folder, config)]
    replies = [{"id": row["id"], "response": "?", "usage": {"prompt_tokens": 930}} for row in rows]
    results = score_file(folder, saved(tmp_path / "a.jsonl", replies))
    assert statuses(results) == {(1000, "truncated"), (1024, "truncated")}


def test_rows_of_one_size_or_a_thin_spread_of_counts_are_no_pile():
    assert piled_up([(8000, 8030)] * 50 + [(7800, 8030)]) is None
    assert piled_up([(7950 + n, 8000 + n % 9) for n in range(60)]) is None


def test_prompt_and_reply_over_the_window_that_other_rows_show_are_truncated(folder, rows, tmp_path):
    def reply(row):
        written = 500 if row["task"] == "city" else 5
        usage = {"prompt_tokens": min(row["prompt_tokens"], 600), "completion_tokens": written}
        return {"id": row["id"], "response": "?", "usage": usage}

    results = score_file(folder, saved(tmp_path / "a.jsonl", map(reply, rows)))
    assert {outcome.config for outcome in results.outcomes if outcome.status == "scored"} == {"lines-512"}


@pytest.mark.parametrize(("usage", "status"), [(None, "failed"), ({"completion_tokens": 1}, "scored")])
def test_an_empty_completion_with_no_counts_has_failed(folder, rows, tmp_path, usage, status):
    body = {"choices": [{"message": {"content": ""}, "finish_reason": "stop"}], "usage": usage}
    path = saved(tmp_path / "a.jsonl", [{"id": rows[0]["id"], "response": body}])
    assert score_file(folder, path).outcomes[0].status == status


def test_a_workbook_under_a_title_and_with_an_empty_reply_reads_as_its_csv(folder, rows, tmp_path):
    grid = [["My replies", None], [None, None], ["id", "response"], [rows[0]["id"], None]]
    grid += [[row["id"], row["answer"]] for row in rows[1:]]
    book = openpyxl.Workbook()
    for cells in grid:
        book.active.append(cells)
    book.save(tmp_path / "a.xlsx")
    pandas.DataFrame(grid).to_csv(tmp_path / "a.csv", header=False, index=False)
    results = score_file(folder, tmp_path / "a.xlsx")
    assert results == score_file(folder, tmp_path / "a.csv")
    assert [outcome.score for outcome in results.outcomes] == [0] + [1] * 11


@pytest.mark.parametrize("has_ids", [True, False])
def test_kvpress_predictions_are_matched_in_any_order(folder, rows, tmp_path, has_ids):
    columns = ["task", "question", "answer_prefix", "max_new_tokens", *(["id"] if has_ids else [])]
    whole = pandas.DataFrame([row for row in rows if row["length"] == 1024])
    whole[columns].assign(answer=whole.target, gold=whole.answer).to_parquet(tmp_path / "rows.parquet")
    table = pandas.read_parquet(tmp_path / "rows.parquet").rename(columns={"gold": "predicted_answer"})
    table.loc[0, "predicted_answer"] = "No idea"
    path = tmp_path / "predictions.csv"
    table.sample(frac=1, random_state=0).to_csv(path, index=False)
    assert [outcome.score for outcome in score_file(folder, path, only="1k").outcomes] == [0] + [1] * 5
    if not has_ids:
        assert {row.length for row in score_file(folder, path).outcomes if row.score} == {1024}
        assert "name that length" in refusal("score", folder, path, "--only", "city-*")
        assert "made on" in refusal("score", build(tmp_path, seed=7), path)


def test_the_vllm_example_sets_a_row_that_is_too_long_aside(folder, rows, tmp_path, monkeypatch):
    answers = {row["input"]: row["answer"] for row in rows}

    class Llm:
        """Its tokens are characters, and an overflow fails the whole batch."""

        def __init__(self, name, max_model_len):
            self.window = max_model_len

        def get_tokenizer(self):
            return SimpleNamespace(apply_chat_template=lambda turns, **_: turns[0]["content"])

        def generate(self, prompts, sampling):
            texts = [prompt["prompt_token_ids"] for prompt in prompts]
            assert all(len(text) < self.window for text in texts)
            outputs = [SimpleNamespace(text=answers[text], finish_reason="stop") for text in texts]
            return [SimpleNamespace(outputs=[output]) for output in outputs]

    monkeypatch.setitem(sys.modules, "vllm", SimpleNamespace(LLM=Llm, SamplingParams=dict))
    monkeypatch.chdir(tmp_path)
    window = max(len(row["input"]) for row in rows if row["length"] == 512) + 1
    (example,) = re.findall(
        r"```python\n([^`]*from vllm.*?)```", GUIDE.read_text(encoding="utf-8"), re.DOTALL
    )
    exec(example.replace("32768", str(window)).replace('"passkey"', repr(str(folder))), {})
    assert statuses(score_file(folder, "vllm.jsonl")) == {(512, "scored"), (1024, "failed")}
