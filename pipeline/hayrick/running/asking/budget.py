"""The answer budget that a model needs, learned from its replies."""

import threading
import zlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

from hayrick.errors import ServerError
from hayrick.running.asking.dialect import BUDGET_FIELDS
from hayrick.running.asking.refusals import BudgetRefused, RequestFailed, TooLong
from hayrick.running.asking.replies import Reply
from hayrick.running.client import Server
from hayrick.scoring import without_reasoning

FIRST_ROWS = 3
"""So many replies show how a model answers."""
REASONING_BUDGET = 8192
LARGEST_BUDGET = 32768

_SPARE = 4
"""The budget is this many times the longest reply so far."""
_FRUITLESS_TRIALS = 3
_EMPTY_THOUGHT = 24  # Characters, as in "<think>\n\n</think>\n\n".
_SMALLEST_LIMIT = 256

Send = Callable[[int], Reply]
"""Asks one prompt, with the budget that it is given."""


@dataclass(frozen=True, slots=True)
class Manner:
    """What one reply shows of how its model answers."""

    reasons: bool
    unmarked: bool
    """The reasoning has no opening mark, which the chat template must have written."""
    tokens: int
    ended: bool
    """By itself, not on the budget."""

    @classmethod
    def of(cls, reply: Reply) -> Self:
        text = reply.text.strip()
        answer = without_reasoning(text)
        marked = not text.startswith(answer) and text.rfind(answer) > _EMPTY_THOUGHT
        # A closing mark with no opening one drops all before it, even a word that is put in front.
        unmarked = bool(answer) and without_reasoning(f"Well, {text}") == answer
        hidden = bool((reply.reasoning or "").strip() or reply.usage.reasoning_tokens)
        spent_on_nothing = reply.ended_on_budget and not answer
        counted = max(reply.usage.completion_tokens or 0, reply.usage.reasoning_tokens or 0)
        return cls(
            reasons=hidden or marked or unmarked or spent_on_nothing,
            unmarked=unmarked,
            tokens=counted or (len(text) + len(reply.reasoning or "")) // 3,
            ended=not reply.ended_on_budget,
        )


class Budget:
    """Gives each prompt its own budget until the model shows that it needs more. Threads may share one.

    A budget that the user fixed is never changed, though one of the first prompts may be asked once more
    with a larger one, to see whether its reply stopped in mid-reasoning.
    """

    def __init__(self, server: Server, completion: bool = False) -> None:
        self.reasons = False
        self.endless = 0
        """How many replies neither ended nor looped under the largest budget."""
        self._server = server
        self._completion = completion
        self._in_extra = any(name in server.extra for name in BUDGET_FIELDS)
        self.fixed = self._in_extra or server.max_tokens is not None
        self._unmarked = False
        self._raised = 0
        self._begun = 0
        self._fruitless = 0
        self._output_limit = LARGEST_BUDGET
        self._window: int | None = None
        self._lock = threading.Lock()

    def tokens(self, own: int) -> int:
        """The budget now, for a prompt whose own budget is given."""
        if self.fixed:
            return self._server.max_tokens or own
        return max(own, self._raised)

    def recall(self, manner: Manner, own: int) -> None:
        """Learn from a reply of an earlier run."""
        self._learn(manner, own)
        if manner.ended:
            self._begun += 1

    def ask(self, send: Send, own: int, prompt_tokens: int) -> Reply:
        """Get a reply, asking again if it needs more room. Text that is all reasoning is moved there."""
        with self._lock:
            early = self._begun < FIRST_ROWS
            self._begun += 1
        reply = self._send(send, self.tokens(own), own, prompt_tokens)
        if reply.ended_on_budget and self._may_try_more(early):
            longer = self._try_more(send, reply, own, prompt_tokens)
            if not self.fixed and (self.reasons or not longer.ended_on_budget):
                reply = longer
        self._tell(own)
        if reply.ended_on_budget and self._unmarked and not Manner.of(reply).reasons:
            return replace(reply, text="", reasoning=reply.text)
        return reply

    def _may_try_more(self, early: bool) -> bool:
        if self.reasons:
            return not self.fixed
        # A base model always writes on to the end of its budget.
        return early and not self._completion and not self._in_extra

    def _try_more(self, send: Send, reply: Reply, own: int, prompt_tokens: int) -> Reply:
        """The reply under larger and larger budgets, until it ends or more room will not help."""
        steps = [max(self._raised, REASONING_BUDGET)]
        if self._fruitless < _FRUITLESS_TRIALS:
            steps.append(LARGEST_BUDGET)
        for step in steps:
            if self._allowed(step, prompt_tokens) <= (reply.max_tokens or 0):
                continue
            shorter = reply
            try:
                reply = self._send(send, step, own, prompt_tokens)
            except RequestFailed:
                return shorter
            if not reply.ended_on_budget:
                return reply
            if not self.reasons and (len(reply.text) <= len(shorter.text) or _loops(reply.text)):
                self._server.note(
                    "A reply that ended on its budget did not end with more room either. If the model "
                    "reasons without marking it, give it more still with --max-tokens."
                )
                return reply
        with self._lock:
            self._fruitless += 1
            if not self.reasons and reply.max_tokens == LARGEST_BUDGET:
                self.endless += 1
        return reply

    def _send(self, send: Send, budget: int, own: int, prompt_tokens: int) -> Reply:
        """Ask with the budget, or with as much of what we added to it as the server allows."""
        least = self._server.max_tokens or own
        while True:
            budget = max(least, self._allowed(budget, prompt_tokens))
            try:
                reply = send(budget)
            except TooLong as refusal:
                if budget == least or self._in_extra:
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
            else:
                self._learn(Manner.of(reply), own)
                return reply

    def _allowed(self, budget: int, prompt_tokens: int) -> int:
        """As much of a budget as the model may write, and the window has room for."""
        budget = min(budget, self._output_limit)
        if self._window is None:
            return budget
        return min(budget, self._window - round(1.01 * prompt_tokens) - 16)

    def _learn(self, manner: Manner, own: int) -> None:
        with self._lock:
            self._unmarked |= manner.unmarked
            if manner.reasons:
                self.reasons = True
                self._raised = max(self._raised, REASONING_BUDGET)
            if manner.ended and (manner.reasons or manner.tokens > own):
                enough = 1 << (_SPARE * manner.tokens).bit_length()
                self._raised = max(self._raised, min(enough, LARGEST_BUDGET))

    def _tell(self, own: int) -> None:
        if self.fixed or self._raised <= own:
            return
        cause = "reasons before it answers" if self.reasons else "needs more room than the rows allow"
        self._server.note(
            f"The model {cause}, so the answer budget is raised to {self._raised:,} tokens, "
            "or as many as the server allows."
        )


def _loops(text: str) -> bool:
    """Whether a text ends by repeating itself. Prose compresses to about a third."""
    end = text[-4000:].encode()
    return len(zlib.compress(end)) < len(end) / 8
