import os
import resource
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest

from faults.processes import FOLDER, WORK, rebuild, whole_digest
from hayrick import HayrickError
from hayrick.building.output import Output
from hayrick.recipe.limits import MAX_CONFIGS, MAX_LENGTH, MAX_SAMPLES
from hayrick.workers import worker_pool
from tiny_project import RECIPE, build, refusal, run, write_recipe

pytestmark = pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")

LINES = {"variant": "lrt", "lengths": ["1k"]}


@contextmanager
def files_up_to(size):
    """The kernel refuses writes past this size, here and in new workers, as it does on a full disk."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize(("kind", "workers"), [("jsonl", 1), ("parquet", 1), ("parquet", 2)])
def test_a_full_disk_under_a_shard(tmp_path, kind, workers):
    build(tmp_path, tasks={"lines": LINES})
    old = whole_digest(tmp_path)
    changes = {"tasks": {"small": LINES, "large": LINES | {"samples": 100}}, "formats": [kind]}
    write_recipe(tmp_path, **changes)
    with (
        pytest.raises(HayrickError, match=r"Cannot write .*1\.0\.0: File too large\. Finished shards"),
        files_up_to(40_000),
        worker_pool(workers) as mapper,
    ):
        rebuild(tmp_path, mapper=mapper)
    assert whole_digest(tmp_path) == old
    assert not (tmp_path / WORK / "scratch").exists()
    assert rebuild(tmp_path).written == ["large-1k"]
    build(tmp_path / "fresh", **changes)
    assert whole_digest(tmp_path) == whole_digest(tmp_path / "fresh")


def test_a_full_disk_under_the_card(tmp_path):
    card = build(tmp_path) / "README.md"
    digest = whole_digest(tmp_path)
    (tmp_path / FOLDER / "recipe.yaml").unlink()
    with pytest.raises(HayrickError, match="Cannot write"), files_up_to(card.stat().st_size - 1):
        rebuild(tmp_path)
    assert whole_digest(tmp_path) == digest
    assert rebuild(tmp_path).written == []


def test_a_full_disk_under_the_cache(tmp_path, monkeypatch):
    build(tmp_path / "fresh")
    monkeypatch.setenv("HAYRICK_CACHE", str(tmp_path / "cache"))
    write_recipe(tmp_path)
    with pytest.raises(HayrickError, match="Cannot write the cache"), files_up_to(2000):
        rebuild(tmp_path)
    assert not list((tmp_path / "cache").rglob("*.tmp"))
    assert rebuild(tmp_path).manifest.digest == whole_digest(tmp_path / "fresh")


def test_a_failed_swap_puts_the_earlier_dataset_back(tmp_path, monkeypatch):
    build(tmp_path)
    old, rename = whole_digest(tmp_path), Path.rename

    def interrupted(path, target):
        if path.name == "next":
            raise KeyboardInterrupt
        return rename(path, target)

    monkeypatch.setattr(Path, "rename", interrupted)
    with pytest.raises(KeyboardInterrupt):
        build(tmp_path, seed=1)
    assert whole_digest(tmp_path) == old


def test_every_file_is_on_the_disk_before_the_dataset_appears(tmp_path, monkeypatch):
    synced = set()

    def fsync(descriptor):
        if not (tmp_path / FOLDER).exists():
            synced.add(os.fstat(descriptor).st_ino)

    monkeypatch.setattr(os, "fsync", fsync)
    folder = build(tmp_path)
    assert {path.stat().st_ino for path in (folder, *folder.rglob("*"))} <= synced


def test_only_missing_shards_need_room(tmp_path, monkeypatch):
    build(tmp_path)
    monkeypatch.setattr(Output, "free_bytes", lambda self: 1000)
    assert rebuild(tmp_path).written == []
    shutil.rmtree(tmp_path / FOLDER / "data/city-1k")
    with pytest.raises(HayrickError, match=r"needs about .* has 1\.0 kB free"):
        rebuild(tmp_path)


def test_the_largest_recipe_is_planned_and_refused_without_listing_its_shards(tmp_path):
    lengths = [MAX_LENGTH - n for n in range(MAX_CONFIGS // 2)]
    recipe = write_recipe(tmp_path, lengths=lengths, samples=MAX_SAMPLES)
    assert f"{MAX_SAMPLES * MAX_CONFIGS:,}" in run("plan", recipe)
    assert "The build needs about" in refusal("build", recipe, "--out", tmp_path / "dist")


def test_a_small_part_of_a_huge_recipe_is_built(tmp_path):
    huge = {"variant": "lrt", "lengths": [MAX_LENGTH], "samples": MAX_SAMPLES}
    write_recipe(tmp_path, tasks=RECIPE["tasks"] | {"huge": huge})
    assert rebuild(tmp_path, only=["city-1k"]).written == ["city-1k"]
