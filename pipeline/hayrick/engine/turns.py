"""Cutting a row's text into chat messages, and allowing for the markup between them."""

import re

from hayrick.dataset.formats import Message
from hayrick.dataset.prompts import ASSISTANT, BREAK, USER
from hayrick.errors import RecipeError
from hayrick.variants import Draft

TURN_TOKENS = 6
"""Allowed for the markup of each message after the first, which the reserve covers."""

_SPEAKER = re.compile(f"{BREAK}({USER}|{ASSISTANT})")
_ROLES = {USER: "user", ASSISTANT: "assistant"}


def opening(draft: Draft) -> str:
    """What stands in `input` before the draft's own frame."""
    return draft.system + BREAK if draft.system else ""


def messages_of(draft: Draft, text: str) -> list[Message]:
    """The messages that `text`, a row's `input`, is made of."""
    system = [Message(role="system", content=draft.system)] if draft.system else []
    body = text[len(opening(draft)) :]
    if not draft.turns:
        return [*system, Message(role="user", content=body)]
    before, *parts = _SPEAKER.split(BREAK + body)
    speakers = parts[::2]
    if before or len(speakers) < 3 or speakers != [USER, ASSISTANT] * (len(speakers) // 2) + [USER]:
        raise RecipeError(
            f"A dialogue must start and end with {USER!r}, and the two speakers must take turns."
        )
    turns = zip(speakers, parts[1::2], strict=True)
    return [*system, *(Message(role=_ROLES[speaker], content=content) for speaker, content in turns)]


def count_messages(draft: Draft, text: str) -> int:
    """How many messages `messages_of` would make, without making them."""
    system = 1 if draft.system else 0
    replies = text.count(BREAK + ASSISTANT, len(opening(draft))) if draft.turns else 0
    return system + 2 * replies + 1


def markup_tokens(messages: int) -> int:
    """What a chat template may add to so many messages, beyond the reserve."""
    return TURN_TOKENS * (messages - 1)
