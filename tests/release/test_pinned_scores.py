"""Released scoring rules give the scores that they gave when they were released."""

import ast
from pathlib import Path

import pytest

import hayrick
from hayrick.files import hash_value
from release.pinning import RELEASES, stored


@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
def test_pinned_replies_have_their_scores(release):
    pins = stored(release, "scores.json")
    for name, reply, scores in pins["replies"]:
        row = pins["rows"][name]
        found = {scorer: round(hayrick.score(row, reply, scorer, pins["rules"]), 4) for scorer in scores}
        assert found == scores, (name, reply)


def code_of(path):
    """The names, constants and kinds of statement in a module, without its comments and layout."""
    tree = ast.parse(path.read_bytes())
    docstrings = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    return [
        ascii(node.value) if isinstance(node, ast.Constant) else getattr(node, "id", type(node).__name__)
        for node in ast.walk(tree)
        if not (isinstance(node, ast.Constant) and node in docstrings)
    ]


@pytest.mark.parametrize(
    ("package", "released"), [("rules1", "479c92d80cd8d9cf"), ("rules2", "00c368a2c1da7317")]
)
def test_the_code_of_the_rules_is_as_it_was_released(package, released):
    """A table cannot reach every constant. To read replies another way, add new rules."""
    folder = Path(hayrick.__file__).parent / "scoring" / package
    assert hash_value([code_of(path) for path in sorted(folder.glob("*.py"))])[:16] == released
