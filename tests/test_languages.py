import re
from pathlib import Path

import pytest

from hayrick import HayrickError, score
from hayrick.recipe import load_recipe, recipe_from_data
from shapes import classic
from support import (
    TOKENIZERS,
    checked_rows,
    context_of,
    made_up_prose,
    make_recipe,
    make_rows,
    write_haystack,
)
from tiny_project import build, invoke, jsonl_rows, manifest_of, write_recipe

PROSE = {
    "ru": made_up_prose(900, "река тихо несла свои воды мимо старой мельницы и ёлок, а люди шли домой"),
    "zh": made_up_prose(
        900, "河水 静静 流过 古老的 村庄 人们 回家 吃饭 ，然后 看 月亮 𠮷", stop="。", space=""
    ),
}
SCRIPT = {"ru": "[а-я]", "zh": "[\u4e00-\u9fff]"}
TASKS = {
    f"{variant}_{name}": {"variant": variant, **shape}
    for variant, shapes in classic.SHAPES.items()
    for name, shape in {"default": {}, **shapes}.items()
    if "question" not in shape and "field" not in shape and "adjectives" not in shape
}


@pytest.mark.parametrize("tokenizer", ["gpt2", "xlm-roberta"])
@pytest.mark.parametrize("language", PROSE)
def test_the_classic_variants_keep_the_contract(language, tokenizer, tmp_path):
    keys = {"language": language, "haystack": write_haystack(tmp_path, PROSE[language]), "reserve": 400}
    grid = {"lengths": ["3k"], "depths": [0, 37, 100], "samples": 3}
    rows = checked_rows(None, tasks=TASKS, tokenizer=TOKENIZERS[tokenizer], **keys, **grid)
    assert len(rows) == 3 * len(TASKS)
    for row in rows:
        assert "\ufffd" not in row["input"]
        assert re.search(SCRIPT[language], row["question"]), row["id"]
        assert not re.search(r"\b(the|is|answer|line)\b", row["input"], re.IGNORECASE), row["id"]
        assert score(row, row["answer"]) == 1
        if language == "zh" and row["variant"] in ("kamradt", "lwm"):
            assert " " not in context_of(row)


@pytest.mark.parametrize(
    ("language", "task", "response", "earned"),
    [
        ("ru", {"variant": "kamradt"}, "Посидеть с сэндвичем в парке ДОЛОРЕС.", 1),
        ("ru", {"variant": "kamradt", "preset": "pizza"}, "Из инжира, прошутто и козии\u0306 сыр", 1),
        ("ru", {"variant": "arize", "absent": 1}, "Неизвестно.", 1),
        ("zh", {"variant": "kamradt"}, "吃个三明治就好", 0.5),
        ("zh", {"variant": "arize", "absent": 1}, "这个问题无法回答。", 1),
        ("zh", {"variant": "arize"}, "数字是{}。", 1),
        ("zh", {"variant": "arize"}, "是{}或者7654321。", 0),
        ("zh", {"variant": "arize", "form": "date"}, "日期是{}。", 1),
        ("zh", {"variant": "arize", "form": "date"}, "{}或十一月：29", 0),
    ],
)
def test_replies_are_scored_in_the_language(language, task, response, earned):
    (row,) = make_rows(task, language=language, lengths=[0], samples=1, reserve=400)
    assert score(row, response.format(row["answer"])) == earned


def test_a_tasks_own_texts_win():
    task = {
        "variant": "kamradt",
        "needle": "Ключ лежит под геранью.",
        "keywords": "геранью",
        "question": "Где ключ?",
    }
    variant = make_recipe(task, language="ru").tasks["t"].variant
    assert (variant.question, variant.aliases, variant.avoid) == ("Где ключ?", {}, ())
    assert variant.prompt.startswith("Прочитайте")


def test_the_docs_language_file_builds_and_is_not_needed_again(tmp_path):
    page = (Path(__file__).parents[1] / "docs/making.md").read_text()
    (tmp_path / "german.yaml").write_text(
        re.findall(r"```yaml\n(.*?)```", page, re.DOTALL)[0], encoding="utf-16"
    )
    folder = build(tmp_path, language="german.yaml")
    assert jsonl_rows(folder, "city-1k")[0]["question"].startswith("Wie lautet")
    card = (folder / "README.md").read_text()
    assert "Who wrote the texts" in card
    assert "has no texts for lrt" in card
    (tmp_path / "german.yaml").unlink()
    assert (
        recipe_from_data(manifest_of(folder)["recipe"], tmp_path).resolved() == manifest_of(folder)["recipe"]
    )


def test_a_language_files_suffix_may_be_in_capitals(tmp_path):
    (tmp_path / "de.YAML").write_text("code: de")
    assert load_recipe(write_recipe(tmp_path, language="de.YAML")).language.code == "de"


def test_a_language_without_texts_is_announced(tmp_path):
    result = invoke("build", write_recipe(tmp_path, language="no"), "--out", tmp_path)
    assert "The language no has no texts for arize, lrt" in result.stderr


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("code: de\ntexts:\n- variants: arize\n  set: {neddle: x}", r"de.yaml:4: .*Did you mean needle"),
        ("code: de\ntexts:\n- variants: arise\n  set: {}", r"de.yaml:3: .*Did you mean arize"),
        ("joiner: ''", "`code` is missing"),
    ],
)
def test_a_fault_in_a_language_file_is_told_with_its_line(tmp_path, text, message):
    (tmp_path / "de.yaml").write_text(text)
    with pytest.raises(HayrickError, match=message):
        load_recipe(write_recipe(tmp_path, language="de.yaml"))
