"""One model's results, as the Python API gives them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from hayrick.results.breakdown import breakdown
from hayrick.results.notes import Note, notes_on
from hayrick.results.results_text import results_blocks
from hayrick.results.scored import Scored
from hayrick.results.tables import as_html, as_text, data_frame

_FRAME_COLUMNS = (
    *("id", "config", "task", "length", "depth", "status", "score", "response", "reasoning"),
    *("finish_reason", "error", "tokens_read", "tokens_expected", "holds_gold", "verified"),
)


@dataclass(frozen=True, repr=False)
class Results(Scored):
    """One model's results on a dataset. They print as `hayrick score` prints them."""

    @cached_property
    def notes(self) -> list[Note]:
        """What a reader must know before quoting a figure, in plain words."""
        return notes_on(self)

    def to_dict(self) -> dict[str, Any]:
        """What `hayrick score --json` prints."""
        return breakdown(self)

    def to_pandas(self) -> Any:
        """A data frame with a line for each row."""
        lines = [[self.model, *(getattr(o, name) for name in _FRAME_COLUMNS)] for o in self.outcomes]
        return data_frame(lines, ["model", *_FRAME_COLUMNS])

    def to_text(self, depths: bool = False) -> str:
        """What `hayrick score` prints."""
        return as_text(results_blocks(self, depths))

    def __repr__(self) -> str:
        return self.to_text()

    def _repr_html_(self) -> str:
        return as_html(results_blocks(self, depths=False))
