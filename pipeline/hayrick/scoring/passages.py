"""Scoring the copy of a passage that must follow a given prefix."""

from difflib import SequenceMatcher
from itertools import accumulate, islice

from hayrick.scoring.columns import AnswerKey, Columns, prefix_and_passage
from hayrick.scoring.lazy import regex
from hayrick.scoring.reader.echoes import own_words
from hayrick.scoring.reader.reading import read_passages
from hayrick.scoring.registry import register_scorer

_LEAST_ALIKE = 0.5
_OPENING_WORDS = 12
_MOST_CHATTER = 50  # Words. A passage has more.
_MOST_OFFERS = 16
_WORD = regex(r"[^\W_]+")


@register_scorer(
    "passage",
    "The likeness, word by word, of the gold passage and the text after the prefix; nothing below a half, "
    "or if another passage is offered too",
)
def score_passage(row: Columns, response: str) -> float:
    key = AnswerKey.from_row(row)
    prefix, gold = prefix_and_passage(key)
    offers = read_passages(key, response, prefix)
    if not 0 < len(offers) <= _MOST_OFFERS:
        return 0
    gold_words = _words(gold)
    gold_text = " ".join(gold_words)
    openings = [_opening(rival.removeprefix(prefix)) for rival in key.rivals]
    # Passages that start alike cannot be told apart by their openings.
    openings = [opening for opening in openings if opening not in gold_text]
    best = 0.0
    for offer in offers:
        likeness, rest = _best_copy(gold_words, offer)
        if likeness >= _LEAST_ALIKE:
            offer_text = " ".join(_words(offer))
            if len(rest) > _MOST_CHATTER or any(opening in offer_text for opening in openings):
                return 0
            best = max(best, likeness)
        elif _is_another_passage(offer, openings):
            return 0
    return best


@register_scorer(
    "passage_exact", "The reply is the prefix and the gold passage, but for spacing and reasoning"
)
def score_passage_exact(row: Columns, response: str) -> float:
    key = AnswerKey.from_row(row)
    prefix, gold = prefix_and_passage(key)
    reply = own_words(key, response)
    return float(reply.startswith(prefix) and reply.removeprefix(prefix).split() == gold.split())


def _words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def _opening(text: str) -> str:
    return " ".join(word[0] for word in islice(_WORD.finditer(text.casefold()), _OPENING_WORDS))


def _best_copy(gold: list[str], offer: str) -> tuple[float, list[str]]:
    """The likeness of the first lines of `offer` that are most like the gold, and the words after them."""
    lines = [words for words in map(_words, offer.split("\n")) if words]
    words = [word for line in lines for word in line]
    if words[: len(gold)] == gold:
        return 1, words[len(gold) :]
    # No longer text could reach the least likeness that counts.
    ends = [end for end in accumulate(map(len, lines)) if end <= 3 * len(gold)]
    matches = SequenceMatcher(a=gold, b=words[: 3 * len(gold)], autojunk=False).get_matching_blocks()
    if not any(start <= _OPENING_WORDS and size > 1 for _, start, size in matches):
        return 0, words

    def likeness(end: int) -> float:
        shared = sum(max(min(size, end - start), 0) for _, start, size in matches)
        return 2 * shared / (len(gold) + end)

    end = max(ends, key=likeness, default=0)
    return (likeness(end) if end else 0), words[end:]


def _is_another_passage(offer: str, openings: list[str]) -> bool:
    """Whether the prefix was put before a wrong passage, and not just mentioned."""
    words = _words(offer)
    is_joined = offer[:1].isalnum()
    return " ".join(words[:_OPENING_WORDS]) in openings or (is_joined and len(words) > _OPENING_WORDS)
