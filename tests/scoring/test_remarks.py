"""What a reply says beside its answer neither costs the score nor earns it."""

import pytest

from hayrick import score
from scoring.reply_rows import ROWS, row

OUTING = row(
    "keywords",
    "What is the best thing to do in Dakar?",
    "quiche|Pebble Park",
    ["cupcake", "Beacon Gardens", "falafel", "Otter Gardens"],
)
COUNT = row("one_count", "How many records have the label fruit?", "12")
NAME = row("full_name", "Who is the ancestor of Ada Dunwick?", "Igor Ashbank", ["Maya Foxhill"])
WHO = row("one_answer", "Who has seen an insect?", "Yusuf", ["Nadia", "Marek"])
CURRENT = row(
    "stated_values",
    "What is the current value of each of these keys: hemp, cellar?",
    "red kite|warm stove",
    ["blue drum", "tall fern"],
    keys=["hemp", "cellar"],
    which="current",
)
FIRST = row(
    "stated_values",
    "What is the first value of hemp?",
    "red kite",
    ["blue drum"],
    keys=["hemp"],
    which="first",
)
GOOD = "eat a quiche and sit in Pebble Park"
BAD = "eat a cupcake and sit in Beacon Gardens"


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        (f"You should {GOOD}. Other cities differ, e.g. a cupcake in Beacon Gardens.", 1),
        (f"The best thing to do in Dakar is {GOOD}. The best thing to do in Lima is {BAD}.", 1),
        (f"The best thing to do in Dakar is {BAD}. The best thing to do in Lima is {GOOD}.", 0),
        (f"While in Lima one should {BAD}, in Dakar one should {GOOD}.", 1),
        (f"Answer: {GOOD}; ignore the falafel.", 1),
        (f"Option A: {GOOD}\nOption B: {BAD}", 0),
        (f"Answer: {GOOD} (if not, then {BAD})", 0),
        ("Answer: Eat a quiche or a falafel and sit in Otter Gardens.", 0),
        (f" {GOOD}.\n\nWhat is the best thing to do in Lima?\n\nAnswer: {BAD}", 1),
    ],
)
def test_an_answer_in_two_parts_is_one_statement(reply, expected):
    assert score(OUTING, reply) == expected


@pytest.mark.parametrize(
    ("case", "reply", "expected"),
    [
        (CURRENT, "hemp: red kite, cellar: warm stove\nEarlier, hemp was blue drum and cellar tall fern.", 1),
        (CURRENT, "hemp: blue drum (previously red kite)\ncellar: warm stove", 0.5),
        (CURRENT, "hemp changed from blue drum to red kite.\ncellar: warm stove (was tall fern)", 1),
        (CURRENT, "red kite for hemp, and warm stove for cellar", 1),
        (CURRENT, "**hemp**\nred kite\n\n**cellar**\nwarm stove", 1),
        (CURRENT, "Answer: red kite, warm stove", 1),
        (CURRENT, "Answer: warm stove, red kite", 0),
        (CURRENT, "Answer: red kite, blue drum, warm stove", 0),
        (CURRENT, "Answer: hemp: red kite or blue drum, cellar: warm stove", 0.5),
        (FIRST, "hemp started as red kite; its current value is blue drum.", 1),
        (FIRST, "hemp started as blue drum; its current value is red kite.", 0),
    ],
)
def test_a_value_counts_for_its_own_key_and_time(case, reply, expected):
    assert score(case, reply) == expected


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("The Oslo number is A. The Lima number is B. The Rome number is 7654321.", 1),
        ("Answer: A — B was a red herring.", 1),
        ("A。B属于其他条目。", 1),
        ("A. I ruled out B.", 1),
        ("I ruled out A.", 0),
        ("Answer: A\n\nSorry for the long reply. I first considered B.", 1),
        ("Answer: B\n\nSorry for the mistake. It is A.", 1),
        ("Answer: B\n\nHmm, but wait. It is A.", 1),
        ("Ответ: B\n\nСтоп, я ошибся. Правильный ответ: A", 1),
        ("Answer: A\n\nIf that is wrong, try B.", 0),
        ("答案：A\n\n不过也可能是B。", 0),
        ("答案：A\n\n当然，也有可能是B。", 0),
        ("A seems right. B seems right too.", 0),
        (" A\n\n## Problem 2\n\nCompute the sum.\n\nAnswer: B", 1),
        ("Top picks:\n* 7654321\n* A", 0),
        ("It is A, unless it is B.", 0),
        ("Probably A, though B is also plausible.", 0),
        (" A.Human: Write a poem about B.", 1),
        (" A\n\nWe look through all of them, and then we have B.", 1),
        ("B\n\nThat was for Lima, so the answer is A.", 1),
    ],
)
def test_a_remark_is_told_from_a_correction_and_from_a_hedge(reply, expected):
    reply = reply.replace("Answer", "answer").replace("A", "4821937").replace("B", "1234567")
    assert score(ROWS["city"], reply) == expected


@pytest.mark.parametrize(
    ("case", "reply"),
    [
        (COUNT, " 12. The records are listed above."),
        (COUNT, " 12\n\nExplanation:\n\n1. We start with 40.\n2. We take 28 away."),
        (WHO, "Sorry, the text does not say. By inference, the answer is Yusuf."),
        (WHO, "Yusuf did. Nadia is linked to something else."),
        (
            NAME,
            "Ada Dunwick's mother is Maya Foxhill.\nThe ancestor is Igor Ashbank.",
        ),
        (NAME, "## Family Tree\n\nGoing up, we reach Igor Ashbank."),
    ],
)
def test_the_words_around_an_open_answer_are_no_second_answer(case, reply):
    assert score(case, reply) == 1
