"""What a reader must know before quoting a model's figures, in plain words."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from hayrick.phrases import counted, cut_short, some_of
from hayrick.predictions.prediction import MEANINGS
from hayrick.recipe import length_name
from hayrick.results.outcome import Outcome, attempted, by_length, grouped, unverified
from hayrick.results.scored import Scored

_ZEROS_SHOWN = 3
_QUOTED_CHARACTERS = 70
_ERROR_CHARACTERS = 160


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


def notes_on(results: Scored) -> list[Note]:
    """The notes on a model's results, warnings first."""
    asked = attempted(results.outcomes)
    notes = [
        *_unscored(asked),
        *_budget(asked),
        *_zeros(asked),
        *_raw_replies(asked),
        *_coverage(results, asked),
        *_file(results),
    ]
    return sorted(notes, key=lambda note: not note.warning)


def named_lengths(lengths: Iterable[int]) -> str:
    """As in `4k, 8k, 16k`."""
    return some_of([length_name(length) for length in sorted(set(lengths))], 8)


def _unscored(asked: Sequence[Outcome]) -> Iterator[Note]:
    statuses = grouped(asked, lambda outcome: outcome.status)
    for status, meaning in MEANINGS.items():
        if rows := statuses.get(status):
            where = named_lengths(outcome.length for outcome in rows)
            text = f"Not scored: {len(rows):,} {status.replace('_', ' ')} ({meaning}), at {where}."
            faults = Counter(outcome.fault for outcome in rows)
            example = max(rows, key=lambda outcome: faults[outcome.fault])
            if example.fault and example.fault != meaning:
                said = f"{example.id}: {cut_short(example.fault, _ERROR_CHARACTERS)}"
                yield Note(status, text, examples=(said,))
            else:
                yield Note(status, text)


def _budget(asked: Sequence[Outcome]) -> Iterator[Note]:
    scored = [outcome for outcome in asked if outcome.score is not None]
    ended = [outcome for outcome in scored if outcome.ended_on_budget]
    if not ended:
        return
    wrong = sum(1 for outcome in ended if outcome.score != 1)
    text = (
        f"Ended on the budget, and scored as they stand: {counted(len(ended), 'row')}, "
        f"{wrong:,} of them not right."
    )
    if len(ended) > len(scored) / 2:
        text += " If the model reasons first, these are scores of its reasoning: raise the answer budget."
        yield Note("ended_on_budget", text)
    elif wrong:
        yield Note("ended_on_budget", text, advice="A larger budget would tell slow from wrong.")
    else:
        yield Note("ended_on_budget", text, warning=False)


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


def _quoted(outcome: Outcome) -> str:
    reply = " ".join((outcome.response or "").split())
    if len(reply) > _QUOTED_CHARACTERS:
        half = _QUOTED_CHARACTERS // 2
        reply = f"{reply[:half]} … {reply[-half:]}"
    return f"{outcome.id}: {reply!r}"


def _coverage(results: Scored, asked: Sequence[Outcome]) -> Iterator[Note]:
    scored = by_length(outcome for outcome in asked if outcome.score is not None)
    if len({frozenset(outcome.task for outcome in rows) for rows in scored.values()}) > 1:
        text = "Not every task has a score at every length, so the lengths' means are of different tasks."
        yield Note("uneven_tasks", text)
    run = {(outcome.task, outcome.length) for outcome in asked}
    absent = [f"{c.task}-{length_name(c.length)}" for c in results.grid if (c.task, c.length) not in run]
    if absent:
        text = f"Not run: {counted(len(absent), 'config')} ({some_of(absent, 3)})."
        yield Note("not_run", text, warning=False)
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
    if results.epochs > 1:
        text = f"A row's score is its mean over {results.epochs} epochs."
        if results.unscored_epochs:
            text += f" Replies with no score, left out of those means: {results.unscored_epochs:,}."
        yield Note("epochs", text, warning=results.unscored_epochs > 0)
    served = sorted({outcome.server_model for outcome in results.outcomes if outcome.server_model})
    if served and served != [results.model]:
        text = f"The server named its model {some_of([repr(name) for name in served], 3)}."
        yield Note("server_model", text, warning=len(served) > 1)
