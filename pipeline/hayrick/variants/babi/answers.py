"""What else a reply may say for a label, and which labels compete with it."""

import re
from collections.abc import Sequence
from itertools import pairwise

from hayrick.scoring.originals.babi_labels import GOALS, LABELS, OBJECTS, PATHS, PEOPLE, STATES

_COMPASS = {"n": "north", "s": "south", "e": "east", "w": "west"}
_PATH_FORMS = ("{},{}", "{} then {}", "{},then {}", "{} and then {}", "{} and {}", "{} {}", "{},then go {}")
# Never gold, but as rivals they keep "s,n,w" from passing as "n,w".
_TURNS_BACK = ("n,s", "s,n", "e,w", "w,e")
_ALIASES: dict[str, Sequence[str]] = {
    "none": ("0", "zero", "nothing", "no objects", "not carrying any", "not carrying anything"),
    "one": ("1",),
    "two": ("2",),
    "three": ("3",),
    "nothing": ("none", "no objects", "not carrying any objects", "not carrying anything"),
    "cat": ("cats",),
    "mouse": ("mice",),
    "wolf": ("wolves",),
    "gray": ("grey",),
    "bored": ("boredom",),
    "hungry": ("hunger",),
    "thirsty": ("thirst",),
    "tired": ("tiredness",),
    **{
        path: [
            *(form.format(_COMPASS[path[0]], _COMPASS[path[2]]) for form in _PATH_FORMS),
            *(form.format(path[0], path[2]) for form in ("{} {}", "{} then {}", "{},then {}")),
        ]
        for path in (*PATHS, *_TURNS_BACK)
    },
}


def aliases_of(label: str) -> Sequence[str]:
    return _ALIASES.get(label, ())


def candidates(qa: int, question: str) -> list[str]:
    """The labels of the kind that the question asks for, but for those that it names itself."""
    labels = LABELS[qa]
    if qa == 5:
        labels = PEOPLE if question.startswith("Who") else OBJECTS
    elif qa == 20:
        labels = STATES if question.startswith("Why") else GOALS
    words = re.findall(r"\w+", question)
    return [label for label in labels if label not in words]


def rivals_of(qa: int, question: str, answer: Sequence[str]) -> list[str]:
    wrong = [label for label in candidates(qa, question) if label not in answer]
    wrong += _TURNS_BACK if qa == 19 else ()
    return [spelling for label in wrong for spelling in (label, *aliases_of(label))]


def named(qa: int, fact: str, question: str) -> list[str]:
    """The candidates that a fact names, in order."""
    labels = {word: label for label in candidates(qa, question) for word in (label, *aliases_of(label))}
    if "no" in labels:  # "no longer" offers no answer.
        return []
    spellings = (word if word in labels else word.lower() for word in re.findall(r"\w+", fact))
    return [labels[word] for word in spellings if word in labels]


def cheap_rules(qa: int, facts: Sequence[str], question: str) -> dict[str, list[list[str]]]:
    """What some rules answer that skip a step of qa1, qa2 or qa3."""
    if qa > 3:
        return {}
    pairs = [(words[0], words[-1]) for words in (re.findall(r"\w+", f.replace(" there", "")) for f in facts)]
    *_, asked = words = re.findall(r"\w+", question)
    moves = [(person, room) for person, room in pairs if room not in OBJECTS]
    if qa == 1:
        return {"any place named with the person": [[room] for person, room in moves if person == asked]}
    handler = next((person for person, thing in reversed(pairs) if thing == words[3]), None)
    route = [room for person, room in moves if person == handler]
    if qa == 2:
        return {"the last place of the object's last handler": [route[-1:]]}
    origins = [[origin] for origin, room in pairwise(route) if room == asked]
    guess = [[label] for label in candidates(qa, question)]
    return {"the object's last handler, before the place": origins[-1:] or guess}
