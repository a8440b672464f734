"""What a row asks, as far as its columns other than `input` tell."""

from collections.abc import Iterator, Mapping
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from hayrick.scoring.columns import AnswerKey, Columns
from hayrick.scoring.lazy import regex
from hayrick.scoring.reader.cues import ARTICLES, FUNCTION_WORDS, NEUTRAL_WORDS, WORD
from hayrick.scoring.reader.matching import find_whole
from hayrick.scoring.reader.normalizing import normalize

_CAPITALIZED = regex(r"(?<=[\w,] )[^\W\d_a-z][^\W\d_A-Z]++(?: [A-ZА-Я][^\W\d_A-Z]++)*+")
_ASKS_FOR_OBJECT = regex(r"\b(?P<known>\w++) (?P<word>\w++) of\Z")
_ASKS_FOR_SUBJECT = regex(r"\b(?:is (?P<word>\w++) of|(?P<time>before|after)) (?P<known>\w++)\Z")
_SHORTEST_STEM = 3


class Relation(NamedTuple):
    """What "What is west of the hall?" asks about; "What is the hall west of?" asks for the object."""

    word: str
    known: str
    asks_for_object: bool


class Question:
    """The cues of one row. Each is worked out when first needed, as most replies need few."""

    def __init__(self, row: Columns, count: int | None = None) -> None:
        self.key = AnswerKey.from_row(row)
        self.count = count or len(self.key.spellings)
        """How many answers were asked for: by default, one for each gold item."""
        self.rivals = list(self.key.rivals)
        """The row's wrong candidates, and those that the reply itself shows."""
        self.text = normalize(self.key.question)
        self.asks_who = self.text.startswith(("who ", "whom ", "to whom "))
        prefix = row.get("answer_prefix")
        self._prefix = prefix if isinstance(prefix, str) else ""

    @cached_property
    def words(self) -> list[str]:
        """The question's words in order."""
        return list(_words_of(self.text))

    @cached_property
    def repeatable(self) -> str:
        """What a reply may repeat without offering it as an answer."""
        return normalize(self.key.repeatable_text())

    @cached_property
    def vocabulary(self) -> set[str]:
        """The words of the question and of the row's `answer_prefix`."""
        return set(WORD.findall(f"{self.repeatable}\n{normalize(self._prefix)}"))

    @cached_property
    def topic(self) -> list[str]:
        """The question's words in order, less those of grammar."""
        return [word for word in self.words if word not in FUNCTION_WORDS]

    @cached_property
    def names(self) -> list[str]:
        """The keys that are asked for: what `details` and the question both name, or its proper names."""
        shared = [value for value in _strings_in(self.key.details) if find_whole(value, self.text)]
        # A number among the details may be in the question by chance.
        lettered = [value for value in shared if not value.isdigit()]
        proper = [normalize(word) for word in _CAPITALIZED.findall(self.key.question) if word.istitle()]
        coded = [word for word in self.words if is_code(word)]
        return list(dict.fromkeys(lettered or shared or proper or coded))

    @cached_property
    def key_noun(self) -> str | None:
        """The word by which the question brings in a made-up key: "line", in "line 18"."""
        nouns = [noun for noun, key in pairwise(self.words) if key in self.names and is_code(key)]
        return next((noun for noun in nouns if noun not in NEUTRAL_WORDS), None)

    @cached_property
    def other_names(self) -> list[str]:
        """The keys that `details` lists and the question does not ask for."""
        tables = [value for value in self.key.details.values() if isinstance(value, Mapping)]
        names = [normalize(str(name)) for table in tables for name in table]
        asks_from_table = any(name in self.names for name in names)
        return [name for name in names if asks_from_table and not find_whole(name, self.text)]

    @cached_property
    def relation(self) -> Relation | None:
        """The relation with which the question ends, if it does."""
        if not any(word in self.text for word in (" of", " before ", " after ")):
            return None
        text = " ".join(word for word in self.words if word not in ARTICLES)
        if found := _ASKS_FOR_OBJECT.search(text):
            return Relation(found["word"], found["known"], asks_for_object=True)
        if found := _ASKS_FOR_SUBJECT.search(text):
            return Relation(found["word"] or found["time"], found["known"], asks_for_object=False)
        return None

    def is_named_in(self, text: str) -> bool:
        """Whether the text names a key that is asked for."""
        last_words = (name.rpartition(" ")[2] for name in self.names)
        return any(find_whole(word, text) or _inflected(word, text) for word in last_words)

    def is_new(self, word: str) -> bool:
        """Whether the word brings in something of which the question does not speak."""
        if word in NEUTRAL_WORDS or word in self.vocabulary:
            return False
        return word.removesuffix("s") not in self.vocabulary and f"{word}s" not in self.vocabulary


@lru_cache(maxsize=1024)  # Many rows ask the same question.
def _words_of(question: str) -> tuple[str, ...]:
    return tuple(WORD.findall(question))


def is_code(word: str) -> bool:
    """Whether the word looks like a made-up key: "wee-ritual", "a7", "18"."""
    return not word.isalpha()


def _inflected(name: str, text: str) -> bool:
    """Whether a name outside ASCII stands in the text with another ending, as Russian requires."""
    stem = name[:-1]
    return not name.isascii() and len(stem) >= _SHORTEST_STEM and stem in text


def _strings_in(details: Mapping[str, Any]) -> Iterator[str]:
    for value in details.values():
        for item in value if isinstance(value, list) else [value]:
            if isinstance(item, (str, int)):
                yield normalize(str(item))
