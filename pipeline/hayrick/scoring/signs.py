"""Signs in a reply that are no score, but tell a person which scores to read."""

from typing import NamedTuple

from hayrick.scoring.columns import AnswerKey, Columns
from hayrick.scoring.reader.echoes import echo_length, has_undecoded_tokens, own_words
from hayrick.scoring.reader.marks import has_mark
from hayrick.scoring.reader.markup import plain_text
from hayrick.scoring.reader.matching import find_whole, flat_item, flatten
from hayrick.scoring.reader.normalizing import normalize
from hayrick.scoring.reader.reasoning import without_reasoning


class Signs(NamedTuple):
    """What is worth counting about a reply, beside its score."""

    marked: bool
    """Whether it marks its answer, as with `Answer:`."""
    echoed: bool
    """Whether it starts with a copy of the prompt, which was dropped."""
    undecoded: bool
    """Whether it is a tokenizer's pieces, joined without decoding."""


def signs_of(row: Columns, response: str) -> Signs:
    """What a reply to the row shows."""
    key = AnswerKey.from_row(row)
    return Signs(
        marked=has_mark(plain_text(own_words(key, response))),
        echoed=echo_length(key, response) > 0,
        undecoded=has_undecoded_tokens(without_reasoning(response)),
    )


def holds_gold(row: Columns, response: str) -> bool:
    """Whether every gold item, or an alias of it, stands whole somewhere in the reply, reasoning included.

    This is no score: a hedge holds the gold too. It is false for a row without gold items.
    """
    gold = AnswerKey.from_row(row).spellings
    text = flatten(normalize(response))
    return bool(gold) and all(any(find_whole(flat_item(each), text) for each in item) for item in gold)
