"""Counting over a long list of records, after Oolong. The answer's range is the same at every length."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from itertools import product
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from hayrick.variants import (
    Candidate,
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
    Ints,
    any_of,
    data_table,
    fill,
    fill_around,
    in_turn,
    places_of,
    pools,
    the_one,
)

_RECORD = "Date: {month} {day}, {year} || User: {user} || Instance: {instance}"
_HEADER = (
    "Below are {count} records, one on each line. The instance in a record mentions one thing, and the kind "
    "of that thing is the record's label: animal, clothing, fruit, furniture, instrument or vehicle. "
    "Work out exact figures; do not estimate."
)
_COUNT = "How many records {scope} have the label {label}?"
_RANK = "Among the records {scope}, which of these labels has the {extreme}: {labels}?"
_ANSWER_FORMAT = ' End your reply with "Answer:" and the {what}.'
_SENTENCES = (
    *("I saw the {}.", "We sold the {}.", "She drew the {}.", "He found the {}.", "They liked the {}."),
    *("The {} is gone.", "The {} was there.", "Ann chose the {}.", "Look at the {}.", "We miss the {}."),
    *("The {} is mine.", "Sam wants the {}."),
)
_MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
_MONTH_MARKS = pools.listed([month[:3] for month in reversed(_MONTHS)])
_YEARS = pools.listed([str(year) for year in range(2025, 999, -1)])
_DAYS = pools.listed([f"{day:02}" for day in range(1, 29)])
_USERS = pools.counting_from(10_000, 90_000)
_MOST_GROUPS = _MONTH_MARKS.size * _YEARS.size
_WORDS_OF_A_RECORD = 13
_LARGEST_COUNT = 12
_SMALLEST_RANKED = range(1, 5)
_FROM_HALF = "counting in the second half of the list, and doubling"

Column = Literal["user", "month"]


@dataclass(frozen=True)
class _Groups:
    """The records of one user, or of one month, are a group. These tables have a row for each group."""

    labels: Ints
    counts: Ints
    """How many records have each of those labels."""


class Aggregation(Variant):
    """Each record holds a model-written word that decides its label.

    A question is about the records of one user or one month, which are spread over the whole list. Each has
    as many records at any length, so a longer list has more users and months. Rows have no depth.
    """

    name = "aggregation"
    summary = "Count or rank, by label, the records of one user or month in a long list."
    origin = origins.OOLONG
    scorers = ("one_count", "one_answer")
    has_depth = False
    newest_revision = 2
    partial_credit = (_FROM_HALF,)

    ask: Literal["count", "rank"] = "count"
    """count: how many of the 13 records have a label; each answer from 1 to 12 comes equally often. rank:
    which of three labels has the most records, or the fewest."""
    labels: Literal["hidden", "shown"] = "hidden"
    """hidden: the model must tell that a violin is an instrument. shown: each record states its label."""
    margin: int = Field(2, ge=1, le=10_000)
    """The three that are ranked stand this many records apart."""
    questions_per_context: int = Field(1, ge=1, le=100)
    """So many rows in a run share one list, and ask about different users or months."""
    prompt: Annotated[Frame, template("header", "context", "question")] = (
        "{header}\n\n{context}\n\n{question}"
    )
    """The header gives the number of records and names the labels."""

    @property
    def default_reserve(self) -> int:
        return 512

    @property
    def purpose(self) -> str:
        task = "Count records" if self.ask == "count" else "Name the most or least frequent of three labels"
        return f"{task}, with the labels {self.labels}"

    def draft(self, cell: Cell) -> Growing:
        rows = cell.rows()
        by: Column = "month" if cell.index // len(rows) % 2 else "user"
        groups = self._groups(cell)
        records = self._records(cell, groups, by)
        ends = groups.counts.sum(axis=1).cumsum()
        hidden = int(ends[len(rows) - 1])
        texts = [records.text(number) for number in range(hidden)]
        drafts = []
        evidence = []
        for group, row in enumerate(rows):
            counts = groups.counts[group]
            start = int(ends[group] - counts.sum())
            drafts.append(self._row(row, groups.labels[group], counts, records.values(start), by))
            evidence.append(range(start, start + counts[0] if self.ask == "count" else ends[group]))
        orders = cell.haystack_orders("order")

        def at_size(size: int, _locate: Locate) -> Draft:
            order = orders.of(hidden + size)
            haystack = records.at(order[order >= hidden])
            spots = np.flatnonzero(order < hidden).tolist()
            gaps = {int(order[spot]): spot - turn for turn, spot in enumerate(spots)}
            header = fill(_HEADER, count=hidden + size)
            return Draft.sharing(
                replace(
                    draft,
                    frame=fill_around(self.prompt, "context", header=header, question=draft.frame[1]),
                    haystack=haystack,
                    needles=[Needle(texts[each], asked=each in asked, gap=gap) for each, gap in gaps.items()],
                )
                for draft, asked in zip(drafts, evidence, strict=True)
            )

        return Growing(at_size, most=int(ends[-1]) - hidden)

    def _groups(self, cell: Cell) -> _Groups:
        """More groups than the length can hold, all drawn alike. The rows ask about the first ones."""
        rows = cell.rows()
        smallest = _LARGEST_COUNT + 1 if self.ask == "count" else 3 * (1 + self.margin)
        size = min(len(rows) + 1 + cell.length // (_WORDS_OF_A_RECORD * smallest), _MOST_GROUPS)
        labels = cell.rng("labels").integers(2**32, size * len(_classes())).reshape(size, -1)
        labels = labels.argsort(axis=1, kind="stable")
        if self.ask == "rank":
            least = _SMALLEST_RANKED.start + cell.rng("counts").integers(len(_SMALLEST_RANKED), size)
            return _Groups(labels[:, :3], least[:, None] + self.margin * np.arange(3))
        counts = 1 + cell.rng("counts").integers(_LARGEST_COUNT, size)
        counts[: len(rows)] = [1 + in_turn(row, _LARGEST_COUNT) for row in rows]
        # All groups are of one size, so that it tells nothing.
        return _Groups(labels[:, :2], np.stack([counts, smallest - counts], axis=1))

    def _records(self, cell: Cell, groups: _Groups, by: Column) -> Items:
        """All records, group by group."""
        sizes = groups.counts.sum(axis=1)
        own = np.arange(len(sizes)).repeat(sizes)
        # The field that is not asked about is dealt at random.
        other = cell.haystack_rng("other field").integers(len(sizes), len(own))
        users, months = (own, other) if by == "user" else (other, own)
        users = cell.rng("users").distinct(_USERS.size, len(sizes))[users]
        years, months = np.divmod(cell.haystack_rng("months").permutation(len(sizes))[months], len(_MONTHS))
        instances = _instances(self.labels == "shown")
        per_label = instances.size // len(_classes())
        labels = groups.labels.ravel().repeat(groups.counts.ravel())
        columns = {
            "month": (_MONTH_MARKS, months),
            "day": (_DAYS, cell.rng("days").integers(_DAYS.size, len(own))),
            "year": (_YEARS, years),
            "user": (_USERS, users),
            "instance": (instances, labels * per_label + cell.rng("words").integers(per_label, len(own))),
        }
        return Items(_RECORD, len(own), columns, loose=True)

    def _row(self, cell: Cell, labels: Ints, counts: Ints, record: Mapping[str, str], by: Column) -> Draft:
        """The row about the group of this record, with no list yet. Its frame holds only what is asked."""
        month = next(month for month in _MONTHS if month.startswith(record["month"]))
        scope = f"from user {record['user']}" if by == "user" else f"dated in {month} {record['year']}"
        names = [list(_classes())[label] for label in labels]
        if self.ask == "count":
            question = fill(_COUNT, scope=scope, label=names[0])
            gold, *rivals = [str(counts[0])]
        else:
            rng = cell.rng("ranking")
            extreme = rng.choice(("most", "fewest"))
            options = "{}, {} or {}".format(*rng.shuffled(names))
            question = fill(_RANK, scope=scope, extreme=extreme, labels=options)
            gold, *rivals = names[::-1] if extreme == "most" else names
        what = "number" if self.ask == "count" else "label"
        return Draft(
            frame=("", question if cell.answer_line else question + fill(_ANSWER_FORMAT, what=what)),
            haystack=Items("", 0),
            needles=[],
            question=question,
            answer_prefix="Answer:",
            target=[gold],
            answer=gold,
            answer_form=f"<{what}>",
            aliases=[_plurals(gold)],
            rivals=[spelling for rival in rivals for spelling in (rival, *_plurals(rival))],
            scorer="one_count" if self.ask == "count" else "one_answer",
            details={"ask": self.ask, "by": by},
        )

    def candidates(self, row: Shown) -> list[Candidate]:
        if self.ask == "count":
            return [Candidate([str(count)]) for count in range(1, _LARGEST_COUNT + 1)]
        return [Candidate([label]) for label in _options(_read_question(row.question))]

    def shortcuts(self, row: Shown) -> dict[str, Guesses]:
        question = _read_question(row.question)
        start, end = row.context
        found = _labels_in_scope(question, row.text[(start + end) // 2 : end].partition("\n")[2])
        doubled = Counter(2 * [label for label, _ in found])
        return {_FROM_HALF: [[answer] for answer in _best_answers(question, doubled)]}

    def solve(self, text: str) -> Solution:
        stated = int(the_one(re.finditer(r"Below are (\d+) records", text), "the header")[1])
        if (lines := text.count(" || User: ")) != stated:
            raise Unsolvable(f"the header says {stated} records, and there are {lines}")
        question = _read_question(text)
        found = _labels_in_scope(question, text)
        answer, *tied = _best_answers(question, Counter(label for label, _ in found))
        if tied:
            raise Unsolvable(f"{answer} and {tied[0]} tie")
        evidence = [span for label, span in found if label in _options(question)]
        return Solution([answer], evidence, complete=False)


@cache
def _classes() -> dict[str, list[str]]:
    """The words of each label. All labels have equally many."""
    return {row["label"]: row["words"].split(", ") for row in data_table("classes.tsv")}


@cache
def _instances(show_labels: bool) -> Pool:
    """Every sentence with every word, label by label."""
    return pools.listed(
        [
            f"{sentence.format(word)} || Label: {label}" if show_labels else sentence.format(word)
            for label, words in _classes().items()
            for word, sentence in product(words, _SENTENCES)
        ]
    )


def _plurals(name: str) -> list[str]:
    return [f"{name}s"] if name in ("animal", "fruit", "instrument", "vehicle") else []


_WRITTEN_RECORD = re.compile(
    r"Date: (?P<month>[A-Z][a-z][a-z]) [0-9][0-9], (?P<year>[0-9]{4}) \|\| User: (?P<user>[0-9]{5}) "
    r"\|\| Instance: (?P<sentence>[^.|\n]+)\.(?: \|\| Label: (?P<label>[a-z]+))?"
)
_WRITTEN_QUESTION = re.compile(
    r" records (?:from user (?P<user>\d+)|dated in (?P<month>\w{3})\w* (?P<year>\d+))"
    r"(?: have the label|, which of these labels has the (?P<extreme>most|fewest):) (?P<labels>[a-z, ]+)\?"
)


def _read_question(text: str) -> re.Match[str]:
    return the_one({match[0]: match for match in _WRITTEN_QUESTION.finditer(text)}.values(), "the question")


def _labels_in_scope(question: re.Match[str], text: str) -> list[tuple[str, Span]]:
    """The label and the place of each record of the user or the month that the question names."""
    clue = f"User: {question['user']} " if question["user"] else f", {question['year']} || "
    found = []
    for place in places_of(clue, text):
        record = _WRITTEN_RECORD.match(text, max(text.rfind("Date: ", 0, place), 0))
        if not record or record.end() < place:
            raise Unsolvable("a line of the list is not one record")
        if question["month"] in (None, record["month"]):
            found.append((_label_of(record), record.span()))
    return found


def _label_of(record: re.Match[str]) -> str:
    labels = [label for label, pattern in _written_words().items() if pattern.search(record["sentence"])]
    if len(labels) != 1 or record["label"] not in (None, *labels):
        raise Unsolvable(f"the instance {record['sentence']!r} has no single label")
    return labels[0]


@cache
def _written_words() -> dict[str, re.Pattern[str]]:
    return {label: re.compile(rf"\b(?:{any_of(words)})\b") for label, words in _classes().items()}


def _best_answers(question: re.Match[str], totals: Counter[str]) -> list[str]:
    """The answer, given the records that each label has. There are several if they tie."""
    options = _options(question)
    if not question["extreme"]:
        return [str(totals[options[0]])]
    best = (max if question["extreme"] == "most" else min)(totals[option] for option in options)
    return [option for option in options if totals[option] == best]


def _options(question: re.Match[str]) -> list[str]:
    return re.split(", | or ", question["labels"])
