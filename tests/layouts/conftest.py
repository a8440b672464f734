import json

import pytest

from tiny_project import TOKENIZER


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """A working folder with the tokenizer `words.json`."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "words.json").write_text(json.dumps(TOKENIZER))
    return tmp_path
