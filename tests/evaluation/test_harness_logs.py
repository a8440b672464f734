import json
import struct
import zipfile
import zlib

import pyarrow as pa
import pytest

from hayrick.errors import HayrickError
from hayrick.predictions.files import read_predictions
from hayrick.predictions.harness_logs import inspect_predictions
from hayrick.predictions.prediction import Prediction, status_of
from hayrick.predictions.records import lm_eval_prediction

HEADER = {"version": 2, "status": "success", "eval": {"run_id": "r", "model": "m"}, "x": float("nan")}
USAGE = {"input_tokens": 100, "input_tokens_cache_read": 20, "input_tokens_cache_write": 3}


def sample(content="42", reason="stop", **changes):
    output = {"choices": [{"message": {"content": content}, "stop_reason": reason}], "usage": USAGE}
    return {"id": "a-1k/0", "metadata": {"row_hash": "h"}, "output": output} | changes


def write_json(folder, *samples):
    (folder / "log.json").write_text(json.dumps(HEADER | {"samples": samples}, indent=2))
    return folder / "log.json"


def write_eval(folder, *samples, header="header.json"):
    with zipfile.ZipFile(folder / "log.eval", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(header, json.dumps(HEADER))
        for one in samples:
            archive.writestr(f"samples/{one['id']}_epoch_1.json", json.dumps(one))
    return folder / "log.eval"


def write_zstandard(folder, one):
    """As Inspect does, which splits a large member into frames."""
    text, path = json.dumps(one).encode(), folder / "log.eval"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("header.json", json.dumps(HEADER))
        frames = (pa.compress(part, "zstd", asbytes=True) for part in (text[:9], text[9:]))
        archive.writestr("samples/a_epoch_1.json", b"".join(frames))
    content = bytearray(path.read_bytes())
    entry = content.rindex(b"PK\x01\x02")
    struct.pack_into("<H", content, entry + 10, 93)
    struct.pack_into("<I", content, entry + 16, zlib.crc32(text))
    path.write_bytes(content)
    return path


def test_an_lm_eval_sample_gives_the_reply_that_lm_eval_scored():
    record = {"doc": {"id": "a-1k/0", "row_hash": "h"}, "resps": [["raw"]], "filtered_resps": ["007"]}
    assert lm_eval_prediction(record) == Prediction("a-1k/0", "007", "h")
    assert lm_eval_prediction(record | {"filtered_resps": []}).response is None
    assert lm_eval_prediction({"id": "a-1k/0", "response": "007"}) is None
    with pytest.raises(HayrickError, match="not of a Hayrick task"):
        lm_eval_prediction(record | {"doc": {"question": "?"}})


@pytest.mark.parametrize(
    ("prompt", "budget", "reply", "status"),
    [
        ("chat", 9, "It is 7.", "scored"),
        ("chat", 9, "The key that you ask for is 71", "cut_off"),
        ("chat", None, "The key that you ask for is 71", "scored"),
        ("chat", 4000, "It is 7. " * 1000, "scored"),
        ("chat", None, "", "failed"),
        ("Key?\nIt is", 9, " 71, and that is all that I know of", "scored"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_an_lm_eval_reply_that_may_have_filled_its_budget_is_not_scored(prompt, budget, reply, status):
    request = {"gen_args_0": {"arg_0": prompt, "arg_1": {"max_gen_toks": budget}}}
    row = {"id": "a-1k/0", "input": "Key?", "answer_prefix": "It is"}
    prediction = lm_eval_prediction({"doc": row, "arguments": request, "filtered_resps": [reply]})
    assert status_of(prediction) == status


def test_a_folder_with_the_logs_of_two_runs_is_refused(tmp_path):
    write_json(tmp_path, sample("42"))
    write_eval(tmp_path, sample("42"))  # A retry copies what was finished.
    assert len(list(read_predictions(tmp_path))) == 2
    write_eval(tmp_path, sample("43"))
    with pytest.raises(HayrickError, match="of two runs"):
        list(read_predictions(tmp_path))


@pytest.mark.parametrize("write", [write_json, write_eval, write_zstandard])
def test_an_inspect_sample_keeps_its_hash_model_and_cached_tokens(tmp_path, write):
    found = inspect_predictions(write(tmp_path, sample(reason="max_tokens")))
    assert list(found) == [Prediction("a-1k/0", "42", "h", "length", 123, "m")]


@pytest.mark.parametrize(
    ("one", "response"),
    [
        (sample(error={"message": "500"}), None),
        (sample(output={"choices": []}), None),
        (sample("The window is 512 tokens", "model_length"), None),
        (sample(""), ""),
        (sample([{"type": "reasoning", "reasoning": "7?"}, {"type": "text", "text": "42"}]), "42"),
    ],
)
def test_errors_and_reasoning_are_not_replies(tmp_path, one, response):
    assert [p.response for p in inspect_predictions(write_eval(tmp_path, one))] == [response]


def test_epochs_filters_and_errors_are_kept(tmp_path):
    samples = [
        sample("", "content_filter", epoch=1),
        sample("The window is 512 tokens", "model_length", epoch=2),
        sample(error={"message": "500"}, epoch=3),
    ]
    found = inspect_predictions(write_json(tmp_path, *samples))
    assert [(p.epoch, status_of(p), p.error) for p in found] == [
        (1, "filtered", None),
        (2, "too_long", "The window is 512 tokens"),
        (3, "failed", "500"),
    ]


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_an_unfinished_run_is_read_and_a_retried_sample_counts_once(tmp_path):
    path = write_eval(tmp_path, sample("first"), sample("second"), header="_journal/start.json")
    assert [p.response for p in inspect_predictions(path)] == ["second"]


@pytest.mark.parametrize("content", ["", "[1]", '{"results": {}}', '{"id": "a"}\n{"id": "b"}', "id,response"])
def test_other_files_are_not_inspect_logs(tmp_path, content):
    (tmp_path / "other.json").write_text(content)
    assert inspect_predictions(tmp_path / "other.json") is None


@pytest.mark.parametrize("write", [write_json, write_eval, write_zstandard])
def test_a_damaged_log_is_refused(tmp_path, write):
    with pytest.raises(HayrickError, match="damaged Inspect log"):
        list(inspect_predictions(write(tmp_path, sample(output="?"))))
    path = write(tmp_path, sample())
    path.write_bytes(path.read_bytes()[:-40])
    with pytest.raises(HayrickError, match="damaged Inspect log"):
        list(inspect_predictions(path))
