import re

from pydantic import Field

from hayrick.variants import Cell, Draft, Needle, Origin, Prose, Solution, Unsolvable, Variant


class Lockers(Variant):
    name = "lockers"
    summary = "Report the code of a locker."
    origin = Origin(
        key="lockers",
        short_name="Lockers",
        title="The locker test",
        authors=("Your lab",),
        corporate=True,
        year=2026,
        url="https://example.org/lockers",
    )
    scorers = ("numbers",)

    digits: int = Field(6, ge=5, le=12)
    """How many digits a code has."""

    def draft(self, cell: Cell) -> Draft:
        rng = cell.rng()
        locker, code = rng.between(1, 99), str(rng.between(10 ** (self.digits - 1), 10**self.digits - 1))
        question = f"What is the code of locker {locker}?"
        return Draft(
            frame=("Read this text.\n\n", f"\n\n{question}"),
            haystack=Prose(terms=["locker"], numbers=[code]),
            needles=[Needle(f"Locker {locker} opens with the code {code}.", cell.depth, pinned=True)],
            question=question,
            answer_prefix="The code is",
            target=[code],
            answer=code,
            scorer="numbers",
            answer_form="<number>",
        )

    def solve(self, text: str) -> Solution:
        locker = text.rpartition("code of locker ")[2].partition("?")[0]
        found = list(re.finditer(rf"Locker {re.escape(locker)} opens with the code (\d+)\.", text))
        if len(found) != 1:
            raise Unsolvable(f"locker {locker} has {len(found)} codes")
        return Solution([found[0][1]], [found[0].span()])
