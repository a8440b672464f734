"""The Ancestral Trace Challenge: shuffled facts about many families, and a line of descent to follow."""

import re
from dataclasses import dataclass, replace
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from hayrick.variants import (
    Cell,
    Draft,
    Frame,
    Growing,
    Guesses,
    Items,
    Locate,
    Needle,
    Pool,
    Shown,
    Solution,
    Span,
    Unsolvable,
    Variant,
    origins,
    template,
)
from hayrick.variants.toolkit import (
    DIGITS,
    Ints,
    fill,
    fill_around,
    in_turn,
    places_of,
    pools,
    read_question,
)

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
ANSWER_FORMAT = "End your reply with the full name in \\boxed{}."

_SPARE_LINKS = 4
_TOKENS_PER_STEP = 40
_LONGEST_FACT = 80
_WITHOUT_COUNTING = "a guess at how many facts to follow"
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


@dataclass(frozen=True)
class _Family:
    """A family that is asked about."""

    facts: list[str]
    members: list[str]
    path: list[int]
    """The places of the facts that lead from the person to the answer."""
    person: str
    gold: str


class Kinship(Variant):
    """Facts about many families are shuffled, and one line of descent must be followed.

    Neither the asked person nor the answer ends a chain. The names come from model-written lists, and run
    out at about 2.5M tokens.
    """

    name = "kinship"
    summary = "Follow a line of descent through a shuffled list of facts about many families."
    scorers = ("full_name",)
    origin = origins.NEEDLEBENCH
    newest_revision = 2
    partial_credit = (_WITHOUT_COUNTING,)

    relative: Literal["ancestor", "descendant"] = "ancestor"
    """Who is asked for."""
    hops: int = Field(3, ge=1, le=512)
    """How many generations lie between the person and the answer. A fact spans one or two, so the facts to
    follow are from half as many to as many, each count equally often. A family has four facts more."""
    questions_per_context: int = Field(1, ge=1, le=64)
    """How many rows in a run share one list. Each asks about another family."""
    prompt: Annotated[Frame, template("context", "question", optional=["answer_format"])] = (
        "Facts about several families follow, in no order. A parent and a child are one generation apart, "
        "and a grandparent and a grandchild two. Everyone has a different full name, and surnames say "
        "nothing about who is related.\n\n{context}\n\n{question} {answer_format}"
    )
    """With `answer_line`, {answer_format} is empty. Otherwise it asks for the name in a box."""

    @property
    def rows_per_draft(self) -> int:
        return self.questions_per_context

    @property
    def purpose(self) -> str:
        return f"The {self.relative} {self.hops} generations away"

    @property
    def default_reserve(self) -> int:
        return max(400, _TOKENS_PER_STEP * self.hops)

    @property
    def _links(self) -> int:
        return self.hops + _SPARE_LINKS

    @property
    def _steps(self) -> range:
        """How many facts may lead to the answer."""
        return range((self.hops + 1) // 2, self.hops + 1)

    def draft(self, cell: Cell) -> Growing:
        everyone = min(pools.pool_size(cell.length), len(GIVEN_NAMES) * len(SURNAMES))
        names = Pool("full names", everyone, _full_name, shared=True)
        relations = pools.listed(RELATIONS)
        links = self._links
        rows = cell.rows()

        # The asked families are the same at every length.
        taken = cell.rng("family").distinct(pools.pool_size(0), len(rows) * (links + 1))
        families = list(map(self._family, rows, np.split(taken, len(rows))))
        drafts = [self._draft(family, needles, cell) for family, needles in _with_needles(rows, families)]
        orders = cell.haystack_orders("facts")

        def at_size(size: int, _locate: Locate) -> Draft:
            count = size + size // links + 1
            people = pools.distinct_ids(cell.haystack_rng("people"), names, count, taken.tolist())
            wording = cell.haystack_rng("wording").integers(4, size)
            subjects, kinds, others = _facts(people, links, wording // 2, wording % 2)
            order = orders.of(size)
            columns = {
                "subject": (names, subjects[order]),
                "relation": (relations, kinds[order]),
                "other": (names, others[order]),
            }
            haystack = Items(FACT, size, columns, loose=True)
            counted = {"facts": size + links * len(rows)}
            first, *rest = (
                replace(each, haystack=haystack, details={**each.details, **counted}) for each in drafts
            )
            return replace(first, others=rest)

        return Growing(at_size, most=(everyone // (links + 1) - len(rows) - 1) * links)

    def _family(self, cell: Cell, people: Ints) -> _Family:
        """The chain of these people, from the eldest down, with a stretch in it of `hops` generations."""
        rng = cell.rng()
        steps = self._steps[in_turn(cell, len(self._steps))]
        # The person's place says nothing of the steps, so neither end of the chain is a fixed way off.
        behind = rng.between(1, _SPARE_LINKS - 1)
        start = behind if self.relative == "descendant" else self._links - behind - steps
        path = list(range(start, start + steps))
        is_grand = rng.integers(2, self._links)
        is_grand[path] = rng.permutation(steps) < self.hops - steps
        subjects, kinds, others = _facts(people, self._links, rng.integers(2, self._links), is_grand)
        facts = [
            fill(FACT, subject=_full_name(subject), relation=RELATIONS[kind], other=_full_name(other))
            for subject, kind, other in zip(subjects.tolist(), kinds.tolist(), others.tolist(), strict=True)
        ]
        members = [_full_name(number) for number in people.tolist()]
        if self.relative == "descendant":
            return _Family(facts, members, path, members[start], members[start + steps])
        return _Family(facts, members, path[::-1], members[start + steps], members[start])

    def _draft(self, family: _Family, needles: list[Needle], cell: Cell) -> Draft:
        """The row about a family, with no other facts yet."""
        question = fill(
            QUESTION,
            relative=self.relative,
            person=family.person,
            generations=self.hops,
            direction=DIRECTIONS[self.relative],
        ).replace(" 1 generations", " 1 generation")
        answer_format = "" if cell.answer_line else ANSWER_FORMAT
        return Draft(
            frame=fill_around(self.prompt, "context", question=question, answer_format=answer_format),
            haystack=Items("", 0),
            needles=needles,
            question=question,
            answer_prefix="The full name is",
            target=[family.gold],
            answer=family.gold if cell.answer_line else f"\\boxed{{{family.gold}}}",
            answer_form="<full name>",
            rivals=[member for member in family.members if member not in (family.person, family.gold)],
            scorer="full_name",
            details={"person": family.person, "generations": self.hops, "steps": len(family.path)},
        )

    def shortcuts(self, row: Shown) -> dict[str, Guesses]:
        facts = "\n".join(text for text, _ in row.needles)
        step = 1 if self.relative == "ancestor" else -1
        line = _NAME.findall(row.question)[-1:]
        for _ in range(self.hops):
            line += [name for name, older_by, _ in _links_of(line[-1], facts, "") if older_by * step > 0]
        return {_WITHOUT_COUNTING: [[line[steps]] for steps in self._steps]}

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


def _with_needles(rows: list[Cell], families: list[_Family]) -> list[tuple[_Family, list[Needle]]]:
    """Each family, with the facts of all. Its own path is marked as asked, and starts at its row's depth."""
    rng = rows[0].rng("depths")
    placed = [
        (fact, row.depth if link == family.path[0] else 100 * rng.fraction())
        for row, family in zip(rows, families, strict=True)
        for link, fact in enumerate(family.facts)
    ]
    placed = rng.shuffled(placed)
    marked = []
    for family in families:
        path = [family.facts[link] for link in family.path]
        needles = [Needle(fact, depth, asked=fact in path, pinned=fact == path[0]) for fact, depth in placed]
        marked.append((family, needles))
    return marked


def _facts(people: Ints, links: int, about_younger: Ints, is_grand: Ints) -> tuple[Ints, Ints, Ints]:
    """The subject, relation and other person of each fact. The facts join the people into chains."""
    places = np.arange(len(is_grand))
    places += places // links
    elders = people[places]
    youngers = people[places + 1]
    subjects = np.where(about_younger, youngers, elders)
    relations = 4 * about_younger + 2 * is_grand + subjects % 2
    return subjects, relations, np.where(about_younger, elders, youngers)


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
