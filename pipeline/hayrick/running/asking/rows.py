"""Asking single rows, and deciding what each reply is worth."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Literal

from hayrick.dataset.prompts import messages
from hayrick.errors import ServerError
from hayrick.predictions.truncation import Count, TokenCounts, excerpt
from hayrick.running.asking.budget import Budget
from hayrick.running.asking.refusals import Filtered, RequestFailed, TooLong
from hayrick.running.asking.replies import Reply
from hayrick.running.client import Server
from hayrick.scoring import without_reasoning

Row = Mapping[str, Any]
Status = Literal["scored", "failed", "truncated", "cut_off", "filtered", "too_long"]

_ONLY_REASONING = (
    "The reply holds reasoning and no answer. If every reply does, check the server's reasoning parser"
)
_CLEARLY_LONGER = 1.05
_COUNTING_BUDGET = 16


@dataclass(frozen=True)
class Answer:
    """What came of asking a row."""

    status: Status
    reply: Reply | None = None
    error: str | None = None
    expected_prompt_tokens: int | None = None

    @property
    def response(self) -> str | None:
        """The reply's text, or None if the model gave no answer that could be held against it."""
        if self.reply is None or (self.error and not self.reply.text):
            return None
        return self.reply.text


def answer_of(reply: Reply, truncated: bool = False, expected_prompt_tokens: int | None = None) -> Answer:
    """A reply with its status."""
    answer = Answer("scored", reply, expected_prompt_tokens=expected_prompt_tokens)
    if reply.filtered:
        return replace(answer, status="filtered", error=f"finish_reason: {reply.finish_reason!r:.60}")
    if truncated:
        return replace(answer, status="truncated")
    if reply.ended_on_budget and not without_reasoning(reply.text):
        return replace(answer, status="cut_off")
    if (reply.reasoning or "").strip() and not reply.text.strip():
        return replace(answer, status="failed", reply=replace(reply, text=""), error=_ONLY_REASONING)
    return answer


def completion_prompt(row: Row) -> str:
    """What a base model continues."""
    return f"{row['input']}\n{row['answer_prefix']}"


class RowAsker:
    """Asks rows one by one, and learns from each reply. It saves nothing. Threads may share one.

        asker = RowAsker(Server(url, model), language=dataset.manifest.about.language)
        for row in rows:  # Whole rows, the shortest first.
            answer = asker.ask(row)
            if answer.status == "scored":
                hayrick.score(row, answer.response)

    It learns the budget that the model needs, how the server's token count relates to the dataset's, and
    what does not fit. `count_exactly` counts a row as the server should. `prompt_tokens` is the sum of all
    the prompts that the server took, repeats and probes included: by its count, or else by ours.
    """

    def __init__(
        self,
        server: Server,
        *,
        completion: bool = False,
        language: str = "en",
        count_exactly: Count | None = None,
    ) -> None:
        self.server = server
        self.completion = completion
        self.budget = Budget(server, completion)
        self.counts = TokenCounts(self._ask_count, language, count_exactly)
        self._spent: list[tuple[int, int]] = []
        self._refused: list[tuple[int, int, str]] = []
        """For each row that did not fit: our count and the server's, both with the budget, and its id."""

    @property
    def prompt_tokens(self) -> int:
        return sum(read for read, _ in self._spent)

    @property
    def completion_tokens(self) -> int:
        return sum(written for _, written in self._spent)

    def ask(self, row: Row) -> Answer:
        """Raises ServerError for a fault that every row would meet; any other shows in the status."""
        expected = self.counts.expected(row)
        size = expected or row["prompt_tokens"]
        least_budget = self.server.max_tokens or row["max_new_tokens"]
        ours = row["prompt_tokens"] + least_budget
        if shorter := self._shorter_refused(ours, size + least_budget):
            error = f"Not sent, as the shorter row {shorter} does not fit the server's window"
            return Answer("too_long", None, error, expected)
        try:
            with self.server.throttle.seat():
                reply = self.budget.ask(lambda budget: self._send(row, budget), row["max_new_tokens"], size)
                return self._judge(row, reply, expected)
        except TooLong as refusal:
            self._refused.append((ours, size + least_budget, row["id"]))
            return Answer("too_long", None, str(refusal), expected)
        except Filtered as refusal:
            return Answer("filtered", None, str(refusal), expected)
        except RequestFailed as failure:
            return Answer("failed", None, str(failure), expected)

    def rehearse(self, row: Row) -> Answer | None:
        """Learn how the model answers from an excerpt of a row that is too costly to learn from."""
        part = excerpt(row)
        with suppress(RequestFailed):
            reply = self.budget.ask(
                lambda budget: self._send(part, budget), row["max_new_tokens"], part["prompt_tokens"]
            )
            return answer_of(reply)
        return None

    def _shorter_refused(self, ours: int, theirs: int) -> str | None:
        for refused_ours, refused_theirs, name in self._refused:
            if ours > _CLEARLY_LONGER * refused_ours and theirs > _CLEARLY_LONGER * refused_theirs:
                return name
        return None

    def _judge(self, row: Row, reply: Reply, expected: int | None) -> Answer:
        note = self.server.note
        if reply.model and reply.model != self.server.model:
            note(f"The server calls the model {reply.model!r}, not {self.server.model!r}. Both are saved.")
        if reply.filtered:
            return answer_of(reply, expected_prompt_tokens=expected)
        if reply.usage.prompt_tokens is None:
            note("A reply came without a token count, so a truncated prompt would go unseen. Use `fit`.")
        reading = self.counts.read(row, reply.usage, expected)
        if reading.truncated:
            note(
                f"The server read only {reading.tokens:,} tokens of {row['id']}, so its window is too small. "
                "Rows that it cuts are not scored.",
                topic="truncated",
            )
        reply = replace(reply, usage=replace(reply.usage, prompt_tokens=reading.tokens))
        return answer_of(reply, reading.truncated, reading.expected)

    def _send(self, row: Row, budget: int, retries: int | None = None) -> Reply:
        prompt = completion_prompt(row) if self.completion else messages(row)
        reply = self.server.ask(prompt, max_tokens=budget, completion=self.completion, retries=retries)
        read = reply.usage.prompt_tokens
        self._spent.append(
            (row["prompt_tokens"] if read is None else read, reply.usage.completion_tokens or 0)
        )
        return reply

    def _ask_count(self, row: Row) -> int | None:
        # The row's own reply is paid for, and must be saved whatever becomes of this request.
        try:
            return self._send(row, _COUNTING_BUDGET, retries=min(self.server.retries, 1)).usage.prompt_tokens
        except (RequestFailed, ServerError):
            return None
