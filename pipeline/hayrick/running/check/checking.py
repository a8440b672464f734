"""A whole check: choose the rows, climb the lengths, and say why the climb ended."""

import os
import re
import secrets
import time
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from hayrick.errors import HayrickError, ServerError
from hayrick.phrases import counted
from hayrick.predictions.prediction import MEANINGS
from hayrick.predictions.truncation import SHORT_ROW
from hayrick.recipe import length_name, parse_length
from hayrick.results.effective import DEFAULT_THRESHOLD, EffectiveLength, rows_needed
from hayrick.results.score import check_scoring
from hayrick.results.summary import mean_over_tasks
from hayrick.running.asking.rows import UNCOUNTED, RequestOptions
from hayrick.running.check.asking import LengthAsker
from hayrick.running.check.own_rows import SMALLEST_WINDOW, USUAL_WINDOW, OwnRows, reported_window
from hayrick.running.check.result import CheckResult, Step
from hayrick.running.check.sequential import LengthTest, climb, longest_passed
from hayrick.running.check.sources import GivenRows, Source
from hayrick.running.check.spending import MeteredAsker, OverBudget
from hayrick.running.client import Server
from hayrick.running.run_file import RunFile, open_run_file
from hayrick.running.window import row_counter
from hayrick.text.cache import cache_folder

_SMALL_WINDOW = (
    "That is the server's limit, not the model's failure. Raise the server's window, or give it as --window."
)
_CURES = {
    "too_long": _SMALL_WINDOW,
    "truncated": _SMALL_WINDOW,
    "cut_off": "That is the answer budget, not a wrong answer. Raise --max-tokens or leave it out, raise the "
    "server's window, or have the model reason less with --extra.",
    "filtered": "Turn the server's content filter off, or check a dataset with another haystack.",
    "failed": "Mend that, and check again. With the same --out, the replies so far are kept.",
    "budget": "Raise --budget. With the same --out, the replies so far are not paid for again.",
    "too_few_rows": "Check a dataset with more rows at each length.",
}
_CURES["server"] = _CURES["failed"]
_OTHER_VOCABULARY = " If this length should fit, leave DATASET out: the rows are then sized for the model."


class _Obstacle(NamedTuple):
    """What kept a length from a verdict."""

    cause: str
    reason: str


def check_server(
    server: Server,
    dataset: str | os.PathLike[str] | None = None,
    *,
    window: int | None = None,
    required: int | None = None,
    budget: int | None = None,
    out: Path | None = None,
    same_model: bool = False,
    tokenizer: str | None = None,
    only: Sequence[str] = (),
    threshold: float = DEFAULT_THRESHOLD,
    completion: bool = False,
    tell: Callable[[str], None] = lambda line: None,
) -> CheckResult:
    """Find the effective length of a served model. `tell` gets lines of progress. See `hayrick.check`."""
    check_scoring(None, threshold)
    _check_options(dataset is None, window, required, budget, only)
    server.client()
    given = None if dataset is None else GivenRows(dataset, only, window)
    settings = RequestOptions.of(server, completion=completion)
    asker = MeteredAsker(
        server,
        settings,
        budget,
        language=given.language if given else "en",
        count_exactly=row_counter(tokenizer, completion) if tokenizer else None,
    )
    with open_run_file(out or _new_file(), server.model, settings) as file:
        file.is_confirmed = same_model
        check = _Check(asker, file, threshold, tell)
        try:
            source = given or OwnRows(
                asker,
                window or _servers_window(server, required),
                tokenizer=tokenizer,
                required=required,
                out=out,
                resumes=bool(file.saved),
            )
        except OverBudget:
            check.run_out()
        else:
            check.climb(source, required)
        return check.result(required)


def parse_tokens(tokens: int | str | None) -> int | None:
    """A number of tokens, which may be written as a length is, and may be larger than any length."""
    if tokens is None:
        return None
    if large := re.fullmatch(r"([1-9][0-9]{0,14})([kKmM]?)", str(tokens)):
        return int(large[1]) * parse_length(f"1{large[2]}")
    return parse_length(tokens)


def _check_options(
    makes_rows: bool, window: int | None, required: int | None, budget: int | None, only: Sequence[str]
) -> None:
    for name, tokens in (("window", window), ("required length", required), ("budget", budget)):
        if tokens is not None and tokens < 1:
            raise HayrickError(f"The {name} must be at least one token.")
    if window and required and required > window:
        raise HayrickError(
            f"The required length, {length_name(required)}, is beyond the window of {length_name(window)}."
        )
    if makes_rows and only:
        raise HayrickError("--only chooses among the configs of a DATASET. Name one, or use --window.")
    if makes_rows and window and window < SMALLEST_WINDOW:
        raise HayrickError(f"The check's own rows need a window of at least {SMALLEST_WINDOW} tokens.")


def _new_file() -> Path:
    """Never an earlier one: the same name on the same server may be another model by now."""
    return cache_folder() / "check" / f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(3)}.jsonl"


def _servers_window(server: Server, required: int | None) -> int:
    if window := reported_window(server):
        server.note(f"The server reports a window of {window:,} tokens. --window sets another top.")
        return window
    top = max(USUAL_WINDOW, required or 0)
    server.note(f"The server reports no window, so the top is {length_name(top)}. --window sets another.")
    return top


class _Check:
    """The state of one climb."""

    def __init__(
        self, asker: MeteredAsker, file: RunFile, threshold: float, tell: Callable[[str], None]
    ) -> None:
        self._asker = asker
        self._file = file
        self._threshold = threshold
        self._tell = tell
        self._source: Source | None = None
        self._digest: str | None = None
        self._lengths: dict[int, LengthAsker] = {}
        self._tests: list[LengthTest] = []
        self._obstacle: _Obstacle | None = None

    def climb(self, source: Source, required: int | None) -> None:
        self._source = source
        self._tests = climb(source.grid, self._threshold, partial(self._ask, source), required)

    def run_out(self) -> None:
        """Note that the budget has stopped the check."""
        self._obstacle = _Obstacle("budget", f"the budget of {self._asker.allowance:,} tokens ran out")

    def _ask(self, source: Source, test: LengthTest, count: int) -> None:
        try:
            if test.length not in self._lengths:
                self._begin(source, test.length)
            self._lengths[test.length].ask(test, count)
        except OverBudget:
            self.run_out()
            test.stop()
        except ServerError as error:
            # A server that never answered has a wrong address or key. Another may have died of a long row.
            if not any(some.outcomes for some in self._lengths.values()):
                raise
            self._obstacle = _Obstacle("server", str(error).rstrip("."))
            test.stop()
        if test.decision:
            decision = test.decision.replace("_", " ")
            self._tell(
                f"{length_name(test.length)}: {decision} after {counted(test.asked, 'row')}; "
                f"{self._asker.prompt_tokens:,} prompt tokens so far"
            )

    def _begin(self, source: Source, length: int) -> None:
        dataset, configs = source.open(length)
        self._digest = dataset.manifest.digest
        self._lengths[length] = LengthAsker(dataset, configs, self._file, self._asker)
        if length > SHORT_ROW and not self._asker.prompt_tokens and not self._file.saved:
            # Finding the answer budget takes repeats, which a short excerpt makes cheap.
            self._asker.rehearse(next(dataset.rows(configs[0])))

    def result(self, required: int | None) -> CheckResult:
        steps = [self._step(test) for test in self._tests]
        obstacle = None
        if not steps or steps[-1].decision == "no_verdict":
            obstacle = self._obstacle or self._fault_of_rows(self._tests[-1])
        has_replies = self._file.path.is_file() and self._file.path.stat().st_size > 0
        return CheckResult(
            model=self._asker.server.model,
            dataset=self._source.location if self._source else None,
            digest=self._digest,
            out=self._file.path if has_replies else None,
            threshold=self._threshold,
            required=required,
            effective=_effective(longest_passed(self._tests), steps, obstacle),
            cause=obstacle.cause if obstacle else None,
            cure=self._cure(obstacle) if obstacle else None,
            steps=steps,
            prompt_tokens=self._asker.prompt_tokens,
            completion_tokens=self._asker.completion_tokens,
            reused=sum(some.reused for some in self._lengths.values()),
        )

    def _step(self, test: LengthTest) -> Step:
        outcomes = self._lengths[test.length].outcomes if test.length in self._lengths else []
        counts = [outcome.tokens_read for outcome in outcomes if outcome.tokens_read]
        tokens_read = round(fmean(counts)) if counts else None
        return Step(
            test.length, test.decision or "no_verdict", mean_over_tasks(outcomes), test.rows, tokens_read
        )

    def _fault_of_rows(self, test: LengthTest) -> _Obstacle:
        """The commonest reason why rows had no score, in the words of the first of them."""
        asked = self._lengths[test.length]
        causes: Counter[str] = Counter()
        reasons: dict[str, str] = {}
        for outcome in asked.outcomes:
            if outcome.fault and outcome.status in MEANINGS:
                causes[outcome.status] += 1
                reasons.setdefault(outcome.status, _fault_words(outcome.fault, MEANINGS[outcome.status]))
        if not causes:
            return _Obstacle("too_few_rows", f"it takes {rows_needed(test.rows)} rows, not {test.rows}")
        ((cause, count),) = causes.most_common(1)
        return _Obstacle(cause, f"for {count:,} of {counted(test.asked, 'row')}, {reasons[cause]}")

    def _cure(self, obstacle: _Obstacle) -> str:
        cause = obstacle.cause
        if UNCOUNTED in obstacle.reason:
            return "For a verdict, ask every row with `hayrick run`, and score that file so."
        if cause == "too_long" and isinstance(self._source, GivenRows):
            return _CURES[cause] + _OTHER_VOCABULARY
        return _CURES[cause]


def _fault_words(fault: str, meaning: str) -> str:
    """A server's own words follow ours."""
    return fault if fault.startswith("the ") else f"{meaning}: {fault.rstrip('.')}"


def _effective(reached: int | None, steps: Sequence[Step], obstacle: _Obstacle | None) -> EffectiveLength:
    if not steps:
        return EffectiveLength(None, "no_verdict", reason=obstacle.reason if obstacle else None)
    last = steps[-1]
    place = f"at {length_name(last.length)}"
    if obstacle:
        return EffectiveLength(reached, "no_verdict", last.length, f"{place}, {obstacle.reason}")
    if last.decision == "passed":
        return EffectiveLength(reached, "at_least")
    reason = f"{place}, accuracy is {last.summary.accuracy:.1%} on {counted(last.summary.n, 'row')}"
    return EffectiveLength(reached, "below_threshold", last.length, reason)
