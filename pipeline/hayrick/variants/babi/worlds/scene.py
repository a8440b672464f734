"""What a world hands back: its facts, and every question that they settle."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from hayrick.text.randomness import Rng
from hayrick.variants.babi.worlds.words import other_than

LAST = "last"
"""The group of questions whose answer is the last candidate in the facts that the question does not name."""
EARLIER = "earlier"
ANY = "any"
"""The only group of a task in which no shortcut comes near paying."""


class Question(NamedTuple):
    text: str
    answer: tuple[str, ...]
    support: Iterable[int]
    group: str
    """A stream holds each group to a fixed share, which is what keeps shortcuts from paying."""


class Scene(NamedTuple):
    facts: list[str]
    questions: list[Question]


def recency(facts: Sequence[str], text: str, answer: Sequence[str], candidates: Sequence[str]) -> str:
    """LAST or EARLIER. No question names its answer, so this bounds the plain last mention too."""
    named = text[:-1].split()
    for fact in reversed(facts):
        for word in reversed(fact[:-1].split()):
            if word in candidates and word not in named:
                return LAST if word in answer else EARLIER
    return EARLIER


def which_question(
    facts: Sequence[str], text: str, answer: str, support: Iterable[int], candidates: Sequence[str]
) -> Question:
    """A question that is answered by one of `candidates`."""
    return Question(text, (answer,), support, recency(facts, text, (answer,), candidates))


def presence_question(person: str, room: str, answer: str, fact: int) -> Question:
    return Question(f"Is {person} in the {room}?", (answer,), (fact,), answer)


def wrong_room(rng: Rng, facts: Sequence[str], rooms: tuple[str, ...], *right: str) -> str:
    """One from the story where possible, or a room's mere absence would give "no" away."""
    wrong = other_than(rooms, *right)
    text = " ".join(facts)
    return rng.choice([room for room in wrong if room in text] or wrong)
