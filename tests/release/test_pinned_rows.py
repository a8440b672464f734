"""Rows change only on purpose. After such a change, raise the variant's revision and run `make pins`."""

import json

import pytest

import hayrick
from hayrick.recipe import load_recipe, shipped_recipes
from hayrick.text.corpus import window_for
from hayrick.variants.toolkit.pools import pool_size
from release.pinning import digests, stored
from support import slow_but_for
from tiny_project import manifest_of

CASES = stored("cases.json")


@pytest.mark.parametrize("name", CASES["cases"])
def test_pinned_rows_have_their_digests(name, tmp_path):
    assert digests(CASES["cases"][name], CASES["tasks"], tmp_path) == stored("digests.json")[name]


@pytest.mark.parametrize("name", slow_but_for(["standard", "standard_ru", "kamradt"], shipped_recipes()))
def test_a_shipped_recipe_rebuilds_the_shortest_config_of_each_task(name, tmp_path):
    """A build fails unless it gives the digests in the lock."""
    path = shipped_recipes()[name]
    release = json.loads(path.with_suffix(".lock").read_text("utf-8"))["versions"][load_recipe(path).version]
    with_haystack = [item for item in release["configs"].items() if item[1]["length"]]
    longest_first = sorted(with_haystack, key=lambda item: -item[1]["length"])
    shortest = {config["task"]: config_name for config_name, config in longest_first}
    manifest = manifest_of(hayrick.build(path, tmp_path, only=list(shortest.values()), workers=1))
    assert manifest["frozen"]
    for config_name in shortest.values():
        assert manifest["configs"][config_name]["digest"] == release["configs"][config_name]["digest"]


def test_the_sizes_that_only_huge_rows_reach():
    assert [window_for(length) for length in (2**10, 2**20, 2**23)] == [2**24, 2**24, 2**27]
    assert [pool_size(length) for length in (2**18 - 1, 2**18, 2**23)] == [2**16, 2**17, 2**22]
