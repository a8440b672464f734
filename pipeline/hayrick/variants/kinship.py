"""The Ancestral Trace Challenge: shuffled facts about many families, and a line of descent to follow."""

import re
from typing import Literal

import numpy as np
from pydantic import Field

from hayrick.variants import (
    Cell,
    Draft,
    Growing,
    Items,
    Locate,
    Needle,
    Pool,
    Prompt,
    Solution,
    Span,
    Unsolvable,
    Variant,
    origins,
)
from hayrick.variants.toolkit import DIGITS, Ints, Rng, fill, fill_around, places_of, pools, read_question

_WOMEN = """
    Ada Agnes Aisha Alice Amina Anika Beatriz Bianca Camila Carmen Chloe Clara Daria Delia Edith Elena
    Elsa Emma Esther Farah Fatima Fiona Freya Greta Hannah Helen Ines Ingrid Irene Isabel Jasmine Julia
    Karin Keiko Laura Leila Lucia Lydia Marta Maya Miriam Monica Nadia Naomi Nina Olga Paula Priya
    Rachel Rosa Ruth Sarah Selma Silvia Sofia Sonia Tamara Teresa Ursula Vera Wanda Yara Yvonne Zoe
"""
_MEN = """
    Aaron Ahmed Albert Anton Arjun Boris Bruno Carlos Cedric Colin Daniel David Diego Edgar Emil Ethan
    Felix Frank George Gustav Hamid Hassan Henry Hugo Igor Isaac Ivan Jacob Javier Jonas Kenji Kofi
    Lars Louis Marco Martin Mateo Nathan Nikhil Oliver Omar Oscar Pablo Pedro Peter Rafael Ravi Robert
    Samuel Simon Stefan Tariq Thomas Tobias Umar Victor Vincent Walter Xavier Yusuf Zoltan Conrad Dmitri Leon
"""
_SURNAME_STARTS = """
    Alder Amber Apple Ash Barley Beck Birch Bram Brad Brook Burn Cald Carl Chad Clay Cliff
    Cold Cran Dun East Elm Fair Fern Fox Glen Gold Green Hart Haw Hazel High Holly
    Iron King Lang Lark Lock Marsh Mill Moss Nether North Oak Pen Raven Red Rock Rose
    Rush Sand Shel Silver South Stan Stock Thorn Under Wake West Whit Wild Win Wolf Yar
"""
_SURNAME_ENDS = """
    bank borne bridge bury by combe cott croft dale den field ford gate grove ham hill
    holm hurst lake land ley mere more ridge shaw stead ton vale ward well wick worth
"""
GIVEN_NAMES = tuple(name for pair in zip(_WOMEN.split(), _MEN.split(), strict=True) for name in pair)
"""Women's names have the even places."""
SURNAMES = tuple(start + end for start in _SURNAME_STARTS.split() for end in _SURNAME_ENDS.split())
RELATIONS = (
    *("mother", "father", "grandmother", "grandfather"),
    *("daughter", "son", "granddaughter", "grandson"),
)

FACT = "{subject} is the {relation} of {other}."
QUESTION = "Who is the {relative} of {person} exactly {generations} generations {direction}?"
DIRECTIONS = {"ancestor": "back", "descendant": "down"}

_SPARE_LINKS = 4
_LONGEST_FACT = 80
_NAME = re.compile(r"[A-Z][a-z]+ [A-Z][a-z]+")
_WORD = re.compile(r"[a-z]+")
_STATED = re.compile(
    rf"(?P<subject>{_NAME.pattern}) is the (?P<grand>grand)?(?P<kin>mother|father|daughter|son) "
    rf"of (?P<other>{_NAME.pattern})\."
)


def _full_name(number: int) -> str:
    """Different numbers give different names, and an even number a woman's."""
    surname, given = divmod(number, len(GIVEN_NAMES))
    # The given name shifts the surname, so that the first numbers already use every surname.
    return f"{GIVEN_NAMES[given]} {SURNAMES[(surname * 1021 + given * 331) % len(SURNAMES)]}"


class Kinship(Variant):
    """Facts about many families are shuffled, and one line of descent must be followed.

    Neither the asked person nor the answer ends a chain. The names come from model-written lists, and run
    out at about 2.5M tokens.
    """

    name = "kinship"
    summary = "Follow a line of descent through a shuffled list of facts about many families."
    scorers = ("full_name",)
    origin = origins.NEEDLEBENCH

    relative: Literal["ancestor", "descendant"] = "ancestor"
    """Who is asked for."""
    hops: int = Field(3, ge=1, le=512)
    """How many facts lead to the answer. Each spans one generation or two, and a family has four more."""
    prompt: Prompt = (
        "Facts about several families follow, in no order. A parent and a child are one generation apart, "
        "and a grandparent and a grandchild two. Everyone has a different full name, and surnames say "
        "nothing about who is related.\n\n{context}\n\n{question} "
        "End your reply with the full name in \\boxed{}."
    )

    @property
    def purpose(self) -> str:
        return f"The {self.relative} at the end of {self.hops} linked facts"

    @property
    def shortcut(self) -> str:
        if self.hops == 1:
            return "Reading only the last twentieth of the text answers the rows whose `depth` is above 95."
        return "None is known. The first name, the last and a neighbour of the person score under 0.05."

    @property
    def default_reserve(self) -> int:
        return 400

    def draft(self, cell: Cell) -> Growing:
        everyone = min(pools.pool_size(cell.length), len(GIVEN_NAMES) * len(SURNAMES))
        names = Pool("full names", everyone, _full_name, shared=True)
        relations = pools.listed(RELATIONS)
        links = self.hops + _SPARE_LINKS

        # The asked family, from its eldest down. It is the same at every length.
        family = cell.rng("family").distinct(pools.pool_size(0), links + 1)
        subjects, kinds, others = _facts(family, links, links, cell.rng("wording"))
        facts = [
            fill(FACT, subject=_full_name(subject), relation=RELATIONS[kind], other=_full_name(other))
            for subject, kind, other in zip(subjects.tolist(), kinds.tolist(), others.tolist(), strict=True)
        ]
        rng = cell.rng()
        elder = rng.between(1, _SPARE_LINKS - 1)
        path = list(range(elder, elder + self.hops))
        members = [_full_name(number) for number in family.tolist()]
        person = members[elder]
        gold = members[elder + self.hops]
        if self.relative == "ancestor":
            person, gold = gold, person
            path.reverse()
        generations = sum(2 if "grand" in RELATIONS[kinds[link]] else 1 for link in path)
        question = fill(
            QUESTION,
            relative=self.relative,
            person=person,
            generations=generations,
            direction=DIRECTIONS[self.relative],
        ).replace(" 1 generations", " 1 generation")
        needles = [
            Needle(fact, cell.depth, pinned=True)
            if link == path[0]
            else Needle(fact, 100 * rng.fraction(), asked=link in path)
            for link, fact in rng.shuffled(list(enumerate(facts)))
        ]
        orders = cell.haystack_orders("facts")

        def at_size(size: int, _locate: Locate) -> Draft:
            count = size + size // links + 1
            people = pools.distinct_ids(cell.haystack_rng("people"), names, count, family.tolist())
            subjects, kinds, others = _facts(people, links, size, cell.haystack_rng("wording"))
            order = orders.of(size)
            columns = {
                "subject": (names, subjects[order]),
                "relation": (relations, kinds[order]),
                "other": (names, others[order]),
            }
            return Draft(
                frame=fill_around(self.prompt, "context", question=question),
                haystack=Items(FACT, size, columns, loose=True),
                needles=needles,
                question=question,
                answer_prefix="The full name is",
                target=[gold],
                answer=f"\\boxed{{{gold}}}",
                rivals=[member for member in members if member not in (person, gold)],
                scorer="full_name",
                details={"person": person, "generations": generations, "facts": size + links},
            )

        return Growing(at_size, most=(everyone // (links + 1) - 2) * links)

    def solve(self, text: str) -> Solution:
        wording = QUESTION.replace("generations {direction}", "{unit} {direction}")
        asked = read_question(
            wording, text, relative=_WORD, person=_NAME, generations=DIGITS, unit=_WORD, direction=_WORD
        )
        step = 1 if asked["relative"] == "ancestor" else -1
        person = asked["person"]
        left = int(asked["generations"])
        spans = []
        while left > 0:
            onward = [link for link in _links_of(person, text, asked[0]) if link[1] * step > 0]
            if len(onward) != 1:
                raise Unsolvable(f"{person} has {len(onward)} links to a further {asked['relative']}")
            person, older_by, span = onward[0]
            left -= abs(older_by)
            spans.append(span)
        if left:
            raise Unsolvable(f"nobody is exactly {asked['generations']} generations from {asked['person']}")
        if sorted(older_by > 0 for _, older_by, _ in _links_of(person, text, asked[0])) != [False, True]:
            raise Unsolvable(f"{person} does not stand inside one chain")
        return Solution([person], spans, complete=False)


def _facts(people: Ints, links: int, count: int, rng: Rng) -> tuple[Ints, Ints, Ints]:
    """The subject, relation and other person of `count` facts, which join the people into chains."""
    places = np.arange(count)
    places += places // links
    elders = people[places]
    youngers = people[places + 1]
    # RELATIONS holds four pairs of a woman's word and a man's: two for an elder, then two for a younger.
    pairs = rng.integers(4, count)
    about_elder = pairs < 2
    subjects = np.where(about_elder, elders, youngers)
    return subjects, 2 * pairs + subjects % 2, np.where(about_elder, youngers, elders)


def _links_of(person: str, text: str, question: str) -> list[tuple[str, int, Span]]:
    """For each fact that names the person: the relative, by how many generations older, and its place."""
    links = []
    for place in places_of(person, text):
        if person in question and text.startswith(question, max(place - question.index(person), 0)):
            continue
        near = _STATED.finditer(text, max(place - _LONGEST_FACT, 0), place + _LONGEST_FACT)
        fact = next((fact for fact in near if fact.start() <= place < fact.end()), None)
        if not fact or person not in (fact["subject"], fact["other"]):
            raise Unsolvable(f"{person} stands outside the facts: {text[place : place + _LONGEST_FACT]!r}")
        older_by = 2 if fact["grand"] else 1
        subject_is_older = fact["kin"] in ("mother", "father")
        if subject_is_older == (fact["subject"] == person):
            older_by = -older_by
        relative = fact["other"] if fact["subject"] == person else fact["subject"]
        links.append((relative, older_by, fact.span()))
    return links
