"""Reads the text format of bAbI v1.2."""

import re

from hayrick.errors import RecipeError
from hayrick.variants.babi.story import Story

MAX_STORY_LINES = 1000
"""Each question holds all statements before it, so memory grows with the square of a story's length."""

_ID = re.compile("[0-9]{1,9}")
_DIRECTIONS = frozenset("nsew")


class _Malformed(Exception):
    """What is wrong with one line."""


class _OpenStory:
    """The lines since the last id 1."""

    def __init__(self) -> None:
        self.last_id = 0
        self.facts: tuple[str, ...] = ()
        self.positions: dict[int, int] = {}

    def read(self, line_id: int, body: str) -> Story | None:
        if line_id != self.last_id + 1:
            expected = f"{self.last_id + 1} or 1" if self.last_id else "1"
            raise _Malformed(f"the id is {line_id}, but should be {expected}")
        if line_id > MAX_STORY_LINES:
            raise _Malformed(f"the story is longer than the limit of {MAX_STORY_LINES} lines")
        if not body:
            raise _Malformed("nothing follows the id")
        self.last_id = line_id
        if "\t" in body or "?" in body:
            return self._read_question(body)
        self.positions[line_id] = len(self.facts)
        self.facts += (body,)
        return None

    def _read_question(self, body: str) -> Story:
        question, *fields = body.split("\t")
        if not question.endswith("?") and fields:
            raise _Malformed("the text before the tab is not a question: it should end with '?'")
        if not fields or not fields[0]:
            raise _Malformed("the question should be followed by a tab and its answer")
        if len(fields) != 2:
            raise _Malformed("the answer should be followed by one tab and the supporting ids")
        if not self.facts:
            raise _Malformed("the question has no statements before it")
        answer, support = fields
        return Story(self.facts, question, _items(answer), frozenset(map(self._position, support.split())))

    def _position(self, support_id: str) -> int:
        if not _ID.fullmatch(support_id) or int(support_id) not in self.positions:
            raise _Malformed(f"the supporting id {support_id[:20]!r} is not that of an earlier statement")
        return self.positions[int(support_id)]


def read_stories(text: str, name: str) -> tuple[Story, ...]:
    """One Story for each question, in order and with repeats. `name` stands for the file in errors."""
    stories = []
    current = _OpenStory()
    last_line = 1
    for number, line in enumerate(re.split(r"\r\n|\r|\n", text.removeprefix("\ufeff")), 1):
        if not line.strip():
            continue
        last_line = number
        line_id, *body = line.strip().split(maxsplit=1)
        try:
            if not _ID.fullmatch(line_id):
                raise _Malformed("the line should start with an id and a space")
            if int(line_id) == 1:
                current = _OpenStory()
            story = current.read(int(line_id), _plain_spaces("".join(body)))
        except _Malformed as cause:
            raise RecipeError(f"{name}:{number}: {cause}") from None
        if story:
            stories.append(story)
    if not stories:
        raise RecipeError(
            f"{name}:{last_line}: the file {'has no question' if current.facts else 'is empty'}"
        )
    return tuple(stories)


def _plain_spaces(body: str) -> str:
    return "\t".join(" ".join(field.split()) for field in body.split("\t"))


def _items(answer: str) -> tuple[str, ...]:
    items = tuple(item.strip() for item in answer.split(","))
    if not all(items):
        raise _Malformed("the answer has an empty item")
    return (",".join(items),) if _DIRECTIONS.issuperset(items) else items
