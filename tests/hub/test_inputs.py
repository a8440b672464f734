"""Corpora and tokenizers from the Hub are held to the Hub's hashes."""

import json
import os
import subprocess
import sys

import pytest

from hayrick import IntegrityError
from hayrick.text import hub_files
from tiny_project import TOKENIZER, write_recipe

CONTENT = b"Some words. " * 100
ALTERED = CONTENT[:-3] + b"!!!"


def read(name, size=-1):
    with hub_files.find_snapshot("org/text", None).open(name) as file:
        return file.read(size)


@pytest.mark.parametrize("name", ["in-git.txt", "in-lfs.parquet"])
@pytest.mark.parametrize(
    "altered", [ALTERED, CONTENT[:-1], CONTENT + b"!"], ids=["changed", "shorter", "longer"]
)
def test_a_file_with_other_bytes_is_refused_and_not_cached(hub, tmp_path, monkeypatch, name, altered):
    monkeypatch.setattr(hub_files, "BLOCK", 500)
    hub.seed("org/text", {name: CONTENT})
    hub.altered[name] = altered
    with pytest.raises(IntegrityError, match="arrived altered"):
        read(name, 10)
    assert not [path for path in tmp_path.rglob("*") if path.is_file() and b"words" in path.read_bytes()]
    hub.altered.clear()
    assert read(name) == CONTENT


def test_a_damaged_block_is_replaced_only_by_checked_bytes(hub, tmp_path):
    hub.seed("org/text", {"a.txt": CONTENT, "empty.txt": b""})
    assert (read("a.txt"), read("empty.txt")) == (CONTENT, b"")
    next(tmp_path.rglob("0")).write_bytes(b"")
    hub.altered["a.txt"] = ALTERED
    with pytest.raises(IntegrityError):
        read("a.txt")


def test_a_file_over_the_limit_is_said_to_be_unchecked_until_the_limit_is_raised(hub, monkeypatch, caplog):
    monkeypatch.setattr(hub_files, "BLOCK", 50)
    hub.seed("org/text", {"large.txt": CONTENT})
    hub.altered["large.txt"] = ALTERED
    assert read("large.txt", 10) == CONTENT[:10]
    assert hub.count("resolve") == 1
    assert "HAYRICK_HUB_CHECK_MB=1." in caplog.text
    monkeypatch.setenv("HAYRICK_HUB_CHECK_MB", "1")
    with pytest.raises(IntegrityError):
        read("large.txt", 10)


def test_a_tokenizer_with_other_bytes_is_refused_and_not_kept(hub, tmp_path):
    content = json.dumps(TOKENIZER).encode()
    hub.seed("org/model", {"tokenizer.json": content})
    hub.altered["tokenizer.json"] = content.replace(b"?", b"!")
    command = [sys.executable, "-m", "hayrick", "preview", write_recipe(tmp_path, tokenizer="org/model")]

    def preview():
        return subprocess.run(command, env=os.environ, capture_output=True, text=True)

    assert "does not have the hash that the Hub records" in preview().stderr
    hub.altered.clear()
    assert preview().returncode == 0
