"""Saying why a request to the Hub failed, and repeating those that its client does not repeat itself."""

import logging
import math
import os
import re
import time
from collections.abc import Callable
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from json import JSONDecodeError
from typing import TypeVar

from huggingface_hub import get_token
from huggingface_hub.errors import (
    HfHubHTTPError,
    OfflineModeIsEnabled,
    RepositoryNotFoundError,
    RevisionNotFoundError,
)
from huggingface_hub.utils import httpx, parse_ratelimit_headers  # type: ignore[attr-defined]

from hayrick.errors import HayrickError, ServerError

T = TypeVar("T")

TRIES = 5
_PASSING = {408, 429, 500, 502, 503, 504}
_TIMED_OUT = {408, 504}
_LONGEST_WAIT = 600
_LOG_IN = "Log in with `hf auth login`, or set HF_TOKEN."
_CHECK_THE_NAME = f"Check the name and the revision. Is it private or gated? {_LOG_IN}"
_CURES = {401: _LOG_IN, 403: "Use a token that has this permission, and check the account's quota."}

_log = logging.getLogger("hayrick.hub")


class HubError(ServerError):
    """A request that failed for good. It has no status if no answer came."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status
        self.is_missing_file = False
        """Whether the repo and the revision are there, and only the file is not."""


class TooSlowError(HubError):
    """A request that timed out, and that its sender can make smaller."""


def timeout() -> float:
    """How long the Hub may stay silent. It gives itself 60 s for a commit."""
    return _seconds("HAYRICK_HUB_TIMEOUT", 90) or 90


def retrying(doing: str, request: Callable[[], T], tries: int = TRIES, *, can_shrink: bool = False) -> T:
    """`doing` completes "Cannot ...". `request` must be safe to repeat after a lost reply.

    With `can_shrink`, a timeout is not waited out again: it raises `TooSlowError` at once.
    """
    attempt = 0
    while True:
        attempt += 1
        try:
            return request()
        except OfflineModeIsEnabled:
            raise HubError(f"Cannot {doing}: HF_HUB_OFFLINE is set. Unset it.") from None
        except (httpx.HTTPError, httpx.InvalidURL, OSError, RuntimeError, ValueError) as error:
            # The client wraps the errors of transfers, and reads an error page of card validation as JSON.
            is_wrapper = isinstance(error, RuntimeError | FileNotFoundError) and error.__cause__
            cause = error.__cause__ if is_wrapper and error.__cause__ else error
            response = cause.response if isinstance(cause, HfHubHTTPError) else None
            status = None if response is None else response.status_code
            passing = status in _PASSING or _is_network_fault(cause)
            wait = max(_asked_wait(response), _seconds("HAYRICK_HUB_WAIT", 1) * 2 ** (attempt - 1))
            reason = _reason(cause)
            if can_shrink and (isinstance(cause, httpx.TimeoutException) or status in _TIMED_OUT):
                raise TooSlowError(f"Cannot {doing}: {reason}.", status) from None
            if not passing:
                raise _refusal(f"Cannot {doing}: {reason}.", status, cause) from None
            client_gave_up = isinstance(error, FileNotFoundError)  # After several tries of its own.
            if attempt >= tries or client_gave_up or wait > _LONGEST_WAIT:
                cure = "Check the network and HF_ENDPOINT, and run" if status is None else "Run"
                when = f"in {math.ceil(wait / 60)} minutes" if wait > _LONGEST_WAIT else "later"
                raise HubError(f"Cannot {doing}: {reason}. {cure} it again {when}.", status) from None
            _log.warning("Cannot %s yet: %s. Trying again in %.0f s.", doing, reason, wait)
            time.sleep(wait)


def _refusal(message: str, status: int | None, cause: BaseException) -> HubError:
    lacks_repo = isinstance(cause, RepositoryNotFoundError | RevisionNotFoundError)
    cure = _CHECK_THE_NAME if lacks_repo else _CURES.get(status or 0, "")
    error = HubError(f"{message} {cure}".strip(), status)
    error.is_missing_file = status == 404 and not lacks_repo
    return error


def _is_network_fault(error: BaseException) -> bool:
    if isinstance(error, httpx.UnsupportedProtocol | httpx.LocalProtocolError):
        return False
    return isinstance(error, httpx.TransportError | JSONDecodeError)


def _asked_wait(response: httpx.Response | None) -> float:
    if response is None:
        return 0
    limit = parse_ratelimit_headers(response.headers)
    if response.status_code == 429 and limit and limit.remaining == 0:
        return limit.reset_in_seconds
    value = response.headers.get("Retry-After", "0")
    try:
        if value.isdecimal():
            return int(value)
        return (parsedate_to_datetime(value) - datetime.now(UTC)).total_seconds()
    except (TypeError, ValueError):
        return 0


def _reason(error: BaseException) -> str:
    if isinstance(error, HfHubHTTPError):
        text = f"the Hub answered {error.response.status_code}"
        text += f" ({error.server_message})" if error.server_message else ""
    elif isinstance(error, httpx.TimeoutException):
        text = f"the Hub was silent for {timeout():g} s"
    elif isinstance(error, JSONDecodeError):
        text = "the Hub's answer was not JSON"
    else:
        text = str(error) or type(error).__name__
    token = get_token()
    text = text.replace(token, "[token]") if token else text
    # A signed link is as good as a token.
    return " ".join(re.sub(r"(https?://[^\s?]+)\?\S+", r"\1", text).split()).rstrip(".")[:500]


def _seconds(variable: str, default: float) -> float:
    text = os.environ.get(variable) or str(default)
    if not re.fullmatch(r"[0-9]{1,6}(\.[0-9]+)?", text):
        raise HayrickError(f"{variable} must be a number of seconds, not {text!r}.")
    return float(text)
