"""The rules of Graphwalks, NeedleBench, MRCR and PI-LLM."""

import re
from difflib import SequenceMatcher

from hayrick.scoring.columns import AnswerKey, Columns, gold_by_key, prefix_and_passage, read_strings
from hayrick.scoring.lazy import regex
from hayrick.scoring.registry import register_scorer

_BOX = regex(r"\s*\{((?:[^{}]|\{[^{}]*\})*)\}")
_TEXT_COMMAND = regex(r"\\text\{([^}]+)\}")
# PI-LLM's two forms: "the current value of KEY is VALUE", and "KEY: VALUE".
_QUALIFIER = "(?:most recent|final|last|latest|current|up-to-date|asked|queried|specified|first)"
_TERM = r"[\"'\[<]?(\w+\b(?: \w+\b)?)[\"'\]>]?"
_VERBAL = regex(
    rf"\b(?:{_QUALIFIER}|the) (?:value|word|term)s? (?:of|for|with|to) (?:the )?(?:category |key )?"
    rf"{_TERM} (?:is|was):?\s{{1,9}}{_TERM}(?=[\n,.;:]|\Z)",
    re.IGNORECASE,
)
_PAIR = regex(rf"(?:[-,.;:\n]|\A) {{0,9}}{_TERM} ?: {{0,9}}{_TERM}(?= {{0,9}}(?:[\n,.;:]|\Z))")
_SPEAKS_OF_VALUES = regex(rf"{_QUALIFIER} (?:value|word|term)", re.IGNORECASE)
_SHORT_REPLY = 680
_ERROR = regex(r"\berror\b", re.IGNORECASE)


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


@register_scorer(
    "kinship_original", "NeedleBench's rule: the last `\\boxed{}` holds just the gold, case included"
)
def score_kinship_original(row: Columns, response: str) -> float:
    _, found, rest = response.rpartition("\\boxed")
    box = _BOX.match(rest) if found and rest.startswith("{") else None
    if not box:
        return 0
    content = box[1]
    if content.startswith("{") and content.endswith("}"):
        content = content[1:-1]
    content = " ".join(_TEXT_COMMAND.sub(r"\1", content).replace("\\", "").split())
    content = content.replace('"', "").replace("'", "").replace("~", " ")
    return float(content.strip() == read_strings(row["target"])[0])


@register_scorer(
    "mrcr_original",
    "DeepMind's MRCR rule: difflib's ratio for what follows the last prefix, if the prefix opens the reply",
)
def score_mrcr_original(row: Columns, response: str) -> float:
    prefix, gold = prefix_and_passage(AnswerKey.from_row(row))
    # DeepMind's published code takes the prefix anywhere; their reported figures need it first.
    if not response.lstrip().startswith(prefix):
        return 0
    copy = response.rpartition(prefix)[2]
    return SequenceMatcher(a=gold.strip(), b=copy.strip()).ratio()


@register_scorer("mrcr_openai", "OpenAI's MRCR rule: difflib's ratio, if the prefix opens the reply")
def score_mrcr_openai(row: Columns, response: str) -> float:
    prefix, gold = prefix_and_passage(AnswerKey.from_row(row))
    if not response.startswith(prefix):
        return 0
    return SequenceMatcher(a=response.removeprefix(prefix), b=gold).ratio()


@register_scorer(
    "overwrites_original", "PI-LLM's rule: the share of keys whose last stated value is the gold"
)
def score_overwrites_original(row: Columns, response: str) -> float:
    gold = gold_by_key(AnswerKey.from_row(row))
    if len(response) < _SHORT_REPLY and _ERROR.search(response):
        return 0
    reply = response.replace("*", "").replace("\\", "")
    stated = dict(_PAIR.findall(reply)) if _SPEAKS_OF_VALUES.search(reply) else {}
    stated.update(_VERBAL.findall(reply))
    return sum(stated.get(name, "").lower() == value.lower() for name, value in gold.items()) / len(gold)
