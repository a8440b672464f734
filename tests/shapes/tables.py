"""The variants that draw on tables: Hayrick's own, or a user's file."""

import json
import re
from itertools import product
from pathlib import Path

from damage import appended, asked_needle, spliced
from hayrick.files import write_whole

NEEDLES = Path(__file__).with_name("files") / "needles.csv"
_MADE = Path(__file__).parents[2] / ".pytest_cache" / "questions"

_TOWNS = [
    start + end for start, end in product(("Ash", "Bram", "Cold", "Dun", "Elm"), ("by", "wick", "ford"))
]
_SIGHTS = ("mill", "bridge", "school", "harbour", "library", "market", "chapel", "tower", "garden", "inn")
_FILLER = "Visitors come from far away to see it, and most of them stay for lunch."


def _paragraphs():
    """For each sight of each made-up town: a title, sentences, a question and its answer."""
    for number, (town, sight) in enumerate(product(_TOWNS, _SIGHTS)):
        # Each year is the answer for two sights, so that padding has to be screened.
        year = str(1700 + number % 75)
        sentences = [f"The {sight} of {town} was built in {year}.", *[_FILLER] * (1 + number % 3)]
        yield town, sight, sentences, f"When was the {sight} of {town} built?", year


def squad():
    articles = {town: [] for town in _TOWNS}
    for town, _, sentences, question, year in _paragraphs():
        context = " ".join(sentences)
        answers = [{"text": text, "answer_start": context.index(text)} for text in (year, f"in {year}")]
        unanswerable = {"question": f"Who burnt it down in {town}?", "answers": [], "is_impossible": True}
        articles[town].append(
            {"context": context, "qas": [{"question": question, "answers": answers}, unanswerable]}
        )
    return {"data": [{"title": town, "paragraphs": paragraphs} for town, paragraphs in articles.items()]}


def hotpotqa():
    paragraphs = list(_paragraphs())
    records = []
    for first in range(0, len(paragraphs), 5):
        context = [
            [f"{town} {sight}", sentences] for town, sight, sentences, *_ in paragraphs[first : first + 5]
        ]
        (one, _), (other, _) = context[:2]
        records.append(
            {
                "question": f"When was the older of {one} and {other} built?",
                "answer": paragraphs[first][4],
                "supporting_facts": [[one, 0], [other, 0]],
                "context": context,
            }
        )
    return records


def _saved(name, content):
    path = _MADE / name
    if not path.exists() or path.read_text("utf-8") != json.dumps(content):
        write_whole(path, json.dumps(content))
    return str(path)


_FACTS = {"table": str(NEEDLES)}
_SQUAD = {"questions": _saved("squad.json", squad())}

SHAPES = {
    "aggregation": {
        "count": {"questions_per_context": 4, "lengths": [3000, "4k"]},
        "rank": {"ask": "rank", "questions_per_context": 4, "lengths": [3000, "4k"]},
        "count_shown": {"labels": "shown", "questions_per_context": 4, "lengths": [3000, "4k"]},
    },
    "association": {"direct": {"form": "direct"}, "distractor": {"form": "distractor"}},
    "facts": {
        "default": _FACTS,
        "distractors": _FACTS | {"distractors": 3},
        "absent": _FACTS | {"absent": 1, "distractors": 2},
    },
    "document_qa": {
        "default": _SQUAD | {"order": "file"},
        "two_hops": {"questions": _saved("hotpotqa.json", hotpotqa()), "layout": "lost_in_the_middle"},
    },
}
WITHOUT_NEEDLE = {"facts_absent": "facts_default"}


def one_more_record(row):
    return appended(row, row["input"][slice(*asked_needle(row))])


def note_among_the_records(row):
    _, end = asked_needle(row)
    return spliced(row, end, end, f"\nSome say {row['target'][0]} here.")


def second_person(row):
    return appended(row, row["input"][slice(*asked_needle(row))].replace(row["target"][0], "Walter"))


def document_twice(row):
    """Under the next number, so that it is not the numbering that gets the row rejected."""
    number = len(re.findall(r"Document \[?\d+", row["input"])) + 1
    document = row["input"][slice(*asked_needle(row))]
    return appended(row, re.sub(r"\d+", str(number), document, count=1))


DAMAGE = {
    "aggregation": {"rival": one_more_record, "leak": note_among_the_records},
    "association": {"rival": second_person},
    "document_qa": {"rival": document_twice},
}
