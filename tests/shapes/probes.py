import re

from damage import appended, asked_needle, spliced

_UUID = "00000000-0000-4000-8000-000000000000"

SHAPES = {
    "passkey": {"distractors": {"distractors": 4}, "absent": {"absent": 1, "distractors": 2}},
    "key_value": {
        "query_aware": {"query_aware": True},
        "shared": {"questions_per_context": 2},
        "distractors": {"distractors": 3},
        "absent": {"absent": 1, "distractors": 2},
    },
    "counting_stars": {"reasoning": {"form": "reasoning"}},
    "uuid_chain": {"distractors": {"distractors": 1}, "absent": {"absent": 1, "distractors": 1}},
}
WITHOUT_NEEDLE = {f"{name}_absent": f"{name}_default" for name in ("passkey", "key_value", "uuid_chain")}


def second_pass_key(row):
    """The needle states its number twice, and both must change."""
    return appended(row, re.sub(r"\d+", r"\g<0>1", row["input"][slice(*asked_needle(row))]))


def with_pair(row, key, value):
    """The object stays valid JSON, so that it is not its syntax that gets the row rejected."""
    return spliced(row, row["context_end"], row["context_end"], f',\n "{key}": "{value}"')


def second_value(row):
    return with_pair(row, row["question"].split('"')[1], _UUID)


def value_of_another_key(row):
    return with_pair(row, _UUID, row["target"][0])


def stray_count(row):
    """A small number alone tells nothing."""
    return appended(row, f"Some say {row['target'][-1]} ★ here.")


DAMAGE = {
    "passkey": {"rival": second_pass_key},
    "key_value": {"rival": second_value, "leak": value_of_another_key},
    "counting_stars": {"leak": stray_count},
}
