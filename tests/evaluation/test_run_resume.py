import json
import random
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager
from types import SimpleNamespace

import pytest

from hayrick.running.asking.replies import Reply
from hayrick.running.same_model import has_changed
from mock_model import MockModel, failure
from tiny_project import build, invoke, jsonl_rows, refusal, run

posix = pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")


@pytest.fixture(scope="module")
def dataset(tmp_path_factory):
    return build(tmp_path_factory.mktemp("resume"), lengths=[512])


@pytest.fixture
def model(monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    with MockModel(lambda request: "Café") as model:
        yield model


@pytest.fixture
def out(tmp_path):
    return tmp_path / "replies.jsonl"


@pytest.fixture
def options(model, out):
    return ["--base-url", model.url, "--model", "m", "--out", out, "--concurrency", 1, "--same-model"]


def answered(path):
    lines = map(json.loads, path.read_bytes().splitlines())
    return [line["id"] for line in lines if line["response"] is not None]


@pytest.mark.parametrize("limit", [1, 3])
def test_new_weights_under_an_old_name_are_noticed(dataset, options, model, out, limit):
    command = ["run", dataset, *options[:-1]]
    run(*command, "--limit", limit)
    before = out.read_bytes()
    model.reply = lambda request: "Tea"
    assert "--same-model" in invoke(*command).stderr
    assert out.read_bytes() == before
    model.reply = lambda request: "<think>Caf</think>é, I think"
    model.requests.clear()
    run(*command)
    assert len(model.requests) == {1: 2 + 4, 3: 4}[limit]


@pytest.mark.parametrize("usual", [0.1, 0.5, 0.7, 0.9])
def test_a_model_that_samples_is_not_taken_for_another(dataset, usual):
    rng = random.Random(0)
    rows = [row for config in ("city-512", "lines-512") for row in jsonl_rows(dataset, config)]
    source = SimpleNamespace(rows=lambda config: rows)

    def repeat(*_):
        return Reply("Yes" if rng.random() < usual else "No")

    def saved():
        return SimpleNamespace(status="scored", opening=repeat().text, max_tokens=1)

    assert sum(has_changed(source, [(row, saved()) for row in rows], repeat) for _ in range(1000)) <= 2


def test_only_failed_rows_are_asked_again(dataset, options, model, out):
    model.reply = lambda request: failure(400, "Busy") if len(model.requests) == 2 else "x"
    assert "1 x HTTP 400: Busy" in invoke("run", dataset, *options).stderr
    assert "1 row to ask, 5 saved already" in run("run", dataset, *options)
    assert "0 rows to ask" in run("run", dataset, *options)
    assert (len(model.requests), len(set(answered(out)))) == (7, 6)


@pytest.mark.parametrize(("kept", "again"), [(3, 2), (60, 2), (-30, 1), (-1, 0)])
def test_a_torn_last_line_is_mended(dataset, options, model, out, kept, again):
    run("run", dataset, *options, "--limit", 1)
    out.write_bytes(out.read_bytes()[:kept])
    run("run", dataset, *options)
    assert len(answered(out)) == len(set(answered(out))) == 6
    assert len(model.requests) == 6 + again


@pytest.mark.parametrize(
    "change", [["--model", "other"], ["--completion"], ["--max-tokens", 9], ["--extra", '{"seed": 1}']]
)
def test_models_and_settings_are_not_mixed(dataset, options, out, change):
    run("run", dataset, *options, "--limit", 1)
    before = out.read_bytes()
    assert change[0].removeprefix("--") in refusal("run", dataset, *options, *change)
    assert out.read_bytes() == before


def test_shared_rows_carry_over_to_another_version_and_others_are_refused(dataset, options, model, tmp_path):
    run("run", dataset, *options)
    other = build(tmp_path / "other", lengths=[512], version="2.0.0", seed=5)
    assert "tiny@2.0.0 has no row with that hash" in refusal("run", other, *options)
    larger = build(tmp_path / "larger", lengths=[512], version="1.1.0", samples=4)
    assert "2 rows to ask, 6 saved already" in run("run", larger, *options)
    assert len(model.requests) == 8


@pytest.mark.parametrize("content", [b"my notes", b'{"id": "a", "response": "b"}\n', b'{"id": "a', b"\0\0"])
def test_somebody_elses_file_is_left_alone(dataset, options, out, content):
    out.write_bytes(content)
    assert "was not written by `hayrick run`" in refusal("run", dataset, *options)
    assert out.read_bytes() == content


def test_a_damaged_line_is_named(dataset, options, out):
    run("run", dataset, *options, "--limit", 1)
    out.write_bytes(damaged := out.read_bytes().replace(b"\n", b"\n{oops\n", 1))
    assert "Line 2" in refusal("run", dataset, *options)
    assert out.read_bytes() == damaged


@contextmanager
def held_at_third_request(dataset, options, model):
    reached, release = threading.Event(), threading.Event()

    def reply(request):
        if len(model.requests) == 3:
            reached.set()
            release.wait()
        return "x"

    model.reply = reply
    # A shell starts background jobs, the tests perhaps among them, with SIGINT ignored.
    start = "import signal as s, hayrick.cli as c; s.signal(s.SIGINT, s.default_int_handler); c.main()"
    command = [sys.executable, "-c", start, "run", *map(str, [dataset, *options])]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert reached.wait(120)
            yield process, release
        finally:
            process.kill()
            release.set()


def interrupt(process):
    process.send_signal(signal.SIGINT)
    assert any("Ctrl-C again" in line for line in process.stderr)


@posix
def test_ctrl_c_saves_the_reply_under_way_and_asks_no_more(dataset, options, model, out):
    with held_at_third_request(dataset, options, model) as (process, release):
        interrupt(process)
        release.set()
        assert process.wait(120) == 130
    assert len(answered(out)) == len(model.requests) == 3
    run("run", dataset, *options)
    assert len(set(answered(out))) == len(model.requests) == 6


@posix
def test_a_second_ctrl_c_does_not_wait(dataset, options, model, out):
    with held_at_third_request(dataset, options, model) as (process, _):
        interrupt(process)
        process.send_signal(signal.SIGINT)
        assert process.wait(120) > 0
        assert "Traceback" not in process.stderr.read()
    assert len(answered(out)) == 2


def test_a_run_excludes_another_until_it_is_killed(dataset, options, model, out):
    with held_at_third_request(dataset, options, model) as (process, _):
        assert "Another run is writing" in refusal("run", dataset, *options)
        process.kill()
        process.wait(120)
    assert "4 rows to ask, 2 saved already" in run("run", dataset, *options)
    assert len(answered(out)) == len(set(answered(out))) == 6
