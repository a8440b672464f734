"""The client against what real servers send: their streams, their refusals and their limits."""

import json
import threading
import time

import pytest

from hayrick import ServerError
from hayrick.predictions.prediction import Usage
from hayrick.running.asking.refusals import (
    BudgetRefused,
    Busy,
    Filtered,
    PassingFault,
    RequestFailed,
    TooLong,
)
from hayrick.running.asking.replies import ReplyReader
from hayrick.running.client import Server
from mock_model import Answer, MockModel, Raw, events, failure


@pytest.fixture(scope="module")
def listening():
    with MockModel(None) as model:
        yield model


@pytest.fixture
def model(listening):
    listening.requests.clear()
    listening.streams = True
    return listening


@pytest.fixture(scope="module")
def shared_client(listening):
    """Making a client loads the system's certificates, which is slow."""
    return Server(listening.url, "m").client()


@pytest.fixture
def notes():
    return []


@pytest.fixture
def server(model, notes, shared_client, monkeypatch):
    monkeypatch.setattr(Server, "client", lambda self: shared_client)
    return Server(model.url, "m", retries=1, notify=notes.append)


def delta(finish_reason=None, **fields):
    return {"choices": [{"index": 0, "delta": fields, "finish_reason": finish_reason}]}


def whole(message, **fields):
    return Raw(200, {"choices": [{"message": message, "finish_reason": "stop"}], **fields})


@pytest.mark.parametrize("streams", [True, False])
def test_a_reply_is_the_same_streamed_or_whole(server, model, streams):
    details = {
        "prompt_tokens_details": {"cached_tokens": 4},
        "completion_tokens_details": {"reasoning_tokens": 2},
    }
    model.reply = lambda request: Answer("It is\u2028 42 😀", "stop", 9, "Hm, so", details, "other")
    model.streams = streams
    reply = server.ask("?", max_tokens=50)
    assert (reply.text, reply.reasoning, reply.model) == ("It is\u2028 42 😀", "Hm, so", "other")
    assert reply.usage == Usage(prompt_tokens=9, completion_tokens=6, cached_tokens=4, reasoning_tokens=2)
    assert (reply.timings.first_token is not None) == streams
    assert reply.timings.total > 0


def test_a_stream_may_arrive_in_any_pieces_with_comments_and_carriage_returns():
    chunks = [{"choices": []}, delta(reasoning="Hm"), delta(content="Caf"), delta("stop", content="é")]
    content = b": keep-alive\n\n" + events(*chunks).body.replace(b"\n", b"\r\n")
    reply = ReplyReader(timeout=60).read(bytes([byte]) for byte in content)
    assert (reply.text, reply.reasoning, reply.finish_reason) == ("Café", "Hm", "stop")


def test_keep_alive_lines_do_not_outlast_the_timeout():
    with pytest.raises(TimeoutError):
        ReplyReader(timeout=0.01).read(iter(lambda: b": keep-alive\n\n", None))


def test_reasoning_is_found_in_parts_and_in_the_total(server, model):
    parts = [
        {"type": "thinking", "thinking": [{"type": "text", "text": "Hm"}]},
        {"type": "text", "text": "42"},
    ]
    usage = {"prompt_tokens": 10, "completion_tokens": 1, "total_tokens": 311}
    model.reply = lambda request: whole({"content": parts}, usage=usage)
    reply = server.ask("?", max_tokens=50)
    assert (reply.text, reply.reasoning, reply.usage.reasoning_tokens) == ("42", "Hm", 300)


@pytest.mark.parametrize(
    "broken",
    [
        Answer("It is", "abort"),
        Answer("", "error"),
        Raw(200, {"error": {"message": "Upstream fell over", "code": 502}}),
        Raw(200, {"object": "error", "message": "Engine died"}),
        Raw(200, {"choices": [{"message": {"content": "4"}, "error": {"message": "Lost"}}]}),
        events(delta(content="It is"), {"error": {"message": "Overloaded"}}),
        events(delta(content="It is")),
        events(delta(content="It is"), '{"choi'),
        events("[DONE]"),
        Raw(200, b""),
    ],
)
def test_a_fault_inside_a_reply_of_status_200_is_retried_and_then_fails(server, model, broken):
    replies = [broken, "42", broken, broken]
    model.reply = lambda request: replies.pop(0)
    assert server.ask("?", max_tokens=5).text == "42"
    with pytest.raises(PassingFault):
        server.ask("?", max_tokens=5)
    assert not replies


@pytest.mark.parametrize(
    ("message", "window"),
    [
        ("request (2031 tokens) exceeds the available context size (1536 tokens), try increasing it", 1536),
        ("This model's maximum context length is 4096 tokens. However, you requested 4357 tokens", 4096),
        ("'max_tokens' is too large: 8192. This model's maximum context length is 65536 tokens", 65536),
        ("The input (281421 tokens) is longer than the model's context length (204800 tokens).", 204800),
        ("Requested token count exceeds the model's maximum context length of 32768 tokens.", 32768),
        ("prompt is too long: 213462 tokens > 200000 maximum", 200000),
        ("The input token count (134123) exceeds the maximum number of tokens allowed (131072).", 131072),
        ("This model's maximum prompt length is 131072 but the request contains 537812 tokens", 131072),
        ("Input tokens exceed the configured limit of 272000 tokens.", None),
        ("Context size has been exceeded.", None),
        ("<400> InternalError.Algo.InvalidParameter: Range of input length should be [1, 30720]", 30720),
        ("Input validation error: `inputs` must have less than 4096 tokens. Given: 5000", 4096),
        ("Prompt exceeds max length", None),
        ("You passed 8193 input tokens. However, the model's context length is only 8192 tokens.", 8192),
        ("The prompt has 9,000 tokens, but the configured context size is 8,192 tokens", 8192),
    ],
)
def test_a_prompt_that_cannot_fit_is_known_by_each_servers_words(server, model, message, window):
    model.reply = lambda request: failure(400, message)
    with pytest.raises(TooLong) as refusal:
        server.ask("?", max_tokens=5)
    assert refusal.value.window == window


@pytest.mark.parametrize(
    ("reply", "kind"),
    [
        (failure(429, "Too many input tokens: the limit per minute is exceeded"), Busy),
        (failure(500, "context deadline exceeded"), PassingFault),
        (failure(500, "rpc error: context canceled after max retries, context lost"), PassingFault),
        (failure(400, "The response was filtered", code="content_filter"), Filtered),
        (failure(403, "Your input needs moderation", metadata={"reasons": ["violence"]}), Filtered),
        (failure(400, "max_tokens is too large: 32768. This model supports at most 16384"), BudgetRefused),
        (failure(400, "Roles must alternate"), RequestFailed),
        (Raw(413, b"<html>Request Entity Too Large</html>"), TooLong),
    ],
)
def test_other_refusals_are_told_apart(server, model, notes, reply, kind):
    model.reply = lambda request: reply
    with pytest.raises(RequestFailed) as refusal:
        server.ask("?", max_tokens=5)
    assert type(refusal.value) is kind
    assert not notes or kind is Busy


@pytest.mark.parametrize("status", [429, 413])
def test_a_request_over_the_limit_of_a_minute_is_not_tried_again(server, model, status):
    said = "Request too large for m on tokens per min (TPM): Limit 30000, Requested 32560."
    model.reply = lambda request: failure(status, said)
    with pytest.raises(TooLong, match="Limit 30000") as refusal:
        server.ask("?", max_tokens=5)
    assert (len(model.requests), refusal.value.window) == (1, 30000)


@pytest.mark.parametrize("status", [429, 503, 529])
def test_a_busy_server_that_names_no_time_is_given_over_a_minute(server, model, monkeypatch, status):
    pauses = []
    monkeypatch.setattr(time, "sleep", pauses.append)
    model.reply = lambda request: Raw(status, {"error": "Overloaded"}, headers={})
    with pytest.raises(Busy):
        server.ask("?", max_tokens=5)
    assert 60 < sum(pauses) < 130


REFUSALS = {
    "max_tokens": failure(400, "'max_tokens' is not supported. Use 'max_completion_tokens' instead."),
    "temperature": failure(400, "Only the default (1) is supported.", param="temperature"),
    "stream": failure(400, "Your organization must be verified to stream this model."),
    "stream_options": Raw(
        422,
        {"detail": [{"loc": ["body", "stream_options"], "msg": "Extra inputs", "input": {"temperature": 0}}]},
    ),
}


@pytest.mark.parametrize("refused", [*([name] for name in REFUSALS), list(REFUSALS)])
def test_a_refused_field_is_changed_once_and_the_budget_is_kept(server, model, notes, refused):
    model.reply = lambda request: next((REFUSALS[name] for name in refused if name in request.body), "42")
    assert server.ask("?", max_tokens=77).text == "42"
    asked = len(model.requests)
    reply = server.ask("?", max_tokens=77)
    assert len(model.requests) == asked + 1
    assert (model.requests[-1].budget, reply.max_tokens, reply.usage.prompt_tokens) == (77, 77, None)
    assert reply.temperature == (None if "temperature" in refused else 0)
    assert refused[0] in notes[0]


def test_an_error_that_quotes_the_request_changes_no_field_that_has_worked(server, model, notes):
    model.reply = lambda request: "42" if len(model.requests) == 1 else failure(400, json.dumps(request.body))
    server.ask("?", max_tokens=5)
    with pytest.raises(RequestFailed):
        server.ask("?", max_tokens=5)
    assert (len(model.requests), notes) == (2, [])


def test_a_limit_that_lasts_for_hours_is_not_waited_for(server, model):
    model.reply = lambda request: Raw(429, {"error": "Requests per day"}, headers={"Retry-After": "7200"})
    with pytest.raises(ServerError, match="120 minutes"):
        server.ask("Hello", max_tokens=5)
    assert len(model.requests) == 1


def test_a_refused_extra_field_is_the_users_to_change(model):
    model.reply = lambda request: failure(400, 'Unknown name "top_k": Cannot find field.')
    with pytest.raises(ServerError, match='extra field "top_k"'):
        Server(model.url, "m", extra={"top_k": 1}).ask("?", max_tokens=5)


def test_counts_are_worth_more_than_a_stream_unless_a_proxy_needs_it(server, model):
    def reply(request):
        if request.body.get("stream"):
            return events(delta("stop", content="42"), "[DONE]")
        return "42" if request.prompt == "short" else Raw(504, b"<html>Gateway Time-out</html>")

    model.reply = reply
    counts = [server.ask(prompt, max_tokens=5).usage.prompt_tokens for prompt in ["short", "short", "long"]]
    assert counts == [2, 2, None]


@pytest.mark.parametrize("in_stream", [False, True])
def test_slots_that_share_a_cache_get_fewer_requests_at_a_time(server, model, notes, in_stream):
    error = {"error": {"code": 500, "message": "Context size has been exceeded."}}
    together = threading.Barrier(4, timeout=60)
    under_way = []

    def reply(request):
        under_way.append(request)
        try:
            if len(model.requests) <= 4:
                together.wait()
                return events(error) if in_stream else Raw(500, error)
            threading.Event().wait(0.01)
            return "42" if len(under_way) == 1 else Raw(500, error)
        finally:
            under_way.remove(request)

    model.reply = reply
    server.retries = 0
    texts = []
    threads = [
        threading.Thread(target=lambda: texts.append(server.ask("?", max_tokens=5).text)) for _ in range(4)
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert texts == ["42"] * 4
    assert server.throttle.seats < 4 and "share one cache" in notes[0]
