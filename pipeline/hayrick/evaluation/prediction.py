"""One reply of a model, from whatever source, and whether it can be held against the model."""

from dataclasses import dataclass
from typing import Literal

from hayrick.scoring.rules1.normalizing import final_answer

Status = Literal["scored", "missing", "failed", "truncated", "cut_off", "refused"]
"""`refused`: the prediction was made on another row of the same id."""

# Vocabularies differ little on English; on Russian a newer one may take a fifth of the tokens of gpt2.
_TRUNCATED_BELOW_ENGLISH = 0.6
_TRUNCATED_BELOW_OTHER = 0.15


@dataclass(frozen=True, slots=True)
class Prediction:
    id: str
    response: str | None
    """None where the request failed."""
    row_hash: str | None = None
    finish_reason: str | None = None
    prompt_tokens: int | None = None
    """As the server counted them."""
    model: str | None = None


def truncation_ratio(language: str) -> float:
    """A prompt was truncated if the server counts less than this share of the row's tokens."""
    return _TRUNCATED_BELOW_ENGLISH if language.partition("-")[0] == "en" else _TRUNCATED_BELOW_OTHER


def status_of(prediction: Prediction, row_tokens: int, truncated_below: float) -> Status:
    if prediction.response is None:
        return "failed"
    # Some servers report 0 where they do not count.
    if prediction.prompt_tokens and prediction.prompt_tokens < truncated_below * row_tokens:
        return "truncated"
    if prediction.finish_reason == "length" and not final_answer(prediction.response).strip():
        return "cut_off"
    return "scored"
