"""Rooms and shapes on a grid: qa4, qa17 and qa19."""

from collections.abc import Mapping
from itertools import permutations

from hayrick.text.randomness import Rng
from hayrick.variants.babi.worlds.scene import ANY, Question, Scene, which_question
from hayrick.variants.babi.worlds.words import HOUSE_ROOMS

Vector = tuple[int, int]

_STEPS = ((0, 1), (0, -1), (1, 0), (-1, 0))
_COMPASS = dict(zip(_STEPS, ("north of", "south of", "east of", "west of"), strict=True))
_SIDES = dict(zip(_STEPS, ("above", "below", "to the right of", "to the left of"), strict=True))
_SHAPES = ("triangle", "red square", "blue square", "yellow square", "red sphere", "pink rectangle")


def _back(step: Vector) -> Vector:
    return -step[0], -step[1]


def _add(cell: Vector, step: Vector) -> Vector:
    return cell[0] + step[0], cell[1] + step[1]


def _link(rng: Rng, origin: str, step: Vector, target: str, relations: Mapping[Vector, str]) -> str:
    """Says, from either end, that `step` leads from `origin` to `target`."""
    if rng.chance(0.5):
        return f"The {target} is {relations[step]} the {origin}."
    return f"The {origin} is {relations[_back(step)]} the {target}."


def rows(rng: Rng, length: int) -> Scene:
    middle, *ends = rng.sample(HOUSE_ROOMS, length + 1)
    outwards = rng.choice(_STEPS)
    arms = list(zip(ends, (outwards, _back(outwards)), strict=True))
    facts = [_link(rng, middle, step, end, _COMPASS) for end, step in arms]
    # Only the middle is asked about: seen from an end, both other rooms lie in the same direction.
    questions = [
        which_question(facts, text, end, (fact,), HOUSE_ROOMS)
        for fact, (end, step) in enumerate(arms)
        for text in (
            f"What is {_COMPASS[step]} the {middle}?",
            f"What is the {middle} {_COMPASS[_back(step)]}?",
        )
    ]
    return Scene(facts, questions)


def shapes(rng: Rng, length: int) -> Scene:
    middle, *ends = rng.sample(_SHAPES, length + 1)
    arms = list(zip(ends, rng.sample(_STEPS, length), strict=True))
    facts = [_link(rng, middle, step, end, _SIDES) for end, step in arms]
    questions = []
    for (shape, cell), (other, other_cell) in permutations(arms):
        across, up = _add(cell, _back(other_cell))
        for step, side in _SIDES.items():
            # Shapes that are level are not asked about, so "no" always means the opposite side.
            if lead := across * step[0] + up * step[1]:
                answer = "yes" if lead > 0 else "no"
                questions.append(Question(f"Is the {shape} {side} the {other}?", (answer,), (0, 1), answer))
    return Scene(facts, questions)


def _grow_tree(rng: Rng, rooms: list[str]) -> list[tuple[str, Vector, str]]:
    """Only linked rooms touch, so the grid offers no path that the facts leave out."""
    room_at = {(0, 0): rooms[0]}
    links = []
    while len(room_at) < len(rooms):
        origin = rng.choice(list(room_at))
        step = rng.choice(_STEPS)
        cell = _add(origin, step)
        if cell not in room_at and sum(_add(cell, side) in room_at for side in _STEPS) == 1:
            room_at[cell] = rooms[len(room_at)]
            links.append((room_at[origin], step, room_at[cell]))
    return links


def paths(rng: Rng, length: int) -> Scene:
    rooms = rng.sample(HOUSE_ROOMS, length + 1)
    facts = []
    exits_of: dict[str, list[tuple[str, Vector, int]]] = {room: [] for room in rooms}
    for fact, (origin, step, target) in enumerate(rng.shuffled(_grow_tree(rng, rooms))):
        facts.append(_link(rng, origin, step, target, _COMPASS))
        exits_of[origin].append((target, step, fact))
        exits_of[target].append((origin, _back(step), fact))
    questions = []
    for exits in exits_of.values():
        for (start, to_start, first), (goal, to_goal, second) in permutations(exits, 2):
            path = f"{_COMPASS[_back(to_start)][0]},{_COMPASS[to_goal][0]}"
            text = f"How do you go from the {start} to the {goal}?"
            questions.append(Question(text, (path,), (first, second), ANY))
    return Scene(facts, questions)
