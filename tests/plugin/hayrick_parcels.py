from pydantic import Field

from hayrick.variants import Cell, Draft, Growing, Items, Locate, Needle, Origin, Solution, Variant
from hayrick.variants.toolkit import (
    DIGITS,
    Absence,
    Share,
    family,
    fill,
    find_all,
    pools,
    read_question,
    refuse_leak,
    scattered,
    the_one,
)

LINE = "Parcel {parcel} weighs {grams} grams."
QUESTION = "How many grams does parcel {parcel} weigh?"


class Parcels(Variant):
    name = "parcels"
    summary = "Report the weight of one parcel in a long list."
    origin = Origin(
        key="parcels",
        short_name="Parcels",
        title="The parcel test",
        authors=("Your lab",),
        corporate=True,
        year=2026,
        url="https://example.org/parcels",
    )
    scorers = ("numbers", "absent")

    distractors: int = Field(2, ge=0, le=50)
    """How many more parcels have a number like the asked one."""
    absent: Share = 0
    """The share of rows in which the parcel is not listed."""

    def draft(self, cell: Cell) -> Growing:
        parcels = pools.keys("numbers", 200_000)
        weights = pools.counting_from(10_000, 50_000)
        rng = cell.rng()
        parcel = parcels.render(rng.below(parcels.size))
        _, *others = family(rng, "numbers", parcel, 1 + self.distractors)
        taken_ids = pools.ids_of(parcels, [parcel, *others])
        weight_ids = rng.sample(range(weights.size), 1 + self.distractors)
        gold, *rivals = map(weights.render, weight_ids)
        look_alikes = [fill(LINE, parcel=p, grams=g) for p, g in zip(others, rivals, strict=True)]
        needle = Needle(fill(LINE, parcel=parcel, grams=gold), cell.depth, pinned=True)
        question = fill(QUESTION, parcel=parcel)

        def at_size(size: int, locate: Locate) -> Draft:
            columns = {
                "parcel": (
                    parcels,
                    pools.distinct_ids(cell.haystack_rng("parcels"), parcels, size, taken_ids),
                ),
                "grams": (weights, pools.any_ids(cell.haystack_rng("grams"), weights, size, weight_ids)),
            }
            draft = Draft(
                frame=("Here is a list of parcels.\n\n", f"\n\n{question}"),
                haystack=Items(LINE, size, columns),
                needles=[needle, *scattered(look_alikes, cell)],
                question=question,
                answer_prefix="It weighs",
                target=[gold],
                answer=gold,
                rivals=rivals,
                scorer="numbers",
                answer_form="<number>",
            )
            return Absence(self.absent).apply(draft, cell)

        return Growing(at_size, most=parcels.size - len(taken_ids))

    def solve(self, text: str) -> Solution:
        parcel = read_question(QUESTION, text, parcel=DIGITS)["parcel"]
        lines = list(find_all(LINE, text, parcel=parcel, grams=DIGITS))
        if not lines and self.absent:
            return Solution([Absence(self.absent).answer], [], complete=False)
        line = the_one(lines, f"parcel {parcel}")
        refuse_leak(line["grams"], text, [line.span()])
        return Solution([line["grams"]], [line.span()], complete=False)
