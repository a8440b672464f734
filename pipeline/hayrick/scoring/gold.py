"""Look for the gold anywhere in a reply, to point out zeros that a person should read."""

from hayrick.scoring.columns import AnswerKey, Columns
from hayrick.scoring.rules1.matching import find_whole, flat_item, flatten
from hayrick.scoring.rules1.normalizing import normalize


def holds_gold(row: Columns, response: str) -> bool:
    """Whether every gold item, or an alias of it, stands whole somewhere in the reply, reasoning included.

    This is no score: a hedge holds the gold too. It is false for a row without gold items.
    """
    gold = AnswerKey.from_row(row).spellings
    text = flatten(normalize(response))
    return bool(gold) and all(any(find_whole(flat_item(each), text) for each in item) for item in gold)
