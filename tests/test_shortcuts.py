"""No cheap rule passes the standard suite, and the rules find the faults that they are meant for."""

from collections import Counter

import pytest
import yaml

from hayrick.engine.shortcuts import PARTIAL_CREDIT
from hayrick.engine.stats import RowStats
from hayrick.recipe import shipped_recipes
from hayrick.variants import Cell
from hayrick.variants.toolkit import Rng, depths_of, family, is_harmless, pools
from support import make_recipe, make_rows, rows_of, specs_of

STANDARD = yaml.safe_load(shipped_recipes()["standard"].read_text(encoding="utf-8"))
GRID_RULE = "the candidate nearest to a depth of the grid"


def baselines_of(task, **keys):
    (spec,) = specs_of(make_recipe(task, **keys))
    stats = RowStats()
    for row in rows_of(spec):
        stats.add(row, spec.config.task)
    return stats.baselines()


@pytest.mark.slow
@pytest.mark.parametrize("name", STANDARD["tasks"])
def test_no_shortcut_beats_chance_by_ten_points_in_standard(name, short_sotu):
    grid = {key: STANDARD[key] for key in ("seed", "depths", "reserve")}
    task = STANDARD["tasks"][name] | {"lengths": ["4k"], "samples": 192}
    baselines = baselines_of(task, haystack=short_sotu, **grid)
    rules = {"the best constant": baselines.most_common_answer, **baselines.shortcuts}
    limit = (baselines.chance or 0) + 0.1
    assert baselines.chance or task["variant"] == "graphwalks"  # Its answer may be any set of nodes.
    assert {rule: s for rule, s in rules.items() if s > limit and not rule.endswith(PARTIAL_CREDIT)} == {}


def test_a_needle_that_alone_stands_on_the_grid_is_found(short_sotu):
    baselines = baselines_of({"variant": "arize", "distractors": 3}, depths=[50], haystack=short_sotu)
    assert baselines.chance == 0.25
    assert baselines.shortcuts[GRID_RULE] > 0.7


def test_a_line_that_alone_has_look_alikes_is_found():
    assert baselines_of({"variant": "lrt", "distractors": 1}).best == ("any line that has look-alikes", 1)


def test_a_part_of_the_work_is_named_as_such():
    shortcuts = baselines_of({"variant": "vt", "chains": 2}, samples=2).shortcuts
    assert {rule: s for rule, s in shortcuts.items() if rule.endswith(PARTIAL_CREDIT)} == {
        f"only the variable that is given the value itself{PARTIAL_CREDIT}": 0.2
    }


def test_the_first_and_the_last_line_answer_the_rows_at_the_ends():
    baselines = baselines_of({"variant": "key_value"}, depths=[0, 30, 70, 100], samples=4)
    assert baselines.chance is None
    assert baselines.shortcuts == {"the first line": 0.25, "the last line": 0.25, "the middle line": 0}


def test_the_figures_do_not_depend_on_how_rows_are_split_into_shards():
    task = {"variant": "longchat", "distractors": 6}
    rows, resolved = make_rows(task, samples=7), make_recipe(task).tasks["t"]
    whole, head, tail = RowStats(), RowStats(), RowStats()
    for place, row in enumerate(rows):
        whole.add(row, resolved)
        (head if place < 3 else tail).add(row, resolved)
    tail.merge(RowStats.model_validate_json(head.model_dump_json()))
    assert tail.baselines() == whole.baselines()


@pytest.mark.parametrize("count", [2, 4, 7])
def test_the_pinned_needle_is_as_likely_at_every_rank(count):
    grid = (0, 25, 75, 100)
    ranks = Counter()
    for index in range(1200):
        depths = depths_of(Cell(0, "t", index, 0, grid[index % 4], grid=grid), count)
        assert {round(depth, 3) for depth in depths} <= set(grid)
        ranks[sorted(depths).index(depths[0])] += 1
    assert all(abs(ranks[rank] / 1200 - 1 / count) < 0.04 for rank in range(count))


@pytest.mark.parametrize(("kind", "count"), [("words", 9), ("numbers", 8), ("letters", 36), ("uuids", 16)])
def test_every_key_of_a_family_has_as_many_look_alikes(kind, count):
    asked = pools.keys(kind).render(7)
    drawn = family(Rng(kind), kind, asked, count)
    assert drawn[0] == asked
    keys = [key.split("-") if kind == "words" else key for key in drawn]
    steps = [sorted(sum(a != b for a, b in zip(key, other, strict=True)) for other in keys) for key in keys]
    assert steps == [steps[0]] * count
    assert steps[0][:2] == [0, 1]


@pytest.mark.parametrize("variant", ["longchat", "key_value", "uuid_chain", "ruler_niah"])
def test_distractors_change_neither_the_question_nor_the_gold(variant, short_sotu):
    tasks = ({"variant": variant, "distractors": count} for count in (0, 3))
    (plain,), (crowded,) = (make_rows(task, lengths=[0], samples=1, haystack=short_sotu) for task in tasks)
    assert (plain["question"], plain["target"]) == (crowded["question"], crowded["target"])


def test_random_letters_are_screened():
    assert not is_harmless("QKILZ")
    for variant, task in (("vt", {"chains": 8, "example": ""}), ("fwe", {})):
        rows = make_rows({"variant": variant, **task}, lengths=["2k"], samples=8)
        assert all(is_harmless(code) for row in rows for code in (*row["target"], *row["rivals"]))
