"""BABILong: the facts of a bAbI story, scattered in order through prose."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Annotated, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from hayrick.variants import (
    Candidate,
    Cell,
    Credit,
    Draft,
    Guesses,
    LeftOut,
    Line,
    Needle,
    Prompt,
    Prose,
    Shown,
    Solution,
    Unsolvable,
    Variant,
    origins,
)
from hayrick.variants.babi import answers, solver
from hayrick.variants.babi.story import Story
from hayrick.variants.babi.story_file import read_stories
from hayrick.variants.babi.texts import OPENING, TEXTS, TITLES
from hayrick.variants.babi.worlds.crowded import CROWDED_TASKS, crowded_story
from hayrick.variants.babi.worlds.stream import story_at
from hayrick.variants.toolkit import fill_around, parse

_PRONOUN = re.compile(r"\b(?:he|she|they)\b")
_EXAMPLE = re.compile(r"<example>\n(.*?)\nQuestion: (.*?)\nAnswer: (.*?)\n</example>", re.DOTALL)
_SWITCHES = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False, "": False}

# What the original's stories let a reader get away with.
_WEAKNESSES = {
    1: "In half of the stories the person moves only once, so any place that is named with them is right.",
    2: "The last place of whoever last handled the object is mostly right, though it may have been put down.",
    3: "The last person to handle the object has mostly carried it all the way.",
    4: "There are only two facts, so a guess between their two other places is right half of the time.",
    5: "The fact that shares most words with the question mostly holds the answer.",
    6: "Saying yes if any fact names both the person and the place is mostly right.",
    7: "The last fact about the person and an object mostly tells the count.",
    8: "The last fact about the person and an object mostly tells the answer.",
    9: "The last fact that names both the person and the place mostly tells the answer.",
    10: "The last fact that names both the person and the place mostly tells the answer.",
    11: "The fact after the person's last mention holds the answer, whatever its pronoun.",
    13: "The fact after the person's last mention holds the answer, whatever its pronoun.",
    14: "The first other place that is named with the person is mostly right, whatever the time.",
    16: "The first colour that is named is often right.",
    17: "The one fact on the question's axis tells the answer, without the other.",
    18: "Counting how often each of the two things is the bigger mostly tells the answer.",
    19: "Any step from the start and any step to the goal are right half of the time.",
    20: "The question alone often tells the answer.",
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
    newest_revision = 2
    origin = origins.BABILONG
    file_parameters = ("stories",)

    qa: int = Field(1, ge=1, le=20)
    """Which bAbI task, from 1 to 20."""
    stories: Line | None = None
    """A bAbI v1.2 text file of that task. Without one, stories are generated."""
    crowded: bool = False
    """For qa1 and qa3: harder stories, in which every person and object has a like history. They have 24
    facts for qa1 and about 60 for qa3, whatever `max_facts` is, and each answer comes equally often."""
    max_facts: int = Field(60, ge=1, le=1000)
    """The most facts that a generated story has."""
    depth_range: tuple[Percentage, Percentage] = (0.0, 100.0)
    """The depths between which the facts stand."""
    instruction: Switchable = True
    """true, false, or your own text."""
    examples: Annotated[bool | tuple[Example, ...], BeforeValidator(_switch)] = True
    """true, false, or a list of your own, each with `facts`, `question` and `answer`."""
    answer_format: Switchable = True
    """true, false, or your own text. With `answer_line`, that line stands in for the built-in one."""
    prompt: Prompt = "<context>\n{context}\n</context>\n\nQuestion: {question}"
    """Follows the instruction, the examples and the answer format."""
    answer_prefix: str = "Answer:"

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.depth_range[0] > self.depth_range[1]:
            raise ValueError("`depth_range` is [lowest, highest], such as [25, 50]")
        if self.crowded and (self.stories or self.qa not in CROWDED_TASKS):
            raise ValueError("`crowded` is for generated stories of qa1 and qa3")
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
    def shortcut(self) -> str | None:
        return None if self.crowded else _WEAKNESSES.get(self.qa)

    def draft(self, cell: Cell) -> Draft:
        if self.stories:
            story = self._sound(_read_stories(cell.files["stories"], self.stories)[cell.index])
        elif self.crowded:
            story = crowded_story(self.qa, (cell.seed, cell.task), cell.index)
        else:
            story = story_at(self.qa, (cell.seed, cell.task), cell.index, self.max_facts)
        head, tail = fill_around(self.prompt, "context", question=story.question)
        depths = self._depths(story.facts, cell)
        return Draft(
            frame=(self._preamble(cell.answer_line) + head, tail),
            haystack=Prose(terms=solver.TELLS[self.qa], names=solver.NAMES[self.qa], within=self.depth_range),
            needles=[Needle(fact, depths[n], asked=n in story.support) for n, fact in enumerate(story.facts)],
            question=story.question,
            answer_prefix=self.answer_prefix,
            target=story.answer,
            answer=",".join(story.answer),
            answer_form=f"<{TEXTS[self.qa].answer_form}>",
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

    def _preamble(self, answer_line: bool) -> str:
        texts = TEXTS[self.qa]
        if isinstance(self.examples, tuple):
            examples = [[each.facts, each.question, each.answer] for each in self.examples]
        else:
            examples = [each.split("|") for each in texts.examples if self.examples]
        parts = [
            f"{OPENING} {texts.rule}" if self.instruction is True else self.instruction,
            *("<example>\n{}\nQuestion: {}\nAnswer: {}\n</example>".format(*each) for each in examples),
            (not answer_line and texts.answer_format) if self.answer_format is True else self.answer_format,
        ]
        return "".join(f"{part}\n\n" for part in parts if part)

    def solve(self, text: str) -> Solution:
        opening, closing, _ = parse(self.prompt)[0]
        start = text.find(opening)
        end = text.rfind(closing)
        if not 0 <= start <= end - len(opening):
            raise Unsolvable("the context has no beginning or no end")
        _check_examples(self.qa, text[:start])
        question = "".join(text[end + len(closing) :].partition("?")[:2])
        reading = solver.solve(
            self.qa, text, question, start=start + len(opening), end=end, strict=not self.stories
        )
        return Solution(reading.answer, reading.facts, ordered=False)

    def candidates(self, row: Shown) -> list[Candidate]:
        """Each possible label once, at the last fact that names it."""
        unnamed = [Candidate([label]) for label in answers.candidates(self.qa, row.question)]
        named: dict[str, Candidate] = {}
        for fact, depth in row.needles:
            for label in answers.named(self.qa, fact, row.question):
                named.pop(label, None)
                named[label] = Candidate([label], fact, depth)
        return [*(each for each in unnamed if each.answer[0] not in named), *named.values()]

    def shortcuts(self, row: Shown) -> Mapping[str, Guesses]:
        return answers.cheap_rules(self.qa, [fact for fact, _ in row.needles], row.question)


@lru_cache(maxsize=64)
def _check_examples(qa: int, preamble: str) -> None:
    for facts, question, answer in _EXAMPLE.findall(preamble):
        try:
            solved = solver.solve(qa, facts, question, strict=True, any_words=True).answer
        except Unsolvable as error:
            raise Unsolvable(f"in the example {question!r}, {error}") from None
        if ",".join(solved) != answer.replace(", ", ","):
            raise Unsolvable(f"the example {question!r} has the answer {','.join(solved)}, not {answer}")
