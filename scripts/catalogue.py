"""Renew docs/variants.md, the catalogue of variants, scorers and the toolkit, from the code."""

import inspect
import json
import tempfile
import textwrap
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from hayrick.building.preview import preview_row
from hayrick.cards.citation import byline
from hayrick.dataset.excerpt import excerpt
from hayrick.recipe import recipe_from_data
from hayrick.recipe.starter import defaults_of, field_docstrings
from hayrick.recipe.writing import inline
from hayrick.scoring import SCORERS
from hayrick.variants import Origin, Variant, all_variants, toolkit
from hayrick.variants.lineage import all_origins

PAGE = Path(__file__).resolve().parents[1] / "docs/variants.md"
WIDTH = 110
LONGEST_DEFAULT = 30
MARGIN = 80
"""The characters of haystack that are kept on each side of a needle."""

OPENING = """\
# Variants

A variant is one kind of test. A task in a [recipe](recipes.md) names one and sets its parameters;
`hayrick init VARIANT` prints them with their defaults. `make cards` writes this page from the code.

The short strings that define a test are the original's, and longer instructions are in our own words.
Each variant is shown with a real row, with most of its haystack left out and its needles between ⟦ and ⟧.

A parameter with no meaning beside it is a piece of the row's wording. `prompt` is the whole text around the
haystack, `question` is what is asked, and `answer_prefix` starts a base model's reply.
Long defaults are left out.
"""

# What a variant needs to fit in a short row, or to be read at a glance. These are keys of its task.
SETTINGS: dict[str, dict[str, Any]] = {
    "counting_stars": {"needles": 4},
    "mrcr": {"lengths": "4k"},
}

NEEDLES = """\
needle,question,answer
The boathouse safe opens with 4817.,What opens the boathouse safe?,4817
"""


def question_file() -> str:
    """A small file in SQuAD's format, about the keepers of made-up lighthouses."""
    paragraphs = []
    for number in range(1, 61):
        year = str(1800 + number)
        context = f"Lighthouse {number} stands on a rock off the coast. Its lamp was first lit in {year}."
        question = {
            "id": str(number),
            "question": f"When was the lamp of lighthouse {number} first lit?",
            "answers": [{"text": year, "answer_start": context.index(year)}],
        }
        paragraphs.append({"context": context, "qas": [question]})
    return json.dumps({"data": [{"title": "Lighthouses", "paragraphs": paragraphs}]})


def sample_row(variant: str, folder: Path) -> dict[str, Any]:
    """The first row of a task of this variant, with its needle halfway. Its files are read from `folder`."""
    recipe = {
        "name": "gallery",
        "version": "1.0.0",
        "lengths": "1k",
        "depths": [50],
        "samples": 1,
        "tasks": {variant: {"variant": variant, **SETTINGS.get(variant, {})}},
    }
    return preview_row(recipe_from_data(recipe, folder))


def shortened(row: dict[str, Any]) -> str:
    """The row's prompt, with its needles marked and most of its haystack cut."""
    pieces = [f"⟦{text}⟧" if kind in ("asked", "needle") else text for kind, text in excerpt(row, MARGIN)]
    return "".join(pieces)


def block(text: str) -> str:
    """A Markdown code block that can be read without scrolling sideways."""
    lines = [textwrap.fill(line, WIDTH, break_on_hyphens=False) for line in text.split("\n")]
    return "\n".join(["```text", *lines, "```"])


def table(heading: list[str], lines: Iterable[list[str]]) -> str:
    cells = [[" ".join(cell.split()).replace("|", "\\|") for cell in line] for line in (heading, *lines)]
    cells.insert(1, ["---"] * len(heading))
    return "".join(f"| {' | '.join(line)} |\n" for line in cells)


def own_doc(thing: object) -> str:
    return inspect.cleandoc(getattr(thing, "__doc__", None) or "")


def credit(origin: Origin) -> str:
    parents = "; ".join(all_origins()[title].short_name for title in origin.parents)
    text = f"After [{origin.title}]({origin.url}) ({byline(origin)}, {origin.year})"
    return f"{text}, which builds on {parents}." if parents else f"{text}."


def parameters(kind: type[Variant]) -> str:
    docs = field_docstrings(kind)
    lines = []
    for name, value in defaults_of(kind).items():
        if name != "revision":
            written = inline(value)
            default = f"`{written}`" if len(written) <= LONGEST_DEFAULT and "`" not in written else ""
            lines.append([f"`{name}`", default, docs.get(name, "")])
    return table(["Parameter", "Default", "Meaning"], lines)


def section(variant: str, row: dict[str, Any]) -> str:
    kind = all_variants()[variant]
    settings = "".join(f", with `{key}: {value}`" for key, value in SETTINGS.get(variant, {}).items())
    differences = "".join(f"- {difference}\n" for difference in kind.origin.differences)
    original = f" The original's rule is `{kind.origin.scorer}`." if kind.origin.scorer else ""
    parts = [
        f"## `{variant}`",
        f"{kind.summary} {credit(kind.origin)}",
        own_doc(kind),
        parameters(kind),
        f"A row of {row['prompt_tokens']:,} tokens{settings}:",
        block(shortened(row)),
        f"Its answer, for the scorer `{row['scorer']}`:",
        block(row["answer"]),
        f"How our rows differ from the original's:\n\n{differences}" if differences else "",
        original,
    ]
    return "\n\n".join(part.strip() for part in parts if part) + "\n"


def scorers() -> str:
    ours = {name: each for name, each in SCORERS.items() if each.function.__module__.startswith("hayrick.")}
    lines = ([f"`{name}`", ours[name].summary] for name in sorted(ours))
    return "## Scorers\n\n" + table(["Scorer", "Rule"], lines)


def toolkit_table() -> str:
    named = {name: getattr(toolkit, name) for name in toolkit.__all__}
    named |= {f"pools.{name}": each for name, each in vars(toolkit.pools).items() if is_pool_function(each)}
    lines = []
    others = []
    for name, thing in named.items():
        if inspect.isfunction(thing) or (inspect.isclass(thing) and thing.__module__.startswith("hayrick.")):
            arguments = (
                f"({', '.join(inspect.signature(thing).parameters)})" if inspect.isfunction(thing) else ""
            )
            lines.append([f"`{name}{arguments}`", own_doc(thing).partition("\n\n")[0]])
        else:
            others.append(f"`{name}`")
    return (
        "## The toolkit\n\n`hayrick.variants.toolkit` has these for [your own variant](own-variant.md).\n\n"
        f"{table(['Name', 'Does'], lines)}\n"
        f"Its word lists, patterns, limits and types are {', '.join(others)}.\n"
    )


def is_pool_function(thing: object) -> bool:
    return inspect.isfunction(thing) and thing.__module__.endswith(".pools") and thing.__name__[0] != "_"


def render() -> str:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "needles.csv").write_text(NEEDLES, encoding="utf-8")
        (folder / "questions.json").write_text(question_file(), encoding="utf-8")
        sections = [section(variant, sample_row(variant, folder)) for variant in sorted(all_variants())]
    lines = ([f"[`{name}`](#{name})", kind.summary] for name, kind in sorted(all_variants().items()))
    return "\n".join(
        [OPENING, table(["Variant", "The model must"], lines), *sections, scorers(), toolkit_table()]
    )


if __name__ == "__main__":
    PAGE.write_bytes(render().encode())
