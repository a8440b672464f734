import re

import pytest

from hayrick.text.templates import check, fill, fill_around, find_all


def test_values_and_other_braces_stay_text():
    assert fill('{"a": {x}} {{x}} {}', x="{x}") == '{"a": {x}} {x} {}'
    assert fill_around("{q} [{context}] {q}", "context", q="{context}") == ("{context} [", "] {context}")


@pytest.mark.parametrize("template", ["{x.real}", "{x[0]}", "{x!r}", "{x:>9}", "{0}"])
def test_expressions_are_refused(template):
    with pytest.raises(ValueError, match="is an expression"):
        check(f"{template} {{x}}", ["x"])


def test_every_filling_is_found_once():
    text = "a is 1. a is 22. b is 3." + " filler" * 200 + " a is x. a is 4."
    found = find_all("{key} is {value}.", text, key="a", value=re.compile(r"\d+"))
    assert [match["value"] for match in found] == ["1", "22", "4"]


def test_a_long_text_gives_the_same_fillings_as_a_short_one():
    lines = "and the code of a is here: 1. and the code of b is lost, and the code of c is here: 22."
    for filler in ("", "and so on " * 10_000):
        text = lines + filler
        found = find_all(
            "and the code of {key} is here: {n}.", text, key=re.compile("[a-z]"), n=re.compile(r"\d+")
        )
        assert [match.group("key", "n") for match in found] == [("a", "1"), ("c", "22")]
