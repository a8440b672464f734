import json
import shutil
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from hayrick import IntegrityError
from hayrick.building import build_dataset
from hayrick.files import write_whole
from hayrick.recipe import load_recipe
from hayrick.variants.arize import Arize
from hayrick.versions.lock import read_lock
from hayrick.versions.locked import find_locked
from support import TOKENIZERS
from tiny_project import RECIPE, build, invoke, jsonl_rows, manifest_of, refusal, run, write_recipe

TASKS = RECIPE["tasks"]

ONE_LIST = {"tasks": {"lines": {"variant": "lrt"}}, "lengths": [512]}


def freeze(home, **changes):
    run("freeze", write_recipe(home, **changes), "--out", home / "dist")
    return home / "dist/tiny" / changes.get("version", "1.0.0")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_freezing_records_the_version_and_is_repeatable(tmp_path):
    manifest = manifest_of(freeze(tmp_path))
    lock = (tmp_path / "tiny.lock").read_bytes()
    entry = json.loads(lock)["versions"]["1.0.0"]
    assert manifest["frozen"]
    assert (entry["digest"], entry["inputs"]) == (manifest["digest"], manifest["inputs"])
    assert [record["role"] for record in entry["inputs"]] == ["tokenizer", "haystack", "sentences"]
    assert "files" not in entry["configs"]["city-1k"]
    assert "was already frozen" in run("freeze", tmp_path / "tiny.yaml", "--out", tmp_path / "other")
    assert (tmp_path / "tiny.lock").read_bytes() == lock


@pytest.mark.parametrize(
    ("changes", "cause", "version"),
    [
        ({"seed": 1}, "seed: 0 -> 1", "2.0.0"),
        ({"samples": 2}, "tasks.city.samples: 3 -> 2", "2.0.0"),
        ({"tasks": {"city": TASKS["city"]}}, "tasks.lines: removed", "2.0.0"),
        (
            {"tasks": TASKS | {"city": {"variant": "arize", "digits": 5}}},
            "tasks.city.digits: 7 -> 5",
            "2.0.0",
        ),
        ({"samples": 4}, "city-1k: extended", "1.1.0"),
        ({"lengths": [512, "1k", "2k"]}, "city-2k: added", "1.1.0"),
    ],
)
@pytest.mark.parametrize("command", ["build", "freeze"])
def test_other_rows_under_a_frozen_version_are_refused(tmp_path, command, changes, cause, version):
    folder = freeze(tmp_path)
    before = contents(folder), (tmp_path / "tiny.lock").read_bytes()
    message = refusal(command, write_recipe(tmp_path, **changes), "--out", tmp_path / "dist")
    assert cause in message
    assert f"`version: {version}`" in message
    assert (contents(folder), (tmp_path / "tiny.lock").read_bytes()) == before


def test_a_changed_corpus_is_named(tmp_path):
    freeze(tmp_path)
    prose = tmp_path / "prose.txt"
    prose.write_bytes(prose.read_bytes().replace(b"quiet", b"loud"))
    assert "the haystack: prose.txt (" in refusal("build", tmp_path / "tiny.yaml", "--out", tmp_path / "dist")


def test_a_part_of_a_frozen_version_is_checked_too(tmp_path):
    freeze(tmp_path)
    words = ["--out", tmp_path / "part", "--only", "city-1k"]
    assert "frozen" in run("build", tmp_path / "tiny.yaml", *words)
    assert "city-1k: changed" in refusal("build", write_recipe(tmp_path, seed=1), *words)


def test_a_part_of_a_frozen_version_is_not_cited(tmp_path):
    freeze(tmp_path)
    run("build", tmp_path / "tiny.yaml", "--out", tmp_path / "part", "--only", "city-1k")
    assert "Build the whole recipe" in refusal("cite", tmp_path / "part/tiny/1.0.0")
    assert "Do not cite" in (tmp_path / "part/tiny/1.0.0/CITATION.cff").read_text()


def test_building_a_part_takes_nothing_from_a_frozen_dataset(tmp_path):
    folder = freeze(tmp_path)
    before, words = manifest_of(folder), ["--out", tmp_path / "dist", "--only", "city-1k"]
    shutil.rmtree(folder.with_name(".1.0.0.build"))
    run("build", tmp_path / "tiny.yaml", *words)
    assert manifest_of(folder) == before
    edited = RECIPE["tasks"] | {"lines": {"variant": "lrt", "order": "shuffled"}}
    assert "lines-1k: changed" in refusal("build", write_recipe(tmp_path, tasks=edited), *words)
    assert manifest_of(folder) == before


def test_a_new_card_builds_and_suggests_a_patch(tmp_path):
    folder = freeze(tmp_path)
    result = invoke("build", write_recipe(tmp_path, title="Better"), "--out", tmp_path / "dist")
    assert result.exit_code == 0
    assert "`version: 1.0.1`" in result.stderr
    assert "card and manifest written anew" in result.stdout
    assert manifest_of(folder)["frozen"]


def test_versions_accumulate_and_old_ones_still_build(tmp_path):
    first = manifest_of(freeze(tmp_path, changes="The first."))
    freeze(tmp_path, version="1.1.0", samples=5)
    history = manifest_of(tmp_path / "dist/tiny/1.1.0")["history"]
    past = {"version": "1.0.0", "digest": first["digest"], "changes": "The first.", "date": first["date"]}
    assert history == [past]
    assert manifest_of(freeze(tmp_path, changes="The first.")) == first
    assert "`version: 1.2.0`" in refusal("build", write_recipe(tmp_path, samples=4), "--out", tmp_path)


def test_the_lock_supplies_the_commit_and_only_a_frozen_version_keeps_its_revision(tmp_path, monkeypatch):
    freeze(tmp_path, tokenizer=TOKENIZERS["bert"], lengths=["1k"])
    newest = Arize.newest_revision
    monkeypatch.setattr(Arize, "newest_revision", newest + 1)
    tasks = {"city": {"variant": "arize", "revision": 1}, "new": {"variant": "arize"}}
    for version, revision in (("1.0.0", newest), ("1.1.0", newest + 1)):
        path = write_recipe(tmp_path, tokenizer="google-bert/bert-base-uncased", tasks=tasks, version=version)
        recipe = load_recipe(path)
        pinned = find_locked(recipe).apply(recipe)
        assert pinned.tokenizers == (TOKENIZERS["bert"],)
        assert [task.variant.revision for task in pinned.tasks.values()] == [revision, newest + 1]


def test_a_frozen_folder_outlives_its_lock(tmp_path):
    freeze(tmp_path)
    folder = freeze(tmp_path, version="1.0.1")
    before = contents(folder)
    (tmp_path / "tiny.lock").unlink()
    assert "restore-lock" in invoke("build", tmp_path / "tiny.yaml", "--out", tmp_path / "dist").stderr
    for command in ("build", "freeze"):
        said = refusal(command, write_recipe(tmp_path, version="1.0.1", seed=1), "--out", tmp_path / "dist")
        assert "holds a frozen" in said
        assert "hayrick restore-lock" in said
    said = refusal("freeze", write_recipe(tmp_path, version="1.0.2", seed=1), "--out", tmp_path / "dist")
    assert "`version: 2.0.0`" in said
    assert contents(folder) == before
    assert not (tmp_path / "tiny.lock").exists()


def test_a_frozen_part_outlives_its_lock(tmp_path):
    freeze(tmp_path)
    part = ["--out", tmp_path / "part", "--only", "city-1k"]
    run("build", tmp_path / "tiny.yaml", *part)
    (tmp_path / "tiny.lock").unlink()
    assert "part of a frozen" in refusal("build", tmp_path / "tiny.yaml", *part)
    assert "holds a frozen" in refusal("build", write_recipe(tmp_path, seed=1), *part)


def test_a_frozen_folder_with_a_manifest_of_a_later_format_is_not_replaced(tmp_path):
    folder = freeze(tmp_path)
    (folder / "manifest.json").write_text(json.dumps(manifest_of(folder) | {"format": 99}))
    (tmp_path / "tiny.lock").unlink()
    assert "holds a frozen" in refusal("build", write_recipe(tmp_path, seed=1), "--out", tmp_path / "dist")


def test_a_copy_that_was_frozen_with_other_rows_does_not_replace_the_original(tmp_path):
    folder = freeze(tmp_path / "original")
    before = contents(folder)
    freeze(tmp_path / "copy", seed=1)
    assert "holds a frozen" in refusal("build", tmp_path / "copy/tiny.yaml", "--out", folder.parents[1])
    assert contents(folder) == before


@pytest.mark.parametrize("command", ["build", "freeze"])
def test_other_rows_under_the_label_of_a_shipped_version_are_refused(tmp_path, command):
    said = refusal(command, write_recipe(tmp_path, name="arize"), "--out", tmp_path / "dist")
    assert "ships a frozen arize@1.0.0 with other rows" in said
    assert not (tmp_path / "dist/arize/1.0.0").exists() and not (tmp_path / "arize.lock").exists()


def test_a_datasets_own_manifest_holds_beside_a_lock_of_later_versions(tmp_path):
    run("freeze", write_recipe(tmp_path, **ONE_LIST), "--out", tmp_path / "dist")
    recipe = tmp_path / "dist/tiny/1.0.0/recipe.yaml"
    edited = recipe.read_text().replace("samples: 3", "samples: 2")
    recipe.write_text(edited.replace("1.0.0", "2.0.0"))
    run("freeze", recipe, "--out", tmp_path / "second", "--inputs", tmp_path)
    recipe.write_text(edited)
    assert "1.0.0 is frozen in" in refusal("build", recipe, "--out", tmp_path / "third", "--inputs", tmp_path)


def test_a_version_that_only_a_later_one_remembers_keeps_its_rows(tmp_path):
    out = ("--out", tmp_path / "dist")
    run("freeze", write_recipe(tmp_path, **ONE_LIST), *out)
    run("freeze", write_recipe(tmp_path, **ONE_LIST, version="2.0.0", seed=7), *out)
    (tmp_path / "tiny.lock").unlink()
    shutil.rmtree(tmp_path / "dist/tiny/1.0.0")
    assert "was frozen with the digest" in refusal("build", write_recipe(tmp_path, **ONE_LIST, seed=7), *out)
    run("freeze", write_recipe(tmp_path, **ONE_LIST), *out)


def test_a_lock_is_restored_from_its_folders(tmp_path):
    first = freeze(tmp_path)
    second = freeze(tmp_path, version="2.0.0", seed=1)
    lock = tmp_path / "tiny.lock"
    before = lock.read_bytes()
    lock.unlink()
    assert "still lacks 1.0.0" in invoke("restore-lock", tmp_path / "tiny.yaml", second).stderr
    run("restore-lock", tmp_path / "tiny.yaml", first, second)
    assert lock.read_bytes() == before
    wrong = {
        "is frozen with": freeze(tmp_path / "rival", seed=2),
        "is not frozen": build(tmp_path / "draft"),
        "the recipe is of tiny": build(tmp_path / "other", name="other"),
    }
    for message, folder in wrong.items():
        assert message in refusal("restore-lock", tmp_path / "tiny.yaml", folder)
    assert lock.read_bytes() == before


def race(home, recipes):
    """Freeze the recipes at one moment, each into a folder of its own. Returns the digests frozen."""
    gate = threading.Barrier(len(recipes), timeout=30)

    def attempt(number):
        def progress(done, total):
            if done == total:
                gate.wait()

        with suppress(IntegrityError):
            return build_dataset(
                recipes[number], home / str(number), progress=progress, freeze=True
            ).manifest.digest

    with ThreadPoolExecutor(len(recipes)) as pool:
        return set(filter(None, pool.map(attempt, range(len(recipes)))))


@pytest.mark.parametrize(("versions", "winners"), [(["1.0.0", "1.0.0"], 1), (["1.0.0", "2.0.0"], 2)])
def test_freezes_at_once_neither_share_a_version_nor_lose_one(tmp_path, monkeypatch, versions, winners):
    def write_slowly(path, text):
        time.sleep(0.2)
        write_whole(path, text)

    monkeypatch.setattr("hayrick.versions.lock.write_whole", write_slowly)
    recipes = [load_recipe(write_recipe(tmp_path, version=v, seed=seed)) for seed, v in enumerate(versions)]
    frozen = race(tmp_path, recipes)
    assert len(frozen) == winners
    assert {release.digest for release in read_lock(tmp_path / "tiny.lock").versions.values()} == frozen
    assert len(list(tmp_path.glob("*/tiny/*/manifest.json"))) == winners
    assert not list(tmp_path.glob(".*"))


@pytest.mark.parametrize(
    ("first", "second", "changes", "wanted"),
    [
        ("1.0.0", "1.0.1", {"seed": 1}, "2.0.0"),
        ("1.0.0", "1.1.0", {"samples": 2}, "2.0.0"),
        ("1.0.0", "1.0.1", {"samples": 4}, "1.1.0"),
        ("1.0.1", "1.0.0", {"samples": 2}, "2.0.0"),
        ("1.1.0", "1.0.0", {"seed": 1}, "2.0.0"),
    ],
)
def test_a_number_that_promises_too_much_is_refused_beforehand(tmp_path, first, second, changes, wanted):
    freeze(tmp_path, version=first)
    lock = (tmp_path / "tiny.lock").read_bytes()
    said = refusal("freeze", write_recipe(tmp_path, version=second, **changes), "--out", tmp_path / "dist")
    assert f"`version: {wanted}`" in said
    assert (tmp_path / "tiny.lock").read_bytes() == lock
    assert not (tmp_path / "dist/tiny" / second).exists()
    assert manifest_of(freeze(tmp_path, version=wanted, **changes))["frozen"]


def test_before_1_0_0_such_a_number_gets_a_note(tmp_path):
    freeze(tmp_path, version="0.1.0")
    result = invoke("freeze", write_recipe(tmp_path, version="0.1.1", seed=1), "--out", tmp_path / "dist")
    assert result.exit_code == 0
    assert "expect a major version, 1.0.0" in result.stderr


def test_a_version_that_was_frozen_under_such_a_number_stays_valid(tmp_path):
    freeze(tmp_path)
    patch = freeze(tmp_path / "apart", version="1.0.1", seed=1)
    run("restore-lock", tmp_path / "tiny.yaml", patch)
    assert manifest_of(freeze(tmp_path, version="1.0.1", seed=1))["digest"] == manifest_of(patch)["digest"]


@pytest.mark.parametrize(
    ("text", "message"),
    [("<<<<<<< HEAD", "not valid JSON"), ("[]", "not a valid lock"), ('{"format": 9}', "Upgrade")],
)
def test_a_damaged_lock_is_refused_and_kept(tmp_path, text, message):
    (tmp_path / "tiny.lock").write_text(text)
    assert message in refusal("freeze", write_recipe(tmp_path), "--out", tmp_path / "dist")
    assert (tmp_path / "tiny.lock").read_text() == text


def test_recipe_and_manifest_rebuild_the_digest_with_inputs_found_by_hash(tmp_path):
    home, empty, inputs = tmp_path / "home", tmp_path / "empty", tmp_path / "inputs"
    for path in (home, empty, inputs):
        path.mkdir()
    (home / "qa1.txt").write_text("1 Mary went to the garden.\n2 Where is Mary?\tgarden\t1\n")
    folder = freeze(home, tasks=TASKS | {"qa1": {"variant": "babilong", "stories": "qa1.txt", "samples": 1}})
    for name in ("recipe.yaml", "manifest.json"):
        shutil.copy(folder / name, empty)
    words = ["build", empty / "recipe.yaml", "--out", empty / "out"]
    assert "--inputs" in refusal(*words)
    (inputs / "prose.txt").write_text("Another text of the same name.")
    assert "has its hash" in refusal(*words, "--inputs", inputs)
    for name in ("prose.txt", "words.json", "qa1.txt"):
        (home / name).rename(inputs / f"renamed-{name}")
    assert f"frozen, digest {manifest_of(folder)['digest']}" in run(*words, "--inputs", inputs)


def test_diff_tells_rows_and_comparable_results(tmp_path):
    old = freeze(tmp_path)
    tasks = {"city": {"variant": "arize", "lengths": ["1k", "2k"]}, "lines": {"variant": "lrt", "samples": 4}}
    new = freeze(tmp_path, version="2.0.0", tasks=tasks)
    diff = json.loads(run("diff", old, new, "--json"))
    assert {name: config["change"] for name, config in diff["configs"].items()} == {
        **{"city-512": "removed", "city-1k": "same", "city-2k": "added"},
        **{"lines-512": "extended", "lines-1k": "extended"},
    }
    assert diff["configs"]["lines-1k"]["added"] == ["lines-1k/3"]
    assert (diff["comparable"], diff["next_version"]) == (["city-1k"], "2.0.0")
    assert "on 1 whole config (city-1k), and on 6 rows" in run("diff", old, new)
    deeper = freeze(tmp_path, version="3.0.0", depths=[0, 40, 100])
    (moved,) = (row["id"] for row in jsonl_rows(deeper, "city-1k") if row["depth"] == 40)
    assert f"In city-1k, changed: {moved}\n" in run("diff", old, deeper)
    assert "the same content" in run("diff", old, old)
