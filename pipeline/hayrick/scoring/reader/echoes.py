"""Remove a copy of the prompt from a reply, as one gets from decoding a whole generated sequence.

Scoring has no prompt at hand. It knows a copy by the prompt's first and last words, and by its size.
"""

from hayrick.scoring.columns import AnswerKey
from hayrick.scoring.lazy import regex
from hayrick.scoring.reader.marks import has_mark
from hayrick.scoring.reader.reasoning import without_reasoning

_CHAT_TEMPLATE = 2000  # The most characters that stand before the copy, with a system prompt.
_SPEAKER = 16  # Room for "User: ".
_LEAST_SHARE = 0.9  # Decoding may lose some of the prompt's white space.
_SURELY_A_PROMPT = 1000  # Without its first words, only so much text shows a copy.
_SHORTEST_EXCERPT = 150
_TOKEN_SPACE = regex(r"[Ġ▁]\w")
_TOKEN_MARKS = str.maketrans({"Ġ": " ", "▁": " ", "Ċ": "\n"})


def own_words(key: AnswerKey, response: str) -> str:
    """The reply, with its case kept, less any copy of the prompt and less its reasoning."""
    reply = without_reasoning(response[echo_length(key, response) :])
    return reply.translate(_TOKEN_MARKS).strip() if has_undecoded_tokens(reply) else reply


def has_undecoded_tokens(reply: str) -> bool:
    """Whether a tokenizer's pieces were joined and not decoded, as in `TheĠpassĠkey`."""
    return " " not in reply.strip() and _TOKEN_SPACE.search(reply) is not None


def echo_length(key: AnswerKey, response: str) -> int:
    """How many characters at the start of a reply are a copy of the prompt."""
    opening = str(key.details.get("opening", ""))
    ending = str(key.details.get("ending", key.question))
    if ending and _may_be_whole_copy(key, response, opening):
        earliest = int(_LEAST_SHARE * key.context_end) - len(ending)
        if (found := response.find(ending, max(earliest, 0))) >= 0:
            return found + len(ending)
    is_cut_off_copy = bool(opening) and opening in response[: len(opening) + _SPEAKER]
    return len(response) if is_cut_off_copy or _is_last_part(key, response, ending) else 0


def _may_be_whole_copy(key: AnswerKey, response: str, opening: str) -> bool:
    if opening:
        return opening in response[:_CHAT_TEMPLATE]
    return key.context_end >= _SURELY_A_PROMPT


def _is_last_part(key: AnswerKey, response: str, ending: str) -> bool:
    """Whether a long reply leads up to the prompt's last words, and no further."""
    shortest = min(_SHORTEST_EXCERPT, key.context_end or _SHORTEST_EXCERPT)
    ends_there = bool(ending) and response.rstrip().endswith(ending)
    # A model that repeats the question and its answer may be cut off anywhere.
    is_copy = ends_there and len(response) > shortest and response.count(ending) == 1
    return is_copy and not has_mark(response[:_SPEAKER])
