"""What a check found, as a verdict, a screen of text and plain data."""

import shlex
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Literal

from hayrick.phrases import counted, percent
from hayrick.recipe import length_name
from hayrick.results.breakdown import effective_data
from hayrick.results.effective import EffectiveLength
from hayrick.results.summary import Summary
from hayrick.results.tables import Block, Table, as_html, as_text
from hayrick.running.check.sequential import Decision
from hayrick.scoring import NEWEST_RULES

Verdict = Literal["met", "falls_short", "no_verdict"]

_EXIT_CODES: dict[Verdict, int] = {"met": 0, "falls_short": 3, "no_verdict": 4}


@dataclass(frozen=True)
class Step:
    """One length of the climb."""

    length: int
    decision: Decision
    summary: Summary
    """The mean over tasks, of the rows that were asked."""
    rows: int
    """How many the length has, asked or not."""
    tokens_read: int | None
    """The mean of the server's counts of these prompts."""


@dataclass(frozen=True, repr=False)
class CheckResult:
    """A served model's effective length, and whether that is enough. It prints as `hayrick check` does."""

    model: str
    dataset: str | None
    """Where the rows are. None if the check ended before it had any."""
    digest: str | None
    out: Path | None
    """The file of replies, if there are any."""
    threshold: float
    required: int | None
    effective: EffectiveLength
    cause: str | None
    """Why a length has no verdict: a row's status, `budget`, `server` or `too_few_rows`."""
    cure: str | None
    steps: list[Step]
    prompt_tokens: int
    """All that this check sent, with probes and repeats."""
    completion_tokens: int
    reused: int
    """How many replies were taken from the file, and not asked for."""

    @property
    def effective_length(self) -> int | None:
        """The longest length that passed, as every shorter one did."""
        return self.effective.length

    @property
    def verdict(self) -> Verdict:
        """Whether the required length is reached. With none required, whether there is a length."""
        effective = self.effective
        if self.required and (effective.length or 0) >= self.required:
            return "met"
        if effective.verdict == "no_verdict":
            return "no_verdict"
        if self.required is None:
            return "met" if effective.length else "falls_short"
        has_failed_by_then = effective.next_length is not None and effective.next_length <= self.required
        return "falls_short" if has_failed_by_then else "no_verdict"

    @property
    def exit_code(self) -> int:
        return _EXIT_CODES[self.verdict]

    def to_dict(self) -> dict[str, Any]:
        """What `hayrick check --json` prints."""
        return {
            "model": self.model,
            "dataset": self.dataset,
            "digest": self.digest,
            "out": None if self.out is None else str(self.out),
            "rules": NEWEST_RULES,
            "threshold": self.threshold,
            "required": self.required,
            "verdict": self.verdict,
            **effective_data(self.effective),
            "cause": self.cause,
            "cure": self.cure,
            "lengths": {str(step.length): _step_data(step) for step in self.steps},
            "prompt_tokens": self.prompt_tokens,
            "completion_tokens": self.completion_tokens,
            "reused": self.reused,
        }

    def to_text(self) -> str:
        """What `hayrick check` prints."""
        return as_text(self._blocks())

    def __repr__(self) -> str:
        return self.to_text()

    def _repr_html_(self) -> str:
        return as_html(self._blocks())

    def _blocks(self) -> Iterator[Block]:
        if self.steps:
            heading = ["length", "accuracy", "rows scored", "tokens read", "decision"]
            yield Table.of([heading, *map(_step_cells, self.steps)], last_is_text=True)
        lines = [f"Effective length of {self.model} at {100 * self.threshold:g}%: {self.effective}"]
        if self.cure:
            lines.append(self.cure)
        if self.required:
            lines.append(f"Required {length_name(self.required)}: {self._requirement_words()}.")
        yield lines
        yield list(self._record_lines())

    def _requirement_words(self) -> str:
        if self.verdict != "no_verdict" or self.effective.verdict == "no_verdict":
            return self.verdict.replace("_", " ")
        if self.effective.verdict == "at_least":
            return "no verdict, as no row is so long. Raise the window, or take a dataset with that length"
        return "no verdict, as the dataset lacks that length. Require one that it has"

    def _record_lines(self) -> Iterator[str]:
        yield f"Sent {self.prompt_tokens:,} prompt tokens, and got {self.completion_tokens:,} answer tokens."
        if self.reused:
            yield f"Took {counted(self.reused, 'saved answer')} from the file. A new file asks anew."
        if self.dataset and self.out:
            yield "For the details, give the same two arguments to `report`, or run:"
            yield f"  {shlex.join(['hayrick', 'score', self.dataset, str(self.out)])}"


def _step_data(step: Step) -> dict[str, Any]:
    return asdict(step.summary) | {
        "decision": step.decision,
        "rows": step.rows,
        "tokens_read": step.tokens_read,
    }


def _step_cells(step: Step) -> list[str]:
    decision = step.decision.replace("_", " ")
    causes = step.summary.causes
    return [
        length_name(step.length),
        percent(step.summary.accuracy),
        f"{step.summary.n:,} of {step.rows:,}",
        "" if step.tokens_read is None else f"{step.tokens_read:,}",
        f"{decision} ({causes})" if causes else decision,
    ]
