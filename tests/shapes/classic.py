import json

from damage import appended

_KEYED = {
    "distractors": {"distractors": 3},
    "absent": {"absent": 1},
    "absent_distractors": {"absent": 1, "distractors": 3},
}
SHAPES = {
    "lrt": {"shuffled": {"order": "shuffled"}, "blocks": {"order": "blocks"}, **_KEYED},
    "longchat": {
        "numbers": {"keys": "numbers", "field": "CONTENT"},
        "letters": {"keys": "letters"},
        "shared": {"questions_per_context": 3, "distractors": 1},
        "uuids": {"keys": "uuids"},
        "own_words": {
            "adjectives": ["red", "green", "blue", "grey", "old", "new", "big", "small", "wet", "dry", "hot"],
            "nouns": [
                a + b for a in ("sea", "sun", "star", "moon") for b in ("", "fish", "bird", "light", "dog")
            ],
        },
        **_KEYED,
    },
    "kamradt": {
        "pizza": {"preset": "pizza"},
        "own": {
            "needles": ["The key of the vault lies under the geranium.", "The cellar has no lock."],
            "keywords": "geranium",
            "question": "Where is the key of the vault?",
        },
    },
    "arize": {
        **_KEYED,
        "money_distractors": {"form": "money", "distractors": 2},
        **{form: {"form": form} for form in ("date", "date_mod", "date_cut", "money", "join")},
    },
    "lwm": {
        "one_of_four": {"needles": 4, "retrieve": 1},
        "four_of_eight": {"needles": 8, "retrieve": 4},
        **_KEYED,
    },
}
WITHOUT_NEEDLE = {
    f"{variant}_{shape}": f"{variant}_default"
    for variant in ("longchat", "arize", "lwm")
    for shape in ("absent", "absent_distractors")
} | {"lrt_absent": None, "lrt_absent_distractors": None}


def missing_line(row):
    """A twin with the needle would not do: it may fit another number of lines, and so ask for another."""
    return appended(row, f"line {json.loads(row['details'])['line']}: REGISTER_CONTENT is <7>")


DAMAGE = {"lrt": {"needle": missing_line}}
