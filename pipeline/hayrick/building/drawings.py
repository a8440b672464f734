"""Settling how each config of a further split is drawn, once the earlier splits are known."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from hayrick.building.inputs import Inputs
from hayrick.dataset.parted import Parted
from hayrick.engine.spec import RowSpec
from hayrick.engine.split_rows import Drawing, find_parted
from hayrick.phrases import counted
from hayrick.workers import Mapper


def drawings_for(
    specs: Sequence[RowSpec], tested: frozenset[str], inputs: Inputs, mapper: Mapper = map
) -> list[Drawing]:
    """A drawing for each spec of one split. `tested` are the fingerprints of the splits before it."""
    drawings = []
    for spec in specs:
        config = spec.config
        siblings = [each.name for each in inputs.recipe.configs_of(config.split, config.task)]
        _, rows = inputs.file_share(config)
        drawings.append(Drawing(tested, (), rows, siblings.index(config.name), len(siblings)))
    found = mapper(_probe, list(zip(specs, drawings, strict=True)))
    return [replace(drawing, parted=parted) for drawing, parted in zip(drawings, found, strict=True)]


def repeat_notes(spec: RowSpec, drawing: Drawing) -> Iterator[str]:
    """A note where a file has too few rows for a fresh question in each."""
    if drawing.file_rows and spec.samples * drawing.configs > len(drawing.file_rows):
        rows = counted(len(drawing.file_rows), "row")
        part = f"The {spec.config.split} split of {spec.config.task.name}"
        yield f"{part} has {rows} of its file to draw on, so its questions repeat."


def _probe(job: tuple[RowSpec, Drawing]) -> tuple[Parted, ...]:
    return find_parted(*job)
