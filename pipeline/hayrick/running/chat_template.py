"""A model's chat template, found and rendered as transformers does it."""

import json
from collections.abc import Callable, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any, NoReturn

from jinja2 import TemplateError, nodes
from jinja2.ext import Extension, loopcontrols
from jinja2.parser import Parser
from jinja2.sandbox import ImmutableSandboxedEnvironment

from hayrick.dataset.formats import Message
from hayrick.errors import HayrickError
from hayrick.text.decoding import read_text
from hayrick.text.hub_files import fetch_file
from hayrick.text.tokenizer import TokenizerSource

_CURE = "To count without the template, add --completion."

Render = Callable[[Sequence[Message]], str]


class _Generation(Extension):
    """`{% generation %}` marks the assistant's part for training, and changes no text."""

    tags = {"generation"}  # noqa: RUF012

    def parse(self, parser: Parser) -> nodes.Node:
        line = next(parser.stream).lineno
        return nodes.Scope(parser.parse_statements(("name:endgeneration",), drop_needle=True), lineno=line)


def find_template(source: TokenizerSource) -> Render | None:
    """What turns chat messages into the model's prompt, if the model has a template."""
    config = _settings(source, "tokenizer_config.json")
    text = _beside(source, "chat_template.jinja") or config.get("chat_template")
    text = text or _settings(source, "chat_template.json").get("chat_template")
    if not text:
        return None
    if isinstance(text, list):
        text = next(
            (t.get("template") for t in text if isinstance(t, dict) and t.get("name") == "default"), None
        )
    if not isinstance(text, str):
        raise HayrickError(f"{source.name} has no default chat template. {_CURE}")
    tokens = {
        name: token.get("content") if isinstance(token, dict) else token
        for name, token in (_settings(source, "special_tokens_map.json") | config).items()
        if name.endswith("_token") and isinstance(token, str | dict)
    }
    return _renderer(text, tokens, source.name)


def _renderer(text: str, tokens: dict[str, Any], name: str) -> Render:
    environment = ImmutableSandboxedEnvironment(
        trim_blocks=True, lstrip_blocks=True, extensions=[_Generation, loopcontrols]
    )
    environment.filters["tojson"] = lambda value, **options: json.dumps(
        value, **{"ensure_ascii": False, **options}
    )
    environment.globals |= {"raise_exception": _refuse, "strftime_now": datetime.now().strftime}
    try:
        template = environment.from_string(text)
    except (TemplateError, RecursionError) as error:
        raise HayrickError(f"Cannot read the chat template of {name}: {error}. {_CURE}") from None

    def render(messages: Sequence[Message]) -> str:
        try:
            prompt = template.render(
                messages=messages, tools=None, documents=None, add_generation_prompt=True, **tokens
            )
        except Exception as error:  # A template is a program, and may raise anything.
            raise HayrickError(f"The chat template of {name} failed: {error}. {_CURE}") from None
        # Or everything would seem to fit.
        if len(prompt) < sum(len(message["content"]) for message in messages) // 2:
            raise HayrickError(f"The chat template of {name} leaves the message out. {_CURE}")
        return prompt

    return render


def _refuse(message: str) -> NoReturn:
    raise TemplateError(message)


def _settings(source: TokenizerSource, name: str) -> dict[str, Any]:
    try:
        settings = json.loads(_beside(source, name) or "{}")
    except (ValueError, RecursionError):
        settings = None
    if not isinstance(settings, dict):
        raise HayrickError(f"{name} of {source.name} is not a JSON object. {_CURE}")
    return settings


def _beside(source: TokenizerSource, name: str) -> str | None:
    """A file of the tokenizer's folder, or of its commit on the Hub."""
    path = Path(source.path).with_name(name)
    if path.is_file():
        return read_text(path)
    if source.local or source.is_tiktoken:
        return None
    repo, _, commit = source.name.partition("@")
    fetched = fetch_file(repo, name, commit)
    return read_text(fetched) if fetched else None
