"""Validation whose faults are told in a recipe's own terms, at the line where they were typed."""

import re
from collections.abc import Collection, Iterator
from difflib import get_close_matches
from typing import TypeVar, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from hayrick.errors import HayrickError
from hayrick.recipe.schema import DepthSpread, TaskOptions, WrittenRecipe, WrittenTask
from hayrick.recipe.source import Place, Source, shorten, show
from hayrick.variants import Variant

Model = TypeVar("Model", bound=BaseModel)

_WANTED = {
    "int": "a whole number",
    "float": "a number",
    "finite": "a number",
    "bool": "true or false",
    "string": "a text",
    "tuple": "a list, such as [a, b]",
    "list": "a list, such as [a, b]",
    "dict": "a mapping of `name: value`",
    "model": "a mapping of `key: value`",
}
_BOUNDS = {
    "greater_than": "{value} is too small; it must be above {gt:,}",
    "greater_than_equal": "{value} is too small; the least is {ge:,}",
    "less_than": "{value} is too large; it must be below {lt:,}",
    "less_than_equal": "{value} is too large; the most is {le:,}",
    "too_short": "too few entries; give at least {min_length:,}",
    "too_long": "too many entries; give at most {max_length:,}",
    "string_too_short": "the text is too short; its least length is {min_length:,}",
    "literal_error": "{value} is not one of {expected}",
}


def validate(model: type[Model], data: object, source: Source, place: Place = ()) -> Model:
    try:
        return model.model_validate(data)
    except HayrickError as error:
        raise source.fault(place, str(error)) from None
    except ValidationError as error:
        # A misspelt key is the cause of the missing one, so it is told first.
        fault = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
        steps = (*place, *fault["loc"])
        if fault["type"] == "extra_forbidden":
            raise source.fault(steps, _unknown_key(model, fault)) from None
        cause = _cause(fault)
        # A check of a whole model names the key that it is about.
        if not fault["loc"] and (named := re.match(r"`(\w+)`", cause)):
            steps = (*steps, named[1])
            cause = cause.removeprefix(f"{named[0]}: ")
        raise source.fault(steps, cause) from None


def did_you_mean(word: str, known: Collection[str]) -> str:
    return "".join(
        f" Did you mean {close}?" for close in get_close_matches(shorten(word).lower(), known, n=1)
    )


def _cause(fault: ErrorDetails) -> str:
    kind = fault["type"]
    value = fault["input"]
    context = fault.get("ctx", {})
    if kind == "value_error":
        return str(context["error"])
    if kind == "missing":
        return f"`{fault['loc'][-1]}` is missing; add it"
    if value is None:
        return "the value is empty; give one (the word null needs quotes), or remove the key"
    if kind in _BOUNDS:
        return _BOUNDS[kind].format(value=show(value), **context)
    if kind == "string_type":
        return f"expected a text, not {show(value)}; quote a text that holds `: ` or starts with {{ or ["
    if kind.endswith(("_type", "_parsing", "_number")) and (wanted := _WANTED.get(kind.partition("_")[0])):
        return f"expected {wanted}, not {show(value)}"
    return f"{fault['msg'][0].lower()}{fault['msg'][1:]}, not {show(value)}"


def _unknown_key(root: type[BaseModel], fault: ErrorDetails) -> str:
    *parents, last = fault["loc"]
    key = str(last)
    model = root
    for step in parents:
        if step == "depths":
            model = DepthSpread
        elif isinstance(step, str) and step in model.model_fields:
            model = next(_models_in(model.model_fields[step].annotation), model)
    known = list(model.model_fields)
    if issubclass(model, Variant):
        known += [*WrittenTask.model_fields, *TaskOptions.model_fields]
        if key in WrittenRecipe.model_fields:
            return "this key holds for the whole recipe; move it to the top level."
    if fault["input"] is None and re.search(r"\W", key):
        return (
            "unknown key. Put a space after a key's colon, and quotes around a text with a comma inside { }"
        )
    # A variant may take the keys of its parts as shorthands, as kamradt does `keywords`.
    inner = [
        name
        for field in model.model_fields.values()
        for part in _models_in(field.annotation)
        for name in part.model_fields
        if issubclass(model, Variant) and name != key
    ]
    return f"unknown key.{did_you_mean(key, known + inner)} The keys here are: {', '.join(sorted(known))}."


def _models_in(annotation: object) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from _models_in(argument)
