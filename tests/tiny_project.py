"""A user's folder, with a recipe, a corpus and a tokenizer so small that a build takes milliseconds."""

import json
from pathlib import Path

from click.testing import CliRunner

import hayrick
from hayrick.cli import main

# One token for each word or run of punctuation.
TOKENIZER = {
    "version": "1.0",
    "added_tokens": [],
    "pre_tokenizer": {"type": "Whitespace"},
    "model": {"type": "WordLevel", "vocab": {"?": 0}, "unk_token": "?"},
}
RECIPE = {
    "name": "tiny",
    "version": "1.0.0",
    "tokenizer": "words.json",
    "haystack": {"path": "prose.txt", "license": "mit"},
    "lengths": [512, "1k"],
    "depths": {"count": 3},
    "samples": 3,
    "tasks": {"city": {"variant": "arize"}, "lines": {"variant": "lrt"}},
}
CONFIGS = ["city-512", "city-1k", "lines-512", "lines-1k"]


def write_recipe(home, **changes):
    home.mkdir(exist_ok=True)
    (home / "words.json").write_text(json.dumps(TOKENIZER))
    (home / "prose.txt").write_bytes(" ".join(f"Café {n} was quiet." for n in range(600)).encode())
    (home / "tiny.yaml").write_text(json.dumps(RECIPE | changes, indent=1))
    return home / "tiny.yaml"


def build(home, **changes):
    return hayrick.build(write_recipe(home, **changes), home / "dist", workers=1)


def jsonl_rows(folder, config):
    paths = sorted(Path(folder, "jsonl", config).glob("test-*"))
    return [json.loads(line) for path in paths for line in path.read_bytes().splitlines()]


def manifest_of(folder):
    return json.loads((folder / "manifest.json").read_bytes())


def invoke(*words):
    """An exception that would reach the user as a traceback fails the test."""
    workers = ["--workers", "1"] if words[0] in ("build", "freeze", "verify") else []
    return CliRunner().invoke(main, [*map(str, words), *workers], catch_exceptions=False)


def run(*words):
    result = invoke(*words)
    assert result.exit_code == 0, result.output
    return result.stdout


def refusal(*words):
    result = invoke(*words)
    assert result.exit_code != 0
    assert result.stdout == ""
    return result.stderr
