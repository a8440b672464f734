"""A question file for `document_qa`, made from the State of the Union messages."""

import json
from pathlib import Path
from typing import Any

from hayrick.text.built_in import built_in_documents
from hayrick.text.corpus import PARAGRAPH_BREAK

_CHARACTERS = range(400, 1400)  # About as long as SQuAD's paragraphs.


def write_questions(path: Path) -> None:
    """Write a file in SQuAD's format, with one question for each paragraph."""
    articles = []
    for number, message in enumerate(built_in_documents()):
        paragraphs = [text for text in message.split(PARAGRAPH_BREAK) if len(text) in _CHARACTERS]
        articles.append({"title": f"Message {number}", "paragraphs": list(map(_with_question, paragraphs))})
    path.write_text(json.dumps({"data": articles}), encoding="utf-8")


def _with_question(paragraph: str) -> dict[str, Any]:
    words = paragraph.split()
    opening = " ".join(words[:20])
    answer = {"text": " ".join(words[20:23]), "answer_start": len(opening) + 1}
    question = {"question": f"Which three words follow: {opening}?", "answers": [answer]}
    return {"context": " ".join(words), "qas": [question]}
