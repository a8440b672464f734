import json
import pickle
from pathlib import Path

import pytest

from hayrick.errors import HayrickError
from hayrick.recipe import Haystack, load_recipe, loading, parse_recipe, recipe_from_data, shipped_recipes
from hayrick.text.language import ENGLISH

SMALL = "name: demo\nversion: 1.0.0\nlengths: [4k]\ntasks:\n  magic: {variant: arize}\n"
DATA = {"name": "demo", "version": "1.0.0", "lengths": [4096], "tasks": {"magic": {"variant": "arize"}}}


def read(more=""):
    return parse_recipe(SMALL + more, "r.yaml", Path())


def test_defaults():
    recipe = read()
    assert (recipe.seed, recipe.engine, recipe.repeat, recipe.recount) == (0, 3, False, False)
    assert recipe.tokenizers == ("openai-community/gpt2",)
    assert recipe.haystack == Haystack(corpus="sotu_screened")
    assert (recipe.language, recipe.formats) == (ENGLISH, ("parquet", "jsonl"))
    assert (recipe.title, recipe.authors, recipe.path) == (None, (), None)
    task = recipe.tasks["magic"]
    assert (task.depths, task.samples, task.reserve) == (tuple(range(0, 101, 10)), 110, 200)


def test_a_task_overrides_the_grid():
    recipe = read("  many: {variant: lwm, needles: 8, lengths: [1M, 0, 4096, 4k], reserve: 0}\nsamples: 7\n")
    assert [config.name for config in recipe.configs()] == ["magic-4k", "many-0", "many-4k", "many-1M"]
    task = recipe.tasks["many"]
    assert (task.samples, task.reserve, task.variant.retrieve) == (7, 0, 8)
    assert pickle.loads(pickle.dumps(recipe.configs())) == recipe.configs()


def test_scalars_are_read_as_typed():
    recipe = read(
        "  1: {variant: kamradt, needle: It is 007 or no., question: 1e3, keywords: [007, no], answer: ~}\n"
        "language: no\ntitle: 1.10\nchanges: 2024-01-01\ndescription:\nlicense: 'null'\nseed: 010\n"
    )
    variant = recipe.tasks["1"].variant
    assert (variant.needles[0].keywords, variant.question, variant.answer) == (("007", "no"), "1e3", None)
    assert (recipe.language.code, recipe.title, recipe.changes) == ("no", "1.10", "2024-01-01")
    assert (recipe.description, recipe.license, recipe.seed) == (None, "null", 10)


def test_shorthands():
    recipe = read("authors: Ada Lovelace\nformats: jsonl\ntokenizer: [a/b, c.json, a/b]\ndoi: doi:10.1/x\n")
    assert (recipe.authors, recipe.formats) == (("Ada Lovelace",), ("jsonl",))
    assert (recipe.tokenizers, recipe.doi) == (("a/b", "c.json"), "10.1/x")


@pytest.mark.parametrize("text", ["haystack: {path: b/, repeat: true}", "haystack: {path: b/}\nrepeat: yes"])
def test_repeat_in_either_place(text):
    recipe = read(text)
    assert (recipe.repeat, recipe.haystack) == (True, Haystack(path="b/"))


def test_anchors_and_merges():
    tasks = read(
        "  a: &a {variant: lwm, needles: 8, retrieve: 2}\n  b: &b {variant: lwm, retrieve: 3, digits: 5}\n"
        "  c: {needles: 9, <<: [*a, *b]}\n  d: *a\n"
    ).tasks
    assert (tasks["c"].variant.needles, tasks["c"].variant.retrieve, tasks["c"].variant.digits) == (9, 2, 5)
    assert tasks["d"].variant == tasks["a"].variant


@pytest.mark.parametrize("indent", [None, 2, "\t"])
def test_json(indent):
    text = json.dumps(DATA | {"title": "\U0001f33e a/b"}, indent=indent).replace("/", "\\/")
    assert parse_recipe(text, "r.json", Path()) == read("title: \U0001f33e a/b")


def test_data_and_document_marks():
    assert recipe_from_data(DATA, Path()) == read() == parse_recipe(f"---\n{SMALL}---\n", "r", Path())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
def test_files_as_windows_saves_them(tmp_path, encoding):
    path = tmp_path / "r.yaml"
    path.write_text(SMALL + "title: |\n  Zürich\n  Köln\n", encoding=encoding, newline="\r\n")
    recipe = load_recipe(path)
    assert (recipe.title, recipe.folder, recipe.path) == ("Zürich\nKöln", tmp_path, path)


def test_a_file_wins_over_a_shipped_recipe_but_a_folder_does_not(tmp_path, monkeypatch):
    shipped = tmp_path / "package" / "recipes" / "demo.yaml"
    shipped.parent.mkdir(parents=True)
    shipped.write_text(SMALL)
    monkeypatch.setattr(loading, "_PACKAGE", tmp_path / "package")
    monkeypatch.chdir(tmp_path)
    assert shipped_recipes() == {"demo": shipped}
    Path("demo").mkdir()
    assert load_recipe("demo").path == shipped
    Path("demo").rmdir()
    Path("demo").write_text(SMALL)
    assert load_recipe("demo").path == tmp_path / "demo"
    for spec, message in [("dmeo", "Did you mean demo"), ("package", "not a regular file"), ("x" * 999, "x")]:
        with pytest.raises(HayrickError, match=message):
            load_recipe(spec)


def test_the_example_in_the_manual():
    manual = (Path(__file__).parents[2] / "docs/recipes.md").read_text(encoding="utf-8")
    assert parse_recipe(manual.split("```yaml\n")[1].split("```")[0], "manual", Path()).configs()
