"""One model behind an OpenAI-compatible server, asked through the official client."""

import json
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from hayrick.errors import HayrickError, ServerError
from hayrick.phrases import cut_short

if TYPE_CHECKING:
    import openai

KEY_VARIABLE = "OPENAI_API_KEY"
_OWN_FIELDS = ("model", "messages", "prompt", "stream")
_LONGEST_MESSAGE = 400
_URL_CURE = "Check the URL: most end in /v1, as in http://127.0.0.1:8000/v1."


class RequestFailed(Exception):
    """This prompt got no reply. Another may."""


@dataclass(frozen=True, slots=True)
class Usage:
    """As the server counted; None where it did not say."""

    prompt_tokens: int | None = None
    completion_tokens: int | None = None


@dataclass(frozen=True, slots=True)
class Reply:
    text: str
    finish_reason: str | None
    usage: Usage


class Server:
    """Threads may share one. The key is read from `key_variable`, else from OPENAI_API_KEY if that is set."""

    def __init__(
        self,
        base_url: str,
        model: str,
        timeout: float = 600,
        retries: int = 3,
        key_variable: str | None = None,
    ) -> None:
        try:
            import openai
        except ImportError:
            raise HayrickError("Asking a model needs the openai library: pip install 'openai>=2'") from None
        self.base_url = _checked_url(base_url)
        self.model = model
        self._timeout = timeout
        self._key_variable = key_variable or KEY_VARIABLE
        self._key = _read_key(self._key_variable, required=key_variable is not None)
        self._client = openai.OpenAI(
            base_url=self.base_url,
            api_key=self._key or "none",  # The client insists on one, and a local server ignores it.
            timeout=openai.Timeout(timeout, connect=min(timeout, 10)),
            max_retries=retries,
        )

    def ask(
        self,
        prompt: str,
        *,
        max_tokens: int,
        completion: bool = False,
        extra: Mapping[str, Any] | None = None,
    ) -> Reply:
        """Ask at temperature 0. `extra` adds or replaces request fields, and with None removes one.

        Raises RequestFailed where this prompt failed, and HayrickError where every prompt would.
        """
        import openai

        check_extra(extra := extra or {})
        body: dict[str, Any] = {"model": self.model, "temperature": 0}
        body |= {"prompt": prompt} if completion else {"messages": [{"role": "user", "content": prompt}]}
        # Only OpenAI's own chat models need the newer name, and many servers ignore it.
        newer = not completion and _is_openai(self.base_url)
        if "max_completion_tokens" not in extra:
            body["max_completion_tokens" if newer else "max_tokens"] = max_tokens
        body = {name: value for name, value in {**body, **extra}.items() if value is not None}
        path = "/completions" if completion else "/chat/completions"
        try:
            content = self._client.post(path, cast_to=bytes, body=body)
        except openai.APIStatusError as error:
            raise self._refusal(error, path) from None
        except openai.APIError as error:
            cause = self._quote(error.__cause__ or error)
            # By name, as older versions of the client use another HTTP library.
            if type(error.__cause__).__name__ in ("ConnectError", "ConnectTimeout"):
                raise ServerError(
                    f"Cannot connect to {self.base_url}: {cause}. Check that the server is up, and the URL."
                ) from None
            if isinstance(error, openai.APITimeoutError):
                raise RequestFailed(f"No reply within {self._timeout:g} s") from None
            raise RequestFailed(f"The connection broke: {cause}") from None
        return self._read(content, completion)

    def _read(self, content: bytes, completion: bool) -> Reply:
        text = content.decode(errors="replace")
        if text.lstrip().startswith("<"):
            raise ServerError(f"{self.base_url} answers with a web page. {_URL_CURE}")
        try:
            data = json.loads(text)
            choice = data["choices"][0]
            said = choice["text"] if completion else _said(choice["message"])
            reason = choice.get("finish_reason")
            usage = data.get("usage") or {}
            counts = [usage.get(name) for name in ("prompt_tokens", "completion_tokens")]
        except (ValueError, LookupError, TypeError, AttributeError):
            raise RequestFailed(f"The reply is not a completion: {self._quote(text)}") from None
        # A reasoning model has no content until it has done thinking.
        if said is None and reason in ("length", "stop"):
            said = ""
        if not isinstance(said, str) or reason == "error":
            raise RequestFailed(f"The reply holds no answer (finish_reason: {self._quote(reason)})")
        return Reply(
            _encodable(said),
            _encodable(reason) if isinstance(reason, str) else None,
            Usage(*(count if isinstance(count, int) else None for count in counts)),
        )

    def _refusal(self, error: "openai.APIStatusError", path: str) -> Exception:
        status = error.status_code
        body = error.body if isinstance(error.body, dict) else {}
        said = self._quote(body.get("message") or body.get("detail") or error.body or error.message)
        fault = f"{self.base_url}{path} answered {status}: {said.rstrip('.')}."
        # A 403 that gives reasons is a moderator's, about this prompt.
        if status == 401 or (status == 403 and "metadata" not in body):
            cure = "Check the key in" if self._key else "Put your key in"
            return ServerError(f"{fault} {cure} the environment variable {self._key_variable}.")
        if status in (404, 405) or error.code == "model_not_found" or _is_about_the_model(status, said):
            return ServerError(f"{fault} Is the model called {self.model!r} there? {_URL_CURE}")
        if status == 402 or error.code == "insufficient_quota":
            return ServerError(f"{fault} Check the account's credit.")
        if error.code in ("unsupported_parameter", "unsupported_value", "unknown_parameter"):
            field = json.dumps({self._quote(error.param or "FIELD"): None})
            return ServerError(f"{fault} To leave the field out of a run: --extra '{field}'")
        return RequestFailed(f"HTTP {status}: {said}")

    def _quote(self, said: object) -> str:
        """A server's words, fit to print and to save: some echo the key, or the whole prompt."""
        text = str(said).replace(self._key, "[key]") if self._key else str(said)
        text = " ".join("".join(c if c.isprintable() else " " for c in text[: 4 * _LONGEST_MESSAGE]).split())
        return cut_short(text, _LONGEST_MESSAGE, "...")


def check_extra(extra: Mapping[str, Any]) -> None:
    if taken := [name for name in _OWN_FIELDS if name in extra]:
        raise HayrickError(f"Hayrick decides the request field {taken[0]!r}. Leave it out of the extra ones.")


def _said(message: dict[str, Any]) -> object:
    content = message.get("content")
    if isinstance(content, list):
        return "".join(part["text"] for part in content if part.get("type") == "text")
    return message.get("refusal") if content is None else content


def _encodable(text: str) -> str:
    """A reply cut between the halves of a surrogate pair could not be saved as UTF-8."""
    return re.sub("[\ud800-\udfff]", "\ufffd", text)


def _is_about_the_model(status: int, said: str) -> bool:
    pattern = r"server is pinned to|invalid model|unknown model|not a valid model"
    return status == 400 and re.search(pattern, said, re.IGNORECASE) is not None


def _is_openai(url: str) -> bool:
    return (urlsplit(url).hostname or "").endswith((".openai.com", ".openai.azure.com"))


def _checked_url(url: str) -> str:
    try:
        parts = urlsplit(url)
        sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and url.isprintable()
    except ValueError:
        sound = False
    if "@" in url.partition("://")[2].partition("/")[0]:
        raise HayrickError(f"The server's URL holds a password. Put the key in {KEY_VARIABLE} instead.")
    if not sound:
        raise HayrickError(f"{url!r} is not a server's URL. Give one such as http://127.0.0.1:8000/v1.")
    return url.rstrip("/")


def _read_key(variable: str, required: bool) -> str:
    key = os.environ.get(variable, "").strip()
    if required and not key:
        # Its name is not repeated, as it may be the key itself, given by mistake.
        raise HayrickError("The environment variable named for the key is not set. Give a name, not the key.")
    if not (key.isascii() and key.isprintable()):
        raise HayrickError(f"{variable} holds characters that no key has. Set it again.")
    return key
