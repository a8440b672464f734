"""From a document as it was saved to the text that rows quote."""

import re
from collections import Counter

from hayrick.text.decoding import clean_prose
from hayrick.text.reading import Reading

_TOKEN = r"<(?:\|[A-Za-z0-9_]{1,40}\||｜[a-z▁]{1,40}｜|/?s|[be]os)>"
_TOKEN_ANYWHERE = re.compile(_TOKEN)
_TOKEN_ALONE = re.compile(rf"^(?:{_TOKEN})[ \t]*$", re.MULTILINE)

_GUTENBERG = re.compile("Project Gutenberg|PROJECT GUTENBERG")
_HEADER_END = re.compile(
    r"^(?:\*{3} ?START OF (?:THE |THIS )?(?:COPYRIGHTED )?PROJECT GUTENBERG[^*]{0,300}\*{3}"
    r"|\*END\* ?THE SMALL PRINT).*"
    # The volunteers' credit follows it.
    r"(?:\n\s*(?:Produced by|E-?text prepared by|This e-?(?:book|text) was produced by)(?:.+\n){1,12})?",
    re.MULTILINE | re.IGNORECASE | re.ASCII,
)
_LICENCE = re.compile(
    r"^(?:\*{3} ?)?END OF (?:THE |THIS )?(?:COPYRIGHTED )?PROJECT GUTENBERG"
    # To its last words or, in a file of several books, to the next header.
    r"(?s:.*?)(?:hear\s+about\s+new\s+eBooks\.|\Z"
    r"|(?=^\W?The Project Gutenberg e(?:Book|text) of|^\*{3} ?START OF|^\*END\* ?THE SMALL PRINT))",
    re.MULTILINE | re.IGNORECASE | re.ASCII,
)
_LONGEST_HEADER = 30_000

_LEADING_BLANK_LINES = re.compile(r"\A[ \t\f\n]*\n")
_LINE_OF_CODE = re.compile(
    r"[{}]$|\);?$|\):$|; *(//.*)?$| [-+:]?= "
    r"|^(def|class|import|from|return|function|#include|//|/\*|```)[ \w]"
    r"|^\W?[0-9]{4}-[0-9]{2}-[0-9]{2}|[0-9]{2}:[0-9]{2}:[0-9]{2}|</[a-z]+>|^\|.*\|$|^\\[a-z]+\{",
    re.ASCII,
)
_SAMPLE_CHARACTERS = 8000
_FEWEST_LINES = 5
_CODE_SHARE = 0.3


def clean(text: str, reading: Reading, dropped: Counter[str]) -> str:
    """A document as prose or as verbatim lines. What is taken out of it is counted in `dropped`."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if "Gutenberg" in text or "GUTENBERG" in text:
        text = _without_gutenberg(text, dropped)
    if reading.verbatim:
        text, breaks = _TOKEN_ALONE.subn("", text)
    else:
        text, breaks = _TOKEN_ANYWHERE.subn("\n\n", text)
    dropped["end-of-text token"] += breaks
    if reading.verbatim:
        return _LEADING_BLANK_LINES.sub("", text.rstrip(" \t\f\n"))
    return clean_prose(text)


def looks_like_code(text: str) -> bool:
    """Whether many of the first lines are those of a program, of markup or of a log."""
    lines = [line.strip()[:400] for line in text[:_SAMPLE_CHARACTERS].splitlines() if line.strip()]
    of_code = sum(1 for line in lines if _LINE_OF_CODE.search(line))
    return len(lines) >= _FEWEST_LINES and of_code >= _CODE_SHARE * len(lines)


def _without_gutenberg(text: str, dropped: Counter[str]) -> str:
    """The books alone, without the header before each and the licence after it."""
    text, licences = _LICENCE.subn("\n", text)
    dropped["Project Gutenberg licence"] += licences
    kept = []
    position = 0
    for end in _HEADER_END.finditer(text):
        mention = _GUTENBERG.search(text, max(position, end.start() - _LONGEST_HEADER), end.start())
        start = text.rfind("\n", 0, mention.start()) + 1 if mention else end.start()
        kept.append(text[position:start])
        position = end.end()
        dropped["Project Gutenberg header"] += 1
    return "\n".join([*kept, text[position:]])
