"""Settling how each config of a further split is drawn, once the test rows are known."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from hayrick.dataset.parted import Parted
from hayrick.engine.spec import RowSpec
from hayrick.engine.split_rows import Drawing, find_parted
from hayrick.phrases import counted
from hayrick.recipe import Recipe
from hayrick.workers import Mapper

_VALIDATION_PART = 5  # Beside a training split, it gets at most a fifth of the rows that a file has left.


def drawings_for(
    specs: Sequence[RowSpec],
    tests: Sequence[RowSpec],
    tested: frozenset[str],
    recipe: Recipe,
    mapper: Mapper = map,
) -> list[Drawing]:
    """A drawing for each spec. `tests` are the specs of the test split, and `tested` its fingerprints."""
    drawings = []
    for spec in specs:
        config = spec.config
        siblings = [each.name for each in recipe.configs_of(config.split, config.task)]
        rows = _file_rows(spec, tests, recipe)
        drawings.append(Drawing(tested, (), rows, siblings.index(config.name), len(siblings)))
    found = mapper(_probe, list(zip(specs, drawings, strict=True)))
    return [replace(drawing, parted=parted) for drawing, parted in zip(drawings, found, strict=True)]


def repeat_notes(spec: RowSpec, drawing: Drawing) -> Iterator[str]:
    """A warning where a file has too few rows for a fresh question in each."""
    if drawing.file_rows and spec.samples * drawing.configs > len(drawing.file_rows):
        rows = counted(len(drawing.file_rows), "row")
        part = f"The {spec.config.split} split of {spec.config.task.name}"
        yield f"{part} has {rows} of its file to draw on, so its questions repeat."


def _probe(job: tuple[RowSpec, Drawing]) -> tuple[Parted, ...]:
    return find_parted(*job)


def _file_rows(spec: RowSpec, tests: Sequence[RowSpec], recipe: Recipe) -> range | None:
    """The rows of the task's file that the test split leaves to this split, or all if it leaves none."""
    config = spec.config
    limit = config.task.variant.row_limit(spec.files)
    if limit is None:
        return None
    used = max(test.samples for test in tests if test.files == spec.files)
    left = range(used, limit) or range(limit)
    if len(recipe.splits) == 1 or len(left) == 1:
        return left
    wanted = recipe.splits["validation"].samples * len(recipe.configs_of("validation", config.task))
    held_out = max(1, min(wanted, len(left) // _VALIDATION_PART))
    return left[-held_out:] if config.split == "validation" else left[:-held_out]
