import json
import re
from collections import Counter
from statistics import fmean

import pytest

import hayrick
from hayrick import HayrickError
from hayrick.engine.audit import audit
from hayrick.engine.shortcuts import credits_of
from hayrick.variants.babi import solver
from hayrick.variants.babi.worlds.stream import story_at
from support import checked_rows, hay_of, made_up_prose, make_recipe, make_rows, needles_of, write_haystack
from tiny_project import build, jsonl_rows, manifest_of, run, write_recipe

ALL = range(1, 21)

STORIES = """1 Mary moved to the bathroom.
2 John went to the hallway.
3 Where is Mary? \tbathroom\t1
4 Mary went to the garden.
5 Where is Mary? \tbathroom\t1
1 Mary moved to the bathroom.
2 John went to the hallway.
3 Where is Mary? \tbathroom\t1
"""
LONG_STORY = "".join(f"{n} John went to the {('garden', 'office')[n % 2]}.\n" for n in range(1, 61))
LONG_STORY += "61 Where is John?\tgarden\t60\n"


def task(qa, **parameters):
    return {"variant": "babilong", "qa": qa, **parameters}


@pytest.mark.slow
@pytest.mark.parametrize("qa", ALL)
def test_rows_are_distinct_and_no_answer_prevails(qa):
    rows = make_rows(task(qa), lengths=[0], samples=200)
    assert len({row["input"] for row in rows}) == 200
    assert max(Counter(row["answer"] for row in rows).values()) <= 110


@pytest.mark.parametrize("qa", [1, 3])
def test_crowded_stories_balance_their_answers_and_defeat_cheap_rules(qa):
    crowded = task(qa, crowded=True)
    rows = make_rows(crowded, lengths=[0], samples=120)
    assert set(Counter(row["answer"] for row in rows[:24]).values()) == {4}
    for row in rows[:24]:
        support = [
            fact for fact, needle in zip(needles_of(row), row["needles"], strict=True) if needle["asked"]
        ]
        assert solver.solve(qa, " ".join(support), row["question"]).answer == (row["answer"],)
    read = make_recipe(crowded).tasks["t"]
    credits = [credits_of(row, read) for row in rows]
    assert all(fmean(each[rule] for each in credits) < 0.33 for rule in credits[0])


@pytest.mark.parametrize("qa", ALL)
def test_the_supporting_facts_alone_give_the_answer(qa):
    for index in range(50):
        story = story_at(qa, (0, "t"), index, 60)
        facts = " ".join(story.facts[place] for place in sorted(story.support))
        assert sorted(solver.solve(qa, facts, story.question).answer) == sorted(story.answer)


def test_every_length_tells_the_same_stories(short_sotu):
    rows = make_rows(task(3), lengths=[0, "1k", "4k"], samples=5, haystack=short_sotu)
    told = [(needles_of(row), [n["asked"] for n in row["needles"]], row["question"]) for row in rows]
    assert told[:5] == told[5:10] == told[10:]
    assert {row["depth"] for row in rows} == {None}


@pytest.mark.parametrize("qa", [11, 13])
def test_a_pronoun_stays_next_to_its_antecedent(qa, short_sotu):
    for row in make_rows(task(qa), lengths=["4k"], haystack=short_sotu):
        gaps = dict(zip(needles_of(row), hay_of(row), strict=False))
        assert {gap for fact, gap in gaps.items() if re.search(r"\b(s?he|they)\b", fact)} == {""}


def test_prose_that_rivals_a_story_is_skipped_and_common_words_stay(tmp_path):
    traps = "Mary went to the garden. Then he moved to the kitchen. John slept. The office was shut. "
    haystack = write_haystack(tmp_path, made_up_prose(400).replace("\n\n", f"\n\n{traps}"))
    for row in checked_rows(task(11), haystack=haystack):
        hay = "".join(hay_of(row))
        assert "The office was shut." in hay
        assert not re.search("Mary|John|kitchen", hay)


@pytest.mark.parametrize(("low", "high"), [(0, 25), (40, 60), (75, 100), (50, 52)])
def test_facts_keep_to_a_range_of_depths(low, high, short_sotu):
    for row in make_rows(task(2, depth_range=[low, high]), lengths=["1k", "4k"], haystack=short_sotu):
        assert all(low <= needle["depth"] <= high for needle in row["needles"])


def test_each_part_of_the_preamble_can_be_switched_off_or_replaced():
    def head(**parameters):
        (row,) = make_rows(task(1, **parameters), lengths=[0], samples=1, answer_line=False)
        return row["input"].partition("<context>")[0]

    assert head(instruction=False, examples=False, answer_format=False) == ""
    assert head(instruction="Think.", examples=False) == "Think.\n\nReply with one word: the place.\n\n"
    assert head(instruction=False, answer_format=False).count("<example>") == 2


def test_a_wrong_example_fails_the_audit():
    example = {"facts": "Ida went to the barn. Ida went to the mill.", "question": "Where is Ida?"}
    assert make_rows(task(1, examples=[example | {"answer": "mill"}]), lengths=[0])
    with pytest.raises(HayrickError, match="has the answer mill, not barn"):
        make_rows(task(1, examples=[example | {"answer": "barn"}]), lengths=[0])


def test_a_name_outside_the_facts_fails_the_audit(short_sotu):
    row = make_rows(task(1), samples=1, haystack=short_sotu)[0]
    end, name = row["context_end"], needles_of(row)[0].split()[0]
    row["input"] = f"{row['input'][:end]} {name} is elsewhere by now.{row['input'][end:]}"
    with pytest.raises(HayrickError, match=f"fails the audit.*{name}"):
        audit(row, make_recipe(task(1)).tasks["t"])


def from_file(home, text, **changes):
    (home / "qa1.txt").write_bytes(text.encode())
    return {"tasks": {"qa1": task(1, stories="qa1.txt")}, "samples": "all", "lengths": [0, 600], **changes}


def test_a_file_gives_every_sound_story_and_counts_the_rest(tmp_path):
    recipe = write_recipe(tmp_path, **from_file(tmp_path, STORIES + LONG_STORY))
    output = run("build", recipe, "--out", tmp_path / "dist")
    folder = tmp_path / "dist/tiny/1.0.0"
    assert "qa1-600: 2 of 4 left out (the solver's answer differs: 1; too long: 1)" in output
    assert [row["id"] for row in jsonl_rows(folder, "qa1-0")] == ["qa1-0/0", "qa1-0/2", "qa1-0/3"]
    assert [needle["asked"] for needle in jsonl_rows(folder, "qa1-0")[0]["needles"]] == [True, False]
    assert manifest_of(folder)["configs"]["qa1-0"]["left_out"] == {"the solver's answer differs": 1}
    card = (folder / "README.md").read_text() + (folder / "DETAILS.md").read_text()
    assert "cc-by-3.0" in card and "Jason Weston" in card
    baselines = json.loads(run("verify", folder, "--json"))["baselines"]
    assert baselines["qa1-0"]["most_common_answer"] == 0.6667


@pytest.mark.parametrize("fact", ["John went to the garden. See below", "Later: John went to the garden."])
def test_a_story_with_words_around_a_fact_is_left_out(tmp_path, fact):
    story = "1 {}\n2 Where is John?\tgarden\t1\n".format
    folder = build(tmp_path, **from_file(tmp_path, story(fact) + story("John went to the garden.")))
    assert manifest_of(folder)["configs"]["qa1-0"]["left_out"] == {"not solvable as qa1": 1}


def test_how_a_file_is_saved_changes_nothing(tmp_path):
    clean = manifest_of(build(tmp_path, **from_file(tmp_path, STORIES)))["digest"]
    saved = "\ufeff" + STORIES.replace("\n", "\r\n\r\n")
    assert manifest_of(build(tmp_path, **from_file(tmp_path, saved)))["digest"] == clean


@pytest.mark.parametrize(
    ("text", "changes", "message"),
    [
        (STORIES.replace("4 Mary", "Mary"), {}, "qa1.txt:4:"),
        (STORIES, {"samples": 4}, "its file holds 3"),
        (STORIES, {"tasks": {"qa1": task(19, stories="qa1.txt")}}, "not solvable as qa19: 3"),
        (STORIES, {"tasks": {"qa1": task(1)}}, "`all` needs a file"),
        (LONG_STORY, {}, "Every row of qa1-600 is left out"),
    ],
)
def test_a_file_that_cannot_be_used_is_refused(tmp_path, text, changes, message):
    with pytest.raises(HayrickError, match=message):
        hayrick.build(write_recipe(tmp_path, **from_file(tmp_path, text, **changes)), tmp_path, workers=1)
