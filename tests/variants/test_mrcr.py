import json
import re
from collections import Counter
from difflib import SequenceMatcher
from statistics import fmean

import pytest

from hayrick import HayrickError, score
from hayrick.dataset.prompts import prompt_parts
from hayrick.variants import LeftOut, Unsolvable
from hayrick.variants.mrcr import Mrcr
from support import context_of, make_recipe, make_rows, write_haystack


@pytest.fixture(scope="module")
def rows(short_sotu):
    task = {"variant": "mrcr", "needles": 4, "questions_per_context": 6, "reserve": 300}
    return make_rows(task, haystack=short_sotu, lengths=["8k"], samples=24)


def exchanges_of(row):
    return re.findall(r"User: (.*)\n\nAssistant: (.*)", context_of(row))


def prefix_of(row):
    return json.loads(row["details"])["prefix"]


def test_openais_rule_gives_the_published_scores(reference):
    lines = (reference / "mrcr/toy_responses.jsonl").read_text("utf-8").splitlines()
    assert len(lines) == 5
    for case in map(json.loads, lines):
        row = {"target": [case["answer"]], "details": {"prefix": case["random_string_to_prepend"]}}
        assert score(row, case["response"].strip(), "mrcr_openai") == pytest.approx(case["score"])
        assert score(row, case["response"], "mrcr_openai") == 0


def test_replies_are_different_passages(rows):
    exchanges = exchanges_of(rows[0])
    assert len({reply for _, reply in exchanges}) == len(exchanges) > 40
    assert all(400 <= len(reply) <= 600 for _, reply in exchanges)


def test_other_requests_recur_and_differ_in_each_single_slot(rows):
    slots = re.compile(r"a (.+) about (\w+) in (\w+)")
    for row in rows[::6]:
        counts = Counter(slots.search(request).groups() for request, _ in exchanges_of(row))
        asked = slots.search(row["input"], row["needles"][0]["start"]).groups()
        differences = {
            tuple(ours != theirs for ours, theirs in zip(asked, key, strict=True)) for key in counts
        }
        assert {(True, False, False), (False, True, False), (False, False, True)} <= differences
        assert list(counts.values()).count(4) > 2


def test_ordinals_are_balanced_and_contexts_shared(rows):
    assert Counter(json.loads(row["details"])["ordinal"] for row in rows) == {1: 6, 2: 6, 3: 6, 4: 6}
    assert len({prompt_parts(row)[0] for row in rows}) == 4
    assert len({row["answer"][12:] for row in rows[:6]}) == 6


def test_only_the_gold_exchange_is_asked(rows):
    for row in rows:
        (needle,) = (needle for needle in row["needles"] if needle["asked"])
        assert row["input"][: needle["end"]].endswith(row["answer"][12:])


def test_thirty_two_needles_without_the_ends():
    task = {"variant": "mrcr", "needles": 32, "ends": False, "questions_per_context": 3}
    made = make_rows(task, lengths=["8k"], samples=21)
    assert [json.loads(row["details"])["ordinal"] for row in made] == list(range(2, 23))
    assert " to the twenty-second " in made[-1]["question"]


def test_the_form_turns_is_a_dialogue(short_sotu):
    (row,) = make_rows({"variant": "mrcr", "form": "turns"}, haystack=short_sotu, samples=1)
    *earlier, last = row["messages"]
    assert re.fullmatch(r"Prepend \w{10} to the 1st \(1 indexed\) .+", last["content"])
    assert {"role": "assistant", "content": row["answer"][10:]} in earlier


def test_the_solver_reads_the_ordinal_from_the_question(rows):
    text = rows[0]["input"]
    kind = rows[0]["question"].partition(" to the first ")[2]
    assert Mrcr(needles=4).solve(text.replace(" to the first " + kind, " to the third " + kind)).target == [
        rows[0]["rivals"][1]
    ]
    with pytest.raises(Unsolvable, match="no fifth reply"):
        Mrcr(needles=4).solve(text.replace(" to the first " + kind, " to the fifth " + kind))


def test_a_corpus_without_topics_is_refused(tmp_path):
    haystack = write_haystack(tmp_path, "The same old sentence stands here, time and again. " * 500)
    with pytest.raises((HayrickError, LeftOut), match="too few passages"):
        make_rows({"variant": "mrcr"}, haystack=haystack)
    with pytest.raises(HayrickError, match="100 above"):
        make_recipe({"variant": "mrcr", "shortest": 600})


def test_no_cheat_beats_chance(rows):
    def candidates(row):
        (request,) = {request for request, reply in exchanges_of(row) if reply == row["answer"][12:]}
        return [reply for other, reply in exchanges_of(row) if other == request]

    worthless = [
        lambda row: "I do not know.",
        lambda row: row["question"],
        lambda row: row["input"],
        lambda row: prefix_of(row) + context_of(row),
        lambda row: prefix_of(row) + "\n\n".join(candidates(row)),
        lambda row: "\n\n".join(prefix_of(row) + reply for reply in candidates(row)),
    ]
    assert all(score(row, cheat(row)) == 0 for cheat in worthless for row in rows)
    for place in (0, -1):
        assert fmean(score(row, prefix_of(row) + candidates(row)[place]) for row in rows) == 0.25
    in_the_tail = [row["answer"][12:] in row["input"][-len(row["input"]) // 20 :] for row in rows]
    assert fmean(in_the_tail) < 0.25
    assert all(score(row, rival, "mrcr_original") < 0.2 for row in rows[:6] for rival in row["rivals"])


@pytest.mark.parametrize(
    ("reply", "expected", "exact"),
    [
        ("{h}{gold}", 1, 1),
        ("<think>Not {h}{rival}</think>\n{h} {gold}\n", 1, 1),
        ("Here it is, with `{h}` in front:\n\n```\n{h}{gold}\n```\nLet me know if you need more!", 1, 0),
        ("**{h}**\n\n> {gold}", 1, 0),
        ("I must put {h} first. The candidates:\n1. {rival}\n2. {gold}\n\n{h}{gold}", 1, 0),
        ("{h}{rival}\n\nCorrection: {h}{gold}", 1, 0),
        ("{h}{gold}\n\nUser: Write a poem.\n\nAssistant: {rival}", 1, 0),
        ("{gold}", 0, 0),
        ("{h}{gold}\n\n{rival}", 0, 0),
        ("{h}{rival}\n\nor\n\n{h}{gold}", 0, 0),
        ("{h} {gold}\n\nor\n\n{h} {rival}", 0, 0),
        ("<think>{h}{gold}", 0, 0),
    ],
)
def test_replies(rows, reply, expected, exact):
    row = rows[0]
    reply = reply.format(h=prefix_of(row), gold=row["answer"][12:], rival=row["rivals"][0][12:])
    assert (score(row, reply), score(row, reply, "passage_exact")) == (expected, exact)


def test_a_flawed_copy_earns_part_and_each_original_keeps_its_order(rows):
    row = rows[0]
    gold = row["answer"][12:]
    words = gold.split()
    copy = " ".join(words[:-8] + words[-5:])
    reply = prefix_of(row) + copy
    assert 0.9 < score(row, reply) == score(row, f"{reply}\n\nAnything else?") < 1
    assert score(row, reply, "mrcr_original") == SequenceMatcher(a=gold, b=copy).ratio()
    assert score(row, reply, "mrcr_openai") == SequenceMatcher(a=copy, b=gold).ratio()
    assert score(row, prefix_of(row) + " ".join(words[:10])) == 0
