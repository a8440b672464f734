"""Which rows the page shows, and how much of each, so that its size does not follow the dataset's."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice, zip_longest
from typing import Any

from hayrick.dataset.folder import Dataset
from hayrick.evaluation.results import Outcome, grouped
from hayrick.phrases import cut_short

MOST_ROWS = 5000
MOST_PER_CELL = 50
RESPONSE_CHARACTERS = 2000
MOST_NEEDLES = 8
MARGIN = 160
_FIELD_CHARACTERS = 400
_COLUMNS = ("id", "input", "question", "target", "needles", "context_start", "context_end")


def rows_per_cell(cells: Iterable[Sequence[Outcome]]) -> int:
    """The largest cap that keeps the page within `MOST_ROWS`; but every cell shows a row."""
    sizes = [sum(outcome.status != "missing" for outcome in cell) for cell in cells]
    fitting = (cap for cap in range(MOST_PER_CELL, 1, -1) if sum(min(n, cap) for n in sizes) <= MOST_ROWS)
    return next(fitting, 1)


def choose(cell: Sequence[Outcome], cap: int) -> list[Outcome]:
    """What a reader opens a cell for comes first: wrong and unscored rows in turn, then right ones."""
    wrong = sorted((o for o in cell if o.score is not None and o.score < 1), key=lambda o: o.score or 0)
    unscored = [o for o in cell if o.score is None and o.status != "missing"]
    faults = [o for pair in zip_longest(wrong, unscored) for o in pair if o]
    return [*faults, *(o for o in cell if o.score == 1)][:cap]


def read_samples(dataset: Dataset, outcomes: Iterable[Outcome]) -> dict[str, dict[str, Any]]:
    """By id. Rows are streamed, and no `input` is kept."""
    samples = {}
    for config, chosen in grouped(outcomes, lambda o: o.config).items():
        ids = {outcome.id for outcome in chosen}
        for row in islice((row for row in dataset.rows(config, _COLUMNS) if row["id"] in ids), len(ids)):
            needles = [needle for needle in row["needles"] if needle["asked"]] or row["needles"]
            samples[row["id"]] = {
                "question": clipped(row["question"], _FIELD_CHARACTERS),
                "gold": clipped(" | ".join(row["target"]), _FIELD_CHARACTERS),
                "pieces": list(_around(row, needles[:MOST_NEEDLES])),
                "moreNeedles": max(0, len(needles) - MOST_NEEDLES),
            }
    return samples


def clipped(text: str, most: int) -> str:
    """Both ends are kept: a model that reasons gives its answer last."""
    if len(text) <= most:
        return text
    return f"{text[: most // 2]} [… {len(text) - most:,} characters …] {text[-most // 2 :]}"


def _around(row: Mapping[str, Any], needles: Sequence[Mapping[str, Any]]) -> Iterator[str]:
    """Haystack and needle in turn, starting and ending with haystack."""
    if not needles:
        return
    text = row["input"]
    place = row["context_start"]
    for number, (start, end) in enumerate(sorted((needle["start"], needle["end"]) for needle in needles)):
        start = max(start, place)
        if number:
            yield clipped(text[place:start], 2 * MARGIN)
        else:
            yield "… " + text[start - MARGIN : start] if start - MARGIN > place else text[place:start]
        yield clipped(text[start:end], _FIELD_CHARACTERS)
        place = max(place, end)
    yield cut_short(text[place : row["context_end"]], MARGIN, " …")
