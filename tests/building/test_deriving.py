"""`build --tokenizer --lengths --samples --name` make a new dataset from a recipe."""

import json
import shlex
import shutil

import pytest

from hayrick.building.deriving import Overrides, derive_recipe
from hayrick.recipe import NEWEST_ENGINE, load_recipe, shipped_recipes
from support import TOKENIZERS
from tiny_project import TOKENIZER, invoke, jsonl_rows, manifest_of, refusal, run, write_recipe


def test_a_shipped_recipe_is_derived(tmp_path):
    overrides = Overrides([TOKENIZERS["smollm2"]], ["4k", "32k"])
    recipe = derive_recipe(load_recipe("ruler"), overrides, tmp_path).recipe
    assert (recipe.name, recipe.derived_from) == ("ruler-smollm2-135m-instruct", "ruler@2.0.0")
    assert (recipe.engine, recipe.tokenizers) == (NEWEST_ENGINE, (TOKENIZERS["smollm2"],))
    assert {task.lengths for task in recipe.tasks.values()} == {(4096, 32768)}
    assert recipe.tasks["niah_multikey_1"].variant.keys == 4
    assert "{count}" in recipe.tasks["vt"].variant.question
    assert list(tmp_path.iterdir()) == []


def test_a_built_dataset_is_derived_and_the_result_is_frozen(tmp_path, monkeypatch):
    tasks = {"lines": {"variant": "lrt", "order": "shuffled"}, "city": {"variant": "arize"}}
    home = tmp_path / "home"
    run("freeze", write_recipe(home, tasks=tasks, language="ru"), "--out", home / "dist")
    pulled = shutil.copytree(home / "dist/tiny/1.0.0", tmp_path / "pulled")
    (tmp_path / "My model").mkdir()
    (tmp_path / "My model/tokenizer.json").write_text(json.dumps(TOKENIZER, indent=2))
    monkeypatch.chdir(tmp_path)
    words = [pulled, "--tokenizer", "My model", "--lengths", "800, 2k", "--samples", "2", "--inputs", home]
    assert json.loads(run("plan", *words, "--json"))["rows"] == 8
    result = invoke("build", *words)
    assert result.exit_code == 0, result.output

    folder = tmp_path / "dist/tiny-my-model/1.0.0"
    assert list(manifest_of(folder)["configs"]) == ["lines-800", "lines-2k", "city-800", "city-2k"]
    assert manifest_of(folder)["recipe"]["tasks"]["lines"]["order"] == "shuffled"
    assert jsonl_rows(folder, "lines-2k")[0]["answer_prefix"] == "Ответ:"
    assert str(tmp_path) not in (folder / "manifest.json").read_text()

    run(*shlex.split(result.stderr.rpartition("To freeze it: hayrick ")[2]))
    assert manifest_of(folder)["frozen"]
    saved = (folder.parent / "tiny-my-model.yaml").read_text()
    assert "two sets of rows" in refusal("build", *words, "--samples", "1")
    assert "is frozen" in refusal("build", *words, "--samples", "1", "--name", "tiny-my-model")
    assert (folder.parent / "tiny-my-model.yaml").read_text() == saved


def test_each_grid_has_a_name_of_its_own(tmp_path):
    def name(lengths, samples):
        return derive_recipe(parent, Overrides((), lengths, samples), tmp_path).recipe.name

    parent = load_recipe("lrt")
    assert name(["8192", "4k"], None) == "lrt-4k-8k"
    assert (name(["1M"], 5), name([], 6)) == ("lrt-1m-n5", "lrt-n6")
    many = [f"{size}k" for size in range(10, 40)]
    assert name(many, 1) != name(many, 2)


def test_an_edited_derived_recipe_is_kept(tmp_path):
    words = ["build", write_recipe(tmp_path), "--samples", "1", "--name", "few", "--out", tmp_path]
    run(*words)
    with (tmp_path / "few/few.yaml").open("a") as file:
        file.write("title: Mine\n")
    assert "was edited" in refusal(*words)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--lengths", "lots"], "'lots' is not a length"),
        (["--name", "../up"], "is not a name"),
        (["--name", "tiny"], "a name of its own"),
        (["arize", "--samples", "1"], "take one RECIPE"),
    ],
)
def test_faulty_overrides_are_refused(tmp_path, words, message):
    assert message in refusal("build", write_recipe(tmp_path), *words, "--out", tmp_path / "dist")
    assert not (tmp_path / "dist").exists()


def test_init_prints_a_shipped_recipe():
    assert run("init", "ruler") == shipped_recipes()["ruler"].read_text()
    assert run("init", "lwm", "--shipped") == shipped_recipes()["lwm"].read_text()
    assert "name: my-lwm" in run("init", "lwm")
