"""What follows from a species or a state: qa15, qa16 and qa20."""

import re
from collections.abc import Collection, Sequence

from hayrick.variants.babi.solver.logic import Answer, Clause, Conflict, latest, only
from hayrick.variants.babi.solver.vocabulary import MOTIVES, SINGULARS
from hayrick.variants.base import Unsolvable


def feared_species(facts: Sequence[Clause], asked: Clause, strict: bool) -> Answer:
    species = _one_each(facts, "species")
    known = set(species.values())
    feared = [
        _singular(fact.thing2, known)
        for fact in facts
        if fact.kind == "fear" and _singular(fact.thing, known) == species.get(asked.who)
    ]
    return (only(feared, f"what {asked.who} is afraid of"),)


def colour(facts: Sequence[Clause], asked: Clause, strict: bool) -> Answer:
    species = _one_each(facts, "species")
    colours = _one_each(facts, "colour")
    if asked.who in colours:
        return (colours[asked.who],)
    kin = [name for name in species if species[name] == species.get(asked.who)]
    seen = sorted({colours[name] for name in kin if name in colours})
    if len(seen) > 1:
        raise Conflict(f"the animals of {asked.who}'s species differ in colour: {' or '.join(seen)}")
    return (only(seen, f"the colour of {asked.who}"),)


def motive(facts: Sequence[Clause], asked: Clause, strict: bool) -> Answer:
    states = [fact.trait for fact in facts if fact.who == asked.who and fact.trait in MOTIVES]
    if asked.kind == "where":
        return (latest([MOTIVES[state][0] for state in states], f"where {asked.who} will go", strict),)
    goal = asked.room or asked.thing
    reasons = [state for state in states if goal in MOTIVES[state]]
    return (latest(reasons, f"why {asked.who} wanted the {goal}", strict),)


def _one_each(facts: Sequence[Clause], kind: str) -> dict[str, str]:
    """Each animal's species or colour."""
    stated: dict[str, str] = {}
    for fact in facts:
        word = fact.thing or fact.trait
        if fact.kind == kind and stated.setdefault(fact.who, word) != word:
            raise Unsolvable(f"the facts give {fact.who} more than one {kind}")
    return stated


def _singular(plural: str, known: Collection[str]) -> str:
    if plural in SINGULARS:
        return SINGULARS[plural]
    # Spelling cannot tell "horses" from "walruses", so a singular that the story uses comes first.
    for ending, replacement in (("s", ""), ("es", ""), ("ies", "y"), ("ves", "f"), ("", "")):
        if plural.endswith(ending) and (singular := plural.removesuffix(ending) + replacement) in known:
            return singular
    if plural.endswith("ies"):
        return plural.removesuffix("ies") + "y"
    return re.sub(r"(?<=ss|sh|ch|zz)es$|(?<=x)es$|s$", "", plural)
