"""Whether the model that resumes a run is the one that began it. A name says nothing of its weights.

Saved rows are asked again. A model that samples disagrees with itself, and other rounding changes a few
replies. Only another model steadily gives other replies to most rows.
"""

from collections.abc import Callable, Sequence

from hayrick.dataset.folder import Dataset
from hayrick.predictions.prediction import config_of
from hayrick.predictions.truncation import Row
from hayrick.running.asking.replies import Reply
from hayrick.running.run_file import Saved, opening_of
from hayrick.running.run_plan import whole_rows

Repeat = Callable[[Row, int], Reply | None]
"""Asks a row once, with this budget."""

# Rounding to bfloat16 changed 3 in 10 openings of a small model. At that rate, under 1% of resumes stop.
_LEAD_TO_STOP = 6
_LEAD_TO_GO_ON = 4
_ASKS_TO_STOP = 18  # The fewer rows there are, the more often each must repeat itself.
_MOST_ROWS = 24


def has_changed(dataset: Dataset, saved_rows: Sequence[tuple[Row, Saved]], repeat: Repeat) -> bool:
    """Ask until the changed rows, or the others, have a clear lead."""
    # Not chosen by their replies: a model that samples would seem to have mended its rare mistakes.
    witnesses = [(row, saved) for row, saved in saved_rows if saved.status == "scored" and saved.opening]
    witnesses.sort(key=lambda pair: (-pair[0]["length"], pair[0]["row_hash"]))  # Models differ on long rows.
    needed = min(_LEAD_TO_STOP, len(witnesses))
    lead = 0
    for row, saved in witnesses[:_MOST_ROWS]:
        (whole,) = whole_rows(dataset, config_of(row["id"]), [row["id"]])
        lead += 1 if _is_changed(whole, saved, repeat, _ASKS_TO_STOP // needed) else -1
        if lead in (needed, -_LEAD_TO_GO_ON):
            return lead > 0
    return False


def _is_changed(row: Row, saved: Saved, repeat: Repeat, times: int) -> bool:
    """Whether the row gets one and the same reply so many times, which is not the saved one."""
    replies = (repeat(row, saved.max_tokens or row["max_new_tokens"]) for _ in range(times))
    openings = (opening_of(reply) if reply else "" for reply in replies)
    first = next(openings)
    is_saved = first.startswith(saved.opening) or saved.opening.startswith(first)
    return not is_saved and all(opening == first for opening in openings)
