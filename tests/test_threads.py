"""Threads of one program share caches and settings. Each must get what it would have got alone."""

import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import matplotlib as mpl
import pytest

from hayrick import evaluate
from hayrick.hub import open_dataset
from hayrick.report import write_report
from hayrick.variants import all_variants
from shapes import SHAPES
from support import make_recipe, rows_of, specs_of
from tiny_project import build

ROUNDS = 2


@pytest.fixture
def hasty_switches():
    """Python changes threads every 5 ms, which is longer than most races are open."""
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    yield
    sys.setswitchinterval(usual)


def empty_the_caches():
    """Threads race while a cache fills. The tokenizers stay, as they are slow to load."""
    for name, module in list(sys.modules.items()):
        if name.startswith(("hayrick.engine.", "hayrick.variants.")):
            for value in vars(module).values():
                if hasattr(value, "cache_clear") and value.__module__ == name:
                    value.cache_clear()


def at_once(calls):
    """The results of the calls, each made in a thread of its own."""
    gate = threading.Barrier(len(calls), timeout=60)

    def start(call):
        gate.wait()
        return call()

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(start, calls))


@pytest.mark.parametrize("variant", all_variants())
def test_rows_made_at_once_are_those_made_alone(variant, short_sotu, hasty_switches):
    task = {"variant": variant, **SHAPES.get(variant, {}).get("default", {})}
    can_share = "questions_per_context" in all_variants()[variant].model_fields
    tasks = {"plain": task, "shared": task | ({"questions_per_context": 2} if can_share else {})}
    recipe = make_recipe(None, tasks=tasks, lengths=[2500, "4k"], samples=4, haystack=short_sotu)
    calls = [partial(rows_of, spec) for spec in specs_of(recipe)]
    alone = [call() for call in calls]
    for _ in range(ROUNDS):
        empty_the_caches()
        assert at_once(calls) == alone


def test_figures_drawn_at_once_are_those_drawn_alone(tmp_path):
    build(tmp_path)
    folder = tmp_path / "dist" / "tiny" / "1.0.0"
    results = evaluate(folder, lambda row: row["answer"], only="city-512", progress=False)

    first_drawing, second_drawing, first_done = threading.Event(), threading.Event(), threading.Event()

    def figures(name, pause=lambda: None):
        files = write_report(
            open_dataset(folder),
            {tmp_path / "replies.jsonl": results},
            tmp_path / name,
            progress=lambda done, total: done < total and pause(),
        )
        return {file.name: file.read_bytes() for file in files if file.suffix == ".svg"}

    # The first report ends in the middle of the second, unless the second has to wait for its turn.
    def wait_for_the_second():
        first_drawing.set()
        second_drawing.wait(1)

    def wait_for_the_first():
        second_drawing.set()
        first_done.wait(60)

    def first():
        drawn = figures("first", wait_for_the_second)
        first_done.set()
        return drawn

    def second():
        first_drawing.wait(60)
        return figures("second", wait_for_the_first)

    with mpl.rc_context({"font.size": 30}):
        alone = figures("alone")
        assert len(alone) == 1
        assert at_once([first, second]) == [alone, alone]
        assert mpl.rcParams["font.size"] == 30
