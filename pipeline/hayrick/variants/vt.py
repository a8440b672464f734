"""RULER's variable tracking: a value is passed along a chain of assignments hidden in noise."""

import re
from dataclasses import replace
from string import ascii_uppercase
from typing import Annotated

from pydantic import Field

from hayrick.variants import (
    Candidate,
    Cell,
    Draft,
    Growing,
    Guesses,
    Line,
    Needle,
    Prompt,
    Shown,
    Solution,
    Unsolvable,
    Variant,
    origins,
    template,
)
from hayrick.variants.toolkit import (
    DIGITS,
    NOISE,
    Rng,
    fill,
    fill_around,
    is_harmless,
    offered,
    pools,
    read_needles,
    read_question,
    refuse_whole_leak,
    repeated_line,
)

_ASSIGNMENT = re.compile(r"VAR (?P<name>[A-Z]+) = (?:VAR (?P<source>[A-Z]+)|(?P<value>[0-9]+))")
_FIRST_VARIABLE = "only the variable that is given the value itself"
_EXAMPLE_LINES = 10
_EXAMPLE_LINKS = 11


class VariableTracking(Variant):
    """The answer is every variable that holds the asked value.

    With one chain, as in RULER, every variable in the haystack is one.
    """

    name = "vt"
    summary = "Follow a chain of assignments hidden in noise, and name every variable that holds a value."
    scorers = ("items",)
    origin = origins.RULER
    newest_revision = 3
    has_depth = False
    partial_credit = (_FIRST_VARIABLE,)

    hops: int = Field(4, ge=1, le=100)
    """How often a value is passed on. A chain has one variable more."""
    chains: int = Field(1, ge=1, le=100)
    """How many chains there are. One is asked for, and the others distract."""
    noise: Line = NOISE
    """The line that the haystack repeats."""
    example: str | None = None
    """A worked example before the prompt; it may be empty. By default it is the same task in short, as in
    RULER, and a task with `answer_line` has none."""
    question: Annotated[Line, template("value", optional=["count"])] = (
        "Find all {count} variables that are assigned the value {value} in the text above."
    )
    prompt: Prompt = (
        "The text below hides assignments to variables. Follow each value from one variable to the next."
        "\n\n{context}\nQuestion: {question}"
    )
    answer_prefix: Annotated[str, template(optional=["count", "value"])] = (
        "Answer: Following the assignments in the text above, {count} variables are assigned the value "
        "{value}, and they are:"
    )

    @property
    def purpose(self) -> str:
        task = f"Name the {self.hops + 1} variables that a value is passed to"
        return f"{task}, in one of {self.chains} chains" if self.chains > 1 else task

    @property
    def default_reserve(self) -> int:
        return 200 + 40 * (self.hops + 1)  # Room to trace each step.

    @property
    def shortcut(self) -> str | None:
        return "There is one chain, so listing every variable is enough." if self.chains == 1 else None

    def candidates(self, row: Shown) -> list[Candidate]:
        lines = read_needles(row, _ASSIGNMENT)
        chains: dict[str, list[str]] = {}
        for line, _ in lines:
            chains[line["name"]] = chains.get(line["source"], [])
            chains[line["name"]].append(line["name"])
        return offered(lines, lambda line: chains[line["name"]])

    def shortcuts(self, row: Shown) -> dict[str, Guesses]:
        asked = DIGITS.findall(row.question)
        lines = read_needles(row, _ASSIGNMENT)
        return {_FIRST_VARIABLE: [[line["name"]] for line, _ in lines if line["value"] in asked]}

    def draft(self, cell: Cell) -> Growing:
        rng = cell.rng()
        links = self.hops + 1
        names = _draw_names(rng, 5, self.chains * links)
        *values, spare_value = rng.sample(range(10_000, 99_999), self.chains + 1)
        needles: list[Needle] = []
        for chain, value in enumerate(values):
            depths = sorted(100 * rng.fraction() for _ in range(links))
            lines = _assignments(names[chain * links :][:links], value)
            needles += (Needle(line, depth, chain == 0) for line, depth in zip(lines, depths, strict=True))
        question = fill(self.question, value=values[0], count=links)
        head, tail = fill_around(self.prompt, "context", question=question)
        example = self.example
        if example is None:
            example = "" if cell.answer_line else self._worked_example(cell.rng("example"), spare_value)
        draft = Draft(
            frame=(example + head, tail),
            haystack=repeated_line(self.noise, 0),
            needles=needles,
            question=question,
            answer_prefix=fill(self.answer_prefix, count=links, value=values[0]),
            target=names[:links],
            answer=", ".join(names[:links]),
            rivals=[*names[links:], *dict.fromkeys(re.findall(r"VAR (\w+) =", example))],
            scorer="items",
            details={"value": values[0]},
            answer_form="<variable>, <variable>, ...",
        )
        return Growing(lambda size, _locate: replace(draft, haystack=repeated_line(self.noise, size)))

    def _worked_example(self, rng: Rng, value: int) -> str:
        """One chain with shorter names, and its answer."""
        names = _draw_names(rng, 3, min(self.hops + 1, _EXAMPLE_LINKS))
        lines = [self.noise] * _EXAMPLE_LINES
        places = sorted(rng.sample(range(len(lines) + len(names)), len(names)))
        for place, line in zip(places, _assignments(names, value), strict=True):
            lines.insert(place, line)
        question = fill(self.question, value=value, count=len(names))
        prompt = fill(self.prompt, context="\n".join(lines), question=question)
        prefix = fill(self.answer_prefix, value=value, count=len(names))
        return f"{prompt}\n{prefix} {' '.join(names)}\n\n"

    def solve(self, text: str) -> Solution:
        start = len(self.example or "")
        if self.example is None:
            # Short names are those of the worked example, which ends with its answer.
            shown = re.findall(r"VAR ([A-Z]{3}) =", text)
            start = text.find(f" {' '.join(shown)}\n\n") + 1 if shown else 0
        wanted = read_question(self.question, text[start:], value=DIGITS, count=str(self.hops + 1))["value"]
        lines = list(_ASSIGNMENT.finditer(text, start))
        held: dict[str, str] = {}
        for line in lines:
            if line["name"] in held:
                raise Unsolvable(f"{line['name']} is assigned twice")
            if line["source"] and line["source"] not in held:
                raise Unsolvable(f"{line['source']} is read before it has a value")
            held[line["name"]] = line["value"] or held[line["source"]]
        names = [name for name, value in held.items() if value == wanted]
        if len(names) != self.hops + 1:
            raise Unsolvable(f"{len(names)} variables hold {wanted}, not {self.hops + 1}")
        spans = [line.span() for line in lines]
        for name in names:
            refuse_whole_leak(name, text, spans)
        return Solution(names, spans)


def _draw_names(rng: Rng, letters: int, count: int) -> list[str]:
    pool = pools.letters(ascii_uppercase, letters)
    names: dict[str, None] = {}
    while len(names) < count:
        if is_harmless(name := pool.render(rng.below(pool.size))):
            names[name] = None
    return list(names)


def _assignments(names: list[str], value: int) -> list[str]:
    sources = [str(value), *(f"VAR {name}" for name in names)]
    return [f"VAR {name} = {source}" for name, source in zip(names, sources, strict=False)]
