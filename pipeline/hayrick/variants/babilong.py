"""BABILong: the facts of a bAbI story, scattered in order through prose."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Annotated, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from hayrick.variants import (
    Cell,
    Credit,
    Draft,
    LeftOut,
    Line,
    Needle,
    Prompt,
    Prose,
    Solution,
    Unsolvable,
    Variant,
    origins,
)
from hayrick.variants.babi import answers, solver
from hayrick.variants.babi.story import Story
from hayrick.variants.babi.story_file import read_stories
from hayrick.variants.babi.texts import OPENING, TEXTS, TITLES
from hayrick.variants.babi.worlds import story_at
from hayrick.variants.toolkit import (
    fill_around,
    parse,
)

_PRONOUN = re.compile(r"\b(?:he|she|they)\b")
_EXAMPLE = re.compile(r"<example>\n(.*?)\nQuestion: (.*?)\nAnswer: (.*?)\n</example>", re.DOTALL)
_SWITCHES = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False, "": False}

# Measured on 100 generated stories of each task, at length 0.
_SHORTCUTS = {
    1: "The first place that is named with the person scores 0.52.",
    2: "The last place of whoever last handled the object scores 0.85, though it may have been put down.",
    3: "Following whoever last came to the place, and ignoring the object, scores 0.48.",
    4: "Quoting both facts scores 1.00. A guess between their two other places scores about half.",
    5: "The first answer in the facts that share most words with the question scores 0.85.",
    6: "Saying yes if any fact names both the person and the place scores 0.90.",
    7: "Saying one or none, by the last fact about the person and an object, scores 0.81.",
    8: "Going by the last fact about the person and an object alone scores 0.93.",
    9: "The last fact that names both the person and the place, whatever follows, scores 0.91.",
    10: "The last fact that names both the person and the place, whatever follows, scores 0.86.",
    11: "The place in the fact after the person's last mention scores 1.00, whatever its pronoun.",
    12: "The first place that is named with the person scores 0.40.",
    13: "The place in the fact after the person's last mention scores 1.00, whatever its pronoun.",
    14: "The first other place that is named with the person scores 0.75, whatever the time.",
    15: "The last animal that is named scores 0.36.",
    16: "The first colour that is named scores 0.61.",
    17: "Going by the one fact on the question's axis, without joining it to the other, scores 1.00.",
    18: "Counting how often each of the two things is the bigger, without chaining facts, scores 0.94.",
    19: "Taking any step from the start, and any step to the goal, scores 0.50.",
    20: "A guess from the question alone, with no fact, scores 0.50.",
}

_read_stories = lru_cache(maxsize=2)(read_stories)


def _switch(value: object) -> object:
    return _SWITCHES.get(value.lower(), value) if isinstance(value, str) else value or False


Percentage = Annotated[float, Field(ge=0, le=100)]
Switchable = Annotated[bool | Line, BeforeValidator(_switch)]


class Example(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    facts: Line
    question: Line
    answer: Line


class Babilong(Variant):
    """The facts of a bAbI story stand in order through the prose.

    A task tells the same stories at every length from 0 up, so a fall in accuracy is due to length alone.
    Generated stories have the original's vocabulary, and one answer without a tie-break; the questions of
    qa18 and qa20 that need no story are not asked. With `stories`, row N is the file's question N, and one
    that the solver cannot confirm, or that does not fit, is left out and counted.
    """

    name = "babilong"
    summary = "Reason over the facts of a bAbI story that are scattered through prose."
    scorers = ("labels",)
    has_depth = False
    origin = origins.BABILONG
    file_parameters = ("stories",)

    qa: int = Field(1, ge=1, le=20)
    """Which bAbI task, from 1 to 20."""
    stories: Line | None = None
    """A bAbI v1.2 text file of that task. Without one, stories are generated."""
    max_facts: int = Field(60, ge=1, le=1000)
    """The most facts that a generated story has."""
    depth_range: tuple[Percentage, Percentage] = (0.0, 100.0)
    """The depths between which the facts stand."""
    instruction: Switchable = True
    """true, false, or your own text."""
    examples: Annotated[bool | tuple[Example, ...], BeforeValidator(_switch)] = True
    """true, false, or a list of your own, each with `facts`, `question` and `answer`."""
    answer_format: Switchable = True
    """true, false, or your own text."""
    prompt: Prompt = "<context>\n{context}\n</context>\n\nQuestion: {question}"
    """Follows the instruction, the examples and the answer format."""
    answer_prefix: str = "Answer:"

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.depth_range[0] > self.depth_range[1]:
            raise ValueError("`depth_range` is [lowest, highest], such as [25, 50]")
        literals, names = parse(self.prompt)
        if names != ("context", "question") or not (literals[0].strip() and literals[1].strip()):
            raise ValueError("`prompt` must have some text, {context}, more text, and then {question}")
        return self

    @property
    def file_credit(self) -> Credit:
        return Credit(
            "cc-by-3.0",
            "The stories are from the bAbI tasks, version 1.2, by Jason Weston et al. (Facebook), "
            "arXiv:1502.05698. Their sentences are unchanged, and are set among other text.",
        )

    def row_limit(self, files: Mapping[str, str]) -> int | None:
        return len(_read_stories(files["stories"], self.stories)) if self.stories else None

    @property
    def purpose(self) -> str:
        return TITLES[self.qa - 1]

    @property
    def shortcut(self) -> str:
        if self.stories:
            return f"{_SHORTCUTS[self.qa]} That was measured on generated stories, not on those of this file."
        return _SHORTCUTS[self.qa]

    def draft(self, cell: Cell) -> Draft:
        if self.stories:
            story = self._sound(_read_stories(cell.files["stories"], self.stories)[cell.index])
        else:
            story = story_at(self.qa, (cell.seed, cell.task), cell.index, self.max_facts)
        head, tail = fill_around(self.prompt, "context", question=story.question)
        depths = self._depths(story.facts, cell)
        return Draft(
            frame=(self._preamble + head, tail),
            haystack=Prose(terms=solver.TELLS[self.qa], names=solver.NAMES[self.qa], within=self.depth_range),
            needles=[Needle(fact, depths[n], asked=n in story.support) for n, fact in enumerate(story.facts)],
            question=story.question,
            answer_prefix=self.answer_prefix,
            target=story.answer,
            answer=",".join(story.answer),
            aliases=[answers.aliases_of(label) for label in story.answer],
            rivals=answers.rivals_of(self.qa, story.question, story.answer),
            scorer="labels",
            details={"qa": self.qa},
            optional=bool(self.stories),
        )

    def _sound(self, story: Story) -> Story:
        """A story from a file, unless its own facts do not bear its answer out."""
        text = " ".join(story.facts)
        try:
            reading = solver.solve(self.qa, text, story.question)
        except solver.Conflict:
            raise LeftOut("conflicting evidence") from None
        except Unsolvable:
            raise LeftOut(f"not solvable as qa{self.qa}") from None
        if tuple(text[start:end] for start, end in reading.facts) != story.facts:
            raise LeftOut(f"not solvable as qa{self.qa}")
        if sorted(reading.answer) != sorted(story.answer):
            raise LeftOut("the solver's answer differs")
        return story

    def _depths(self, facts: Sequence[str], cell: Cell) -> list[float]:
        """The same at every length. A sentence with a pronoun shares the depth of its antecedent."""
        rng = cell.rng("depths")
        low, high = self.depth_range
        opens = [place == 0 or not _PRONOUN.search(fact) for place, fact in enumerate(facts)]
        drawn = iter(sorted(low + (high - low) * rng.fraction() for _ in range(sum(opens))))
        depths: list[float] = []
        for new in opens:
            depths.append(next(drawn) if new else depths[-1])
        return depths

    @cached_property
    def _preamble(self) -> str:
        texts = TEXTS[self.qa]
        own = (
            [(e.facts, e.question, e.answer) for e in self.examples]
            if isinstance(self.examples, tuple)
            else []
        )
        ours = [example.split("|") for example in texts.examples] if self.examples is True else []
        parts = [
            f"{OPENING} {texts.rule}" if self.instruction is True else self.instruction,
            *("<example>\n{}\nQuestion: {}\nAnswer: {}\n</example>".format(*e) for e in (*own, *ours)),
            texts.answer_format if self.answer_format is True else self.answer_format,
        ]
        return "".join(f"{part}\n\n" for part in parts if part)

    def solve(self, text: str) -> Solution:
        opening, closing, ending = parse(self.prompt)[0]
        start = text.find(opening)
        end = text.rfind(closing)
        if not 0 <= start <= end - len(opening):
            raise Unsolvable("the context has no beginning or no end")
        _check_examples(self.qa, text[:start])
        question = text[end + len(closing) :].removesuffix(ending)
        reading = solver.solve(
            self.qa, text, question, start=start + len(opening), end=end, strict=not self.stories
        )
        return Solution(reading.answer, reading.facts, ordered=False)

    def last_candidate(self, needles: Sequence[str], question: str) -> str | None:
        return answers.last_named(self.qa, needles, question)


@lru_cache(maxsize=64)
def _check_examples(qa: int, preamble: str) -> None:
    for facts, question, answer in _EXAMPLE.findall(preamble):
        try:
            solved = solver.solve(qa, facts, question, strict=True, any_words=True).answer
        except Unsolvable as error:
            raise Unsolvable(f"in the example {question!r}, {error}") from None
        if ",".join(solved) != answer.replace(", ", ","):
            raise Unsolvable(f"the example {question!r} has the answer {','.join(solved)}, not {answer}")
