"""The answer line decides, whatever stands before or after it."""

import pytest

from hayrick import score

REQUEST = 'Give your answer in the form <number> on a last line that starts with "Answer:".'
ANSWERS = {
    "numbers": (["9371"], ["24405"]),
    "one_count": (["10"], ["13"]),
    "labels": (["kitchen"], ["garden"]),
    "full_name": (["Walter Ashbank"], ["Daniel Southdale"]),
    "items": (["GBSLD", "VNAGW"], ["UOMGJ", "MSQAR"]),
    "node_list": (["7d83a59b43", "884b026a74"], ["32e265482f", "7f90f69beb"]),
}


def scores(scorer, reply):
    """The scores with the gold as the reply's FINAL, and with a wrong answer as that."""
    target, rivals = ANSWERS[scorer]
    row = {"scorer": scorer, "target": target, "rivals": rivals, "question": "Which is it?"}
    right, wrong = ", ".join(target), ", ".join(rivals)
    return [
        score(row, reply.replace("FINAL", final).replace("OTHER", other))
        for final, other in ((right, wrong), (wrong, right))
    ]


@pytest.mark.parametrize("scorer", ANSWERS)
@pytest.mark.parametrize(
    "reply",
    [
        "Answer: <FINAL>",
        "I see OTHER.\n\n**Answer:**\n\nFINAL",
        "Step 1 gives \\boxed{OTHER}\n\nAnswer: FINAL",
        "I found OTHER.\nWhat is the next step?\nWe look again.\n\nAnswer: FINAL",
        "OTHER\nContext: the text has several entries.\n\nAnswer: FINAL",
        "Here is how I found the answer:\nOTHER\nAnswer: FINAL",
        "I found OTHER.\nIs this the right one?\nAnswer: FINAL",
        "OTHER is one candidate.\nWhich one is asked for?\nAnswer: FINAL",
        " FINAL\nWhat is the next one?\nAnswer: OTHER",
        "I see OTHER.\n__Answer:__ FINAL",
        "Answer: FINAL\n\nThe final value came after OTHER.",
        "Answer: OTHER\nCorrected answer: FINAL",
        "Answer: OTHER\n\nWait, no: it is FINAL.",
        "Answer: FINAL\n\nYou may also be interested in OTHER.",
        "Answer: FINAL\n\nI actually checked this 2 times.",
        f"{REQUEST}\nAnswer: <number>\nAnswer: FINAL",
        "Final Answer: [node1, node2]\n\nFinal Answer: FINAL",
        f" FINAL\n\nQuestion: And the next?\n\n{REQUEST}\nAnswer: OTHER",
        "Сначала я вижу OTHER.\nОтвет: FINAL",
        "我先看到 OTHER。\n答案：FINAL\n\n注意：文中还出现了 OTHER。",
    ],
)
def test_the_answer_line_decides(scorer, reply):
    assert scores(scorer, reply) == [1, 0]


def test_russian_may_be_written_without_its_dots():
    assert score({"target": ["Зоя Берёзина"]}, "Ответ: Зоя Березина", "full_name") == 1


@pytest.mark.parametrize("scorer", ANSWERS)
@pytest.mark.parametrize(
    "reply",
    [
        "I see FINAL.\nAnswer: I cannot determine it from the text given",
        "I see FINAL.\nAnswer: <number>",
        "FINAL\nОтвет: неизвестно",
        "Answer: FINAL\n\nOr maybe OTHER.",
        "Answer: FINAL\nAnswer: OTHER",
    ],
)
def test_an_answer_line_that_declines_or_hedges_earns_nothing(scorer, reply):
    assert scores(scorer, reply) == [0, 0]
