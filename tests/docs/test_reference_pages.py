"""The reference pages keep up with the code."""

import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def read(page):
    return (ROOT / "docs" / page).read_text(encoding="utf-8")


@pytest.mark.parametrize(("name", "page"), [("catalogue", "variants"), ("commands", "commands")])
def test_a_generated_page_is_current(name, page):
    script = runpy.run_path(str(ROOT / "scripts" / f"{name}.py"))
    assert read(f"{page}.md") == script["render"](), "run `make cards`"
