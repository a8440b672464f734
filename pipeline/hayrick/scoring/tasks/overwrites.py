"""Scoring a reply that states one value for each of several keys."""

import re
from collections import defaultdict

from hayrick.errors import HayrickError
from hayrick.scoring.columns import AnswerKey, Columns, read_strings
from hayrick.scoring.registry import register_scorer
from hayrick.scoring.rules2.reasoning import without_reasoning
from hayrick.scoring.tasks.statements import (
    after_marks,
    is_doubtful,
    plain,
    sentences,
    whole,
    without_asides,
)

_LATEST = re.compile(r"\b(?:current(?:ly)?|latest|last|final(?:ly)?|most recent|now)\b", re.IGNORECASE)
_EARLIEST = re.compile(r"\b(?:first|initial(?:ly)?|earliest|original(?:ly)?)\b", re.IGNORECASE)
_OUTDATED = re.compile(r"\b(?:previous|earlier|later|old|stale|second)\b", re.IGNORECASE)
_BRACKETS = re.compile(r"[<>{}\[\]'‘’|]")
_SECOND_VALUE = re.compile(r"(?:,|;| and)(?: and)? +[a-z]+ [a-z]+ *(?:[,;.]|\Z)")
_LONGEST_STATEMENT = 400

# The original's two forms: "the current value of KEY is VALUE", and "KEY: VALUE".
_QUALIFIER = "(?:most recent|final|last|latest|current|up-to-date|asked|queried|specified|first)"
_TERM = r"[\"'\[<]?(\w++(?: \w++)?)[\"'\]>]?"
_VERBAL = re.compile(
    rf"\b(?:{_QUALIFIER}|the) (?:value|word|term)s? (?:of|for|with|to) (?:the )?(?:category |key )?"
    rf"{_TERM} (?:is|was):?\s{{1,9}}{_TERM}(?=[\n,.;:]|\Z)",
    re.IGNORECASE,
)
_PAIR = re.compile(rf"(?:[-,.;:\n]|\A) {{0,9}}{_TERM} ?: {{0,9}}{_TERM}(?= {{0,9}}(?:[\n,.;:]|\Z))")
_SPEAKS_OF_VALUES = re.compile(rf"{_QUALIFIER} (?:value|word|term)", re.IGNORECASE)
_SHORT_REPLY = 680


@register_scorer(
    "stated_values", "The share of keys for which the reply settles on the gold value, and no other"
)
def score_stated_values(row: Columns, response: str) -> float:
    key = AnswerKey.from_row(row)
    gold = _gold_by_key(row)
    reply = without_reasoning(response)
    reply = next(
        (text for text in after_marks(reply) if _names_a_value(text, [*gold.values(), *key.rivals])), reply
    )
    wanted, unwanted = (_EARLIEST, _LATEST) if key.details.get("which") == "first" else (_LATEST, _EARLIEST)
    right = 0
    for name, clauses in _clauses_by_key(reply, list(gold)).items():
        others = [*key.rivals, *(value for value in gold.values() if value != gold[name])]
        giving = [clause for clause in clauses if _gives_a_value(clause, name, [gold[name], *others])]
        if _settles_on(gold[name], _conclusion(giving, wanted, unwanted), others):
            right += 1
    return right / len(gold)


@register_scorer(
    "overwrites_original", "PI-LLM's rule: the share of keys whose last stated value is the gold"
)
def score_overwrites_original(row: Columns, response: str) -> float:
    gold = _gold_by_key(row)
    if len(response) < _SHORT_REPLY and whole("error").search(response):
        return 0
    reply = response.replace("*", "").replace("\\", "")
    stated = dict(_PAIR.findall(reply)) if _SPEAKS_OF_VALUES.search(reply) else {}
    stated.update(_VERBAL.findall(reply))
    return sum(stated.get(name, "").lower() == value.lower() for name, value in gold.items()) / len(gold)


def _gold_by_key(row: Columns) -> dict[str, str]:
    keys = read_strings(AnswerKey.from_row(row).details.get("keys"))
    target = read_strings(row["target"])
    if len(keys) != len(target):
        raise HayrickError(
            "This scorer needs `keys` in the row's details, with one entry for each gold item."
        )
    return dict(zip(keys, target, strict=True))


def _names_a_value(text: str, values: list[str]) -> bool:
    padded = f" {' '.join(re.findall('[a-z0-9]+', text.lower()))} "
    return any(f" {value.lower()} " in padded for value in values)


def _gives_a_value(clause: str, key: str, known: list[str]) -> bool:
    """Whether the clause gives the key any value in the requested form, or else one that the row knows."""
    if stated := _VERBAL.search(" ".join(clause.split())):
        return stated[1].lower() in (key.lower(), f"{key.lower()} key", "this key", "that key", "it")
    return _names_a_value(clause, known)


def _clauses_by_key(reply: str, keys: list[str]) -> dict[str, list[str]]:
    """What the reply says of each key. Text belongs to the key named last, and at the start to the first."""
    mention = re.compile(
        rf"(?:\b(?:the )?(?:most )?(?:\w{{1,12}} )?value (?:of|for) (?:the )?(?:key )? ?)?"
        rf"\b({'|'.join(map(re.escape, keys))})\b",
        re.IGNORECASE,
    )
    by_folded = {name.lower(): name for name in keys}
    clauses = defaultdict(list)
    current = keys[0]
    for sentence in sentences(_BRACKETS.sub(" ", plain(reply))):
        start = 0
        for number, found in enumerate(mention.finditer(sentence)):
            named = by_folded.get(found[1].lower(), current)
            if number and named != current:
                clauses[current].append(sentence[start : found.start()])
                start = found.start()
            current = named
        clauses[current].append(sentence[start:])
    return clauses


def _conclusion(clauses: list[str], wanted: re.Pattern[str], unwanted: re.Pattern[str]) -> str:
    """The last clause that says which value it gives, or else all those that do not say."""
    offers = [without_asides(clause) for clause in clauses]
    for offer in reversed(offers):
        if marks := list(wanted.finditer(offer)):
            # In "it was A, and is now B" the value follows the word; in "B is the last" it comes before.
            after = offer[marks[-1].start() :]
            return after if re.search(r"(?:\bis|\bwas|\bnow|ly|:) +\w+ \w", after) else offer
    return " ".join(offer for offer in offers if not unwanted.search(offer) and not _OUTDATED.search(offer))


def _settles_on(gold: str, statement: str, others: list[str]) -> bool:
    found = whole(gold).search(statement)
    if not found or len(statement) > _LONGEST_STATEMENT or statement.count(";") > 1:
        return False
    offers_another = _names_a_value(statement, others) or _SECOND_VALUE.match(statement, found.end())
    return not offers_another and not is_doubtful(statement)
