"""A change to Hayrick leaves frozen versions as they are."""

import shutil
from dataclasses import replace

import pytest

import hayrick
from hayrick.engine import rows
from hayrick.recipe import language_files, load_recipe
from hayrick.recipe.schema import WrittenRecipe
from hayrick.text import indexing
from hayrick.variants import find_variant, registry
from tiny_project import build, jsonl_rows, manifest_of, refusal, run, write_recipe


def frozen_digest(home, **changes):
    run("freeze", write_recipe(home, **changes), "--out", home / "dist")
    return manifest_of(home / "dist/tiny/1.0.0")["digest"]


def rebuilt_digest(home):
    return manifest_of(hayrick.build(home / "tiny.yaml", home / "again", workers=1))["digest"]


def test_a_frozen_version_outlives_a_new_revision_that_makes_its_rows(tmp_path, monkeypatch):
    digest = frozen_digest(tmp_path, tasks={"city": {"variant": "arize", "distractors": 2}})
    arize = find_variant("arize")

    class Later(arize):
        newest_revision = arize.newest_revision + 1
        digits: int = 9

        @property
        def default_reserve(self):
            return 300

    class LaterRecipe(WrittenRecipe):
        seed: int = 5

    monkeypatch.setattr(registry, "_built_in", lambda name: Later)
    monkeypatch.setattr("hayrick.recipe.resolving.WrittenRecipe", LaterRecipe)
    assert rebuilt_digest(tmp_path) == digest

    (row, *_) = jsonl_rows(build(tmp_path / "unfrozen", tasks={"city": {"variant": "arize"}}), "city-1k")
    assert len(row["answer"]) == 9
    assert row["prompt_tokens"] <= 1024 - 300


def test_a_new_revision_with_other_rows_keeps_the_folder_or_refuses(tmp_path, monkeypatch):
    digest = frozen_digest(tmp_path)
    arize = find_variant("arize")
    draft = arize.draft
    monkeypatch.setattr(arize, "newest_revision", arize.newest_revision + 1)
    monkeypatch.setattr(arize, "draft", lambda self, cell: replace(draft(self, cell), answer_form="<n>"))
    assert (
        manifest_of(hayrick.build(tmp_path / "tiny.yaml", tmp_path / "dist", workers=1))["digest"] == digest
    )
    with pytest.raises(hayrick.IntegrityError, match=f"build with Hayrick {hayrick.__version__}"):
        rebuilt_digest(tmp_path)


def test_a_frozen_version_outlives_a_change_to_its_language(tmp_path, monkeypatch):
    tasks = {"city": {"variant": "arize"}, "fact": {"variant": "kamradt"}}
    digest = frozen_digest(tmp_path, language="ru", tasks=tasks)
    languages = shutil.copytree(language_files._SHIPPED, tmp_path / "languages")
    text = (languages / "ru.yaml").read_text("utf-8")
    (languages / "ru.yaml").write_text(text.replace("о", "а"), "utf-8")
    monkeypatch.setattr(language_files, "_SHIPPED", languages)
    assert rebuilt_digest(tmp_path) == digest
    assert manifest_of(build(tmp_path / "unfrozen", language="ru", tasks=tasks))["digest"] != digest


def test_the_lock_hides_no_edit(tmp_path):
    frozen_digest(tmp_path, tasks={"city": {"variant": "arize", "distractors": 2}})
    edited = write_recipe(tmp_path, tasks={"city": {"variant": "arize", "form": "date"}})
    assert 'form: "number" -> "date"' in refusal("build", edited, "--out", tmp_path / "dist")
    next_version = write_recipe(tmp_path, version="1.1.0", tasks={"city": {"variant": "arize"}})
    assert load_recipe(next_version).tasks["city"].variant.distractors == 0


def test_a_new_column_reaches_no_dataset_of_format_1(tmp_path, monkeypatch):
    digest = frozen_digest(tmp_path)
    columns = rows._columns
    monkeypatch.setattr(rows, "_columns", lambda *arguments: columns(*arguments) | {"new": 1})
    assert rebuilt_digest(tmp_path) == digest
    assert "new" not in jsonl_rows(tmp_path / "again/tiny/1.0.0", "city-1k")[0]
    assert "is sound" in run("verify", tmp_path / "again/tiny/1.0.0")


@pytest.mark.parametrize("name", ["version", "hash_file"], ids=["nltk", "our code"])
def test_the_index_is_made_again_when_its_splitter_changes(name, monkeypatch):
    def folder():
        indexing._rules_hash.cache_clear()
        return indexing.index_corpus(b"\n\nOne. Two.", (), ()).folder

    before = folder()
    with monkeypatch.context() as patch:
        patch.setattr(indexing, name, lambda _: "another")
        changed = folder()
    assert changed != before == folder()
