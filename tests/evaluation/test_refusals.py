"""A refusal that will last is told from one that will pass."""

import pytest

from hayrick.running.asking.refusals import Busy, Refusal, TooLong


@pytest.mark.parametrize(
    ("status", "message", "kind"),
    [
        (429, "Tokens per minute: limit 30,000, requested 32,560", TooLong),
        (429, "Request too large for this model on your tier", TooLong),
        (429, "Rate limit reached: Limit 30,000, Used 29,000, Requested 4,000", Busy),
        (429, "Too many tokens, please wait", Busy),
        (200, "Overloaded", Busy),
        (400, "Too many input tokens. Max input tokens: 8192", TooLong),
        (400, "The prompt has 9000 tokens, larger than the limit of 8192", TooLong),
    ],
)
def test_the_kind_of_a_refusal(status, message, kind):
    assert type(Refusal(status, message).failure(message)) is kind
