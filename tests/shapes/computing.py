"""The tasks of the frontier suite, each at lengths that just hold its needles."""

import yaml

from damage import appended, asked_needle, spliced
from hayrick.recipe import shipped_recipes

_TASKS = yaml.safe_load(shipped_recipes()["frontier"].read_text(encoding="utf-8"))["tasks"]
_LENGTHS = {"ledger_5": 5000, "ledger_12": 11000, "equations_64": 5500, "kinship_64": 5500}
_LENGTHS |= {"mrcr_16": 6000, "mrcr_32": 10000}

SHAPES = {}
for name, task in _TASKS.items():
    length = _LENGTHS.get(name, 3000)
    shape = {**task, "reserve": 512, "lengths": [length, length + 500]}
    # Under that name they are tested as the standard suite is, with its two tokenizers.
    SHAPES.setdefault(task["variant"], {})[f"standard_{name}"] = shape


def asked_text(row):
    return row["input"][slice(*asked_needle(row))]


def needle_again(row):
    return appended(row, asked_text(row))


def figure_twice(row):
    """A report says all its figures again."""
    _, end = asked_needle(row)
    return spliced(row, end, end, asked_text(row).partition(".")[2])


def defined_by_itself(row):
    name = asked_text(row).split()[0]
    return spliced(row, *asked_needle(row), f"{name} equals {name} plus 0.")


def failing_statement(row):
    return appended(row, f"{asked_text(row)[0]}.remove(5)")


DAMAGE = {
    "ledger": {"rival": needle_again, "leak": figure_twice},
    "equations": {"rival": needle_again, "leak": defined_by_itself},
    "latent_list": {"rival": needle_again, "leak": failing_statement},
    "absence": {"rival": needle_again},
}
