"""Why a server gave no reply, read from its status and its words.

No standard says how a refusal is worded. The patterns cover llama.cpp, vLLM, SGLang, Ollama, LM Studio and
the hosted APIs. A refusal that matches none fails its row, and a run stops if every row fails.
"""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self


class RequestFailed(Exception):
    """This prompt got no reply. Another may."""


class PassingFault(RequestFailed):
    """The same request may succeed in a moment."""


class Busy(PassingFault):
    """The server is overloaded, or the account has sent too much of late."""


class Crowded(PassingFault):
    """The requests under way share one cache, and together they overflow it."""


class Filtered(RequestFailed):
    """A content filter held back the prompt or the reply."""


class TooLong(RequestFailed):
    """The prompt and its answer budget do not fit the server's window, or the account's limit."""

    def __init__(self, message: str, window: int | None = None) -> None:
        super().__init__(message)
        self.window = window


class BudgetRefused(RequestFailed):
    """The answer budget is more than the model may write, whatever the prompt."""

    def __init__(self, message: str, numbers: Iterable[int]) -> None:
        super().__init__(message)
        self.numbers = list(numbers)
        """Those in the message, among which the limit usually is."""


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


_BAD_KEY = _any_of(r"api.key.{0,12}(not valid|invalid|expired)", r"(invalid|incorrect|valid) api.key")
_NO_CREDIT = _any_of("insufficient_quota", "credit balance", "insufficient (balance|credit|funds)")
_UNKNOWN_MODEL = _any_of("model_not_found", "server is pinned to", r"(invalid|unknown|not a valid) model\b")
_CROWDED = _any_of(
    "context size has been exceeded", "(free space|slot) in (the )?kv cache", "kv cache is full"
)
_BUSY = _any_of("overloaded", "rate.limit.(exceeded|reached|error)", "too many requests|capacity exceeded")
_FILTERED = _any_of("content.(filter|policy|management)", "flagged", "data_inspection_failed")
_OUT_OF_BUDGET = _any_of("output limit was reached")
_CONTEXT = "context.(length|size|window|limit)"
_TOO_LONG = _any_of(
    "context_length_exceeded|exceed_context_size",
    f"(exceed|longer than|larger than|greater than|max).{{0,40}}({_CONTEXT}|model.len|prompt length)",
    f"{_CONTEXT}.{{0,20}}exceed|context overflow",
    "(prompt|input|request|messages?).{0,30}too long",
    r"(input|prompt) (token|length).{0,40}exceed",
    r"reduce the length|model token limit|too many (input |prompt )?tokens|inputs\W* tokens \+",
)
# Any other wording that sets the prompt's size against a limit.
_OVER_A_LIMIT = _any_of(
    r"(?=.*\b(tokens|length)\b).*\b(prompt|inputs?|context)\b.{0,40}"
    r"(exceed|too large|(less|larger|longer) than|at most|(is|of) only|should be \[|size is)"
)
_NEVER_FITS = _any_of("request.too.large")
_OVER_THE_RATE = _any_of(r"\blimit:? (\d+)\b.{0,30}requested:? (\d+)")
_WINDOW = _any_of(
    r"\bn_ctx\W+(\d+)",
    r"(?:context (?:length|size|window|limit)|prompt length|model length|allowed(?: length)?)"
    r"(?: is| of)?(?: only)?[ (]+(\d[\d,]*\d)",
    r"> (\d+) maximum",
    r"should be \[1, (\d+)\]",
    r"less than (\d+) tokens",
)
_BUDGET_FIELD = _any_of(r"max_?(completion_|output_?|new_)?tokens")
_TOO_MUCH = _any_of(r"too (large|high|big)|at most|less than|exceed|range|maximum|greater than|[<>]")


@dataclass(frozen=True)
class Refusal(Exception):
    """An error as the server sent it, under an HTTP status or inside a reply of status 200."""

    status: int
    message: str
    details: str = ""
    """The error's other fields, such as `code`, `type` and `param`, as JSON."""

    @classmethod
    def of(cls, status: int, body: Any) -> Self:
        """Read an error's body: an object, an object under `error`, a list of one (Gemini), or plain text."""
        if isinstance(body, list) and body:
            return cls.of(status, body[0])
        if not isinstance(body, dict):
            return cls(status, str(body or "no reason given")[:4000])
        if body.get("error") and not body.get("message"):
            return cls.of(status, body["error"])
        said = body.get("message") or body.get("detail") or body
        code = body.get("code")
        if status == 200 and isinstance(code, int) and 400 <= code < 600:
            status = code
        others = {name: value for name, value in body.items() if name not in ("message", "detail")}
        return cls(status, _without_echo(said)[:4000], json.dumps(others)[:4000])

    def says(self, pattern: re.Pattern[str]) -> bool:
        return pattern.search(f"{self.message} {self.details}") is not None

    def names(self, field: str) -> bool:
        """Whether the request is refused as malformed, and this field is mentioned."""
        word = "stream(ing)?" if field == "stream" else re.escape(field)
        return self.status in (400, 422, 501) and self.says(_any_of(rf"\b{word}\b"))

    @property
    def bad_key(self) -> bool:
        # A 403 that gives reasons is a moderator's, about this prompt.
        forbidden = self.status == 403 and '"metadata"' not in self.details and not self.says(_FILTERED)
        return self.status == 401 or forbidden or self.says(_BAD_KEY)

    @property
    def no_credit(self) -> bool:
        return self.status == 402 or self.says(_NO_CREDIT)

    @property
    def unknown_model(self) -> bool:
        return self.status in (404, 405) or (self.status == 400 and self.says(_UNKNOWN_MODEL))

    @property
    def out_of_budget(self) -> bool:
        """OpenAI may answer so where reasoning took the whole budget."""
        return self.says(_OUT_OF_BUDGET)

    def failure(self, message: str) -> RequestFailed:
        """The kind of failure that this is for its own prompt."""
        if self.says(_CROWDED):
            return Crowded(message)
        ungrouped = re.sub(r"(?<=\d),(?=\d{3}\b)", "", self.message)
        rate = _OVER_THE_RATE.search(ungrouped)
        if rate and int(rate[2]) > int(rate[1]):
            return TooLong(message, int(rate[1]))  # No wait would let it through.
        if not rate and self.says(_NEVER_FITS):
            return TooLong(message, self._window())
        if self.status in (429, 503, 529) or self.says(_BUSY):  # It may speak of too many tokens.
            return Busy(message)
        if self.status == 413 or self.says(_TOO_LONG):
            return TooLong(message, self._window())
        if self.status == 403 or self.says(_FILTERED):
            return Filtered(message)
        if self.status in (400, 422) and self.says(_BUDGET_FIELD) and _TOO_MUCH.search(self.message):
            numbers = re.findall(r"\b\d{1,9}\b", ungrouped)
            return BudgetRefused(message, map(int, numbers))
        if self.status in (200, 408, 409) or self.status >= 500:
            return PassingFault(message)
        if _OVER_A_LIMIT.match(self.message):
            return TooLong(message, self._window())
        return RequestFailed(message)

    def _window(self) -> int | None:
        match = _WINDOW.search(f"{self.details} {self.message}")
        if match is None:
            return None
        return int(match[match.lastindex or 0].replace(",", "")) or None


def _without_echo(said: Any) -> str:
    """The text of an error. Pydantic's repeats the request, which would seem to blame every field."""
    if isinstance(said, dict):
        return " ".join(_without_echo(value) for name, value in said.items() if name != "input")
    if isinstance(said, list):
        return " ".join(map(_without_echo, said))
    return str(said)
