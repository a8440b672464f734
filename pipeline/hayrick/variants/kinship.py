"""The Ancestral Trace Challenge: shuffled facts about many families, and a line of descent to follow."""

import re
from dataclasses import dataclass, replace
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from hayrick.variants import (
    Cell,
    Draft,
    Frame,
    Growing,
    Guesses,
    Items,
    Line,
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
    Names,
    RecipeError,
    any_of,
    fill,
    fill_around,
    find_all,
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
_LONGEST_FACT = 200
_WITHOUT_COUNTING = "a guess at how many facts to follow"
_NAME = re.compile(r"\w+(?: \w+)?")
_WORD = re.compile(r"[a-z]+")
_SUBJECT_OLDER_BY = (1, 1, 2, 2, -1, -1, -2, -2)

_NamePart = Annotated[Names, Field(max_length=1000)]
_FullName = Annotated[Line, template("given", "surname")]


def _full_names(given_names: tuple[str, ...], surnames: tuple[str, ...], forms: tuple[str, str]) -> Pool:
    """Different numbers give different names, and an even number a woman's."""

    def render(number: int) -> str:
        turn, given = divmod(number, len(given_names))
        # The given name shifts the surname, so that the first numbers already use every surname.
        surname = surnames[(turn * 1021 + given * 331) % len(surnames)]
        return fill(forms[given % 2], given=given_names[given], surname=surname)

    name = f"full names {hash((given_names, surnames, forms))}"
    return Pool(name, len(given_names) * len(surnames), render, shared=True)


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
    """With `answer_line`, {answer_format} is empty."""
    answer_format: Line = ANSWER_FORMAT
    answer_prefix: str = "The full name is"
    question: Annotated[Line, template("person", "generations", optional=["relative", "direction"])] = (
        QUESTION
    )
    fact: Annotated[Line, template("subject", "relation", "other")] = FACT
    relations: Annotated[Names, Field(min_length=8, max_length=8)] = RELATIONS
    """What the subject is to the other, in this order."""
    women: _NamePart | None = None
    """Given names of one word each, for the built-in ones. They need `surnames`, and as many `men`."""
    men: _NamePart | None = None
    surnames: _NamePart | None = None
    """None may be the start of another."""
    full_names: tuple[_FullName, _FullName] = ("{given} {surname}", "{given} {surname}")
    """How a woman's name is written, and a man's."""

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        if len(self.women or ()) != len(self.men or ()) or bool(self.women) != bool(self.surnames):
            raise ValueError("`women`, `men` and `surnames` go together, with as many men as women")
        return self

    def _people(self, length: int) -> Pool:
        """Names enough for a length. Those of a shorter one come first."""
        own = tuple(name for pair in zip(self.women or (), self.men or (), strict=True) for name in pair)
        everyone = _full_names(own or GIVEN_NAMES, self.surnames or SURNAMES, self.full_names)
        return replace(everyone, size=min(everyone.size, pools.pool_size(length)))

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
        names = self._people(cell.length)
        links = self._links
        rows = cell.rows()

        # The asked families are the same at every length.
        if (len(rows) + 1) * (links + 1) > self._people(0).size:
            raise RecipeError("The names are too few for so many `hops`. Give more `surnames`.")
        taken = cell.rng("family").distinct(self._people(0).size, len(rows) * (links + 1))
        chains = zip(rows, np.split(taken, len(rows)), strict=True)
        families = [self._family(row, people, names) for row, people in chains]
        drafts = [self._draft(family, needles, cell) for family, needles in _with_needles(rows, families)]
        orders = cell.haystack_orders("facts")

        def at_size(size: int, _locate: Locate) -> Draft:
            count = size + size // links + 1
            people = pools.distinct_ids(cell.haystack_rng("people"), names, count, taken.tolist())
            wording = cell.haystack_rng("wording").integers(4, size)
            haystack = self._facts(names, people, wording // 2, wording % 2).at(orders.of(size))
            counted = {"facts": size + links * len(rows)}
            return Draft.sharing(
                replace(each, haystack=haystack, details={**each.details, **counted}) for each in drafts
            )

        return Growing(at_size, most=(names.size // (links + 1) - len(rows) - 1) * links)

    def _family(self, cell: Cell, people: Ints, names: Pool) -> _Family:
        """The chain of these people, from the eldest down, with a stretch in it of `hops` generations."""
        rng = cell.rng()
        steps = self._steps[in_turn(cell, len(self._steps))]
        # The person's place says nothing of the steps, so neither end of the chain is a fixed way off.
        behind = rng.between(1, _SPARE_LINKS - 1)
        start = behind if self.relative == "descendant" else self._links - behind - steps
        path = list(range(start, start + steps))
        is_grand = rng.integers(2, self._links)
        is_grand[path] = rng.permutation(steps) < self.hops - steps
        chain = self._facts(names, people, rng.integers(2, self._links), is_grand)
        facts = [chain.text(link) for link in range(self._links)]
        members = [names.render(number) for number in people.tolist()]
        if self.relative == "descendant":
            return _Family(facts, members, path, members[start], members[start + steps])
        return _Family(facts, members, path[::-1], members[start + steps], members[start])

    def _facts(self, names: Pool, people: Ints, about_younger: Ints, is_grand: Ints) -> Items:
        """The facts that join the people into chains."""
        places = np.arange(len(is_grand))
        places += places // self._links
        elders = people[places]
        youngers = people[places + 1]
        subjects = np.where(about_younger, youngers, elders)
        columns = {
            "subject": (names, subjects),
            "relation": (pools.listed(self.relations), 4 * about_younger + 2 * is_grand + subjects % 2),
            "other": (names, np.where(about_younger, elders, youngers)),
        }
        return Items(self.fact, len(places), columns, loose=True)

    def _draft(self, family: _Family, needles: list[Needle], cell: Cell) -> Draft:
        """The row about a family, with no other facts yet."""
        question = fill(
            self.question,
            relative=self.relative,
            person=family.person,
            generations=self.hops,
            direction=DIRECTIONS[self.relative],
        ).replace(" 1 generations", " 1 generation")
        answer_format = cell.unless_answer_line(self.answer_format)
        return Draft(
            frame=fill_around(self.prompt, "context", question=question, answer_format=answer_format),
            haystack=Items("", 0),
            needles=needles,
            question=question,
            answer_prefix=self.answer_prefix,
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
        line = [self._read_question(row.question)["person"]]
        for _ in range(self.hops):
            line += [name for name, older_by, _ in self._links_of(line[-1], facts, "") if older_by * step > 0]
        return {_WITHOUT_COUNTING: [[line[steps]] for steps in self._steps]}

    def _read_question(self, text: str) -> re.Match[str]:
        wording = self.question.replace("generations {direction}", "{unit} {direction}")
        return read_question(
            wording, text, relative=_WORD, person=_NAME, generations=DIGITS, unit=_WORD, direction=_WORD
        )

    def solve(self, text: str) -> Solution:
        asked = self._read_question(text)
        relative = asked.groupdict().get("relative", self.relative)
        step = 1 if relative == "ancestor" else -1
        person = asked["person"]
        left = int(asked["generations"])
        spans = []
        while left > 0:
            onward = [link for link in self._links_of(person, text, asked[0]) if link[1] * step > 0]
            if len(onward) != 1:
                raise Unsolvable(f"{person} has {len(onward)} links to a further {relative}")
            person, older_by, span = onward[0]
            left -= abs(older_by)
            spans.append(span)
        if left:
            raise Unsolvable(f"nobody is exactly {asked['generations']} generations from {asked['person']}")
        if sorted(older_by > 0 for _, older_by, _ in self._links_of(person, text, asked[0])) != [False, True]:
            raise Unsolvable(f"{person} does not stand inside one chain")
        return Solution([person], spans, complete=False)

    def _links_of(self, person: str, text: str, question: str) -> list[tuple[str, int, Span]]:
        """For each fact that names the person: the relative, by how many generations older, and its place."""
        slots = {"subject": _NAME, "relation": re.compile(any_of(self.relations)), "other": _NAME}
        links = []
        for place in places_of(person, text):
            if person in question and text.startswith(question, max(place - question.index(person), 0)):
                continue
            start = text.rfind("\n", 0, place) + 1
            line = text[start : place + _LONGEST_FACT].partition("\n")[0]
            fact = next(find_all(self.fact, line, **slots), None)
            if not fact or person not in (fact["subject"], fact["other"]):
                raise Unsolvable(f"{person} stands outside the facts: {line[:_LONGEST_FACT]!r}")
            older_by = _SUBJECT_OLDER_BY[self.relations.index(fact["relation"])]
            span = (start + fact.start(), start + fact.end())
            if fact["subject"] == person:
                links.append((fact["other"], -older_by, span))
            else:
                links.append((fact["subject"], older_by, span))
        return links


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
