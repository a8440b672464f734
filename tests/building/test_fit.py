"""Lengths and depths at their limits."""

import json
import re
from dataclasses import replace

import pytest

from hayrick import HayrickError
from hayrick.building.inputs import Inputs
from hayrick.engine.rows import make_row
from hayrick.text.tokenizer import Tokenizer
from support import (
    TOKENIZERS,
    checked_rows,
    context_of,
    counter,
    make_recipe,
    make_rows,
    needles_of,
    specs_of,
)
from tiny_project import TOKENIZER

TASKS = {
    "arize": {"variant": "arize"},
    "absent": {"variant": "arize", "absent": 0.5},
    "pizza": {"variant": "kamradt", "preset": "pizza"},
    "lwm": {"variant": "lwm"},
    "longchat": {"variant": "longchat"},
    "lrt": {"variant": "lrt", "order": "shuffled"},
}
each_task = pytest.mark.parametrize("task", TASKS.values(), ids=TASKS)


@each_task
def test_a_short_length_is_refused_with_the_smallest_that_works(task, short_sotu):
    recipe = make_recipe(task, haystack=short_sotu, lengths=[64])
    with pytest.raises(HayrickError, match="The length 64 cannot hold") as error:
        Inputs(recipe).check_lengths(recipe.configs())
    smallest = int(re.search(r"smallest length that works is (\d+)", str(error.value))[1])
    assert len(checked_rows(task, haystack=short_sotu, lengths=[smallest])) == 11
    with pytest.raises(HayrickError, match=f"smallest length that works is {smallest}"):
        make_rows(task, haystack=short_sotu, lengths=[smallest - 1])


@pytest.mark.parametrize("name", ["arize", "pizza", "lwm", "longchat"])
def test_length_0_has_needles_and_no_haystack(name):
    for row in checked_rows(TASKS[name], lengths=[0], samples=3):
        assert context_of(row) == " ".join(needles_of(row))
        assert {needle["depth"] for needle in row["needles"]} == {None}


@each_task
def test_a_full_recount_makes_the_same_rows(task, short_sotu):
    keys = {"haystack": short_sotu, "samples": 3}
    assert make_rows(task, recount=True, **keys) == make_rows(task, **keys)


def test_rows_fit_every_tokenizer_of_a_list(short_sotu):
    tokenizers = [TOKENIZERS["gpt2"], TOKENIZERS["bert"]]
    rows = checked_rows(None, tasks=TASKS, tokenizer=tokenizers, haystack=short_sotu, depths=[0, 45, 100])
    assert all('"tokens":[' in row["details"] for row in rows)


@pytest.mark.parametrize("name", ["lwm", "longchat"])
def test_a_long_row_is_exact(name, short_sotu):
    (row,) = checked_rows(TASKS[name], haystack=short_sotu, lengths=["32k"], depths=[63], samples=1)
    assert row["prompt_tokens"] > 32_000


def test_four_needles_with_one_at_the_end_and_a_repeated_city(short_sotu):
    task = {"variant": "lwm", "needles": 4, "cities": ["Oslo", "Lima", "oslo", "Riga", "Oslo", "Baku"]}
    for row in checked_rows(task, haystack=short_sotu, depths=[100], samples=5):
        assert sorted(needle.split()[3] for needle in needles_of(row)) == ["Baku", "Lima", "Oslo", "Riga"]
        assert row["needles"][-1]["end"] == row["context_end"]


def test_keys_stay_unique_when_there_are_more_lines_than_adjectives():
    (row,) = make_rows(TASKS["longchat"], lengths=["32k"], samples=1)
    keys = re.findall(r"^line (\S+):", row["input"], re.MULTILINE)
    assert len(set(keys)) == len(keys) > 1500


def test_a_list_that_runs_out_of_keys_is_refused(monkeypatch):
    monkeypatch.setattr("hayrick.variants.toolkit.pools.pool_size", lambda length: 20)
    with pytest.raises(HayrickError, match="runs out after"):
        make_rows(TASKS["longchat"])


def test_a_line_with_no_space_between_its_values_is_counted_exactly():
    assert checked_rows({"variant": "longchat", "keys": "numbers", "line": "{key}={value}"}, samples=3)


def test_a_rare_word_that_joins_the_line_break_after_it_is_counted_exactly(tmp_path):
    split = {"type": "Split", "pattern": {"Regex": r"\w+|[^\s\w]+\n*|\s"}, "behavior": "Isolated"}
    path = tmp_path / "joining.json"
    path.write_text(json.dumps(TOKENIZER | {"pre_tokenizer": split | {"invert": False}}))
    nouns = [*(f"noun{number}" for number in range(2000)), "inc."]
    task = {"variant": "longchat", "line": "{value} {field} {key}", "adjectives": ["a", "b"], "nouns": nouns}
    rows = make_rows(task, tokenizer=str(path), lengths=["16k"], samples=2)
    assert any("inc.\n" in row["input"] for row in rows)
    assert all(row["prompt_tokens"] == counter(path)(row["input"]) for row in rows)


def test_the_spot_check_notices_counts_that_do_not_add_up(short_sotu, monkeypatch):
    (spec,) = specs_of(make_recipe(TASKS["arize"], haystack=short_sotu))
    count = Tokenizer.count
    monkeypatch.setattr(Tokenizer, "count", lambda self, text: count(self, text) + (len(text) > 3000))
    with pytest.raises(HayrickError, match="recount: true"):
        make_row(spec, 0, recount=True)
    assert make_row(replace(spec, recount=True), 0, recount=True)
