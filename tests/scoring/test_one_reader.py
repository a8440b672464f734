"""Every scorer reads a reply in the same way."""

import json

import pytest

from hayrick import score
from hayrick.scoring.signs import signs_of
from scoring.reply_rows import babi
from support import make_rows

NAMES = {"target": ["Hugo Elmton"], "rivals": ["Ada Ashby"], "question": "Who is the ancestor?"}
UUIDS = [f"5e002548-6f93-4956-8a2b-208c0c39d10{digit}" for digit in range(4)]


@pytest.mark.parametrize("scorer", ["items", "one_answer", "full_name"])
@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("Ada Ashby. Wait, no: Hugo Elmton.", 1),
        ("It is not Ada Ashby; it is Hugo Elmton.", 1),
        ("Hugo Elmton is a decoy.", 0),
        ("\\boxed{Hugo\u202fElmton}", 1),
        ("The ancestor is **Hugo Elmton**, the grandfather of Ada Ashby.", 1),
        ("assistant\n\nHugo Elmton", 1),
        ("Hugo Elmton or Walter", 0),
        ("Answer: Ada Ashby\nThat skips a generation, as I now see.\nAnswer: Hugo Elmton", 1),
        ("Answer: Hugo Elmton\nThat skips a generation, as I now see.\nAnswer: Ada Ashby", 0),
        ("Answer: Ada Ashby\nAnswer: Hugo Elmton", 0),
        ("Hugo Elmton is one step up.\nAnswer: nobody", 0),
    ],
)
def test_the_scorers_agree(scorer, reply, expected):
    assert score(NAMES, reply, scorer) == expected


@pytest.mark.parametrize(
    "task",
    [
        *(
            {"variant": name}
            for name in ("passkey", "lrt", "longchat", "arize", "kamradt", "lwm", "key_value")
        ),
        *(
            {"variant": name}
            for name in ("association", "aggregation", "kinship", "overwrites", "graphwalks")
        ),
        *({"variant": name} for name in ("vt", "cwe", "fwe", "mrcr", "babilong", "uuid_chain", "ruler_niah")),
    ],
    ids=lambda task: task["variant"],
)
def test_an_echo_of_the_prompt_is_dropped_without_the_prompt_at_hand(task):
    for row in make_rows(task, lengths=["4k"], samples=3):
        echo = "system\nYou are helpful.\nuser\n" + row.pop("input") + "\nassistant\n"
        assert score(row, echo + "I could not find it.") == 0
        assert score(row, echo + row["answer"]) == 1
        assert signs_of(row, echo + row["answer"]).echoed
        assert not signs_of(row, row["answer"]).echoed


def test_undecoded_tokens_are_read_and_noticed():
    row = {"scorer": "numbers", "target": ["4217"]}
    assert score(row, "TheĠpassĠkeyĠisĠ4217") == 1
    assert signs_of(row, "The▁pass▁key▁is▁4217").undecoded
    assert not signs_of(row, "Ġgantija has 4217").undecoded


def test_a_role_header_is_no_listed_word():
    assert score({"target": ["abc", "xyz"]}, "assistant\n\nabc, xyz", "listed") == 1


@pytest.mark.parametrize(
    "reply",
    ["Let me start with visited = [] and go through the edges. The first edge", "Queue: []\nThe first edge"],
)
def test_an_empty_list_in_the_working_is_no_answer(reply):
    assert score({"target": []}, reply, "node_list") == 0


@pytest.mark.parametrize(
    ("gold", "reply", "expected"),
    [("from 1971 to 1989", "1971 to 1989", 1), ("in the Louvre", "Louvre", 1), ("before 1971", "1971", 0)],
)
def test_grammar_that_only_leads_into_the_gold_may_be_missing(gold, reply, expected):
    assert score({"target": [gold]}, reply, "one_answer") == expected


@pytest.mark.parametrize("word", ["afterwards", "subsequently", "promptly"])
def test_an_adverb_is_no_other_person(word):
    reply = f"Mary journeyed to the kitchen and {word} went back to the hallway"
    assert score(babi(1, "Where is Mary?", "kitchen"), reply) == 0
    assert score(babi(1, "Where is Mary?", "hallway"), reply) == 1


@pytest.mark.parametrize(
    "remark",
    [
        "Note that there is a very similar key, {2}, whose value is {3}.",
        "This could be confused with the key {2}.",
        "The key {2} differs in one digit, and has the value {3}.",
    ],
)
def test_a_warning_after_a_bold_answer_is_no_second_guess(remark):
    row = {"target": UUIDS[1:2], "question": f'Key: "{UUIDS[0]}"', "details": json.dumps({"shape": "uuid"})}
    assert score(row, f"The value is **{UUIDS[1]}**.\n\n{remark.format(*UUIDS)}", "items") == 1


@pytest.mark.parametrize(
    ("scorer", "items"),
    [("items", ["QPLAB", "ZUDAB", "KEBAB", "MXOAB", "WRONG"]), ("numbers", ["11", "22", "33", "44", "55"])],
)
def test_one_rule_for_a_wrong_item_among_right_ones(scorer, items):
    row = {"scorer": scorer, "target": items[:4], "rivals": items[4:]}
    assert score(row, ", ".join(items[1:])) == 0.75
    assert score(row, ", ".join(items)) == 0
