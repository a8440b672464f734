"""A server's reply, put together from a stream of events or from one JSON object."""

import json
import re
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from hayrick.predictions.prediction import Usage, usual_finish_reason
from hayrick.running.asking.refusals import PassingFault, Refusal, RequestFailed

_LARGEST_REPLY = 2**28
NEARLY_ALL = 0.9  # A count may leave out marks, such as those around reasoning.
_EVENT_STARTS = (b"data:", b"error:", b"event:", b"id:", b"retry:", b":")


@dataclass(frozen=True, slots=True)
class Timings:
    """Seconds since the request was sent. Only a stream shows when its first token came."""

    first_token: float | None = None
    total: float | None = None


@dataclass(frozen=True, slots=True)
class Reply:
    text: str
    finish_reason: str | None = None
    usage: Usage = field(default_factory=Usage)
    reasoning: str | None = None
    """What the server sent apart from the text."""
    model: str | None = None
    """The server's name for the model."""
    timings: Timings = field(default_factory=Timings)
    max_tokens: int | None = None
    temperature: float | None = None
    """This and `max_tokens` are as the request had them."""

    @property
    def ended_on_budget(self) -> bool:
        return self.finish_reason == "length"

    @property
    def written_tokens(self) -> int | None:
        """With the reasoning, which some servers count apart."""
        written = self.usage.completion_tokens or 0
        reasoning = self.usage.reasoning_tokens or 0
        return (written + reasoning if reasoning > written else written) or None

    @property
    def ended_on_window(self) -> bool:
        """Whether it was stopped before its budget was spent, so that a larger one cannot help."""
        if not (self.ended_on_budget and self.written_tokens and self.max_tokens):
            return False
        return self.written_tokens + (self.usage.reasoning_tokens or 0) < NEARLY_ALL * self.max_tokens - 1

    @property
    def filtered(self) -> bool:
        return usual_finish_reason(self.finish_reason) == "content_filter"


class NotACompletion(RequestFailed):
    """The server answered, with something else. The argument is what it sent."""


class ReplyReader:
    """Reads one reply. The body shows whether it is a stream, as a server may ignore what was asked for."""

    def __init__(self, timeout: float) -> None:
        self.streamed = False
        self._timeout = timeout
        self._start = time.monotonic()
        self._last_news = self._start
        self._first_token: float | None = None
        self._text: list[str] = []
        self._reasoning: list[str] = []
        self._has_choice = False
        self._finish_reason: str | None = None
        self._model: str | None = None
        self._usage = Usage()

    def read(self, chunks: Iterable[bytes]) -> Reply:
        """Raises Refusal for an error in the body, TimeoutError, and RequestFailed for anything unsound."""
        lines = self._lines(chunks)
        first = next((line for line in lines if line.strip()), b"").removeprefix(b"\xef\xbb\xbf")
        self.streamed = first.startswith(_EVENT_STARTS)
        if self.streamed:
            self._read_events(chain([first], lines))
        else:
            body = b"\n".join([first, *lines])
            self._take(body)
            if not self._has_choice:
                raise NotACompletion(body.decode(errors="replace"))
        if usual_finish_reason(self._finish_reason) in ("abort", "error"):
            raise PassingFault(f"The server broke off the reply (finish_reason: {self._finish_reason!r:.60})")
        is_empty = not "".join([*self._text, *self._reasoning]).strip()
        if is_empty and self._finish_reason in ("stop", None) and self._usage.prompt_tokens is None:
            raise PassingFault("The reply holds neither text nor token counts")
        return Reply(
            text=encodable("".join(self._text)),
            finish_reason=self._finish_reason,
            usage=self._usage,
            reasoning=encodable("".join(self._reasoning)) or None,
            model=self._model,
            timings=Timings(self._first_token, self._elapsed()),
        )

    def _lines(self, chunks: Iterable[bytes]) -> Iterator[bytes]:
        # Split as bytes: the HTTP libraries also split at U+2028, which JSON may hold unescaped.
        begun = bytearray()
        size = 0
        for chunk in chunks:
            size += len(chunk)
            if size > _LARGEST_REPLY:
                raise RequestFailed("The reply does not end")
            # A proxy's keep-alive lines must not hold a dead request open.
            if time.monotonic() - self._last_news > self._timeout:
                raise TimeoutError
            begun += chunk
            if b"\n" in chunk:
                *lines, begun = begun.split(b"\n")
                yield from map(bytes, lines)
        yield bytes(begun)

    def _read_events(self, lines: Iterable[bytes]) -> None:
        for line in lines:
            name, _, data = line.strip().partition(b":")
            if name == b"error":  # Older llama.cpp.
                raise Refusal.of(200, _parse(data))
            if name != b"data" or not data:
                continue
            if data.strip() == b"[DONE]":
                break
            self._last_news = time.monotonic()
            try:
                self._take(data)
            except NotACompletion:
                raise PassingFault("The stream holds a damaged event") from None
        if not self._finish_reason:
            raise PassingFault("The stream ended before the reply did")

    def _take(self, content: bytes) -> None:
        data = _parse(content)
        if isinstance(data, list) and data:
            data = data[0]
        try:
            if data.get("error") or data.get("object") == "error":
                raise Refusal.of(200, data)
            for choice in data.get("choices") or ():
                if not choice.get("index"):
                    self._take_choice(choice)
            if data.get("usage"):
                self._usage = _usage(data["usage"], data.get("timings") or {})
            if data.get("model") and isinstance(data["model"], str):
                self._model = encodable(data["model"])
        except (LookupError, TypeError, AttributeError):
            raise NotACompletion(content.decode(errors="replace")) from None

    def _take_choice(self, choice: dict[str, Any]) -> None:
        if choice.get("error"):
            raise Refusal.of(200, choice["error"])
        message = choice.get("delta") or choice.get("message") or {}
        content = message.get("content") or message.get("refusal") or choice.get("text")
        # Some servers send the same reasoning under both names.
        reasoning = message.get("reasoning_content") or message.get("reasoning")
        self._text.append(_texts(content, "text"))
        self._reasoning.append(_texts(reasoning, "text"))
        if isinstance(content, list):
            self._reasoning.append(_texts(content, "thinking"))
        if self.streamed and self._first_token is None and (content or reasoning):
            self._first_token = self._elapsed()
        reason = choice.get("finish_reason")
        if reason and isinstance(reason, str):
            was_stopped = usual_finish_reason(reason) in ("length", "model_length")
            self._finish_reason = "length" if was_stopped else encodable(reason)
        if content is not None or reasoning or reason or message.get("content") == "":
            self._has_choice = True

    def _elapsed(self) -> float:
        return round(time.monotonic() - self._start, 3)


def _parse(content: bytes) -> Any:
    text = content.decode(errors="replace")
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text


def _texts(content: Any, kind: str) -> str:
    """A text, or the parts of one kind from a list of parts."""
    if isinstance(content, str):
        return content
    return "".join(_texts(part[kind], "text") for part in content or () if part.get("type") == kind)


def _usage(usage: dict[str, Any], timings: dict[str, Any]) -> Usage:
    prompt = _count(usage.get("prompt_tokens"))
    written = _count(usage.get("completion_tokens"))
    cached = _count(
        (usage.get("prompt_tokens_details") or {}).get("cached_tokens"),
        usage.get("prompt_cache_hit_tokens"),
        usage.get("cache_read_input_tokens"),
        usage.get("cached_tokens"),
        timings.get("cache_n"),
    )
    reasoning = _count(
        (usage.get("completion_tokens_details") or {}).get("reasoning_tokens"), usage.get("reasoning_tokens")
    )
    total = _count(usage.get("total_tokens"))
    if reasoning is None and total and prompt and not cached:
        # Gemini's reasoning shows only in the total.
        reasoning = _count(total - prompt - (written or 0)) or None
    # Some servers report 0 where they do not count.
    return Usage(prompt if cached else prompt or None, written, cached, reasoning)


def _count(*values: Any) -> int | None:
    """The first value that is a count."""
    return next((value for value in values if isinstance(value, int) and 0 <= value < 2**53), None)


def encodable(text: str) -> str:
    """Join the halves of surrogate pairs, and replace lone ones, which could not be saved as UTF-8."""
    if not re.search("[\ud800-\udfff]", text):
        return text
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
