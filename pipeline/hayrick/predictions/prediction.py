"""One reply of a model, from whatever source, and whether it can be held against the model."""

import re
from dataclasses import dataclass
from typing import Literal, NamedTuple

from hayrick.predictions.endings import loops
from hayrick.scoring.reader.reasoning import is_only_reasoning, without_reasoning

Status = Literal["scored", "missing", "failed", "truncated", "cut_off", "refused", "filtered", "too_long"]

MEANINGS: dict[Status, str] = {
    "missing": "no prediction",
    "failed": "the request failed, or gave only reasoning",
    "truncated": "the server read only a part of the prompt",
    "cut_off": "the answer budget or the window ended the reply early",
    "refused": "made on other rows, or with no row_hash to show otherwise",
    "filtered": "a content filter stopped the reply",
    "too_long": "the prompt does not fit the server's window",
}
"""Why a row of each status has no score."""
CUT_OFF_CURE = (
    "Ask the rows that were cut off again, with more room. Where the budget is a part of the test, as for a "
    "base model, give --keep-budget: to `run` if it asks the rows, and otherwise when scoring."
)


# The words in other APIs' finish reasons. Inspect's `model_length` is a prompt that did not fit.
_FINISH_REASONS = {
    "error": "error|insufficient_system_resource|timeout",
    "abort": "abort|cancel",
    "content_filter": "content_filter|refusal|safety|recitation|prohibit|sensitive|guardrail|blocklist|spii",
    "length": "(?<!model_)length|limit|max.*tokens|context_window",
}
_UNSCORED_ENDS: dict[str | None, Status] = {
    "content_filter": "filtered",
    "model_length": "too_long",
    "abort": "failed",
    "error": "failed",
}


@dataclass(frozen=True, slots=True)
class Usage:
    """As the server counted; None where it did not say."""

    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    cached_tokens: int | None = None
    reasoning_tokens: int | None = None


class Described(NamedTuple):
    """A row as kvpress's predictions show it."""

    task: str
    gold: str
    """The first item."""
    question: str


@dataclass(frozen=True, slots=True)
class Prediction:
    """What a file says of one reply."""

    id: str
    response: str | None
    """None where the request failed."""
    row_hash: str | None = None
    finish_reason: str | None = None
    """In OpenAI's words: `length` is the end of the answer budget."""
    prompt_tokens: int | None = None
    """As the server counted them."""
    model: str | None = None
    error: str | None = None
    reasoning: str | None = None
    """What the server returned apart from the reply."""
    server_model: str | None = None
    """The model that the server said had answered."""
    cached_tokens: int | None = None
    expected_prompt_tokens: int | None = None
    """What the server should have counted."""
    status: Status | None = None
    """As `run` found it. None in other files, where it has to be worked out."""
    limit: int | None = None
    """How many rows of each config the run set out to ask."""
    epoch: int = 1
    """Which of Inspect's passes over the dataset made it."""
    completion_tokens: int | None = None
    described: Described | None = None
    """What the file says of the row, where it has no id."""
    prefilled: bool = False
    """Whether it continues the row's `answer_prefix`."""
    keeps_budget: bool = False
    """Whether the answer budget was a part of the test, so that a reply which ends on it stands."""
    dataset: str | None = None
    """The NAME@VERSION that it says it is a reply to."""


def config_of(row_id: str) -> str:
    return row_id.rpartition("/")[0]


def usual_finish_reason(reason: str | None) -> str | None:
    """Any API's reason for the end of a reply, in OpenAI's words."""
    reason = (reason or "unknown").lower()
    usual = (name for name, words in _FINISH_REASONS.items() if re.search(words, reason))
    return None if reason == "unknown" else next(usual, reason)


def status_of(prediction: Prediction, fewest_tokens: float = 0) -> Status:
    """The status of a reply taken alone. A prompt counted below `fewest_tokens` was truncated."""
    if prediction.finish_reason in _UNSCORED_ENDS:
        return _UNSCORED_ENDS[prediction.finish_reason]
    if prediction.response is None:
        return "failed"
    # Some servers report 0 where they do not count.
    if prediction.prompt_tokens and prediction.prompt_tokens < fewest_tokens:
        return "truncated"
    if prediction.finish_reason == "length":
        stands = prediction.keeps_budget or loops(prediction.response)
        return "scored" if stands and without_reasoning(prediction.response) else "cut_off"
    return "failed" if is_only_reasoning(prediction.response) else "scored"
