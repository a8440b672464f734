from damage import appended, asked_needle, spliced

_SHARED = {"questions_per_context": 4, "reserve": 200}

SHAPES = {
    "ledger": {
        "of_5": {"matches": 5, **_SHARED, "lengths": ["5k", 5500]},
        "of_12": {"matches": 12, **_SHARED, "lengths": ["11k", 11500]},
    },
    "equations": {
        "of_16": {"operations": 16, **_SHARED, "lengths": [1500, 2500]},
        "of_64": {"operations": 64, **_SHARED, "lengths": ["5k", 5500]},
    },
    "latent_list": {
        "of_8": {"operations": 8, **_SHARED},
        "of_32": {"operations": 32, **_SHARED, "lengths": ["2k", 2500]},
    },
    "absence": {"jumbled": {"jumble": 16}},
}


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
