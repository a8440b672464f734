"""Deciding which predictions are scored, and which are set apart as failed, truncated or cut off."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from hayrick.predictions.file_counts import Count, piled_up, read_counts, window_of
from hayrick.predictions.prediction import Status, status_of
from hayrick.predictions.row_match import Match
from hayrick.predictions.truncation import OVERFLOWED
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
    """Fill in each match's readings and statuses.

    With `keep_budget`, another program's reply that ended on its budget is scored as it stands.
    """
    if truncated_below is None:
        _find_truncation(matches, language)
    for match in matches:
        if keep_budget:
            match.predictions = [replace(each, keeps_budget=True) for each in match.predictions]
        match.statuses = [_status(match, number, truncated_below) for number in range(len(match.predictions))]
    if truncated_below is None:
        _hold_to_the_window(matches)
    _refuse_strange_tasks(matches)


def _refuse_strange_tasks(matches: Sequence[Match]) -> None:
    """Set apart a task's replies without hashes, if they look as replies to other rows of the same ids do.

    Those vary as the golds do, with numbers as long, but name neither gold nor rival. So may a weak model's.
    """
    tasks = defaultdict(list)
    for match in matches:
        for number, prediction in enumerate(match.predictions):
            if match.statuses[number] == "scored" and not (prediction.row_hash or prediction.described):
                tasks[match.row["task"]].append((match, number, prediction.response or ""))
    for replies in tasks.values():
        golds = {match.row["answer"] for match, _, _ in replies}
        digits = min(map(_most_digits, golds))
        answers = {reply for _, _, reply in replies if _most_digits(reply) >= digits}
        if len(replies) < _FEWEST_TELLING or len(answers) <= max(len(golds) / 2, 2):
            continue
        fitting = (reply for match, _, reply in replies if _fits(match.row, reply))
        if not any(islice(fitting, len(replies) // _REPLIES_FOR_A_FIT, None)):
            for match, number, _ in replies:
                match.statuses[number] = "refused"
                match.predictions[number] = replace(match.predictions[number], error=_STRANGE)


def _most_digits(text: str) -> int:
    return max(map(len, re.findall(r"\d+", text)), default=0)


def _fits(row: Mapping[str, Any], reply: str) -> bool:
    """Whether a reply names the row's gold or a rival, or earns something."""
    text = reply.casefold()
    if any(value.casefold() in text for value in (*row["target"], *row["rivals"])):
        return True
    return row["scorer"] not in SCORERS or score(row, reply) > 0


def _hold_to_the_window(matches: Sequence[Match]) -> None:
    """Set apart the replies that met a window which only the file as a whole shows."""
    counted = [
        (match, number, prediction.prompt_tokens)
        for match in matches
        for number, prediction in enumerate(match.predictions)
        if prediction.prompt_tokens
    ]
    ceiling = piled_up([(match.row["prompt_tokens"], tokens) for match, _, tokens in counted])
    # `run` has put its own replies to the test, and may have been resumed under a larger window.
    cut = [
        tokens
        for match, number, tokens in counted
        if tokens == ceiling or (number in match.readings and match.statuses[number] == "truncated")
    ]
    window = window_of(cut, longest=max((tokens for _, _, tokens in counted), default=0))
    for match, number, tokens in counted:
        prediction = match.predictions[number]
        if match.statuses[number] != "scored":
            continue
        if tokens == ceiling:
            match.statuses[number] = "truncated"
        elif prediction.status is None and tokens + (prediction.completion_tokens or 0) > window:
            match.statuses[number] = "truncated"
            match.predictions[number] = replace(prediction, error=OVERFLOWED)


def _find_truncation(matches: Sequence[Match], language: str) -> None:
    """Read the token counts of the predictions that `run` could not put to a server."""
    places = []
    counts = []
    for match in matches:
        row = match.row
        context = None if match.context is None else (match.config, str(match.context))
        for number, prediction in enumerate(match.predictions):
            is_judged = prediction.status and (prediction.server_model or prediction.expected_prompt_tokens)
            if not is_judged and prediction.prompt_tokens and prediction.response is not None:
                places.append((match, number))
                counts.append(
                    Count(
                        row["task"],
                        row["length"],
                        row["depth"],
                        ours=row["prompt_tokens"],
                        theirs=prediction.prompt_tokens,
                        cached=prediction.cached_tokens or 0,
                        context=context,
                        preamble=row["context_start"] // _CHARACTERS_PER_TOKEN,
                    )
                )
    for (match, number), reading in zip(places, read_counts(counts, language), strict=True):
        match.readings[number] = reading


def _status(match: Match, number: int, truncated_below: float | None) -> Status:
    """The status of one of a row's predictions. That of `run` stands, unless the user overrules it."""
    prediction = match.predictions[number]
    is_overruled = truncated_below is not None and prediction.status in ("scored", "truncated")
    status = prediction.status
    if status is None or is_overruled:
        status = status_of(prediction, match.row["prompt_tokens"], truncated_below or 0)
    reading = match.readings.get(number)
    return "truncated" if reading and reading.truncated and status in ("scored", "cut_off") else status
