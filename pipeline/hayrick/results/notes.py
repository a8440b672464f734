"""What a reader must know before quoting a model's figures, in plain words."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean

from hayrick.phrases import counted, cut_short, some_of
from hayrick.predictions.prediction import CUT_OFF_CURE, MEANINGS
from hayrick.recipe import length_name
from hayrick.results.outcome import Outcome, attempted, by_length, by_task, grouped, unmarked, unverified
from hayrick.results.scored import Scored
from hayrick.results.summary import NOTABLE_MOVE

_ZEROS_SHOWN = 3
_QUOTED_CHARACTERS = 70
_ERROR_CHARACTERS = 160
_ENOUGH_TO_SUSPECT = 3
_CHANCE = 0.1


@dataclass(frozen=True)
class Note:
    """One thing to know, as whole sentences. It may quote a model or a server, so show it as text."""

    kind: str
    """A status, or a name such as `ended_on_budget`."""
    text: str
    warning: bool = True
    """Whether it puts a figure in doubt. The other notes only say how the figures were made."""
    examples: tuple[str, ...] = ()
    """Rows that show it, each as its id and what happened."""
    advice: str | None = None
    serious: bool = False
    """Whether it bears on so many rows that it could move a length's figure by over 2 points."""


def notes_on(results: Scored) -> list[Note]:
    """The notes on a model's results, the most serious first."""
    asked = attempted(results.outcomes)
    notes = [
        *_other_rows(results, asked),
        *_unscored(asked),
        *_coverage(results),
        *_budget(asked),
        *_zeros(asked),
        *_raw_replies(asked),
        *_file(results),
    ]
    return sorted(notes, key=lambda note: (not note.serious, not note.warning))


def caveats(name: str, results: Scored) -> Iterator[str]:
    """What a model's figures lack, short enough for a caption."""
    summaries = results.lengths.values()
    causes: Counter[str] = Counter()
    for summary in summaries:
        causes.update(summary.unscored)
    if causes:
        counts = ", ".join(f"{count:,} {status.replace('_', ' ')}" for status, count in causes.most_common())
        partial = [length for length, summary in results.lengths.items() if summary.partial]
        lengths = "every length" if len(partial) == len(summaries) > 2 else named_lengths(partial)
        yield f"{name} has rows with no score at {lengths}: {counts}."
    if ended := sum(summary.ended_on_budget for summary in summaries):
        yield f"{name} has {counted(ended, 'scored row')} that ended on the answer budget."
    yield from (f"{name}: {note.text}" for note in _other_rows(results, results.outcomes))


def named_lengths(lengths: Iterable[int]) -> str:
    """As in `4k, 8k, 16k`."""
    return some_of([length_name(length) for length in sorted(set(lengths))], 8)


def _weighs(some: Sequence[Outcome], asked: Sequence[Outcome]) -> bool:
    """Whether these rows are over 2% of those asked at any length."""
    totals = Counter(outcome.length for outcome in asked)
    return any(len(rows) > NOTABLE_MOVE * totals[length] for length, rows in by_length(some).items())


def _other_rows(results: Scored, asked: Sequence[Outcome]) -> Iterator[Note]:
    """Without hashes, only a score near chance shows that replies were made on another version."""
    tasks = by_task(outcome for outcome in asked if outcome.score is not None and not outcome.verified)
    suspects = [
        task
        for task, rows in tasks.items()
        if len(rows) >= _ENOUGH_TO_SUSPECT and fmean(row.score or 0 for row in rows) < _CHANCE
    ]
    if suspects:
        text = (
            f"The replies to {some_of(suspects, 3)} have no row_hash, and nearly all are wrong. "
            f"They may have been made on other rows of the same ids than those of {results.dataset}."
        )
        yield Note("other_rows", text, advice="Save each row's row_hash with its reply.", serious=True)


def _unscored(asked: Sequence[Outcome]) -> Iterator[Note]:
    statuses = grouped(asked, lambda outcome: outcome.status)
    for status, meaning in MEANINGS.items():
        if rows := statuses.get(status):
            where = named_lengths(outcome.length for outcome in rows)
            text = f"Not scored: {len(rows):,} {status.replace('_', ' ')} ({meaning}), at {where}."
            example = usual_fault(rows)
            said = f"{example.id}: {cut_short(example.fault or '', _ERROR_CHARACTERS)}"
            examples = () if example.fault == meaning else (said,)
            advice = CUT_OFF_CURE if status == "cut_off" else None
            yield Note(status, text, examples=examples, advice=advice, serious=_weighs(rows, asked))


def usual_fault(unscored: Sequence[Outcome]) -> Outcome:
    """The first of the rows with the most common fault."""
    counts = Counter(outcome.fault for outcome in unscored)
    return max(unscored, key=lambda outcome: counts[outcome.fault])


def _budget(asked: Sequence[Outcome]) -> Iterator[Note]:
    ended = [outcome for outcome in asked if outcome.score is not None and outcome.ended_on_budget]
    if not ended:
        return
    wrong = [outcome for outcome in ended if outcome.score != 1]
    text = (
        f"Ended on the budget, and scored as they stand: {counted(len(ended), 'row')}, "
        f"{len(wrong):,} of them not right."
    )
    advice = "If the model reasons first, raise the answer budget." if wrong else None
    yield Note("ended_on_budget", text, warning=bool(wrong), advice=advice, serious=_weighs(wrong, asked))


def _zeros(asked: Sequence[Outcome]) -> Iterator[Note]:
    zeros = [outcome for outcome in asked if outcome.score == 0]
    if held := [outcome for outcome in zeros if outcome.holds_gold]:
        text = f"Zeros that contain the gold: {len(held):,} of {len(zeros):,}."
        advice = "A hedge or a denial earns nothing: check that they are such."
        step = max(1, len(held) // _ZEROS_SHOWN)
        shown = held[::step][:_ZEROS_SHOWN]
        yield Note("zeros_with_gold", text, examples=tuple(map(_quoted, shown)), advice=advice)
    if empty := sum(1 for outcome in zeros if not (outcome.response or "").strip()):
        yield Note("empty", f"Empty replies, scored as wrong: {empty:,}.")


def _raw_replies(asked: Sequence[Outcome]) -> Iterator[Note]:
    """Replies that were saved as the model's library gave them, and had to be mended to be read."""
    signs = [outcome.signs for outcome in asked if outcome.signs]
    if echoed := sum(each.echoed for each in signs):
        text = f"Replies that echo the prompt: {echoed:,}. Only what follows the echo was scored."
        yield Note("echo", text, advice="Decode only the new tokens.")
    if undecoded := sum(each.undecoded for each in signs):
        text = f"Replies of undecoded tokens: {undecoded:,}. Each Ġ or ▁ in them was read as a space."
        yield Note("undecoded", text, advice="Join tokens with the tokenizer's `decode`.")
    if count := unmarked(asked):
        text = f"Replies with no marked answer, read as free text: {count:,} of {len(signs):,}."
        yield Note("unmarked", text, warning=False)


def _quoted(outcome: Outcome) -> str:
    reply = " ".join((outcome.response or "").split())
    if len(reply) > _QUOTED_CHARACTERS:
        half = _QUOTED_CHARACTERS // 2
        reply = f"{reply[:half]} … {reply[-half:]}"
    return f"{outcome.id}: {reply!r}"


def _coverage(results: Scored) -> Iterator[Note]:
    run = {outcome.config for outcome in results.outcomes if outcome.has_prediction}
    absent = {row.config: row for row in results.chosen_rows if row.config not in run}
    if absent:
        text = f"Not run: {counted(len(absent), 'config')} ({some_of(list(absent), 3)})."
        tasks = list(by_task(absent.values()))
        lengths = by_length(absent.values())
        if results.tasks.keys().isdisjoint(tasks):
            text = f"Not run: {counted(len(tasks), 'task')} ({some_of(tasks, 6)})."
        elif results.lengths.keys().isdisjoint(lengths):
            text = f"Not run: {counted(len(lengths), 'length')} ({named_lengths(lengths)})."
        leaves_partial = not results.lengths.keys().isdisjoint(lengths)
        yield Note("not_run", text, warning=leaves_partial, serious=leaves_partial)
    if results.not_asked:
        text = f"Not asked: {counted(results.not_asked, 'row')}, as the run had a limit, or was a check."
        yield Note("not_asked", text, warning=False)


def _file(results: Scored) -> Iterator[Note]:
    if results.duplicates:
        count = len(results.duplicates)
        yield Note(
            "duplicate", f"Left out: {count:,} duplicate (further replies to a row; the first counts)."
        )
    if results.unknown:
        count = len(results.unknown)
        example = cut_short(results.unknown[0], _QUOTED_CHARACTERS)
        yield Note("unknown", f"Left out: {count:,} unknown (no row has their ids, such as {example!r}).")
    if count := unverified(results.outcomes):
        text = f"Unverified: {count:,} (with no row_hash, they may be of another version)."
        yield Note("unverified", text, warning=False)
    if results.other_reader:
        yield Note("other_reader", results.other_reader, warning=False)
    if results.without_original:
        tasks = some_of(results.without_original, 20)
        text = f"No original has a rule for some or all rows of {tasks}. Those keep their own scorer."
        yield Note("own_scorer", text, warning=False)
    if results.epochs > 1:
        yield Note("epochs", f"A row's score is its mean over {results.epochs} epochs.", warning=False)
    served = sorted({outcome.server_model for outcome in results.outcomes if outcome.server_model})
    if served and served != [results.model]:
        yield Note("server_model", f"The server named its model {served[0]!r}.", warning=False)
