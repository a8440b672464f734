"""The variants whose haystack is a list of lines."""

import json
import re

import pytest

from hayrick.variants import Unsolvable
from hayrick.variants.longchat import Longchat
from hayrick.variants.lrt import Lrt
from hayrick.variants.toolkit import pools
from support import checked_rows, context_of, make_rows, needles_of


def line_numbers(row):
    return [int(number) for number in re.findall(r"^line (\d+):", row["input"], re.MULTILINE)]


@pytest.mark.parametrize("order", ["ordered", "shuffled", "blocks"])
@pytest.mark.parametrize("decoys", [0, 14])
def test_lrt_has_each_line_once_in_its_order(order, decoys):
    for row in make_rows({"variant": "lrt", "order": order, "block_size": 5, "decoys": decoys}):
        numbers = line_numbers(row)
        assert sorted(numbers) == list(range(1, json.loads(row["details"])["lines"] + 1))
        assert (numbers == sorted(numbers)) == (order == "ordered")
        in_blocks = all(numbers[place - 1] == n - 1 for place, n in enumerate(numbers) if n % 5 != 1)
        assert in_blocks == (order != "shuffled")


def test_the_lrt_instruction_stands_anywhere_but_beside_the_asked_line():
    distances = []
    for row in make_rows({"variant": "lrt"}, samples=30, lengths=[600]):
        lines = context_of(row).split("\n")
        distances.append(lines.index(row["question"]) - lines.index(needles_of(row)[0]))
    assert min(map(abs, distances)) > 1
    assert min(distances) < 0 < max(distances)
    assert len(set(distances)) > 10


def test_lrt_meets_its_depth_when_the_instruction_is_the_last_line():
    rows = checked_rows({"variant": "lrt"}, lengths=[400], samples=60, depths=[60, 65, 70, 75, 80, 85])
    assert any(context_of(row).endswith(row["question"]) for row in rows)


def test_lrt_at_length_0_has_a_few_lines():
    (row,) = checked_rows({"variant": "lrt"}, lengths=[0], samples=1)
    assert line_numbers(row) == [1, 2, 3, 4, 5]


@pytest.mark.parametrize("variant", ["lrt", "longchat"])
def test_no_other_line_has_the_asked_value(variant):
    for row in make_rows({"variant": variant, "largest_value": 100}, lengths=["2k"]):
        values = re.findall(r"is <(\d+)>", row["input"])
        assert values.count(row["answer"]) == 1
        assert all(1 <= int(value) <= 100 for value in values)


@pytest.mark.parametrize(
    ("style", "pattern"),
    [
        ("words", "[a-z]+-[a-z]+"),
        ("numbers", r"\d{7}"),
        ("letters", "[A-Z]{6}"),
        ("uuids", "[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"),
    ],
)
def test_longchat_key_styles_and_field(style, pattern):
    (row,) = make_rows(
        {"variant": "longchat", "keys": style, "field": "CONTENT"}, samples=1, answer_line=False
    )
    for line in context_of(row).split("\n"):
        assert re.fullmatch(rf"line {pattern}: CONTENT is <\d+>", line)
    assert row["input"].endswith(row["question"])
    assert "REGISTER" not in row["input"] + row["answer_prefix"]
    pool = pools.keys(style, 5000)
    assert len(set(map(pool.render, range(pool.size)))) == 5000


@pytest.mark.parametrize(
    "task",
    [
        {"variant": "lrt", "line": "<{value}> is in line {key}"},
        {"variant": "lrt", "line": "{key} {value}", "instruction": "Report line {key}"},
        {"variant": "lrt", "prompt": f"Count {' '.join(map(str, range(101)))}.\n{{context}}"},
        {"variant": "longchat", "question": "Give the value of {key}"},
        {"variant": "longchat", "question": "{key} has which value?"},
        {"variant": "longchat", "line": "key: {key}\nvalue: {value}", "keys": "uuids"},
    ],
)
def test_a_placeholder_may_stand_anywhere_in_a_text(task):
    rows = make_rows(task | {"largest_value": 100})
    assert all(row["answer"] in needles_of(row)[0] for row in rows)


def test_a_line_is_not_taken_for_one_whose_key_ends_alike():
    text = "17 is 5\n7 is 6\n71 is 8\nReport 7."
    assert Lrt(line="{key} is {value}", instruction="Report {key}.").solve(text).target == ["6"]


def test_an_instruction_that_holds_the_answer_is_a_leak():
    with pytest.raises(Unsolvable, match="leaks"):
        Lrt(line="{key} is {value}", instruction="Report {key}.").solve("7 is 7\nReport 7.")


def test_the_solver_answers_the_published_longeval_cases(reference):
    lines = (reference / "longeval/cases.jsonl").read_text(encoding="utf-8").splitlines()
    assert len(lines) == 20
    for case in map(json.loads, lines):
        assert Longchat().solve(case["prompt"]).target == [str(case["expected_number"])]
