import json

from damage import appended, asked_needle

# Where the needles alone are longer than 1k, a shape has two lengths of its own.
_LONGER = {"lengths": [2500, "4k"]}
_LONGEST = {"lengths": [3500, "4k"]}
_PASSAGES = {"longest": 800, "reserve": 300}

SHAPES = {
    "graphwalks": {
        "shared": {"questions_per_context": 3, "order": "grouped"},
        "bfs_2": {"questions_per_context": 4, "reserve": 250},
        "bfs_3": {"hops": 3, "most_nodes": 27, "questions_per_context": 4, "reserve": 330, **_LONGER},
        "parents": {"operation": "parents", "questions_per_context": 4, "reserve": 250},
        "no_parents": {"operation": "parents", "empty": 1, "questions_per_context": 4, **_LONGER},
    },
    "mrcr": {
        "turns": {"form": "turns"},
        "message_2": {"questions_per_context": 4, **_PASSAGES, **_LONGER},
        "message_4": {"needles": 4, "questions_per_context": 4, **_PASSAGES, **_LONGER},
        "message_8": {"needles": 8, "questions_per_context": 4, **_PASSAGES, **_LONGER},
        "turns_8": {"form": "turns", "needles": 8, "questions_per_context": 4, **_PASSAGES, **_LONGER},
    },
    "kinship": {
        "ancestor_4": {"hops": 4},
        "descendant_8": {"relative": "descendant", "hops": 8},
        "ancestor_16": {"hops": 16, **_LONGER},
    },
    "overwrites": {
        "last_of_4": {"asked": 3, "updates": 4, "distractors": 8, **_LONGER},
        "last_of_32": {"updates": 32, "distractors": 8, **_LONGEST},
        "first_of_32": {"updates": 32, "distractors": 8, "which": "first", **_LONGEST},
    },
}
WITHOUT_NEEDLE = {"graphwalks_no_parents": None}


def another_edge(row):
    """A new node becomes a parent of the asked one, and its child."""
    source, _, target = row["input"][slice(*asked_needle(row))].split()
    return appended(row, f"0123456789 -> {target}\n{source} -> 0123456789")


def first_parent(row):
    return appended(row, f"0123456789 -> {json.loads(row['details'])['node']}")


def another_reply(row):
    request = row["input"][slice(*asked_needle(row))].partition("\n\n")[0]
    return appended(row, f"\n{request}\n\nAssistant: Here is one more.")


def reply_to_another_request(row):
    return appended(row, f"\nUser: Say something.\n\nAssistant: {row['answer']}")


def another_relative(row):
    """The fact is told again of a stranger, whichever of its two people is nearer to the asked one."""
    fact = row["input"][slice(*asked_needle(row))].split()
    strangers = [["Zed", "Walrus", *fact[2:]], [*fact[:-2], "Zed", "Walrus."]]
    return appended(row, "\n".join(map(" ".join, strangers)))


def another_value(row):
    key = row["input"][slice(*asked_needle(row))].partition(":")[0]
    return appended(row, f"{key}: grey walrus;")


DAMAGE = {
    "graphwalks": {"rival": another_edge, "needle": first_parent},
    "mrcr": {"rival": another_reply, "leak": reply_to_another_request},
    "kinship": {"rival": another_relative},
    "overwrites": {"rival": another_value},
}
