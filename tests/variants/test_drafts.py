"""Mistakes that the author of a variant can make, and what they are told."""

from dataclasses import replace

import numpy as np
import pytest

from hayrick import HayrickError
from hayrick.engine.rows import make_row
from hayrick.variants import Draft, Growing, Items, Needle, Pool, Prose, Solution, Variant, origins
from hayrick.variants.toolkit import DIGITS, find_all
from support import context_of, make_recipe, specs_of

DRAFT = Draft(
    frame=("", "\nWhat is the code?"),
    haystack=Prose(),
    needles=[Needle("The code is 4217.")],
    question="What is the code?",
    answer_prefix="",
    target=["4217"],
    answer="4217",
    scorer="numbers",
)


def row_from(make_draft, base=Variant, name="t", **parameters):
    class Code(base):
        name = "code"
        origin = origins.BABI

        def draft(self, cell):
            return make_draft(self, cell)

        def solve(self, text):
            found = list(find_all("The code is {n}.", text, n=DIGITS))
            return Solution(
                [each["n"] for each in found] or ["UNANSWERABLE"], [each.span() for each in found]
            )

    recipe = make_recipe({"variant": "lrt"})
    task = replace(recipe.tasks["t"], name=name, variant=Code(**parameters))
    (spec,) = specs_of(replace(recipe, tasks={name: task}))
    return make_row(spec, 0)


def listing(pool):
    def at_size(size, locate):
        return replace(DRAFT, haystack=Items("{word}", size, {"word": (pool, np.arange(size) % pool.size)}))

    return Growing(at_size)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"details": {"tokens": 3}}, "choose another key"),
        ({"scorer": "nubmers"}, "Unknown scorer 'nubmers'"),
        ({"target": "4217"}, "`target` must be a list of texts"),
        ({"rivals": [7]}, "`rivals` must be a list of texts"),
        ({"answer": 4217}, "`answer` must be a text"),
        ({"frame": "Read this."}, "`frame` must be two texts"),
        ({"needles": ["The code is 4217."]}, "must be a Needle"),
    ],
)
def test_a_faulty_draft_is_refused_when_it_is_made(change, message):
    with pytest.raises(HayrickError, match=message):
        replace(DRAFT, **change)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: replace(DRAFT, haystack=Items("hay", 9)), "Return Growing"),
        (lambda: Growing(lambda size, locate: DRAFT), "must be Items or Blocks"),
        (lambda: replace(DRAFT, details={"seen": {1}}), "plain JSON"),
        (lambda: None, "must return a Draft or a Growing"),
        (lambda: Items("{word}", 9), "neither a column nor fixed"),
    ],
)
def test_a_draft_that_cannot_become_a_row_is_refused(make, message):
    with pytest.raises(HayrickError, match=message):
        row_from(lambda variant, cell: make())


def test_two_pools_of_one_name_and_size_keep_their_own_items():
    def word(last):
        return Pool("words", 600, lambda number: last if number == 7 else "hay")

    first = row_from(lambda variant, cell: listing(word("apple")), name="first")
    second = row_from(lambda variant, cell: listing(word("pear")), name="second")
    assert "apple" in context_of(first)
    assert "pear" in context_of(second)
    assert "apple" not in context_of(second)
