"""JSON data as readable YAML. Written here, as a dataset's files should not change with a library's taste."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

_WIDTH = 100
_LONGEST_SIMPLE_KEY = 1000
_PLAIN = re.compile(r"[^\W\d_][\w./@-]*( [\w./@-]+)*|[0-9]+[kM]|[0-9]+\.[0-9]+\.[0-9]+")
# Other YAML readers would not take these for texts.
_RESERVED = {"null", "true", "false", "yes", "no", "on", "off", "y", "n"}


def dump_recipe(resolved: Mapping[str, Any]) -> str:
    return "".join(f"{line}\n" for key, value in resolved.items() for line in entry_lines(key, value))


def entry_lines(key: str, value: Any, indent: str = "") -> Iterator[str]:
    head = f"{indent}{_scalar(key)}:"
    inner = f"{indent}  "
    if len(head) > _LONGEST_SIMPLE_KEY:
        yield f"{indent}? {_scalar(key)}"
        head = f"{indent}:"
    if isinstance(value, dict) and value:
        yield head
        for name, item in value.items():
            yield from entry_lines(name, item, inner)
    elif isinstance(value, list) and any(isinstance(item, dict | list) for item in value):
        yield head
        for item in value:
            yield from _item_lines(item, inner)
    elif isinstance(value, list) and value and len(head) + len(inline(value)) >= _WIDTH:
        yield f"{head} ["
        yield from _wrapped([f"{_scalar(item)}," for item in value], inner)
        yield f"{inner}]"
    elif isinstance(value, str) and _suits_block(value):
        yield f"{head} {'|' if value.endswith(chr(10)) else '|-'}"
        yield from (line and inner + line for line in value.splitlines())
    else:
        yield f"{head} {inline(value)}"


def inline(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_scalar(key)}: {inline(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(inline, value))}]"
    return _scalar(value)


def _item_lines(item: Any, indent: str) -> list[str]:
    if not isinstance(item, dict) or not item:
        return [f"{indent}- {inline(item)}"]
    first, *rest = (line for key, value in item.items() for line in entry_lines(key, value, f"{indent}  "))
    return [f"{indent}- {first.lstrip()}", *rest]


def _wrapped(words: list[str], indent: str) -> list[str]:
    lines = [indent + words[0]]
    for word in words[1:]:
        if len(lines[-1]) + len(word) < _WIDTH:
            lines[-1] += f" {word}"
        else:
            lines.append(indent + word)
    return lines


def _suits_block(text: str) -> bool:
    lines = text.removesuffix("\n").split("\n")
    tidy = all(line.isprintable() and not line.endswith(" ") for line in lines)
    return len(lines) > 1 and tidy and not text[0].isspace() and lines[-1] != ""


def _scalar(value: object) -> str:
    if not isinstance(value, str):
        return json.dumps(value)
    if _PLAIN.fullmatch(value) and value.lower() not in _RESERVED:
        return value
    return "".join(map(_escaped, json.dumps(value, ensure_ascii=False)))


def _escaped(character: str) -> str:
    if character.isprintable():
        return character
    return f"\\u{ord(character):04x}" if ord(character) <= 0xFFFF else f"\\U{ord(character):08x}"
