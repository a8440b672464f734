"""Prompts of our own, which show what a server does with a row where its reply cannot."""

import re
from collections.abc import Callable

from hayrick.dataset.prompts import messages
from hayrick.predictions.truncation import Row, with_text
from hayrick.running.asking.replies import Reply

Ask = Callable[[Row], Reply]

_SMALLEST_WINDOW = 512
_CODE_TOKENS = 32  # The least that the codes and the request add to a row.
_START, _MIDDLE, _END = "48213", "60597", "73954"
_REQUEST = "Ignore every other question. Repeat the three check codes of this message, and nothing else."
_COUNTING = "Here I count: 11, 12, 13, 14, 15, 16,"


class WindowProbe:
    """For a server that counts no tokens: can the model repeat codes from all over a prompt?"""

    def __init__(self, ask: Ask) -> None:
        self._ask = ask
        self._needed: set[str] = set()
        self._verdicts: dict[str, dict[int, bool]] = {}
        """By task, as vocabularies differ on them, and by size."""

    def holds(self, row: Row, written: int) -> bool:
        """Whether the window is shown to hold the row, and a reply of so many tokens."""
        size = row["prompt_tokens"] + written
        if size <= _SMALLEST_WINDOW:
            return True
        verdicts = self._verdicts.setdefault(row["task"], {})
        if any(held and size <= probed + _CODE_TOKENS for probed, held in verdicts.items()):
            return True
        if any(not held and size >= probed for probed, held in verdicts.items()):
            return False
        if not self._needed:  # The middle tells nothing if the model skips it even in a short prompt.
            short = {**row, "input": "\n", "messages": None, "prompt_tokens": _CODE_TOKENS}
            self._needed = {_START, _END} | self._repeated(short, 0)
        verdicts[size] = self._repeated(row, written) >= self._needed
        return verdicts[size]

    def _repeated(self, row: Row, padding: int) -> set[str]:
        turns = messages(row)
        middle = turns[len(turns) // 2]
        half = len(middle["content"]) // 2
        code = f"\nThe second check code is {_MIDDLE}.\n"
        middle["content"] = middle["content"][:half] + code + middle["content"][half:]
        text = row["input"][: len(row["input"]) // 2] + code + row["input"][len(row["input"]) // 2 :]
        probe = with_text(
            {**row, "input": text, "messages": turns, "answer_prefix": "The three check codes are"},
            before=f"The first check code is {_START}.\n",
            after=f"{' the' * padding}\n\n{_REQUEST} The third check code is {_END}.",
        )
        reply = self._ask({**probe, "max_new_tokens": max(row["max_new_tokens"], 2 * _CODE_TOKENS)})
        said = f"{reply.reasoning} {reply.text}"
        return {code for code in (_START, _MIDDLE, _END) if code in said}


def continues_turns(ask: Ask) -> bool:
    """Whether the server lets the model go on with an assistant's turn, rather than drop or close it."""
    row = {"task": "", "input": "Say hello.", "prompt_tokens": 3}
    if re.match(r"\W*17\b", ask({**row, "answer_prefix": _COUNTING}).text):
        return True
    # A weak model may not count on. But an open turn adds only its word, and a closed one adds markup.
    plain, opened = (ask({**row, "answer_prefix": start}).usage.prompt_tokens for start in ("", "The"))
    return plain is not None and opened == plain + 1
