"""The scorer for gold that is whole numbers."""

from hayrick.errors import HayrickError
from hayrick.scoring.columns import AnswerKey, Columns, read_strings
from hayrick.scoring.registry import register_scorer
from hayrick.scoring.rules1.asides import find_asides
from hayrick.scoring.rules1.matching import find_whole, flat_item, flatten
from hayrick.scoring.rules1.normalizing import normalize
from hayrick.scoring.rules1.numerals import Mention, find_numbers, numbers_in, without_list_markers
from hayrick.scoring.rules1.pairing import keys_given
from hayrick.scoring.rules1.replies import answer_in
from hayrick.scoring.rules1.shapes import sizes_of


@register_scorer("numbers", "Share of the gold numbers named; 0 if more candidates are named than asked for")
def score_numbers(row: Columns, response: str) -> float:
    key = AnswerKey.from_row(row)
    gold = _gold_numbers(key)
    owners = _owners(key)
    answer = answer_in(response, key)
    candidates = _candidates(key, gold, answer)
    named = {candidate.value for candidate in candidates}
    if len(named) > len(gold):
        asides = find_asides(candidates, answer, asked=len(gold))
        never_asides = {*gold, *map(flat_item, key.rivals)}
        candidates = [each for each in candidates if each not in asides or each.value in never_asides]
        named = {candidate.value for candidate in candidates}
        if len(named) > len(gold):
            return 0.0
    if len(named) == len(gold) and _names_word_rival(key, answer):
        return 0.0
    if len(owners) < 2:
        return sum(value in named for value in gold) / len(gold)
    given = keys_given(candidates, owners, answer)
    return sum(
        value in named and (value not in given or owner in given[value])
        for value, owner in zip(gold, owners, strict=True)
    ) / len(gold)


def _names_word_rival(key: AnswerKey, answer: str) -> bool:
    """Such as UNANSWERABLE: one more candidate, though no number."""
    words = [rival for rival in map(flat_item, key.rivals) if not rival.isdigit()]
    return any(find_whole(word, flatten(answer)) and word not in normalize(key.question) for word in words)


def _gold_numbers(key: AnswerKey) -> list[str]:
    gold = [flat_item(spellings[0]) for spellings in key.spellings]
    for item in gold:
        if not item.isdigit():
            raise HayrickError(
                f"The scorer `numbers` needs whole numbers as gold, not {item!r}. Try `items`."
            )
    return gold


def _owners(key: AnswerKey) -> list[str]:
    """The key that each gold number belongs to, if the row says."""
    owners = [normalize(owner) for owner in read_strings(key.details.get("keys"))]
    if owners and len(owners) != len(key.spellings):
        raise HayrickError(
            f"`keys` in the row's details must have one entry for each of the {len(key.spellings)} gold "
            f"numbers, not {len(owners)}."
        )
    return owners


def _candidates(key: AnswerKey, gold: list[str], answer: str) -> list[Mention]:
    """The values that the answer names and that could be meant as an answer. Aliases are read as gold."""
    gold_of = {
        flat_item(alias): value
        for value, spellings in zip(gold, key.spellings, strict=True)
        for alias in spellings[1:]
    } | {value: value for value in gold}
    sizes = key.candidate_sizes() or sizes_of(gold)
    every_number = list(find_numbers(answer, sizes, gold_of))
    numbers = without_list_markers(every_number, answer)
    if len(every_number) - len(numbers) == 1 and every_number[0].value in gold_of:
        # One marker makes no list: "1. That is the value."
        numbers = every_number

    candidates = [Mention(start, end, gold_of[value]) for start, end, value in numbers if value in gold_of]
    for alias, value in gold_of.items():
        if not alias.isdigit():
            candidates += [Mention(*span, value) for span in find_whole(alias, answer)]
    others = [number for number in numbers if number.value not in gold_of]
    if not all(len(number.value) in sizes for number in others):
        rivals = set(map(flat_item, key.rivals))
        others = [number for number in others if len(number.value) in sizes or number.value in rivals]
    if others:
        repeatable = numbers_in(normalize(key.repeatable_text()))
        candidates += [number for number in others if number.value not in repeatable]
    return sorted(candidates)
