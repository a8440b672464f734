"""One model behind an OpenAI-compatible server, asked through the official client."""

import json
import logging
import random
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from hayrick.errors import HayrickError, ServerError
from hayrick.phrases import counted, cut_short
from hayrick.predictions.prediction import Usage
from hayrick.running.asking.credentials import Credentials, masked
from hayrick.running.asking.dialect import BUDGET_FIELDS, Dialect
from hayrick.running.asking.refusals import Busy, Crowded, PassingFault, Refusal, RequestFailed, TooLong
from hayrick.running.asking.replies import NotACompletion, Reply, ReplyReader
from hayrick.running.asking.throttle import Throttle

if TYPE_CHECKING:
    import openai

Prompt = str | Sequence[Mapping[str, Any]]
"""A text, or chat messages."""

_LOG = logging.getLogger("hayrick")
_LONGEST_MESSAGE = 400
_LONGEST_PAUSE = 120
_FRUITLESS_WAITS = 10
_URL_CURE = "Check the URL: most end in /v1, as in http://127.0.0.1:8000/v1."


class _Unreachable(PassingFault):
    """No connection was made."""


class Server:
    """A model on a server, and how to ask it. Threads may share one.

        server = Server("http://127.0.0.1:8000/v1", "ORG/MODEL", extra={"reasoning_effort": "low"})
        server.ask("What is 2 + 2?", max_tokens=100).text

    It streams, retries passing faults, leaves out or renames the fields that the server refuses, and sends
    fewer requests at a time to a server that is busy. It tells `notify` of each such change; by default
    that logs a warning.

    The key is read from `key_variable`; for OpenAI or OPENAI_BASE_URL, by default from OPENAI_API_KEY.
    `timeout` is the longest silence, in seconds. `extra` adds or replaces request fields, and with None
    removes one. `max_tokens` fixes the answer budget, which a run or a judge otherwise raises as needed.
    """

    def __init__(
        self,
        base_url: str,
        model: str,
        timeout: float = 600,
        retries: int = 3,
        key_variable: str | None = None,
        *,
        extra: Mapping[str, Any] | None = None,
        max_tokens: int | None = None,
        concurrency: int = 4,
        stream: bool = True,
        notify: Callable[[str], None] = _LOG.warning,
    ) -> None:
        if concurrency < 1:
            raise HayrickError("The concurrency is at least 1.")
        self.base_url = _checked_url(base_url)
        self.model = model
        self.extra = dict(extra or {})
        self.max_tokens = max_tokens
        self.concurrency = concurrency
        self.throttle = Throttle(concurrency)
        self._timeout = timeout
        self.retries = retries
        self._credentials = Credentials(base_url, key_variable, self.extra)
        self.masked_extra: dict[str, Any] = masked(self.extra, self._credentials.key)
        self._notify = notify
        self._noted: set[str] = set()
        self._dialect = Dialect(self.note, self.extra, _is_openai(self.base_url), stream)
        self._client: openai.OpenAI | None = None
        self._lock = threading.Lock()

    def client(self) -> "openai.OpenAI":
        """The official client, made on first use, so that a run can be planned without the library."""
        try:
            import openai
        except ImportError:
            raise HayrickError("Asking a model needs the openai library: pip install 'openai>=2'") from None
        key = self._credentials.key or "none"  # The client insists on one, and a local server ignores it.
        withheld: dict[str, Any] = dict.fromkeys(self._credentials.withheld_headers, openai.Omit())
        with self._lock:
            self._client = self._client or openai.OpenAI(
                base_url=self.base_url,
                api_key=key,
                default_headers={**withheld, "Authorization": f"Bearer {key}"} if withheld else None,
                default_query=self._credentials.query,
                timeout=openai.Timeout(self._timeout, connect=min(self._timeout, 10)),
                max_retries=0,  # It would not retry a fault in mid-stream.
            )
            return self._client

    def note(self, text: str, topic: str | None = None) -> None:
        """Tell the user, once for each topic or text."""
        with self._lock:
            if (topic or text) in self._noted:
                return
            self._noted.add(topic or text)
        self._notify(text)

    def ask(self, prompt: Prompt, *, max_tokens: int, completion: bool = False) -> Reply:
        """Ask at temperature 0. With `completion`, the text is continued, with no chat template.

        A last message of the assistant's is continued too, if the server can do that.
        Raises RequestFailed where this prompt failed, and HayrickError where every prompt would.
        """
        failures = 0
        waits = 0
        with self.throttle.seat():
            while True:
                company = self.throttle.company()
                replies = self.throttle.replies
                headers: dict[str, str] = {}
                try:
                    return self._ask_adapting(prompt, max_tokens, completion, headers)
                except Busy as refusal:
                    if (asked := _retry_after(headers) or 0) > _FRUITLESS_WAITS * _LONGEST_PAUSE:
                        raise ServerError(
                            f"{refusal} The server asks for a wait of {asked / 60:,.0f} minutes. Resume then."
                        ) from None
                    if waits >= _FRUITLESS_WAITS:
                        raise
                    self.note("The server is busy or limits the rate, so requests wait their turn.")
                    time.sleep(_pause(waits, headers, first=0.1))
                    self.throttle.make_room(company, for_good=False)
                    # A wait in which another request got through is only this one's place in the queue.
                    waits = waits + 1 if self.throttle.replies == replies else 0
                except PassingFault as fault:
                    if isinstance(fault, Crowded) and self.throttle.make_room(company, for_good=True):
                        at_a_time = counted(self.throttle.seats, "request")
                        self.note(f"The server's slots share one cache, so it gets {at_a_time} at a time.")
                        continue
                    if failures >= self.retries:
                        raise self._given_up(fault) from None
                    time.sleep(_pause(failures, headers, first=0.5))
                    failures += 1

    def _ask_adapting(
        self, prompt: Prompt, max_tokens: int, completion: bool, headers: dict[str, str]
    ) -> Reply:
        """Ask until the server takes the request's fields. `headers` receives those of its answer."""
        path = "/completions" if completion else "/chat/completions"
        turns = [{"role": "user", "content": prompt}] if isinstance(prompt, str) else list(prompt)
        subject = {"prompt": prompt} if completion else {"messages": turns}
        prefill = not completion and turns[-1]["role"] == "assistant"
        while True:
            fields = self._dialect.fields(max_tokens, completion, prefill)
            try:
                reply = self._post(path, {"model": self.model, **subject, **fields}, headers)
            except Refusal as refusal:
                if not refusal.out_of_budget:
                    self._adapt_or_raise(refusal, path, fields)
                    continue
                reply = Reply("", "length")
            self.throttle.count_reply()
            self._dialect.accept(fields)
            lacks_counts = reply.timings.first_token is not None and reply.usage == Usage()
            if lacks_counts and "stream" in fields and not reply.filtered and self._dialect.stop_streaming():
                continue
            budget = next((fields[name] for name in BUDGET_FIELDS if name in fields), None)
            if budget and reply.usage.completion_tokens == budget and reply.finish_reason in ("stop", None):
                reply = replace(reply, finish_reason="length")  # Some servers say "stop" whatever happened.
            return replace(reply, max_tokens=budget, temperature=fields.get("temperature"))

    def _post(self, path: str, body: dict[str, Any], headers: dict[str, str]) -> Reply:
        client = self.client()
        import openai

        reader = ReplyReader(self._timeout)
        try:
            stream = client.post(
                path, cast_to=object, body=body, stream=True, stream_cls=openai.Stream[object]
            )
            with closing(stream.response) as response:
                headers.update(response.headers)
                reply = reader.read(response.iter_bytes())
        except openai.APIStatusError as error:
            headers.update(error.response.headers)
            raise Refusal.of(error.status_code, error.body) from None
        except NotACompletion as error:
            if str(error).lstrip().startswith("<"):
                raise ServerError(f"{self.base_url} answers with a web page. {_URL_CURE}") from None
            raise PassingFault(f"The reply is not a completion: {self._quote(error)}") from None
        except PassingFault as fault:
            raise PassingFault(self._quote(fault)) from None
        except Exception as error:
            raise self._connection_fault(error) from None
        hide = self._credentials.hide
        return replace(
            reply,
            text=hide(reply.text),
            reasoning=reply.reasoning and hide(reply.reasoning),
            model=reply.model and hide(reply.model),
            finish_reason=reply.finish_reason and hide(reply.finish_reason),
        )

    def _connection_fault(self, error: Exception) -> Exception:
        """The fault that an error of the HTTP library stands for. Any other error is returned as it is."""
        cause = error.__cause__ if type(error).__module__.startswith("openai") else None
        cause = cause or error
        # By name, as older versions of the client use another HTTP library.
        kinds = {kind.__name__ for kind in (*type(error).__mro__, *type(cause).__mro__)}
        if kinds & {"ConnectError", "ConnectTimeout"}:
            return _Unreachable(self._quote(cause))
        if kinds & {"TimeoutException", "TimeoutError"}:
            return PassingFault(f"No reply within {self._timeout:g} s")
        if kinds & {"APIError", "HTTPError", "OSError"}:
            return PassingFault(f"The connection broke: {self._quote(cause)}")
        return error

    def _adapt_or_raise(self, refusal: Refusal, path: str, fields: Mapping[str, Any]) -> None:
        said = self._quote(refusal.message)
        fault = f"{self.base_url}{path} answered {refusal.status}: {said.rstrip('.')}."
        if refusal.no_credit:
            raise ServerError(f"{fault} Check the account's credit.")
        if refusal.bad_key:
            raise ServerError(f"{fault} {self._credentials.cure}")
        if refusal.unknown_model:
            raise ServerError(f"{fault} Is the model called {self.model!r} there? {_URL_CURE}")
        failure = refusal.failure(f"HTTP {refusal.status}: {said}")
        if type(failure) not in (RequestFailed, PassingFault):
            raise failure
        if self._dialect.adapt(refusal, fields):
            return
        if blamed := [name for name in self._dialect.doubted(refusal, fields) if name in self.extra]:
            raise ServerError(f"{fault} Change the extra field {json.dumps(blamed[0])}, or leave it out.")
        raise failure

    def _given_up(self, fault: PassingFault) -> Exception:
        if isinstance(fault, _Unreachable):
            return ServerError(
                f"Cannot connect to {self.base_url}: {fault}. Check that the server is up, and the URL."
            )
        if isinstance(fault, Crowded):  # It overflows the cache on its own.
            return TooLong(str(fault))
        return fault

    def _quote(self, said: object) -> str:
        """A server's words, fit to print and to save: some echo the key, or the whole prompt."""
        text = self._credentials.hide(str(said), shortest=4)
        text = " ".join("".join(c if c.isprintable() else " " for c in text[: 4 * _LONGEST_MESSAGE]).split())
        return cut_short(text, _LONGEST_MESSAGE, "...")


def _pause(attempt: int, headers: Mapping[str, str], first: float) -> float:
    """Seconds until the next attempt: what the server asks for, or else `first`, and twice that each time."""
    first = min(_retry_after(headers) or first, _LONGEST_PAUSE)
    return min(first * 2.0**attempt, max(first, 60)) * random.uniform(1, 1.25)


def _retry_after(headers: Mapping[str, str]) -> float | None:
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        with suppress(KeyError, ValueError):
            if (seconds := float(headers[name]) * unit) > 0:
                return seconds
    return None


def _is_openai(url: str) -> bool:
    return (urlsplit(url).hostname or "").endswith((".openai.com", ".openai.azure.com"))


def _checked_url(url: str) -> str:
    """The URL without its query, which may hold a key."""
    url = url.partition("?")[0]
    try:
        parts = urlsplit(url)
        sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and url.isprintable()
    except ValueError:
        sound = False
    if "@" in url.split("://", 1)[-1].partition("/")[0]:
        raise HayrickError("The server's URL holds a password. Name a variable that holds it with --key-env.")
    if not sound:
        raise HayrickError(f"{url!r} is not a server's URL. Give one such as http://127.0.0.1:8000/v1.")
    return url.rstrip("/")
