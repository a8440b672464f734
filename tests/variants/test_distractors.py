"""Distractors, rows with no needle, and keys in other scripts."""

import json
import re
from collections import Counter

import pytest

from hayrick import HayrickError, score
from hayrick.variants.arize import Arize
from hayrick.variants.longchat import Longchat
from hayrick.variants.lwm import Lwm
from support import context_of, make_rows, needles_of

RUSSIAN = {
    "line": "строка {key}: значение <{value}>",
    "needle": "Число города {city}: {number}.",
    "cities": ["Омск", "Томск", "Новгород", "Нижний Новгород"],
    "adjectives": ["рыжий", "серый", "злой", "незлой"],
    "nouns": ["кот", "котик", "дом"],
    "instruction": "Назови значение строки {key}",
    "key": "Назови значение строки {key}",
    "city": "Какое число у города {city}?",
    "absent_answer": "НЕТ ОТВЕТА",
}
CHINESE = {
    "line": "{key}：值是{value}",
    "needle": "{city}的数字是：{number}。",
    "cities": ["北京", "南京", "鞍山", "马鞍山"],
    "adjectives": ["大", "巨大", "小", "红"],
    "nouns": ["猫", "猫头鹰", "狗"],
    "instruction": "请报告第{key}行的值。",
    "key": "请问{key}的值是多少？",
    "city": "请问{city}的数字是多少？",
    "absent_answer": "无法回答",
}


def translated(variant, texts):
    if variant == "lrt":
        return {name: texts[name] for name in ("line", "instruction")}
    if variant == "longchat":
        return {name: texts[name] for name in ("line", "adjectives", "nouns")} | {"question": texts["key"]}
    task = {"needle": texts["needle"], "cities": texts["cities"], "question": texts["city"]}
    return task | ({"needles": 1} if variant == "lwm" else {})


@pytest.mark.parametrize("texts", [RUSSIAN, CHINESE], ids=["ru", "zh"])
@pytest.mark.parametrize("variant", ["lrt", "longchat", "arize", "lwm"])
def test_half_the_rows_lack_the_needle_and_all_keep_their_distractors(variant, texts):
    word = texts["absent_answer"]
    task = {"variant": variant, "distractors": 3, "absent": 0.5, "absent_answer": word}
    rows = make_rows(task | translated(variant, texts), lengths=[0], samples=20)
    assert 9 <= sum(row["scorer"] == "absent" for row in rows) <= 11
    for row in rows:
        absent = row["scorer"] == "absent"
        others = [text for text, n in zip(needles_of(row), row["needles"], strict=True) if not n["asked"]]
        values = {re.findall(r"\d+", text)[-1] for text in others}
        assert len(others) == 3 == len(row["needles"]) - (not absent)
        assert set(row["rivals"]) == (values if absent else values | {word})
        assert f"reply {word}." in row["input"][row["context_end"] :]
        assert score(row, word) == absent
        assert score(row, f"{row['answer']}, {max(values, key=int)}") == 0


def own_words(**parameters):
    return {"variant": "longchat", "adjectives": list("abcdef"), "nouns": list("uvwxyz")} | parameters


def test_the_filler_repeats_no_key_of_a_distractor():
    for row in make_rows(own_words(distractors=10), lengths=[600], samples=4):
        keys = re.findall(r"line (\S+):", context_of(row))
        assert len(set(keys)) == len(keys) > 15


def test_own_words_run_out_with_a_clear_error():
    with pytest.raises(HayrickError, match=r"runs out after .* another kind of key"):
        make_rows(own_words(), lengths=["2k"], samples=1)


def test_own_words_count_once_and_replace_the_word_lists():
    longchat = Longchat(adjectives=["red", "red"], nouns=["cat"])
    assert longchat.adjectives == ("red",)
    assert not longchat.uses_word_lists


def test_decoys_keep_the_look_alikes_from_pointing_to_the_asked_line():
    rows = make_rows({"variant": "lrt", "distractors": 2, "decoys": 5}, samples=60)
    first_is_asked = 0
    for row in rows:
        resembled = re.findall(r"line (\d+)[ab]:", row["input"])
        asked = str(json.loads(row["details"])["line"])
        assert sorted(Counter(resembled).values()) == [2] * 6
        assert asked in resembled
        first_is_asked += resembled[0] == asked
    assert first_is_asked < len(rows) / 3


@pytest.mark.parametrize("variant", ["lrt", "longchat", "lwm"])
def test_a_row_with_no_needle_has_no_depth(variant, short_sotu):
    task = {"variant": variant, "absent": 1, "absent_instruction": "Or say {absent_answer}!"}
    for row in make_rows(task, lengths=[0, 600], samples=1, haystack=short_sotu, answer_line=False):
        assert (row["depth"], row["needles"], row["target"]) == (None, [], ["UNANSWERABLE"])
        assert row["input"].endswith("\n\nOr say UNANSWERABLE!")


@pytest.mark.parametrize("form", ["number", "date", "date_mod", "date_cut", "money", "join"])
def test_arize_rivals_are_the_answers_for_the_other_cities(form):
    task = {"form": form, "cities": ["Oslo", "Lima"], "distractors": 1}
    for row in make_rows({"variant": "arize", **task}, lengths=[0], samples=3):
        asked, other = ("Oslo", "Lima") if "Oslo" in row["question"] else ("Lima", "Oslo")
        text = row["input"].replace(row["question"], row["question"].replace(asked, other))
        assert row["rivals"] == [*Arize(**task).solve(text).target, "UNANSWERABLE"]


@pytest.mark.parametrize(
    ("variant", "parameters", "message"),
    [
        (Longchat, {"nouns": ["cat"]}, "or neither"),
        (Longchat, {"adjectives": ["dark red"], "nouns": ["cat"]}, "hyphen or a space"),
        (Longchat, {"adjectives": ["red"], "nouns": ["tom-cat"]}, "hyphen or a space"),
        (Longchat, {"adjectives": ["red"], "nouns": ["cat", "hen"], "distractors": 2}, "make 2 keys"),
        (Longchat, {"absent_instruction": "Say no."}, "must hold {absent_answer}"),
        (Arize, {"cities": ["Oslo"], "distractors": 1}, "different cities"),
        (Lwm, {"cities": list("ABCDE"), "distractors": 2}, "different cities"),
    ],
)
def test_parameters_that_cannot_work_are_refused(variant, parameters, message):
    with pytest.raises(ValueError, match=message):
        variant(**parameters)
