"""RULER's variable tracking: a value is passed along a chain of assignments hidden in noise."""

import re
from string import ascii_uppercase
from typing import Annotated

from pydantic import Field

from hayrick.variants import (
    Cell,
    Draft,
    Growing,
    Line,
    Locate,
    Needle,
    Prompt,
    Solution,
    Unsolvable,
    Variant,
    origins,
    template,
)
from hayrick.variants.toolkit import (
    DIGITS,
    NOISE,
    fill,
    fill_around,
    pools,
    read_question,
    refuse_whole_leak,
    repeated_line,
)

_ASSIGNMENT = re.compile(r"VAR (?P<name>[A-Z]+) = (?:VAR (?P<source>[A-Z]+)|(?P<value>[0-9]+))")
_EXAMPLE = f"""\
An example comes first.

VAR QPL = 5207
{NOISE}
VAR ZUD = VAR QPL
VAR KEB = 8814
{NOISE}
VAR MXO = VAR ZUD
Question: Find all 3 variables that are assigned the value 5207 in the text above.
Answer: QPL, ZUD, MXO

"""


class VariableTracking(Variant):
    """The answer is every variable that holds the asked value.

    With one chain, as in RULER, every variable in the haystack is one.
    """

    name = "vt"
    summary = "Follow a chain of assignments hidden in noise, and name every variable that holds a value."
    scorers = ("items",)
    origin = origins.RULER
    newest_revision = 2
    has_depth = False

    hops: int = Field(4, ge=1, le=100)
    """How often a value is passed on. A chain has one variable more."""
    chains: int = Field(1, ge=1, le=100)
    """How many chains there are. One is asked for, and the others distract."""
    noise: Line = NOISE
    """The line that the haystack repeats."""
    example: str = _EXAMPLE
    """A worked example, which stands before the prompt. It may be empty."""
    question: Annotated[Line, template("value", optional=["count"])] = (
        "Find all {count} variables that are assigned the value {value} in the text above."
    )
    prompt: Prompt = (
        "The text below hides assignments to variables. Follow each value from one variable to the next."
        "\n\n{context}\nQuestion: {question}"
    )
    answer_prefix: Annotated[str, template(optional=["count", "value"])] = (
        "Answer: The {count} variables that are assigned the value {value} are:"
    )

    @property
    def purpose(self) -> str:
        task = f"Name the {self.hops + 1} variables that a value is passed to"
        return f"{task}, in one of {self.chains} chains" if self.chains > 1 else task

    @property
    def default_reserve(self) -> int:
        return 200 + 40 * (self.hops + 1)  # Room to trace each step.

    @property
    def shortcut(self) -> str:
        if self.chains == 1:
            return "There is one chain, so a copy of the haystack, or a list of every variable, scores 1.00."
        return (
            f"Naming only the variable that is given the value itself scores {1 / (self.hops + 1):.2f}, and "
            f"following any one of the {self.chains} chains about {1 / self.chains:.2f}."
        )

    def draft(self, cell: Cell) -> Growing:
        rng = cell.rng()
        pool = pools.letters(ascii_uppercase, 5)
        links = self.hops + 1
        names = [pool.render(number) for number in rng.sample(range(pool.size), self.chains * links)]
        values = rng.sample(range(10_000, 99_999), self.chains)
        needles = []
        for chain, value in enumerate(values):
            source = str(value)
            depths = sorted(100 * rng.fraction() for _ in range(links))
            for name, depth in zip(names[chain * links :], depths, strict=False):
                needles.append(Needle(f"VAR {name} = {source}", depth, asked=chain == 0))
                source = f"VAR {name}"
        question = fill(self.question, value=values[0], count=links)
        head, tail = fill_around(self.prompt, "context", question=question)

        def at_size(size: int, _locate: Locate) -> Draft:
            return Draft(
                frame=(self.example + head, tail),
                haystack=repeated_line(self.noise, size),
                needles=needles,
                question=question,
                answer_prefix=fill(self.answer_prefix, count=links, value=values[0]),
                target=names[:links],
                answer=", ".join(names[:links]),
                rivals=[*names[links:], *dict.fromkeys(re.findall(r"VAR (\w+) =", self.example))],
                scorer="items",
                details={"value": values[0]},
            )

        return Growing(at_size)

    def solve(self, text: str) -> Solution:
        if not text.startswith(self.example):
            raise Unsolvable("the worked example is missing")
        start = len(self.example)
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
