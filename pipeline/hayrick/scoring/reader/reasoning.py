"""Remove what a model wrote for itself: its reasoning, and the tokens that frame its turn."""

import re

from hayrick.scoring.lazy import regex

_NAME = (
    r"(?!end_)(?:[a-z]{1,12}[:_])?(?:think(?:ing)?|thoughts?|reason(?:ing)?|reflection|scratch_?pad|analysis)"
)
_OPENS = (
    rf"[<◁]{_NAME}[>▷]|\[think(?:ing)?\]",  # "[Reasoning]" may be a heading that is never closed.
    rf"<\|(?:(?:begin|start)_(?:of_)?)?{_NAME}(?:_start|_begin)?\|>",
    r"<\|channel\|?>\s?(?:analysis|commentary|thought)",  # gpt-oss and Gemma
    r"<\|inner_prefix\|>|<unused94>|<details type=\"reasoning\"",
    # gpt-oss from a server that drops special tokens: "analysisWe need ...assistantfinal42".
    r"\A\s*+(?:assistant)?(?-i:analysis(?=[A-Z]|(?s:.*)assistant ?final))",
    r"\A\s*+(?:here is my thought process:|here are my reasoning steps:)",  # Granite and Apriel
)
_CLOSES = (
    rf"[<\[◁]/{_NAME}[>\]▷]",
    rf"<\|(?:end_(?:of_)?{_NAME}|/{_NAME}|{_NAME}_end)\|>",
    r"<\|channel\|>\s?final(?:\s?<\|constrain\|>\w*+)?|<channel\|>|<\|content\|>",
    r"<\|inner_suffix\|>|<unused95>",
    r"assistantfinal|\[begin final response\]|\.\.\.done thinking\.",
)
# These are ordinary text unless reasoning is open.
_CLOSES_IF_OPEN = r"here is my response:|</details>|assistant final"
_MARK = regex(
    f"(?P<opens>{'|'.join(_OPENS)})|(?P<closes>{'|'.join(_CLOSES)})|{_CLOSES_IF_OPEN}", re.IGNORECASE
)
_END_TOKEN = regex(
    r"</s>|<(?:[a-z]{1,12}:)?eos>|<end_of_turn>|<turn\|>|\[\|endofturn\|\]|\[e~\[|\[end final response\]"
    r"|(?<=[\w.!?。])(?-i:Human:)"  # Where a base model's end token was dropped, and it went on.
    r"|\[end of text\]|<[|｜](?:im_end|eo[stm]\w{0,8}|return|user|end(?:[\w▁]{0,24}))[|｜]>",
    re.IGNORECASE,
)
_OTHER_TOKEN = regex(
    r"<\|(?:start|im_start|begin)\|>assistant"
    r"|<[|｜][\w▁]{1,32}[|｜]>|\A\s*+<s>|<pad>|</?response>"
)
# What is left of a turn's header when its special tokens are skipped.
_ROLE = regex(r"\A\s*+(?:[Aa]ssistant(?::|[ \t]*+\r?\n)|model\r?\n)")
_END_OF_BOX = "<|end_of_box|>"
_ANY_MARKING = regex(r"[<\[◁]|analysis|Human:|[Aa]ssistant|\A\s*+model|[Hh]ere (?:is|are) my|done thinking")


def without_reasoning(response: str) -> str:
    """The reply, with its case kept, less its reasoning, its special tokens and its outer white space.

    It is empty if the reasoning never ends.

    >>> without_reasoning("[THINK]Is it 17?[/THINK] It is 42.</s>")
    'It is 42.'
    """
    if not _ANY_MARKING.search(response):
        return response.strip()
    # What follows an end token belongs to another turn, unless nothing came before it.
    for turn in _turns(response):
        if answer := _ROLE.sub("", _OTHER_TOKEN.sub("", turn)).strip():
            return answer
    return ""


def is_only_reasoning(response: str) -> bool:
    """Whether the reply has reasoning in marks, and no answer outside them."""
    return not without_reasoning(response) and _MARK.search(response) is not None


def _turns(response: str) -> list[str]:
    """The text outside reasoning, cut at each end token."""
    kept: list[str] = []
    reasoning = False
    position = 0
    for mark in _MARK.finditer(response):
        if not reasoning:
            before = response[position : mark.start()]
            if mark["opens"]:
                kept.append(before)
                if _ends_a_turn(before):
                    return _cut("\n".join(kept))
            elif mark["closes"]:
                # The chat template wrote the opening mark, so all so far was reasoning.
                kept.clear()
            else:
                continue
        reasoning = bool(mark["opens"])
        position = mark.end()
    return [] if reasoning else _cut("\n".join([*kept, response[position:]]))


def _ends_a_turn(text: str) -> bool:
    answer, *later = _cut(text)
    return bool(later and _OTHER_TOKEN.sub("", answer).strip())


def _cut(text: str) -> list[str]:
    # GLM boxes its answer in tokens, and Llama closes a header with one; neither ends the turn.
    text = text.replace(_END_OF_BOX, "").replace("assistant<|end_header_id|>", "")
    return _END_TOKEN.split(text)
