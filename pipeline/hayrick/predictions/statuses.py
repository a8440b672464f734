"""Deciding which predictions are scored, and which are set apart as failed, truncated or cut off."""

from collections.abc import Sequence
from dataclasses import replace

from hayrick.predictions.file_counts import Count, piled_up, read_counts, window_of
from hayrick.predictions.prediction import Prediction, Status, status_of
from hayrick.predictions.row_match import Match
from hayrick.predictions.truncation import OVERFLOWED

_CHARACTERS_PER_TOKEN = 4
_END_OF_THINKING = "</think>"


def set_statuses(
    matches: Sequence[Match], predictions: Sequence[Prediction], truncated_below: float | None, language: str
) -> None:
    """Fill in each match's readings and statuses. `predictions` are all of the model's, matched or not."""
    if truncated_below is None:
        _find_truncation(matches, language)
    opens_thinking = _opens_thinking(predictions)
    for match in matches:
        match.statuses = _statuses(match, truncated_below, opens_thinking)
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


def _opens_thinking(predictions: Sequence[Prediction]) -> bool:
    """Whether the chat template opens the reasoning, so that finished replies show only its end."""
    finished = [p.response for p in predictions if p.response and p.finish_reason != "length"]
    closing = sum(1 for reply in finished if _END_OF_THINKING in reply and "<think>" not in reply)
    return closing > len(finished) / 2


def _statuses(match: Match, truncated_below: float | None, opens_thinking: bool) -> list[Status]:
    """The status of each of a row's predictions."""
    statuses: list[Status] = []
    for number, prediction in enumerate(match.predictions):
        status = _status(prediction, match.row["prompt_tokens"], truncated_below, opens_thinking)
        reading = match.readings.get(number)
        if reading and reading.truncated and status in ("scored", "cut_off"):
            status = "truncated"
        statuses.append(status)
    return statuses


def _status(
    prediction: Prediction, row_tokens: int, truncated_below: float | None, opens_thinking: bool
) -> Status:
    if prediction.status and truncated_below is None:
        return prediction.status
    if prediction.status in ("failed", "filtered", "too_long"):
        return prediction.status
    status = status_of(prediction, row_tokens, truncated_below or 0)
    if status != "scored" or prediction.finish_reason != "length":
        return status
    is_still_thinking = opens_thinking and _END_OF_THINKING not in (prediction.response or "")
    return "cut_off" if is_still_thinking or prediction.status == "cut_off" else status
