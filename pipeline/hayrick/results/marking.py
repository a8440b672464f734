"""Scoring many replies at once, on every core where that pays."""

import multiprocessing
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from hayrick.scoring import holds_gold, score
from hayrick.scoring.registry import find_scorer
from hayrick.scoring.signs import Signs, signs_of
from hayrick.workers import worker_pool

Case = tuple[Mapping[str, Any], str]
"""A row and a reply."""
Mark = tuple[float, bool, Signs]
"""A score, whether it is 0 although the gold stands in the reply, and what else the reply shows."""

_WORTH_A_POOL = 40_000
_CASES_IN_A_JOB = 2_000

Known = dict[tuple[str, str], Mark]
"""The marks of one scorer, by row_hash and reply. Models often give a row the same reply."""


def mark_all(cases: Sequence[Case], scorer: str | None, known: Known) -> list[Mark]:
    """The mark of each case, in order. The new ones are added to `known`."""
    keys = [(row["row_hash"], reply) for row, reply in cases]
    new = {key: case for key, case in zip(keys, cases, strict=True) if key not in known}
    known.update(zip(new, _mark_each(list(new.values()), scorer), strict=True))
    return [known[key] for key in keys]


def _mark_each(cases: Sequence[Case], scorer: str | None) -> list[Mark]:
    mark_some = partial(_mark, scorer=scorer)
    if len(cases) < _WORTH_A_POOL or not _workers_can_score(cases, scorer):
        return mark_some(cases)
    jobs = [cases[start : start + _CASES_IN_A_JOB] for start in range(0, len(cases), _CASES_IN_A_JOB)]
    with worker_pool() as mapper:
        return [mark for marks in mapper(mark_some, jobs) for mark in marks]


def _workers_can_score(cases: Sequence[Case], scorer: str | None) -> bool:
    """A worker would not know a scorer that the user's script registered, and a daemon may start none."""
    names = {scorer} if scorer else {row["scorer"] for row, _ in cases}
    are_ours = all(find_scorer(name).function.__module__.startswith("hayrick.scoring.") for name in names)
    return are_ours and not multiprocessing.current_process().daemon


def _mark(cases: Sequence[Case], scorer: str | None) -> list[Mark]:
    marks = []
    for row, reply in cases:
        earned = score(row, reply, scorer)
        marks.append((earned, earned == 0 and holds_gold(row, reply), signs_of(row, reply)))
    return marks
