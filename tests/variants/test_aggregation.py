import json
import re
from collections import Counter

import pytest

from hayrick import score
from hayrick.dataset.prompts import prompt_parts
from hayrick.variants import Unsolvable
from hayrick.variants.aggregation import Aggregation
from hayrick.variants.toolkit import data_table
from short_answer_cheats import COPIES, mean_score
from support import context_of, make_rows

LIST = """Below are 4 records.

Date: Mar 03, 2023 || User: 11111 || Instance: I saw the violin.
Date: Apr 09, 2023 || User: 22222 || Instance: We sold the coffee table.
Date: May 01, 2023 || User: 11111 || Instance: The tuba is gone.
Date: Mar 28, 2023 || User: 11111 || Instance: Look at the grapefruit.

"""
RANKING = "Among the records {}, which of these labels has the {}: fruit, animal or instrument?"


def rows_with(samples, **parameters):
    return make_rows({"variant": "aggregation", **parameters}, samples=samples, lengths=["2k"])


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("How many records from user 11111 have the label instrument?", "2"),
        ("How many records from user 22222 have the label vehicle?", "0"),
        ("How many records dated in March 2023 have the label instrument?", "1"),
        ("How many records dated in March 2024 have the label instrument?", "0"),
        (RANKING.format("from user 11111", "most"), "instrument"),
        (RANKING.format("dated in March 2023", "fewest"), "animal"),
    ],
)
def test_the_solver_reads_the_task_from_the_question(question, answer):
    assert Aggregation().solve(LIST + question).target == [answer]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (LIST, "tie"),
        (LIST.replace("violin", "violin and the goat"), "no single label"),
        (LIST.replace("violin.", "violin. || Label: fruit"), "no single label"),
        (LIST.replace("4 records", "5 records"), "the header says 5"),
        (LIST.replace("Mar 03", "March 03"), "not one record"),
    ],
)
def test_the_solver_refuses_a_list_without_one_answer(text, message):
    with pytest.raises(Unsolvable, match=message):
        Aggregation().solve(text + RANKING.format("dated in March 2023", "most"))


def test_a_date_in_the_prompt_is_no_record():
    assert rows_with(1, prompt="Date: today\n{header}\n\n{context}\n\nDate: 25 December 2026\n{question}")


def test_the_labels_have_equally_many_words_and_share_none():
    lists = [row["words"].split(", ") for row in data_table("classes.tsv")]
    assert [len(words) for words in lists] == [32] * 6
    assert len({word for words in lists for word in words}) == 6 * 32


@pytest.mark.parametrize("length", ["2k", "16k"])
def test_every_count_comes_once_at_any_length_and_only_its_records_are_asked(length):
    rows = make_rows({"variant": "aggregation", "questions_per_context": 3}, samples=12, lengths=[length])
    assert sorted(int(row["answer"]) for row in rows) == list(range(1, 13))
    assert all(sum(needle["asked"] for needle in row["needles"]) == int(row["answer"]) for row in rows)
    assert len({prompt_parts(row)[0] for row in rows}) == 4
    assert {json.loads(row["details"])["by"] for row in rows} == {"user", "month"}
    # Only the last user's records may be cut short.
    assert sorted(Counter(re.findall(r"User: \d+", context_of(rows[0]))).values())[1] == 13
    for name, copy in COPIES.items():
        assert mean_score(rows, copy) == 0, name


def test_the_ranked_labels_stand_the_margin_apart():
    for row in rows_with(6, ask="rank", labels="shown", margin=3):
        asked = [row["input"][each["start"] : each["end"]] for each in row["needles"] if each["asked"]]
        least, middle, most = sorted(Counter(line.split()[-1] for line in asked).values())
        assert middle - least == most - middle == 3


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
