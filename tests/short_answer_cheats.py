"""Replies that do not do the task, for the variants whose answer is one short text."""

from collections import Counter
from statistics import fmean

from hayrick import score
from support import context_of


def mean_score(rows, reply):
    return fmean(score(row, reply(row)) for row in rows)


def best_constant(rows):
    ((answer, _),) = Counter(row["answer"] for row in rows).most_common(1)
    return mean_score(rows, lambda row: answer)


def last_twentieth(row):
    return row["input"][-len(row["input"]) // 20 :]


def candidates(row, text=None):
    """The gold and the rivals that the haystack, or a part of it, holds, in its order."""
    text = context_of(row) if text is None else text
    return sorted((name for name in (row["answer"], *row["rivals"]) if name in text), key=text.index)


COPIES = {
    "the question": lambda row: row["question"],
    "the prompt": lambda row: row["input"],
    "the prompt, until the budget ends": lambda row: row["input"][:800],
    "the haystack": context_of,
    "the last twentieth": last_twentieth,
}
