"""Asking single rows, and deciding what each reply is worth."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Self

from hayrick.dataset.formats import Message
from hayrick.dataset.prompts import messages
from hayrick.errors import HayrickError, ServerError
from hayrick.predictions.endings import loops
from hayrick.predictions.prediction import Status
from hayrick.predictions.truncation import OVERFLOWED, Count, Row, TokenCounts, excerpt
from hayrick.running.asking.budget import Budget, Manner
from hayrick.running.asking.probes import WindowProbe, continues_turns
from hayrick.running.asking.refusals import Filtered, PassingFault, RequestFailed, TooLong
from hayrick.running.asking.replies import Reply
from hayrick.running.client import Server
from hayrick.scoring.reader.reasoning import is_only_reasoning, without_reasoning

_ONLY_REASONING = (
    "The reply holds reasoning and no answer. If every reply does, check the server's reasoning parser"
)
UNCOUNTED = (
    "the server counts no tokens, and the model failed a probe of the window. "
    "If the window holds these rows, `hayrick score --truncated-below 0` scores them"
)
_WITHOUT_PREFILL = "Leave out --prefill, or use a server that continues a turn, such as vLLM or llama.cpp."
_CLEARLY_LONGER = 1.05
_COUNTING_BUDGET = 16


@dataclass(frozen=True)
class RequestOptions:
    """What shapes a reply, apart from the model and the row."""

    completion: bool = False
    max_tokens: int | None = None
    """None where the run chooses the budget."""
    extra: dict[str, Any] = field(default_factory=dict)
    """With any secret masked."""
    prefill: bool = False
    keep_budget: bool = False

    def __post_init__(self) -> None:
        if self.completion and self.prefill:
            raise HayrickError("--prefill is for a chat model. --completion ends in answer_prefix already.")

    @classmethod
    def of(cls, model: Server | str, **protocol: bool) -> Self:
        """`protocol` has any of `completion`, `prefill` and `keep_budget`."""
        options: dict[str, Any] = dict(protocol)
        if isinstance(model, Server):
            options |= {"max_tokens": model.max_tokens, "extra": model.masked_extra}
        return cls(**options)

    @property
    def keeps_budget(self) -> bool:
        """Whether the budget is a part of the test. After `answer_prefix`, the answer comes first."""
        return self.keep_budget or self.completion or self.prefill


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


def answer_of(reply: Reply, keeps_budget: bool = False) -> Answer:
    """A reply with its status. One that was stopped is not the model's last word, and so is not scored."""
    if reply.filtered:
        return Answer("filtered", reply, f"finish_reason: {reply.finish_reason!r:.60}")
    if reply.ended_on_budget:
        stands = loops(reply.text) or (keeps_budget and not reply.ended_on_window)
        return Answer("scored" if stands and without_reasoning(reply.text) else "cut_off", reply)
    if is_only_reasoning(reply.text) or ((reply.reasoning or "").strip() and not reply.text.strip()):
        reasoning = reply.reasoning or reply.text
        return Answer("failed", replace(reply, text="", reasoning=reasoning), _ONLY_REASONING)
    return Answer("scored", reply)


def prefilled(row: Row) -> dict[str, Any]:
    """The row with messages that end in the start of the assistant's turn, if it has an `answer_prefix`."""
    start = row["answer_prefix"].rstrip()  # Some servers refuse a turn that ends in a space.
    opening = [Message(role="assistant", content=start)] if start else []
    return {**row, "messages": [*messages(row), *opening], "prefill": bool(start)}


def completion_prompt(row: Row) -> str:
    """What a base model continues."""
    return f"{row['input']}\n{row['answer_prefix']}"


class RowAsker:
    """Asks rows one by one, and learns from each reply. It saves nothing. Threads may share one.

        asker = RowAsker(server, RequestOptions.of(server), language=dataset.manifest.about.language)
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
        options: RequestOptions,
        *,
        language: str = "en",
        count_exactly: Count | None = None,
    ) -> None:
        self.server = server
        self.options = options
        self.budget = Budget(server, options.keeps_budget)
        self._window_probe = WindowProbe(self._ask_with_room)
        self._prefill_unchecked = options.prefill
        self.counts = TokenCounts(self._ask_count, language, count_exactly)
        self._spent: list[tuple[int, int]] = []
        self._refused: list[tuple[int, int, str]] = []
        """For each row that did not fit: our count and the server's, both with the budget, and why."""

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
        if cause := self._shorter_refused(ours, size + least_budget):
            return Answer("too_long", None, f"Not sent, as a shorter row was refused. {cause}", expected)
        try:
            with self.server.throttle.seat():
                if self._prefill_unchecked:
                    self._check_prefill()
                reply = self._ask_with_room(row, size)
                with self.server.throttle.in_turn():
                    return self._judge(row, reply, expected)
        except TooLong as refusal:
            self._refused.append((ours, size + least_budget, str(refusal)))
            return Answer("too_long", None, str(refusal), expected)
        except Filtered as refusal:
            return Answer("filtered", None, str(refusal), expected)
        except RequestFailed as failure:
            return Answer("failed", None, str(failure), expected)

    def rehearse(self, row: Row) -> Answer | None:
        """Learn how the model answers from an excerpt of a row that is too costly to learn from."""
        with suppress(RequestFailed):
            return answer_of(self._ask_with_room(excerpt(row)), self.options.keeps_budget)
        return None

    def repeat(self, row: Row, budget: int) -> Reply | None:
        """Send a row's request once more, and learn nothing from it."""
        with suppress(RequestFailed):
            return self._send(row, budget)
        return None

    def _shorter_refused(self, ours: int, theirs: int) -> str | None:
        for refused_ours, refused_theirs, cause in self._refused:
            if ours > _CLEARLY_LONGER * refused_ours and theirs > _CLEARLY_LONGER * refused_theirs:
                return cause
        return None

    def _check_prefill(self) -> None:
        with self.server.throttle.in_turn():
            if not self._prefill_unchecked:
                return
            try:
                continues = continues_turns(lambda row: self._send(row, _COUNTING_BUDGET))
            except PassingFault:
                raise
            except RequestFailed as refusal:
                raise ServerError(f"The server refuses a prefill ({refusal}). {_WITHOUT_PREFILL}") from None
            if not continues:
                raise ServerError(
                    f"The server ignores a prefill: the model began a turn of its own. {_WITHOUT_PREFILL}"
                )
            self._prefill_unchecked = False

    def _judge(self, row: Row, reply: Reply, expected: int | None) -> Answer:
        if reply.model and reply.model != self.server.model:
            self.server.note(
                f"The server calls the model {reply.model!r}, not {self.server.model!r}. Both are saved."
            )
        answer = replace(answer_of(reply, self.options.keeps_budget), expected_prompt_tokens=expected)
        if answer.error:
            return answer
        if reply.usage.prompt_tokens is None:
            return self._judge_uncounted(row, reply, answer)
        reading = self.counts.read(row, reply.usage, expected)
        reply = replace(reply, usage=replace(reply.usage, prompt_tokens=reading.tokens))
        answer = replace(answer, reply=reply, expected_prompt_tokens=reading.expected)
        if reading.truncated:
            self.server.note(
                f"The server read only {reading.tokens:,} tokens of {row['id']}, so its window is too small. "
                "Rows that it cuts are not scored.",
                topic="truncated",
            )
            return replace(answer, status="truncated")
        tokens = reading.tokens or reading.expected or row["prompt_tokens"]
        if answer.status == "scored" and self.counts.overflowed(row, tokens, reply.written_tokens or 0):
            return replace(answer, status="truncated", error=OVERFLOWED)
        return answer

    def _judge_uncounted(self, row: Row, reply: Reply, answer: Answer) -> Answer:
        with suppress(TooLong):  # A server that refuses what is too long cuts nothing.
            if answer.status == "scored" and not self._window_probe.holds(row, Manner.of(reply).tokens):
                return replace(answer, status="truncated", error=UNCOUNTED)
        return answer

    def _ask_with_room(self, row: Row, size: int | None = None) -> Reply:
        """`size` is the server's count of the prompt, if we know it."""
        send = partial(self._send, row)
        return self.budget.ask(send, row["max_new_tokens"], size or row["prompt_tokens"])

    def _send(self, row: Row, budget: int) -> Reply:
        completion = self.options.completion
        if self.options.prefill:
            prompt = prefilled(row)["messages"]
        else:
            prompt = completion_prompt(row) if completion else messages(row)
        reply = self.server.ask(prompt, max_tokens=budget, completion=completion)
        start = row["answer_prefix"].strip() if self.options.prefill else ""
        if start and reply.text.lstrip().startswith(start):  # Some servers return the prefill too.
            reply = replace(reply, text=reply.text.lstrip().removeprefix(start))
        read = reply.usage.prompt_tokens
        written = reply.usage.completion_tokens or 0
        self._spent.append((row["prompt_tokens"] if read is None else read, written))
        return reply

    def _ask_count(self, row: Row) -> int | None:
        # The row's own reply is paid for, and must be saved whatever becomes of this request.
        try:
            return self._send(row, _COUNTING_BUDGET).usage.prompt_tokens
        except (RequestFailed, ServerError):
            return None
