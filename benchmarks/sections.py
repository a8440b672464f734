"""The jobs and their targets. Each section works in an empty folder, and yields lines of the table."""

import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median

import timing
from ruamel.yaml import YAML
from simulated_checks import simulate
from table import at_most, faster, outcome, within
from timing import ROOT, Tasks, build, hayrick, on_cores


@dataclass(frozen=True)
class Size:
    prose_rows: int = 500
    ruler_rows: int = 15
    variant_rows: int = 500
    scaling_rows: int = 2976  # Twenty-four whole shards.
    models: int = 1000
    recipes: str = "*.yaml"
    configs: str | None = None


FULL = Size()
QUICK = Size(
    prose_rows=20, ruler_rows=2, variant_rows=3, scaling_rows=16, models=20, recipes="l*.yaml", configs="*-1k"
)

_PROSE: Tasks = {"prose": {"variant": "arize"}}
_VARIANTS: Tasks = {
    "lrt": {"variant": "lrt"},
    "longchat": {"variant": "longchat"},
    "key_value": {"variant": "key_value"},
    "babilong_qa1": {"variant": "babilong", "qa": 1},
    "babilong_qa3": {"variant": "babilong", "qa": 3},
    "niah_noise": {"variant": "ruler_niah"},
    "niah_words": {"variant": "ruler_niah", "haystack": "needle"},
    "niah_uuids": {"variant": "ruler_niah", "haystack": "needle", "key_kind": "uuids", "value_kind": "uuids"},
    "vt": {"variant": "vt"},
    "cwe": {"variant": "cwe"},
    "fwe": {"variant": "fwe"},
}
# Tasks, and the rows of each: a recipe's default, the check's own rows, and the shipped `ruler`.
_CHECKED_GRIDS = ((1, 110), (3, 44), (11, 100))
_EDITED_RECIPE, _EDITED_TASK = "lrt", "blocks"


def prose(folder: Path, size: Size) -> Iterator[str]:
    rows = size.prose_rows
    with on_cores(1):
        build(folder, _PROSE, 1)  # Fills the caches.
        start_up = min(build(folder, _PROSE, 1)[0].seconds for _ in range(2))
        ours, _ = build(folder, _PROSE, rows, "jsonl")
        peer = timing.needlehaystack(folder, rows)
        yield faster(f"{rows} prose rows, JSONL", ours, peer, 2)
        if ours.seconds > start_up:
            yield faster("The same, less start-up", replace(ours, seconds=ours.seconds - start_up), peer, 2)
        job = f"{rows} prose rows, Parquet"
        ours, dataset = build(folder, _PROSE, rows)
        old, installed = timing.tokenizer_passes(folder, dataset)
        yield faster(job, ours, old, 30)
        yield faster(job, ours, installed, None)
        yield faster(job, ours, timing.ruler(folder, size.ruler_rows), 100)
        floor = timing.floor(folder, dataset)
        yield within(job, ours, floor, 1.5)
        if ours.seconds > start_up:  # Noise can undo this in a quick run.
            running = replace(ours, seconds=ours.seconds - start_up)
            yield within(f"The same, less {start_up:.2f} s of start-up", running, floor, 1.5)


def variants(folder: Path, size: Size) -> Iterator[str]:
    build(folder, _VARIANTS, 1, workers=2)  # Fills the caches.
    with on_cores(1):
        for name, task in _VARIANTS.items():
            ours, dataset = build(folder, {name: task}, size.variant_rows)
            old, _ = timing.tokenizer_passes(folder, dataset)
            yield faster(f"{size.variant_rows} rows of {name}", ours, old, 15)


def workers(folder: Path, size: Size) -> Iterator[str]:
    build(folder, _PROSE, 1)  # Fills the caches.
    one, two = (build(folder, _PROSE, size.scaling_rows, workers=count)[0] for count in (1, 2))
    yield faster(f"{size.scaling_rows} prose rows, two workers", two, replace(one, name="one worker"), 1.7)


def datasets(folder: Path, size: Size) -> Iterator[str]:
    # A frozen version may not change, so the recipe to be edited is built from a copy without its lock.
    draft, out = Path(shutil.copy(ROOT / f"recipes/{_EDITED_RECIPE}.yaml", folder)), folder / "out"
    shipped = sorted((ROOT / "recipes").glob(size.recipes))
    recipes = [draft if path.name == draft.name else path for path in shipped]
    only = ("--only", size.configs) if size.configs else ()

    def build_all() -> float:
        with on_cores(2):
            return hayrick("build", *recipes, *only, "--workers", 2, "--out", out, cache=folder / "cache")

    job = f"`recipes/{size.recipes}`, cold caches, 2 cores"
    yield at_most(job, build_all(), 180, "s")
    yield at_most("Its output", sum(f.stat().st_size for f in out.rglob("*") if f.is_file()) / 1e9, 6, "GB")
    yield at_most("The same again", build_all(), 5, "s")

    before = _shard_times(out)
    _edit(draft)
    seconds = build_all()
    changed = {shard.parent for shard, written in _shard_times(out).items() if before.get(shard) != written}
    configs = sorted({f"{path.relative_to(out).parts[0]}/{path.name}" for path in changed})
    task = f"{_EDITED_RECIPE}/{_EDITED_TASK}"
    tasks = dict.fromkeys(config.rpartition("-")[0] for config in configs)
    found = f"{seconds:.2f} s; rewrote {', '.join(tasks) or 'nothing'}"
    met = {config.rpartition("-")[0] for config in configs} == {task}
    yield outcome(f"After editing {task}", found, "only that task", met)


def help_text(_folder: Path, _size: Size) -> Iterator[str]:
    with on_cores(1):
        yield at_most("`hayrick --help`, median of 9", median(hayrick("--help") for _ in range(9)), 0.3, "s")


def check(_folder: Path, size: Size) -> Iterator[str]:
    for tasks, samples in _CHECKED_GRIDS:
        figures = simulate(size.models, tasks, samples)
        job = f"`check`, {size.models:,} made-up models, {tasks} x {samples} rows a length"
        tokens = f"{figures.tokens:.1%} of the grid's"
        yield outcome(f"{job}: tokens", tokens, "≤ 10%", figures.tokens <= 0.1)
        near = figures.within_one
        yield outcome("The same: within one length of the truth", f"{near:.1%}", "≥ 99%", near >= 0.99)
        exact = f"{figures.exact:.1%}; the grid {figures.exact_by_grid:.1%}"
        met = figures.exact_by_grid - figures.exact <= 0.04
        yield outcome("The same: exactly right", exact, "≤ 4 points less", met)


def _edit(recipe: Path) -> None:
    yaml = YAML()
    data = yaml.load(recipe)
    data["tasks"][_EDITED_TASK]["reserve"] = 333
    yaml.dump(data, recipe)


def _shard_times(out: Path) -> dict[Path, int]:
    return {path: path.stat().st_mtime_ns for path in out.rglob("test-*")}


SECTIONS: dict[str, Callable[[Path, Size], Iterator[str]]] = {
    "prose": prose,
    "variants": variants,
    "workers": workers,
    "datasets": datasets,
    "help": help_text,
    "check": check,
}
