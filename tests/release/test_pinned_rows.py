"""Released engines and revisions make the rows that they made when they were released."""

import shutil
from pathlib import Path

import pytest

import hayrick
from hayrick.recipe import shipped_recipes
from hayrick.text.corpus import window_for
from hayrick.variants.pools import pool_size
from release.pinning import RELEASES, digests, stored
from tiny_project import manifest_of

PINS = {release.name: stored(release, "rows.json") for release in RELEASES}
CASES = [(release, case) for release, pins in PINS.items() for case in pins["cases"]]


@pytest.mark.parametrize(("release", "name"), CASES)
def test_pinned_rows_have_their_digests(release, name, tmp_path):
    case = PINS[release]["cases"][name]
    for path in Path(__file__).parent.glob(f"{release}/inputs/*"):
        shutil.copy(path, tmp_path)
    assert digests(case, PINS[release]["tasks"], tmp_path) == case["digests"]


@pytest.mark.parametrize("name", shipped_recipes())
def test_a_shipped_recipe_rebuilds_the_shortest_config_of_each_task(name, tmp_path):
    """A build fails unless it gives the digests in the lock."""
    path = shipped_recipes()[name]
    (release,) = stored(path.parent, f"{name}.lock")["versions"].values()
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
