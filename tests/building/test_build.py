import shutil
import socket
from pathlib import Path

import pytest

from hayrick import HayrickError
from hayrick.building import build_dataset, jobs
from hayrick.recipe import load_recipe
from tiny_project import CONFIGS, RECIPE, build, invoke, jsonl_rows, manifest_of, refusal, run, write_recipe

EDITED = RECIPE["tasks"] | {"lines": {"variant": "lrt", "order": "shuffled"}}


def written(home, only=(), **changes):
    return build_dataset(load_recipe(str(write_recipe(home, **changes))), home / "dist", only=only).written


def states(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path: (path.stat().st_ino, path.stat().st_mtime_ns, path.read_bytes()) for path in files}


def test_a_second_build_redoes_nothing(tmp_path):
    folder = build(tmp_path)
    before = states(folder)
    assert "(up to date)" in run("build", tmp_path / "tiny.yaml", "--out", tmp_path / "dist")
    assert states(folder) == before


def test_only_the_edited_task_is_rebuilt(tmp_path):
    folder = build(tmp_path)
    city, lines = states(folder / "data/city-1k"), jsonl_rows(folder, "lines-1k")
    assert written(tmp_path, tasks=EDITED) == ["lines-512", "lines-1k"]
    assert states(folder / "data/city-1k") == city
    assert jsonl_rows(folder, "lines-1k") != lines
    assert manifest_of(folder) == manifest_of(build(tmp_path / "fresh", tasks=EDITED))


def test_an_edited_corpus_rebuilds_only_the_prose(tmp_path):
    build(tmp_path)
    prose = tmp_path / "prose.txt"
    prose.write_bytes(prose.read_bytes().replace(b"quiet", b"noisy"))
    built = build_dataset(load_recipe(str(tmp_path / "tiny.yaml")), tmp_path / "dist")
    assert built.written == ["city-512", "city-1k"]


def test_a_build_mends_damage(tmp_path):
    folder = build(tmp_path)
    manifest = manifest_of(folder)
    shard = folder / "jsonl/city-1k/test-00000.jsonl"
    shard.write_bytes(shard.read_bytes().replace(b"quiet", b"noisy"))
    shutil.rmtree(folder / "data/lines-512")
    (folder / "manifest.json").unlink()
    assert written(tmp_path) == ["city-1k", "lines-512"]
    assert manifest_of(folder) == manifest
    assert "is sound" in run("verify", folder)


def test_parts_add_up_to_the_whole(tmp_path):
    folder = tmp_path / "dist/tiny/1.0.0"
    assert written(tmp_path, ["lines-*"]) == CONFIGS[2:]
    assert manifest_of(folder)["partial"]
    assert written(tmp_path, ["city-*"]) == CONFIGS[:2]
    assert manifest_of(folder) == manifest_of(build(tmp_path / "whole"))


def test_shards_that_the_recipe_no_longer_has_are_removed(tmp_path):
    build(tmp_path)
    folder = build(tmp_path, lengths=[512], formats=["parquet"])
    assert sorted(path.name for path in folder.glob("*/*")) == ["city-512", "lines-512"]


def test_the_size_of_shards_does_not_change_the_digest(tmp_path, monkeypatch):
    whole = build(tmp_path / "whole")
    monkeypatch.setattr(jobs, "_SHARD_BYTES", 2048 * 5)
    split = build(tmp_path / "split")
    assert len(list((split / "data/city-1k").iterdir())) == 2
    assert manifest_of(split)["digest"] == manifest_of(whole)["digest"]
    assert "is sound" in run("verify", split)


def test_nothing_written_tells_where_or_when_it_was_built(tmp_path):
    texts = []
    for home in (tmp_path / "here", tmp_path / "there"):
        folder = build(home, tokenizer=str(home / "words.json"), haystack={"path": str(home / "prose.txt")})
        texts.append([(folder / name).read_bytes() for name in ("manifest.json", "recipe.yaml", "README.md")])
    assert texts[0] == texts[1]
    assert str(tmp_path).encode() not in b"".join(texts[0])
    assert f'"{socket.gethostname()}"'.encode() not in texts[0][0]
    keys = {"format", "name", "version", "digest", "frozen", "partial", "inputs", "configs", "recipe"}
    keys.add("hayrick")
    assert manifest_of(folder).keys() == keys | {
        "history",
        "example",
        "works",
        "checked_only",
        "companions",
        "rules",
        "examples",
    }


def test_a_dataset_is_rebuilt_from_its_own_recipe(tmp_path):
    folder = build(tmp_path)
    shutil.copy(folder / "recipe.yaml", tmp_path)
    run("build", tmp_path / "recipe.yaml", "--out", tmp_path / "again")
    assert manifest_of(tmp_path / "again/tiny/1.0.0") == manifest_of(folder)


def test_users_files_survive_a_rebuild(tmp_path):
    folder = build(tmp_path)
    names = ["notes.txt", ".git/HEAD", "jsonl/lines-1k/test-00000.scored.jsonl", "../notes.txt"]
    names.append("backup/data/lines-1k/test-00000.parquet")
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(name)
    (folder / ".git/refs").mkdir()
    links = {"to-folder": Path("backup"), "to-file": Path("notes.txt"), "dangling": Path("gone")}
    for name, target in links.items():
        (folder / name).symlink_to(target)
    assert written(tmp_path, tasks=EDITED)
    assert [(folder / name).read_text() for name in names] == names
    assert {name: (folder / name).readlink() for name in links} == links
    assert (folder / ".git/refs").is_dir()
    assert "is sound" in run("verify", folder)


@pytest.mark.parametrize(
    "name",
    [
        "README.md",
        "recipe.yaml",
        "manifest.json",
        "data/city-1k/test-00000.parquet",
        "data/my-1k/test-00007.parquet",
    ],
)
def test_a_users_file_that_a_rebuild_would_replace_is_set_aside(tmp_path, name):
    folder = build(tmp_path)
    (folder / name).parent.mkdir(exist_ok=True)
    for seed in (1, 2):
        (folder / name).write_text(f"mine {seed}")
        said = invoke("build", write_recipe(tmp_path, seed=seed), "--out", tmp_path / "dist").stderr
        assert f"kept as {Path(name).name}.kept-{seed}" in said
    assert [path.read_text() for path in sorted(folder.rglob("*.kept-*"))] == ["mine 1", "mine 2"]
    assert "is sound" in run("verify", folder)


def test_what_a_build_wrote_is_not_set_aside_even_without_its_work_folder(tmp_path):
    folder = build(tmp_path)
    shutil.rmtree(folder.with_name(".1.0.0.build"))
    assert not list(build(tmp_path, seed=1, lengths=[512]).rglob("*.kept-*"))


@pytest.mark.parametrize("name", ["tiny", "tiny/1.0.0", "tiny/1.0.0/README.md", "tiny/1.0.0/recipe.yaml"])
def test_a_file_in_the_way_is_named_and_left_alone(tmp_path, name):
    path = tmp_path / "dist" / name
    path.parent.mkdir(parents=True)
    path.write_text("mine")
    assert str(path) in refusal("build", write_recipe(tmp_path), "--out", tmp_path / "dist")
    assert path.read_text() == "mine"


def test_a_link_in_place_of_the_dataset_is_left_alone(tmp_path):
    folder = build(tmp_path)
    folder.symlink_to(folder.rename(tmp_path / "moved"))
    with pytest.raises(HayrickError, match="is a link"):
        build(tmp_path, seed=1)
    assert folder.is_symlink()


def test_a_failed_build_leaves_the_earlier_output_alone(tmp_path):
    folder = build(tmp_path)
    before = states(folder)
    # The longer list is written first; then the prose runs out.
    tasks = {"lines": {"variant": "lrt", "lengths": ["8k"]}, "city": {"variant": "arize", "lengths": ["6k"]}}
    with pytest.raises(HayrickError, match="city-6k/0"):
        build(tmp_path, tasks=tasks)
    assert states(folder) == before
    assert written(tmp_path, tasks={"lines": tasks["lines"]}) == []


def test_a_licence_text_of_the_users_own_is_kept(tmp_path):
    path = build(tmp_path, license="House rules") / "LICENSE"
    assert path.read_text().startswith("House rules")
    path.write_text("The whole of the house rules.")
    build(tmp_path, license="House rules", seed=1)
    assert path.read_text() == "The whole of the house rules."
