"""Which rows the page shows, and how much of each, so that its size does not follow the dataset's."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, islice, zip_longest
from typing import Any, NamedTuple

from hayrick.dataset.folder import Dataset
from hayrick.phrases import counted
from hayrick.report.cells import Cell, Fault
from hayrick.report.wording import fault_of
from hayrick.results.outcome import Outcome, grouped

MOST_ROWS = 5000
MOST_PER_CELL = 50
MOST_CHARACTERS = 5_000_000
"""For all the rows and their replies. Only the first turn of each cell may take the page beyond it."""

_REPLY_CHARACTERS = (2000, 1000, 500, 250)
_MANY_CELLS = 600
_TURN_WITHOUT_DEPTHS = 5
_ROWS_PER_FAULT = 10
_GOLD_END = 40
_COUNT = re.compile(r"\d{1,3}")  # Such a gold stands in a needle only by chance.
_COLUMNS = ("id", "input", "question", "target", "needles", "context_start", "context_end")

Replies = dict[str, Outcome]
"""What became of one row, by model."""


class Excerpt(NamedTuple):
    """How much of a row is quoted."""

    needles: int
    margin: int
    """The characters on each side of a needle."""
    field: int
    """The characters of a needle, a question or a system prompt. The gold gets twice as many."""


_FULL = Excerpt(needles=8, margin=160, field=600)
_BRIEF = Excerpt(needles=6, margin=60, field=300)


@dataclass(frozen=True)
class Listing:
    """The rows that the page holds."""

    ids: dict[int, list[str]]
    """By the number of their cell."""
    samples: dict[str, dict[str, Any]]
    """By id: the row in brief, with a reply or None for each model."""
    reply_characters: int
    excerpt: Excerpt


def list_rows(
    dataset: Dataset, cells: Sequence[Cell], names: Sequence[str], faults: Sequence[Fault] = ()
) -> Listing:
    """Take some rows from every cell, and then more from every cell, for as long as there is room."""
    chosen = {cell.number: choose(cell) for cell in cells}
    turns = [_in_turns(chosen[cell.number], cell) for cell in cells]
    rounds = [list(chain.from_iterable(one)) for one in zip_longest(*turns, fillvalue=())]
    unscored = {row.id for fault in faults for row in fault.rows[:_ROWS_PER_FAULT]}
    rounds[0] += [row for cell in cells for row_id, row in answered_rows(cell).items() if row_id in unscored]
    totals = accumulate(map(len, rounds))
    rounds = rounds[: max(1, sum(1 for total in totals if total <= MOST_ROWS))]
    most = _reply_characters(rounds[0])
    excerpt = _BRIEF if len(cells) > _MANY_CELLS else _FULL
    texts = _read_rows(dataset, (_any(row) for one in rounds for row in one), excerpt)

    samples: dict[str, dict[str, Any]] = {}
    size = 0
    for one in rounds:
        more = {
            _any(row).id: texts[_any(row).id] | {"replies": [_reply(row.get(name), most) for name in names]}
            for row in one
        }
        size += len(json.dumps(more, ensure_ascii=False, separators=(",", ":")))
        if samples and size > MOST_CHARACTERS:
            break
        samples |= more
    ids = {n: [_any(row).id for row in rows if _any(row).id in samples] for n, rows in chosen.items()}
    return Listing(ids, samples, most, excerpt)


def answered_rows(cell: Cell) -> dict[str, Replies]:
    """By id, the cell's rows for which any model has a prediction."""
    rows: dict[str, Replies] = {}
    for name, share in cell.shares.items():
        for outcome in share.outcomes:
            if outcome.has_prediction:
                rows.setdefault(outcome.id, {})[name] = outcome
    return rows


def choose(cell: Cell) -> list[Replies]:
    """What a reader opens a cell for comes first: each model's wrong and unscored rows in turn."""
    rows = answered_rows(cell)
    queues = []
    for share in cell.shares.values():
        wrong = [o for o in share.outcomes if o.score is not None and o.score < 1]
        queues.append(sorted(wrong, key=lambda outcome: outcome.score or 0))
    for share in cell.shares.values():
        queues.append([o for o in share.outcomes if o.score is None and o.has_prediction])
    faults = [outcome.id for turn in zip_longest(*queues) for outcome in turn if outcome]
    return [rows[row_id] for row_id in islice(dict.fromkeys([*faults, *rows]), MOST_PER_CELL)]


def clipped(text: str, most: int) -> str:
    """The text's two ends, as a model that reasons gives its answer last."""
    if len(text) <= most:
        return text
    return f"{text[: most // 2]} [… {len(text) - most:,} characters …] {text[-most // 2 :]}"


def _any(row: Replies) -> Outcome:
    return next(iter(row.values()))


def _in_turns(rows: list[Replies], cell: Cell) -> list[list[Replies]]:
    """The rows that a cell adds in each round. One that stands for a whole length adds several."""
    step = 1 if cell.depth else _TURN_WITHOUT_DEPTHS
    # Whichever model's figure is opened, the first turn has a row that shows why it is not 100.
    first = max([step, *(1 + _first_miss(rows, name) for name in cell.shares)])
    return [rows[:first], *(rows[start : start + step] for start in range(first, len(rows), step))]


def _first_miss(rows: Sequence[Replies], name: str) -> int:
    """The place of the first row that the model did not get right; 0 if there is none."""
    return next((n for n, row in enumerate(rows) if name in row and row[name].score != 1), 0)


def _reply_characters(rows: Sequence[Replies]) -> int:
    """The longest cap under which these rows' replies take half of the page's room."""
    outcomes = [outcome for row in rows for outcome in row.values()]
    sizes = [len(text) for o in outcomes for text in (o.response, o.reasoning) if text]
    for most in _REPLY_CHARACTERS:
        if sum(min(size, most) for size in sizes) <= MOST_CHARACTERS / 2:
            break
    return most


def _reply(outcome: Outcome | None, most: int) -> dict[str, Any] | None:
    if outcome is None:
        return None
    reply: dict[str, Any] = {"score": outcome.score}
    if outcome.response is not None:
        reply["text"] = clipped(outcome.response, most)
    if outcome.reasoning:
        reply["reasoning"] = clipped(outcome.reasoning, most)
    if outcome.score is None:
        reply["status"] = outcome.status.replace("_", " ")
        reply["fault"] = fault_of(outcome)
    elif remarks := list(_remarks(outcome)):
        reply["remarks"] = remarks
    return reply


def _remarks(scored: Outcome) -> Iterator[str]:
    if scored.ended_on_budget:
        yield "ended on the budget"
    if scored.holds_gold:
        yield "contains the gold"
    if not scored.verified:
        yield "unverified"


def _read_rows(dataset: Dataset, outcomes: Iterable[Outcome], excerpt: Excerpt) -> dict[str, dict[str, Any]]:
    """The rows in brief, by id. They are streamed, and no `input` is kept."""
    columns = [*_COLUMNS, "messages"] if "messages" in dataset.manifest.row_format.types else _COLUMNS
    texts = {}
    for config, chosen in grouped(outcomes, lambda outcome: outcome.config).items():
        ids = {outcome.id for outcome in chosen}
        wanted = (row for row in dataset.rows(config, columns) if row["id"] in ids)
        for row in islice(wanted, len(ids)):
            texts[row["id"]] = in_brief(row, excerpt)
    return texts


def in_brief(row: Mapping[str, Any], excerpt: Excerpt) -> dict[str, Any]:
    """What the page shows of a row, apart from the replies."""
    with_gold, others = _evidence(row)
    needles = [*with_gold, *others]
    brief: dict[str, Any] = {
        "question": clipped(row["question"], excerpt.field),
        "gold": clipped(" | ".join(row["target"]), 2 * excerpt.field),
        "evidence": [_around(row, needle, excerpt) for needle in needles[: excerpt.needles]],
    }
    if with_gold and others:
        brief["withGold"] = len(with_gold)
    if not needles:
        brief["context"] = clipped(
            row["input"][row["context_start"] : row["context_end"]], 2 * excerpt.margin
        )
    if len(row["target"]) > 1:
        brief["goldItems"] = len(row["target"])
    if len(needles) > excerpt.needles:
        brief["moreNeedles"] = len(needles) - excerpt.needles
    turns = row.get("messages") or []
    if system := [turn["content"] for turn in turns if turn["role"] == "system"]:
        brief["system"] = clipped("\n\n".join(system), excerpt.field)
    if assistant := sum(1 for turn in turns if turn["role"] == "assistant"):
        total = counted(len(turns) - len(system), "turn")
        brief["turns"] = f"{total}, {assistant:,} of them the assistant's"
    return brief


def _evidence(row: Mapping[str, Any]) -> tuple[list[Mapping[str, Any]], list[Mapping[str, Any]]]:
    """The asked needles that hold the gold, and the other asked ones. A long gold is known by its end."""
    ends = [item[-_GOLD_END:].casefold() for item in row["target"] if not _COUNT.fullmatch(item)]
    with_gold: list[Mapping[str, Any]] = []
    others: list[Mapping[str, Any]] = []
    for needle in row["needles"]:
        if needle["asked"]:
            text = row["input"][needle["start"] : needle["end"]].casefold()
            (with_gold if any(end in text for end in ends) else others).append(needle)
    return with_gold, others


def _around(row: Mapping[str, Any], needle: Mapping[str, Any], excerpt: Excerpt) -> list[str]:
    """The text before a needle, the needle, and the text after it."""
    text, start, end = row["input"], needle["start"], needle["end"]
    first = max(row["context_start"], start - excerpt.margin)
    last = min(row["context_end"], end + excerpt.margin)
    return [
        ("… " if first > row["context_start"] else "") + text[first:start],
        clipped(text[start:end], excerpt.field),
        text[end:last] + (" …" if last < row["context_end"] else ""),
    ]
