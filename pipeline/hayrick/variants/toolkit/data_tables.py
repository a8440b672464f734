"""The tables that ship with the variants."""

import csv
from functools import cache
from importlib.resources import files


@cache
def data_table(name: str) -> tuple[dict[str, str], ...]:
    """The rows of a tab-separated file in variants/data, each by the names in its first line."""
    text = files("hayrick.variants").joinpath("data", name).read_text("utf-8")
    return tuple(csv.DictReader(text.splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE))
