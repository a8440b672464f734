"""An OpenAI-compatible server on the loopback interface, whose replies come from a function.

with MockModel(lambda request: "42") as model:
    ...  # Ask model.url, then look at model.requests.
"""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Request:
    path: str
    body: dict
    headers: dict
    """With names in lower case."""
    query: str = ""

    @property
    def chat(self):
        return self.path.endswith("/chat/completions")

    @property
    def prompt(self):
        """The last message, or the text to complete."""
        prompt = self.body["messages"][-1]["content"] if self.chat else self.body["prompt"]
        if isinstance(prompt, list):
            return "".join(part["text"] if isinstance(part, dict) else part for part in prompt)
        return prompt

    @property
    def budget(self):
        return self.body.get("max_tokens", self.body.get("max_completion_tokens"))


@dataclass
class Answer:
    text: str | None
    finish_reason: str = "stop"
    prompt_tokens: int | None = None
    """By default one for two characters: never so few that the prompt seems truncated."""
    reasoning: str | None = None
    usage: dict = field(default_factory=dict)
    """Further fields of `usage`, or other values for its own."""
    model: str | None = None
    """By default the one that was asked for."""


@dataclass
class Raw:
    """Any HTTP reply. With status 0 the connection is dropped."""

    status: int
    body: object = b""
    content_type: str = "application/json"
    headers: dict = field(default_factory=lambda: {"Retry-After-Ms": "1"})


def events(*chunks):
    """A stream of these objects, as they are."""
    texts = [chunk if isinstance(chunk, str) else json.dumps(chunk, ensure_ascii=False) for chunk in chunks]
    content = "".join(f"data: {text}\n\n" for text in texts)
    return Raw(200, content.encode(errors="backslashreplace"), "text/event-stream")


def failure(status, message="It went wrong", **fields):
    return Raw(status, {"error": {"message": message, **fields}})


class MockModel:
    """`reply` gets a Request, in a thread of its own, and returns a string, an Answer or a Raw.

    The first two are streamed where the request asks for that, unless `streams` is False.
    """

    def __init__(self, reply, streams=True):
        self.reply = reply
        self.streams = streams
        self.requests = []
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.model = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        path, _, query = self.path.partition("?")
        if path not in ("/v1/chat/completions", "/v1/completions"):
            self._send(failure(404, "Not Found"))
            return
        request = Request(path, body, {name.lower(): value for name, value in self.headers.items()}, query)
        self.server.model.requests.append(request)
        reply = self.server.model.reply(request)
        if not isinstance(reply, Raw):
            whole = _completion(request, reply if isinstance(reply, Answer) else Answer(reply))
            streamed = self.server.model.streams and body.get("stream")
            reply = events(*_chunks(request, whole), "[DONE]") if streamed else Raw(200, whole)
        self._send(reply)

    def _send(self, reply):
        if not reply.status:
            return
        content = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
        with suppress(ConnectionError):  # The client may have given up.
            self.send_response(reply.status)
            self.send_header("Content-Type", reply.content_type)
            self.send_header("Content-Length", str(len(content)))
            for name, value in reply.headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(content)

    def log_message(self, *_):
        pass


def _completion(request, answer):
    said = (
        {"message": {"role": "assistant", "content": answer.text}} if request.chat else {"text": answer.text}
    )
    if answer.reasoning:
        said["message"]["reasoning_content"] = answer.reasoning
    read = len(request.prompt) // 2 if answer.prompt_tokens is None else answer.prompt_tokens
    written = len((answer.text or "").split()) + len((answer.reasoning or "").split())
    if answer.finish_reason == "length":
        written = request.budget
    written = answer.usage.get("completion_tokens", written)
    usage = {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}
    return {
        "id": "mock",
        "object": "chat.completion" if request.chat else "text_completion",
        "created": 0,
        "model": answer.model or request.body.get("model"),
        "choices": [{"index": 0, "finish_reason": answer.finish_reason, "logprobs": None, **said}],
        "usage": usage | answer.usage,
    }


def _chunks(request, whole):
    """A completion as a stream: any reasoning, the text in two halves, the reason, and the usage if asked."""
    [choice] = whole["choices"]
    message = choice.get("message", {})
    text = message.get("content") or choice.get("text") or ""
    halves = [text[: len(text) // 2], text[len(text) // 2 :]]
    if request.chat:
        deltas = [{**message, "content": None}, *({"content": half} for half in halves if half), {}]
        parts = [{"delta": delta} for delta in deltas]
    else:
        parts = [{"text": half} for half in [*halves, ""]]
    parts[-1]["finish_reason"] = choice["finish_reason"]
    kind = "chat.completion.chunk" if request.chat else "text_completion"
    frame = {**whole, "object": kind, "usage": None}
    for part in parts:
        yield {**frame, "choices": [{"index": 0, "finish_reason": None, **part}]}
    if request.body.get("stream_options", {}).get("include_usage"):
        yield {**frame, "choices": [], "usage": whole["usage"]}
