"""Where a reply's answer ends. A base model does not stop there: it goes on until its budget is spent."""

import re
from itertools import islice

from hayrick.scoring.columns import AnswerKey
from hayrick.scoring.rules1.matching import find_whole, flat_item, flatten
from hayrick.scoring.rules1.normalizing import final_answer

_NEW_PROMPT = re.compile(
    r"\n[ \t*]*+(?:#(?:question|context|вопрос|контекст|问题|上下文)|</?(?:context|example)>"
    r"|(?:question|q|context|key|вопрос|问题)\**:"
    r"|(?:what|where|who|why|how (?:many|do))\b(?! about\b)[^\n?]*+\?|[^\n]*?\btell me what\b)"
)
_MORE_HAYSTACK = re.compile(
    r"\n[ \t]*+(?:line \S+:|the \w+ of line |(?:one of )?the special magic |[^\n]*?\. remember it\.)"
)
_ECHOED_INSTRUCTION = re.compile(r"(?:if |если |如果)[^.,。\n]{1,60}+, ?(?:reply|напишите|请回复)\W{1,3}\w+")
_BARE_VALUE = re.compile(r"\W*+(?=[a-f-]*+[0-9])[0-9a-f-]++[^\w\n]*+\n")
_LAST_WORD = re.compile(r"[\w-]{1,64}\Z")
_MOST_CUTS_TRIED = 32
_REPEATED_LEAD = 12


def answer_in(response: str, key: AnswerKey) -> str:
    """The normalized reply, without its reasoning, an echoed instruction, or what it runs on into."""
    text = _ECHOED_INSTRUCTION.sub("", final_answer(response))
    if "\n" in text:
        text = _before_run_on(text, key)
    return _without_stump(text, key)


def _before_run_on(text: str, key: AnswerKey) -> str:
    if len(key.spellings) == 1 and (bare := _BARE_VALUE.match(text)):
        found = (pattern.search(text, bare.end() - 1) for pattern in (_NEW_PROMPT, _MORE_HAYSTACK))
        return text[: min((match.start() for match in found if match), default=len(text))]
    # A chat model may restate the question, or ask it for each item, before it answers.
    for match in islice(_NEW_PROMPT.finditer(text), _MOST_CUTS_TRIED):
        before = text[: match.start()]
        sums_up = "\n" in before.strip() and flatten(match[0]) == flat_item(key.question)
        if not sums_up and _is_complete(before, key):
            return before
    return text


def _is_complete(answer: str, key: AnswerKey) -> bool:
    """Whether it names as many candidates as were asked for, right or wrong."""
    text = flatten(answer)
    question = flat_item(key.question)
    named = 0
    for spellings in (*key.spellings, *([rival] for rival in key.rivals)):
        items = map(flat_item, spellings)
        if any(find_whole(item, text) and not find_whole(item, question) for item in items):
            named += 1
    return named >= len(key.spellings)


def _without_stump(text: str, key: AnswerKey) -> str:
    """A reply that repeats itself may be cut off inside the gold: "The key is 10175. The key is 101"."""
    if not text[-1:].isalnum() or not (stump := _LAST_WORD.search(text, max(len(text) - 64, 0))):
        return text
    gold = [flat_item(spellings[0]) for spellings in key.spellings]
    lead = text[max(stump.start() - _REPEATED_LEAD, 0) : stump.start()]
    repeats = any(item.startswith(stump[0]) and lead + item in text for item in gold)
    return text[: stump.start()] if repeats and stump[0] not in gold else text
