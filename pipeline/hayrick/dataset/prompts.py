"""A row's prompt in the forms that models take: chat messages, and context apart from question."""

from collections.abc import Mapping, Sequence
from typing import Any

from hayrick.dataset.formats import Message

USER = "User: "
ASSISTANT = "Assistant: "
BREAK = "\n\n"


def messages(row: Mapping[str, Any]) -> list[Message]:
    """What to send to a chat API: the row's own `messages`, or else its `input` as the user's message.

    A training row's messages end with the answer, which is left out here. Those of a row with `prefill` end
    with the start of the assistant's turn, which stays.
    """
    stored = row.get("messages")
    if stored is None:
        return [Message(role="user", content=row["input"])]
    turns = [Message(role=turn["role"], content=turn["content"]) for turn in stored]
    is_answered = turns and turns[-1]["role"] == "assistant" and not row.get("prefill")
    return turns[:-1] if is_answered else turns


def prompt_parts(row: Mapping[str, Any]) -> tuple[str, str]:
    """The context and the question, which join to `input`. Rows that share a context share the first."""
    text = row["input"]
    start = text.find(row["question"], row["context_end"])
    if start < 0:  # The question stands before the haystack, or inside it.
        start = row["context_end"]
    return text[:start], text[start:]


def flat_text(turns: Sequence[Message]) -> str:
    """Messages as one text, which is a row's `input`. Speakers are named only in a dialogue."""
    if all(turn["role"] != "assistant" for turn in turns):
        return BREAK.join(turn["content"] for turn in turns)
    names = {"user": USER, "assistant": ASSISTANT}
    return BREAK.join(names.get(turn["role"], "") + turn["content"] for turn in turns)
