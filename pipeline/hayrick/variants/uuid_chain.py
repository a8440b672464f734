"""Kamradt's UUID chain: links hidden in prose lead from one UUID to the answer."""

from itertools import pairwise
from typing import Annotated, Literal

from pydantic import Field

from hayrick.variants import (
    Candidate,
    Cell,
    Draft,
    Line,
    Needle,
    PromptWithRequest,
    Prose,
    Shown,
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
    depths_of,
    family,
    fill,
    fill_around,
    find_all,
    longest_literal,
    offered,
    pattern_of,
    read_needles,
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
    newest_revision = 2

    members: int = Field(5, ge=2, le=100)
    """How many UUIDs a chain has; it has one link fewer."""
    order: Literal["shuffled", "ordered"] = "shuffled"
    """Where later links stand: at random depths, or in order, which makes the last UUID the answer."""
    distractors: int = Field(0, ge=0, le=MOST_NEAR_UUIDS)
    """How many more chains there are. All start with UUIDs that differ in the same digit or digits."""
    absent: Share = 0
    """The share of rows with no needle; 1 is the negative control."""
    absent_answer: Line = ABSENT_ANSWER
    """The gold of a row with no needle."""
    absent_instruction: AbsentInstruction = ABSENT_INSTRUCTION
    """Ends the prompt of every row, with a needle or not, if `absent` is above 0."""
    needle: Annotated[Line, template("a", "b")] = "{a} maps to {b}."
    question: Annotated[Line, template("key")] = "What is the value associated with {key}?"
    prompt: PromptWithRequest = (
        "In the document below, an identifier may lead to another, and that one to a third. The value of an "
        "identifier is the last one of its chain.{form_request}"
        "\n\n<context>\n{context}\n</context>\n\n{question}"
    )
    form_request: str = " Reply with that value and no other identifier."
    """Left out in a task with `answer_line`."""
    answer_prefix: str = "Answer:"

    @property
    def purpose(self) -> str:
        return self._absence.describe(f"Follow a chain of {self.members} UUIDs to its end", self.distractors)

    @property
    def _absence(self) -> Absence:
        return Absence(self.absent, self.absent_answer, self.absent_instruction)

    @property
    def shortcut(self) -> str | None:
        weakness = "There is one chain, so naming the UUID that leads nowhere is enough."
        return self._absence.shortcut(None if self.distractors else weakness)

    def candidates(self, row: Shown) -> list[Candidate]:
        """Each link offers the end of its chain."""
        links = read_needles(row, pattern_of(self.needle, a=UUID, b=UUID))
        ends = {link["a"]: link["b"] for link, _ in links}
        for _ in range(self.members.bit_length()):
            ends = {start: ends.get(end, end) for start, end in ends.items()}
        return offered(links, lambda link: [ends[link["a"]]])

    def draft(self, cell: Cell) -> Draft:
        rng = cell.rng()
        chain = [rng.uuid() for _ in range(self.members)]
        starts = family(rng, "uuids", chain[0], 1 + self.distractors)
        needles = []
        rivals = []
        for start, depth in zip(starts[1:], depths_of(cell, len(starts))[1:], strict=True):
            decoy = [start, *(rng.uuid() for _ in chain[1:])]
            needles += self._links(decoy, cell, depth, asked=False)
            rivals += decoy[1:]
        details: dict[str, object] = {"key": chain[0], "shape": "uuid"}
        if not self._absence.lacks_needle(cell):
            needles += self._links(chain, cell, cell.depth, asked=True)
            rivals += chain[1:-1]
            details["chain"] = chain
        question = fill(self.question, key=chain[0])
        form_request = cell.unless_answer_line(self.form_request)
        draft = Draft(
            frame=fill_around(self.prompt, "context", question=question, form_request=form_request),
            haystack=Prose(terms=[longest_literal(self.needle)]),
            needles=needles,
            question=question,
            answer_prefix=self.answer_prefix,
            target=[chain[-1]],
            answer=chain[-1],
            rivals=rivals,
            scorer="items",
            details=details,
            answer_form="<value>",
        )
        return self._absence.apply(draft, cell)

    def _links(self, chain: list[str], cell: Cell, start: float, asked: bool) -> list[Needle]:
        rng = cell.rng(chain[0])
        step = max(100 - start, 0) / (len(chain) - 1)
        depths = [
            100 * rng.fraction() if place and self.order == "shuffled" else start + place * step
            for place in range(len(chain) - 1)
        ]
        return [
            Needle(fill(self.needle, a=a, b=b), depths[place], asked, pinned=asked and place == 0)
            for place, (a, b) in enumerate(pairwise(chain))
        ]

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
