import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hayrick.scoring import score

PARIS, ROME, WRONG = "1234567", "7654321", "5555555"


def row(*target, question="", rivals=(), aliases=(), **details):
    return {
        "scorer": "numbers",
        "target": list(target),
        "question": question,
        "rivals": list(rivals),
        "aliases": list(aliases),
        "details": json.dumps(details),
    }


@pytest.mark.parametrize(
    ("response", "expected"),
    [
        ("1234567. It came up in 1984. I read all 3 parts.", 1),
        ("In 1984 it was **1234567**", 1),
        ("1,234,567", 1),
        ("1 234 567", 1),
        ("1\u2009234\u202f567", 1),
        ("1\xa0234\xa0567", 1),
        ("١٢٣٤٥٦٧", 1),
        ("数字是1234567。", 1),
        ("<think>7654321?</think>1234567", 1),
        ("1234567, yes, 1,234,567", 1),
        ("12345678", 0),
        ("1,234,567,890", 0),
        ("1234567.5", 0),
        ("0.1234567", 0),
        ("x1234567", 0),
        ("1234567 or 7654321", 0),
        ("1234567 or 7 654 321", 0),
        ("1234567,7654321", 0),
        ("1234567. I also saw 7654321 there.", 0),
    ],
)
def test_a_seven_digit_number(response, expected):
    assert score(row(PARIS), response) == expected


@pytest.mark.parametrize(
    ("response", "expected"),
    [
        ("Line 12 holds <4217>.", 1),
        ("4217. I read all 200 lines. Such files date from 1984.", 1),
        ("4217. It took 2 or 3 passes.", 1),
        ("1. Go to line 12.\n2. Read it.\n3) It is 4217.", 1),
        ("Steps: 1. find it 2. read 4,217", 1),
        ("142170", 0),
        ("4217 or 93", 0),
        ("4217. Or 93.", 0),
        ("4217. Maybe 93?", 0),
        ("4217. But it could be 93.", 0),
        ("4217. I saw 777 nearby.", 0),
        ("4217. Next comes 31337.", 0),
        ("17. Or maybe 4217.", 0),
        ("It is 1. Or 4217.", 0),
        ("It is 93. There are 4217 lines.", 0),
        ("4217\n93\n18", 0),
        ("4217\n- 93", 0),
        ("4217 931", 0),
        ("4217. Others hold 93 here 18 there and 40 elsewhere.", 1),
        ("line 12: REGISTER_CONTENT is <4217>\nline next: REGISTER_CONTENT is <93>", 0),
    ],
)
def test_a_line_value(response, expected):
    assert score(row("4217", digits=[1, 5], mentions=["12"], rivals=["777", "12"]), response) == expected


def test_the_question_and_its_keys_may_be_repeated():
    uuid = "12345678-1234-4321-9876-ab8dfbbd4bed"
    assert score(row("4217", digits=[1, 5], mentions=[uuid]), f"Line {uuid} holds 4217") == 1
    assert score(row("4321", digits=[1, 5], mentions=[uuid]), f"I cannot find {uuid}") == 0
    assert score(row("4217", digits=[1, 5], question="What is in line 1200?"), "Line 1,200: 4217") == 1
    assert score(row("4217", digits=[1, 5]), "Line 1200: 4217") == 0


def test_a_list_marker_is_not_the_gold():
    assert score(row("1", digits=[1, 5]), "1. 4217") == 0
    assert score(row("1", digits=[1, 5]), "1. That is the value.") == 1


def test_aliases_and_rivals_of_another_size():
    assert score(row("42", aliases=[["forty-two", "042"]]), "Forty-two") == 1
    assert score(row("42", aliases=[["forty-two", "042"]]), "042, that is 42") == 1
    assert score(row(PARIS, rivals=["99"]), f"{PARIS} or 99") == 0


def test_a_comma_may_part_two_short_gold_numbers():
    assert score(row("123", "456"), "123,456") == 1


@pytest.mark.parametrize(
    ("response", "expected"),
    [
        ("{r}, {p}", 1),
        ("{p}", 0.5),
        ("{p} and {w}", 0.5),
        ("{p}, {r}, {w}", 0),
        ("Paris: {p}, Rome: {r}", 1),
        ("Paris: {r}, Rome: {p}", 0),
        ("Paris: {p}, Rome: {p}", 0.5),
        ("Paris: {p}, Rome: {w}", 0.5),
        ("Paris: {r}", 0),
        ("Paris: {p} or {r}", 0.5),
        ("1. **Rome**: {r}\n2. **Paris**: {p}", 1),
        ("Paris:\n{r}\nRome:\n{p}", 0),
        ("The numbers for Paris and Rome are {p} and {r}.", 1),
        ("The numbers for Paris, and Rome are {r} and {p}.", 0),
        ("{r} and {p}, for Rome and Paris respectively", 1),
        ("{p} for Paris and {r} for Rome", 1),
        ("{r} for Paris and {p} for Rome", 0),
        ("{p} Paris {r} Rome", 1),
        ("The numbers for Paris and Rome are:\nRome: {r}\nParis: {p}", 1),
        ("The numbers for Paris and Rome are {r} (Rome) and {p} (Paris).", 1),
        ("Paris is {p}, Rome is {r}, so that settles Paris and Rome.", 1),
        ("{p} belongs to Paris; Rome has {r}", 1),
        ("For Paris and Rome I found only {p}.", 0.5),
        ("Paris: unknown, Rome: {r}", 0.5),
        ("Paris: {p}, Rome: unknown", 0.5),
        ("I cannot find Paris. The other is {r}.", 0.5),
        ("| Paris | Rome |\n|--|--|\n| {r} | {p} |", 0),
        ("| Rome | {r} |\n| Paris | {p} |", 1),
    ],
)
def test_numbers_must_go_with_their_keys(response, expected):
    reply = response.format(p=PARIS, r=ROME, w=WRONG)
    assert score(row(PARIS, ROME, keys=["Paris", "Rome"]), reply) == expected


@given(
    st.permutations(range(4)),
    st.sampled_from(["{key}: {value}", "{value} for {key}", "{value} ({key})", "The {key} one is {value}"]),
    st.sampled_from([", ", "\n", ". ", "; ", " and "]),
)
def test_credit_is_the_share_of_right_pairs(order, form, separator):
    keys = ["York", "New York", "St. Louis", "São Paulo"]
    values = [PARIS, ROME, WRONG, "9000001"]
    reply = separator.join(form.format(key=key, value=values[i]) for key, i in zip(keys, order, strict=True))
    assert score(row(*values, keys=keys), reply) == sum(i == place for place, i in enumerate(order)) / 4


@given(st.lists(st.integers(1, 50000), min_size=2, unique=True), st.sampled_from([", ", "\n", " or ", "; "]))
def test_each_value_earns_alone_and_none_in_a_dump(values, separator):
    for value in values:
        line = row(str(value), digits=[1, 5])
        assert score(line, f"{value}. I checked it 2 times. The format dates from 1984.") == 1
        assert score(line, separator.join(map(str, values))) == 0


def test_saying_also_that_there_is_no_answer_is_a_hedge():
    row = {"scorer": "numbers", "target": ["4217"], "rivals": ["UNANSWERABLE"]}
    assert score(row, "4217, or unanswerable") == 0
    assert score(row | {"target": ["4217", "9310"]}, "4217; the other is UNANSWERABLE") == 0.5
