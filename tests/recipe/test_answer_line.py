"""The keys that say how a reply is asked for and scored: answer_line, scorer and max_new_tokens."""

import json
import shutil
from pathlib import Path

import pytest

from hayrick import HayrickError, score
from hayrick.recipe import load_recipe, stored_recipe
from support import make_recipe, make_rows

LRT = {"variant": "lrt"}
OWN = {"variant": "lrt", "prompt": "Lines:\n{context}"}
RELEASE = Path(__file__).parents[1] / "release/0.2.0"


def test_the_line_is_the_only_request_about_the_form():
    (row,) = make_rows(LRT, samples=1)
    request = 'Give your answer in the form <number> on a last line that starts with "Answer:".'
    assert row["input"].endswith(f"carry it out.\n\n{request}")
    assert "just the number" not in row["input"]
    assert row["answer_prefix"] == "Answer:"
    assert score(row, f"It is not 7.\nAnswer: {row['answer']}") == 1


def test_without_the_line_lrt_is_as_the_original():
    (row,) = make_rows(LRT, samples=1, answer_line=False)
    assert row["question"].endswith("just the number, then EXIT")
    assert row["input"][row["context_end"] :] == "\n"


@pytest.mark.parametrize(
    ("task", "keys", "expected"),
    [
        (OWN, {}, False),
        (OWN, {"answer_line": True}, True),
        (LRT | {"answer_line": True}, {"answer_line": False}, True),
        (LRT | {"answer_line": False}, {}, False),
        ({"variant": "mrcr"}, {"answer_line": True}, False),
        ({"variant": "graphwalks"}, {}, False),
    ],
)
def test_who_has_the_line(task, keys, expected):
    recipe = make_recipe(task, **keys)
    assert (recipe.tasks["t"].answer_line is not None) == expected
    assert stored_recipe(recipe.resolved()).tasks == recipe.tasks


@pytest.mark.parametrize(("first", "second", "expected"), [(LRT, OWN, True), (OWN, LRT, False)])
def test_a_paired_task_asks_as_the_one_that_it_names(first, second, expected):
    tasks = make_recipe(None, tasks={"a": first, "b": second | {"same_as": "a"}}).tasks
    assert [task.answer_line is not None for task in tasks.values()] == [expected] * 2


def test_a_language_gives_the_wording():
    texts = {
        "answer_request": "Gib {form} nach {label} an.",
        "answer_label": "Antwort:",
        "answer_form": "<Zahl>",
    }
    language = {"code": "de", "texts": [{"variants": "lrt", "set": texts}]}
    (row,) = make_rows(LRT, samples=1, language=language)
    assert row["input"].endswith("\n\nGib <Zahl> nach Antwort: an.")
    assert row["answer_prefix"] == "Antwort:"


def test_a_recipe_from_before_the_key_has_no_line_until_its_next_major_version(tmp_path):
    for name in ("tiny.lock", "prose.txt", "words.json"):
        shutil.copy(RELEASE / name, tmp_path)
    stored = json.loads((RELEASE / "tiny.lock").read_text(encoding="utf-8"))["versions"]["1.0.0"]["recipe"]
    assert not any(task.answer_line for task in stored_recipe(stored).tasks.values())
    text = (RELEASE / "tiny.yaml").read_text(encoding="utf-8")
    for version, expected in (("1.0.0", False), ("1.0.1", False), ("2.0.0", True)):
        (tmp_path / "tiny.yaml").write_text(text.replace("1.0.0", version), encoding="utf-8")
        assert (
            any(task.answer_line for task in load_recipe(tmp_path / "tiny.yaml").tasks.values()) == expected
        )


def test_a_recipe_sets_the_scorer_and_the_budget():
    task = {"variant": "ruler_niah", "absent": 0.5, "max_new_tokens": 300}
    rows = make_rows(task, samples=4, scorer="ruler_original", max_new_tokens=30)
    assert {row["scorer"] for row in rows} == {"ruler_original", "absent"}
    assert {row["max_new_tokens"] for row in rows} == {300}
    assert all(row["prompt_tokens"] + 300 <= row["length"] for row in rows)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"scorer": "nmbers"}, "Unknown scorer"),
        ({"max_new_tokens": 300, "reserve": 200}, "raise `reserve`"),
        ({"max_new_tokens": 1}, "over the 1 of `max_new_tokens`"),
        ({"answer_request": "Reply with {form} alone."}, "must hold {label}"),
    ],
)
def test_what_cannot_work_is_refused(keys, message):
    with pytest.raises(HayrickError, match=message):
        make_rows({"variant": "key_value"}, samples=1, **keys)


def test_an_answer_prefix_of_the_users_own_reaches_the_rows():
    (row,) = make_rows({"variant": "passkey", "answer_prefix": "It is"}, samples=1)
    assert row["answer_prefix"] == "It is"
    assert "Answer:" not in row["input"]
