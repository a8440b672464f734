"""The labels and sentences of the page and the figures."""

import shlex
from collections.abc import Iterable, Sequence, Set
from statistics import median

from hayrick.phrases import cut_short
from hayrick.recipe import length_name
from hayrick.results.compared import Compared
from hayrick.results.comparison_text import on_pairs
from hayrick.results.differences import Difference
from hayrick.results.notes import usual_fault
from hayrick.results.outcome import Outcome, grouped
from hayrick.results.scored import Scored
from hayrick.results.summary import Summary

_FAULT_CHARACTERS = 300


def depth_names(depths: Set[float | None]) -> dict[float | None, str]:
    """A task's depths from the top, each with its label. It is empty if no row has a depth."""
    numbers = sorted(depth for depth in depths if depth is not None)
    names: dict[float | None, str] = dict(zip(numbers, _depth_labels(numbers), strict=True))
    if numbers and None in depths:
        names[None] = "no depth"
    return names


def _depth_labels(depths: Sequence[float]) -> list[str]:
    """As few decimals as keep the depths apart."""
    for decimals in range(1, 10):
        labels = [f"{round(depth, decimals):.12g}%" for depth in depths]
        if len(set(labels)) == len(labels):
            break
    return labels


def whole_percent(accuracy: float) -> str:
    """0 and 100 are never the result of rounding."""
    percent = round(100 * accuracy)
    return str(min(max(percent, 1), 99) if 0 < accuracy < 1 else percent)


def fault_of(outcome: Outcome) -> str:
    """Why a row has no score, short enough to quote."""
    return cut_short(outcome.fault or "", _FAULT_CHARACTERS)


def reach(model: Compared) -> str:
    """A model's effective length, as a sentence."""
    effective = model.effective_length
    threshold = f"{100 * model.results.threshold:g}%"
    name = f"{model.name}, on {effective.scope} (partial)," if effective.scope else model.name
    if effective.length is None:
        if effective.verdict == "below_threshold":
            return f"{name} is below {threshold} from the shortest length: {effective.reason}."
        return f"{name} gets no verdict on its effective length: {effective.reason}."
    opening = f"{name} keeps {threshold} accuracy up to {length_name(effective.length)} tokens"
    if effective.verdict == "at_least":
        return f"{opening}, the longest length tested."
    if effective.verdict == "no_verdict":
        return f"{opening}, with no verdict beyond: {effective.reason}."
    return f"{opening}; {effective.reason}."


def options(results: Scored, only: Sequence[str]) -> str:
    """The flags that give these figures again."""
    words = ["--threshold", str(results.threshold)]
    if results.scorer:
        words += ["--scorer", results.scorer]
    if results.keep_budget:
        words.append("--keep-budget")
    if results.truncated_below is not None:
        words += ["--truncated-below", str(results.truncated_below)]
    for pattern in only:
        words += ["--only", pattern]
    return shlex.join(words)


def own_tokens(outcomes: Iterable[Outcome]) -> int | None:
    """The median length of the scored prompts as the server counted them, if it did."""
    counts = [o.tokens_read for o in outcomes if o.tokens_read and o.score is not None]
    return round(median(counts)) if counts else None


def share_lines(
    outcomes: Sequence[Outcome], summary: Summary, difference: Difference | None, baseline: str
) -> list[str]:
    """A model's figure in a cell, and then each thing to know about it."""
    figure = "No score"
    if summary.accuracy is not None:
        partial = ", partial" if summary.partial else ""
        figure = f"{summary.accuracy:.1%}{partial} ({summary.low:.1%} to {summary.high:.1%})"
    lines = [figure, ", ".join(filter(None, [f"{summary.n:,} scored", summary.causes])) + "."]
    if summary.could_move:
        lines.append(f"Could be {summary.least:.1%} to {summary.most:.1%}.")
    unscored = (o for o in outcomes if o.score is None and o.has_prediction)
    for status, rows in grouped(unscored, lambda outcome: outcome.status).items():
        lines.append(f"{status.replace('_', ' ').capitalize()}: {fault_of(usual_fault(rows)).rstrip('.')}.")
    if difference:
        verdict = difference.verdict.replace("_", " ")
        lines.append(f"Against {baseline}: {on_pairs(difference)}; {verdict}.")
    if tokens := own_tokens(outcomes):
        lines.append(f"About {tokens:,} of its own tokens.")
    return lines
