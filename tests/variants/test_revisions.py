"""What the second revisions mend, and questions that share a context."""

import json

import pytest

from hayrick import RecipeError, score
from hayrick.dataset.prompts import prompt_parts
from support import checked_rows, make_recipe, make_rows, needles_of

DOORS = {
    "variant": "kamradt",
    "needles": [
        "The code of the blue door is 7733.",
        "The code of the red door is 4821.",
        "The code of the old green door is alpha nine.",
        "Nobody knows who painted them.",
    ],
    "keywords": "4821",
    "question": "What is the code of the red door?",
}


@pytest.mark.parametrize("language", ["en", "ru", "zh"])
def test_lrts_prefix_does_not_name_the_line(language):
    old, new = (make_rows({"variant": "lrt", "revision": n}, language=language, samples=1)[0] for n in (1, 2))
    line = str(json.loads(new["details"])["line"])
    assert line in old["answer_prefix"]
    assert line not in new["answer_prefix"]


def test_the_chat_prompts_of_vt_and_arize_are_complete():
    assert "all 5 variables" in make_rows({"variant": "vt"}, samples=1)[0]["question"]
    assert "brief" not in make_rows({"variant": "arize", "form": "money"}, lengths=[0], samples=1)[0]["input"]


def test_kamradts_distractors_stand_anywhere_and_their_answers_are_rivals(short_sotu):
    rows = checked_rows(DOORS, haystack=short_sotu, lengths=["4k"], depths=[50], samples=12)
    places = set()
    for row in rows:
        (place,) = (place for place, needle in enumerate(row["needles"]) if needle["asked"])
        places.add(place)
        assert abs(row["needles"][place]["depth"] - 50) < 3
        assert row["rivals"] == ["7733", "alpha nine"]
        assert score(row, "It is 4821.") == 1
        assert score(row, "7733, 4821, alpha nine") == 0
    assert len(places) > 2


@pytest.mark.parametrize(
    "task",
    [
        {"variant": "longchat", "distractors": 2, "absent": 0.3},
        {"variant": "longchat", "keys": "numbers", "largest_value": 100},
        {"variant": "key_value", "distractors": 1, "absent": 0.3},
    ],
)
def test_eleven_questions_share_one_context(task):
    rows = checked_rows(task | {"questions_per_context": 11}, lengths=["4k"], samples=22)
    for run in (rows[:11], rows[11:]):
        assert len({prompt_parts(row)[0] for row in run}) == 1
        assert len({row["question"] for row in run}) == 11
        for row in run:
            asked = [
                text for text, needle in zip(needles_of(row), row["needles"], strict=True) if needle["asked"]
            ]
            assert len(asked) == (row["scorer"] != "absent")
            assert all(row["answer"] in text for text in asked)
    assert prompt_parts(rows[0])[0] != prompt_parts(rows[11])[0]


def test_a_question_before_the_context_cannot_share_it():
    with pytest.raises(RecipeError, match="must stand after"):
        make_recipe({"variant": "key_value", "query_aware": True, "questions_per_context": 2})


def test_kamradt_with_swaps_has_no_fixed_answer(short_sotu):
    swaps = {
        "San Francisco": ["Lisbon", "Nairobi", "Osaka"],
        "sandwich": ["pretzel", "burrito", "waffle"],
        "Dolores Park": ["Juniper Park", "Heron Square", "Quarry Gardens"],
    }
    task = {"variant": "kamradt", "swaps": swaps, "distractors": 2}
    rows = checked_rows(task, haystack=short_sotu)
    assert len({row["answer"] for row in rows}) > 5
    for row in rows:
        assert [score(row, needle) for needle in needles_of(row)] == [n["asked"] for n in row["needles"]]
        assert score(row, " ".join(needles_of(row))) == 0
    with pytest.raises(RecipeError, match="needs 4 phrases"):
        make_recipe(task | {"distractors": 3})
