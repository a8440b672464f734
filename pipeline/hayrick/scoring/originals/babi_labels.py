"""The answers that each bAbI task can have."""

from itertools import product

ROOMS = ("bathroom", "bedroom", "garden", "hallway", "kitchen", "office")
PLACES = ("bedroom", "cinema", "kitchen", "office", "park", "school")
PEOPLE = ("Bill", "Fred", "Jeff", "Mary")
OBJECTS = ("apple", "football", "milk")
STATES = ("bored", "hungry", "thirsty", "tired")
GOALS = ("bedroom", "garden", "kitchen")
YES_NO = ("no", "yes")
PATHS = tuple(f"{a},{b}" for a, b in product("ensw", repeat=2) if a + b not in ("ns", "sn", "ew", "we"))

LABELS: dict[int, tuple[str, ...]] = {
    **dict.fromkeys((1, 2, 3, 4, 11, 12, 13), ROOMS),
    **dict.fromkeys((6, 9, 17, 18), YES_NO),
    5: PEOPLE + OBJECTS,
    7: ("none", "one", "three", "two"),
    8: (*OBJECTS, "nothing"),
    10: ("maybe", *YES_NO),
    14: PLACES,
    15: ("cat", "mouse", "sheep", "wolf"),
    16: ("gray", "green", "white", "yellow"),
    19: PATHS,
    20: GOALS + STATES,
}
