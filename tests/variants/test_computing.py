"""ledger, equations, latent_list and absence: what their rows hold, and that no cheap rule answers them."""

import json
import re
from collections import Counter
from contextlib import suppress
from functools import cache
from graphlib import TopologicalSorter
from itertools import groupby
from statistics import fmean

import pytest

from hayrick import HayrickError, score
from support import context_of, make_recipe, make_rows, needles_of

_SHARED = {"questions_per_context": 4}
# The easier tasks of `frontier`, at lengths that are mostly needles: a cheap rule does best there.
TASKS = {
    "ledger": ({"matches": 5, **_SHARED}, "5k"),
    "equations": ({"operations": 16, **_SHARED}, "2k"),
    "latent_list": ({"operations": 12, **_SHARED}, "2k"),
    "absence": ({}, "2k"),
}


@cache
def rows_of(variant):
    task, length = TASKS[variant]
    return make_rows({"variant": variant, **task}, lengths=[length], samples=120, reserve=200)


def details(row):
    return json.loads(row["details"])


def numbers(text):
    return [int(number) for number in re.findall(r"\d+", text)]


def asked_lines(row):
    return [text for text, needle in zip(needles_of(row), row["needles"], strict=True) if needle["asked"]]


def lines_of(row):
    return context_of(row).split("\n")


def ledger_answer(row, year="this year", tests=(0, 1), part=slice(None)):
    """The answer by these conditions alone, from a part of the reports."""
    (low, above), (high, below) = re.findall(r"than (\d+) (\w+)", row["question"])
    reports = [
        {field: numbers(s)[0] for s in line.split(". ")[1:] if year in s for field in s.strip(".").split()}
        for line in lines_of(row)[part]
    ]
    passes = [(report[above] > int(low), report[below] < int(high)) for report in reports]
    kept = [report for report, met in zip(reports, passes, strict=True) if all(met[test] for test in tests)]
    if ratio := re.search(r"many (\w+) did .* 100 (\w+)", row["question"]):
        return 100 * sum(each[ratio[1]] for each in kept) // max(sum(each[ratio[2]] for each in kept), 1)
    if top := re.search(r"keep the (\d+) with the most (\w+)", row["question"]):
        kept = sorted(kept, key=lambda report: -report[top[2]])[: int(top[1])]
    return sum(report[re.search(r"How many (\w+)", row["question"])[1]] for report in kept)


def definitions(lines):
    return {name: rest for name, _, *rest in (line.rstrip(".").split() for line in lines)}


def equations_answer(row, depth=999, unknown=0, part=slice(None)):
    """The answer, if quantities beyond a depth or outside a part of the text are taken as `unknown`."""
    defined = definitions(lines_of(row)[part])

    def value(term, left):
        if term.isdigit() or not left or term not in defined:
            return int(term) if term.isdigit() else unknown
        a, b = (value(operand, left - 1) for operand in defined[term][::2])
        return {"plus": a + b, "minus": a - b, "times": a * b}[defined[term][1]]

    return abs(value(details(row)["name"], depth))


def python_answer(row, lines):
    """What Python itself makes of these lines. One that fails is passed over."""
    names = {}
    for line in lines:
        with suppress(ValueError, IndexError, NameError):
            exec(line, names)
    return eval(re.search(r"sum\(.*\)", row["question"])[0], names)


def from_start(row, statements):
    return python_answer(row, [asked_lines(row)[0], *statements])


def in_runs(row, is_kept):
    """The answer from those runs of statements on the asked list whose length passes a test."""
    name = asked_lines(row)[0][0]
    statements = [line for line in lines_of(row) if "=" not in line]
    runs = (list(run) for owner, run in groupby(statements, lambda line: line[0]) if owner == name)
    return from_start(row, [line for run in runs if is_kept(len(run)) for line in run])


def original_of(row):
    return context_of(row).partition("\n\n")[0].split()


def neighbours_of_a_gap(row):
    """Lines by their place alone: the ends of the original, and its middle."""
    lines = original_of(row)
    return ", ".join([lines[0], lines[-1], *lines[len(lines) // 2 :][:2]])


CHEAP_RULES = {
    "ledger": {
        "the other year": lambda row: ledger_answer(row, year="last year"),
        "the first condition alone": lambda row: ledger_answer(row, tests=[0]),
        "the second condition alone": lambda row: ledger_answer(row, tests=[1]),
        "no condition": lambda row: ledger_answer(row, tests=[]),
        "the last quarter": lambda row: ledger_answer(row, part=slice(-len(lines_of(row)) // 4, None)),
        "the first quarter": lambda row: ledger_answer(row, part=slice(len(lines_of(row)) // 4)),
    },
    "equations": {
        "one look-up": lambda row: equations_answer(row, 1),
        "two steps": lambda row: equations_answer(row, 2),
        "four steps": lambda row: equations_answer(row, 4),
        "four steps, and the rest as 1": lambda row: equations_answer(row, 4, unknown=1),
        "two steps, and the rest as 999": lambda row: equations_answer(row, 2, unknown=999),
        "the last half": lambda row: equations_answer(row, part=slice(len(lines_of(row)) // 2, None)),
        "the last number": lambda row: numbers(context_of(row))[-1],
    },
    "latent_list": {
        "the first values": lambda row: from_start(row, []),
        "the first values, reversed": lambda row: from_start(row, [f"{asked_lines(row)[0][0]}.reverse()"]),
        "the last half": lambda row: from_start(row, lines_of(row)[len(lines_of(row)) // 2 :]),
        "the first half": lambda row: python_answer(row, lines_of(row)[: len(lines_of(row)) // 2]),
        "the last two lasting statements": lambda row: from_start(row, asked_lines(row)[-2:]),
        "runs of odd length": lambda row: in_runs(row, lambda length: length % 2),
        "lone statements": lambda row: in_runs(row, lambda length: length == 1),
        "no removals": lambda row: python_answer(
            row, [line for line in lines_of(row) if not re.search("pop|remove", line)]
        ),
    },
    "absence": {
        "the first lines": lambda row: ", ".join(original_of(row)[:4]),
        "the last lines": lambda row: ", ".join(original_of(row)[-4:]),
        "the ends and the middle": neighbours_of_a_gap,
        "the first in the alphabet": lambda row: ", ".join(sorted(original_of(row))[:4]),
        "the longest lines": lambda row: ", ".join(sorted(original_of(row), key=len)[-4:]),
        "the whole original": lambda row: ", ".join(original_of(row)),
        "a third of the original": lambda row: "\n".join(original_of(row)[::3]),
    },
}


@pytest.mark.parametrize("variant", TASKS)
def test_no_cheap_rule_earns_ten_points(variant):
    rows = rows_of(variant)
    ((commonest, _),) = Counter(row["answer"] for row in rows).most_common(1)
    rules = CHEAP_RULES[variant] | {"the best constant": lambda row: commonest}
    earned = {name: fmean(score(row, f"Answer: {rule(row)}") for row in rows) for name, rule in rules.items()}
    assert max(earned.values()) < 0.1, earned


@pytest.mark.parametrize(
    ("variant", "rule"),
    [
        ("ledger", ledger_answer),
        ("equations", equations_answer),
        ("latent_list", lambda row: python_answer(row, lines_of(row))),
        ("latent_list", lambda row: python_answer(row, asked_lines(row))),
    ],
)
def test_the_same_rules_are_right_when_they_cut_no_corner(variant, rule):
    rows = rows_of(variant)[:40]
    assert [str(rule(row)) for row in rows] == [row["answer"] for row in rows]


@pytest.mark.parametrize(
    ("variant", "needed"), [("ledger", 5), ("equations", 16), ("latent_list", 13), ("absence", 4)]
)
def test_the_question_and_its_work_are_the_same_at_every_length(variant, needed):
    task = {"variant": variant, **TASKS[variant][0]}
    rows = make_rows(task, lengths=[0, "8k"], samples=4, reserve=200)
    asked = [(row["question"], row["target"], sorted(asked_lines(row))) for row in rows]
    assert asked[:4] == asked[4:]
    assert {len(lines) for _, _, lines in asked} == {needed}
    assert len({context_of(row) for row in rows[4:]}) == (4 if variant == "absence" else 1)


def test_filler_equations_are_sound_and_build_on_the_needed_ones():
    row = rows_of("equations")[0]
    defined = definitions(lines_of(row))
    uses = {name: [term for term in rest[::2] if not term.isdigit()] for name, rest in defined.items()}
    assert len(defined) == len(lines_of(row))
    assert set(TopologicalSorter(uses).static_order()) == set(defined)
    needed = definitions(needles_of(row))
    assert any(term in needed for name in defined.keys() - needed for term in uses[name])


def test_every_number_of_the_needed_equations_bears_on_the_answer():
    for row in rows_of("equations")[:8]:
        text = "\n".join(asked_lines(row))
        for number in re.finditer(r"\d+", text):
            changed = f"{text[: number.start()]}{int(number[0]) + 1}{text[number.end() :]}"
            spoilt = row | {"input": changed, "context_start": 0, "context_end": len(changed)}
            assert str(equations_answer(spoilt)) != row["answer"]


def test_the_asked_slice_may_lie_anywhere():
    starts = Counter(numbers(row["question"])[0] for row in rows_of("latent_list"))
    assert max(starts.values()) < starts.total() / 4


def test_decisive_statements_are_counted_rightly_and_are_most():
    rows = rows_of("latent_list")[:40]
    for row in rows:
        lines = asked_lines(row)
        without = [python_answer(row, lines[:place] + lines[place + 1 :]) for place in range(1, len(lines))]
        assert details(row)["decisive"] == sum(str(answer) != row["answer"] for answer in without)
    assert fmean(details(row)["decisive"] for row in rows) > 6


@pytest.mark.parametrize("jumble", [1, 16])
def test_a_line_of_the_copy_moves_only_within_its_run(jumble):
    (row,) = make_rows({"variant": "absence", "jumble": jumble}, lengths=["2k"], samples=1)
    kept = [line for line in original_of(row) if line not in row["target"]]
    copy = context_of(row).partition("The copy:")[2].split()
    assert [kept.index(line) // jumble for line in copy] == [place // jumble for place in range(len(kept))]
    assert (copy == kept) == (jumble == 1)


def test_a_missing_line_earns_its_share_and_an_invented_one_costs():
    row = rows_of("absence")[0]
    gold = row["target"]
    assert score(row, "After a line-by-line check:\nAnswer: " + ", ".join(reversed(gold))) == 1
    assert score(row, "Answer:\n" + "".join(f"- `{line}`\n" for line in gold)) == 1
    assert score(row, f"Answer: {', '.join(gold[:3])}, made-up") == 0.75
    assert score(row, f"Answer: {', '.join(gold)}, made-up") == 0


@pytest.mark.parametrize(
    ("parameters", "cause"),
    [
        ({"questions_per_context": 5}, "half the number"),
        ({"sentences": ["{field} {year}: {value}"]}, "a space"),
    ],
)
def test_a_ledger_that_cannot_be_made_is_refused(parameters, cause):
    with pytest.raises(HayrickError, match=cause):
        make_recipe({"variant": "ledger", **parameters})


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("x = 12 + 7 = 19\n\n**Answer: 2,018**", 1),
        ("They had a total of 2018 orders.", 1),
        ("Answer: 2018 (941 + 1077)", 1),
        ("Answer: 2018 (= 941 + 1077).", 1),
        ("Answer: 941 + 1077 = 2018", 1),
        ("Answer: 2018.0", 1),
        ("Answer:\n- 2018", 1),
        ("Answer: -2018", 0),
        ("Answer: 2018.5", 0),
        ("Answer: 2018 (or 2019)", 0),
        ("x = 2018\ny = x + 1\nAnswer: 2019", 0),
    ],
)
def test_a_computed_number_is_read(reply, expected):
    assert score({"scorer": "one_count", "target": ["2018"]}, reply) == expected
