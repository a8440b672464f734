"""A question about one document, or two, among many: RULER's QA tasks and Lost in the Middle's."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from functools import cache, lru_cache
from heapq import heappop, heappush
from itertools import chain, islice
from pathlib import Path
from typing import Annotated, Literal

from hayrick.text.dealing import share_of_questions
from hayrick.variants import (
    Blocks,
    Cell,
    Claim,
    Credit,
    Draft,
    Growing,
    LeftOut,
    Line,
    Locate,
    Needle,
    PromptWithRequest,
    Solution,
    Unsolvable,
    Variant,
    origins,
    template,
)
from hayrick.variants.toolkit import (
    Document,
    Question,
    canonical_json,
    count_whole,
    fill,
    fill_around,
    folded_for,
    hash_value,
    in_turn,
    read_questions,
    without_spans,
)

_PROMPTS = {
    "ruler": (
        "Use the documents below to answer the question.{form_request}\n\n"
        "{context}\n\n"
        "Use the documents above to answer the question.{form_request}\n\n"
        "Question: {question}"
    ),
    "lost_in_the_middle": (
        "Answer the question from these search results alone. Some of them may be beside the point.\n\n"
        "{context}\n\nQuestion: {question}"
    ),
}
_HEADINGS_AND_SEPARATORS = {
    "ruler": ("Document {}:\n", "\n\n"),
    "lost_in_the_middle": ("Document [{}]", "\n"),
}
_NOT_SPANS = ("yes", "no")
_FIRST_DRAW = 2048


class DocumentQa(Variant):
    """The supporting document stands at the row's depth, among whole documents that hold no accepted answer
    and never repeat, so the file must have enough of them. At length 0 there are none, which shows what a
    model knows already. A question that its documents do not settle is left out, and counted on the card.
    """

    name = "document_qa"
    summary = "Answer a question of a SQuAD or HotpotQA file, whose documents stand among many others."
    origin = origins.RULER_QA
    newest_revision = 2
    scorers = ("one_answer", "lost_in_the_middle_original")
    file_parameters = ("questions",)

    questions: Line = "questions.json"
    """Your file in the format of SQuAD or HotpotQA, as JSON, JSONL or Parquet: beside the recipe, or as
    hf://datasets/ORG/NAME/PATH. Its documents are the haystack, so it must have enough for each length."""
    license: Line | None = None
    """The file's licence, such as cc-by-sa-4.0. A dataset needs it to be published."""
    credit: Line | None = None
    """Who made the file, and where it comes from. For the card."""
    layout: Literal["ruler", "lost_in_the_middle"] = "ruler"
    """ruler: "Document 1:" above each text. lost_in_the_middle: "Document [1](Title: ...)" before each."""
    order: Literal["shuffled", "file"] = "shuffled"
    """shuffled: questions from all over the file. file: its first questions, as RULER takes them."""
    prompt: PromptWithRequest | None = None
    """By default, that of the layout."""
    closed_book_prompt: Annotated[Line, template("question", optional=["form_request"])] = (
        "Answer the question from what you know.{form_request}\n\nQuestion: {question}"
    )
    """The prompt at length 0, a control with no documents."""
    form_request: str = " Reply with the answer and nothing else."
    """Left out in a task with `answer_line`."""
    answer_prefix: str = "Answer:"

    @property
    def _prompt(self) -> str:
        return self.prompt or _PROMPTS[self.layout]

    @property
    def default_reserve(self) -> int:
        return 256

    @property
    def checked_only(self) -> str:
        return (
            "The answers are those of the question file, as no rule can answer these questions. Each row was "
            "checked: its supporting documents stand once and intact, the answer is at its place in them "
            "(unless it is yes or no), and no other document holds it."
        )

    @property
    def shortcut(self) -> str:
        return (
            "Models know many answers without the text, and have probably met public question files in "
            "training. Length 0 has no documents, and measures that. The sentence that shares most words "
            "with the question often holds the answer."
        )

    @property
    def file_credit(self) -> Credit | None:
        if not self.license:
            return None
        text = self.credit or "The documents, questions and answers are from this file."
        text += " Their spacing is made even, and the documents are numbered and put in another order."
        if re.search(r"\bsa\b|share.?alike", self.license, re.IGNORECASE):
            text += (
                " Its licence is share-alike, which passes to this dataset: share it under the same terms."
            )
        return Credit(self.license, text)

    def read_file(self, parameter: str, path: Path) -> str:
        """The questions and documents as JSON, which is the same for every form of a file."""
        return canonical_json(asdict(read_questions(path)))

    def row_limit(self, files: Mapping[str, str]) -> int:
        return len(_load(files["questions"]).questions)

    def share_of(self, files: Mapping[str, str], split: str, rows: range) -> Mapping[str, str]:
        return {"questions": share_of_questions(files["questions"], split)}

    def draft(self, cell: Cell) -> Draft | Growing:
        library = _load(cell.files["questions"])
        count = len(library.questions)
        question = library.questions[cell.index % count if self.order == "file" else in_turn(cell, count)]
        library.check_usable(question)
        gold, *aliases = question.answers
        words = {"question": question.text, "form_request": cell.unless_answer_line(self.form_request)}
        frame = fill_around(self._prompt, "context", **words)
        if not cell.length:
            frame = ("", fill(self.closed_book_prompt, **words))
        supporting = cell.rng("supporting").shuffled(question.supporting) if cell.length else []
        bodies = library.bodies(self.layout)
        heading, separator = _HEADINGS_AND_SEPARATORS[self.layout]
        without_documents = Draft(
            frame=frame,
            haystack=Blocks([], separator),
            needles=[],
            question=question.text,
            answer_prefix=self.answer_prefix,
            target=[gold],
            answer=gold,
            aliases=[aliases],
            scorer="one_answer",
            answer_form="<a word or short phrase>",
            details={
                "record": _seal(question.text, gold, [bodies[place] for place in supporting]),
                "spellings": question.answers,
                "layout": self.layout,
                "from_end": library.from_end(question),
            },
        )
        if not cell.length:
            return without_documents
        # The first supporting document stands at the row's depth, and any other at random.
        rng = cell.rng("depths")
        depths = [cell.depth, *(100 * rng.fraction() for _ in supporting[1:])]
        supply = map(bodies.__getitem__, library.padding(question, cell))
        padding: list[str] = []
        orders = cell.haystack_orders("documents")

        def at_size(size: int, locate: Locate) -> Draft:
            padding.extend(islice(supply, max(size - len(padding), 0)))
            # Shuffled, or the related documents, which are taken first, would all stand at the start.
            shuffled = _rounded_down(min(size, len(padding)))
            texts = [padding[place] for place in orders.of(shuffled).tolist()] + padding[shuffled:size]
            # Blank space stands in for the headings, whose numbers depend on the gaps.
            unnumbered = Blocks(texts, separator + " " * len(heading.format(size)))
            gaps = [locate(unnumbered, depth) for depth in depths]
            needles = []
            for before, turn in enumerate(sorted(range(len(depths)), key=depths.__getitem__)):
                text = heading.format(gaps[turn] + before + 1) + bodies[supporting[turn]]
                needles.append(Needle(text, depths[turn], pinned=turn == 0, gap=gaps[turn]))
            haystack = Blocks(_numbered(heading, texts, sorted(gaps)), separator)
            return replace(without_documents, haystack=haystack, needles=needles)

        return Growing(at_size, most=len(bodies))

    def solve(self, text: str) -> Solution:
        raise Unsolvable("no rule can answer a free question; its row can only be checked")

    def check(self, claim: Claim) -> Solution:
        spellings = claim.details["spellings"]
        gold = spellings[0]
        headings = list(_HEADING.finditer(claim.text))
        if [int(heading["number"]) for heading in headings] != list(range(1, len(headings) + 1)):
            raise Unsolvable("its documents are not numbered in order")
        ends_of_headings = {heading.start(): heading.end() for heading in headings}
        bodies = [claim.text[ends_of_headings.get(start, start) : end] for start, end in claim.asked]
        if _seal(claim.question, gold, bodies) != claim.details["record"]:
            raise Unsolvable("its supporting documents, question and answer are not one record of the file")
        if not bodies:
            if headings:
                raise Unsolvable("it has documents, and none that supports the answer")
            return Solution([gold], [])
        if not headings:
            raise Unsolvable("its documents have no numbers")
        rest = without_spans(claim.text, claim.asked)
        end_of_heading = headings[0][0][-1]
        if any(f"{end_of_heading}{body}\n" in rest for body in bodies):
            raise Unsolvable("a supporting document stands twice")
        if gold.casefold() not in _NOT_SPANS:
            _check_span(gold, bodies, claim.details["from_end"])
            rest = folded_for(spellings, rest)
            if self.layout == "lost_in_the_middle":
                rest = rest.replace("(title: ", "")
            # A heading's number is no answer. Those of the supporting documents went with their spans.
            supporting = {start for start, _ in claim.asked}
            numbers = "\n".join(heading[0] for heading in headings if heading.start() not in supporting)
            words = {"question": claim.question, "form_request": self.form_request}
            own_words = fill(self._prompt, context=f"\n{numbers}\n", **words).casefold()
            for spelling in map(str.casefold, spellings):
                if count_whole(spelling, rest) > count_whole(spelling, own_words):
                    raise Unsolvable(f"the answer {spelling!r} also stands in another document")
        return Solution([gold], claim.asked)


class _Library:
    """A question file, as `read_file` gives it."""

    def __init__(self, text: str) -> None:
        content = json.loads(text)
        self.questions = [Question(**fields) for fields in content["questions"]]
        self._documents = [Document(**fields) for fields in content["documents"]]
        self._is_squad = content["kind"] == "squad"
        self._folded = [f"{each.title}\n{each.text}".casefold() for each in self._documents]
        self._sizes = [len(each.text.encode()) for each in self._documents]
        self._bodies: dict[str, list[str]] = {}
        self._articles: dict[str, list[int]] = defaultdict(list)
        for place, document in enumerate(self._documents):
            self._articles[document.title].append(place)
        self._asked_about: dict[str, set[frozenset[int]]] = defaultdict(set)
        for question in self.questions:
            self._asked_about[question.text.casefold()].add(frozenset(question.supporting))

    def bodies(self, layout: str) -> list[str]:
        """Each document as it stands after its number."""
        if layout not in self._bodies:
            if layout == "lost_in_the_middle":
                form = "(Title: {title}) {text}"
            else:
                form = "{text}" if self._is_squad else "{title}\n{text}"
            self._bodies[layout] = [
                form.format(title=each.title, text=each.text).strip() for each in self._documents
            ]
        return self._bodies[layout]

    def check_usable(self, question: Question) -> None:
        """Raise LeftOut for a question that its documents do not settle."""
        gold = question.answers[0].casefold()
        if not question.supporting:
            raise LeftOut("a supporting document is missing")
        if len(self._asked_about[question.text.casefold()]) > 1:
            raise LeftOut("the question is asked about two documents")
        if not re.search(r"[^\W_]", gold):
            raise LeftOut("the answer has no letter or digit")
        shown = [self.bodies("ruler")[place].casefold() for place in question.supporting]
        if gold not in _NOT_SPANS and not any(gold in text for text in shown):
            raise LeftOut("the answer is not in its document")

    def from_end(self, question: Question) -> int | None:
        """How many characters before its document's end the answer starts, in any layout."""
        if question.offset is None:
            return None
        return len(self._documents[question.supporting[0]].text) - question.offset

    def padding(self, question: Question, cell: Cell) -> Iterator[int]:
        """The documents that may stand beside the supporting ones, each once: first the related ones."""
        related = question.related
        if self._is_squad:
            related = self._articles[self._documents[question.supporting[0]].title]
        rng = cell.haystack_rng("padding")
        nearest = [related[place] for place in rng.permutation(len(related)).tolist()]
        spellings = [answer.casefold() for answer in question.answers]
        if spellings[0] in _NOT_SPANS:
            spellings = []
        used = {self._documents[place].text for place in question.supporting} | {""}
        longest = max(self._sizes[place] for place in question.supporting)
        waiting: list[tuple[int, int]] = []
        for place in chain(nearest, _in_random_order(cell, len(self._documents))):
            text = self._documents[place].text
            if text in used or self._holds_any(place, spellings):
                continue
            used.add(text)
            if self._sizes[place] <= longest:
                yield place
                continue
            # A document far longer than those before it waits, as it could leave most of a window empty.
            heappush(waiting, (self._sizes[place], place))
            while waiting and waiting[0][0] <= 2 * longest:
                size, ready = heappop(waiting)
                longest = max(longest, size)
                yield ready
        yield from (place for _, place in sorted(waiting))

    def _holds_any(self, place: int, spellings: Sequence[str]) -> bool:
        folded = self._folded[place]
        for spelling in spellings:  # noqa: SIM110 (`any` takes twice as long, for each document of each row)
            if spelling in folded and count_whole(spelling, folded):
                return True
        return False


_load = lru_cache(maxsize=4)(_Library)


def _in_random_order(cell: Cell, count: int) -> Iterator[int]:
    """The numbers below `count`. Few are drawn at first, as a file may have far more than a row needs."""
    drawn = 0
    while drawn < count:
        more = min(2 * drawn + _FIRST_DRAW, count)
        yield from cell.haystack_rng("any documents").distinct(count, more)[drawn:].tolist()
        drawn = more


def _rounded_down(size: int) -> int:
    """A size at most a sixteenth smaller. Close sizes share it, and so share text that is already counted."""
    return size - size % (1 << max(size.bit_length() - 5, 0))


def _numbered(heading: str, bodies: Sequence[str], gaps: Sequence[int]) -> list[str]:
    """The documents under their headings, with a number left free at each of the sorted gaps."""
    count = len(bodies) + len(gaps)
    headings = list(_headings(heading, 2 ** count.bit_length())[:count])
    for gap in gaps:
        del headings[gap]
    return [start + body for start, body in zip(headings, bodies, strict=True)]


@cache
def _headings(heading: str, count: int) -> tuple[str, ...]:
    """The first headings. Counts are powers of two, so that rows share them."""
    return tuple(map(heading.format, range(1, count + 1)))


def _seal(question: str, answer: str, bodies: Sequence[str]) -> str:
    return hash_value([question, answer, sorted(bodies)])[:16]


_HEADING = re.compile(r"Document (?:\[(?=\d+\]\(Title: )|(?=\d+:\n))(?P<number>\d+)(?:\]|:\n)")


def _check_span(gold: str, bodies: Sequence[str], from_end: int | None) -> None:
    if from_end is None:
        found = any(gold.casefold() in body.casefold() for body in bodies)
    else:
        found = bodies[0][-from_end:].startswith(gold)
    if not found:
        raise Unsolvable(f"the answer {gold!r} is not at its place in the supporting documents")
