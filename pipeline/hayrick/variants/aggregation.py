"""Counting over a long list of records, after Oolong. No record can be skipped."""

import re
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import product, zip_longest
from typing import Annotated, Any, Literal, Self, TypeVar

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from pydantic import Field, model_validator

from hayrick.variants import (
    Cell,
    Draft,
    Frame,
    Growing,
    Items,
    Locate,
    Needle,
    Pool,
    Solution,
    Unsolvable,
    Variant,
    origins,
    template,
)
from hayrick.variants.toolkit import (
    Ints,
    Rng,
    any_of,
    data_table,
    fill,
    fill_around,
    pools,
    the_one,
)

_RECORD = "Date: {date} || User: {user} || Instance: {instance}"
_HEADER = (
    "Below are {count} records, one on each line. The instance in a record mentions one thing, and the kind "
    "of that thing is the record's label: animal, clothing, fruit, furniture, instrument or vehicle. "
    "Work out exact figures; do not estimate."
)
_SENTENCES = (
    *("I saw the {}.", "We sold the {}.", "She drew the {}.", "He found the {}.", "They liked the {}."),
    *("The {} is gone.", "The {} was there.", "Ann chose the {}.", "Look at the {}.", "We miss the {}."),
    *("The {} is mine.", "Sam wants the {}."),
)
_MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
_YEARS = (2022, 2023, 2024, 2025)
_DAYS = 28
_USERS = pools.counting_from(10_000, 90_000)
_VALUES = 6
"""How many labels, users and months a list has. Each six are two trios."""
_TRIO = 3
_ENDS = 2
_MOST_RANKINGS = 12
_WORDS_OF_A_RECORD = 13
_WORDS_AND_MARKS_OF_A_RECORD = 18

T = TypeVar("T")
Column = Literal["label", "user", "month"]
_COLUMNS: tuple[Column, ...] = ("label", "user", "month")


@dataclass(frozen=True)
class _Count:
    """Asks how many records have a label and, if there is a column, one of some values in it."""

    text: str
    label: int
    column: Column
    values: Sequence[int]


@dataclass(frozen=True)
class _Ranking:
    """Asks which value of a trio has the most records, or the fewest."""

    text: str
    column: Column
    trio: Sequence[int]
    most: bool


_Question = _Count | _Ranking


class Aggregation(Variant):
    """Each record holds a model-written word that decides its label.

    Rows have no depth, and `needles` marks the first and the last record. A model that counts aloud needs a
    large `reserve`.
    """

    name = "aggregation"
    summary = "Count or rank the records of a long list by label, user or month."
    origin = origins.OOLONG
    scorers = ("one_count", "one_answer")
    has_depth = False

    ask: Literal["count", "rank"] = "count"
    """count: how many records have a label, in all, from a user or in some months. rank: which of three
    labels, users or months has the most records, or the fewest."""
    labels: Literal["hidden", "shown"] = "hidden"
    """hidden: the model must tell that a violin is an instrument. shown: each record states its label."""
    margin: int = Field(2, ge=1, le=10_000)
    """The three that are ranked stand this many records apart, or one more."""
    questions_per_context: int = Field(1, ge=1, le=100)
    """So many rows in a run share one list, and ask different questions about it."""
    prompt: Annotated[Frame, template("header", "context", "question")] = (
        "{header}\n\n{context}\n\n{question}"
    )
    """The header gives the number of records and names the labels."""

    @model_validator(mode="after")
    def _check_questions(self) -> Self:
        if self.ask == "rank" and self.questions_per_context > _MOST_RANKINGS:
            raise ValueError(f"a list has {_MOST_RANKINGS} rankings; lower `questions_per_context`")
        return self

    @property
    def rows_per_draft(self) -> int:
        return self.questions_per_context

    @property
    def default_reserve(self) -> int:
        return 400

    @property
    def purpose(self) -> str:
        task = "Count records" if self.ask == "count" else "Name the most or least frequent of three"
        return f"{task}, with the labels {self.labels}"

    @property
    def shortcut(self) -> str:
        if self.ask == "rank":
            return (
                "A guess scores 0.33. With a margin of 2, going by the last twentieth of the list scores "
                "0.37 with 85 records (about 4k) and 0.35 with 900 (about 32k). It gains from a wider margin "
                "or a shorter list."
            )
        return (
            "Counts are small in a short list. Giving the commonest count for each kind of question scores "
            "0.17 with 85 records (about 4k) and 0.03 with 900 (about 32k)."
        )

    def draft(self, cell: Cell) -> Growing:
        rng = cell.rng()
        first_month = rng.below(len(_MONTHS) - _VALUES + 1)
        year = rng.below(len(_YEARS))
        # The place of each value in its column's pool. Which of them form a trio is drawn too.
        places = {
            "label": rng.shuffled(range(_VALUES)),
            "user": rng.sample(range(_USERS.size), _VALUES),
            "month": rng.shuffled(range(first_month, first_month + _VALUES)),
        }
        names = {
            "label": [list(_classes())[place] for place in places["label"]],
            "user": [_USERS.render(place) for place in places["user"]],
            "month": [_MONTHS[place] for place in places["month"]],
        }
        questions = (_counts if self.ask == "count" else _rankings)(names, self.questions_per_context, rng)
        fewest = _VALUES * self.margin
        usual = fewest + cell.length // _WORDS_AND_MARKS_OF_A_RECORD
        most = fewest + cell.length // _WORDS_OF_A_RECORD
        instances = _instances(self.labels == "shown")
        per_label = instances.size // _VALUES
        orders = cell.haystack_orders("order")

        @cache
        def unshuffled(count: int) -> tuple[dict[Column, Ints], Ints, Ints, Ints]:
            """The values of each column, and the ids of the users, sentences and days that stand for them."""
            draws = cell.haystack_rng("records")
            shares = cell.rng("shares")  # Not `rng`, whose draws so far depend on what is asked.
            values = {column: self._column(shares.between(25, 75), draws, count) for column in _COLUMNS}
            place = {column: np.array(places[column])[values[column]] for column in _COLUMNS}
            sentences = place["label"] * per_label + draws.integers(per_label, count)
            days = (year * len(_MONTHS) + place["month"]) * _DAYS + draws.integers(_DAYS, count)
            return values, place["user"], sentences, days

        def at_size(size: int, locate: Locate) -> Draft:
            # Only a tokenizer that keeps marks with their words needs more than the usual records.
            values, users, sentences, days = unshuffled(usual if size <= usual else most)
            # The columns are shuffled once, twice and thrice, so a label says nothing of its user or date.
            once = orders.of(size)
            twice = once[once]
            order = {"label": once, "user": twice, "month": once[twice]}
            columns = {
                "date": (_dates(), days[order["month"]]),
                "user": (_USERS, users[order["user"]]),
                "instance": (instances, sentences[order["label"]]),
            }
            records = {column: values[column][order[column]] for column in _COLUMNS}
            haystack, needles = _with_marked_ends(columns, size)
            first, *others = (self._row(each, records, names, haystack, needles) for each in questions)
            return replace(first, others=others)

        return Growing(at_size, fewest, most)

    def _column(self, percent: int, draws: Rng, size: int) -> Ints:
        """The values of a column before it is shuffled. Any first part of it is such a column too.

        The first trio gets `percent` of the records, so that no count follows from the length. The values
        of a trio take turns, after head starts that keep them `margin` apart.
        """
        head_starts = np.repeat(np.arange(_VALUES), [2 * self.margin, self.margin, 0] * 2)
        first_trio = draws.integers(100, size - len(head_starts)) < percent
        values = np.empty(len(first_trio), dtype=np.int64)
        for places, first_value in ((np.flatnonzero(first_trio), 0), (np.flatnonzero(~first_trio), _TRIO)):
            for turn in range(_TRIO):
                values[places[turn::_TRIO]] = first_value + turn
        return np.concatenate([head_starts, values])

    def _row(
        self,
        question: _Question,
        records: Mapping[Column, Ints],
        names: Mapping[str, Sequence[str]],
        haystack: Items,
        needles: Sequence[Needle],
    ) -> Draft:
        rivals = []
        if isinstance(question, _Count):
            labelled = records[question.column][records["label"] == question.label]
            gold = str(np.bincount(labelled, minlength=_VALUES)[list(question.values)].sum())
        else:
            totals = np.bincount(records[question.column], minlength=_VALUES)
            ranked = sorted(question.trio, key=totals.__getitem__, reverse=question.most)
            gold, *rivals = (names[question.column][value] for value in ranked)
        header = fill(_HEADER, count=haystack.count + _ENDS)
        frame = fill_around(self.prompt, "context", header=header, question=question.text)
        return Draft(
            frame=frame,
            haystack=haystack,
            needles=needles,
            question=question.text,
            answer_prefix="Answer:",
            target=[gold],
            answer=gold,
            aliases=[_other_spellings(gold)],
            rivals=[spelling for rival in rivals for spelling in (rival, *_other_spellings(rival))],
            scorer="one_count" if self.ask == "count" else "one_answer",
            details={"ask": self.ask, "by": question.column},
        )

    def solve(self, text: str) -> Solution:
        first = _WRITTEN_RECORD.search(text)
        if not first:
            raise Unsolvable("there are no records")
        last = _last_record(text)
        around = f"{text[: first.start()]}\n{text[last.end() :]}"
        stated = int(the_one(re.finditer(r"Below are (\d+) records", around), "the header")[1])
        records = _read_records(text[first.start() : last.end()])
        if len(records.labels) != stated:
            raise Unsolvable(f"the header says {stated} records, and there are {len(records.labels)}")
        return Solution([_answer(around, records)], [first.span(), last.span()])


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


@cache
def _dates() -> Pool:
    days = product(_YEARS, _MONTHS, range(1, _DAYS + 1))
    return pools.listed([f"{month[:3]} {day:02}, {year}" for year, month, day in days])


def _counts(names: Mapping[str, Sequence[str]], count: int, rng: Rng) -> Sequence[_Question]:
    """So many questions that ask for a count. Each scope is a kind."""
    months = sorted(range(_VALUES), key=lambda value: _MONTHS.index(names["month"][value]))
    scopes: list[list[tuple[str, Column, Sequence[int]]]] = [
        [("", "label", range(_VALUES))],
        [(f" from user {user}", "user", [value]) for value, user in enumerate(names["user"])],
        [(f" dated in {month}", "month", [value]) for value, month in enumerate(names["month"])],
        [(f" dated before {names['month'][months[n]]}", "month", months[:n]) for n in range(2, _VALUES)],
    ]
    question = 'How many records{} have the label {}? End your reply with "Answer:" and the number.'
    kinds = [list(product(kind, enumerate(names["label"]))) for kind in scopes]
    return [
        _Count(question.format(words, name), label, column, values)
        for (words, column, values), (label, name) in _drawn_in_turn(kinds, count, rng)
    ]


def _rankings(names: Mapping[str, Sequence[str]], count: int, rng: Rng) -> Sequence[_Question]:
    """So many questions that ask for a ranking. Each column is a kind."""
    question = (
        'Which of these {}s has the {} records: {}, {} or {}? End your reply with "Answer:" and the {}.'
    )
    kinds = []
    for column in _COLUMNS:
        rankings: list[_Question] = []
        for trio, extreme in product((range(_TRIO), range(_TRIO, _VALUES)), ("most", "fewest")):
            options = [names[column][value] for value in rng.shuffled(trio)]
            text = question.format(column, extreme, *options, column)
            rankings.append(_Ranking(text, column, trio, extreme == "most"))
        kinds.append(rankings)
    return _drawn_in_turn(kinds, count, rng)


def _drawn_in_turn(kinds: Sequence[Sequence[T]], count: int, rng: Rng) -> list[T]:
    """So many different questions, of which the kinds take turns."""
    rounds = zip_longest(*(rng.sample(kind, min(count, len(kind))) for kind in rng.shuffled(kinds)))
    return [question for questions in rounds for question in questions if question][:count]


def _with_marked_ends(columns: Mapping[str, tuple[Pool, Ints]], size: int) -> tuple[Items, list[Needle]]:
    """The list, with its first and last records as needles: the answer needs all that they enclose."""

    def record(position: int) -> str:
        return fill(_RECORD, **{name: pool.render(ids[position]) for name, (pool, ids) in columns.items()})

    inner = {name: (pool, ids[1:-1]) for name, (pool, ids) in columns.items()}
    count = size - _ENDS
    ends = [Needle(record(0), gap=0), Needle(record(-1), gap=count)]
    return Items(_RECORD, count, inner, loose=True), ends


def _other_spellings(name: str) -> list[str]:
    if name in _MONTHS:
        return [name[:3]] if len(name) > 3 else []
    return [f"{name}s"] if name in ("animal", "fruit", "instrument", "vehicle") else []


_NOT_A_RECORD = "a line of the list is not one record"
_WRITTEN_RECORD = re.compile(
    r"Date: (?P<month>[A-Z][a-z][a-z]) (?P<day>[0-9][0-9]), (?P<year>[0-9]{4}) "
    r"\|\| User: (?P<user>[0-9]{5}) "
    r"\|\| Instance: (?P<instance>[^.\n]+\.(?: \|\| Label: [a-z]+)?)"
)
_WRITTEN_COUNT = re.compile(
    r"How many records(?: from user (?P<user>\d+)| dated (?P<when>in|before) (?P<month>\w+))?"
    r" have the label (?P<label>\w+)\?"
)
_WRITTEN_RANKING = re.compile(r"Which of these (\w+)s has the (most|fewest) records: (\w+), (\w+) or (\w+)\?")


def _last_record(text: str) -> re.Match[str]:
    """The last record of a text that has one."""
    start = text.rindex("Date: ")
    while not (record := _WRITTEN_RECORD.match(text, start)):
        start = text.rindex("Date: ", 0, start)
    return record


@dataclass(frozen=True)
class _Records:
    """The fields of the records. A user or a month is its characters, read as one number."""

    labels: NDArray[np.int8]
    users: Ints
    months: Ints

    def having(self, column: str, value: str) -> NDArray[np.bool_]:
        """Which of the records have this label, user or month."""
        if column == "label":
            return np.equal(
                self.labels, list(_written_words()).index(value) if value in _written_words() else -1
            )
        if column == "user":
            return np.equal(self.users, int.from_bytes(value.encode(), "little"))
        return np.equal(self.months, int.from_bytes(value[:3].encode(), "little"))

    def dated_in(self, months: Sequence[str]) -> NDArray[np.bool_]:
        found = np.zeros(len(self.months), dtype=bool)
        for month in months:
            found |= self.having("month", month)
        return found


@lru_cache(maxsize=1)  # Rows that share a list follow one another.
def _read_records(lines: str) -> _Records:
    first = _WRITTEN_RECORD.match(lines)
    assert first is not None
    heads, instances = _cut_lines(lines, first.start("instance"))
    if not _are_like(first, heads):
        raise Unsolvable(_NOT_A_RECORD)
    users, months = (_as_numbers(heads, *first.span(field)) for field in ("user", "month"))
    records = _Records(_known_instances().labels_of(instances), users, months)
    if not records.dated_in(_MONTHS).all():
        raise Unsolvable("a record's date has no month")
    return records


def _are_like(first: re.Match[str], heads: NDArray[np.uint8]) -> bool:
    """Whether each line begins as the first record does, but for its digits and its month."""
    lowest = heads[0].copy()
    leeway = np.zeros_like(lowest)
    for field, characters in {"month": "Az", "day": "09", "year": "09", "user": "09"}.items():
        low, high = characters.encode()
        lowest[slice(*first.span(field))] = low
        leeway[slice(*first.span(field))] = high - low
    # A byte below the lowest wraps round, and so is too high.
    return bool((heads.ravel() - np.tile(lowest, len(heads)) <= np.tile(leeway, len(heads))).all())


def _as_numbers(table: NDArray[np.uint8], start: int, end: int) -> Ints:
    """These bytes of each row, as one number."""
    eight_bytes: Ints = table[:, start : start + 8].view("<i8").ravel()
    return eight_bytes & (1 << 8 * (end - start)) - 1


def _cut_lines(text: str, width: int) -> tuple[NDArray[np.uint8], Any]:
    """A table of each line's first bytes, in which the fields of records line up, and the rests in Arrow."""
    import pyarrow.compute as pc  # It is slow to import.

    content = f"{text}\n".encode()
    bounds = np.append(0, np.flatnonzero(np.frombuffer(content, dtype=np.uint8) == ord("\n")) + 1)
    if np.diff(bounds).min() <= width:
        raise Unsolvable(_NOT_A_RECORD)
    count = len(bounds) - 1
    lines = pa.Array.from_buffers(
        pa.large_binary(), count, [None, pa.py_buffer(bounds), pa.py_buffer(content)]
    )
    heads = np.ndarray(len(content) - width + 1, f"V{width}", content, strides=1)[bounds[:-1]]
    return heads.view(np.uint8).reshape(count, width), pc.binary_slice(lines, width, -1)


class _KnownInstances:
    """The instances that were read so far. A list repeats them, so each is labelled only once."""

    def __init__(self) -> None:
        self._lock = threading.Lock()  # Builds in several threads share the one memory.
        self._instances = pa.nulls(0, pa.large_binary())
        self._labels = np.zeros(0, dtype=np.int8)

    def labels_of(self, instances: Any) -> NDArray[np.int8]:
        """The place of each instance's label among the labels."""
        names = list(_written_words())
        with self._lock:
            known = len(self._instances)
            numbered = pa.concat_arrays([self._instances, instances]).dictionary_encode()
            new = [
                names.index(_label_of(each.decode(errors="replace")))
                for each in numbered.dictionary[known:].to_pylist()
            ]
            self._labels = np.append(self._labels, np.array(new, dtype=np.int8))
            self._instances = numbered.dictionary
        return self._labels.take(
            np.frombuffer(numbered.indices.buffers()[1], np.int32, len(instances), 4 * known)
        )


_known_instances = cache(_KnownInstances)


def _label_of(instance: str) -> str:
    sentence, _, stated = instance.partition(". || Label: ")
    if " || " in sentence:
        raise Unsolvable(_NOT_A_RECORD)
    spaced = f" {sentence.removesuffix('.')} "
    labels = [label for label, pattern in _written_words().items() if pattern.search(spaced)]
    if len(labels) != 1 or stated not in ("", *labels):
        raise Unsolvable(f"the instance {instance!r} has no single label")
    return labels[0]


@cache
def _written_words() -> dict[str, re.Pattern[str]]:
    """For each label, a pattern for any of its words between spaces."""
    return {label: re.compile(f" (?:{any_of(words)}) ") for label, words in _classes().items()}


def _answer(text: str, records: _Records) -> str:
    """The answer to the question that stands in the text."""
    asked = {match[0]: match for each in (_WRITTEN_COUNT, _WRITTEN_RANKING) for match in each.finditer(text)}
    question = the_one(asked.values(), "the question")
    if question.re is _WRITTEN_COUNT:
        return str(np.count_nonzero(_counted(question, records)))
    column, extreme, *options = question.groups()
    totals = {option: np.count_nonzero(records.having(column, option)) for option in options}
    winner, runner_up, _ = sorted(options, key=totals.__getitem__, reverse=extreme == "most")
    if totals[winner] == totals[runner_up]:
        raise Unsolvable(f"{winner} and {runner_up} tie, with {totals[winner]} records each")
    return str(winner)


def _counted(question: re.Match[str], records: _Records) -> NDArray[np.bool_]:
    counted = records.having("label", question["label"])
    if question["user"]:
        counted &= records.having("user", question["user"])
    if question["when"] == "in":
        counted &= records.having("month", question["month"])
    if question["when"] == "before":
        counted &= records.dated_in(_MONTHS[: _MONTHS.index(question["month"])])
    return counted
