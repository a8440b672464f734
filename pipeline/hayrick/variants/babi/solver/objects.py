"""Where objects are and who has them: qa2, qa3, qa5, qa7 and qa8.

Nothing here checks that an action was possible, so that the supporting facts alone also give the answer.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from hayrick.variants.babi.solver.logic import Answer, Clause, latest
from hayrick.variants.base import Unsolvable

_COUNTS = ("none", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


@dataclass(frozen=True)
class _Stay:
    since: int
    place: str
    """A room, or a person's name for the unstated room in which that person starts."""


def where_is(facts: Sequence[Clause], asked: Clause, strict: bool) -> Answer:
    trail = _trail(facts, asked.thing)
    if not trail or trail[-1] is None:
        raise Unsolvable(f"no fact tells where the {asked.thing} is")
    return (trail[-1],)


def where_before(facts: Sequence[Clause], asked: Clause, strict: bool) -> Answer:
    steps = pairwise(_trail(facts, asked.thing))
    origins = [origin for origin, room in steps if origin and origin != room == asked.room]
    return (latest(origins, f"where the {asked.thing} was before the {asked.room}", strict),)


def part_in_giving(facts: Sequence[Clause], asked: Clause, strict: bool) -> Answer:
    parts = [
        {"giver": fact.who, "gift": fact.thing, "receiver": fact.other}[asked.kind]
        for fact in facts
        if fact.kind == "give"
        and asked.who in ("", fact.who)
        and asked.thing in ("", fact.thing)
        and asked.other in ("", fact.other)
    ]
    return (latest(parts, f"the {asked.kind}", strict),)


def count(facts: Sequence[Clause], asked: Clause, strict: bool) -> Answer:
    number = len(_held_by(facts, asked.who))
    if number >= len(_COUNTS):
        raise Unsolvable(f"no answer stands for as many as {number} objects")
    return (_COUNTS[number],)


def carried(facts: Sequence[Clause], asked: Clause, strict: bool) -> Answer:
    return _held_by(facts, asked.who) or ("nothing",)


def _held_by(facts: Sequence[Clause], person: str) -> tuple[str, ...]:
    """In the order of picking up."""
    if not any(person in (fact.who, fact.other) for fact in facts):
        raise Unsolvable(f"no fact names {person}")
    holders: dict[str, str] = {}
    for fact in facts:
        holders.pop(fact.thing, None)
        if fact.kind in ("get", "give"):
            holders[fact.thing] = fact.other or fact.who
    return tuple(thing for thing, holder in holders.items() if holder == person)


def _trail(facts: Sequence[Clause], thing: str) -> list[str | None]:
    """The rooms that `thing` has been in, perhaps with repeats; None for one that cannot be known."""
    routes: dict[str, list[_Stay]] = {fact.who: [_Stay(-1, fact.who)] for fact in facts}
    same_place: dict[str, list[str]] = defaultdict(list)
    lying: dict[str, str] = {}
    trail: list[str] = []
    holder = ""
    last_handled = -1
    for now, fact in enumerate(facts):
        route = routes[fact.who]
        if fact.kind == "in":
            route.append(_Stay(now, fact.room))
            if fact.who == holder:
                trail.append(fact.room)
            continue
        here = route[-1].place
        if fact.kind == "drop":
            lying[fact.thing] = here
        elif there := lying.pop(fact.thing, None):
            same_place[here].append(there)
            same_place[there].append(here)
        if fact.thing == thing:
            if fact.kind == "drop" and fact.who != holder:
                # The picking up is not told, so the thing came all the way with whoever drops it.
                trail += [stay.place for stay in route if stay.since > last_handled]
            trail.append(here)
            holder = fact.who if fact.kind == "get" else ""
            last_handled = now
    starts = {person: _starting_room(person, same_place) for person in routes}
    return [starts.get(place, place) for place in trail]


def _starting_room(person: str, same_place: dict[str, list[str]]) -> str | None:
    """Whoever picks a thing up stands where it was dropped, which can reveal a start that no fact states."""
    people = [person]
    rooms = set()
    for someone in people:
        for place in same_place[someone]:
            if place.islower():
                rooms.add(place)
            elif place not in people:
                people.append(place)
    return rooms.pop() if len(rooms) == 1 else None
