"""OpenAI's MRCR: a chat as JSON in `prompt`, in a folder for each number of needles."""

import json
import re
from collections.abc import Mapping
from itertools import accumulate
from typing import Any

from hayrick.dataset.prompts import ASSISTANT, BREAK, USER, messages
from hayrick.layouts.base import (
    Case,
    Fault,
    Layout,
    Reading,
    Record,
    Turns,
    Unread,
    details_of,
    last,
    number_of,
    text_of,
)

_QUESTION = re.compile(
    r"Prepend (?P<prefix>\w+) to the (?P<place>[1-9]\d{0,3})(?:st|nd|rd|th) (?:\(1 indexed\) )?"
    r"(?P<piece>[^\n]+?)\.(?= Do not include|\s*\Z)"
)
_REQUEST = re.compile(r"\s*write an? (?P<piece>.+?)\.?\s*", re.IGNORECASE)
_SPEAKERS = {"system": "", "user": USER, "assistant": ASSISTANT}
_BUDGET = 2048  # OpenAI states none. Its longest gold has about 3,900 characters.


class OpenaiMrcr(Layout):
    name = "openai-mrcr"
    signs = ({"prompt", "answer", "random_string_to_prepend"}, {"messages", "random_string_to_prepend"})
    variant = "imported_mrcr"
    exports = ("mrcr",)
    license = "mit"
    is_binned = True
    suffix = ".parquet"

    def case(self, record: Record, task: str | None) -> Case:
        gold = text_of(record, "answer")
        needles = number_of(record, "n_needles")
        return Case(
            turns=_turns_in(record.get("prompt", record.get("messages"))),
            task=task or (f"{needles}needle" if needles else "mrcr"),
            target=[gold],
            answer=gold,
            scorer="mrcr_openai",
            max_new_tokens=_BUDGET,
            details={
                "prefix": text_of(record, "random_string_to_prepend"),
                "n_needles": needles,
                "desired_msg_index": number_of(record, "desired_msg_index"),
                "date_added": text_of(record, "date_added", ""),
            },
        )

    def solve(self, turns: Turns, task: str, details: Mapping[str, Any]) -> Reading:
        asked = last(_QUESTION.finditer(turns[-1][1]))
        pieces = {
            place: request["piece"].casefold()
            for place, (role, content) in enumerate(turns[:-1])
            if role == "user" and turns[place + 1][0] == "assistant"
            if (request := _REQUEST.fullmatch(content))
        }
        if not pieces:
            raise Unread("no turn of it requests a piece of writing")
        # Where each turn starts in the chat as one text.
        starts = [0, *accumulate(len(_SPEAKERS[role] + content + BREAK) for role, content in turns)]
        context = (starts[min(pieces)], starts[-2] - len(BREAK))
        replies = [place + 1 for place, piece in pieces.items() if piece == asked["piece"].casefold()]
        found = f"it has {len(replies)} of the piece {asked['piece']!r}"
        if int(asked["place"]) > len(replies):
            return Reading(
                asked[0], context, Fault("no_answer", f"{found}, and asks for no. {asked['place']}")
            )
        if len(replies) > (stated := details.get("n_needles") or len(replies)):
            return Reading(asked[0], context, Fault("several_answers", f"{found}, and states {stated}"))
        place = replies[int(asked["place"]) - 1]
        needle = (starts[place] + len(ASSISTANT), starts[place + 1] - len(BREAK))
        return Reading(asked[0], context, [asked["prefix"] + turns[place][1]], [needle])

    def refusal(self, row: Record) -> str | None:
        if row["variant"] == self.variant and not details_of(row)["n_needles"]:
            return "its files go by `n_needles`, which the imported rows did not state"
        return super().refusal({**row, "messages": None})

    def path(self, row: Record) -> str:
        return "{0}needle/{0}needle_0".format(_needles_of(row))

    def record(self, row: Record) -> dict[str, Any]:
        turns = messages(row)
        details = details_of(row)
        gold = row["target"][0]
        # The index is that of the request, which stands before the reply.
        places = (n - 1 for n, turn in enumerate(turns) if details["prefix"] + turn["content"] == gold)
        return {
            "prompt": json.dumps(turns),
            "answer": gold,
            "random_string_to_prepend": details["prefix"],
            "n_needles": _needles_of(row),
            "desired_msg_index": details.get("desired_msg_index") or next(places, 0),
            "total_messages": len(turns),
            "n_chars": sum(len(turn["content"]) for turn in turns),
            "date_added": details.get("date_added", ""),
        }

    def hub_config(self, path: str) -> tuple[str, str]:
        return "default", "train"

    def check_files(self, paths: Mapping[str, str]) -> None:
        """Lengths share a table, and consumers bin its rows by their tokens."""


def _needles_of(row: Record) -> int:
    """Our rivals are the other replies to the asked request."""
    return int(details_of(row).get("n_needles") or len(row["rivals"]) + 1)


def _turns_in(prompt: Any) -> Turns:
    try:
        chat = json.loads(prompt) if isinstance(prompt, str) else prompt
        turns = [(message["role"], message["content"]) for message in chat]
        if (
            all(role in _SPEAKERS and isinstance(text, str) for role, text in turns)
            and turns[-1][0] == "user"
        ):
            return turns
    except (ValueError, TypeError, LookupError):
        pass
    raise Unread("its `prompt` is not a list of messages that ends with the user's")
