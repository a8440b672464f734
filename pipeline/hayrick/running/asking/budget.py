"""The answer budget: a reply that ends on ours is asked again with more."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

from hayrick.errors import ServerError
from hayrick.predictions.endings import loops
from hayrick.running.asking.dialect import BUDGET_FIELDS
from hayrick.running.asking.refusals import BudgetRefused, TooLong
from hayrick.running.asking.replies import NEARLY_ALL, Reply
from hayrick.running.client import Server

FIRST_ROWS = 3
"""So many replies show how a model answers."""
LARGER_BUDGETS = (8192, 32768)

_SPARE = 4
"""A row starts with room for this many times the longest reply so far."""
_SMALLEST_LIMIT = 256

Send = Callable[[int], Reply]
"""Asks one prompt, with the budget that it is given."""


@dataclass(frozen=True, slots=True)
class Manner:
    """What one reply shows of how its model answers."""

    tokens: int
    ended: bool
    """By itself, not on the budget."""
    loops: bool

    @classmethod
    def of(cls, reply: Reply) -> Self:
        guessed = (len(reply.text) + len(reply.reasoning or "")) // 3
        return cls(reply.written_tokens or guessed, not reply.ended_on_budget, loops(reply.text))


class Budget:
    """Gives each prompt as much room as its reply takes, unless the budget is fixed. Threads may share one.

    Earlier replies choose only the budget that is tried first, which spares repeats and changes no result.
    """

    def __init__(self, server: Server, keep: bool = False) -> None:
        self._server = server
        self._in_extra = any(name in server.extra for name in BUDGET_FIELDS)
        self.fixed = keep or self._in_extra or server.max_tokens is not None
        self._first = 0
        self._output_limit = LARGER_BUDGETS[-1]
        self._window: int | None = None
        self._lock = threading.Lock()

    def tokens(self, own: int) -> int:
        """The budget to try first, for a prompt whose own budget is given."""
        if self.fixed:
            return self._server.max_tokens or own
        return max(own, self._first)

    def is_spent(self, written: int, own: int) -> bool:
        """Whether a reply of so many tokens had all the room that we would give it."""
        return written >= NEARLY_ALL * (self.tokens(own) if self.fixed else LARGER_BUDGETS[-1])

    def learn(self, manner: Manner, own: int) -> None:
        """Start later prompts with more room, if this reply took more than its own budget."""
        if manner.ended and manner.tokens > own:
            enough = next((n for n in LARGER_BUDGETS if n >= _SPARE * manner.tokens), LARGER_BUDGETS[-1])
            with self._lock:
                self._first = max(self._first, enough)

    def ask(self, send: Send, own: int, prompt_tokens: int) -> Reply:
        """Get a reply, under larger and larger budgets until it ends or more room cannot help."""
        reply = self._send(send, self.tokens(own), own, prompt_tokens)
        for budget in LARGER_BUDGETS:
            if self.fixed or not needs_room(reply):
                break
            if self._allowed(budget, prompt_tokens) > (reply.max_tokens or own):
                self._server.note(
                    "A reply that ends on its answer budget is asked again, "
                    f"with up to {LARGER_BUDGETS[-1]:,} tokens."
                )
                reply = self._send(send, budget, own, prompt_tokens)
        self.learn(Manner.of(reply), own)
        return reply

    def _send(self, send: Send, budget: int, own: int, prompt_tokens: int) -> Reply:
        """Ask with the budget, or with as much of what we added to it as the server allows."""
        least = self._server.max_tokens or own
        while True:
            budget = max(least, self._allowed(budget, prompt_tokens))
            try:
                return send(budget)
            except TooLong as refusal:
                if budget == least:
                    raise
                self._window = refusal.window or self._window
                if self._allowed(budget, prompt_tokens) == budget:
                    budget //= 2
            except BudgetRefused as refusal:
                if budget == least and self.fixed:
                    raise ServerError(f"{refusal} Ask for a smaller answer budget.") from None
                if budget == least:
                    raise
                limits = [number for number in refusal.numbers if _SMALLEST_LIMIT <= number < budget]
                self._output_limit = max(limits, default=budget // 2)

    def _allowed(self, budget: int, prompt_tokens: int) -> int:
        """As much of a budget as the model may write, and the window has room for."""
        budget = min(budget, self._output_limit)
        if self._window is None:
            return budget
        return min(budget, self._window - round(1.01 * prompt_tokens) - 16)


def needs_room(reply: Reply) -> bool:
    """Whether a larger budget could let the reply end."""
    # Sound working may look alike line after line, so a loop too gets one larger budget.
    loops_on = loops(reply.text) and (reply.max_tokens or 0) >= LARGER_BUDGETS[0]
    return reply.ended_on_budget and not reply.ended_on_window and not loops_on
