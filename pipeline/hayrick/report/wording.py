"""The page's sentences: what was found, and what went wrong where."""

import shlex
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import median

from hayrick.phrases import counted, cut_short, some_of
from hayrick.recipe import length_name
from hayrick.report.cells import Share
from hayrick.report.grids import tally
from hayrick.report.standings import Standings
from hayrick.results.compared import Compared
from hayrick.results.comparison_text import points
from hayrick.results.notes import named_lengths
from hayrick.results.outcome import Outcome, attempted, by_length, grouped
from hayrick.results.results import Results
from hayrick.results.summary import summarize

_FAULT_CHARACTERS = 300


@dataclass(frozen=True)
class Fault:
    """A model's rows at one length that have no score, for one kind of reason."""

    model: str
    length: int
    status: str
    rows: int
    out_of: int
    tasks: str
    example: Outcome

    @property
    def text(self) -> str:
        return fault_of(self.example)


def faults(models: Mapping[str, Results]) -> Iterator[Fault]:
    """Every row that was due and has no score, by model, length and status."""
    for name, results in models.items():
        for length, due in by_length(attempted(results.outcomes)).items():
            unscored = (outcome for outcome in due if outcome.score is None)
            for status, rows in grouped(unscored, lambda outcome: outcome.status).items():
                tasks = some_of(list(dict.fromkeys(row.task for row in rows)), 3)
                yield Fault(name, length, status.replace("_", " "), len(rows), len(due), tasks, _usual(rows))


def fault_of(outcome: Outcome) -> str:
    """Why a row has no score, short enough to quote."""
    return cut_short(outcome.fault or "", _FAULT_CHARACTERS)


def _usual(unscored: list[Outcome]) -> Outcome:
    """The first of the rows with the most common fault."""
    counts = Counter(outcome.fault for outcome in unscored)
    return max(unscored, key=lambda outcome: counts[outcome.fault])


def finding(model: Compared, standings: Standings) -> str:
    """How a model differs from the baseline, and at which lengths unless it was compared at all of them."""
    baseline = standings.paired[0].name
    difference = model.difference
    if difference is None:
        return f"{model.name} is the baseline."
    basis = f"{100 * difference.low:+.1f} to {100 * difference.high:+.1f}"
    basis += f", on {counted(difference.n, 'paired row')}"
    if len(model.length_differences) < len(standings.lengths):
        basis += f" at {named_lengths(model.length_differences)} only"
    size = 100 * difference.mean
    if not difference.significant:
        return f"{model.name} shows no clear difference from {baseline}: {size:+.1f} points ({basis})."
    word = "better" if size > 0 else "worse"
    return f"{model.name} is {word} than {baseline} by {abs(size):.1f} points ({basis})."


def doubts(models: Mapping[str, Results]) -> dict[str, str]:
    """For each model with unscored rows or replies that ended on the budget, how many."""
    causes = {name: summarize(attempted(results.outcomes)).causes for name, results in models.items()}
    return {name: text for name, text in causes.items() if text}


def needs_reason(model: Compared) -> bool:
    """Whether the model's line of the table does not show by itself why its effective length ends."""
    effective = model.effective_length
    if effective.verdict != "below_threshold" or effective.next_length is None:
        return effective.reason is not None
    shown = model.lengths.get(effective.next_length)
    return shown is None or shown.accuracy is None or shown.accuracy >= model.results.threshold


def reach(model: Compared) -> str:
    """A model's effective length, as a sentence."""
    effective = model.effective_length
    threshold = f"{100 * model.results.threshold:g}%"
    if effective.length is None:
        if effective.verdict == "below_threshold":
            return f"{model.name} is below {threshold} from the shortest length: {effective.reason}."
        return f"There is no verdict on the effective length of {model.name}: {effective.reason}."
    opening = f"{model.name} keeps {threshold} accuracy up to {length_name(effective.length)} tokens"
    if effective.verdict == "at_least":
        return f"{opening}, the longest length tested."
    if effective.verdict == "no_verdict":
        return f"{opening}, with no verdict beyond: {effective.reason}."
    return f"{opening}; {effective.reason}."


def options(models: Mapping[str, Results], only: Sequence[str]) -> dict[str, list[str]]:
    """The flags that give these figures again, each set with the models that it holds for."""
    names: dict[str, list[str]] = {}
    for name, results in models.items():
        words = ["--threshold", str(results.threshold)]
        if results.scorer:
            words += ["--scorer", results.scorer]
        if results.truncated_below is not None:
            words += ["--truncated-below", str(results.truncated_below)]
        for pattern in only:
            words += ["--only", pattern]
        names.setdefault(shlex.join(words), []).append(name)
    return names


def own_tokens(outcomes: Iterable[Outcome]) -> int | None:
    """The median length of the scored prompts as the server counted them, if it did."""
    counts = [o.tokens_read for o in outcomes if o.tokens_read and o.score is not None]
    return round(median(counts)) if counts else None


def share_lines(share: Share, baseline: str | None) -> list[str]:
    """A model's figure in a cell, and then each thing to know about it."""
    summary = share.summary
    figure = "No score"
    if summary.accuracy is not None:
        figure = f"{summary.accuracy:.1%} ({summary.low:.1%} to {summary.high:.1%})"
    lines = [figure, f"{tally(share.outcomes)}."]
    if (common := share.in_common) and common.n < summary.n:
        lines.append(f"The table has {common.accuracy:.1%}, on the {counted(common.n, 'row')} in common.")
    if summary.could_move:
        lines.append(f"Could be {summary.least:.1%} to {summary.most:.1%}.")
    unscored = (o for o in share.outcomes if o.score is None and o.status != "missing")
    for status, rows in grouped(unscored, lambda outcome: outcome.status).items():
        lines.append(f"{status.replace('_', ' ').capitalize()}: {fault_of(_usual(rows)).rstrip('.')}.")
    if difference := share.difference:
        lines.append(f"Against {baseline}: {points(difference)}, on {counted(difference.n, 'paired row')}.")
    if tokens := own_tokens(share.outcomes):
        lines.append(f"About {tokens:,} of its own tokens.")
    return lines
