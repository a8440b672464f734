"""Which credentials a server may get, and keeping them out of files and messages."""

import os
import re
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import parse_qsl, quote_plus, urlsplit

from hayrick.errors import HayrickError

KEY_VARIABLE = "OPENAI_API_KEY"
MASK = "[key]"

_SECRET_NAME = re.compile(
    r"key|secret|pass|pwd|auth|bearer|cookie|jwt|credential|signature|(?<!eos_)(?<!bos_)token$", re.IGNORECASE
)
_SECRET_START = re.compile(r"(sk-|hf_|gsk_|AIza|Bearer )\S{8}")
_SHORTEST_REAL_KEY = 8  # A placeholder such as "none" may also be a reply.


class Credentials:
    """What one server is sent to let us in. OpenAI's go only to OpenAI, or to OPENAI_BASE_URL."""

    def __init__(self, url: str, key_variable: str | None, extra: Mapping[str, Any]) -> None:
        base_url, _, query = url.partition("?")
        self._is_openais = _is_openais(base_url)
        self._variable = key_variable or (KEY_VARIABLE if self._is_openais else None)
        self.key = _read_key(self._variable, required=key_variable is not None) if self._variable else ""
        self.query = dict(parse_qsl(query))
        in_query = [value for name, value in self.query.items() if "version" not in name]
        secrets = {self.key, *in_query, *map(quote_plus, in_query), *_secrets_in(extra)}
        self._secrets = sorted(filter(None, secrets), key=len, reverse=True)

    @property
    def withheld_headers(self) -> list[str]:
        """Those that OpenAI's client would fill from the environment, and this server must not get."""
        if self._is_openais:
            return []
        custom = os.environ.get("OPENAI_CUSTOM_HEADERS", "").splitlines()
        return ["OpenAI-Organization", "OpenAI-Project", *(line.partition(":")[0].strip() for line in custom)]

    @property
    def cure(self) -> str:
        """What to do if the server does not let us in."""
        if self._variable is None:
            return (
                "Name the variable that holds its key, with --key-env (a judge: --judge-key-env; "
                f"Python: key_variable). Unless named, {KEY_VARIABLE} goes only to OpenAI or OPENAI_BASE_URL."
            )
        return f"{'Check the' if self.key else 'Put your'} key in the environment variable {self._variable}."

    def hide(self, text: str, shortest: int = _SHORTEST_REAL_KEY) -> str:
        """The text without any secret of that length or more."""
        for secret in self._secrets:
            if len(secret) >= shortest:
                text = text.replace(secret, MASK)
        return text


def masked(fields: Any, secret: str = "", name: object = "") -> Any:
    """Request fields as they may be saved: without `secret`, or a value that is named or starts as one."""
    if isinstance(fields, Mapping):
        return {name: masked(value, secret, name) for name, value in fields.items()}
    if isinstance(fields, list | tuple):
        return [masked(value, secret, name) for value in fields]
    if _is_secret(name, fields):
        return MASK
    if isinstance(fields, str) and len(secret) >= _SHORTEST_REAL_KEY:
        return fields.replace(secret, MASK)
    return fields


def _secrets_in(fields: Any, name: object = "") -> Iterator[str]:
    if isinstance(fields, Mapping):
        for name, value in fields.items():
            yield from _secrets_in(value, name)
    elif isinstance(fields, list | tuple):
        for value in fields:
            yield from _secrets_in(value, name)
    elif _is_secret(name, fields):
        yield fields.removeprefix("Bearer ")


def _is_secret(name: object, value: object) -> bool:
    return isinstance(value, str) and bool(_SECRET_NAME.search(str(name)) or _SECRET_START.match(value))


def _is_openais(base_url: str) -> bool:
    parts = urlsplit(base_url)
    if parts.scheme == "https" and f".{parts.hostname}".endswith(".api.openai.com"):
        return True
    return base_url.rstrip("/") == os.environ.get("OPENAI_BASE_URL", "").strip().rstrip("/")


def _read_key(variable: str, required: bool) -> str:
    key = os.environ.get(variable, "").strip()
    if required and not key:
        # Its name is not repeated, as it may be the key itself, given by mistake.
        raise HayrickError("The environment variable named for the key is not set. Give a name, not the key.")
    if not (key.isascii() and key.isprintable()):
        raise HayrickError(f"{variable} holds characters that no key has. Set it again.")
    return key
