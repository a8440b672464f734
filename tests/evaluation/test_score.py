import csv
import gzip
import io
import json
import os
from contextlib import suppress
from itertools import cycle
from pathlib import Path

import pandas
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hayrick import HayrickError
from hayrick.dataset import Dataset
from hayrick.predictions.files import read_predictions
from hayrick.predictions.prediction import Prediction
from hayrick.results.score import score_file, score_predictions
from hayrick.running.judge import read_verdict
from hayrick.scoring import NEWEST_RULES
from mock_model import MockModel, failure
from tiny_project import CONFIGS, build, jsonl_rows, manifest_of, refusal, run


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return build(tmp_path_factory.mktemp("scored"))


@pytest.fixture(scope="module")
def rows(folder):
    return [row for config in CONFIGS for row in jsonl_rows(folder, config)]


def right(row, **fields):
    return {"id": row["id"], "response": row["answer"], "row_hash": row["row_hash"], **fields}


def saved(home, predictions):
    path = home / "model.jsonl"
    path.write_text("".join(json.dumps(prediction) + "\n" for prediction in predictions))
    return path


def scored(folder, path, *words):
    return json.loads(run("score", folder, path, "--json", *words))


def test_accuracy_by_task_length_and_depth(folder, rows, tmp_path):
    middle = next(row["id"] for row in rows if row["id"].startswith("city-1k") and row["depth"] == 50)
    wrong = {middle, "lines-512/0", "lines-512/1"}
    path = saved(tmp_path, [right(row, response="?") if row["id"] in wrong else right(row) for row in rows])
    figures = scored(folder, path)
    assert (figures["overall"]["n"], figures["overall"]["accuracy"]) == (12, 0.75)
    assert figures["configs"]["city-1k"]["accuracy"] == pytest.approx(2 / 3)
    assert {depth: at["accuracy"] for depth, at in figures["tasks"]["city"]["depths"].items()} == {
        **{"0": 1, "50": 0.5, "100": 1}
    }
    lengths = {length: at["accuracy"] for length, at in figures["lengths"].items()}
    assert lengths == pytest.approx({"512": 2 / 3, "1024": 5 / 6})
    assert [task["effective_length"] for task in figures["tasks"].values()] == [512, None]
    assert (figures["effective_length"], figures["effective"]["verdict"]) == (None, "below_threshold")
    assert scored(folder, path, "--threshold", 0.6)["tasks"]["city"]["effective_length"] == 1024
    assert "Effective length at 85%: 512" in run("score", folder, path, "--only", "city-*")
    assert "Effective length at 60%: at least 1k" in run("score", folder, path, "--threshold", 0.6)
    assert "from 0 to 1" in refusal("score", folder, path, "--threshold", "nan")


def test_the_text_names_the_digest_and_keeps_depths_for_a_flag(folder, rows, tmp_path):
    path = saved(tmp_path, map(right, rows))
    text = run("score", folder, path)
    assert manifest_of(folder)["digest"] in text
    assert text.index("official score") < text.index("city")
    assert "depth" not in text
    assert "depth 50%" in run("score", folder, path, "--depths")


def test_the_rules_are_named_and_raw_replies_are_pointed_out(folder, rows, tmp_path):
    replies = [right(row, response=row["input"] + "\n" + row["answer"]) for row in rows[:6]]
    replies.append(right(rows[6], response=f"ItĠisĠ{rows[6]['answer']}"))
    found = scored(folder, saved(tmp_path, replies))
    assert (found["rules"], found["overall"]["accuracy"]) == (NEWEST_RULES, 1)
    warnings = " ".join(note["text"] for note in found["notes"] if note["warning"])
    assert "echo the prompt: 6" in warnings and "undecoded tokens: 1" in warnings


def test_a_reply_that_ended_on_the_budget_is_scored_only_if_that_is_kept(folder, rows, tmp_path):
    ended = right(rows[0], response="Let's break it down", finish_reason="length")
    path = saved(tmp_path, [ended, *map(right, rows[1:])])
    assert scored(folder, path)["official"] == {"512": None, "1024": 1}
    assert "--keep-budget" in run("score", folder, path)
    figures = scored(folder, path, "--keep-budget")
    at = figures["lengths"]["512"]
    assert figures["counts"]["ended_on_budget"] == at["ended_on_budget"] == 1
    assert (at["accuracy"], at["least"], at["most"]) == pytest.approx((5 / 6, 5 / 6, 1))
    assert "83.3% - 100.0%  1 ended on the budget" in run("score", folder, path, "--keep-budget")


def test_a_reply_that_continues_the_answer_line_is_marked(folder, rows, tmp_path):
    replies = [right(row, settings={"prefill": True}) for row in rows[1:]]
    assert scored(folder, saved(tmp_path, [right(rows[0]), *replies]))["counts"]["unmarked"] == 1


def from_run(row, status="scored", **fields):
    return right(row, **{"hayrick_run": 1, "expected_prompt_tokens": 900, "status": status, **fields})


def test_a_runs_statuses_are_trusted_and_its_retries_count(folder, rows, tmp_path):
    lines = [
        from_run(rows[0], usage={"prompt_tokens": 100}),
        from_run(rows[1], "truncated", usage={"prompt_tokens": 700}),
        from_run(rows[2], "truncated", response="?"),
        from_run(rows[2]),
        from_run(rows[3], response="?", finish_reason="length"),
        from_run(rows[3]),
        from_run(rows[4], response="?", finish_reason="length"),
        from_run(rows[4], "failed", response=None, error="HTTP 500"),
        from_run(rows[5], "too_long", response=None, error="The window is 600 tokens"),
    ]
    path = saved(tmp_path, lines)
    results = score_file(Dataset.open(folder), path, only=["city-*"])
    assert [outcome.score for outcome in results.outcomes] == [1, None, 1, 1, 0, None]
    assert results.duplicates == []
    assert results.outcomes[1].fault == "the server read 700 of about 900 tokens"
    assert results.outcomes[5].fault == "The window is 600 tokens"
    by_share = score_file(Dataset.open(folder), path, only=["city-*"], truncated_below=0.6)
    assert [outcome.score for outcome in by_share.outcomes] == [None, 1, 1, 1, 0, None]


def test_rows_beyond_a_limit_are_no_fault_but_those_within_it_are(folder, rows, tmp_path):
    asked = [rows[0], rows[2], rows[3]]
    figures = scored(folder, saved(tmp_path, [from_run(row, limit=2) for row in asked]))
    assert (figures["counts"]["missing"], figures["counts"]["not_asked"]) == (1, 8)
    assert figures["official"] == {"512": None, "1024": None}
    assert (figures["lengths"]["512"]["partial"], figures["effective"]["verdict"]) == (True, "no_verdict")


def test_many_replies_score_alike_in_a_pool(folder, rows, tmp_path, monkeypatch):
    path = saved(tmp_path, [right(row, response="?") if n % 5 else right(row) for n, row in enumerate(rows)])
    alone = scored(folder, path)
    monkeypatch.setattr("hayrick.results.marking._WORTH_A_POOL", 1)
    monkeypatch.setattr("hayrick.results.marking._CASES_IN_A_JOB", 4)
    assert scored(folder, path) == alone


def test_epochs_are_averaged_by_row(folder, rows):
    row = rows[0]
    replies = ["?", row["answer"], row["answer"], row["answer"]]
    predictions = [Prediction(row["id"], reply, epoch=n) for n, reply in enumerate(replies, 1)]
    results = score_predictions(Dataset.open(folder), predictions, Path("log"))
    assert (results.overall.n, results.overall.accuracy) == (1, 0.75)
    assert results.duplicates == []
    predictions.append(Prediction(row["id"], None, epoch=5))
    assert score_predictions(Dataset.open(folder), predictions, Path("log")).outcomes[0].status == "failed"


def test_what_is_not_the_models_fault_is_counted_apart(folder, rows, tmp_path):
    predictions = [
        right(rows[0], response=None, error="HTTP 500"),
        right(rows[1], response="?", usage={"prompt_tokens": 100}),
        right(rows[2], response="", finish_reason="length"),
        right(rows[3], response="<think>Let me see", finish_reason="length"),
        right(rows[4], response=None, error="HTTP 500"),
        right(rows[4]),
        right(rows[5], response="?"),
        right(rows[5]),
        right(rows[6], row_hash="0" * 64),
        right(rows[7], row_hash=None),
        right(rows[8], response="", finish_reason="content_filter"),
        right(rows[9], finish_reason="abort"),
        right(rows[10], response="", reasoning_content="It is 7.", finish_reason="stop"),
        {"id": "city-1k/99", "response": "1"},
    ]
    figures = scored(folder, saved(tmp_path, predictions))
    assert figures["counts"] == {
        **{"scored": 3, "missing": 1, "failed": 3, "truncated": 1, "cut_off": 2, "refused": 1},
        **{"duplicate": 1, "unknown": 1, "unverified": 1, "filtered": 1, "too_long": 0},
        **{"ended_on_budget": 0, "not_asked": 0, "unmarked": 3, "zeros_with_gold": 0},
    }
    assert figures["overall"]["accuracy"] == pytest.approx(2 / 3)
    assert scored(folder, tmp_path / "model.jsonl", "--truncated-below", 0)["counts"]["truncated"] == 0
    assert "1 refused" in run("score", folder, tmp_path / "model.jsonl")


def test_only_the_rows_that_two_versions_share_are_accepted(rows, tmp_path):
    path = saved(tmp_path, map(right, rows))
    counts = scored(build(tmp_path, version="2.0.0", depths=[0, 40, 100]), path)["counts"]
    assert (counts["scored"], counts["refused"]) == (8, 4)
    assert "made on other rows" in refusal("score", build(tmp_path, version="3.0.0", seed=1), path)


def test_an_originals_rule_can_be_chosen(folder, rows, tmp_path):
    path = saved(tmp_path, [right(row, response=f"7654321 or {row['answer']}") for row in rows])
    assert scored(folder, path, "--only", "city-*")["overall"]["accuracy"] == 0
    assert scored(folder, path, "--scorer", "last_number")["overall"]["accuracy"] == 1
    assert "first_number" in refusal("score", folder, path, "--scorer", "first")


@pytest.mark.parametrize(
    ("delimiter", "encoding"), [(",", "utf-8"), (";", "utf-8-sig"), ("\t", "utf-16"), (",", "utf-16-le")]
)
def test_a_table_scores_as_jsonl_does(folder, rows, tmp_path, delimiter, encoding):
    text = io.StringIO()
    lines = [[n, f'Café, "yes";\r\n{row["answer"]}' * (n > 0), row["id"]] for n, row in enumerate(rows)]
    csv.writer(text, delimiter=delimiter).writerows([["", " Response", "ID"], *lines, []])
    (tmp_path / "model.csv").write_bytes(text.getvalue().encode(encoding))
    path = saved(tmp_path, [{"id": row_id, "response": response} for _, response, row_id in lines])
    assert scored(folder, tmp_path / "model.csv") == scored(folder, path)
    assert scored(folder, path)["overall"]["accuracy"] == pytest.approx(11 / 12)


@pytest.mark.parametrize(
    ("column", "cell"),
    [
        ("usage.prompt_tokens", "100"),
        ("usage.prompt_tokens", "100.0"),
        ("usage", '{"prompt_tokens_details": {"cached_tokens": 900}, "prompt_tokens": 100}'),
        ("usage", "{'completion_tokens': 900, 'prompt_tokens': 100, 'prompt_tokens_details': None}"),
        ("usage", "{'prompt_tokens': np.int64(100)}"),
        ("usage", "CompletionUsage(completion_tokens=900, prompt_tokens=100)"),
    ],
)
def test_flattened_usage_reveals_a_truncated_prompt(folder, rows, tmp_path, column, cell):
    records = [
        right(row, prompt_tokens=row["prompt_tokens"], **{column: usage})
        for row, usage in zip(rows, [cell, ""], strict=False)
    ]
    with (tmp_path / "model.csv").open("w", newline="") as file:
        csv.writer(file).writerows([records[0], *(record.values() for record in records)])
    for path in (tmp_path / "model.csv", saved(tmp_path, records)):
        counts = scored(folder, path)["counts"]
        assert (counts["truncated"], counts["scored"]) == (1, 1)


def test_a_truncated_row_stays_so_when_the_shorter_rows_are_not_chosen(folder, rows, tmp_path):
    counts = (min(row["prompt_tokens"], 520 + number) for number, row in enumerate(rows))
    path = saved(tmp_path, (right(row, prompt_tokens=n) for row, n in zip(rows, counts, strict=True)))
    for words in ([], ["--only", "1k"]):
        figures = scored(folder, path, *words)
        assert (figures["counts"]["truncated"], figures["official"]["1024"]) == (6, None)


def test_a_binary_file_is_told_the_accepted_formats(folder, tmp_path):
    (tmp_path / "model.gz").write_bytes(gzip.compress(b"%PDF-1.7"))
    said = refusal("score", folder, tmp_path / "model.gz")
    assert "is a PDF file" in said and "CSV, xlsx, JSON or Parquet" in said


def test_the_gold_is_never_taken_for_a_reply(folder):
    assert "The keys found are: id, row_hash" in refusal("score", folder, next(folder.rglob("*.parquet")))


SAVERS = {
    "a.csv": lambda frame, path: frame.to_csv(path),
    "a.tsv.gz": lambda frame, path: frame.to_csv(path, sep="\t", index=False),
    "a.parquet": lambda frame, path: frame.to_parquet(path),
    "a.xlsx": lambda frame, path: frame.to_excel(path),
    "a.json": lambda frame, path: frame.to_json(path),
    "a.jsonl.gz": lambda frame, path: frame.to_json(path, orient="records", lines=True),
    "table.json": lambda frame, path: frame.to_json(path, orient="table", indent=1),
    "lists.json": lambda frame, path: path.write_text(json.dumps(frame.to_dict("list"))),
    "by_id.json": lambda frame, path: frame.set_index("id").iloc[:, 0].to_json(path, indent=1),
}


@pytest.mark.parametrize(
    ("name", "key"), list(zip(SAVERS, cycle(["prediction", "Output", "pred", "generation"])))
)
def test_numeric_replies_with_a_null_score_alike_however_pandas_saves_them(folder, rows, tmp_path, name, key):
    replies = [None, *(int(row["answer"]) for row in rows[1:])]
    SAVERS[name](pandas.DataFrame({"id": [row["id"] for row in rows], key: replies}), tmp_path / name)
    overall = scored(folder, tmp_path / name)["overall"]
    # A sheet cannot tell a null from an empty reply.
    expected = (12, 11 / 12, {}) if name.endswith(".xlsx") else (11, 1, {"failed": 1})
    assert (overall["n"], pytest.approx(overall["accuracy"]), overall["unscored"]) == expected


def test_the_outputs_of_batch_apis_are_read(tmp_path):
    def openai(number, body, status=200):
        response = {"status_code": status, "body": body}
        return {"id": "batch_req_1", "custom_id": f"a-1k/{number}", "response": response, "error": None}

    choice = {"message": {"content": "42"}, "finish_reason": "stop"}
    output = [{"type": "reasoning"}, {"type": "message", "content": [{"type": "output_text", "text": "43"}]}]
    message = {
        "content": [{"type": "thinking", "thinking": "7?"}, {"type": "text", "text": "44"}],
        "stop_reason": "max_tokens",
        "usage": {"input_tokens": 9, "cache_read_input_tokens": 900},
    }
    lines = [
        openai(0, {"model": "m", "choices": [choice], "usage": {"prompt_tokens": 950}}),
        openai(1, {"output": output, "error": None, "usage": {"input_tokens": 951}}),
        openai(2, {"error": {"message": "Too long"}}, 400),
        {"id": "batch_req_2", "custom_id": "a-1k/3", "response": None, "error": {"message": "Expired"}},
        {"custom_id": "a-1k/4", "result": {"type": "succeeded", "message": message}},
        {"custom_id": "a-1k/5", "result": {"type": "expired"}},
    ]
    found = read_predictions(saved(tmp_path, lines))
    assert [(p.id, p.response, p.finish_reason, p.prompt_tokens, p.error) for p in found] == [
        ("a-1k/0", "42", "stop", 950, None),
        ("a-1k/1", "43", None, 951, None),
        ("a-1k/2", None, None, None, "HTTP 400: Too long"),
        ("a-1k/3", None, None, None, "Expired"),
        ("a-1k/4", "44", "length", 909, None),
        ("a-1k/5", None, None, None, "expired"),
    ]


def test_a_reply_of_many_digits_keeps_them(tmp_path):
    (prediction,) = read_predictions(saved(tmp_path, [{"id": "a-1k/0", "response": 10**25 + 1}]))
    assert prediction.response == str(10**25 + 1)


def test_a_logs_suffix_may_be_in_capitals(tmp_path):
    (tmp_path / "samples_a.JSONL").write_text('{"doc": {"id": "a/0"}, "filtered_resps": ["1"]}')
    (tmp_path / "b.JSON").write_text('{"eval": {}, "status": "success"}')
    assert [prediction.id for prediction in read_predictions(tmp_path)] == ["a/0"]
    assert list(read_predictions(tmp_path / "b.JSON")) == []


def test_a_json_list_and_numbers_as_responses_are_read(folder, rows, tmp_path):
    records = [{"id": row["id"], "response": float(row["answer"])} for row in rows]
    (tmp_path / "model.json").write_text(json.dumps(records, indent=1))
    assert scored(folder, tmp_path / "model.json")["overall"]["accuracy"] == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no predictions"),
        ('{"id": "city-1k/0", "response": "1"}\n{"id": "ci', ":2: this is not JSON"),
        ('{"id": "city-1k/0", "answer": "1"}', "The keys found are: id, answer."),
        ('{"id": "city-1k/0", "output": "1", "pred": "2"}', "could be under any of output, pred"),
        ('{"id": "city-1k/0", "response": ["1"]}', "is a list"),
        ("id,answer\ncity-1k/0,1", "the columns are 'id, answer'"),
        ("id,response\ncity-1k/0,1,234", ":2: it has more cells"),
        ('id,response\ncity-1k/0,"1\ncity-1k/1,2', "a quotation mark is out of place"),
        ("id,response\n0,1", "its ids are like '0'"),
        ("id,response,model\ncity-1k/0,1,a\ncity-1k/1,1,b", "mixes the models a and b"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(folder, tmp_path, text, message):
    (tmp_path / "model.txt").write_text(text)
    assert message in refusal("score", folder, tmp_path / "model.txt")


JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(
            st.sampled_from(["id", "response", "usage", "prompt_tokens", "doc", "resps"]), inner
        )
    ),
    max_leaves=8,
)


@given(
    st.binary(max_size=60)
    | JSON.map(json.dumps).map(str.encode)
    | st.text(',"\n\r;a\0').map(lambda text: f"id,response\n{text}".encode())
)
def test_any_file_gives_predictions_or_a_clear_error(tmp_path_factory, content):
    path = tmp_path_factory.getbasetemp() / "fuzzed"
    path.write_bytes(content)
    with suppress(HayrickError):
        assert all(isinstance(prediction.id, str) for prediction in read_predictions(path))


def test_rows_whose_input_was_altered_are_not_scored(tmp_path):
    folder = build(tmp_path)
    path = saved(tmp_path, map(right, jsonl_rows(folder, "city-1k")))
    shard = folder / "data/city-1k/test-00000.parquet"
    column = pq.read_metadata(shard).row_group(0).column(2)
    assert column.path_in_schema == "input"
    with shard.open("r+b") as file:
        file.seek(column.data_page_offset)
        file.write(bytes(column.total_compressed_size))
    assert "altered" in refusal("score", folder, path)


@pytest.mark.parametrize(
    ("reply", "verdict"),
    [
        ("Rating: 7", 7),
        ("10", 10),
        ("It names 2 of the 3.\n**Rating:** [[5]]/10", 5),
        ("<think>Rating: 3</think>Score = 8.", 8),
        *((reply, None) for reply in ("", "Rating: 11", "Rating: 7.5", "7 or 8", "Rating: 3\nRating: 9")),
    ],
)
def test_a_verdict_is_read_or_not_but_never_guessed(reply, verdict):
    assert read_verdict(reply) == verdict


def test_the_judge_is_asked_once_and_its_gaps_are_reported(folder, rows, tmp_path, monkeypatch):
    monkeypatch.setenv("HAYRICK_CACHE", str(tmp_path / "cache"))
    replies = {"good": "Rating: 10", "poor": "Rating: 3", "odd": "Hard to say.", "lost": failure(400)}
    path = saved(
        tmp_path, [right(row, response=f"#{word}") for row, word in zip(rows, replies, strict=False)]
    )
    with MockModel(
        lambda asked: next(r for word, r in replies.items() if f"#{word}" in asked.prompt)
    ) as judge:
        words = ["--judge", "judge", "--judge-url", judge.url]
        figures = scored(folder, path, *words)
        assert any(rows[0]["answer"] in request.prompt for request in judge.requests)
        assert "Not judged: 1 unreadable" in run("score", folder, path, *words)
    assert len(judge.requests) == 4 + 1
    assert figures["overall"]["judge"] == {"n": 2, "mean": 6.5}
    assert figures["judge"]["unreadable"] == {rows[2]["id"]: "Hard to say."}
    assert list(figures["judge"]["failed"]) == [rows[3]["id"]]
    assert "go together" in refusal("score", folder, path, "--judge", "judge")


def test_predictions_are_read_whole_from_a_pipe():
    reading, writing = os.pipe()
    with os.fdopen(reading, "rb"):
        with os.fdopen(writing, "w") as pipe:
            pipe.writelines(json.dumps({"id": f"a-1k/{n}", "response": "7"}) + "\n" for n in range(10))
        assert len(list(read_predictions(Path(f"/dev/fd/{reading}")))) == 10
