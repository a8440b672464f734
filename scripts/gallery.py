"""Renew docs/reference/gallery.md, which shows a real row of each variant."""

import json
import tempfile
import textwrap
from pathlib import Path
from typing import Any

from hayrick.building.preview import preview_row
from hayrick.dataset.excerpt import excerpt
from hayrick.recipe import recipe_from_data
from hayrick.variants import all_variants

PAGE = Path(__file__).resolve().parents[1] / "docs/reference/gallery.md"
WIDTH = 110
MARGIN = 80
"""The characters of haystack that are kept on each side of a needle."""

OPENING = """\
# Gallery

Here is one real row of each [variant](variants.md), with default parameters unless others are named.
For reading, most of the haystack is left out, long lines are wrapped, and ⟦ ⟧ marks the needles.
`hayrick preview RECIPE` shows a row of your own recipe in the same way.

`make cards` writes this page. The facts for `facts` and the documents for `document_qa` are made up for it.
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


def section(variant: str, row: dict[str, Any]) -> str:
    summary = all_variants()[variant].summary
    for key, value in SETTINGS.get(variant, {}).items():
        summary += f" This row has `{key}: {value}`."
    return (
        f"## `{variant}`\n\n{summary}\n\n"
        f"{block(shortened(row))}\n\n"
        f"The prompt has {row['prompt_tokens']:,} tokens. Its answer, for the scorer `{row['scorer']}`:\n\n"
        f"{block(row['answer'])}\n"
    )


def render() -> str:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "needles.csv").write_text(NEEDLES, encoding="utf-8")
        (folder / "questions.json").write_text(question_file(), encoding="utf-8")
        sections = [section(variant, sample_row(variant, folder)) for variant in sorted(all_variants())]
    return "\n".join([OPENING, *sections])


if __name__ == "__main__":
    PAGE.write_bytes(render().encode())
