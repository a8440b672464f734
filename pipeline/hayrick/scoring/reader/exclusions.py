"""Tell the candidates that a reply offers from those that it denies, or gives for something else."""

import re
from difflib import SequenceMatcher
from itertools import pairwise

from hayrick.scoring.lazy import regex
from hayrick.scoring.reader import cues
from hayrick.scoring.reader.clauses import NEARBY, Clause
from hayrick.scoring.reader.markup import BOX
from hayrick.scoring.reader.matching import find_whole, flatten
from hayrick.scoring.reader.numerals import Mention
from hayrick.scoring.reader.question import Question, Relation, is_code

_LONGEST_DENIAL = 5
_LONGEST_COUNT = 4
_ALIKE = 0.5

_PAUSE = regex(rf"[,;:.!?\n()—–→{BOX}]| -|\b(?:but|so|and|then|only|а|но|только)\b|但|而是|只有")
_PREDICATE = regex(
    r"\W{0,3}(?:(?:but|which|that|this|it|one|though)\W+)*+(?:(?:is|was|s) (?:actually )?)?"
    r"(?=for |belongs )[^,;(]*+"
    r"|\W{0,2} (?:is|was) [^,;(]*+|\W{0,2}\([^(), ]++(?: [^(), ]++)?\)"
)
_OWNED = ("is", "was", "number", "value")
_OWNER_WORDS = ("for", "belongs to")
_COUNTED_THING = regex(r"(-[a-z]++| [a-z]+s\b)")
_ENTRY = regex(r"[\"']: ?[\"']")
_YEAR = regex(r"\b(?:in|since|from|of) (?:1[6-9]|20)[0-9]{2}\Z")
_SUBJECT = regex(r"\W*+(?:(?:and|but|then|while|later)\W++)*+(?:the )?(\w++) (?:is|was|went|\w+ed)\b")
_PREPOSITION = regex(r"\b(to|from|by) \Z")
_SIDE = r" (?:is|lies) (?:located )?(?:to the )?(?P<side>north|south|east|west) of (?:the )?"
_LIES = regex(rf"{_SIDE}(?P<other>\w+)")
_LIES_BESIDE = regex(rf"\b(?P<other>\w++){_SIDE}\Z")
_POSSESSOR = regex(r"\bof (\w++) (?:is|was)\b")
_ARTICLE = regex(r"\b(?:the|an?) ")


def is_denied(clause: Clause, question: Question) -> bool:
    """Whether the clause says that its candidates are not the answer: "not in the office"."""
    if cues.DENIED_AFTER.match(clause.tail):
        return True
    lead = _PAUSE.split(clause.head[-NEARBY:])[-1]
    if cues.DENIAL_AT_LARGE.search(lead):
        return True
    denial = cues.DENIAL.search(lead)
    if not denial:
        return False
    between = cues.WORD.findall(lead, denial.end())
    unrelated = [word for word in between if question.is_new(word) and word not in cues.DENIED_THROUGH]
    return len(between) <= _LONGEST_DENIAL and not unrelated


def without_strays(mentions: list[Mention], text: str, question: Question) -> list[Mention]:
    """The candidates less those that only look like one, unless that would leave none."""
    if _is_stump(mentions, text):
        mentions = mentions[:-1]
    if question.count > 1:
        return mentions
    mentions = [mentions[0], *(each for each in mentions[1:] if not _opens_a_list(each, text))]
    mentions = _without_further_entries(mentions, text)
    return [each for each in mentions if not _is_a_count(each, text, question)] or mentions


def _is_stump(mentions: list[Mention], text: str) -> bool:
    """Whether a reply that repeats itself is cut off inside a number: "10175. The key is 101"."""
    *earlier, last = mentions
    if last.end < len(text) or not last.value.isdigit():
        return False
    if not any(each.value.startswith(last.value) and each.value != last.value for each in earlier):
        return False
    gap = text[earlier[-1].end : last.start]
    return any(mark in gap for mark in ".\n") and bool(cues.WORD.search(gap)) and not cues.HEDGE.search(gap)


def _opens_a_list(number: Mention, text: str) -> bool:
    return (
        number.value == "1" and text[number.start - 1] == "\n" and text[number.end : number.end + 1] in ".)"
    )


def _without_further_entries(mentions: list[Mention], text: str) -> list[Mention]:
    """Leave out the `"key": "value"` entries into which a bare answer runs on."""
    entries = {
        each
        for key, value in pairwise(mentions)
        if _ENTRY.fullmatch(text, key.end, value.start)
        for each in (key, value)
    }
    if mentions[0] in entries or cues.WORD.search(text, 0, mentions[0].start):
        return mentions
    return [each for each in mentions if each not in entries]


def _is_a_count(number: Mention, text: str, question: Question) -> bool:
    """Whether a short number counts, dates or labels something else: "55 lines", "in 1984", "line 17"."""
    if len(number.value) > _LONGEST_COUNT or not number.value.isdigit():
        return False
    if _YEAR.search(text, max(0, number.start - 8), number.end) or text.endswith(" #", 0, number.start):
        return True
    if question.key_noun and text.endswith(f"{question.key_noun} ", 0, number.start):
        return True
    following = _COUNTED_THING.match(text, number.end)
    return following is not None and following[1].strip() not in cues.NEUTRAL_WORDS


def has_other_owner(clause: Clause, question: Question, capitalized: set[str]) -> bool:
    """Whether the clause gives its values for a key that was not asked: "the number for Lisbon is 7"."""
    predicate = _PREDICATE.match(clause.tail[:NEARBY])
    text = flatten(clause.lead + " " + (predicate[0] if predicate else ""))
    if question.is_named_in(text):
        return False
    if any(find_whole(name, text) for name in question.other_names):
        return True
    words = cues.WORD.findall(text)
    new = [place for place, word in enumerate(words) if question.is_new(word)]
    if question.names:
        named = [place for place in new if words[place] in capitalized or is_code(words[place])]
        return any(_stands_as_key(words, place, question) for place in named)
    return question.count == 1 and any(_replaces_topic(words, place, question) for place in new)


def _stands_as_key(words: list[str], place: int, question: Question) -> bool:
    """Whether a name stands where the question has its key, or is said to own the value."""
    before = words[max(0, place - 2) : place]
    after = words[place + 1 : place + 3]
    if " ".join(before).endswith(_OWNER_WORDS):
        return True
    if after[:1] == ["s"]:
        # "Lisbon's number" is another key's, and "Truman's speech" is not.
        return all(word in question.vocabulary or word in _OWNED for word in after[1:])
    asked = question.words
    for at, word in enumerate(asked):
        if any(word in name.split() for name in question.names) and is_code(word) == is_code(words[place]):
            shared = _shared_neighbours(words, place, asked, at)
            # Where the row has other keys, "in Kyoto," is enough to show one.
            if not cues.FUNCTION_WORDS.issuperset(shared) or (question.rivals and "in" in shared and after):
                return True
    return False


def _replaces_topic(words: list[str], place: int, question: Question) -> bool:
    """Whether a word stands for one of the question's last two: "past key", "the code of the blue door"."""
    for replaced in question.topic[-2:]:
        word = words[place]
        if replaced in words or replaced in word:
            continue
        shared = _shared_neighbours(words, place, question.words, question.words.index(replaced))
        if cues.FUNCTION_WORDS.issuperset(shared):
            continue
        in_same_phrase = len(shared) >= 3 and place > 0 and words[place - 1] in cues.ARTICLES
        # A paraphrase is likelier than another key, unless the row has other keys.
        if question.key.rivals and (_look_alike(word, replaced) or in_same_phrase):
            return True
    return False


def _look_alike(word: str, other: str) -> bool:
    if abs(len(word) - len(other)) > 1:
        return False
    return word[0] == other[0] or SequenceMatcher(None, word, other).ratio() > _ALIKE


def _shared_neighbours(words: list[str], place: int, others: list[str], other_place: int) -> list[str]:
    """The words that stand alike on either side of two places."""
    shared = []
    for step in (-1, 1):
        here = place + step
        there = other_place + step
        while 0 <= here < len(words) and 0 <= there < len(others) and words[here] == others[there]:
            shared.append(words[here])
            here += step
            there += step
    return shared


def has_other_subject(clause: Clause, question: Question, capitalized: set[str]) -> bool:
    """Whether the clause speaks of someone else: "John is in the office", to "Where is Mary?"."""
    subject = _POSSESSOR.search(clause.lead) or _SUBJECT.match(clause.head)
    if not subject or not question.topic or not question.is_new(subject[1]):
        return False
    # In "and afterwards went back", the word before the verb is no subject.
    is_noun = subject[1] in capitalized or not capitalized or f"the {subject[1]}" in subject[0]
    if not is_noun or cues.LATER.fullmatch(subject[1]):
        return False
    return set(cues.WORD.findall(clause.text)).isdisjoint({*question.topic, *cues.PRONOUNS})


def in_asked_role(clause: Clause, text: str, question: Question) -> list[Mention]:
    """The candidates that play the part which the question asks about.

    "Ann sent it to Bob" offers Ann if the question is who sent it, and Bob if it is who got it.
    """
    if question.asks_who:
        asks_to_whom = "to" in (question.words[0], question.words[-1])
        wants_receiver = asks_to_whom or bool(cues.RECEIVING.search(question.text))
        return [each for each in clause.mentions if _receives(each, text) in (None, wants_receiver)]
    relation = question.relation
    if not relation:
        return clause.mentions
    if relation.word in cues.OPPOSITES:
        return [each for each in clause.mentions if _lies_as_asked(each, text, relation)]
    head = _ARTICLE.sub("", clause.head[-NEARBY:])
    if relation.asks_for_object:
        # "Emily is a cat and cats are afraid of wolves" offers only what follows "afraid of".
        ending = re.compile(rf"{relation.word} of (?:the |an? )?\Z")
        starts = [start for start, _, _ in clause.mentions if ending.search(text, max(0, start - 40), start)]
        return [each for each in clause.mentions if not starts or each.start >= starts[0]]
    # Neither "before the garden" nor "in the hall before the garden" says what came before the hall.
    before, found, after = head.rpartition(f"{relation.word} ")
    is_reversed = relation.known in before and relation.known not in after and not _PAUSE.search(after)
    return [] if found and (is_reversed or not after) else clause.mentions


def _lies_as_asked(place: Mention, text: str, relation: Relation) -> bool:
    """Whether the reply puts the place on the side that was asked about, or on none."""
    wanted = cues.OPPOSITES[relation.word] if relation.asks_for_object else relation.word
    if lies := _LIES.match(text, place.end):
        return lies["side"] == wanted and lies["other"] == relation.known
    lead = text[max(0, place.start - NEARBY) : place.start]
    if beside := _LIES_BESIDE.search(lead):
        return beside["side"] == cues.OPPOSITES[wanted] and beside["other"] in (relation.known, "it")
    return True


def _receives(person: Mention, text: str) -> bool | None:
    """Whether the person gets something or parts with it; None if the reply does not say."""
    preposition = _PREPOSITION.search(text, max(0, person.start - 6), person.start)
    if preposition and preposition[1] == "by":
        return text.endswith(("received by ", "accepted by "), 0, person.start)
    if preposition:
        return preposition[1] == "to"
    word_before = text[max(0, person.start - NEARBY) : person.start - 1].rpartition(" ")[2]
    if person.start and cues.GIVING.fullmatch(word_before):
        return True
    following = _PAUSE.split(text[person.end : person.end + NEARBY])[0]
    if cues.RECEIVING.match(following, 1):
        return True
    is_sender = " to " in following and not following.startswith((" is ", " was "))
    return False if is_sender or cues.GIVING.match(following, 1) else None
