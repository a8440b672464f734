"""Animals that take after their species: qa15 and qa16."""

from hayrick.text.randomness import Rng
from hayrick.variants.babi.worlds.scene import ANY, Question, Scene, which_question
from hayrick.variants.babi.worlds.words import other_than

_FEARFUL_NAMES = ("Emily", "Gertrude", "Jessica", "Winona")
_COLOURED_NAMES = ("Bernhard", "Brian", "Greg", "Julius", "Lily")
_PLURALS = {"mouse": "mice", "cat": "cats", "wolf": "wolves", "sheep": "sheep"}
_FEARFUL_SPECIES = tuple(_PLURALS)
_COLOURED_SPECIES = ("frog", "lion", "rhino", "swan")
_COLOURS = ("gray", "green", "white", "yellow")


def fears(rng: Rng, length: int) -> Scene:
    fear_of = {species: rng.choice(other_than(_FEARFUL_SPECIES, species)) for species in _FEARFUL_SPECIES}
    species_of = {name: rng.choice(_FEARFUL_SPECIES) for name in _FEARFUL_NAMES}
    fact_about = {name: f"{name} is a {species}." for name, species in species_of.items()}
    for species, feared in fear_of.items():
        fact_about[species] = f"{_PLURALS[species].capitalize()} are afraid of {_PLURALS[feared]}."
    subjects = rng.sample(list(fact_about), length)
    questions = [
        Question(
            f"What is {name.lower()} afraid of?",
            (fear_of[species],),
            (subjects.index(name), subjects.index(species)),
            ANY,
        )
        for name, species in species_of.items()
    ]
    return Scene([fact_about[subject] for subject in subjects], questions)


def colours(rng: Rng, length: int) -> Scene:
    asked, *others = rng.shuffled(_COLOURED_NAMES)
    # Colour belongs to the species, so the evidence never conflicts.
    colour_of = {species: rng.choice(_COLOURS) for species in _COLOURED_SPECIES}
    species_of = {name: rng.choice(_COLOURED_SPECIES) for name in others}
    witness = others[0]
    species_of[asked] = species_of[witness]
    species_fact = {name: f"{name} is a {species}." for name, species in species_of.items()}
    colour_fact = {name: f"{name} is {colour_of[species_of[name]]}." for name in others}
    facts = rng.sample([*species_fact.values(), *colour_fact.values()], length)
    support = [
        facts.index(fact) for fact in (species_fact[asked], species_fact[witness], colour_fact[witness])
    ]
    answer = colour_of[species_of[asked]]
    return Scene(facts, [which_question(facts, f"What color is {asked}?", answer, support, _COLOURS)])
