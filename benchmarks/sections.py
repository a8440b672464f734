"""The jobs. Each section works in an empty folder, and yields lines of the table."""

import shutil
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter
from pathlib import Path
from statistics import median

import earlier
import timing
from questions import write_questions
from ruamel.yaml import YAML
from simulated_checks import simulate
from table import faster, figure, slower
from timing import ROOT, Tasks, Timing, build, hayrick, on_cores


@dataclass(frozen=True)
class Size:
    prose_rows: int = 500
    ruler_rows: int = 15
    variant_rows: int = 500
    harder_rows: int = 500
    harder_configs: str | None = None
    runs: int = 3
    standard_samples: int = 24
    short_rows: int = 5000
    models: int = 1000
    recipes: str = "*.yaml"
    configs: str | None = None


FULL = Size()
QUICK = Size(
    prose_rows=20,
    ruler_rows=2,
    variant_rows=3,
    harder_rows=11,
    harder_configs="*-4k",
    runs=1,
    standard_samples=1,
    short_rows=20,
    models=20,
    recipes="l*.yaml",
    configs="*-1k",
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
# Each with its defaults, and the dearest tasks of the shipped recipes.
_HARDER: Tasks = {
    "mrcr": {"variant": "mrcr"},
    "mrcr, 8 needles, 4 questions": {
        "variant": "mrcr",
        "needles": 8,
        "longest": 800,
        "questions_per_context": 4,
    },
    "graphwalks": {"variant": "graphwalks"},
    "graphwalks, 3 hops, 4 questions": {
        "variant": "graphwalks",
        "hops": 3,
        "most_nodes": 27,
        "questions_per_context": 4,
    },
    "document_qa": {"variant": "document_qa"},
    "association": {"variant": "association"},
    "aggregation": {"variant": "aggregation"},
    "aggregation, 11 questions": {"variant": "aggregation", "questions_per_context": 11},
    "kinship": {"variant": "kinship"},
    "kinship, 8 hops": {"variant": "kinship", "hops": 8},
    "overwrites": {"variant": "overwrites"},
    "overwrites, 32 updates": {"variant": "overwrites", "updates": 32},
}
_HARDER_RECIPES = ("mrcr", "graphwalks", "association", "aggregation", "kinship", "overwrites")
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
        yield faster(f"{rows} prose rows, JSONL", ours, peer)
        if ours.seconds > start_up:
            yield faster("The same, less start-up", replace(ours, seconds=ours.seconds - start_up), peer)
        job = f"{rows} prose rows, Parquet"
        ours, dataset = build(folder, _PROSE, rows)
        old, installed = timing.tokenizer_passes(folder, dataset)
        yield faster(job, ours, old)
        yield faster(job, ours, installed)
        yield faster(job, ours, timing.ruler(folder, size.ruler_rows))
        floor = timing.floor(folder, dataset)
        yield slower(job, ours, floor)
        if ours.seconds > start_up:  # Noise can undo this in a quick run.
            running = replace(ours, seconds=ours.seconds - start_up)
            yield slower(f"The same, less {start_up:.2f} s of start-up", running, floor)


def variants(folder: Path, size: Size) -> Iterator[str]:
    build(folder, _VARIANTS, 1, workers=2)  # Fills the caches.
    with on_cores(1):
        for name, task in _VARIANTS.items():
            ours, dataset = build(folder, {name: task}, size.variant_rows)
            old, _ = timing.tokenizer_passes(folder, dataset)
            yield faster(f"{size.variant_rows} rows of {name}", ours, old)


def harder(folder: Path, size: Size) -> Iterator[str]:
    write_questions(folder / "questions.json")
    with on_cores(1):
        for name, task in _HARDER.items():
            runs = [_against_floor(folder, {"task": task}, size.harder_rows) for _ in range(size.runs)]
            start_up, ours, floor = _least(runs)
            if ours.seconds > start_up.seconds:
                running = replace(ours, seconds=ours.seconds - start_up.seconds)
                job = f"{size.harder_rows} rows of {name}, less {start_up.seconds:.2f} s of start-up"
                yield slower(job, running, floor)


def _against_floor(folder: Path, tasks: Tasks, rows: int) -> tuple[Timing, Timing, Timing]:
    """The times of a one-row build, of the whole build, and of the floor."""
    start_up, _ = build(folder, tasks, 1)
    ours, dataset = build(folder, tasks, rows)
    return start_up, ours, timing.floor(folder, dataset)


def _least(runs: Sequence[Sequence[Timing]]) -> list[Timing]:
    """The least time of each side, as other work on the machine only ever adds time."""
    return [min(side, key=attrgetter("seconds")) for side in zip(*runs, strict=True)]


def harder_recipes(folder: Path, size: Size) -> Iterator[str]:
    options = ("--workers", 1, *(("--only", size.harder_configs) if size.harder_configs else ()))
    with on_cores(1):
        for name in _HARDER_RECIPES:
            runs = []
            for _ in range(size.runs):
                whole, dataset = timing.build_recipe(folder, ROOT / f"recipes/{name}.yaml", *options)
                runs.append((whole, timing.floor(folder, dataset)))
            ours, floor = _least(runs)
            yield slower(f"`recipes/{name}.yaml`", ours, floor)


def builds(folder: Path, size: Size) -> Iterator[str]:
    return earlier.builds(folder, size.standard_samples, size.short_rows)


def report(folder: Path, size: Size) -> Iterator[str]:
    return earlier.reports(folder, size.standard_samples)


def workers(folder: Path, size: Size) -> Iterator[str]:
    return earlier.two_workers(folder, size.standard_samples)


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
    yield figure(job, f"{build_all():.0f} s")
    written = sum(path.stat().st_size for path in out.rglob("*") if path.is_file())
    yield figure("Its output", f"{written / 1e9:.2f} GB")
    yield figure("The same again", f"{build_all():.1f} s")

    before = _shard_times(out)
    _edit(draft)
    seconds = build_all()
    changed = {shard.parent for shard, written in _shard_times(out).items() if before.get(shard) != written}
    configs = sorted({f"{path.relative_to(out).parts[0]}/{path.name}" for path in changed})
    task = f"{_EDITED_RECIPE}/{_EDITED_TASK}"
    tasks = dict.fromkeys(config.rpartition("-")[0] for config in configs)
    yield figure(f"After editing {task}", f"{seconds:.1f} s; rewrote {', '.join(tasks) or 'nothing'}")


def help_text(_folder: Path, _size: Size) -> Iterator[str]:
    with on_cores(1):
        yield figure("`hayrick --help`, median of 9", f"{median(hayrick('--help') for _ in range(9)):.2f} s")


def check(_folder: Path, size: Size) -> Iterator[str]:
    for tasks, samples in _CHECKED_GRIDS:
        figures = simulate(size.models, tasks, samples)
        job = f"`check`, {size.models:,} made-up models, {tasks} x {samples} rows a length"
        yield figure(f"{job}: tokens", f"{figures.tokens:.1%} of the grid's")
        yield figure("The same: within one length of the truth", f"{figures.within_one:.1%}")
        yield figure("The same: exactly right", f"{figures.exact:.1%}; the grid {figures.exact_by_grid:.1%}")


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
    "harder": harder,
    "harder-recipes": harder_recipes,
    "builds": builds,
    "report": report,
    "workers": workers,
    "datasets": datasets,
    "help": help_text,
    "check": check,
}
