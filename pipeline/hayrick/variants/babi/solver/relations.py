"""How things lie to each other, and which is bigger: qa4 and qa17 to qa19."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from hayrick.variants.babi.solver.logic import Answer, Clause, only, yes_or_no
from hayrick.variants.babi.solver.vocabulary import OPPOSITES, STEPS
from hayrick.variants.base import Unsolvable


def neighbour(facts: Sequence[Clause], asked: Clause, strict: bool) -> Answer:
    direction = asked.relation if asked.kind == "ahead" else OPPOSITES[asked.relation]
    room = _exits(facts)[asked.room].get(direction)
    if room is None:
        raise Unsolvable(f"no fact tells what is {direction} of the {asked.room}")
    return (room,)


def path(facts: Sequence[Clause], asked: Clause, strict: bool) -> Answer:
    """The shortest way along the stated links. Published maps overlap themselves, so a grid would not do."""
    exits = _exits(facts)
    visited = {asked.room}
    frontier: dict[str, list[str]] = {asked.room: [""]}
    while frontier:
        reached: dict[str, list[str]] = defaultdict(list)
        for room, ways in frontier.items():
            for direction, beyond in exits[room].items():
                if beyond not in visited:
                    # Two ways are enough to show that there is more than one.
                    reached[beyond] += [way + direction[0] for way in ways[:2]]
        if asked.room2 in reached:
            return (only([",".join(way) for way in reached[asked.room2]], "the shortest way"),)
        visited.update(reached)
        frontier = reached
    raise Unsolvable(f"no way leads from the {asked.room} to the {asked.room2}")


def lies_towards(facts: Sequence[Clause], asked: Clause, strict: bool) -> Answer:
    links: dict[str, list[tuple[str, int, int]]] = defaultdict(list)
    for fact in facts:
        right, up = STEPS[fact.relation]
        links[fact.thing2].append((fact.thing, right, up))
        links[fact.thing].append((fact.thing2, -right, -up))
    cells = {asked.thing2: (0, 0)}
    placed = [asked.thing2]
    for figure in placed:
        x, y = cells[figure]
        for linked, right, up in links[figure]:
            if linked not in cells:
                placed.append(linked)
            if cells.setdefault(linked, (x + right, y + up)) != (x + right, y + up):
                raise Unsolvable(f"the facts put the {linked} in two places")
    if asked.thing not in placed[1:]:
        raise Unsolvable(f"no facts link the {asked.thing} to the {asked.thing2}")
    if strict and len(set(cells.values())) < len(cells):
        raise Unsolvable("the facts put two shapes in one place")
    (x, y) = cells[asked.thing]
    (right, up) = STEPS[asked.relation]
    return yes_or_no(x * right + y * up > 0)


def is_smaller(facts: Sequence[Clause], asked: Clause, strict: bool) -> Answer:
    bigger: dict[str, set[str]] = defaultdict(set)
    for fact in facts:
        bigger[fact.thing].add(fact.thing2)
    things = list(bigger)
    for middle in things:
        for thing in things:
            if middle in bigger[thing]:
                bigger[thing] |= bigger[middle]
    for thing in things:
        if thing in bigger[thing]:
            raise Unsolvable(f"the facts make the {thing} bigger than itself")
    smaller = asked.thing2 in bigger[asked.thing]
    if not smaller and asked.thing not in bigger[asked.thing2]:
        raise Unsolvable(f"no facts compare the {asked.thing} with the {asked.thing2}")
    return yes_or_no(smaller)


def _exits(facts: Sequence[Clause]) -> Mapping[str, Mapping[str, str]]:
    """For each room, the room that lies next to it in each direction."""
    exits: dict[str, dict[str, str]] = defaultdict(dict)
    for fact in facts:
        for room, direction, beyond in (
            (fact.room2, fact.relation, fact.room),
            (fact.room, OPPOSITES[fact.relation], fact.room2),
        ):
            if exits[room].setdefault(direction, beyond) != beyond:
                raise Unsolvable(f"the facts put two rooms {direction} of the {room}")
            if list(exits[room].values()).count(beyond) > 1:
                raise Unsolvable(f"the facts put the {beyond} on two sides of the {room}")
    return exits
