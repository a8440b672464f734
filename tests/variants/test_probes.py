"""Passkey, key-value retrieval, Counting-Stars and the UUID chain, beyond the contract."""

import json
import re

import pytest

from hayrick import HayrickError, score
from hayrick.variants import Unsolvable, all_variants
from shapes.probes import with_pair
from support import context_of, make_recipe, make_rows, needles_of

KEYED = ["passkey", "key_value", "uuid_chain"]


@pytest.fixture
def rows(short_sotu):
    return lambda variant, **parameters: make_rows({"variant": variant, **parameters}, haystack=short_sotu)


@pytest.mark.parametrize("variant", KEYED)
def test_no_prompt_tells_whether_its_needle_is_absent(variant, rows):
    mixed = rows(variant, absent=0.5, distractors=1)
    assert sum(row["scorer"] == "absent" for row in mixed) in (5, 6)
    for row in mixed:
        assert "reply UNANSWERABLE." in row["input"][row["context_end"] :]
        assert score(row, "UNANSWERABLE") == (row["scorer"] == "absent")
        assert row["rivals"][0] in context_of(row)
        for rival in row["rivals"]:
            assert score(row, f"{row['answer']} or {rival}") == 0


@pytest.mark.parametrize("variant", KEYED)
def test_echoes_and_dumps_earn_nothing(variant, rows):
    for row in rows(variant, distractors=1):
        assert "UNANSWERABLE" not in row["input"]
        assert score(row, row["question"]) == score(row, context_of(row)) == 0
        assert score(row, f"{row['question']} It is {row['answer']}.") == 1


def test_a_pass_key_is_never_a_number_of_the_wording(rows):
    filler = " ".join(map(str, range(1, 200)))
    assert all(int(row["answer"]) >= 200 for row in rows("passkey", largest_value=1000, filler=filler))


@pytest.mark.parametrize("absent", [0, 1])
def test_the_data_is_json_with_keys_one_digit_off(absent, rows):
    for row in rows("key_value", distractors=3, absent=absent):
        data, details = json.loads(f"{{{context_of(row)}}}"), json.loads(row["details"])
        assert len(data) == len(set(data.values())) == details["pairs"]
        assert data.get(details["key"], "UNANSWERABLE") == row["answer"]
        close = [data[key] for key in data if sum(map(str.__ne__, key, details["key"])) == 1]
        assert sorted(close) == sorted(row["rivals"][:3])


def test_depths_0_and_100_are_the_first_and_the_last_pair(rows):
    values = {
        row["depth"]: (row["answer"], list(json.loads(f"{{{context_of(row)}}}").values()))
        for row in rows("key_value")
    }
    assert values[0][0] == values[0][1][0]
    assert values[100][0] == values[100][1][-1]


def test_the_query_aware_form_gives_the_key_on_both_sides(rows):
    row = rows("key_value", query_aware=True)[0]
    assert row["question"] in row["input"][: row["context_start"]]
    assert row["question"] in row["input"][row["context_end"] :]


def test_the_solver_finds_a_key_that_should_be_absent(rows):
    row, value = rows("key_value", absent=1)[0], "00000000-0000-4000-8000-000000000000"
    text = with_pair(row, json.loads(row["details"])["key"], value)["input"]
    assert all_variants()["key_value"](absent=1).solve(text).target == [value]


def test_a_chain_that_loops_is_refused(rows):
    row = rows("uuid_chain")[0]
    text = row["input"].replace(row["answer"], json.loads(row["details"])["key"])
    with pytest.raises(Unsolvable, match="leaks"):
        all_variants()["uuid_chain"]().solve(text)


def test_counts_differ_by_row_and_corrections_go_both_ways(rows):
    made = rows("counting_stars", form="reasoning", needles=8)
    assert len({row["answer"] for row in made}) == len(made)
    steps = set()
    for row in made:
        stated = [re.findall(r"\d+", needle) for needle in needles_of(row)]
        assert stated == [list(pair) for pair in zip(row["rivals"], row["target"], strict=True)]
        steps |= {int(count) - int(wrong) for wrong, count in stated}
    assert steps == {-1, 1}


@pytest.mark.parametrize(
    ("reply", "sound", "original"),
    [
        ('{"little_penguin": [7,105,20,31]}', 1, 1),
        ("Here are the 4 counts: [7, 105, 20, 31]", 1, 1),
        ("1. 7\n2. 105", 0.5, 0.5),
        ("<think>[8]</think>[7, 105]", 0.5, 0.0625),
        ("[7, 8, 105, 104]", 0, 0.25),
        ("[8, 104, 21, 30]", 0, 0.25),
        ("[7, 105, 20, 31, 50]", 0, 1),
        ("[7, 105, 20, 31]. Or maybe 50.", 0, 1),
    ],
)
def test_lists_of_counts(reply, sound, original):
    row = {"target": ["7", "105", "20", "31"], "rivals": ["8", "104", "21", "30"]}
    assert score(row, reply, "counts") == sound
    assert score(row, reply, "counting_stars_original") == original


def test_the_originals_keep_their_faults(rows):
    row = rows("uuid_chain")[0]
    replies = ["", row["question"], row["rivals"][0], context_of(row)]
    assert [score(row, reply, "uuid_chain_original") for reply in replies] == [0, 0.2, 0.4, 1]
    row = rows("key_value")[0]
    replies = [row["question"], context_of(row).upper()]
    assert [score(row, reply, "key_value_original") for reply in replies] == [0, 1]


@pytest.mark.parametrize(
    ("task", "message"),
    [
        ({"variant": "passkey", "distractors": 17}, "as many `other_keys`"),
        ({"variant": "passkey", "other_keys": ["Pass Key"]}, "must all differ"),
        ({"variant": "key_value", "query_aware": True, "prompt": "{context} {question}"}, "before"),
        ({"variant": "counting_stars", "form": "reasoning", "needles": 63}, "128 or more"),
        ({"variant": "counting_stars", "form": "reasoning", "needle": "Saw {count} {star}."}, "wrong"),
        ({"variant": "uuid_chain", "absent_instruction": "Say so."}, "absent_answer"),
    ],
)
def test_parameters_that_cannot_work_are_refused(task, message):
    with pytest.raises(HayrickError, match=message):
        make_recipe(task)


def test_the_last_uuid_of_the_text_is_the_answer_only_in_the_originals_order():
    def hits(**parameters):
        made = make_rows({"variant": "uuid_chain", **parameters}, lengths=[0], samples=110)
        return sum(needles_of(row)[-1].endswith(f"{row['answer']}.") for row in made)

    assert hits(order="ordered") == 110
    assert hits() < 40


@pytest.mark.parametrize(("typed", "times"), [("false", 1), ("no", 1), ("true", 2)])
def test_query_aware_is_read_as_typed(typed, times):
    variant = make_recipe({"variant": "key_value", "query_aware": typed}).tasks["t"].variant
    assert variant.prompt.count("{question}") == times
