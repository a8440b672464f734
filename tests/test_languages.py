import re
from itertools import pairwise
from pathlib import Path

import pytest
import yaml

from hayrick import HayrickError, score
from hayrick.recipe import load_recipe, recipe_from_data, shipped_recipes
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


@pytest.fixture(scope="module", params=PROSE)
def standard_rows(request):
    """Two short rows of each task of the language's standard suite."""
    data = yaml.safe_load(shipped_recipes()[f"standard_{request.param}"].read_text(encoding="utf-8"))
    tasks = {name: task | {"headroom": "0"} for name, task in data["tasks"].items()}
    keys = {"language": request.param, "tokenizer": TOKENIZERS["xlm-roberta"], "reserve": 512}
    return request.param, make_rows(None, tasks=tasks, lengths=["4k"], samples=2, **keys)


def test_a_standard_suite_has_no_english_and_reads_its_own_answer_line(standard_rows):
    language, rows = standard_rows
    label, comma, colon = {"ru": ("Ответ:", ", ", ": "), "zh": ("答案：", "，", "：")}[language]
    assert len({row["task"] for row in rows}) >= 8
    for row in rows:
        assert not re.search("[g-z]{2}", row["input"].replace("gh", "")), row["id"]
        assert label in row["input"].rpartition("\n")[2], row["id"]
        answer = row["answer"].removeprefix(label).replace(", ", comma).replace(": ", colon)
        assert score(row, f"{row['question']}\n\n**{label}** {answer}") == 1, row["id"]
        for rival in row["rivals"][:3]:
            assert score(row, f"{label} {rival}") == 0, row["id"]


@pytest.mark.parametrize("language", PROSE)
def test_no_name_or_key_of_a_language_is_part_of_another(language):
    tasks = {name: {"variant": name} for name in ("kinship", "overwrites")}
    kinship, overwrites = (
        task.variant for task in make_recipe(None, tasks=tasks, language=language).tasks.values()
    )
    for words in (kinship.surnames, overwrites.key_words + overwrites.nouns):
        assert not [word for word, after in pairwise(sorted(words)) if after.startswith(word)]
    assert not set(kinship.women) & set(kinship.men)


def test_chinese_names_do_not_spell_well_known_political_figures():
    kinship = make_recipe({"variant": "kinship"}, language="zh").tasks["t"].variant
    names = " ".join(surname + given for surname in kinship.surnames for given in kinship.women + kinship.men)
    figures = ("周永康", "贺国强", "王立军", "任志强", "董建华", "倪玉兰", "李鹏", "陈云", "江泽")
    assert not [figure for figure in figures if figure in names]


@pytest.mark.parametrize("language", PROSE)
@pytest.mark.parametrize(
    "task",
    [
        {"variant": "kinship", "relative": "descendant"},
        {"variant": "overwrites", "which": "first", "asked": 4},
        {"variant": "key_value", "query_aware": True, "absent": 0.5},
        {"variant": "vt"},
    ],
)
def test_the_other_forms_have_their_texts_too(language, task):
    keys = {"language": language, "tokenizer": TOKENIZERS["xlm-roberta"], "answer_line": False}
    for row in make_rows(task, lengths=["2k"], samples=2, **keys):
        assert not re.search("[g-z]{2}", row["input"].replace("boxed", "")), row["input"][-300:]


def test_all_tasks_that_lack_the_language_are_named_at_once():
    data = yaml.safe_load(shipped_recipes()["standard"].read_text(encoding="utf-8"))
    with pytest.raises(
        HayrickError, match=r"parameters of kamradt, .* none for babilong_qa1, .*mrcr"
    ) as caught:
        recipe_from_data(data | {"name": "mine", "language": "ru"}, Path.cwd())
    assert "aliases" not in str(caught.value)
