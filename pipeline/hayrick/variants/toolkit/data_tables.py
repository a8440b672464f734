"""The tables that ship with the variants."""

import csv
from functools import cache
from importlib.resources import files


def data_text(name: str) -> str:
    """The text of a file in variants/data."""
    return files("hayrick.variants").joinpath("data", name).read_text("utf-8")


@cache
def data_table(name: str) -> tuple[dict[str, str], ...]:
    """The rows of a tab-separated file in variants/data, each by the names in its first line."""
    return tuple(csv.DictReader(data_text(name).splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE))
