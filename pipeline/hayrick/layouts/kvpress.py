"""RULER as kvpress reads it: one table for each length, with the context apart from the question."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from hayrick.layouts.base import Case, Record, details_of, list_of, number_of, text_of
from hayrick.layouts.ruler import Ruler, exported_gold, exported_task, ruler_case

_LABEL = "Question: "


class Kvpress(Ruler):
    name = "kvpress"
    signs = ({"context", "question", "answer"},)
    suffix = ".parquet"

    def task_in(self, path: Sequence[str]) -> None:
        return None

    def case(self, record: Record, task: str | None) -> Case:
        context = text_of(record, "context")
        case = ruler_case(
            context + text_of(record, "question"),
            text_of(record, "answer_prefix", ""),
            list_of(record, "answer"),
            text_of(record, "task", "") or task or "",
        )
        budget = number_of(record, "max_new_tokens") or case.max_new_tokens
        return replace(case, max_new_tokens=budget, details={"question_start": len(context)})

    def path(self, row: Record) -> str:
        return f"{row['length']}/test-00000-of-00001"

    def record(self, row: Record) -> dict[str, Any]:
        start = _question_start(row)
        return {
            "context": row["input"][:start],
            "question": row["input"][start:],
            "answer_prefix": row["answer_prefix"],
            "answer": exported_gold(row),
            "task": exported_task(row),
            "max_new_tokens": row["max_new_tokens"],
        }

    def hub_config(self, path: str) -> tuple[str, str]:
        return path.partition("/")[0], "test"

    def check_files(self, paths: Mapping[str, str]) -> None:
        """All tasks of a length share a table, and `task` tells them apart."""


def _question_start(row: Record) -> int:
    """Where the part begins that kvpress does not compress."""
    if (stated := details_of(row).get("question_start")) is not None:
        return int(stated)
    text: str = row["input"]
    end: int = row["context_end"]
    start = text.find(row["question"], end)
    if start < 0:  # The question stands before the haystack, or inside it.
        return end
    label = text.rfind(_LABEL, end, start)
    return start if label < 0 else label
