import json
import socket
import sys
import threading

import pytest

from hayrick.running.asking.refusals import RequestFailed
from hayrick.running.client import Server
from mock_model import Answer, MockModel, Raw, events, failure
from tiny_project import build, invoke, jsonl_rows, refusal, run

KEY = "sk-made-up-for-this-test"
SHORTEST_FIRST = ["city-512", "lines-512", "city-1k", "lines-1k"]
STREAMING = {"stream": True, "stream_options": {"include_usage": True}}


@pytest.fixture(scope="module")
def dataset(tmp_path_factory):
    return build(tmp_path_factory.mktemp("run"))


@pytest.fixture
def rows(dataset):
    return [row for config in SHORTEST_FIRST for row in jsonl_rows(dataset, config)]


@pytest.fixture
def model(rows, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    answers = {row["input"]: row["answer"] for row in rows}
    with MockModel(lambda request: answers.get(request.prompt, "I wonder")) as model:
        yield model


@pytest.fixture
def out(tmp_path):
    return tmp_path / "replies.jsonl"


@pytest.fixture
def command(dataset, model, out):
    return ["run", dataset, "--base-url", model.url, "--model", "m", "--out", out, "--concurrency", 1]


@pytest.fixture
def one_row(command):
    return [*command, "--only", "city-512", "--limit", 1]


def lines(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def test_every_row_is_asked_whole_and_saved_with_its_hash(command, dataset, model, rows, out):
    printed = run(*command)
    assert f"{sum(row['prompt_tokens'] for row in rows):,} prompt tokens" in printed.splitlines()[0]
    for row, request, line in zip(rows, model.requests, lines(out), strict=True):
        messages = [{"role": "user", "content": row["input"]}]
        budget = row["max_new_tokens"]
        assert request.body == {
            "model": "m",
            "temperature": 0,
            "messages": messages,
            "max_tokens": budget,
            **STREAMING,
        }
        assert (line["id"], line["row_hash"], line["response"]) == (row["id"], row["row_hash"], row["answer"])
        assert (line["status"], line["model"], line["dataset"]) == ("scored", "m", "tiny@1.0.0")
        assert line["usage"]["prompt_tokens"] == len(row["input"]) // 2
    assert "100.0%" in run("score", dataset, out)


def test_a_completion_ends_in_the_prefix_and_takes_extra_fields(one_row, model, rows):
    run(*one_row, "--completion", "--max-tokens", 999, "--extra", '{"seed": 7, "temperature": null}')
    prompt = f"{rows[0]['input']}\n{rows[0]['answer_prefix']}"
    assert [r.body for r in model.requests] == [
        {"model": "m", "prompt": prompt, "max_tokens": 999, "seed": 7, **STREAMING}
    ]


def test_the_limit_is_per_config_and_a_dry_run_sends_nothing(command, model, out):
    assert "4 rows to ask" in run(*command, "--limit", 1, "--dry-run")
    assert not model.requests and not out.exists()
    run(*command, "--limit", 1)
    assert [line["id"].partition("/")[0] for line in lines(out)] == SHORTEST_FIRST


def test_requests_overlap_up_to_the_concurrency(command, model, out):
    together, slots = threading.Barrier(3, timeout=60), threading.Semaphore(3)

    def reply(request):
        if not slots.acquire(blocking=False):
            return failure(400, "Too many at once")
        together.wait()
        slots.release()
        return "x"

    model.reply = reply
    run(*command, "--concurrency", 3)
    assert len({line["id"] for line in lines(out)}) == len(model.requests) == 12


@pytest.mark.parametrize(
    ("reply", "status", "response"),
    [
        (Answer("42", prompt_tokens=50), "truncated", "42"),
        (Answer("", "length"), "cut_off", ""),
        (Answer(None, "length"), "cut_off", ""),
        (Answer("<think>Let me", "length"), "cut_off", "<think>Let me"),
        (Answer("42 \ud83d"), "scored", "42 \ufffd"),
        (Answer("It is 4", "length"), "cut_off", "It is 4"),
        (Answer(""), "scored", ""),
        (Raw(200, {"choices": [{"message": {"content": ""}, "finish_reason": "stop"}]}), "failed", None),
        (events({"choices": [{"delta": {"content": "It is"}}]}, "[DONE]"), "failed", None),
        (Raw(200, {"choices": [{"message": {"content": [{"type": "text", "text": "42"}]}}]}), "scored", "42"),
        (Answer(None, "content_filter"), "filtered", None),
        (failure(400, "The prompt is too long"), "too_long", None),
        (Raw(200, {"choices": []}), "failed", None),
        (Raw(200, b"not JSON"), "failed", None),
        (Raw(0), "failed", None),
    ],
)
def test_replies_that_are_not_wrong_answers_are_marked(one_row, model, out, reply, status, response):
    model.reply = lambda request: reply
    result = invoke(*one_row, "--retries", 0)
    [line] = lines(out)
    assert (line["status"], line["response"], "error" in line) == (status, response, response is None)
    assert result.exit_code == (response is None)
    assert (
        status == "scored"
        or f"1 row {status.replace('too_long', 'cannot fit').replace('_', ' ')}" in result.output
    )


def test_a_passing_fault_is_retried(one_row, model, out):
    replies = [failure(429), failure(503), "42"]
    model.reply = lambda request: replies.pop(0)
    run(*one_row)
    assert [line["response"] for line in lines(out)] == ["42"]


@pytest.mark.parametrize(
    ("reply", "cure"),
    [
        (failure(401, f"Bad key {KEY}"), "Check the key in the environment variable MY_KEY"),
        (failure(404, "No such model"), "Is the model called 'm'"),
        (Raw(400, [{"error": {"code": 400, "message": "API key not valid."}}]), "Check the key"),
        (failure(400, "Your credit balance is too low to access the Anthropic API."), "account's credit"),
        (failure(429, code="insufficient_quota"), "account's credit"),
        (Raw(200, b"<html>"), "web page"),
    ],
)
def test_a_fault_that_every_row_would_meet_stops_the_run(command, model, out, monkeypatch, reply, cure):
    monkeypatch.setenv("MY_KEY", KEY)
    model.reply = lambda request: reply
    result = invoke(*command, "--key-env", "MY_KEY")
    assert result.exit_code == 1 and cure in result.stderr and KEY not in result.output
    assert [request.headers["authorization"] for request in model.requests] == [f"Bearer {KEY}"]
    assert not out.exists()


@pytest.fixture
def openais(monkeypatch):
    """All that OpenAI's client takes from the environment and sends."""
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", f"{KEY}-{name}")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"X-Gateway: {KEY}\nauthorization: Bearer {KEY}")


@pytest.mark.parametrize("name", ["run", "check", "score"])
def test_openais_credentials_go_to_no_other_server(command, dataset, model, out, openais, monkeypatch, name):
    monkeypatch.setenv("OPENAI_BASE_URL", f"{model.url}/elsewhere")
    words = [name, *command[1:]]
    if name == "score":
        row = jsonl_rows(dataset, "city-512")[0]
        out.write_text(json.dumps({"id": row["id"], "response": "?"}))
        words = [name, dataset, out, "--judge", "m", "--judge-url", model.url]
    model.reply = lambda request: failure(401)
    assert "--key-env" in invoke(*words).stderr
    assert model.requests and KEY not in str(model.requests)


def test_they_go_to_openai_base_url_and_a_named_key_goes_alone(one_row, model, out, openais, monkeypatch):
    run(*one_row, "--key-env", "OPENAI_API_KEY")
    assert [value for value in model.requests[0].headers.values() if KEY in value] == [
        f"Bearer {KEY}-API_KEY"
    ]
    out.unlink()
    monkeypatch.delenv("OPENAI_CUSTOM_HEADERS")
    monkeypatch.setenv("OPENAI_BASE_URL", f"{model.url}/")
    run(*one_row)
    sent = model.requests[-1].headers
    assert (sent["authorization"], sent["openai-project"]) == (f"Bearer {KEY}-API_KEY", f"{KEY}-PROJECT_ID")


@pytest.mark.parametrize("status", [200, 400, 401])
def test_no_key_is_saved_or_printed(one_row, model, out, monkeypatch, status):
    def reply(request):
        said = f"{request.headers['authorization']} {request.query} {request.body['auth']}"
        return Answer(said, reasoning=said, model=said) if status == 200 else failure(status, said)

    model.reply = reply
    monkeypatch.setenv("MY_KEY", "made-up-1")
    words = [*one_row, "--key-env", "MY_KEY", "--base-url", f"{model.url}?code=made-up-2"]
    words += ["--extra", '{"auth": {"api_keys": ["made-up-3"]}, "user": "made-up-1"}']
    printed = invoke(*words).output + invoke(*words).output
    assert all(f"made-up-{n}" in str(model.requests[0]) for n in (1, 2, 3))
    seen = printed + (out.read_text() if out.exists() else "")
    assert "Bearer [key] code=[key]" in seen and "made-up" not in seen
    assert status != 200 or "0 rows to ask" in printed


def continuing(rows, echoes=False):
    """A model whose server lets it go on with its turn."""
    answers = {row["input"]: row["answer"] for row in rows}

    def reply(request):
        asked, begun = (turn["content"] for turn in request.body["messages"])
        text = (begun if echoes else "") + " " + answers.get(asked, "17, 18")
        return Answer(text, "length", len(asked) // 2)

    return reply


@pytest.mark.parametrize("echoes", [False, True])
def test_a_prefill_opens_the_turn_and_keeps_the_rows_budget(command, dataset, model, rows, out, echoes):
    model.reply = continuing(rows, echoes)
    run(*command, "--prefill")
    asked = [request for request in model.requests if request.budget != 16]  # Probes have that budget.
    for row, request, line in zip(rows, asked, lines(out), strict=True):
        assert request.body["messages"][-1] == {"role": "assistant", "content": row["answer_prefix"]}
        assert (request.body["continue_final_message"], request.body["add_generation_prompt"]) == (
            True,
            False,
        )
        assert (request.budget, line["response"]) == (row["max_new_tokens"], f" {row['answer']}")
    assert "100.0%" in run("score", dataset, out)
    assert "--prefill on" in refusal(*command)


@pytest.mark.parametrize(("added", "cause"), [(0, "ignores"), (6, "ignores"), (None, "refuses"), (1, None)])
def test_a_server_that_drops_closes_or_refuses_the_turn_is_noticed(one_row, model, out, added, cause):
    def reply(request):
        is_prefilled = request.body["messages"][-1]["role"] == "assistant"
        if is_prefilled and added is None:
            return failure(400, "The conversation must end with a user message.")
        return Answer("Hello!", prompt_tokens=400 + (added if is_prefilled else 0))

    model.reply = reply
    result = invoke(*one_row, "--prefill")
    assert (result.exit_code, out.exists()) == ((1, False) if cause else (0, True))
    assert not cause or f"The server {cause} a prefill" in result.stderr


def test_a_server_that_is_down_is_named(command):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unheard.getsockname()[1]}/v1"
        assert f"Cannot connect to {url}" in invoke(*command, "--base-url", url, "--retries", 0).stderr


def test_a_silent_server_fails_the_row(model):
    over = threading.Event()
    model.reply = lambda request: over.wait() and "late"
    with pytest.raises(RequestFailed, match="No reply within"):
        Server(model.url, "m", timeout=0.3, retries=0).ask("?", max_tokens=1)
    over.set()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--base-url", ""], "is not a server's URL"),
        (["--base-url", "me:made-up@127.0.0.1/v1"], "holds a password"),
        (["--prefill", "--completion"], "--prefill is for a chat model"),
        (["--extra", "[1]"], "JSON object"),
        (["--extra", '{"model": "other"}'], "'model'"),
        (["--key-env", "HAYRICK_UNSET"], "is not set"),
    ],
)
def test_bad_options_are_refused_before_any_request(command, model, monkeypatch, words, cause):
    monkeypatch.setenv("OPENAI_BASE_URL", model.url)
    assert cause in refusal(*command, *words)
    assert not model.requests


def test_the_missing_extra_is_named(command, monkeypatch):
    monkeypatch.setitem(sys.modules, "openai", None)
    assert "pip install 'openai" in refusal(*command)
