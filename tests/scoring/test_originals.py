import pytest

from hayrick.errors import HayrickError
from hayrick.scoring import score
from hayrick.scoring.original_rules import RULES, original_rule
from hayrick.variants import all_variants
from support import make_rows


@pytest.mark.parametrize(
    ("scorer", "target", "response", "expected"),
    [
        ("first_number", ["6727"], "006727 in line 5", 1),
        ("first_number", ["6727"], "Line 5 is 6727", 0),
        ("first_number", ["6727"], "6,727", 0),
        ("first_number", ["6727"], "none", 0),
        ("last_number", ["6727"], "Line 5 is 6727", 1),
        ("last_number", ["6727"], "６７２７", 1),
        ("last_number", ["6727"], "6727 in line 5", 0),
        ("last_number", ["6727"], "", 0),
        ("arize_original", ["4217"], "142170 or 99", 1),
        ("arize_original", ["4217"], "4217, but UNANSWERABLE", 0),
        ("arize_original", ["March:07"], "MARCH:07", 1),
        ("arize_original", ["UNANSWERABLE"], "Unanswerable, or 4217", 1),
        ("arize_original", ["UNANSWERABLE"], "It is not there.", 0),
        ("substring", ["4217", "99"], "142170", 0.5),
        ("substring", ["4217"], "<think>4217", 1),
    ],
)
def test_the_originals_keep_their_faults(scorer, target, response, expected):
    assert score({"target": target}, response, scorer) == expected


QA = {
    "variant": "document_qa",
    "task": "qa_1",
    "scorer": "one_answer",
    "target": ["four"],
    "aliases": [["4"]],
}
VALUES = {
    "variant": "ruler_niah",
    "task": "multivalue",
    "scorer": "numbers",
    "target": ["11", "22", "33", "44"],
}
COPY = {"variant": "mrcr", "scorer": "passage", "target": ["abcdefghijklA tale."]}


@pytest.mark.parametrize(
    ("row", "reply", "expected"),
    [
        (QA, "It is 4.", 1),
        (QA | {"details": {"layout": "lost_in_the_middle"}}, "Well,\nit is 4.", 0),
        (VALUES, "11, or 99", 0.25),
        (COPY, "\nabcdefghijkl A tale.", 1),
        (COPY, "Sure, here it is: abcdefghijklA tale.", 0),
        (COPY | {"details": {"prefix": "abcdefghij"}}, "\nabcdefghijklA tale.", 0),
        ({"variant": "graphwalks", "scorer": "node_list", "target": []}, "Final Answer: []", 1),
        ({"variant": "longchat", "scorer": "absent", "target": ["none"]}, "none", 1),
        ({"variant": "facts", "scorer": "one_answer", "target": ["Rome"]}, "Romeo", 0),
    ],
)
def test_original_takes_each_rows_original_rule_or_else_its_own(row, reply, expected):
    assert score(row, reply, "original") == expected


@pytest.mark.parametrize(
    ("row", "scorer"),
    [
        (QA, "ruler_original"),
        (QA, "last_number"),
        (VALUES, "ruler_qa_original"),
        (VALUES, "first_number"),
        (VALUES | {"variant": "a_plug_in"}, "nolima_original"),
        (COPY, "kinship_original"),
    ],
)
def test_a_rule_that_would_score_a_task_wrongly_is_refused(row, scorer):
    with pytest.raises(HayrickError, match=f"{scorer} does not fit.*--scorer original"):
        score(row, "4", scorer)


def test_each_variants_original_rule_is_the_one_that_its_card_names():
    for name, variant in all_variants().items():
        if variant.__module__.startswith("hayrick."):
            assert next(iter(RULES.get(name, ())), None) == variant.origin.scorer, name


@pytest.mark.parametrize("answer_line", [True, False])
@pytest.mark.parametrize("variant", ["kinship", "overwrites"])
def test_a_rule_that_reads_a_form_is_used_only_where_the_prompt_asks_for_it(variant, answer_line):
    (row,) = make_rows({"variant": variant, "answer_line": answer_line}, samples=1, lengths=["2k"])
    assert original_rule(row) == (None if answer_line else f"{variant}_original")
    assert score(row, row["answer"], "original") == 1


def test_rulers_rule_scores_the_needles_of_other_tests():
    row = {"variant": "key_value", "scorer": "items", "target": ["ab12"]}
    assert [score(row, reply, "ruler_original") for reply in ("It is AB12.", "It is cd34.")] == [1, 0]
