"""What every variant promises. Each is tested with its defaults, and with its entries in `shapes`."""

import json
import os
import subprocess
import sys
from functools import cache

import pytest

import damage
from damage import appended, asked_needle
from hayrick import HayrickError, score
from hayrick.engine.audit import audit
from hayrick.engine.rows import make_row
from hayrick.engine.shortcuts import credits_of
from hayrick.recipe import load_recipe, shipped_recipes
from hayrick.variants import all_variants
from shapes import DAMAGE, SHAPES, WITHOUT_NEEDLE
from support import TOKENIZERS, check_fit, make_recipe, make_rows, needles_of, rows_of, slow_but_for, specs_of

TASKS = {
    f"{variant}_{shape}": {"variant": variant, **parameters}
    for variant in all_variants()
    for shape, parameters in {"default": {}, **SHAPES.get(variant, {})}.items()
}
STANDARD_TASKS = {name: task for name, task in TASKS.items() if "_standard_" in name}
SHORT_TASKS = {name: task for name, task in TASKS.items() if name not in STANDARD_TASKS}
WITH_NEEDLE = [name for name in TASKS if name not in WITHOUT_NEEDLE]


def test_the_table_covers_the_shipped_recipes():
    assert set(SHAPES) <= set(all_variants())
    tested = cache(lambda name, code: make_recipe(TASKS[name], language=code).tasks["t"].variant)
    for path in shipped_recipes().values():
        recipe = load_recipe(path).made_by()
        for task in recipe.tasks.values():
            names = (name for name, shape in TASKS.items() if shape["variant"] == task.variant.name)
            variants = (tested(name, recipe.language.code) for name in names)
            assert task.variant in variants, f"add the shape of {path.name}: {task.name} to SHAPES"


# One test for each tokenizer, as loading one costs more than checking all tasks with it.
@pytest.mark.parametrize("tokenizer", slow_but_for(["gpt2", "smollm2", "t5"], TOKENIZERS))
def test_rows_keep_the_contract(tokenizer, short_sotu):
    samples = 4 if tokenizer == "gpt2" else 2  # Depths rotate, so two rows at two lengths reach most.
    check_contract(SHORT_TASKS, TOKENIZERS[tokenizer], short_sotu, samples)


def test_the_standard_tasks_keep_the_contract_under_two_tokenizers(short_sotu):
    check_contract(STANDARD_TASKS, [TOKENIZERS["gpt2"], TOKENIZERS["smollm2"]], short_sotu, 2)


def check_contract(tasks, tokenizer, haystack, samples):
    grid = {"lengths": ["1k", 2500], "depths": [0, 37, 81, 100], "samples": samples}
    ids = []
    for spec in specs_of(make_recipe(None, tasks=tasks, tokenizer=tokenizer, haystack=haystack, **grid)):
        for row in rows_of(spec):
            ids.append(row["id"])
            check_fit(row, spec)
            check_offsets(row, spec.config.task)
            assert score(row, row["answer"]) == 1, row["id"]
            if spec.config.task.answer_line:
                assert score(row, f"Let me see.\n{row['answer_prefix']} {row['answer']}") == 1, row["id"]
            credits = credits_of(row, spec.config.task)
            assert all(0 <= credit <= 1 for credit in credits.values()), row["id"]
            for wrong in ("", "It is 987654321098, or a walrus.", *row["rivals"]):
                assert score(row, wrong) == 0, row["id"]
    assert len(set(ids)) == len(tasks) * 2 * samples


def check_offsets(row, task):
    text, spans = row["input"], [(needle["start"], needle["end"]) for needle in row["needles"]]
    if not task.variant.checked_only:
        assert set(task.variant.solve(text).needles) <= set(spans), row["id"]
    assert any(needle["asked"] for needle in row["needles"]) == (task.name not in WITHOUT_NEEDLE), row["id"]
    for (start, end), needle in zip(spans, needles_of(row), strict=True):
        assert needle == needle.strip(), row["id"]
        assert start == row["context_start"] or text[start - 1].isspace(), row["id"]
        assert end == row["context_end"] or text[end].isspace(), row["id"]
        assert "  " not in text[start - 2 : end + 2], row["id"]


@pytest.mark.parametrize(
    "variant", [n for n, kind in all_variants().items() if "prompt" in kind.model_fields]
)
def test_a_prompt_may_put_lines_of_its_own_around_the_haystack(variant, short_sotu):
    task = TASKS[f"{variant}_default"]
    prompt = make_recipe(task).tasks["t"].variant.prompt or "{context}\n\n{question}"
    own = task | {"prompt": prompt.replace("{context}", "<data>\n{context}\n</data>")}
    rows = make_rows(own, haystack=short_sotu, depths=[0, 100], samples=2)
    assert ["\n</data>" in row["input"][row["context_end"] :] for row in rows] == [True, True]


@pytest.mark.slow
def test_the_digest_depends_on_neither_workers_nor_hash_seed(tmp_path, short_sotu):
    recipe = tmp_path / "all.yaml"
    keys = {
        "lengths": ["1k"],
        "samples": 2,
        "formats": ["jsonl"],
        "haystack": short_sotu,
        "tasks": SHORT_TASKS,
    }
    recipe.write_text(json.dumps({"name": "all", "version": "1.0.0", **keys}))
    digests = set()
    for number in ("1", "2"):
        out = tmp_path / number
        subprocess.run(
            [sys.executable, "-m", "hayrick", "build", recipe, "--out", out, "--workers", number],
            env=os.environ | {"PYTHONHASHSEED": number},
            check=True,
        )
        digests.add(json.loads((out / "all/1.0.0/manifest.json").read_text())["digest"])
    assert len(digests) == 1


@pytest.fixture(scope="module")
def sound_row(short_sotu):
    @cache
    def make(name):
        spec = specs_of(make_recipe(TASKS[name], haystack=short_sotu))[0]
        return make_row(spec, 5), spec.config.task

    return make


def assert_rejected(row, task):
    with pytest.raises(HayrickError, match=f"Row {row['id']} fails the audit"):
        audit(row, task)


@pytest.mark.parametrize("name", WITH_NEEDLE)
@pytest.mark.parametrize("kind", ["removed", "rival", "leak"])
def test_the_audit_rejects_a_damaged_row(name, kind, sound_row):
    row, task = sound_row(name)
    audit(row, task)
    assert_rejected(DAMAGE.get(row["variant"], {}).get(kind, getattr(damage, kind))(row), task)


@pytest.mark.parametrize("name", WITHOUT_NEEDLE)
def test_the_audit_rejects_a_needle_in_a_row_that_should_have_none(name, sound_row):
    row, task = sound_row(name)
    audit(row, task)
    if WITHOUT_NEEDLE[name]:
        twin, _ = sound_row(WITHOUT_NEEDLE[name])
        assert row["question"] == twin["question"]
        damaged = appended(row, twin["input"][slice(*asked_needle(twin))])
    else:
        damaged = DAMAGE[row["variant"]]["needle"](row)
    assert_rejected(damaged, task)


@pytest.mark.parametrize("name", TASKS)
def test_the_audit_rejects_changed_gold(name, sound_row):
    row, task = sound_row(name)
    assert_rejected(row | {"answer": "a walrus"}, task)
    if row["target"]:
        gold, *rest = row["target"]
        changed = {"target": [f"{gold}1", *rest], "answer": row["answer"].replace(gold, f"{gold}1")}
    else:
        changed = {"target": ["walrus"], "answer": "[walrus]"}
    assert_rejected(row | changed, task)


@pytest.mark.parametrize("name", WITH_NEEDLE)
def test_the_audit_rejects_wrong_offsets(name, sound_row):
    row, task = sound_row(name)
    assert_rejected(row | {"needles": [n | {"start": n["start"] + 1} for n in row["needles"]]}, task)
    assert_rejected(row | {"needles": []}, task)
