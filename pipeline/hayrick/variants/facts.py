"""Your own needles and questions, from a table, hidden in prose."""

import ast
import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from decimal import Decimal
from functools import lru_cache
from pathlib import Path
from unicodedata import normalize

from pydantic import Field

from hayrick.variants import (
    Cell,
    Claim,
    Credit,
    Draft,
    Line,
    Needle,
    PromptWithRequest,
    Prose,
    Solution,
    Unsolvable,
    Variant,
    origins,
)
from hayrick.variants.toolkit import (
    ABSENT_ANSWER,
    ABSENT_INSTRUCTION,
    NO_DISTRACTORS,
    UNSPACED,
    Absence,
    AbsentInstruction,
    RecipeError,
    Share,
    TableRow,
    canonical_json,
    count_whole,
    fill,
    fill_around,
    folded_for,
    hash_value,
    in_turn,
    read_table,
    scattered,
    without_spans,
)

_COLUMNS = ("needle", "question", "answer")
_FEWEST_WORDS_OF_A_WORDING = 4
_NUMBER = re.compile(r"[0-9]+(?:\.[0-9]+)?")
_WORD = re.compile(rf"[{UNSPACED}]|(?:(?![{UNSPACED}])[^\W_])+")


@dataclass(frozen=True)
class _Fact:
    """A row of the table. One without a question is only ever a distractor."""

    needle: str
    question: str
    spellings: Sequence[str]
    """The answer and its aliases."""
    group: int | None
    """Groups are numbered in the order of the table, so that their spelling changes nothing."""


class Facts(Variant):
    """The table has the columns `needle`, `question` and `answer`, and may have `aliases` (parted by `|`)
    and `group`. It may be CSV, TSV, xlsx, JSONL or Parquet, of up to 1 GiB, and gives the same rows however
    it was saved. A row with no question is only ever a distractor. An answer must stand in its own needle,
    and in no other needle or question.
    """

    name = "facts"
    summary = "Answer a question from your own table of facts, one of which is hidden in the text."
    origin = origins.OWN_FACTS
    newest_revision = 2
    scorers = ("one_answer", "absent")
    file_parameters = ("table",)
    takes_turns = True

    table: Line = "needles.csv"
    """Your table, which you must save beside the recipe: CSV, TSV, xlsx, JSONL or Parquet. Its columns are
    needle ("The safe opens with 4817."), question ("What opens the safe?") and answer ("4817"). It may also
    have aliases (parted by |) and group."""
    license: Line | None = None
    """The table's licence, such as cc-by-4.0. A dataset needs it to be published."""
    credit: Line | None = None
    """Who wrote the table, or where it comes from. For the card."""
    encoding: Line | None = None
    """The encoding of a CSV or TSV file that is not Unicode, such as cp1252."""
    distractors: int = Field(0, ge=0, le=1000)
    """How many needles of other rows are hidden too, those of the same group first."""
    inferred: bool = False
    """Whether an answer may be missing from its needle, so that a model has to infer it."""
    absent: Share = 0
    """The share of rows that lack the asked needle."""
    absent_answer: Line = ABSENT_ANSWER
    absent_instruction: AbsentInstruction = ABSENT_INSTRUCTION
    """Ends every prompt if `absent` is above 0."""
    prompt: PromptWithRequest = (
        "Read the document, then answer the question after it. Use nothing but the document{form_request}."
        "\n\n<context>\n{context}\n</context>\n\n{question}"
    )
    form_request: str = ", and be brief"
    """Left out in a task with `answer_line`."""
    answer_prefix: str = "Answer:"

    @property
    def _absence(self) -> Absence:
        return Absence(self.absent, self.absent_answer, self.absent_instruction)

    @property
    def default_reserve(self) -> int:
        return 256

    @property
    def purpose(self) -> str:
        return self._absence.describe("Answer a question from one hidden fact", self.distractors)

    @property
    def checked_only(self) -> str:
        return (
            "The answers are those of the table, as no rule can answer a free question. Each row was "
            "checked: its needle stands once, and its answer is nowhere else in the haystack or the question."
        )

    @property
    def shortcut(self) -> str | None:
        known = "A model may know an answer without the text."
        return known if self.distractors else f"{NO_DISTRACTORS} {known}"

    @property
    def file_credit(self) -> Credit | None:
        if not self.license:
            return None
        return Credit(self.license, self.credit or "The needles, questions and answers are from this table.")

    def read_file(self, parameter: str, path: Path) -> str:
        """The checked facts as JSON, which is the same however the table was saved."""
        groups: dict[str, int] = {}
        facts = {row.line: _fact_of(row, groups) for row in read_table(path, _COLUMNS, self.encoding)}
        for line, fault in _faults(facts, self.inferred):
            raise RecipeError(f"{path}, line {line}: {fault}.")
        if not any(fact.question for fact in facts.values()):
            raise RecipeError(f"{path} has no row with a question.")
        needles = len({fact.needle for fact in facts.values()})
        if self.distractors >= needles:
            raise RecipeError(
                f"`distractors` can be {needles - 1} at most: {path} has no more other needles."
            )
        return canonical_json([asdict(fact) for fact in facts.values()])

    def row_limit(self, files: Mapping[str, str]) -> int:
        return len(_load(files["table"]).asked)

    def share_of(self, files: Mapping[str, str], split: str, rows: range) -> Mapping[str, str]:
        """A needle goes with its first question. One that is never asked is a distractor in every split."""
        first: dict[str, int] = {}
        for row, fact in enumerate(_load(files["table"]).asked):
            first.setdefault(fact.needle, row)
        kept = [each for each in json.loads(files["table"]) if first.get(each["needle"], rows[0]) in rows]
        needles = len({each["needle"] for each in kept})
        if needles <= self.distractors:
            raise RecipeError(
                f"The {split} split has {needles} of the needles in {self.table}, too few for `distractors: "
                f"{self.distractors}`. Splits share no needle that is asked: add rows, or change `samples`."
            )
        return {"table": canonical_json(kept)}

    def draft(self, cell: Cell) -> Draft:
        table = _load(cell.files["table"])
        count = len(table.asked)
        fact = table.asked[cell.index if cell.index < count else in_turn(cell, count)]
        others = self._distractors(fact, table, cell)
        # What the question or its own needle mentions, a right reply may mention too.
        mentioned = f"{fact.needle}\n{fact.question}\n{' '.join(fact.spellings)}".casefold()
        answers = dict.fromkeys(spelling for needle in others for spelling in table.answers[needle])
        rivals = [answer for answer in answers if not count_whole(answer.casefold(), mentioned)]
        screened = [*fact.spellings, *rivals]
        form_request = cell.unless_answer_line(self.form_request)
        frame = fill_around(self.prompt, "context", question=fact.question, form_request=form_request)
        draft = Draft(
            frame=frame,
            haystack=Prose(
                terms=[fact.needle, _wording(fact), *(text for text in screened if not _is_digits(text))],
                numbers=[text for text in screened if _is_digits(text)],
            ),
            needles=[Needle(fact.needle, cell.depth, pinned=True), *scattered(others, cell)],
            question=fact.question,
            answer_prefix=self.answer_prefix,
            target=fact.spellings[:1],
            answer=fact.spellings[0],
            aliases=[fact.spellings[1:]],
            rivals=rivals,
            scorer="one_answer",
            details={
                "fact": _seal(fact.needle, fact.question, fact.spellings[0]),
                "spellings": list(fact.spellings),
                "wording": _wording(fact),
                "quotable": len(fact.needle.encode()),
            },
        )
        return self._absence.apply(draft, cell)

    def _distractors(self, fact: _Fact, table: "_Table", cell: Cell) -> list[str]:
        """The needles of other rows: from the fact's own group, and then from any."""
        rng = cell.rng("distractors")
        chosen = {fact.needle: None}
        for needles in (table.groups.get(fact.group, []), table.needles):
            chosen |= dict.fromkeys(rng.sample(needles, min(len(needles), self.distractors + len(chosen))))
        return list(chosen)[1 : 1 + self.distractors]

    def solve(self, text: str) -> Solution:
        raise Unsolvable("no rule can answer a free question; its row can only be checked")

    def check(self, claim: Claim) -> Solution:
        text = claim.text
        spellings = claim.details["spellings"]
        if claim.asked:
            (start, end), *further = claim.asked
            needle = text[start:end]
            if further or _seal(needle, claim.question, spellings[0]) != claim.details["fact"]:
                raise Unsolvable("its needle, question and answer are not one row of the table")
            if not self.inferred and not _holds_any(needle, spellings):
                raise Unsolvable("its needle does not hold its answer")
        elif not self.absent:
            raise Unsolvable("its needle is missing")
        prompt = fill(self.prompt, context=" ", question=claim.question, form_request=self.form_request)
        own_words = f"{prompt}\n{self._absence.closing}".casefold()
        elsewhere = folded_for(spellings, without_spans(text, claim.asked))
        for spelling in map(str.casefold, spellings):
            if count_whole(spelling, elsewhere) > count_whole(spelling, own_words):
                raise Unsolvable(f"the answer {spelling!r} also stands outside its needle")
        # The needle with another answer would be a second answer.
        wording = claim.details["wording"].casefold()
        haystack = folded_for([wording], without_spans(text, [*claim.asked, *claim.unasked]))
        if wording and haystack.count(wording) > own_words.count(wording):
            raise Unsolvable(f"another sentence also says {wording!r}")
        return Solution(spellings[:1] if claim.asked else [self.absent_answer], claim.asked, complete=False)


@dataclass(frozen=True)
class _Table:
    asked: list[_Fact]
    needles: list[str]
    answers: dict[str, list[str]]
    """The answers and aliases of each needle."""
    groups: dict[int | None, list[str]]
    """The needles of each group."""


@lru_cache(maxsize=8)
def _load(text: str) -> _Table:
    facts = [_Fact(**fields) for fields in json.loads(text)]
    answers: dict[str, list[str]] = defaultdict(list)
    groups: dict[int | None, list[str]] = defaultdict(list)
    for fact in facts:
        if fact.group is not None and fact.needle not in answers:
            groups[fact.group].append(fact.needle)
        answers[fact.needle] += fact.spellings
    return _Table([fact for fact in facts if fact.question], list(answers), dict(answers), dict(groups))


def _wording(fact: _Fact) -> str:
    """The longest part of the needle without the answer, if that can be told from ordinary prose."""
    parts = re.split("|".join(map(re.escape, fact.spellings)), fact.needle, flags=re.IGNORECASE)
    wording = max(parts, key=len).strip()
    return wording if len(wording.split()) >= _FEWEST_WORDS_OF_A_WORDING else ""


def _seal(needle: str, question: str, answer: str) -> str:
    return hash_value([needle, question, answer])[:16]


def _is_digits(text: str) -> bool:
    return text.isascii() and text.isdigit()


def _holds_any(text: str, spellings: Sequence[str]) -> bool:
    return any(count_whole(spelling.casefold(), text.casefold()) for spelling in spellings)


def _fact_of(row: TableRow, groups: dict[str, int]) -> _Fact:
    needle = row.cells["needle"]
    answer = _as_in_needle(row.cells["answer"], needle)
    aliases = _listed(row.cells.get("aliases") or row.cells.get("alias", ""))
    group = normalize("NFKC", row.cells.get("group") or row.cells.get("groups", "")).casefold().rstrip(".")
    spellings = list(dict.fromkeys([answer, *aliases])) if answer else []
    number = groups.setdefault(group, len(groups)) if group else None
    return _Fact(needle, row.cells["question"], spellings, number)


def _as_in_needle(answer: str, needle: str) -> str:
    """A number as its needle spells it. A spreadsheet turns 007 into 7, and pandas 42 into 42.0."""
    if _NUMBER.fullmatch(answer):
        equal: set[str] = {number for number in _NUMBER.findall(needle) if Decimal(number) == Decimal(answer)}
        if len(equal) == 1:
            return equal.pop()
    return answer


def _listed(cell: str) -> list[str]:
    """The texts of a cell: parted by `|` or by lines, or written as pandas writes a list."""
    items = re.split(r"[|\n]", cell)
    if cell.startswith("[") and cell.endswith("]"):
        with suppress(ValueError, SyntaxError, TypeError):
            items = [str(item) for item in ast.literal_eval(cell)]
    return [item.strip() for item in items if item.strip()]


def _faults(facts: Mapping[int, _Fact], inferred: bool) -> Iterator[tuple[int, str]]:
    """What is wrong with the table, by line."""
    lines_with: dict[str, list[int]] = defaultdict(list)
    for line, fact in facts.items():
        for word in set(_WORD.findall(fact.needle.casefold())):
            lines_with[word].append(line)
    first_asked: dict[str, int] = {}
    for line, fact in facts.items():
        if not _WORD.search(fact.needle):
            yield line, "the needle is empty, or has no letter or digit"
        if not fact.question:
            continue
        if not fact.spellings:
            yield line, "the question has no answer"
        if (earlier := first_asked.setdefault(fact.question.casefold(), line)) != line:
            yield line, f"the same question is on line {earlier}; each may have only one needle"
        if not inferred and not _holds_any(fact.needle, fact.spellings):
            yield (
                line,
                f"the answer {fact.spellings[0]!r} is not in its needle. If a spreadsheet has changed a date "
                "or a number, format the column as text. If a model is to infer it, say `inferred: true`",
            )
        for spelling in fact.spellings:
            words = _WORD.findall(spelling.casefold())
            if not words:
                yield line, f"the answer {spelling!r} has no letter or digit"
            if _holds_any(fact.question, [spelling]):
                yield line, f"the answer {spelling!r} is also in its question"
            # Only the needles with the answer's rarest word can hold it.
            for other in min((lines_with[word] for word in words), key=len, default=[]):
                if facts[other].needle != fact.needle and _holds_any(facts[other].needle, [spelling]):
                    yield line, f"the answer {spelling!r} is also in the needle on line {other}"
