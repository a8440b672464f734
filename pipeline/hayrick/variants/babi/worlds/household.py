"""A house in which people walk about and get, drop and give objects."""

from collections import defaultdict
from typing import NamedTuple

from hayrick.text.randomness import Rng
from hayrick.variants.babi.worlds.words import (
    DROP_VERBS,
    GET_VERBS,
    GIVE_VERBS,
    HOUSE_PEOPLE,
    HOUSE_ROOMS,
    OBJECTS,
    move_clause,
    other_than,
)

# The odds of each action, where it is possible, against a move. They give the published mix of verbs.
_GET_ODDS = 0.5
_DROP_ODDS = 0.35
_GIVE_ODDS = 0.8
_THERE_AFTER_DROP = 0.2


class Gift(NamedTuple):
    giver: str
    item: str
    receiver: str
    fact: int


class Stop(NamedTuple):
    """A room that an object was in."""

    room: str
    arrival: tuple[int, ...]
    """The facts that show it coming from the stop before; none if, read forwards, they do not."""


class Household:
    """The state after `length` random actions, and the facts that told of them."""

    def __init__(
        self,
        rng: Rng,
        length: int,
        people: tuple[str, ...] = HOUSE_PEOPLE,
        *,
        giving: bool = False,
        there_after_get: float = 1.0,
    ) -> None:
        self._rng = rng
        self._people = people
        self._giving = giving
        self._there_after_get = there_after_get
        self.facts: list[str] = []
        # Starting rooms are never stated, but they bind the actions, so that the story is possible.
        self.room_of = {person: rng.choice(HOUSE_ROOMS) for person in people}
        self.last_move: dict[str, int] = {}
        self.holder_of: dict[str, str] = {}
        """In the order in which the objects reached their holders."""
        self.trail_of: dict[str, list[Stop]] = {}
        """An object has no trail until it is first picked up, which may be anywhere."""
        self.placed_by: dict[str, tuple[int, ...]] = {}
        """The facts that show where an object is, for those objects where any do."""
        self.handling_by: dict[str, list[int]] = defaultdict(list)
        self.gifts: list[Gift] = []
        self._obtained_at: dict[str, int] = {}
        for _ in range(length):
            self.facts.append(self._act(len(self.facts)))

    def carried_by(self, person: str) -> list[str]:
        return [item for item, holder in self.holder_of.items() if holder == person]

    def _act(self, fact: int) -> str:
        gets = self._possible_gets()
        gives = self._possible_gives()
        get_below = _GET_ODDS if gets else 0
        drop_below = get_below + _DROP_ODDS if self.holder_of else get_below
        give_below = drop_below + _GIVE_ODDS if gives else drop_below
        draw = self._rng.fraction() * (give_below + 1)
        if draw < get_below:
            return self._get(fact, *self._rng.choice(gets))
        if draw < drop_below:
            return self._drop(fact, self._rng.choice(list(self.holder_of)))
        if draw < give_below:
            return self._give(fact, *self._rng.choice(gives))
        return self._move(fact, self._rng.choice(self._people))

    def _possible_gets(self) -> list[tuple[str, str]]:
        return [
            (person, item)
            for item in OBJECTS
            if item not in self.holder_of
            for person, room in self.room_of.items()
            if item not in self.trail_of or self.trail_of[item][-1].room == room
        ]

    def _possible_gives(self) -> list[tuple[str, str]]:
        if not self._giving:
            return []
        return [
            (person, item)
            for item, holder in self.holder_of.items()
            for person, room in self.room_of.items()
            if person != holder and room == self.room_of[holder]
        ]

    def _move(self, fact: int, person: str) -> str:
        room = self._rng.choice(other_than(HOUSE_ROOMS, self.room_of[person]))
        for item in self.carried_by(person):
            obtained = self._obtained_at[item]
            arrival = (obtained, self.last_move[person], fact) if person in self.last_move else ()
            self.trail_of[item].append(Stop(room, arrival))
            self.placed_by[item] = (obtained, fact)
        self.room_of[person] = room
        self.last_move[person] = fact
        return f"{move_clause(self._rng, person, room)}."

    def _get(self, fact: int, person: str, item: str) -> str:
        self.trail_of.setdefault(item, [Stop(self.room_of[person], ())])
        self._obtain(fact, person, item)
        there = " there" if self._rng.chance(self._there_after_get) else ""
        return f"{person} {self._rng.choice(GET_VERBS)} the {item}{there}."

    def _drop(self, fact: int, item: str) -> str:
        person = self.holder_of.pop(item)
        self._handle(fact, person, item)
        there = " there" if self._rng.chance(_THERE_AFTER_DROP) else ""
        return f"{person} {self._rng.choice(DROP_VERBS)} the {item}{there}."

    def _give(self, fact: int, receiver: str, item: str) -> str:
        giver = self.holder_of.pop(item)
        self._handle(fact, giver, item)
        self._obtain(fact, receiver, item)
        self.gifts.append(Gift(giver, item, receiver, fact))
        return f"{giver} {self._rng.choice(GIVE_VERBS)} the {item} to {receiver}."

    def _obtain(self, fact: int, person: str, item: str) -> None:
        self.holder_of[item] = person
        self._obtained_at[item] = fact
        self._handle(fact, person, item)

    def _handle(self, fact: int, person: str, item: str) -> None:
        self.handling_by[person].append(fact)
        if person in self.last_move:
            self.placed_by[item] = (self.last_move[person], fact)
        else:
            self.placed_by.pop(item, None)
