import re
import shutil

import pytest

from faults.processes import FOLDER, WORK, rebuild
from tiny_project import build


def flipped(content):
    middle = len(content) // 2
    return content[:middle] + bytes([content[middle] ^ 1]) + content[middle + 1 :]


def with_another_hash(content):
    """Still valid JSON, if it was."""
    hashes = re.findall(rb"[0-9a-f]{64}", content)
    return content.replace(hashes[-1], b"0" * 64) if hashes else b"\xff"


def halved(content):
    return content[: len(content) // 2]


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("damage", [flipped, halved])
def test_each_file_of_the_cache_is_mended(tmp_path, monkeypatch, damage):
    monkeypatch.setenv("HAYRICK_CACHE", str(tmp_path / "cache"))
    output = contents(build(tmp_path, lengths=[512], tasks={"city": {"variant": "arize"}}))
    cache = contents(tmp_path / "cache")
    assert len(cache) >= 10
    for number, name in enumerate(cache):
        # A copy, as this process has the first one mapped.
        copy = shutil.copytree(tmp_path / "cache", tmp_path / f"cache-{number}")
        monkeypatch.setenv("HAYRICK_CACHE", str(copy))
        (copy / name).write_bytes(damage(cache[name]))
        shutil.rmtree(tmp_path / "dist")
        assert contents(rebuild(tmp_path).folder) == output
        assert contents(copy) == cache


@pytest.mark.parametrize("damage", [flipped, halved, with_another_hash])
def test_each_file_of_the_output_and_of_its_records_is_mended(tmp_path, damage):
    output = contents(build(tmp_path, lengths=[512], tasks={"city": {"variant": "arize"}}))
    records = [*(tmp_path / WORK / "receipts").iterdir(), tmp_path / WORK / "stamps.json"]
    for path in (*records, *(tmp_path / FOLDER / name for name in output)):
        path.write_bytes(damage(path.read_bytes()))
        built = rebuild(tmp_path)
        # Damage cannot be told from an edit, so the damaged file is kept aside.
        for kept in built.folder.rglob("*.kept-1"):
            kept.unlink()
        assert contents(built.folder) == output
        assert bool(built.written) == (path.parent.name in ("receipts", "city-512"))
