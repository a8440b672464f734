import json
import re
from collections import Counter
from itertools import pairwise
from statistics import fmean

import pytest

from hayrick import score
from hayrick.variants import Unsolvable
from hayrick.variants.kinship import GIVEN_NAMES, SURNAMES, Kinship
from support import context_of, make_rows

NAME = re.compile(r"[A-Z][a-z]+ [A-Z][a-z]+")
FAMILY = """\
Ada Ashby is the mother of Hugo Elmton.
Vera Foxley is the granddaughter of Hugo Elmton.
Vera Foxley is the mother of Omar Redhill.
Zoe Oakwell is the daughter of Omar Redhill.
"""
ROW = {
    "scorer": "full_name",
    "target": ["Hugo Elmton"],
    "rivals": ["Ada Ashby", "Vera Foxley"],
    "details": {"person": "Omar Redhill"},
}


def test_no_name_is_part_of_another():
    assert len(set(GIVEN_NAMES)) == 128 and len(set(SURNAMES)) == 2048
    given = [name.lower() for name in GIVEN_NAMES]
    assert [(one, other) for one in given for other in given if one != other and other.endswith(one)] == []
    ordered = sorted(SURNAMES)
    assert not any(later.startswith(name) for name, later in pairwise(ordered))


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("ancestor of Omar Redhill exactly 3 generations back", "Hugo Elmton"),
        ("ancestor of Omar Redhill exactly 1 generation back", "Vera Foxley"),
        ("descendant of Ada Ashby exactly 4 generations down", "Omar Redhill"),
    ],
)
def test_the_solver_reads_the_task_from_the_question(question, answer):
    assert Kinship(hops=9).solve(f"{FAMILY}\nWho is the {question}?").target == [answer]


@pytest.mark.parametrize("prompt", ["Facts: {context} {question}", "{question} {context}"])
def test_a_fact_may_share_its_line_with_the_question(prompt):
    assert len(make_rows({"variant": "kinship", "prompt": prompt}, samples=11)) == 11


def test_a_generation_that_is_skipped_has_no_answer():
    with pytest.raises(Unsolvable, match="nobody is exactly 2"):
        Kinship().solve(f"{FAMILY}\nWho is the ancestor of Omar Redhill exactly 2 generations back?")


@pytest.mark.parametrize("relative", ["ancestor", "descendant"])
def test_no_cheat_pays(relative):
    rows = make_rows({"variant": "kinship", "relative": relative, "hops": 4}, lengths=["2k"], samples=44)
    scores = Counter()
    for row in rows:
        person = json.loads(row["details"])["person"]
        lines = context_of(row).split("\n")
        names = NAME.findall(context_of(row))
        counts = Counter(names)
        assert counts[person] == counts[row["target"][0]] == 2 == max(counts.values())
        beside = [name for line in lines if person in line for name in NAME.findall(line) if name != person]
        cheats = {
            "constant": rows[0]["answer"],
            "question": row["question"],
            "prompt": row["input"],
            "first": names[0],
            "last": names[-1],
            "neighbour": beside[0],
            "tail": "\n".join(lines[-len(lines) // 20 :]),
        }
        scores.update({name: score(row, reply) / len(rows) for name, reply in cheats.items()})
    assert max(scores.values()) < 0.07
    assert fmean(row["depth"] for row in rows) == 50


def test_each_count_of_facts_comes_equally_often_in_shared_lists():
    task = {"variant": "kinship", "hops": 8, "questions_per_context": 5}
    rows = make_rows(task, lengths=[0, "2k"], samples=10)
    assert Counter(sum(needle["asked"] for needle in row["needles"]) for row in rows) == dict.fromkeys(
        range(4, 9), 4
    )
    assert len({context_of(row) for row in rows}) == 4
    assert all("exactly 8 generations" in row["question"] for row in rows)


@pytest.mark.parametrize(
    ("reply", "ours", "theirs"),
    [
        ("\\boxed{Hugo Elmton}", 1, 1),
        ("Vera Foxley is 1 back, and Ada Ashby 4.\n\n$$\\boxed{\\text{Hugo~Elmton}}$$", 1, 1),
        ("\\boxed{Ada Ashby}. No, I miscounted: \\boxed{Hugo Elmton}", 1, 1),
        ("\\boxed{hugo elmton}", 1, 0),
        ("Hugo Elmton", 1, 0),
        ("<think>Ada Ashby?</think>```\nHugo Elmton\n```", 1, 0),
        ("Omar Redhill's ancestor 3 generations back is **Hugo Elmton** (via Vera Foxley).", 1, 0),
        ("1. Vera Foxley is the mother of Omar Redhill.\n\n**Answer:** Hugo Elmton. Hope that helps!", 1, 0),
        (
            "One back is Vera Foxley. Her grandfather is Hugo Elmton.\nSo it is Hugo Elmton, not Ada Ashby.",
            1,
            0,
        ),
        ("One back is Vera Foxley, then two more.\n\n**Hugo Elmton**", 1, 0),
        ("\\boxed{Hugo Elmton or Ada Ashby}", 0, 0),
        ("\\boxed{Hugo Elmton, Nina Wolfden}", 0, 0),
        ("\\boxed{Ada Ashby} or \\boxed{Hugo Elmton}", 0, 1),
        ("It is Hugo Elmton. Or maybe Nina Wolfden.", 0, 0),
        ("Ada Ashby\nNina Wolfden\nHugo Elmton", 0, 0),
        ("It is not Hugo Elmton.", 0, 0),
        ("Hugo Elmton is 2 back, so \\boxed{Ada Ashby}", 0, 0),
        ("<think>\\boxed{Hugo Elmton}", 0, 1),
        ("Hugo", 0, 0),
    ],
)
def test_replies(reply, ours, theirs):
    assert (score(ROW, reply), score(ROW, reply, "kinship_original")) == (ours, theirs)
