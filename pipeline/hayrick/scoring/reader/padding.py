"""Find the guesses with which an answer is padded, where the row cannot name every wrong one."""

from collections.abc import Iterator

from hayrick.scoring.lazy import regex
from hayrick.scoring.reader.cues import WORD
from hayrick.scoring.reader.numerals import Mention
from hayrick.scoring.reader.question import Question

_PHRASE = regex(r"\b(?!(?:and|or)\b)[^\W\d]\w*+(?:[ '’-](?!(?:and|or)\b)\w++)*+")
_SEPARATOR = regex(r"[\"']?(?:[,、]| (?=and|or)|,?\n(?:[-•] |[0-9]{1,3}[.)] )?) ?(?:and |or )?[\"']?")
_LONGEST_ENTRY = 2
_OR_BEFORE = regex(r"([^\W_或]++)[\"”']?,?(?: or | или |或者?)(?:maybe |perhaps |possibly )?(?:the )?\W?\Z")
_OR_AFTER = regex(
    r"\W{0,3}(?:or (?!so\b|rather\b)|или |或者?)(?:maybe |perhaps |possibly |it \w+ be )?\W?([^\W_]++)"
)
_NEARBY = 60


def with_padding(known: list[Mention], text: str, question: Question) -> list[Mention]:
    """The known candidates, and the other entries of any list of them that is longer than was asked for."""
    code_length = _code_length(question)
    if not known or (not code_length and sum(map(text.count, ",、\n")) < 2):
        return known
    spans = {(start, end) for start, end, _ in known}
    found = list(known)
    fewest = 1 if code_length else _fewest_others(question)
    for entries in _lists(text, code_length):
        others = [
            each for each in entries if each[:2] not in spans and _is_a_guess(each, question, code_length)
        ]
        named = len({each.value for each in entries if each[:2] in spans})
        is_too_long = named + len(others) > question.count
        if named >= min(2, question.count) and is_too_long and len(others) >= fewest:
            found += others
    return sorted(found)


def with_alternatives(known: list[Mention], text: str, question: Question) -> list[Mention]:
    """The known candidates, and any other word that "or" joins to one, if a single answer was asked for."""
    if question.count > 1:
        return known
    covered = {place for start, end, _ in known for place in range(start, end)}
    joined = (
        found
        for start, end, _ in known
        for found in (_OR_BEFORE.search(text, max(start - _NEARBY, 0), start), _OR_AFTER.match(text, end))
        if found and covered.isdisjoint(range(*found.span(1)))
    )
    return sorted({*known, *(Mention(*found.span(1), found[1]) for found in joined)})


def _fewest_others(question: Question) -> int:
    """How many further words show padding. One or two may be asides: "Paris, France, apparently"."""
    return 2 if question.count > 1 else 3


def _code_length(question: Question) -> int | None:
    """The length of the gold items, if they are several codes in capitals of one length."""
    gold = [spellings[0] for spellings in question.key.spellings]
    are_codes = all(item.isupper() and len(item) == len(gold[0]) for item in gold)
    return len(gold[0]) if are_codes and len(gold) > 1 else None


def _is_a_guess(entry: Mention, question: Question, code_length: int | None) -> bool:
    words = WORD.findall(entry.value)
    if code_length not in (None, len(entry.value)):
        return False
    return len(words) <= _LONGEST_ENTRY and all(map(question.is_new, words))


def _lists(text: str, code_length: int | None) -> Iterator[list[Mention]]:
    """The runs of phrases that only commas, "and", "or" or bullets part. Spaces part codes too."""
    entries: list[Mention] = []
    for phrase in _PHRASE.finditer(text):
        if entries and not _SEPARATOR.fullmatch(text, entries[-1].end, phrase.start()):
            yield entries
            entries = []
        if text.startswith(":", phrase.end()):
            continue  # A heading.
        if code_length and all(len(word) == code_length for word in phrase[0].split()):
            entries += [Mention(*word.span(), word[0]) for word in WORD.finditer(text, *phrase.span())]
        else:
            entries.append(Mention(*phrase.span(), phrase[0]))
    yield entries
