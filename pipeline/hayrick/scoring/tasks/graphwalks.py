"""Scoring a list of a graph's nodes."""

import re

from hayrick.scoring.columns import AnswerKey, Columns, read_strings
from hayrick.scoring.registry import register_scorer
from hayrick.scoring.rules2.reasoning import without_reasoning
from hayrick.scoring.tasks.statements import after_marks, offers_a_choice, plain, sentences, without_asides

_LIST = re.compile(r"[\[{]([^\[\]{}]*+)[\]}]")
_BRACES_IN_LIST = re.compile(r"\{ ?(\w++) ?\}(?= ?[,\]}])")
_ANOTHER_LIST = re.compile(r"[\W_]{0,9}(?:or|alternatively)\b[^\[{\n]{0,40}[\[{]")
_NODE = re.compile(r"\b[0-9a-f]{10}\b")
_NONE = re.compile(r"\b(?:none|empty|emptyset|no (?:\w+ )?(?:parent|node)s?)\b|∅")
_WORD = re.compile(r"\w+")
_FILLER = {"and", "node", "nodes", "none", "emptyset"}


@register_scorer(
    "node_list",
    "The share of the gold nodes in the reply's final list, less one for each wrong node",
    empty_gold=True,
)
def score_node_list(row: Columns, response: str) -> float:
    gold = {node.lower() for node in read_strings(row["target"])}
    asked = set(_NODE.findall(AnswerKey.from_row(row).question))
    named = _final_nodes(without_reasoning(response), asked)
    if named is None:
        return 0
    if not gold:
        return float(not named)
    return max(len(named & gold) - len(named - gold), 0) / len(gold)


@register_scorer(
    "graphwalks_original",
    "Graphwalks' rule: the F1 of the list on the last line, which must hold `Final Answer:`",
    empty_gold=True,
)
def score_graphwalks_original(row: Columns, response: str) -> float:
    line = response.rpartition("\n")[2]
    opens = line.find("[")
    closes = line.rfind("]")
    if "Final Answer:" not in line or not 0 <= opens < closes:
        return 0
    named = {item.strip() for item in line[opens:closes].strip("[]").split(",")} - {""}
    gold = set(read_strings(row["target"]))
    if not named and not gold:
        return 1
    return 2 * len(named & gold) / (len(named) + len(gold))


def _final_nodes(reply: str, asked: set[str]) -> set[str] | None:
    """The nodes that a reply settles on, or None if it gives no list, or a choice of lists."""
    own, _, _ = reply.partition("\nOperation:")
    if _LIST.search(own):  # A base model goes on to set itself another operation.
        reply = own
    if offers_a_choice(reply):
        return None
    for statement in map(_tidy, after_marks(reply)):
        opening = statement.strip().partition("\n\n")[0]
        if listed := _LIST.search(opening):
            is_hedged = _ANOTHER_LIST.match(statement.strip(), listed.end())
            return None if is_hedged else _listed_nodes(listed)
        if (named := _nodes_in_prose(opening, asked)) is not None:
            return named
    return _unmarked_nodes(_tidy(reply), asked)


def _unmarked_nodes(reply: str, asked: set[str]) -> set[str] | None:
    """The last list, or else the nodes of the last paragraph that names any."""
    if lists := list(_LIST.finditer(reply)):
        is_hedged = len(lists) > 1 and _ANOTHER_LIST.match(reply, lists[-2].end())
        return None if is_hedged else _listed_nodes(lists[-1])
    for paragraph in reversed(reply.split("\n\n")):
        if (named := _nodes_in_prose(paragraph, asked)) is not None:
            return named
    return None


def _tidy(text: str) -> str:
    return _BRACES_IN_LIST.sub(r"\1", plain(text).lower())


def _listed_nodes(listed: re.Match[str]) -> set[str]:
    return set(_WORD.findall(listed[1])) - _FILLER


def _nodes_in_prose(paragraph: str, asked: set[str]) -> set[str] | None:
    """The nodes that a paragraph offers, less the question's. A quoted edge is no offer."""
    offers = "\n".join(without_asides(each) for each in sentences(paragraph) if "->" not in each)
    named = set(_NODE.findall(offers)) - asked
    if re.search(r"\bor\b", offers):
        return None
    return named if named or _NONE.search(offers) else None
