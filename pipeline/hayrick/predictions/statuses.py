"""Deciding which predictions are scored, and which are set apart as failed, truncated or cut off."""

from collections.abc import Sequence
from dataclasses import replace

from hayrick.predictions.file_counts import Count, piled_up, read_counts, window_of
from hayrick.predictions.prediction import Status, status_of
from hayrick.predictions.row_match import Match
from hayrick.predictions.truncation import OVERFLOWED

_CHARACTERS_PER_TOKEN = 4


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
    """Read the token counts of the predictions that `run` has not judged."""
    places = []
    counts = []
    for match in matches:
        row = match.row
        context = None if match.context is None else (match.config, str(match.context))
        for number, prediction in enumerate(match.predictions):
            if prediction.status is None and prediction.prompt_tokens and prediction.response is not None:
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
    if prediction.status and not is_overruled:
        return prediction.status
    status = status_of(prediction, match.row["prompt_tokens"], truncated_below or 0)
    reading = match.readings.get(number)
    return "truncated" if reading and reading.truncated and status in ("scored", "cut_off") else status
