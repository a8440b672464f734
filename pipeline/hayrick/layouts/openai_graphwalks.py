"""OpenAI's Graphwalks: one table of prompts, each with an edge list and an operation."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from hayrick.layouts.base import Case, Fault, Layout, Reading, Record, Turns, Unread, last, list_of, text_of

# The first release said "with depth"; its gold is that of today's wording.
_OPERATION = re.compile(
    r"Find the parents of node (?P<child>\w+)\.|Perform a BFS from node (?P<start>\w+) "
    r"(?:and return only the nodes at exactly|with) depth (?P<depth>\d{1,9})[^.\n]*\."
)
_EDGE = re.compile(r"^(?P<source>\w+) -> (?P<target>\w+)(?=[ \r]*$)", re.MULTILINE)
_BUDGET = 16_384  # OpenAI states none. This is lm-eval's.
_SHORTER = 128 * 1024


class OpenaiGraphwalks(Layout):
    name = "openai-graphwalks"
    signs = ({"prompt", "answer_nodes"}, {"prompt", "answer", "problem_type"})
    variant = "imported_graphwalks"
    exports = ("graphwalks",)
    license = "mit"
    is_binned = True
    suffix = ".parquet"

    def case(self, record: Record, task: str | None) -> Case:
        text = text_of(record, "prompt")
        gold = list_of(record, "answer_nodes" if "answer_nodes" in record else "answer")
        return Case(
            turns=[("user", text)],
            task=task or text_of(record, "problem_type", "") or _problem_type(text),
            target=gold,
            answer=f"Final Answer: [{', '.join(gold)}]",
            scorer="graphwalks_original",
            max_new_tokens=_BUDGET,
        )

    def solve(self, turns: Turns, task: str, details: Mapping[str, Any]) -> Reading:
        text = turns[0][1]
        start = max(text.rfind("<end example>"), 0)
        asked = last(_OPERATION.finditer(text, start))
        edges = list(_EDGE.finditer(text, start))
        if not edges:
            raise Unread("it has no list of edges")
        context = (edges[0].start(), edges[-1].end())
        node = asked["child"] or asked["start"]
        if not any(node in edge.groups() for edge in edges):
            return Reading(asked[0], context, Fault("no_answer", f"the graph has no node {node}"))
        if asked["child"]:
            found = {e["source"]: e for e in edges if e["target"] == node and e["source"] != node}
        else:
            found = _level(edges, node, int(asked["depth"]))
        return Reading(asked[0], context, list(found), sorted(edge.span() for edge in found.values()))

    def path(self, row: Record) -> str:
        return "graphwalks_128k_and_shorter" if row["length"] <= _SHORTER else "graphwalks_256k_to_1mil"

    def record(self, row: Record) -> dict[str, Any]:
        return {
            "prompt": row["input"],
            "answer_nodes": row["target"],
            "prompt_chars": len(row["input"]),
            "problem_type": _problem_type(row["question"]),
        }

    def refusal(self, row: Record) -> str | None:
        if reason := super().refusal(row):
            return reason
        asks_for_line = row["variant"] == self.variant or "Final Answer:" in row["input"]
        return None if asks_for_line else "its scorer reads a line `Final Answer:`, which is not asked for"

    def hub_config(self, path: str) -> tuple[str, str]:
        return "default", "train"

    def check_files(self, paths: Mapping[str, str]) -> None:
        """Lengths and operations share a table, and its columns tell them apart."""


def _problem_type(text: str) -> str:
    return "bfs" if text.rfind("BFS from") > text.rfind("parents of") else "parents"


def _level(edges: Sequence[re.Match[str]], start: str, depth: int) -> dict[str, re.Match[str]]:
    """The nodes whose shortest distance from `start` is `depth`, each with an edge that reaches it."""
    leaving = defaultdict(list)
    for edge in edges:
        leaving[edge["source"]].append(edge)
    seen = {start}
    nodes = [start]
    level: dict[str, re.Match[str]] = {}
    for _ in range(min(depth, len(edges) + 1)):
        level = {e["target"]: e for node in nodes for e in leaving[node] if e["target"] not in seen}
        nodes = list(level)
        seen.update(nodes)
    return level
