"""Deciding which predictions are scored, and which are set apart as failed, truncated or cut off."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from hayrick.predictions.file_counts import Count, piled_up, read_counts, window_of
from hayrick.predictions.prediction import Prediction, Status, config_of, status_of
from hayrick.predictions.row_match import Entry, Match, shared_context
from hayrick.predictions.truncation import OVERFLOWED, USUAL_STEP
from hayrick.scoring.registry import SCORERS, score

_CHARACTERS_PER_TOKEN = 4
_FEWEST_TELLING = 6
_REPLIES_FOR_A_FIT = 20
_STRANGE = (
    "it has no row_hash, and hardly a reply to its task names a value of its row. "
    "If they were made on this version, add each row's row_hash to its reply"
)


def set_statuses(
    matches: Sequence[Match], language: str, keep_budget: bool, truncated_below: float | None = None
) -> None:
    """Fill in the reading and the status of each entry.

    With `keep_budget`, another program's reply that ended on its budget is scored as it stands.
    """
    entries = [entry for match in matches for entry in match.entries]
    if truncated_below is None:
        _find_truncation(entries, language)
    for entry in entries:
        if keep_budget:
            entry.prediction = replace(entry.prediction, keeps_budget=True)
        entry.status = _status(entry, truncated_below)
    if truncated_below is None:
        _hold_to_the_window(entries)
    _refuse_strange_tasks(entries)


def _refuse_strange_tasks(entries: Sequence[Entry]) -> None:
    """Set apart a task's replies without hashes, if they look as replies to other rows of the same ids do.

    Those vary as the golds do, with numbers as long, but name neither gold nor rival. So may a weak model's.
    """
    tasks = defaultdict(list)
    for entry in entries:
        if entry.status == "scored" and not (entry.prediction.row_hash or entry.prediction.described):
            tasks[entry.row["task"]].append((entry, entry.prediction.response or ""))
    for replies in tasks.values():
        golds = {entry.row["answer"] for entry, _ in replies}
        digits = min(map(_most_digits, golds))
        answers = {reply for _, reply in replies if _most_digits(reply) >= digits}
        if len(replies) < _FEWEST_TELLING or len(answers) <= max(len(golds) / 2, 2):
            continue
        fitting = (reply for entry, reply in replies if _fits(entry.row, reply))
        if not any(islice(fitting, len(replies) // _REPLIES_FOR_A_FIT, None)):
            for entry, _ in replies:
                entry.set_apart("refused", _STRANGE)


def _most_digits(text: str) -> int:
    return max(map(len, re.findall(r"\d+", text)), default=0)


def _fits(row: Mapping[str, Any], reply: str) -> bool:
    """Whether a reply names the row's gold or a rival, or earns something."""
    text = reply.casefold()
    if any(value.casefold() in text for value in (*row["target"], *row["rivals"])):
        return True
    return row["scorer"] not in SCORERS or score(row, reply) > 0


def _hold_to_the_window(entries: Sequence[Entry]) -> None:
    """Set apart the replies that met a window which only the file as a whole shows."""
    counted = [(entry, tokens) for entry in entries if (tokens := entry.prediction.prompt_tokens)]
    ceiling = piled_up([(entry.row["prompt_tokens"], tokens) for entry, tokens in counted])
    if all(_is_shown_whole(entry) for entry, tokens in counted if tokens == ceiling):
        ceiling = None
    # `run` has put its own replies to the test, and may have been resumed under a larger window.
    cut = [tokens for entry, tokens in counted if entry.reading and entry.status == "truncated"]
    cut += [ceiling] if ceiling else []
    window = window_of(cut, longest=max((tokens for _, tokens in counted), default=0))
    for entry, tokens in counted:
        if entry.status != "scored":
            continue
        if tokens == ceiling:
            entry.status = "truncated"
        elif entry.prediction.status is None and tokens + (entry.prediction.completion_tokens or 0) > window:
            entry.set_apart("truncated", OVERFLOWED)


def _is_shown_whole(entry: Entry) -> bool:
    """Whether `run` passed it. Where such long rows share the top count, it has had a longer one counted."""
    return not entry.reading and entry.status != "truncated" and entry.row["prompt_tokens"] > USUAL_STEP


def _find_truncation(entries: Sequence[Entry], language: str) -> None:
    """Read the token counts of the predictions that `run` could not put to a server."""
    unjudged = [entry for entry in entries if _has_unjudged_count(entry.prediction)]
    readings = read_counts([_count_of(entry) for entry in unjudged], language)
    for entry, reading in zip(unjudged, readings, strict=True):
        entry.reading = reading


def _has_unjudged_count(prediction: Prediction) -> bool:
    is_judged = prediction.status and (prediction.server_model or prediction.expected_prompt_tokens)
    return not is_judged and bool(prediction.prompt_tokens) and prediction.response is not None


def _count_of(entry: Entry) -> Count:
    row = entry.row
    context = shared_context(row)
    return Count(
        row["task"],
        row["length"],
        row["depth"],
        ours=row["prompt_tokens"],
        theirs=entry.prediction.prompt_tokens or 0,
        cached=entry.prediction.cached_tokens or 0,
        context=None if context is None else (config_of(row["id"]), str(context)),
        preamble=row["context_start"] // _CHARACTERS_PER_TOKEN,
    )


def _status(entry: Entry, truncated_below: float | None) -> Status:
    """The status that `run` gave stands, unless the user overrules it."""
    status = entry.prediction.status
    if status is None or (truncated_below is not None and status in ("scored", "truncated")):
        status = status_of(entry.prediction, (truncated_below or 0) * entry.row["prompt_tokens"])
    was_cut = entry.reading and entry.reading.truncated
    return "truncated" if was_cut and status in ("scored", "cut_off") else status
