"""The questions about a household: qa2, qa3 and qa5 to qa8."""

from collections import defaultdict
from itertools import pairwise

from hayrick.text.randomness import Rng
from hayrick.variants.babi.worlds.household import Household
from hayrick.variants.babi.worlds.scene import (
    Question,
    Scene,
    presence_question,
    recency,
    which_question,
    wrong_room,
)
from hayrick.variants.babi.worlds.words import GIVING_PEOPLE, HOUSE_ROOMS, OBJECTS

_COUNTS = ("none", "one", "two", "three")


def object_places(rng: Rng, length: int) -> Scene:
    house = Household(rng, length)
    questions = [
        which_question(
            house.facts, f"Where is the {item}?", house.trail_of[item][-1].room, support, HOUSE_ROOMS
        )
        for item, support in house.placed_by.items()
    ]
    return Scene(house.facts, questions)


def object_trails(rng: Rng, length: int) -> Scene:
    house = Household(rng, length, there_after_get=0.2)
    questions = []
    for item, trail in house.trail_of.items():
        # The true trail, so a visit that can only be inferred backwards counts as well.
        rooms = [stop.room for stop in trail]
        for before, stop in pairwise(trail):
            if stop.arrival and rooms.count(stop.room) == 1:
                text = f"Where was the {item} before the {stop.room}?"
                questions.append(which_question(house.facts, text, before.room, stop.arrival, HOUSE_ROOMS))
    return Scene(house.facts, questions)


def gifts(rng: Rng, length: int) -> Scene:
    house = Household(rng, length, GIVING_PEOPLE, giving=True)
    latest_fact_by_answer: dict[str, dict[str, int]] = defaultdict(dict)
    for giver, item, receiver, fact in house.gifts:
        for text, answer in (
            (f"What did {giver} give to {receiver}?", item),
            (f"Who gave the {item}?", giver),
            (f"Who gave the {item} to {receiver}?", giver),
            (f"Who received the {item}?", receiver),
            (f"Who did {giver} give the {item} to?", receiver),
        ):
            latest_fact_by_answer[text][answer] = fact
    questions = [
        which_question(house.facts, text, answer, (fact,), OBJECTS if answer in OBJECTS else GIVING_PEOPLE)
        for text, answers in latest_fact_by_answer.items()
        if len(answers) == 1
        for answer, fact in answers.items()
    ]
    return Scene(house.facts, questions)


def presence(rng: Rng, length: int) -> Scene:
    house = Household(rng, length)
    questions = []
    for person, fact in house.last_move.items():
        room = house.room_of[person]
        questions.append(presence_question(person, room, "yes", fact))
        questions.append(
            presence_question(person, wrong_room(rng, house.facts, HOUSE_ROOMS, room), "no", fact)
        )
    return Scene(house.facts, questions)


def counts(rng: Rng, length: int) -> Scene:
    house = Household(rng, length, giving=True)
    questions = []
    for person, support in house.handling_by.items():
        count = len(house.carried_by(person))
        group = _COUNTS[count] if count < 2 else "several"
        questions.append(
            Question(f"How many objects is {person} carrying?", (_COUNTS[count],), support, group)
        )
    return Scene(house.facts, questions)


def loads(rng: Rng, length: int) -> Scene:
    house = Household(rng, length)
    questions = []
    for person, support in house.handling_by.items():
        text = f"What is {person} carrying?"
        items = tuple(house.carried_by(person))
        group = recency(house.facts, text, items, OBJECTS) if items else "nothing"
        questions.append(Question(text, items or ("nothing",), support, group))
    return Scene(house.facts, questions)
