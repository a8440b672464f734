"""One row of a recipe, made without writing anything."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain
from typing import Any

from hayrick.building.drawings import drawings_for
from hayrick.building.inputs import Inputs
from hayrick.building.plan import chosen_configs
from hayrick.dataset.formats import FORMATS, Row
from hayrick.dataset.parting import earlier_splits
from hayrick.engine.depths import middle_row
from hayrick.engine.fingerprints import all_fingerprints
from hayrick.engine.rows import make_row, rows_of
from hayrick.engine.spec import RowSpec
from hayrick.engine.split_rows import Drawing, make_split_row
from hayrick.errors import HayrickError
from hayrick.recipe import Recipe
from hayrick.recipe.splits import TEST
from hayrick.variants import LeftOut
from hayrick.versions.locked import find_locked


def preview_row(recipe: Recipe, only: Sequence[str] = (), index: int | None = None) -> dict[str, Any]:
    """A row of the first chosen config that has a haystack."""
    recipe = find_locked(recipe).apply(recipe)
    configs = chosen_configs(recipe, only)
    config = next((config for config in configs if config.length), configs[0])
    inputs = Inputs(recipe)
    inputs.check_lengths([config])
    spec = inputs.spec(config)
    if index is not None and index >= spec.samples:
        raise HayrickError(f"{config.name} has rows 0 to {spec.samples - 1}, and no row {index}.")
    make = partial(make_row, spec)
    if config.split != TEST:
        make = partial(make_split_row, spec, _drawing(spec, recipe, inputs))
    middle = middle_row(config.task.depths, spec.samples, config.length)
    left_out: Counter[str] = Counter()
    for number in chain(range(middle, spec.samples), range(middle)) if index is None else [index]:
        try:
            return FORMATS[recipe.row_format].stored(make(number))
        except LeftOut as reason:
            if index is not None:
                raise HayrickError(f"Row {index} of {config.name} is left out: {reason}.") from None
            left_out[str(reason)] += 1
    raise spec.no_rows(left_out)


def _drawing(spec: RowSpec, recipe: Recipe, inputs: Inputs) -> Drawing:
    """As a build settles it, which takes making every row of the earlier splits."""
    tested: frozenset[str] = frozenset()
    for split in earlier_splits(spec.config.split):
        specs = [inputs.spec(config) for config in recipe.all_configs() if config.split == split]
        rows = (row for each in specs for row in _rows(each, tested, inputs))
        tested |= {each for row in rows for each in all_fingerprints(row)}
    return drawings_for([spec], tested, inputs)[0]


def _rows(spec: RowSpec, tested: frozenset[str], inputs: Inputs) -> Iterator[Row]:
    if spec.config.split == TEST:
        yield from rows_of(spec)
        return
    [drawing] = drawings_for([spec], tested, inputs)
    for index in range(spec.samples):
        with suppress(LeftOut):
            yield make_split_row(spec, drawing, index)
