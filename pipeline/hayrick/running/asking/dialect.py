"""The request fields that a server takes, learned from its refusals."""

import threading
from collections.abc import Callable, Mapping
from typing import Any

from hayrick.errors import HayrickError
from hayrick.running.asking.refusals import Refusal

BUDGET_FIELDS = ("max_tokens", "max_completion_tokens")
_OWN_FIELDS = ("model", "messages", "prompt", "stream")
_GATEWAY_TIMEOUTS = (504, 524)
_PREFILL_FIELDS = {"continue_final_message": True, "add_generation_prompt": False}


class Dialect:
    """Threads may share one. Each change is made once, and told to `note`.

    `extra` adds or replaces fields, and with None removes one.
    """

    def __init__(
        self, note: Callable[[str], None], extra: Mapping[str, Any], newer_budget_field: bool, stream: bool
    ) -> None:
        if taken := [name for name in _OWN_FIELDS if name in extra]:
            raise HayrickError(
                f"Hayrick decides the request field {taken[0]!r}. Leave it out of the extra ones."
            )
        self._extra = extra
        self._note = note
        self._newer_budget_field = newer_budget_field
        self._refused = set() if stream else {"stream"}
        self._accepted: set[str] = set()
        self._stream_lacks_usage = False
        self._needs_stream = False
        self._lock = threading.Lock()

    def fields(self, max_tokens: int, completion: bool, prefill: bool) -> dict[str, Any]:
        """A request, but for its model and prompt."""
        with self._lock:
            fields: dict[str, Any] = {"temperature": 0}
            if prefill:
                fields |= _PREFILL_FIELDS
            if self._streams():
                fields |= {"stream": True, "stream_options": {"include_usage": True}}
            if "max_completion_tokens" not in self._extra:
                fields[self._budget_field(completion)] = max_tokens
            fields = {name: value for name, value in fields.items() if name not in self._refused}
        return {name: value for name, value in {**fields, **self._extra}.items() if value is not None}

    def accept(self, sent: Mapping[str, Any]) -> None:
        """Keep fields that got a reply, whatever later errors say: some quote the whole request."""
        with self._lock:
            self._accepted.update(sent)

    def doubted(self, refusal: Refusal, sent: Mapping[str, Any]) -> list[str]:
        """The fields that a refusal names, and that no request has got through with."""
        return [name for name in sent if name not in self._accepted and refusal.names(name)]

    def adapt(self, refusal: Refusal, sent: Mapping[str, Any]) -> bool:
        """Learn from a refusal of these fields. Returns whether the next request will differ."""
        with self._lock:
            if refusal.status in _GATEWAY_TIMEOUTS and "stream" not in sent and "stream" not in self._refused:
                self._needs_stream = True
                self._note("A proxy times out unless the reply streams, so replies stream again.")
                return True
            ours = [name for name in self.doubted(refusal, sent) if name not in self._extra]
            for name in ("stream_options", "stream", "temperature", *_PREFILL_FIELDS):
                if name in ours:
                    self._refused.add(name)
                    self._note(_LEFT_OUT.get(name, f"The server refuses {name}, so that field is left out."))
                    return True
            for name, other in (BUDGET_FIELDS, BUDGET_FIELDS[::-1]):
                if name in ours and other not in self._refused:
                    self._refused.add(name)
                    self._note(f"The server refuses {name}, so the budget is sent as {other}.")
                    return True
        return False

    def stop_streaming(self) -> bool:
        """For streams that hold no token counts. Returns False if a proxy needs them all the same."""
        with self._lock:
            self._stream_lacks_usage = True
            if not self._needs_stream:
                self._note("The server's streams hold no token counts, so replies are asked for whole.")
            return not self._needs_stream

    def _streams(self) -> bool:
        return "stream" not in self._refused and (self._needs_stream or not self._stream_lacks_usage)

    def _budget_field(self, completion: bool) -> str:
        # Only OpenAI's own chat models need the newer name, and many servers ignore it.
        older, newer = BUDGET_FIELDS
        prefers_newer = self._newer_budget_field and not completion and newer not in self._refused
        return newer if prefers_newer or older in self._refused else older


_LEFT_OUT = {
    "stream": "The server refuses to stream, so replies are asked for whole.",
    "temperature": "The server refuses temperature 0, so its own default applies, and replies may vary.",
}
