"""Finding the part of a reply that states its answer, for the scorers of this package."""

import re

_MARK = re.compile(
    r"\b(?:final answer|answer(?=[*_ ]{0,3}(?::|is\b))|correction(?=[*_ ]{0,3}:))[*_ ]{0,3}(?:is\b)?:?"
    r"|^#{1,6} answer\b|\\boxed\b|<answer>",
    re.IGNORECASE | re.MULTILINE,
)
_ENDS_IN_OR = re.compile(r"\b(?:or|alternatively)[\W_]{0,9}\Z", re.IGNORECASE)
_LATEX = re.compile(r"\\(?:text\w{0,4}|math\w{2,3}|left|right|quad)\b|\\[,;! ]|~")
_DECORATION = re.compile(r"[*_`\"“”$\\]")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s|\n")
_ASIDE = re.compile(
    r"\((?:not|previously|was|replac|overwr|after|earlier|later|via|through|the |who|from)[^()]{0,200}\)"
    r"|[,;–—-] ?(?:and |but )?(?:not|previously|replacing|which|who|via|through|having|reached)\b.*"
    r"|\b(?:because|since)\b.*",
    re.IGNORECASE,
)
_DOUBT = re.compile(r"\b(?:or|either|not|neither|never)\b|n['’]t\b|\w ?/ ?\w", re.IGNORECASE)
_SECOND_THOUGHT = re.compile(
    r"\W{0,9}(?:or\b|alternatively|it (?:could|might|may) (?:also )?be)", re.IGNORECASE
)


def after_marks(reply: str) -> list[str]:
    """What follows each `Final Answer`, `Answer:`, `\\boxed` or the like, from the last to the first."""
    return _MARK.split(reply)[:0:-1]


def offers_a_choice(reply: str) -> bool:
    """Whether the last marked answer is joined to the one before it by "or"."""
    marked = after_marks(reply)
    return len(marked) > 1 and bool(_ENDS_IN_OR.search(marked[1][-40:]))


def plain(text: str) -> str:
    """The text without the marks of Markdown and LaTeX, or quotation marks."""
    return _DECORATION.sub("", _LATEX.sub(" ", text))


def sentences(text: str) -> list[str]:
    """The sentences and lines that hold a word. One that adds an alternative is joined to the one before."""
    found: list[list[str]] = []
    for sentence in _SENTENCE_END.split(text):
        if found and _SECOND_THOUGHT.match(sentence):
            found[-1] += ["or", sentence]
        elif any(map(str.isalnum, sentence)):
            found.append([sentence])
    return [" ".join(parts) for parts in found]


def without_asides(sentence: str) -> str:
    """The sentence without remarks that offer no answer, such as ", not X" or "(previously X)"."""
    return _ASIDE.sub(" ", sentence)


def is_doubtful(sentence: str) -> bool:
    """Whether it denies something, or leaves a choice open."""
    return bool(_DOUBT.search(sentence))


def whole(phrase: str) -> re.Pattern[str]:
    """A pattern for the phrase as whole words, in any case and with any spacing."""
    words = "[ -]{1,3}".join(map(re.escape, phrase.split()))
    return re.compile(rf"\b{words}\b", re.IGNORECASE)
