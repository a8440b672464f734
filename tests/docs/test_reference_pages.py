"""The reference pages keep up with the code."""

import re
import runpy
from pathlib import Path

import pytest

from hayrick.scoring import SCORERS
from hayrick.variants import all_variants, toolkit

ROOT = Path(__file__).parents[2]


def read(page):
    return (ROOT / "docs" / page).read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["gallery", "commands"])
def test_a_generated_page_is_current(name):
    script = runpy.run_path(str(ROOT / "scripts" / f"{name}.py"))
    assert read(f"reference/{name}.md") == script["render"](), "run `make cards`"


def test_the_table_of_variants_has_each_variant_and_only_real_scorers():
    rows = re.findall(r"^\| \[`(\w+)`\].*\|(.*\|.*)\|$", read("reference/variants.md"), re.MULTILINE)
    assert sorted(variant for variant, _ in rows) == sorted(all_variants())
    named = {scorer for _, cells in rows for scorer in re.findall(r"`(\w+)`", cells)}
    assert named <= set(SCORERS)


def test_the_guide_to_variants_names_the_whole_toolkit():
    named = set(re.findall(r"`(\w+)", read("guides/own-variant.md")))
    assert set(toolkit.__all__) - named == set()
