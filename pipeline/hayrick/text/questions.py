"""Files of questions about documents, in the formats of SQuAD and HotpotQA."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from hayrick.errors import HayrickError
from hayrick.text.tables import read_objects


@dataclass(frozen=True)
class Document:
    title: str
    text: str


@dataclass
class Question:
    """A question that has an answer. Documents go by their place in the file's list of them."""

    text: str
    answers: list[str]
    """The gold, and then the other accepted ones."""
    supporting: list[int]
    offset: int | None = None
    """Where the gold starts in the supporting document, if the file says so and is right."""
    related: list[int] = field(default_factory=list)
    """The distractors that HotpotQA gives it. In SQuAD, the documents of one title are related."""


@dataclass
class QuestionFile:
    kind: str
    """squad or hotpotqa."""
    documents: list[Document]
    questions: list[Question]


def read_questions(path: Path) -> QuestionFile:
    """The answerable questions of a file, in its order, and all of its documents.

    The original JSON files, and the Hub's Parquet and JSONL forms of them, give the same result.
    """
    records = read_objects(path)
    if not records:
        raise HayrickError(f"{path} is empty.")
    kind = "hotpotqa" if "supporting_facts" in records[0][1] else "squad"
    places: dict[Document, int] = {}
    questions = []
    for number, record in records:
        try:
            if kind == "hotpotqa":
                questions.append(_from_hotpotqa(record, places))
            else:
                questions += [_from_squad(row, places) for row in _squad_rows(record)]
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
            raise HayrickError(
                f"{path}, record {number}: {cause}. The file must have SQuAD's format (`data`, or `context`, "
                "`question` and `answers`) or HotpotQA's (`context`, `question`, `answer` and "
                "`supporting_facts`)."
            ) from error
    answerable = [question for question in questions if question.text and question.answers]
    if not answerable:
        raise HayrickError(f"{path} holds no question with an answer.")
    return QuestionFile(kind, list(places), answerable)


def _squad_rows(record: Mapping[str, Any]) -> Iterator[Mapping[str, Any]]:
    """One row for each question, as the Hub has them. A paragraph without any is a row too."""
    for article in record.get("data", [record]):
        if "paragraphs" not in article:
            yield article
            continue
        for paragraph in article["paragraphs"]:
            for entry in paragraph["qas"] or [{"question": "", "answers": []}]:
                yield {"title": article.get("title"), "context": paragraph["context"], **entry}


def _from_squad(row: Mapping[str, Any], places: dict[Document, int]) -> Question:
    context = row["context"]
    document = Document(_clean(row.get("title") or "").replace("_", " "), _clean(context))
    answers = row["answers"]
    if isinstance(answers, Mapping):
        texts = answers["text"]
        starts = answers.get("answer_start") or []
    else:
        texts = [answer["text"] for answer in answers]
        starts = [answer["answer_start"] for answer in answers if "answer_start" in answer]
    question = Question(_clean(row["question"]), _answers(texts), [places.setdefault(document, len(places))])
    if question.answers and starts:
        # Cleaning moves the text. The mark keeps the space before the answer.
        offset = len(_clean(context[: starts[0]] + "x")) - 1
        if document.text.startswith(question.answers[0], offset):
            question.offset = offset
    return question


def _from_hotpotqa(record: Mapping[str, Any], places: dict[Document, int]) -> Question:
    context = record["context"]
    if isinstance(context, Mapping):
        context = zip(context["title"], context["sentences"], strict=True)
    facts = record["supporting_facts"]
    needed = set(facts["title"] if isinstance(facts, Mapping) else (title for title, _ in facts))
    question = Question(_clean(record["question"]), _answers([record["answer"]]), [])
    for title, sentences in context:
        place = places.setdefault(Document(_clean(title), _clean(" ".join(sentences))), len(places))
        if title in needed:
            needed.remove(title)
            question.supporting.append(place)
        elif place not in question.supporting + question.related:
            question.related.append(place)
    if needed:  # As in the "fullwiki" files, whose documents were retrieved.
        question.supporting.clear()
    return question


def _answers(texts: Sequence[object]) -> list[str]:
    return list(dict.fromkeys(filter(None, map(_clean, texts))))


def _clean(text: object) -> str:
    """The text on one line, with single spaces."""
    if not isinstance(text, str):
        raise TypeError(f"{str(text)[:40]} stands where a text should")
    return " ".join(text.replace("\ufeff", "").split())
