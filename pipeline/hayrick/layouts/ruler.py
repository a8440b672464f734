"""RULER's own layout, `LENGTH/TASK/validation.jsonl`, and the rows of lm-eval's generators."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar

from hayrick.dataset.checking import row_index
from hayrick.layouts import ruler_tasks
from hayrick.layouts.base import Case, Layout, Reading, Record, Turns, list_of, number_of, text_of

_BUDGETS = {"niah": 128, "vt": 30, "cwe": 120, "fwe": 50, "qa": 32}
_TASK = re.compile(rf"(?:{'|'.join(_BUDGETS)})(?:_\w+)?", re.ASCII)
_ANY_ANSWER = ("document_qa", "facts")


class Ruler(Layout):
    name = "ruler"
    signs: ClassVar[tuple[set[str], ...]] = ({"input", "outputs"},)
    variant = "imported_ruler"
    # Each asks for values that a right reply must spell out, and that it has no cause to name beside others.
    exports = (
        *("ruler_niah", "vt", "cwe", "fwe", "passkey", "lwm", "arize", "key_value", "uuid_chain"),
        *("lrt", "longchat", "association", *_ANY_ANSWER),
    )
    license = "apache-2.0"
    protocol = "RULER's budgets presume that a reply starts with `answer_prefix`, as under `run --prefill`."
    suffix = ".jsonl"

    def task_in(self, path: Sequence[str]) -> str | None:
        if path[0] in ("validation", "test") and path[1:] and not path[1][:1].isdecimal():
            return path[1]
        return next((part for part in path[:2] if _TASK.fullmatch(part)), None)

    def case(self, record: Record, task: str | None) -> Case:
        text = text_of(record, "input")
        prefix = text_of(record, "answer_prefix", "") or text_of(record, "gen_prefix", "")
        case = ruler_case(text, prefix, list_of(record, "outputs"), text_of(record, "task", "") or task or "")
        stated = (number_of(record, "length") or 0) - case.max_new_tokens  # RULER counts the budget in.
        return replace(case, window=number_of(record, "max_length"), stated_tokens=max(stated, 0) or None)

    def solve(self, turns: Turns, task: str, details: Mapping[str, Any]) -> Reading:
        return ruler_tasks.solve(turns[0][1], _is_qa(task))

    def refusal(self, row: Record) -> str | None:
        if _is_qa(row["task"]) and len(row["target"]) > 1:
            return "in a task named qa, its scorer takes any one of the values for all; rename the task"
        return super().refusal(row)

    def path(self, row: Record) -> str:
        return f"{row['length']}/{exported_task(row)}/validation"

    def record(self, row: Record) -> dict[str, Any]:
        prefix = row["answer_prefix"]
        # RULER joins the prefix to the prompt as it is.
        if prefix[:1].strip() and row["input"][-1:].strip():
            prefix = (" " if row["variant"] == self.variant else "\n") + prefix
        length = row["prompt_tokens"] + row["max_new_tokens"]
        return {
            "index": row_index(row),
            "input": row["input"],
            "outputs": exported_gold(row),
            "length": length,
            "length_w_model_temp": length,
            "answer_prefix": prefix,
        }


def ruler_case(text: str, prefix: str, gold: list[str], task: str) -> Case:
    """A row of RULER's, with the scorer and the budget of its kind of task."""
    kind = ruler_tasks.kind_of(text) or ("qa" if _is_qa(task) else None)
    # Scorers know QA by the task's name, which may be only that of a folder.
    if task and _is_qa(task) != (kind == "qa"):
        task = f"{kind}_{task}"
    target, aliases = (gold[:1], gold[1:]) if kind == "qa" else (gold, [])
    return Case(
        turns=[("user", text)],
        task=task or kind or "ruler",
        target=target,
        aliases=aliases,
        answer=", ".join(target),
        answer_prefix=prefix,
        scorer="ruler_qa_original" if kind == "qa" else "ruler_original",
        max_new_tokens=_BUDGETS[kind or "niah"],
    )


def exported_task(row: Record) -> str:
    """The task's name for a consumer, which takes any one answer for all only where that starts with qa."""
    return f"qa_{row['task']}" if row["variant"] in _ANY_ANSWER and not _is_qa(row["task"]) else row["task"]


def exported_gold(row: Record) -> list[str]:
    """Always a list: given a text, the consumers' scorer would look for each of its characters."""
    aliases = row["aliases"][0] if _is_qa(exported_task(row)) else []
    return [*row["target"], *aliases]


def _is_qa(task: str) -> bool:
    return task.split("_")[0] == "qa"
