"""A small recipe to start from, with a variant's parameters as comments."""

import ast
import inspect
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from typing import Any

from pydantic import ValidationError

from hayrick.recipe.writing import entry_lines, inline
from hayrick.text.built_in import BUILT_IN
from hayrick.text.tokenizer import DEFAULT_TOKENIZER
from hayrick.variants import Variant, find_variant

_ITEMS_SHOWN = 4
_INDENT = "    "

_HEAD = """\
# {summary}
name: my-{variant}
version: 0.1.0
seed: 0
tokenizer: {tokenizer}  # or the path of a tokenizer.json
haystack: {haystack}  # or {{path: FILE_OR_FOLDER, license: ID}}
lengths: [1k, 4k]  # in tokens; k is 1024
depths: {{count: 5}}  # or a list of percentages
samples: 10  # rows per length
tasks:
  {task}:
    variant: {variant}
"""


def starter_recipe(variant_name: str) -> str:
    kind = find_variant(variant_name)
    task = kind.name.replace("-", "_")
    head = _HEAD.format(
        summary=kind.summary,
        variant=kind.name,
        task=task,
        tokenizer=DEFAULT_TOKENIZER,
        haystack=BUILT_IN,
    )
    return head + "".join(f"{_INDENT}{line}".rstrip() + "\n" for line in _parameter_lines(kind))


def _parameter_lines(kind: type[Variant]) -> Iterator[str]:
    defaults = defaults_of(kind)
    docstrings = field_docstrings(kind)
    for name, field in kind.model_fields.items():
        if name == "revision":
            continue
        yield ""
        yield from (f"## {line}" for line in textwrap.wrap(field.description or docstrings.get(name, ""), 96))
        value = defaults.get(name)
        if name in kind.file_parameters and value:
            yield from entry_lines(name, value)  # The user must bring this file, so it is no comment.
        elif isinstance(value, list) and len(value) > _ITEMS_SHOWN:
            yield f"# {name}: {inline(value[:_ITEMS_SHOWN])}  # and {len(value) - _ITEMS_SHOWN} more"
        else:
            yield from (f"# {line}" for line in entry_lines(name, value))


def field_docstrings(kind: type[Variant]) -> dict[str, str]:
    """The string under each field. pydantic could read them, but would do so at every start."""
    found = {}
    for base in reversed(kind.__mro__[: kind.__mro__.index(Variant)]):
        with suppress(OSError, TypeError):
            (definition,) = ast.parse(textwrap.dedent(inspect.getsource(base))).body
            for pair in pairwise(ast.iter_child_nodes(definition)):
                match pair:
                    case ast.AnnAssign(target=ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                        found[name] = inspect.cleandoc(text)
    return found


def defaults_of(kind: type[Variant]) -> dict[str, Any]:
    """Taken from an instance where there can be one, as some defaults follow from other parameters."""
    try:
        variant = kind.model_validate({})
    except ValidationError:
        variant = kind.model_construct()
    return variant.model_dump(mode="json")
