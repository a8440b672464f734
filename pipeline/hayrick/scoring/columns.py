"""Read a row's columns, whether they come from JSON, Arrow or pandas."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import zip_longest
from numbers import Integral
from typing import Any

from hayrick.errors import HayrickError

Columns = Mapping[str, Any]

_USUAL_PREFIX = 12  # Characters, as in DeepMind's MRCR.


@dataclass(slots=True)
class AnswerKey:
    """All that Hayrick's own scorers know of a row."""

    spellings: list[list[str]]  # For each gold item: the item, then its aliases.
    rivals: list[str]
    question: str
    details: Mapping[str, Any]
    context_end: int = 0
    """Where the haystack ends in the prompt, or 0 if the row does not say."""

    @classmethod
    def from_row(cls, row: Columns) -> "AnswerKey":
        target = read_strings(row.get("target"))
        aliases = _read_list(row.get("aliases"))[: len(target)]
        question = row.get("question")
        return cls(
            spellings=[[item, *read_strings(others)] for item, others in zip_longest(target, aliases)],
            rivals=read_strings(row.get("rivals")),
            question=question if isinstance(question, str) else "",
            details=_read_details(row.get("details")),
            context_end=int(end) if isinstance(end := row.get("context_end"), Integral) else 0,
        )

    def repeatable_text(self) -> str:
        """What a reply may repeat without offering it as an answer."""
        return "\n".join([self.question, *read_strings(self.details.get("mentions"))])

    def candidate_sizes(self) -> range | None:
        """The digit counts that a candidate number can have, if the row says."""
        match self.details.get("digits"):
            case None:
                return None
            case [int(fewest), int(most)] if 1 <= fewest <= most:
                return range(fewest, most + 1)
            case other:
                raise HayrickError(f"`digits` in the row's details must be [min, max], not {other!r}.")


def with_wrong_twins(row: Columns) -> list[tuple[str, str | None]]:
    """Each gold count and the rival at its place, if any."""
    target = read_strings(row["target"])
    return list(zip_longest(target, read_strings(row.get("rivals"))[: len(target)]))


def read_strings(value: Any) -> list[str]:
    """A list column as strings. A lone value is a list of one; a missing one is an empty list."""
    return [str(item) for item in _read_list(value) if item is not None]


def _read_list(value: Any) -> list[Any]:
    if value is None:
        return []
    if isinstance(value, (str, int)):
        return [value]
    # pandas fills a missing cell with NaN or NA, neither of which is iterable.
    return list(value) if hasattr(value, "__iter__") else []


def _read_details(value: Any) -> Mapping[str, Any]:
    if not isinstance(value, str) or not value:
        return value if isinstance(value, Mapping) else {}
    return _parse_details(value)


@lru_cache(maxsize=1)  # A row is read several times running.
def _parse_details(value: str) -> Mapping[str, Any]:
    try:
        details = json.loads(value)
    except ValueError as error:
        raise HayrickError(f"The row's `details` must be a JSON object: {error}.") from error
    if not isinstance(details, dict):
        raise HayrickError(f"The row's `details` must be a JSON object, not {value[:40]!r}.")
    return details


def keys_of(key: AnswerKey) -> list[str]:
    """What each gold item is the value of, if the row says."""
    keys = read_strings(key.details.get("keys"))
    if keys and len(keys) != len(key.spellings):
        raise HayrickError(
            f"`keys` in the row's details must have one entry for each of the {len(key.spellings)} gold "
            f"items, not {len(keys)}."
        )
    return keys


def gold_by_key(key: AnswerKey) -> dict[str, str]:
    """Each asked key with its gold value."""
    if not (keys := keys_of(key)):
        raise HayrickError("This scorer needs `keys` in the row's details, with one for each gold item.")
    return {name: spellings[0] for name, spellings in zip(keys, key.spellings, strict=True)}


def prefix_and_passage(key: AnswerKey) -> tuple[str, str]:
    """The gold of a row that asks for a copy: what must stand before the passage, and the passage."""
    gold = key.spellings[0][0]
    prefix = str(key.details.get("prefix") or gold[:_USUAL_PREFIX])
    return prefix, gold.removeprefix(prefix)
