"""The scorer for answers from a small set of everyday words, which any further prose may also use."""

import re

from hayrick.scoring.columns import AnswerKey, Columns
from hayrick.scoring.registry import register_scorer
from hayrick.scoring.rules1.items import share_named
from hayrick.scoring.rules1.matching import find_whole, flat_item, flatten
from hayrick.scoring.rules1.normalizing import normalize
from hayrick.scoring.rules1.replies import answer_in

_MARKER = re.compile(r"\banswer(?: is\b|\W{0,3}:)")
_CONTINUATION = re.compile(r"<context>|<example>|\n\W{0,3}(?:question|context):")
_SENTENCE_END = re.compile(r"(?<![0-9])[.!?]\s|(?<=[0-9])[.!?]\s(?=[a-z]+ [a-z]+ [a-z])|\n[ \t]*\n")
_LIST_MARKER = re.compile(r"^[ \t]*[0-9]{1,2}[.)](?= \w)", re.MULTILINE)
_SECOND_GUESS = re.compile(
    r"\W*(?:or|and|also|maybe|perhaps|possibly|alternatively|actually|wait|otherwise"
    r"|(?:but )?\w+ (?:could|might|may) (?:also )?be)\b"
)
_CONCLUSION = re.compile(r"\W*(?:so|therefore|thus|hence)\b(?! far\b)(?!.*\bnot\b)")
# A bare answer on a line of its own needs no full stop before the prose that explains it.
_BARE_FIRST_LINE = re.compile(r"\A(\W*+\w++(?:, ?\w++)*+[* \t\r]*+)\n(?=[*(]*+\w++\W++\w++\W++\w++\W++\w)")
_IDIOM = re.compile(
    r"\b(?:no (?:idea|information|mention|way|clue|one|answer|evidence|longer|doubt|other|further|facts?)"
    r"|no (?:context|later|subsequent|indication|record)"
    r"|(?:there(?: is| are|['’]s)|ha(?:s|ve)|contains?|gives?|provides?|find|see) no(?= (?!objects?\b)\w)"
    r"|none of|nothing (?:else|more|in the)|(?:which|that|this|the|any) one|one of)\b"
    r"|(?<=\w)['’]s\b"  # Or "it's e,n" would hold the path "s e".
)
_SHORT_NOT = re.compile(r"n['’]t\b")
_BARE_WORDS = 3


@register_scorer("labels", "Share of the gold labels in the sentence that answers; 0 if it names a rival")
def score_labels(row: Columns, response: str) -> float:
    key = AnswerKey.from_row(row)
    question = flatten(normalize(key.question))
    spellings = [*(spelling for item in key.spellings for spelling in item), *key.rivals]
    labels = [label for label in map(flat_item, spellings) if not find_whole(label, question)]
    reply = _LIST_MARKER.sub("", answer_in(response, key))
    reply = _IDIOM.sub(" ", _SHORT_NOT.sub(" not", reply))
    # A base model that names no label goes on to ask itself further questions, and may answer those.
    reply = next((part for part in _CONTINUATION.split(reply) if part.strip()), "")
    marker = _MARKER.search(reply)
    answer = _answering(reply[marker.end() :] if marker else _closing_line(reply), labels)
    return share_named(key, answer or _answering(reply, labels))


def _closing_line(reply: str) -> str:
    """The last line, if it is a bare answer after lines of reasoning."""
    lines = [line for line in map(flatten, reply.splitlines()) if line]
    if len(lines) < 2 or len(lines[-1].split()) > _BARE_WORDS or _SECOND_GUESS.match(lines[-1]):
        return ""
    reasoned = lines[-2].endswith(".") and all(len(line.split()) > _BARE_WORDS for line in lines[:-1])
    return lines[-1] if reasoned else ""


def _answering(reply: str, labels: list[str]) -> str:
    """The first sentence with a label, and any later one that offers another. A conclusion starts afresh."""
    kept: list[str] = []
    for sentence in map(flatten, _SENTENCE_END.split(_BARE_FIRST_LINE.sub(r"\1\n\n", reply))):
        concludes = _CONCLUSION.match(sentence)
        if kept and not (concludes or _SECOND_GUESS.match(sentence) or len(sentence.split()) <= _BARE_WORDS):
            continue
        if any(find_whole(label, sentence) for label in labels):
            if concludes:
                kept.clear()
            kept.append(sentence)
    return ". ".join(kept)
