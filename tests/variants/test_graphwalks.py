import json
import re
from collections import Counter
from statistics import fmean

import pytest

from hayrick import HayrickError, RecipeError, score
from hayrick.dataset.prompts import prompt_parts
from hayrick.variants import Unsolvable
from hayrick.variants.graphwalks import BFS, Graphwalks
from support import context_of, make_recipe, make_rows

A, B, C, ASKED, WRONG = "0a1b2c3d4e", "1234567890", "ffee001122", "abcdef0123", "9999aaaa00"
ROW = {"scorer": "node_list", "target": [A, B, C], "question": f"Find the parents of node {ASKED}."}


def rows(**parameters):
    grid = {key: parameters.pop(key) for key in ("samples", "lengths") if key in parameters}
    return make_rows({"variant": "graphwalks", **parameters}, **grid)


def edges_of(row):
    return [tuple(line.split(" -> ")) for line in context_of(row).split("\n")]


def test_the_published_rows_are_solved_and_scored_alike(reference):
    lines = (reference / "graphwalks/responses.jsonl").read_text("utf-8").splitlines()
    assert len(lines) == 9
    for case in map(json.loads, lines):
        assert Graphwalks().solve(case["prompt"]).target == sorted(case["answer_nodes"])
        row = {"target": case["answer_nodes"]}
        assert score(row, case["response"], "graphwalks_original") == pytest.approx(case["f1"])
        assert (score(row, case["response"], "node_list") == 1) == (case["f1"] == 1)


@pytest.mark.parametrize(
    ("operation", "nodes"),
    [
        ("Find the parents of node a.", ["c"]),
        ("Find the parents of node e.", []),
        ("Perform a BFS from node a and return only the nodes at exactly depth 2 {}.", ["d"]),
        ("Perform a BFS from node a and return only the nodes at exactly depth 3 {}.", []),
    ],
)
def test_the_solver_takes_the_shortest_distance_and_leaves_the_node_out(operation, nodes):
    graph = "a -> a\na -> b\na -> c\nb -> c\nc -> a\nc -> d\nc -> d\ne -> b"
    question = operation.format("(not nodes at intermediate depths)")
    assert Graphwalks(operation="parents", hops=5).solve(f"{graph}\n\n{question}").target == nodes


def test_the_solver_tells_apart_nodes_that_begin_or_end_alike():
    graph = "node1 -> 1node\nnode12 -> 21node\nnode -> node1\nnode1 -> node"
    search = BFS.format(node="node1", hops=1)
    assert Graphwalks().solve(f"{graph}\n\n{search}").target == ["1node", "node"]
    assert Graphwalks().solve(f"{graph}\n\nFind the parents of node 1node.").target == ["node1"]


@pytest.mark.parametrize(
    "graph",
    ["a -> b\n\nc -> b", "a -> b c -> b", "a -> b\nremark\nc -> b", "a -> b\nc -> b x", "a -> b\nc ->"],
)
def test_a_graph_that_is_not_one_edge_to_a_line_is_unsolvable(graph):
    with pytest.raises(Unsolvable, match="an edge on each line"):
        Graphwalks().solve(f"{graph}\n\nFind the parents of node b.")


@pytest.mark.parametrize(
    "prompt",
    [
        "Edges: {context}\n\n{question}",
        "{context}\n{question}",
        "{context}\n\n{question} An edge a -> b leads from a to b.",
        "An edge a -> b leads from a to b.\n{question}\n{context}",
    ],
)
def test_the_prompt_may_lead_into_the_graph_or_quote_an_edge(prompt):
    plain, own = (
        make_rows({"variant": "graphwalks"} | keys, samples=1, lengths=[0])
        for keys in ({}, {"prompt": prompt})
    )
    assert own[0]["target"] == plain[0]["target"]


def test_a_prompt_that_goes_on_in_the_line_of_the_last_edge_is_refused():
    with pytest.raises(RecipeError, match="line break after"):
        rows(prompt="Edges: {context} (end)\n{question}")


def test_two_operations_are_unsolvable():
    with pytest.raises(Unsolvable, match="2 times"):
        Graphwalks().solve("a -> b\n\nFind the parents of node a. Find the parents of node b.")


def test_the_graph_has_its_degree_order_and_random_ids():
    one, other = rows(degree=4, order="grouped", samples=2, lengths=["4k"])
    sources = [source for source, _ in edges_of(one)]
    assert set(list(Counter(sources).values())[:-1]) == {4}
    assert sources == sorted(sources, key=sources.index)
    assert all(len({source[place] for source in sources}) > 8 for place in range(10))
    assert len(set(sources) & {source for source, _ in edges_of(other)}) < 3


@pytest.mark.parametrize("operation", ["bfs", "parents"])
def test_the_share_of_empty_answers_is_as_stated(operation):
    made = rows(operation=operation, empty=0.25, questions_per_context=8, samples=40, lengths=["2k"])
    assert sum(not row["target"] for row in made) in (9, 10, 11)
    assert all(json.loads(row["details"])["empty"] == (not row["target"]) for row in made)
    assert len({prompt_parts(row)[0] for row in made}) == 5
    assert len({row["question"] for row in made[:8]}) == 8


def test_with_cliques_a_search_without_a_visited_set_is_always_wrong():
    made = rows(clique=3, empty=0.25, questions_per_context=4, samples=16, lengths=["4k"])
    assert 3 <= sum(not row["target"] for row in made) <= 5
    for row in made:
        reached = {json.loads(row["details"])["node"]}
        for _ in range(2):
            reached = {target for source, target in edges_of(row) if source in reached}
        assert score(row, f"Final Answer: [{', '.join(reached)}]") <= 0.5


def test_answers_are_capped():
    assert {len(row["target"]) for row in rows(operation="parents", most_nodes=3, samples=20)} == {1, 2, 3}
    with pytest.raises(HayrickError, match="about 81 nodes"):
        make_recipe({"variant": "graphwalks", "hops": 4})


@pytest.mark.parametrize(("operation", "from_the_tail"), [("bfs", 0.02), ("parents", 0.09)])
def test_no_cheat_pays(operation, from_the_tail):
    made = rows(operation=operation, questions_per_context=10, samples=100, lengths=["4k"])

    def tail(row):
        lines = context_of(row).split("\n")
        text = "\n".join(lines[-len(lines) // 20 :]) + "\n\n" + row["question"]
        return str(Graphwalks().solve(text).target)

    cheats = [
        lambda row: "Final Answer: []",
        lambda row: made[0]["answer"] if row is not made[0] else "",
        lambda row: row["question"],
        lambda row: row["input"],
        lambda row: str([edges_of(row)[0][0]]),
        lambda row: str([edges_of(row)[-1][1]]),
        lambda row: str(sorted(set(re.findall(r"\w{10}", context_of(row))))),
    ]
    assert all(fmean(score(row, cheat(row)) for row in made) < 0.02 for cheat in cheats)
    assert fmean(score(row, tail(row)) for row in made) < from_the_tail


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        (f"Final Answer: [{C}, {A}, {B}]", 1),
        (
            f"<think>Final Answer: [{WRONG}]</think>**Final Answer:** [`{A}`, `{B}`, `{C}`]\n\nEnjoy!",
            1,
        ),
        (f'Level 1: [{WRONG}]\n\n### Final Answer\n\n```json\n[\n  "{A}",\n  "{B}",\n  "{C}"\n]\n```', 1),
        (f"$$\\boxed{{[\\text{{{A}}}, \\text{{{B}}}, \\text{{{C}}}]}}$$", 1),
        (f"- {WRONG} -> {A}\n\nThe parents of {ASKED} are {A}, {B} and {C}.", 1),
        (f"Final answer:\n- {A}\n- {B}\n- {C}", 1),
        (f"Final Answer: [{WRONG}]\nWait, I misread.\nFinal Answer: [{A}, {B}, {C}]", 1),
        (f" [{A}, {B}, {C}]\n\nOperation:\nFind the parents of node {A}.\nFinal Answer: [{WRONG}]", 1),
        (f"Final Answer: [{A}, {B}]", 2 / 3),
        (f"Final Answer: [{A}, {B}, {WRONG}]", 1 / 3),
        (f"Final Answer: [{A}, {B}, {C}] or [{WRONG}]", 0),
        (f"Either [{WRONG}] or [{A}, {B}, {C}]", 0),
        (f"Final Answer: [{WRONG}] or Final Answer: [{A}, {B}, {C}]", 0),
        (f"It is {A} or {B}.", 0),
        (f"<think>[{A}, {B}, {C}]", 0),
        ("Final Answer: []", 0),
    ],
)
def test_replies(reply, expected):
    assert score(ROW, reply) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("reply", "ours", "theirs"),
    [
        ("Final Answer: []", 1, 1),
        ("Final Answer: []\n", 1, 0),
        (f"Node {ASKED} has no parents.", 1, 0),
        (f"Final Answer: [{A}]", 0, 0),
        ("Final Answer: [node1, node2]", 0, 0),
        ("I cannot tell.", 0, 0),
        ("", 0, 0),
    ],
)
def test_replies_to_an_empty_answer(reply, ours, theirs):
    row = ROW | {"target": []}
    assert (score(row, reply), score(row, reply, "graphwalks_original")) == (ours, theirs)
