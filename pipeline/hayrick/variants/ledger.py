"""Ledger, after CorpusQA: many reports of figures, to be filtered, ranked and added up."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import product
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from hayrick.variants import (
    Cell,
    Draft,
    Growing,
    Items,
    Line,
    Locate,
    Needle,
    Pool,
    Prompt,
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
    Rng,
    any_of,
    fill,
    fill_around,
    find_all,
    parse,
    pools,
    read_question,
    the_one,
)

Kind = Literal["sum", "top", "ratio"]

_LEAST = 100
_MOST = 999
_THRESHOLDS = range(400, 701, 10)
_MARGIN = 10
"""No figure is nearer than this to the threshold that it is held to."""
_TOKENS_PER_MATCH = 40


@dataclass(frozen=True)
class _Query:
    """A question. Fields are places in `fields`: `above` and `below` filter, and `total` is added up."""

    kind: Kind
    above: int
    low: int
    below: int
    high: int
    total: int
    other: int
    """The field that ranks, or that divides."""

    def answer(self, figures: Ints) -> int | None:
        """From the figures of the reports that match. None if their ranking has a tie where it is cut."""
        totals = figures[:, self.total]
        others = figures[:, self.other]
        if self.kind == "sum":
            return int(totals.sum())
        if self.kind == "ratio":
            return int(100 * totals.sum() // others.sum())
        kept = _upper_half(len(figures))
        leading = others >= np.sort(others)[-kept]
        return int(totals[leading].sum()) if leading.sum() == kept else None


class Ledger(Variant):
    """Each report gives its figures for two years, in shuffled sentences of several wordings.

    A question sets two conditions. Each alone holds for a third of the reports, and both for only `matches`.
    The figures of the other year are drawn freely, so with them many reports would match.
    """

    name = "ledger"
    summary = "Find the few reports whose figures meet two conditions, and compute over them."
    scorers = ("one_count",)
    origin = origins.CORPUS_QA
    has_depth = False

    matches: int = Field(2, ge=2, le=100)
    """The difficulty: how many reports meet the conditions. Each adds 40 tokens to the default `reserve`."""
    ask: Annotated[tuple[Kind, ...], Field(min_length=1)] = ("sum", "top", "ratio")
    """What the rows ask in turn. sum: a field's total. top: its total in the half that lead in another
    field. ratio: one total for every 100 of another."""
    questions_per_context: int = Field(1, ge=1)
    """How many rows in a run share the reports. Each needs two `fields` of its own to filter by."""
    fields: Annotated[Names, Field(min_length=4, max_length=12)] = (
        *("orders", "shipments", "returns", "repairs"),
        *("inspections", "contracts", "invoices", "visits"),
    )
    """What the reports count."""
    years: Annotated[Names, Field(min_length=2, max_length=2)] = ("this year", "last year")
    """The year that is asked about, and the other."""
    heading: Annotated[Line, template("name")] = "Report of the depot {name}."
    sentences: Annotated[
        tuple[Annotated[Line, template("value", "field", "year")], ...], Field(min_length=1)
    ] = (
        "It recorded {value} {field} {year}.",
        "There were {value} {field} {year}.",
        "Its {field} came to {value} {year}.",
        "The books for {year} show {value} {field}.",
        "The staff counted {value} {field} {year}.",
    )
    """The wordings of a figure. Each needs a space on both sides of {value}."""
    condition: Annotated[Line, template("year", "low", "above", "high", "below")] = (
        "Use only the figures for {year}. Take the depots that had both more than {low} {above} and fewer "
        "than {high} {below}."
    )
    sum_question: Annotated[Line, template("total")] = "How many {total} did they have in all?"
    top_question: Annotated[Line, template("total", "other", "count")] = (
        "Of those, keep the {count} with the most {other}. How many {total} did the kept depots have in all?"
    )
    ratio_question: Annotated[Line, template("total", "other")] = (
        "Taken together, how many {total} did they have for every 100 {other}? Round down to a whole number."
    )
    prompt: Prompt = "Each line below is the annual report of one depot.\n\n{context}\n\n{question}"
    answer_prefix: str = "The result is"

    @model_validator(mode="after")
    def _check_texts(self) -> Self:
        if 2 * self.questions_per_context > len(self.fields):
            raise ValueError("`questions_per_context` may be at most half the number of `fields`")
        if not all(" {value} " in sentence for sentence in self.sentences):
            raise ValueError("each of `sentences` needs a space on both sides of {value}")
        return self

    @property
    def uses_word_lists(self) -> bool:
        return True

    @property
    def purpose(self) -> str:
        return f"A figure from the {self.matches} reports that meet two conditions"

    @property
    def default_reserve(self) -> int:
        return 240 + _TOKENS_PER_MATCH * self.matches

    @property
    def _questions(self) -> dict[Kind, str]:
        return {"sum": self.sum_question, "top": self.top_question, "ratio": self.ratio_question}

    def draft(self, cell: Cell) -> Growing:
        rng = cell.rng()
        queries = list(self._queries(cell, rng))
        names = pools.word_pairs(pools.pool_size(0))
        named = rng.distinct(names.size, len(queries) * self.matches)
        golds = []
        reports: list[tuple[_Query, str, float]] = []
        for query, ids in zip(queries, named.reshape(len(queries), -1), strict=True):
            while (gold := query.answer(figures := self._figures(rng, self.matches, queries, query))) is None:
                pass
            golds.append(str(gold))
            matching = self._reports(rng, ids, figures)
            reports += [(query, matching.text(place), 100 * rng.fraction()) for place in range(self.matches)]

        def at_size(size: int, _locate: Locate) -> Draft:
            ids = pools.distinct_ids(cell.haystack_rng("names"), names, size, named.tolist())
            figures = self._figures(cell.haystack_rng("figures"), size, queries)
            haystack = self._reports(cell.haystack_rng("wording"), ids, figures)
            return Draft.sharing(
                self._row(query, gold, reports, haystack) for query, gold in zip(queries, golds, strict=True)
            )

        return Growing(at_size, most=names.size - len(named))

    def _queries(self, cell: Cell, rng: Rng) -> Iterator[_Query]:
        fields = rng.shuffled(range(len(self.fields)))
        for turn in range(self.rows_per_draft):
            above, below = fields[2 * turn : 2 * turn + 2]
            total, other = rng.sample([field for field in fields if field not in (above, below)], 2)
            kind = self.ask[(cell.index + turn) % len(self.ask)]
            yield _Query(kind, above, rng.choice(_THRESHOLDS), below, rng.choice(_THRESHOLDS), total, other)

    def _figures(self, rng: Rng, count: int, queries: list[_Query], met: _Query | None = None) -> Ints:
        """A row for each report: the asked year's figures, then the other's. They meet no query but `met`."""
        width = 2 * len(self.fields)
        draws = rng.integers(2**62, count * (width + len(queries))).reshape(count, width + len(queries))
        figures = _LEAST + draws[:, :width] % (_MOST - _LEAST + 1)
        for turn, query in enumerate(queries):
            # Each of two bits says that a condition fails.
            failing = np.zeros(count, dtype=np.int64) if query is met else 1 + draws[:, width + turn] % 3
            figures[:, query.above] = _beside(query.low, failing & 1 == 0, draws[:, query.above])
            figures[:, query.below] = _beside(query.high, failing & 2 != 0, draws[:, query.below])
        return figures

    def _reports(self, rng: Rng, names: Ints, figures: Ints) -> Items:
        """A sentence is three columns, the value and the words on each side, so that each pool is small."""
        count, width = figures.shape
        draws = rng.integers(2**62, figures.size).reshape(count, width)
        order = draws.argsort(axis=1, kind="stable")
        values = np.take_along_axis(figures, order, axis=1) - _LEAST
        wordings = order * len(self.sentences) + draws % len(self.sentences)
        halves = [
            fill_around(sentence, "value", field=field, year=year)
            for year, field, sentence in product(self.years, self.fields, self.sentences)
        ]
        before = Pool("before a figure", len(halves), lambda number: halves[number][0].strip())
        after = Pool("after a figure", len(halves), lambda number: halves[number][1].strip())
        numbers = pools.counting_from(_LEAST, _MOST - _LEAST + 1)
        columns = {"name": (pools.word_pairs(pools.pool_size(0)), names)}
        wording = self.heading
        for place in range(width):
            wording += f" {{before{place}}} {{value{place}}} {{after{place}}}"
            columns[f"before{place}"] = (before, wordings[:, place])
            columns[f"value{place}"] = (numbers, values[:, place])
            columns[f"after{place}"] = (after, wordings[:, place])
        return Items(wording, count, columns, loose=True)

    def _row(
        self, query: _Query, gold: str, reports: list[tuple[_Query, str, float]], haystack: Items
    ) -> Draft:
        question = fill(
            f"{self.condition} {self._questions[query.kind]}",
            year=self.years[0],
            low=query.low,
            high=query.high,
            count=_upper_half(self.matches),
            **{part: self.fields[getattr(query, part)] for part in ("above", "below", "total", "other")},
        )
        return Draft(
            frame=fill_around(self.prompt, "context", question=question),
            haystack=haystack,
            needles=[Needle(text, depth, asked=owner is query) for owner, text, depth in reports],
            question=question,
            answer_prefix=self.answer_prefix,
            answer_form="<number>",
            target=[gold],
            answer=gold,
            scorer="one_count",
            details={"ask": query.kind, "reports": haystack.count + len(reports)},
        )

    def solve(self, text: str) -> Solution:
        field = re.compile(any_of(self.fields))
        year = re.compile(any_of(self.years))
        slots = {"low": DIGITS, "high": DIGITS, "count": DIGITS, "year": year}
        slots |= dict.fromkeys(("above", "below", "total", "other"), field)
        condition = read_question(self.condition, text, **slots)
        rest = text[condition.end() :].partition("\n")[0]
        asked = {
            found: kind for kind, each in self._questions.items() for found in find_all(each, rest, **slots)
        }
        question = the_one(asked, "the question")
        lines = self._lines_of_reports(text)
        above = self._column(lines, condition["above"], condition["year"])
        below = self._column(lines, condition["below"], condition["year"])
        low = int(condition["low"])
        high = int(condition["high"])
        if any(min(abs(above[span] - low), abs(below[span] - high)) < _MARGIN for span in lines):
            raise Unsolvable("a figure is near its threshold")
        matching = {span: line for span, line in lines.items() if above[span] > low and below[span] < high}
        if not matching:
            raise Unsolvable("no report meets the conditions")
        totals = self._column(matching, question["total"], condition["year"])
        result = sum(totals.values())
        if asked[question] != "sum":
            others = self._column(matching, question["other"], condition["year"])
            if asked[question] == "ratio":
                result = result * 100 // sum(others.values())
            else:
                result = sum(totals[span] for span in _leaders(others, int(question["count"])))
        return Solution([str(result)], list(matching), complete=False)

    def _lines_of_reports(self, text: str) -> dict[Span, str]:
        heading = "[a-z]+-[a-z]+".join(map(re.escape, parse(self.heading)[0]))
        found = list(re.finditer(f"({heading}).*", text))
        if len({report[1] for report in found}) != len(found):
            raise Unsolvable("a depot has two reports")
        return {report.span(): report[0] for report in found}

    def _column(self, lines: Mapping[Span, str], field: str, year: str) -> dict[Span, int]:
        """The one figure that each report gives for a field in a year."""
        wordings = (fill(each, field=field, year=year, value="\0").split("\0") for each in self.sentences)
        stated = re.compile("|".join("([0-9]+)".join(map(re.escape, parts)) for parts in wordings))
        column = {}
        for span, line in lines.items():
            figure = the_one(stated.finditer(line), f"in a report, the figure for {field} {year}")
            column[span] = int(figure[figure.lastindex or 0])
        return column


def _upper_half(count: int) -> int:
    return (count + 1) // 2


def _beside(threshold: int, is_above: Ints, draws: Ints) -> Ints:
    """Figures on either side of a threshold, and none near it."""
    higher = _MOST - draws % (_MOST - threshold - _MARGIN + 1)
    lower = _LEAST + draws % (threshold - _MARGIN - _LEAST + 1)
    return np.where(is_above, higher, lower)


def _leaders(figures: Mapping[Span, int], count: int) -> list[Span]:
    """For the solver: the reports with the highest figures."""
    ranked = sorted(figures, key=figures.__getitem__, reverse=True)
    if count >= len(ranked) or figures[ranked[count - 1]] == figures[ranked[count]]:
        raise Unsolvable(f"no {count} reports lead the others")
    return ranked[:count]
