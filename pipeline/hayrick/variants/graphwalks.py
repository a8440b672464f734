"""Graphwalks: the edges of a random graph, and a search or a look-up to carry out on it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from hayrick.variants import (
    Cell,
    Draft,
    Growing,
    Guesses,
    Items,
    Line,
    Locate,
    Needle,
    Pool,
    Prompt,
    Shown,
    Solution,
    Span,
    Unsolvable,
    Variant,
    origins,
    template,
)
from hayrick.variants.toolkit import (
    DIGITS,
    WORD,
    Ints,
    Share,
    fill,
    fill_around,
    find_all,
    read_question,
    the_one,
)

EDGE = "{source} -> {target}"
BFS = (
    "Perform a BFS from node {node} and return only the nodes at exactly depth {hops} "
    "(not nodes at intermediate depths)."
)
PARENTS = "Find the parents of node {node}."
END_OF_EXAMPLE = "<end example>"
PROMPT = f"""\
A directed graph follows, one edge to a line, and then an operation. In a breadth-first search (BFS), a \
node's depth is its shortest distance from the start, along the arrows. A node's parents are the other \
nodes that have an edge to it.

<begin example>
ab -> cd
ab -> ef
cd -> ef
ef -> gh
The nodes at depth 2 from ab: [gh]
The parents of ef: [ab, cd]
The parents of ab: []
{END_OF_EXAMPLE}

Here is the graph to operate on:
The graph has the following edges:
{{context}}


Operation:
{{question}}

End your reply with a line that lists the nodes, with empty brackets if there are none:
Final Answer: [node1, node2]"""

_FEWEST_IDS = 2**14
_WORDS_OF_AN_EDGE = 3
_TOKENS_PER_ID = 11
_NO_VISITED_SET = "following the edges with no record of the nodes visited"

_Asked = tuple[int, list[int]]
"""A node, and the nodes that answer the question about it."""


def _node_id(number: int) -> str:
    """Ten hex digits that look random. Each step can be undone, so different numbers give different ids."""
    bits = (number + 1) * 0x9E3779B97F % 2**40
    bits = (bits ^ bits >> 20) * 0xBF58476D1D % 2**40
    return f"{bits ^ bits >> 20:010x}"


def _node_ids(nodes: int) -> Pool:
    """Ids for so many nodes. Rows draw on one pool, so that each id is counted once."""
    return Pool("node ids", max(_FEWEST_IDS, 1 << nodes.bit_length()), _node_id, shared=True)


@dataclass(frozen=True)
class _Graph:
    """Nodes are numbers here. `sources` and `targets` are the ends of the edges, in the text's order."""

    nodes: int
    sources: Ints
    targets: Ints

    def parents(self, node: int) -> list[int]:
        return sorted(set(self.sources[self.targets == node].tolist()) - {node})

    def level(self, node: int, hops: int) -> list[int]:
        """The nodes whose shortest distance from `node` is `hops`."""
        distances = np.full(self.nodes, -1, dtype=np.int8)
        distances[node] = 0
        for distance in range(hops):
            reached = self.targets.compress((distances == distance).take(self.sources))
            distances[reached[distances[reached] < 0]] = distance + 1
        return np.flatnonzero(distances == hops).tolist()


class Graphwalks(Variant):
    """`bfs` asks for the nodes whose shortest distance from a node is `hops`, and `parents` for the other
    nodes with an edge to it. A row's `needles` are the edges of the first step, and `details.empty` marks
    an empty answer.
    """

    name = "graphwalks"
    summary = "List a node's parents, or the nodes at some distance from it, in a long list of edges."
    scorers = ("node_list",)
    origin = origins.GRAPHWALKS
    has_depth = False
    newest_revision = 2
    takes_answer_line = False
    partial_credit = (_NO_VISITED_SET,)

    operation: Literal["bfs", "parents"] = "bfs"
    """What is asked for: the nodes at a distance from a node (bfs), or those with an edge to it (parents)."""
    hops: int = Field(2, ge=1, le=12)
    """The distance that bfs asks for."""
    degree: int = Field(3, ge=1, le=16)
    """How many edges leave each node."""
    clique: int = Field(1, ge=1, le=16)
    """For bfs: the nodes form groups of this size, in which each has an edge to each other one. The rest of
    a node's edges lead anywhere. Above 1, every search comes back to nodes that it has visited."""
    order: Literal["shuffled", "grouped"] = "shuffled"
    """With grouped, the edges that leave a node stand together, as in the original."""
    empty: Share = 0
    """The share of rows whose answer is the empty list."""
    most_nodes: int = Field(16, ge=1, le=4096)
    """The largest answer. Each of its nodes adds 11 tokens to the default `reserve`."""
    questions_per_context: int = Field(1, ge=1, le=256)
    """How many rows in a run ask about one graph."""
    bfs_question: Annotated[Line, template("node", "hops")] = BFS
    parents_question: Annotated[Line, template("node")] = PARENTS
    prompt: Prompt = PROMPT
    answer_prefix: Line = "Final Answer:"
    """The label of the line that the prompt asks for."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.clique > 1 and (self.operation != "bfs" or self.hops < 2 or self.clique > self.degree):
            raise ValueError(
                "a `clique` above 1 needs bfs, `hops` above 1 and a `degree` of that size or more"
            )
        if self._usual_nodes > self.most_nodes:
            raise ValueError(
                f"an answer would have about {self._usual_nodes:,} nodes, and `most_nodes` is "
                f"{self.most_nodes}; raise that, or lower `degree` or `hops`"
            )
        if re.search(r"\{context\}.", self.prompt):
            raise ValueError("`prompt` needs a line break after {context}, where the last edge's line ends")
        return self

    @property
    def _usual_nodes(self) -> int:
        if self.operation == "parents":
            return self.degree
        mates = self.clique - 1
        # Only a node that is reached from outside its group leads to new nodes inside it.
        outside, inside = 1, 0
        for _ in range(self.hops):
            outside, inside = (self.degree - mates) * (outside + inside), mates * outside
        return outside + inside

    @property
    def purpose(self) -> str:
        if self.operation == "bfs":
            return f"The nodes at distance {self.hops} from a node"
        return "The nodes with an edge to a node"

    @property
    def shortcut(self) -> str | None:
        if self.operation == "bfs" and self.hops > 1 and self.clique == 1:
            return "In a large random graph a search seldom meets a node twice, so it needs no visited set."
        return None

    @property
    def default_reserve(self) -> int:
        return 160 + _TOKENS_PER_ID * self.most_nodes

    def draft(self, cell: Cell) -> Growing:
        names = _node_ids(cell.length // (self.degree * _WORDS_OF_AN_EDGE))
        rows = [replace(cell, index=cell.index + place) for place in range(self.rows_per_draft)]
        empty_rows = [row.among(self.empty, "empty") for row in rows]
        edge_orders = cell.haystack_orders("edges")
        node_orders = cell.haystack_orders("starts")

        def at_size(edges: int, _locate: Locate) -> Draft:
            graph, dead_ends = self._graph(cell, edges)
            if self.order == "shuffled":
                order = edge_orders.of(edges)
                graph = _Graph(graph.nodes, graph.sources[order], graph.targets[order])
            starts = self._starts(graph, node_orders.of(graph.nodes), dead_ends)
            unused = ((node, self._answer(graph, node)) for node in dead_ends[:: self.clique])
            asked = [next(unused if is_empty else starts) for is_empty in empty_rows]
            ids = cell.haystack_rng("ids").distinct(names.size, graph.nodes)
            return Draft.sharing(self._drafts(graph, asked, names, ids))

        # There must be a node for each question, and room for a search to go its distance.
        room = self.hops if self.operation == "bfs" else 1
        fewest_nodes = self.rows_per_draft * (2 if self.empty else 1) + room + 2
        most_nodes = names.size - (self.rows_per_draft + 1) * self.clique
        return Growing(at_size, fewest_nodes * self.clique * self.degree, most_nodes * self.degree)

    def _graph(self, cell: Cell, edges: int) -> tuple[_Graph, range]:
        """A graph of so many edges, and the nodes in it that are made to have an empty answer.

        Those are there whether or not they are asked about, or they would give the answer away.
        """
        dead_ends = range(self.rows_per_draft * self.clique if self.empty else 0)
        slots = np.arange(edges + len(dead_ends) * self.degree)
        if self.operation == "bfs":
            # A search finds no way out of the dead ends' groups.
            slots = slots[(slots >= len(dead_ends) * self.degree) | (slots % self.degree < self.clique - 1)]
        sources, turns = np.divmod(slots[:edges], self.degree)
        nodes = (int(sources[-1]) // self.clique + 1) * self.clique
        lowest = len(dead_ends) if self.operation == "parents" else 0
        # Folding, unlike a remainder, moves few edges when a node is added, so the tokens grow steadily.
        span = 1 << (nodes - lowest).bit_length()
        anywhere = cell.haystack_rng("targets").integers(span, edges)
        anywhere -= (anywhere >= nodes - lowest) * (span // 2)
        mates = sources - sources % self.clique + (sources + 1 + turns) % self.clique
        return _Graph(nodes, sources, np.where(turns < self.clique - 1, mates, anywhere + lowest)), dead_ends

    def _answer(self, graph: _Graph, node: int) -> list[int]:
        return graph.level(node, self.hops) if self.operation == "bfs" else graph.parents(node)

    def _starts(self, graph: _Graph, order: Ints, dead_ends: range) -> Iterator[_Asked]:
        """The nodes to ask about, in that order. Those with no answer or too large a one come last."""
        unfit = []

        def fit() -> Iterator[_Asked]:
            for node in map(int, order[order >= len(dead_ends)]):
                answer = self._answer(graph, node)
                if 0 < len(answer) <= self.most_nodes:
                    yield node, answer
                else:
                    unfit.append((node, answer))

        return chain(fit(), unfit)

    def _drafts(self, graph: _Graph, asked: list[_Asked], names: Pool, ids: Ints) -> Iterator[Draft]:
        """A draft for each asked node. Its needles are the edges of the operation's first step."""

        def name(node: int) -> str:
            return names.render(int(ids[node]))

        near_ends = graph.sources if self.operation == "bfs" else graph.targets
        is_asked = np.zeros(graph.nodes, dtype=bool)
        is_asked[[node for node, _ in asked]] = True
        marked = is_asked[near_ends]
        places = np.flatnonzero(marked).tolist()
        lines = [fill(EDGE, source=name(graph.sources[at]), target=name(graph.targets[at])) for at in places]
        columns = {
            "source": (names, ids.take(graph.sources[~marked])),
            "target": (names, ids.take(graph.targets[~marked])),
        }
        haystack = Items(EDGE, len(marked) - len(places), columns, loose=True)
        owners = near_ends[places].tolist()
        wording = self.bfs_question if self.operation == "bfs" else self.parents_question
        for node, answer in asked:
            gold = sorted(map(name, answer))
            question = fill(wording, node=name(node), hops=self.hops)
            yield Draft(
                frame=fill_around(self.prompt, "context", question=question),
                haystack=haystack,
                needles=[
                    Needle(lines[turn], asked=owners[turn] == node, gap=place - turn)
                    for turn, place in enumerate(places)
                ],
                question=question,
                answer_prefix=self.answer_prefix,
                target=gold,
                answer=f"{self.answer_prefix} [{', '.join(gold)}]",
                scorer="node_list",
                details={"node": name(node), "nodes": graph.nodes, "edges": len(marked), "empty": not gold},
            )

    def shortcuts(self, row: Shown) -> dict[str, Guesses]:
        if self.operation == "parents" or self.hops == 1:
            return {}
        edges = _read_edges(row.text[slice(*row.context)])
        reached = {read_question(self.bfs_question, row.question, node=WORD, hops=DIGITS)["node"]}
        for _ in range(self.hops):
            reached = edges.children(reached)
        return {_NO_VISITED_SET: [sorted(reached)]}

    def solve(self, text: str) -> Solution:
        opening = max(text.find(END_OF_EXAMPLE), 0)
        shift, graph_end = _find_graph(text, opening)
        edges = _read_edges(text[shift:graph_end])
        wording = text[opening:shift] + text[graph_end:]
        operations = [
            *find_all(self.bfs_question, wording, node=WORD, hops=DIGITS),
            *find_all(self.parents_question, wording, node=WORD),
        ]
        # A prompt may ask both before and after the graph.
        operation = the_one({match[0]: match for match in operations}.values(), "the operation")
        node = operation["node"]
        if "hops" in operation.groupdict():
            found = edges.search(node, int(operation["hops"]))
            spans = edges.leaving(node)
        else:
            spans = edges.reaching(node)
            found = {edges.text[start:end].partition(" ")[0] for start, end in spans} - {node}
        needles = [(start + shift, end + shift) for start, end in spans]
        return Solution(sorted(found), needles, ordered=False, complete=False)


_EDGE_THAT_ENDS_A_LINE = re.compile(rf"{WORD.pattern} -> {WORD.pattern}$", re.MULTILINE)
_BROKEN_EDGE = re.compile(rf"\n{WORD.pattern} ->")
_MISSHAPEN = "the graph is not one paragraph with an edge on each line"


def _find_graph(text: str, opening: int) -> Span:
    """From the first edge after `opening` to the last. A sentence of the prompt may quote an edge too."""
    first = _EDGE_THAT_ENDS_A_LINE.search(text, max(text.rfind("\n", 0, text.find(" -> ", opening)), opening))
    if not first:
        raise Unsolvable("there is no graph")
    last = first
    before = len(text)
    while (arrow := text.rfind(" -> ", first.end(), before)) >= 0:
        before = text.rfind("\n", 0, arrow) + 1
        if edge := _EDGE_THAT_ENDS_A_LINE.match(text, before):
            last = edge
            break
    lead_in = text[text.rfind("\n", 0, first.start()) + 1 : first.start()]
    if " -> " in lead_in or _BROKEN_EDGE.match(text, last.end()):
        raise Unsolvable(_MISSHAPEN)
    return first.start(), last.end()


class _WrittenEdges:
    """A paragraph with an edge on each line. A line is looked up by its first or last four characters."""

    def __init__(self, text: str) -> None:
        self.text = text
        codes = np.frombuffer(text.encode("ascii", "replace"), dtype=np.uint8)
        breaks = np.flatnonzero(codes == ord("\n"))
        self._starts = np.append(0, breaks + 1)
        self._ends = np.append(breaks, len(text))
        lines = len(self._starts)
        if (
            np.count_nonzero(codes == ord(">")) != lines
            or np.count_nonzero(codes == ord(" ")) != 2 * lines
            or (self._ends - self._starts).min() < len("a -> b")
        ):
            raise Unsolvable(_MISSHAPEN)
        fours = np.ndarray(len(codes) - 3, "<u4", codes, strides=1)  # Those from each offset, as one number.
        self._openings = fours[self._starts]
        self._endings = fours[self._ends - 4]

    def leaving(self, node: str) -> list[Span]:
        opening = f"{node} -> "
        return [
            span for span in self._lines(self._openings, opening[:4]) if self.text.startswith(opening, *span)
        ]

    def reaching(self, node: str) -> list[Span]:
        ending = f" -> {node}"
        return [span for span in self._lines(self._endings, ending[-4:]) if self.text.endswith(ending, *span)]

    def children(self, nodes: set[str]) -> set[str]:
        lines = (self.text[first:last] for node in nodes for first, last in self.leaving(node))
        return {line.rpartition(" ")[2] for line in lines}

    def search(self, start: str, depth: int) -> set[str]:
        visited = {start}
        frontier = {start}
        for _ in range(depth):
            frontier = self.children(frontier) - visited
            visited |= frontier
        return frontier

    def _lines(self, fours: Ints, wanted: str) -> Iterator[Span]:
        lines = np.flatnonzero(fours == int.from_bytes(wanted.encode("ascii", "replace"), "little"))
        return zip(self._starts[lines].tolist(), self._ends[lines].tolist(), strict=True)


_read_edges = lru_cache(maxsize=1)(_WrittenEdges)  # Rows that share a graph follow one another.
