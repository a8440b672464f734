import json
import re
from collections import Counter
from itertools import pairwise
from statistics import fmean

import pytest

from hayrick import HayrickError, score
from hayrick.variants.overwrites import Overwrites
from support import context_of, make_recipe, make_rows

ONE = {
    "scorer": "stated_values",
    "target": ["red fox"],
    "rivals": ["tall pine", "calm lake"],
    "details": {"keys": ["kettle"], "which": "current"},
}
TWO = ONE | {"target": ["red fox", "odd hat"], "details": {"keys": ["kettle", "violin"], "which": "current"}}


def updates_of(text):
    return re.findall(r"(\w+): (\w+ \w+);", text)


def test_the_solver_reads_the_task_from_the_question():
    stream = "rest: tall pine; forest: odd hat; rest: red fox; forest: calm lake;\n"
    question = "What is the {} value of each of these keys: rest, forest?"
    assert Overwrites(asked=2).solve(stream + question.format("current")).target == ["red fox", "calm lake"]
    assert Overwrites(asked=2).solve(stream + question.format("first")).target == ["tall pine", "odd hat"]


def test_other_keys_run_on_after_the_last_update():
    task = {"variant": "overwrites", "keys": 10, "asked": 3, "updates": 5}
    (row,) = make_rows(task, lengths=["4k"], depths=[40], samples=1, answer_line=False)
    asked = json.loads(row["details"])["keys"]
    keys = [key for key, _ in updates_of(context_of(row))]
    assert len(set(keys)) == 10
    assert [keys.count(key) for key in asked] == [5, 5, 5]
    assert all(36 < needle["depth"] < 41 for needle in row["needles"] if needle["asked"])
    assert not set(asked) & set(keys[len(keys) // 2 :])
    assert all(one != other for one, other in pairwise(keys) if one not in asked)
    assert len(row["rivals"]) == 12
    assert score(row, row["answer"], "overwrites_original") == 1


def test_distractors_have_histories_like_the_asked_keys():
    task = {"variant": "overwrites", "asked": 2, "distractors": 3, "updates": 4, "keys": 12}
    (row,) = make_rows(task, lengths=["4k"], samples=1)
    counts = Counter(key for key, _ in updates_of(context_of(row)))
    rare = {key for key, count in counts.items() if count == 4}
    assert len(rare) == 8 and rare > set(json.loads(row["details"])["keys"])
    assert "Answer for each key" not in row["input"] and "<key>: <value>, <key>: <value> on" in row["input"]


def test_too_few_keys_are_refused():
    with pytest.raises(HayrickError, match="at least 2 above the 46"):
        make_recipe({"variant": "overwrites", "asked": 46})


@pytest.mark.parametrize("which", ["current", "first"])
def test_only_the_rows_at_an_end_fall_to_a_cheat(which):
    rows = make_rows({"variant": "overwrites", "which": which}, lengths=["2k"], samples=22)
    for row in rows:
        stream = context_of(row)
        tail = stream[-len(stream) // 20 :]
        (key,) = json.loads(row["details"])["keys"]
        history = [value for name, value in updates_of(stream) if name == key]
        for reply in (row["question"], row["input"], tail, ", ".join(history), "\n".join(history)):
            assert score(row, reply) == 0
        assert (row["target"][0] in tail) == (row["depth"] == 100)
        if 0 < row["depth"] < 100:
            assert score(row, updates_of(stream)[0][1]) == score(row, updates_of(stream)[-1][1]) == 0
    assert fmean(score(row, rows[0]["answer"]) for row in rows[1:]) == 0


@pytest.mark.parametrize(
    ("row", "reply", "ours", "theirs"),
    [
        (ONE, "The current value of kettle is red fox.", 1, 1),
        (ONE, 'Sure! The current value of **kettle** is **"Red Fox"**. Anything else?', 1, 1),
        (ONE, "The current value of <kettle> is <red fox>.", 1, 1),
        (ONE, " red fox.", 1, 0),
        (ONE, "<think>calm lake</think>```\nkettle: red fox\n```", 1, 0),
        (ONE, "1. kettle: tall pine\n2. kettle: red fox\n\nThe current value of kettle is red fox.", 1, 1),
        (ONE, "kettle was tall pine, then calm lake, and is now red fox.", 1, 0),
        (ONE, "The current value of kettle is red fox (previously calm lake).", 1, 0),
        (ONE, "The current value of kettle is red fox. Its previous value was calm lake.", 1, 1),
        (
            ONE,
            "The current value of kettle is calm lake. Wait. The current value of kettle is red fox.",
            1,
            1,
        ),
        (ONE, "There is no error. The current value of kettle is red fox.", 1, 0),
        (ONE, "The current value of kettle is red fox. No, the current value of kettle is wet dog.", 0, 0),
        (ONE, "The current value of kettle is red fox or calm lake.", 0, 0),
        (ONE, "The current value of kettle is red fox, wet dog.", 0, 1),
        (ONE, "The current value of kettle is red fox. Or it could be wet dog.", 0, 1),
        (ONE, "The current value of kettle is not red fox.", 0, 0),
        (ONE, "The current value of spoon is red fox.", 0, 0),
        (ONE, "kettle: tall pine; kettle: red fox;", 0, 0),
        (TWO, "The current value of violin is odd hat.\nThe current value of kettle is red fox.", 1, 1),
        (TWO, "The current value of kettle is red fox, and the current value of violin is odd hat.", 1, 1),
        (TWO, "The current values:\n- **kettle**: red fox\n- **violin**: odd hat", 1, 1),
        (TWO, "| Key | Value |\n|---|---|\n| kettle | red fox |\n| violin | odd hat |", 1, 0),
        (TWO, '{"kettle": "red fox", "violin": "odd hat"}', 1, 0),
        (TWO, "The current value of kettle is red fox.\nThe current value of violin is calm lake.", 0.5, 0.5),
        (TWO, "The current value of kettle is odd hat.\nThe current value of violin is red fox.", 0, 0),
    ],
)
def test_replies(row, reply, ours, theirs):
    assert (score(row, reply), score(row, reply, "overwrites_original")) == (ours, theirs)


def test_the_default_reserve_holds_a_statement_for_each_of_many_keys():
    (row,) = make_rows(
        {"variant": "overwrites", "keys": 102, "asked": 100, "updates": 2}, lengths=["8k"], samples=1
    )
    assert len(row["target"]) == 100


@pytest.mark.parametrize("between", [", ", "; ", "\n", "\n- "])
def test_entries_need_no_label_before_them(between):
    (row,) = make_rows({"variant": "overwrites", "asked": 4}, samples=1)
    entries = row["answer"].split(", ")
    assert score(row, between.join(entries)) == 1
    keys, values = zip(*(entry.split(": ") for entry in entries), strict=True)
    swapped = map("{}: {}".format, keys, [values[1], values[0], *values[2:]])
    assert score(row, between.join(swapped)) == 0.5
