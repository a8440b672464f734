"""The committed cards, family tree and citation file."""

import runpy
import shutil
from pathlib import Path

import pytest
from cffconvert import Citation
from pybtex.database import parse_string

import hayrick
from hayrick import HayrickError
from hayrick.cards.card import card_faults
from hayrick.cards.header import read_header
from hayrick.recipe import load_recipe, shipped_recipes, stored_recipe
from hayrick.scoring import SCORERS
from hayrick.variants import all_variants
from hayrick.variants.lineage import all_origins, with_ancestors
from hayrick.versions.lock import lock_path, read_lock
from hayrick.versions.locked import find_locked
from tiny_project import write_recipe

ROOT = Path(__file__).parents[1]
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


def test_the_recipes_prose_is_current():
    assert SCRIPT["prose_faults"](ROOT) == []


@pytest.mark.parametrize(
    ("prose", "fault"),
    [
        ("Two tasks, `city` and `lines-1k`, of 3 rows each, from `arize`; 12 rows up to 1k.", None),
        ("Use `other`. It has `far` at 8k.", None),
        ("Use `other`. It has `city_2`.", "`city_2` is no dataset"),
        ("It has `far`.", "`far` is no dataset"),
        ("Use `other@3.0.0`.", "in no lock"),
        ("It is hard. Three tasks are.", "says Three tasks"),
        ("Three hard tasks.", "says Three tasks"),
        ("A config has 1,200 rows.", "says 1,200 rows"),
        ("Up to 8k.", "8k is none"),
    ],
)
def test_prose_that_is_out_of_date_is_found(tmp_path, prose, fault):
    other = {"name": "other", "lengths": ["8k"], "tasks": {"far": {"variant": "lrt"}}}
    write_recipe(tmp_path / "recipes", **other).rename(tmp_path / "recipes/other.yaml")
    write_recipe(tmp_path / "recipes", errata=[prose])
    assert [fault in found for found in SCRIPT["prose_faults"](tmp_path)] == ([True] if fault else [])


@pytest.mark.parametrize("path", sorted(ROOT.glob("cards/*.md")), ids=lambda path: path.stem)
def test_a_shipped_card_is_short_and_has_a_sound_header_and_one_citation(path):
    card = path.read_text("utf-8")
    assert card_faults(card) == [] and len(read_header(card)[1].encode()) < 12_000
    assert "not frozen" not in card and "not declared" not in card
    [entry] = parse_string(card.split("```bibtex")[1].split("```")[0], "bibtex").entries.values()
    assert entry.fields["year"]


def test_the_makers_and_the_caveats_of_a_card_are_on_it():
    card = (ROOT / "cards" / "lwm.md").read_text("utf-8")
    assert "Hao Liu" in card.partition("\n## ")[0] and "views of that time" in card


def test_every_variant_has_what_a_card_reads():
    works = list(all_origins().values())
    assert len({work.key for work in works}) == len(works) == len(with_ancestors(works))
    for variant in all_variants().values():
        assert variant.scorers and variant.origin.differences
        assert {*variant.scorers, variant.origin.scorer} <= {*SCORERS, None}


def test_the_projects_own_citation_is_valid_and_has_its_version():
    text = (ROOT / "CITATION.cff").read_text("utf-8")
    Citation(text).validate()
    assert f"\nversion: {hayrick.__version__}\n" in text
