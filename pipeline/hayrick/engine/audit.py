"""Solving a row again from its text, and holding its other columns to the result."""

from collections.abc import Iterator
from itertools import chain, pairwise

from hayrick.dataset.formats import Row
from hayrick.engine.tolerances import Gauges, fit_faults
from hayrick.errors import AuditError
from hayrick.recipe import Task
from hayrick.scoring import score
from hayrick.variants import Solution, Unsolvable


def audit(row: Row, task: Task, gauges: Gauges | None = None) -> None:
    """Raise an AuditError that names the row, unless its answer, needles, depth and length are right."""
    try:
        solution = task.variant.solve(row["input"])
        fault = next(chain(_faults(row, solution, task), fit_faults(row, task, gauges or Gauges())), None)
    except Unsolvable as error:
        fault = str(error)
    if fault:
        raise AuditError(f"Row {row['id']} fails the audit: {fault}.")


def _faults(row: Row, solution: Solution, task: Task) -> Iterator[str]:
    arrange = list if solution.ordered else sorted
    if arrange(solution.target) != arrange(row["target"]):
        yield f"`solve` finds that its text gives {list(solution.target)}, but its target is {row['target']}"
    yield from _needle_faults(row, solution)
    if score(row, row["answer"]) != 1:
        yield f"its answer {row['answer']!r} does not score 1"
    text = row["input"]
    question = row["question"]
    if question not in text[row["context_end"] :] and question not in text:
        yield "its question is not in its input"
    if row["length"] and row["prompt_tokens"] + task.reserve > row["length"]:
        yield f"its {row['prompt_tokens']} tokens and the reserve do not fit in {row['length']}"
    if not 0 < row["max_new_tokens"] <= task.reserve:
        yield "its answer budget does not fit in the reserve"


def _needle_faults(row: Row, solution: Solution) -> Iterator[str]:
    listed = [(needle["start"], needle["end"]) for needle in row["needles"]]
    bounds = [0, row["context_start"], *(end for span in listed for end in span), row["context_end"]]
    if any(low > high for low, high in pairwise([*bounds, len(row["input"])])):
        yield "its needles overlap, or lie outside the haystack"
    if listed and row["scorer"] != "absent" and not any(needle["asked"] for needle in row["needles"]):
        yield "none of its needles is one that the answer needs"
    found = set(solution.needles)
    for start, end in sorted(found.difference(listed)):
        yield f"it holds a needle that it does not list: {row['input'][start:end]!r}"
    for needle, span in zip(row["needles"], listed, strict=True):
        if (needle["asked"] or solution.complete) and span not in found:
            yield f"no needle stands at characters {span[0]} to {span[1]}"
