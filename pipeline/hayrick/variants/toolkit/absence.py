"""Rows with no needle, whose right reply is that there is no answer."""

from dataclasses import dataclass, replace
from typing import Annotated

from pydantic import Field

from hayrick.phrases import plural
from hayrick.text.templates import fill
from hayrick.variants.base import Line, template
from hayrick.variants.draft import Cell, Draft

Share = Annotated[float, Field(ge=0, le=1)]
AbsentInstruction = Annotated[Line, template("absent_answer")]

ABSENT_ANSWER = "UNANSWERABLE"
ABSENT_INSTRUCTION = "If the answer is not in the text above, reply {absent_answer}."


@dataclass(frozen=True)
class Absence:
    """Takes the asked needles out of a share of the rows, and tells every row what to reply then."""

    share: float
    answer: str = ABSENT_ANSWER
    instruction: str = ABSENT_INSTRUCTION

    @property
    def closing(self) -> str:
        """The instruction as it ends each prompt; empty if every row has its needle."""
        return fill(self.instruction, absent_answer=self.answer) if self.share else ""

    @property
    def if_missing(self) -> str | None:
        """A solver's answer where it finds no needle; None if that is a fault."""
        return self.answer if self.share else None

    def lacks_needle(self, cell: Cell) -> bool:
        """Whether this row is one of those without the needle. It is so at every length."""
        return self.share > 0 and cell.among(self.share, "absent")

    def apply(self, draft: Draft, cell: Cell) -> Draft:
        """The draft with the instruction, and without its asked needles if the row is to have none."""
        if not self.share:
            return draft
        before, after = draft.frame
        # A paragraph of its own needs no rule for the spacing of each language.
        return self.withhold(replace(draft, frame=(before, f"{after.rstrip()}\n\n{self.closing}")), cell)

    def withhold(self, draft: Draft, cell: Cell) -> Draft:
        """As `apply`, for a prompt that holds the instruction already."""
        if not self.share:
            return draft
        if not self.lacks_needle(cell):
            return replace(draft, rivals=[*draft.rivals, self.answer])
        return replace(
            draft,
            needles=[needle for needle in draft.needles if not needle.asked],
            target=[self.answer],
            answer=self.answer,
            aliases=(),
            scorer="absent",
        )

    def shortcut(self, with_needle: str | None) -> str | None:
        """A variant's `shortcut`, from that of its rows with a needle."""
        if self.share == 1:
            return "No row has an answer, so read this score beside that of a task with needles."
        return with_needle

    def describe(self, task: str, look_alikes: int = 0) -> str:
        """A variant's `purpose`, from what its rows with a needle ask."""
        if self.share == 1:
            task = "Say that there is no answer"
        if look_alikes:
            task += f", despite {look_alikes} {plural(look_alikes, 'look-alike')}"
        if 0 < self.share < 1:
            task += ", or say that there is no answer"
        return task
