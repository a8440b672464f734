"""Solving a row again from its text, and holding its other columns to the result."""

import json
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, pairwise

from hayrick.dataset.formats import Row
from hayrick.dataset.prompts import BREAK, flat_text, messages
from hayrick.engine.tolerances import Gauges, fit_faults
from hayrick.engine.turns import markup_tokens
from hayrick.errors import AuditError
from hayrick.recipe import Task
from hayrick.scoring import score
from hayrick.variants import Claim, Solution, Unsolvable
from hayrick.variants.given import Given


def audit(row: Row, task: Task, gauges: Gauges | None = None) -> None:
    """Raise an AuditError that names the row, unless its answer, needles, depth and length are right."""
    try:
        if isinstance(task.variant, Given):
            task.variant.check_row(row)
            return
        solution = _solve(row, task)
        fault = next(chain(_faults(row, solution, task), fit_faults(row, task, gauges or Gauges())), None)
    except Unsolvable as error:
        fault = str(error)
    if fault:
        raise AuditError(f"Row {row['id']} fails the audit: {fault}.")


def can_read(row: Row, task: Task) -> bool:
    """Whether the solver can read a row that an earlier release wrote. If it can, the gold must be right."""
    if isinstance(task.variant, Given):
        return False
    try:
        solution = _solve(row, task)
    except Unsolvable:
        return False
    if fault := next(_gold_faults(row, solution), None):
        raise AuditError(f"Row {row['id']} fails the audit: {fault}.")
    return True


def _solve(row: Row, task: Task) -> Solution:
    """What the variant finds in the row. It reads the text that it wrote, without what the task added."""
    opening = task.system + BREAK if task.system else ""
    if not row["input"].startswith(opening):
        raise Unsolvable("it lacks the task's system prompt")
    skipped = len(opening)
    text = row["input"][skipped:]
    if task.answer_line:
        text = task.answer_line.removed_from(text)
    if task.variant.checked_only:
        spans = [
            (needle["asked"], (needle["start"] - skipped, needle["end"] - skipped))
            for needle in row["needles"]
        ]
        claim = Claim(
            text=text,
            question=row["question"],
            target=row["target"],
            rivals=row["rivals"],
            details=json.loads(row["details"]),
            asked=[span for asked, span in spans if asked],
            unasked=[span for asked, span in spans if not asked],
        )
        solution = task.variant.check(claim)
    else:
        solution = task.variant.solve(text)
    if not skipped:
        return solution
    return replace(solution, needles=[(start + skipped, end + skipped) for start, end in solution.needles])


def _gold_faults(row: Row, solution: Solution) -> Iterator[str]:
    arrange = list if solution.ordered else sorted
    if arrange(solution.target) != arrange(row["target"]):
        yield f"`solve` finds that its text gives {list(solution.target)}, but its target is {row['target']}"


def _faults(row: Row, solution: Solution, task: Task) -> Iterator[str]:
    yield from _gold_faults(row, solution)
    yield from _needle_faults(row, solution)
    if score(row, row["answer"]) != 1:
        yield f"its answer {row['answer']!r} does not score 1"
    text = row["input"]
    question = row["question"]
    if question not in text[row["context_end"] :] and question not in text:
        yield "its question is not in its input"
    turns = messages(row)
    if flat_text(turns) != text or turns[-1]["role"] != "user":
        yield "its messages are not its input"
    if row["length"] and row["prompt_tokens"] + markup_tokens(len(turns)) > task.budget(row["length"]):
        yield f"its {row['prompt_tokens']} tokens and the reserve do not fit in {row['length']}"
    if not 0 < row["max_new_tokens"] <= task.reserve:
        yield "its answer budget does not fit in the reserve"


def _needle_faults(row: Row, solution: Solution) -> Iterator[str]:
    listed = [(needle["start"], needle["end"]) for needle in row["needles"]]
    bounds = [0, row["context_start"], *(end for span in listed for end in span), row["context_end"]]
    if any(low > high for low, high in pairwise([*bounds, len(row["input"])])):
        yield "its needles overlap, or lie outside the haystack"
    if (
        listed
        and row["target"]
        and row["scorer"] != "absent"
        and not any(needle["asked"] for needle in row["needles"])
    ):
        yield "none of its needles is one that the answer needs"
    found = set(solution.needles)
    for start, end in sorted(found.difference(listed)):
        yield f"it holds a needle that it does not list: {row['input'][start:end]!r}"
    for needle, span in zip(row["needles"], listed, strict=True):
        if (needle["asked"] or solution.complete) and span not in found:
            yield f"no needle stands at characters {span[0]} to {span[1]}"
