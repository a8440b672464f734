"""Kamradt's UUID chain: links hidden in prose lead from one UUID to the answer."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Annotated, Literal

from pydantic import Field

from hayrick.variants import (
    Cell,
    Draft,
    Line,
    Needle,
    Prompt,
    Prose,
    Solution,
    Unsolvable,
    Variant,
    origins,
    template,
)
from hayrick.variants.toolkit import (
    ABSENT_ANSWER,
    ABSENT_INSTRUCTION,
    MOST_NEAR_UUIDS,
    UUID,
    Absence,
    AbsentInstruction,
    Share,
    fill,
    fill_around,
    find_all,
    longest_literal,
    near_uuids,
    read_question,
    refuse_leak,
)


class UuidChain(Variant):
    """Depth places the first link.

    A reply that spells out the chain scores only if it concludes with the last UUID.
    """

    name = "uuid_chain"
    summary = "Follow a chain of UUIDs through prose, and report the last."
    scorers = ("items", "absent")
    origin = origins.UUID_CHAIN

    members: int = Field(5, ge=2, le=100)
    """How many UUIDs a chain has; it has one link fewer."""
    order: Literal["shuffled", "ordered"] = "shuffled"
    """Where later links stand: at random depths, or in order, which makes the last UUID the answer."""
    distractors: int = Field(0, ge=0, le=MOST_NEAR_UUIDS)
    """How many more chains start one digit away from the asked one."""
    absent: Share = 0
    """The share of rows with no needle; 1 is the negative control."""
    absent_answer: Line = ABSENT_ANSWER
    """The gold of a row with no needle."""
    absent_instruction: AbsentInstruction = ABSENT_INSTRUCTION
    """Ends the prompt of every row, with a needle or not, if `absent` is above 0."""
    needle: Annotated[Line, template("a", "b")] = "{a} maps to {b}."
    question: Annotated[Line, template("key")] = "What is the value associated with {key}?"
    prompt: Prompt = (
        "In the document below, an identifier may lead to another, and that one to a third. The value of an "
        "identifier is the last one of its chain. Reply with that value and no other identifier."
        "\n\n<context>\n{context}\n</context>\n\n{question}"
    )
    answer_prefix: str = "Answer:"

    @property
    def purpose(self) -> str:
        return self._absence.describe(f"Follow a chain of {self.members} UUIDs to its end", self.distractors)

    @property
    def _absence(self) -> Absence:
        return Absence(self.absent, self.absent_answer, self.absent_instruction)

    @property
    def shortcut(self) -> str:
        best = "Naming the one UUID that leads nowhere scores 1.00, without following a link."
        if self.distractors:
            chains = 1 + self.distractors
            best = f"Naming any one of the {chains} UUIDs that lead nowhere scores about {1 / chains:.2f}."
        return self._absence.shortcut(best)

    def draft(self, cell: Cell) -> Draft:
        rng = cell.rng()
        chain = [rng.uuid() for _ in range(self.members)]
        needles = []
        rivals = []
        for start in near_uuids(rng, chain[0], self.distractors):
            decoy = [start, *(rng.uuid() for _ in chain[1:])]
            needles += self._links(decoy, cell, 100 * rng.fraction(), asked=False)
            rivals += decoy[1:]
        details: dict[str, object] = {"key": chain[0], "shape": "uuid"}
        if not self._absence.lacks_needle(cell):
            needles += self._links(chain, cell, cell.depth, asked=True)
            rivals += chain[1:-1]
            details["chain"] = chain
        question = fill(self.question, key=chain[0])
        draft = Draft(
            frame=fill_around(self.prompt, "context", question=question),
            haystack=Prose(terms=[longest_literal(self.needle)]),
            needles=needles,
            question=question,
            answer_prefix=self.answer_prefix,
            target=[chain[-1]],
            answer=chain[-1],
            rivals=rivals,
            scorer="items",
            details=details,
        )
        return self._absence.apply(draft, cell)

    def _links(self, chain: list[str], cell: Cell, start: float, asked: bool) -> list[Needle]:
        rng = cell.rng(chain[0])
        step = (100 - start) / (len(chain) - 1)
        depths = [
            100 * rng.fraction() if place and self.order == "shuffled" else start + place * step
            for place in range(len(chain) - 1)
        ]
        return [
            Needle(fill(self.needle, a=a, b=b), depths[place], asked, pinned=asked and place == 0)
            for place, (a, b) in enumerate(pairwise(chain))
        ]

    def last_candidate(self, needles: Sequence[str], question: str) -> str | None:
        named = [uuid for uuid in UUID.findall(" ".join(needles)) if uuid not in question]
        return named[-1] if named else None

    def solve(self, text: str) -> Solution:
        key = read_question(self.question, text, key=UUID)["key"]
        links = list(find_all(self.needle, text, a=UUID, b=UUID))
        spans = [link.span() for link in links]
        onward = {link["a"]: link for link in links}
        if len(onward) < len(links):
            raise Unsolvable("a UUID has two links")
        if key not in onward and self.absent:
            return Solution([self.absent_answer], spans)
        path = []
        while key in onward:
            # Taking each link out ends the walk even where the links form a loop.
            path.append(onward.pop(key))
            key = path[-1]["b"]
        if len(path) != self.members - 1:
            raise Unsolvable(f"the chain has {len(path)} links, not {self.members - 1}")
        refuse_leak(key, text, [path[-1].span()])
        return Solution([key], spans)
