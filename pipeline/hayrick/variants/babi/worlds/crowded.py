"""Harder stories for qa1 and qa3. Every person or object has a like history, and any may be asked about."""

from itertools import pairwise

from hayrick.text.randomness import Rng
from hayrick.variants.babi.story import Story
from hayrick.variants.babi.worlds.words import (
    DROP_VERBS,
    GET_VERBS,
    HOUSE_PEOPLE,
    HOUSE_ROOMS,
    OBJECTS,
    move_clause,
    other_than,
)

CROWDED_TASKS = (1, 3)
_UNTOLD = ("untold 1", "untold 2")  # Objects that no fact names, so that their errands are mere walks.
_STEPS = 4  # Of an errand: go to the object, get it, go on, and drop it.

_Errand = tuple[str, str, str]
"""Who carries an object, from which room, and to which."""


def crowded_story(qa: int, labels: tuple[object, ...], index: int) -> Story:
    """Story `index` of the stream named by `labels`. Each run of six stories has each room as its answer."""
    run, turn = divmod(index, len(HOUSE_ROOMS))
    answer = Rng("babi answers", qa, *labels, run).shuffled(HOUSE_ROOMS)[turn]
    world = _tours if qa == 1 else _relays
    return world(Rng("babi crowded", qa, *labels, index), answer)


def _tours(rng: Rng, answer: str) -> Story:
    """Everyone visits every room once, and ends in a room of their own, at a time of their own."""
    asked, *_ = people = rng.shuffled(HOUSE_PEOPLE)
    last_rooms = [answer, *rng.shuffled(other_than(HOUSE_ROOMS, answer))]
    moves: list[tuple[float, str, str]] = []
    for person, last_room in zip(people, last_rooms, strict=False):
        end = rng.fraction()
        moves += [(end * rng.fraction(), person, room) for room in other_than(HOUSE_ROOMS, last_room)]
        moves.append((end, person, last_room))
    visits = [(person, room) for _, person, room in sorted(moves)]
    facts = tuple(f"{move_clause(rng, person, room)}." for person, room in visits)
    return Story(facts, f"Where is {asked}?", (answer,), frozenset([visits.index((asked, answer))]))


def _relays(rng: Rng, answer: str) -> Story:
    """Everyone carries every object once. One errand leads to the asked room from each other room."""
    goal, *others = rng.shuffled(other_than(HOUSE_ROOMS, answer))
    items = [*rng.shuffled(OBJECTS), *_UNTOLD]
    relays = {item: _relay(rng, origin, goal) for item, origin in zip(items, [answer, *others], strict=True)}
    facts: list[str] = []
    room_of: dict[str, str] = {}
    last_move: dict[str, int] = {}
    steps_done = dict.fromkeys(items, 0)
    support: list[int] = []
    while ready := _ready(relays, steps_done):
        item = rng.choice(ready)
        errand, step = divmod(steps_done[item], _STEPS)
        person, start, end = relays[item][errand]
        steps_done[item] += 1
        room = start if step < 2 else end
        if step % 2 and item in OBJECTS:
            facts.append(f"{person} {rng.choice(GET_VERBS if step == 1 else DROP_VERBS)} the {item}.")
        elif room_of.get(person) != room:
            room_of[person], last_move[person] = room, len(facts)
            facts.append(f"{move_clause(rng, person, room)}.")
        if item == items[0] and end == goal and step < 3:
            support.append(len(facts) - 1 if step == 1 else last_move[person])
    question = f"Where was the {items[0]} before the {goal}?"
    return Story(tuple(facts), question, (answer,), frozenset(support))


def _relay(rng: Rng, origin: str, goal: str) -> list[_Errand]:
    """An errand for each person. The trail has no room twice, and one step from `origin` to `goal`."""
    trail = rng.sample(other_than(HOUSE_ROOMS, origin, goal), len(HOUSE_PEOPLE) - 1)
    place = rng.below(len(HOUSE_PEOPLE))
    trail[place:place] = [origin, goal]
    return [(who, *way) for who, way in zip(rng.shuffled(HOUSE_PEOPLE), pairwise(trail), strict=True)]


def _ready(relays: dict[str, list[_Errand]], steps_done: dict[str, int]) -> list[str]:
    """The objects whose errand can go on, as nobody runs two errands at once."""
    unfinished = [item for item, steps in steps_done.items() if steps < _STEPS * len(relays[item])]
    carriers = {item: relays[item][steps_done[item] // _STEPS][0] for item in unfinished}
    under_way = [item for item in unfinished if steps_done[item] % _STEPS]
    busy = {carriers[item] for item in under_way}
    return [item for item in unfinished if item in under_way or carriers[item] not in busy]
