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
    with hub_files.find_snapshot("org/text", None).fetch(name).open("rb") as file:
        return file.read(size)


@pytest.mark.parametrize("name", ["in-git.txt", "in-lfs.parquet"])
@pytest.mark.parametrize(
    "altered", [ALTERED, CONTENT[:-1], CONTENT + b"!"], ids=["changed", "shorter", "longer"]
)
def test_a_file_with_other_bytes_is_refused_and_not_cached(hub, tmp_path, name, altered):
    hub.seed("org/text", {name: CONTENT})
    hub.altered[name] = altered
    with pytest.raises(IntegrityError, match="arrived altered"):
        read(name, 10)
    assert not [path for path in tmp_path.rglob("*") if path.is_file() and b"words" in path.read_bytes()]
    hub.altered.clear()
    assert read(name) == CONTENT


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
