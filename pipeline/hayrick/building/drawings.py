"""Settling how each config of a further split is drawn, once the earlier splits are known."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from hayrick.building.inputs import Inputs
from hayrick.dataset.parted import Parted
from hayrick.dataset.parting import earlier_splits
from hayrick.engine.fingerprints import standing_in
from hayrick.engine.spec import RowSpec
from hayrick.engine.split_rows import Drawing, find_parted
from hayrick.phrases import counted
from hayrick.text.index import open_index
from hayrick.workers import Mapper


def drawings_for(
    specs: Sequence[RowSpec], tested: frozenset[str], inputs: Inputs, mapper: Mapper = map
) -> list[Drawing]:
    """A drawing for each spec of one split. `tested` are the fingerprints of the splits before it."""
    drawings = []
    # Needles from a file may quote the corpus.
    with_prose = tested | _earlier_prose(specs[0], inputs) if any(spec.files for spec in specs) else tested
    for spec in specs:
        config = spec.config
        siblings = [each.name for each in inputs.recipe.configs_of(config.split, config.task)]
        _, rows = inputs.file_share(config)
        drawings.append(
            Drawing(
                with_prose if spec.files else tested, (), rows, siblings.index(config.name), len(siblings)
            )
        )
    found = mapper(_probe, list(zip(specs, drawings, strict=True)))
    return [replace(drawing, parted=parted) for drawing, parted in zip(drawings, found, strict=True)]


def _earlier_prose(spec: RowSpec, inputs: Inputs) -> set[str]:
    """The fingerprints of the sentences that the splits before this one draw on."""
    earlier = earlier_splits(spec.config.split)
    sources = {inputs.spec(config).index for config in inputs.recipe.all_configs() if config.split in earlier}
    shares = map(open_index, filter(None, sources))
    return set().union(*(standing_in(share.run(0, len(share))) for share in shares))


def repeat_notes(spec: RowSpec, drawing: Drawing) -> Iterator[str]:
    """A note where a file has too few rows for a fresh question in each."""
    if drawing.file_rows and spec.samples * drawing.configs > len(drawing.file_rows):
        rows = counted(len(drawing.file_rows), "row")
        part = f"The {spec.config.split} split of {spec.config.task.name}"
        yield f"{part} has {rows} of its file to draw on, so its questions repeat."


def _probe(job: tuple[RowSpec, Drawing]) -> tuple[Parted, ...]:
    return find_parted(*job)
