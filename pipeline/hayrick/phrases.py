"""Small pieces of English that messages, cards and reports share."""

from collections.abc import Sequence


def plural(number: int, noun: str) -> str:
    """The noun as it stands after the number."""
    return noun if number == 1 else f"{noun}s"


def counted(number: int, noun: str) -> str:
    """As in `1 row` and `1,200 rows`."""
    return f"{number:,} {plural(number, noun)}"


def percent(share: float | None) -> str:
    """As in `87.5%`, or a dash where there is no figure."""
    return "-" if share is None else f"{share:.1%}"


def length_name(length: int) -> str:
    """A length in its largest exact unit, as in `4k`."""
    for unit, size in (("M", 2**20), ("k", 2**10)):
        if length and length % size == 0:
            return f"{length // size}{unit}"
    return str(length)


def first_few(items: Sequence[str], most: int) -> list[str]:
    """At most so many items, and then how many more there are."""
    if len(items) <= most:
        return list(items)
    return [*items[:most], f"and {len(items) - most:,} more"]


def some_of(names: Sequence[str], most: int) -> str:
    """As in `a, b and 7 more`."""
    shown = ", ".join(names[:most])
    return f"{shown} and {len(names) - most:,} more" if len(names) > most else shown


def cut_short(text: str, most: int, mark: str = "…") -> str:
    """The first characters of a text, with a mark if there were more."""
    return text[:most] + mark if len(text) > most else text
