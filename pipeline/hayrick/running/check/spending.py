"""Keeping all the prompts that are sent, probes and repeats among them, within a number of tokens."""

import math
import threading

from hayrick.dataset.prompts import messages
from hayrick.predictions.truncation import Count, Row
from hayrick.running.asking.replies import Reply
from hayrick.running.asking.rows import RequestOptions, RowAsker, completion_prompt
from hayrick.running.client import Server

_MARGIN = 1.1
_TEMPLATE_TOKENS = 64
_TELLING_ROW = 256  # In a shorter one, the chat template may outweigh the text.


class OverBudget(Exception):
    """A request was not sent, as it might have taken more tokens than are left."""


class MeteredAsker(RowAsker):
    """Raises OverBudget in place of any request that could take `prompt_tokens` over `allowance`.

    Only the reply shows what a prompt cost. So the most that it could cost is set aside beforehand: a token
    for each byte, until the server has counted a row of the task, and then a tenth over its highest rate.
    """

    def __init__(
        self,
        server: Server,
        options: RequestOptions,
        allowance: int | None,
        *,
        language: str,
        count_exactly: Count | None,
    ) -> None:
        super().__init__(server, options, language=language, count_exactly=count_exactly)
        self.allowance = allowance
        self._set_aside = 0
        self._tokens_per_byte: dict[str, float] = {}
        self._settled = threading.Condition()

    def template_tokens(self, row: Row) -> int | None:
        """What the server counts for a prompt of one word, which is made from this row."""
        return self._ask_count({**row, "input": "Hello", "messages": None, "prompt_tokens": 1})

    def _send(self, row: Row, budget: int) -> Reply:
        if self.allowance is None:
            return super()._send(row, budget)
        size = self._bytes(row)
        with self.server.throttle.standing():
            most = self._reserve(row["task"], size, self.allowance)
        try:
            reply = super()._send(row, budget)
            self._learn_rate(row, size, reply)
            return reply
        finally:
            with self._settled:
                self._set_aside -= most
                self._settled.notify_all()

    def _bytes(self, row: Row) -> int:
        chat = [turn["content"] for turn in messages(row)]
        texts = [completion_prompt(row)] if self.options.completion else chat
        return max(sum(len(text.encode()) for text in texts), 1)

    def _reserve(self, task: str, size: int, allowance: int) -> int:
        """Set aside the most that a prompt could cost. The requests under way may leave room for it."""
        with self._settled:
            while True:
                most = math.ceil(size * self._tokens_per_byte.get(task, 1)) + _TEMPLATE_TOKENS
                if self.prompt_tokens + self._set_aside + most <= allowance:
                    self._set_aside += most
                    return most
                if not self._set_aside:
                    raise OverBudget
                self._settled.wait()

    def _learn_rate(self, row: Row, size: int, reply: Reply) -> None:
        if row["prompt_tokens"] < _TELLING_ROW:
            return
        # A cache or a cut lowers the server's count of this row, but may spare the next.
        tokens = max(reply.usage.prompt_tokens or 0, row["prompt_tokens"])
        with self._settled:
            known = self._tokens_per_byte.get(row["task"], 0)
            self._tokens_per_byte[row["task"]] = max(known, _MARGIN * tokens / size)
