import json
from collections import Counter
from datetime import datetime
from functools import cache

import pytest

from hayrick import score
from hayrick.dataset.prompts import prompt_parts
from hayrick.variants import Unsolvable
from hayrick.variants.aggregation import Aggregation
from hayrick.variants.toolkit import data_table
from short_answer_cheats import COPIES, best_constant, candidates, mean_score
from support import context_of, make_rows

LIST = """Below are 4 records.

Date: Mar 03, 2023 || User: 11111 || Instance: I saw the violin.
Date: Apr 09, 2023 || User: 22222 || Instance: We sold the coffee table.
Date: May 01, 2023 || User: 11111 || Instance: The tuba is gone.
Date: Mar 28, 2023 || User: 11111 || Instance: Look at the grapefruit.

"""


def rows_with(samples, **parameters):
    return make_rows({"variant": "aggregation", **parameters}, samples=samples, lengths=["2k"])


@pytest.fixture(scope="module")
def rankings():
    task = {"variant": "aggregation", "ask": "rank", "labels": "shown", "questions_per_context": 12}
    return make_rows(task, samples=360, lengths=["4k"])


@cache
def month_of(date):
    return datetime.strptime(date, "%b %d, %Y").strftime("%B")


def totals(lines):
    found = Counter()
    for line in lines:
        date, user, _, label = (field.partition(": ")[2] for field in line.split(" || "))
        found.update([month_of(date), user, label])
    return found


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("How many records have the label instrument?", "2"),
        ("How many records have the label vehicle?", "0"),
        ("How many records from user 22222 have the label furniture?", "1"),
        ("How many records dated in March have the label instrument?", "1"),
        ("How many records dated before May have the label instrument?", "1"),
        ("Which of these months has the most records: May, March or April?", "March"),
        ("Which of these labels has the fewest records: fruit, animal or instrument?", "animal"),
    ],
)
def test_the_solver_reads_the_task_from_the_question(question, answer):
    assert Aggregation().solve(LIST + question).target == [answer]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (LIST + "Which of these months has the fewest records: May, March or April?", "tie"),
        (LIST.replace("violin", "violin and the goat"), "no single label"),
        (LIST.replace("violin.", "violin. || Label: fruit"), "no single label"),
        (LIST.replace("4 records", "5 records"), "the header says 5"),
        (LIST.replace("User: 22222", "Item: 22222"), "not one record"),
        (LIST.replace("User: 22222", "User: 222222"), "not one record"),
        (LIST.replace("violin.", "violin.\nA remark."), "not one record"),
        (LIST.replace("violin.\n", "violin. "), "not one record"),
        (LIST.replace("User: 22222", "User: 22x22"), "not one record"),
        (LIST.replace("Apr 09, 2023", "Apr 09, 20-3"), "not one record"),
        (LIST.replace("Apr 09", "Foo 09"), "no month"),
    ],
)
def test_the_solver_refuses_a_list_without_one_answer(text, message):
    with pytest.raises(Unsolvable, match=message):
        Aggregation().solve(text)


def test_a_date_in_the_prompt_is_no_record():
    assert rows_with(1, prompt="Date: today\n{header}\n\n{context}\n\nDate: 25 December 2026\n{question}")


def test_the_labels_have_equally_many_words_and_share_none():
    lists = [row["words"].split(", ") for row in data_table("classes.tsv")]
    assert [len(words) for words in lists] == [32] * 6
    assert len({word for words in lists for word in words}) == 6 * 32


def test_the_winner_leads_by_the_margin():
    for row in rows_with(36, ask="rank", labels="shown", questions_per_context=12, margin=3):
        found = totals(context_of(row).split("\n"))
        others = [name for name in row["rivals"] if name in found]
        assert min(abs(found[row["answer"]] - found[name]) for name in others) in (3, 4)


def test_rows_share_a_list_and_differ_in_their_question():
    rows = rows_with(24, questions_per_context=12)
    assert len({prompt_parts(row)[0] for row in rows}) == 2
    assert len({row["question"] for row in rows[:12]}) == 12
    assert {json.loads(row["details"])["by"] for row in rows[:4]} == {"label", "user", "month"}
    assert "Label:" not in rows[0]["input"]
    for name, copy in COPIES.items():
        assert mean_score(rows, copy) == 0, name


def test_no_cheat_beats_a_guess_at_a_ranking(rankings):
    def by_the_end(row):
        lines = context_of(row).split("\n")
        found = totals(lines[-len(lines) // 20 :])
        choose = max if "most" in row["question"] else min
        return choose(candidates(row, row["question"]), key=found.__getitem__)

    guess = 1 / 3
    assert best_constant(rankings) < guess
    assert mean_score(rankings, by_the_end) < guess + 0.05
    assert mean_score(rankings, lambda row: candidates(row, row["question"])[0]) < guess + 0.05
    assert mean_score(rankings, lambda row: candidates(row, row["question"])[-1]) < guess + 0.05
    for name, copy in COPIES.items():
        assert mean_score(rankings[:24], copy) == 0, name


COUNT = {
    "scorer": "one_count",
    "target": ["12"],
    "details": '{"ask": "count"}',
    "question": "How many records from user 46395 have the label fruit?",
}


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("**Answer:** 12", 1),
        ("<think>Answer: 11</think>There are twelve.", 1),
        ("User 46395 has 12 records with the label fruit, out of 171.", 1),
        ("1. Mar 03, 2023: fig\n2. Apr 09, 2023: plum\nand more.\n\nTotal: 7 + 5 = 12", 1),
        ("Answer: 11\nWait, I missed one.\nFinal answer: $\\boxed{12}$", 1),
        ("### Answer\n12", 1),
        (" 12\n\nQuestion: How many are animals?\nAnswer: 9", 1),
        ("Answer: 12 (fig, plum and 10 more)", 1),
        ("I count 12 at first.\nAnswer: 13", 0),
        ("Answer: 11 or 12", 0),
        ("Answer: 12-14", 0),
        ("Answer: 12. Or maybe 13.", 0),
        ("Answer: not 12", 0),
        ("Answer: at least 12", 0),
        ("11\n12\n13", 0),
        ("Answer: 120", 0),
        ("Answer: 12.5", 0),
        ("<think>It is 12", 0),
    ],
)
def test_a_count_is_read_as_a_person_would(reply, expected):
    assert score(COUNT, reply) == expected


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("Answer: May", 1),
        ("March: 14\nApril: 16\nMay: 18\n\nMay has the most records.", 1),
        ("May, with 18 records, followed by April.", 1),
        ("May has more records than April.\nAnswer: **May**", 1),
        ("It may be April.", 0),
        ("March: 14\nApril: 16\nMay: 18", 0),
        ("Answer: May or Apr", 0),
        ("Answer: April and May", 0),
    ],
)
def test_a_ranking_is_read_as_a_person_would(reply, expected):
    question = "Which of these months has the most records: March, May or April?"
    row = {"target": ["May"], "rivals": ["March", "Mar", "April", "Apr"], "question": question}
    assert score(row, reply, "one_answer") == expected


@pytest.mark.parametrize(
    ("reply", "expected"),
    [("Answer: **[12]**", 1), ("Answer: 14", 0.5625), ("I would say there are 11", 0.75), ("Answer: 12.", 0)],
)
def test_oolongs_own_rule(reply, expected):
    assert score(COUNT, reply, "oolong_original") == expected


def test_oolongs_rule_gives_nothing_for_a_near_user_number():
    assert score({"target": ["46395"], "details": '{"ask": "rank"}'}, "User: 46396", "oolong_original") == 0
