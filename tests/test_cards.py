"""The committed cards, family tree and citation file."""

import re
import runpy
import shutil
from pathlib import Path

import pytest
from cffconvert import Citation
from pybtex.database import parse_string

import hayrick
from hayrick import HayrickError
from hayrick.cards.card import card_faults
from hayrick.recipe import load_recipe, shipped_recipes, stored_recipe
from hayrick.scoring import SCORERS
from hayrick.variants import Variant, all_variants
from hayrick.variants.lineage import all_origins, with_ancestors
from hayrick.versions.lock import lock_path, read_lock
from hayrick.versions.locked import find_locked
from tiny_project import jsonl_rows

ROOT = Path(__file__).parents[1]
RELEASED = {"arize", "babilong", "counting_stars", "kamradt", "key_value", "longchat"}
RELEASED |= {"lrt", "lwm", "passkey", "ruler", "uuid_chain"}
SCRIPT = runpy.run_path(str(ROOT / "scripts" / "cards.py"))


@pytest.mark.parametrize("name", shipped_recipes())
def test_every_shipped_recipe_is_frozen_as_it_stands(name):
    recipe = load_recipe(shipped_recipes()[name])
    release = read_lock(lock_path(recipe)).release(recipe.version)
    assert release, f"run: hayrick freeze {name}"
    frozen = stored_recipe(release.recipe).resolved()
    present = find_locked(recipe).apply(recipe).resolved()
    for added_later in ("errata", "year"):
        frozen.pop(added_later, None)
        present.pop(added_later, None)
    assert present == frozen, f"run: hayrick freeze {name}"


def test_the_committed_pages_are_current():
    assert list(SCRIPT["stale"](ROOT)) == [], "run `make cards`"


def test_pages_that_are_stale_missing_or_left_over_are_found_and_renewed(tmp_path):
    shutil.copytree(
        ROOT / "recipes", tmp_path / "recipes", ignore=lambda _, names: [n for n in names if n[:4] != "lrt."]
    )
    card, extra = (tmp_path / name for name in ("cards/lrt.md", "cards/old.md"))
    SCRIPT["renew"](tmp_path)
    card.write_text("old")
    extra.write_text("old")
    assert set(SCRIPT["stale"](tmp_path)) == {card, extra}
    SCRIPT["renew"](tmp_path)
    assert SCRIPT["stale"](tmp_path) == []
    assert card.read_text("utf-8") == (ROOT / "cards/lrt.md").read_text("utf-8")
    (tmp_path / "recipes" / "lrt.lock").unlink()
    with pytest.raises(HayrickError, match="is not frozen"):
        SCRIPT["stale"](tmp_path)


@pytest.mark.parametrize("path", sorted(ROOT.glob("cards/*.md")), ids=lambda path: path.stem)
def test_a_shipped_card_has_a_sound_header_and_citation(path):
    card = path.read_text("utf-8")
    assert card_faults(card) == []
    assert "not frozen" not in card and "not declared" not in card and "⟧" in card.split("```text")[1]
    assert len(parse_string(card.split("```bibtex")[1].split("```")[0], "bibtex").entries) >= 2


@pytest.mark.parametrize("name", shipped_recipes())
def test_a_shipped_card_has_its_errata_its_year_and_a_row_of_each_task(name):
    recipe = load_recipe(shipped_recipes()[name])
    card = (ROOT / "cards" / f"{name}.md").read_text("utf-8")
    assert f"year = {{{recipe.year}}}" in card
    assert ("## Errata" in card) == bool(recipe.errata)
    assert recipe.errata or name not in RELEASED
    assert re.findall(r"<summary><code>(\w+)</code>", card) == list(recipe.tasks)


@pytest.mark.parametrize(
    ("name", "config"),
    [("babilong", f"qa{qa}-0") for qa in (6, 17, 20)] + [("uuid_chain", "chain-1k")],
)
def test_the_stated_shortcut_is_the_best_that_is_measured(tmp_path, name, config):
    measure = runpy.run_path(str(ROOT / "scripts" / "shortcuts.py"))["measure"]
    folder = hayrick.build(shipped_recipes()[name], tmp_path, only=[config], workers=1)
    recipe = load_recipe(folder / "recipe.yaml")
    task = recipe.tasks[config.partition("-")[0]]
    best = max(measure(jsonl_rows(folder, config), task.resolved()).values())
    assert f"scores {best:.2f}" in task.variant.shortcut


def test_the_sources_and_ancestors_of_a_card_are_credited():
    card = (ROOT / "cards" / "lwm.md").read_text("utf-8")
    for credit in (
        "Hao Liu",
        "Arize AI",
        "Greg Kamradt",
        "American Presidency Project",
        "views of that time",
    ):
        assert credit in card


def test_every_variant_has_what_a_card_reads():
    works = list(all_origins().values())
    assert len({work.key for work in works}) == len(works) == len(with_ancestors(works))
    for variant in all_variants().values():
        assert variant.scorers and variant.origin.differences
        assert variant.shortcut is not Variant.shortcut
        assert {*variant.scorers, variant.origin.scorer} <= {*SCORERS, None}


def test_the_projects_own_citation_is_valid_and_has_its_version():
    text = (ROOT / "CITATION.cff").read_text("utf-8")
    Citation(text).validate()
    assert f"\nversion: {hayrick.__version__}\n" in text
