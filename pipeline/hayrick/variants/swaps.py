"""A needle in free text whose phrases change with each row, so that no fixed reply is right."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from hayrick.variants import Cell, Draft, Needle, Prose, Solution
from hayrick.variants.toolkit import (
    any_of,
    fill_around,
    find_all,
    read_question,
    refuse_whole_leak,
    scattered,
    the_one,
)


@dataclass(frozen=True)
class Swaps:
    """`options` has, for each phrase of the needle, the phrases that take its place."""

    needle: str
    question: str
    keywords: Sequence[str]
    options: Mapping[str, Sequence[str]]

    def check(self, distractors: int) -> None:
        """Raise a ValueError unless rows can be drawn and solved."""
        is_asked = any(phrase in self.question for phrase in self.options)
        if not set(self.keywords) < set(self.options) or not is_asked:
            raise ValueError("`swaps` must have every keyword, and a phrase of the question")
        for phrase, options in self.options.items():
            if phrase not in self.needle:
                raise ValueError(f"`swaps` names {phrase!r}, which is not in the needle")
            if len(options) <= distractors:
                raise ValueError(
                    f"`swaps` needs {distractors + 1} phrases for {phrase!r}, one for each needle"
                )

    def draft(self, cell: Cell, distractors: int, prompt: str, avoid: Sequence[str]) -> Draft:
        """The needle and its copies, of which no two share a phrase. It has no `answer_prefix` yet."""
        rng = cell.rng()
        columns = [rng.sample(options, 1 + distractors) for options in self.options.values()]
        asked, *others = (dict(zip(self.options, drawn, strict=True)) for drawn in zip(*columns, strict=True))
        needle = _swapped(self.needle, asked)
        question = _swapped(self.question, asked)
        look_alikes = [_swapped(self.needle, other) for other in others]
        target = [asked[keyword] for keyword in self.keywords]
        rivals = [other[keyword] for other in others for keyword in self.keywords]
        return Draft(
            frame=fill_around(prompt, "context", question=question),
            haystack=Prose(terms=[*target, *rivals, *avoid]),
            needles=[Needle(needle, cell.depth, pinned=True), *scattered(look_alikes, cell)],
            question=question,
            answer_prefix="",
            target=target,
            answer=needle,
            rivals=rivals,
            scorer="keywords",
        )

    def solve(self, text: str) -> Solution:
        """The keywords of the one needle that has the question's phrases."""
        names = {phrase: f"slot{place}" for place, phrase in enumerate(self.options)}
        slots = {names[phrase]: re.compile(any_of(options)) for phrase, options in self.options.items()}
        wanted = read_question(_as_template(self.question, names), text, **slots).groupdict()
        facts = list(find_all(_as_template(self.needle, names), text, **slots))
        fact = the_one((each for each in facts if wanted.items() <= each.groupdict().items()), "the needle")
        keywords = [fact[names[keyword]] for keyword in self.keywords]
        for keyword in keywords:
            refuse_whole_leak(keyword, text, [fact.span()])
        return Solution(keywords, [each.span() for each in facts])


def _swapped(text: str, phrases: dict[str, str]) -> str:
    return re.sub(any_of(phrases), lambda found: phrases[found[0]], text)


def _as_template(text: str, names: dict[str, str]) -> str:
    template = re.sub(r"\{(\w+)\}", r"{{\1}}", text)
    for phrase in sorted(names, key=len, reverse=True):
        template = template.replace(phrase, f"{{{names[phrase]}}}")
    return template
