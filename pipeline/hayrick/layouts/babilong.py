"""BABILong's layout: a config for each length and a split for each task, with no instruction."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from hayrick.layouts.base import Case, Fault, Layout, Reading, Record, Turns, Unread, details_of, text_of
from hayrick.recipe import length_name
from hayrick.variants.babi import solver
from hayrick.variants.babi.solver.grammar import grammar_of
from hayrick.variants.babi.solver.tasks import TASKS
from hayrick.variants.base import Span, Unsolvable

_OPENING = "<context>\n"
_CLOSING = "\n</context>\n\nQuestion: "
_TASK = re.compile(r"(?<![a-z0-9])qa(20|1[0-9]|[1-9])(?![0-9])")
_BUDGET = 20
_LISTS = 8  # The task whose gold is a set.


class Babilong(Layout):
    name = "babilong"
    signs = ({"input", "question", "target"},)
    variant = "imported_babilong"
    exports = ("babilong",)
    license = "apache-2.0"
    protocol = "BABILong's files hold no instruction, so the prompts are those that it gives to base models."
    suffix = ".parquet"

    def task_in(self, path: Sequence[str]) -> str | None:
        return next((found[0] for part in path if (found := _TASK.search(part))), None)

    def case(self, record: Record, task: str | None) -> Case:
        context = text_of(record, "input")
        question = text_of(record, "question")
        gold = text_of(record, "target")
        named = _TASK.search(text_of(record, "task", "")) or _TASK.search(task or "")
        qa = int(named[1]) if named else _likeliest_task(context, question.strip())
        return Case(
            turns=[("user", _OPENING + context + _CLOSING + question.rstrip())],
            task=f"qa{qa}",
            target=gold.split(",") if qa == _LISTS else [gold],
            answer=gold,
            scorer="babilong_original",
            max_new_tokens=_BUDGET,
            details={"qa": qa, "source_question": question},
        )

    def solve(self, turns: Turns, task: str, details: Mapping[str, Any]) -> Reading:
        text = turns[0][1]
        qa = details["qa"]
        context = self.context_of(text, 0)
        question = text[context[1] + len(_CLOSING) :].strip()
        if not grammar_of(qa, False).read_question(question):
            raise Unread(f"its question is not one of qa{qa}'s")
        # The books name the story's people too, so the facts are solved without them.
        facts = _facts(qa, text, context)
        story = " ".join(text[start:end] for start, end in facts)
        try:
            answer = solver.solve(qa, story, question).answer
        except solver.Conflict as error:
            return Reading(question, context, Fault("several_answers", str(error)))
        except Unsolvable as error:
            return Reading(question, context, Fault("no_answer", str(error)))
        return Reading(question, context, answer, facts)

    def context_of(self, text: str, question_start: int) -> Span:
        return len(_OPENING), text.rindex(_CLOSING)

    def path(self, row: Record) -> str:
        length = length_name(row["length"]) if row["length"] else "0k"
        return f"{length}/qa{details_of(row)['qa']}-00000-of-00001"

    def record(self, row: Record) -> dict[str, Any]:
        return {
            "input": row["input"][row["context_start"] : row["context_end"]],
            "question": details_of(row).get("source_question", row["question"]),
            "target": ",".join(row["target"]),
        }

    def hub_config(self, path: str) -> tuple[str, str]:
        length, _, file = path.partition("/")
        return length, file.partition("-")[0]


def _facts(qa: int, text: str, context: Span) -> list[Span]:
    grammar = grammar_of(qa, False)
    spans = [match.span() for match in grammar.statement.finditer(text, *context)]
    if grammar.sequel:
        spans += [match.span(1) for match in grammar.sequel.finditer(text, *context)]
    return sorted(spans)


def _likeliest_task(text: str, question: str) -> int:
    """For a file that names no task: of those that ask this question, the one that reads most of the text."""
    asking = [qa for qa in TASKS if grammar_of(qa, False).read_question(question)]
    read = {qa: sum(end - start for start, end in _facts(qa, text, (0, len(text)))) for qa in asking}
    if not read:
        raise Unread("its question is none of bAbI's, and its file names no task such as qa1")
    return max(read, key=read.__getitem__)
