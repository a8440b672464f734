"""Dealing a file of questions out to the splits, so that no document stands in two of them."""

import json
from dataclasses import asdict, replace
from itertools import cycle

from hayrick.files import canonical_json
from hayrick.text.questions import Document, Question, QuestionFile

STRIPES = ("test", "train", "validation", "test", "train", "test", "train", "test", "train", "test")
"""Whose turn it is. Fixed whichever splits a recipe has, so that adding one leaves the others' text alone."""


def share_of_questions(stored: str, split: str) -> str:
    """One split's documents, and the questions about them, of a QuestionFile as JSON."""
    content = json.loads(stored)
    documents = [Document(**fields) for fields in content["documents"]]
    questions = [Question(**fields) for fields in content["questions"]]
    owners = _owners(documents, questions)
    own = [place for place, document in enumerate(documents) if owners[document.text] == split]
    renumbered = {place: number for number, place in enumerate(own)}
    kept = [
        replace(
            question,
            supporting=[renumbered[place] for place in question.supporting],
            related=[renumbered[place] for place in question.related if place in renumbered],
        )
        for question in questions
        if question.supporting and renumbered.keys() >= set(question.supporting)
    ]
    return canonical_json(asdict(QuestionFile(content["kind"], [documents[place] for place in own], kept)))


def _owners(documents: list[Document], questions: list[Question]) -> dict[str, str]:
    """The split of each document's text. The documents of one question go together, if they still can."""
    owners: dict[str, str] = {}
    turns = cycle(STRIPES)
    asked = [[documents[place].text for place in question.supporting] for question in questions]
    for texts in filter(None, [*asked, *([document.text] for document in documents)]):
        owner = next((owners[text] for text in texts if text in owners), None) or next(turns)
        for text in texts:
            owners.setdefault(text, owner)
    return owners
