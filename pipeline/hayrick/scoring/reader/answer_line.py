"""Cut a reply down to its answer line, so that neither its working nor its closing remarks count."""

import re
from typing import NamedTuple

from hayrick.scoring.lazy import regex
from hayrick.scoring.reader import cues
from hayrick.scoring.reader.marks import LABEL, are_adjacent
from hayrick.scoring.reader.markup import BOX
from hayrick.scoring.reader.numerals import Mention
from hayrick.scoring.reader.question import Question

_LINE = regex(r"[^\n]++")
_OPENING_MARK = regex(
    rf"[^\w\n]{{0,8}}+(?P<label>(?:(?:my|the|correct|corrected|revised|updated) )?{LABEL})"
    r"(?:[是为]? ?[:】]|\s*+\Z)"
)
_RESTATED_REQUEST = regex(rf"[\"'«“]{LABEL}: ?[\"'»”]")
_RESTATED_FORM = regex(r"\W*+(?:<[^\d<>]*+>[^<\w]*+)++|\W*+(?:node|вершина|节点)1\b.*+")
_FINAL_MARK = regex(rf"{BOX}|\bfinal answer\b")
_SENTENCE_START = regex(r"(?<=[.!?。\n])")
_CANDIDATE = "\ue000"
_QUESTION_LABEL = regex(
    r"\W{0,3}(?:question|q|problem|exercise|example|operation|user|human|вопрос|问题)"
    rf" ?[0-9{_CANDIDATE} ]{{0,3}}(?:[:>]|\Z)"
)
_HEADED = regex(r"\W*+(\w++):")  # "Note: ..."
_FEW_WORDS = 2
# In characters: how much of the question a further one shares, after a bare answer and after any other.
_FIRST_WORD = 5
_FIRST_WORDS = 15


class _Line(NamedTuple):
    start: int
    end: int
    words: str
    """The line, with a sign in the place of each candidate."""
    mark: re.Match[str] | None

    @property
    def said(self) -> str:
        """What follows the mark."""
        return self.words[self.mark.end() :] if self.mark else self.words


def answer_part(text: str, mentions: list[Mention], question: Question) -> str:
    """The last line that opens with a mark, and what belongs to it. Without such a line, all the text."""
    lines = _lines(text, mentions)
    if not any(line.mark for line in lines):
        if not _opens_with_answer(lines, text, question):
            return text
        return _joined(_without_remarks(lines, question), text)
    lines = _before_next_question(_without_request(lines, text), text, question)
    marked = [number for number, line in enumerate(lines) if line.mark]
    if marked and marked[-1] == len(lines) - 1 and not lines[-1].said.strip():
        marked.pop()  # The reply was cut off there.
    if marked:
        last = marked.pop()
        first = last
        while marked and _are_one_answer(lines[marked[-1]], lines[first], text):
            first = marked.pop()
        lines = lines[first:last] + _without_remarks(lines[last:], question)
    return _joined(lines, text)


def _lines(text: str, mentions: list[Mention]) -> list[_Line]:
    """The lines that are not blank. A candidate that spans several makes them one."""
    blotted = list(text)
    for start, end, _ in mentions:
        blotted[start:end] = _CANDIDATE.ljust(end - start)
    found = (line for line in _LINE.finditer("".join(blotted)) if line[0].strip())
    return [_Line(*line.span(), line[0], _OPENING_MARK.match(line[0])) for line in found]


def _joined(lines: list[_Line], text: str) -> str:
    with_gaps = (text[line.start : line.end] + "\n" * text.startswith("\n\n", line.end) for line in lines)
    return "\n".join(with_gaps).strip()


def _opens_with_answer(lines: list[_Line], text: str, question: Question) -> bool:
    """Whether the first line completes an answer line that the prompt began, and nothing later concludes."""
    if not lines or not text.startswith("\n\n", lines[0].end):
        return False
    opening = lines[0]
    if opening.words.count(_CANDIDATE) != question.count or not _is_only_an_answer(opening, question):
        return False
    sentences = _SENTENCE_START.split(text[opening.end :])
    turns = (cues.ANSWER, cues.FINAL_ANSWER, cues.CONCLUSION, cues.CORRECTION, cues.HEDGE)
    return not any(cue.search(sentence) for sentence in sentences for cue in turns)


def _is_only_an_answer(line: _Line, question: Question) -> bool:
    """Whether the line's first sentence has candidates, and no other words than their keys."""
    sentence = line.words.partition(".")[0]
    words = set(cues.WORD.findall(sentence))
    return _CANDIDATE in sentence and words <= question.vocabulary - cues.FUNCTION_WORDS


def _without_request(lines: list[_Line], text: str) -> list[_Line]:
    """The lines but those that repeat the request for an answer line, or the form that it shows."""
    lines = [line for line in lines if line.mark or not _RESTATED_REQUEST.search(line.words)]
    kept = [line for line in lines if not _is_form(line, text)]
    return kept if any(line.mark for line in kept) else lines


def _is_form(line: _Line, text: str) -> bool:
    if line.mark is None:
        return False
    said = text[line.start + line.mark.end() : line.end]
    is_guess = _CANDIDATE in line.said and "<" in said
    return not is_guess and _RESTATED_FORM.fullmatch(said) is not None


def _before_next_question(lines: list[_Line], text: str, question: Question) -> list[_Line]:
    """A base model answers at once, and may go on to ask and to answer further questions."""
    opening = lines[0]
    has_answered = _CANDIDATE in opening.words and not _QUESTION_LABEL.match(opening.words)
    # A chat model too may put a question to itself, but not after a bare answer.
    is_bare = _is_only_an_answer(opening, question)
    first_words = question.text[: _FIRST_WORD if is_bare else max(len(question.text) // 2, _FIRST_WORDS)]
    asking_since = None
    for number, line in enumerate(lines):
        if is_bare and has_answered and _QUESTION_LABEL.match(line.words):
            return lines[:number]
        if line.mark and has_answered and asking_since:
            # Under lines of working, the row's own question may head the answer.
            is_heading = asking_since > 1 and question.text and question.text in lines[asking_since].words
            if not is_heading:
                return lines[:asking_since]
        has_answered |= bool(line.mark) and _CANDIDATE in line.said
        asks_alike = first_words and text.startswith(first_words, line.start)
        asks = asks_alike or ((is_bare or asking_since) and cues.ASKS.match(line.words))
        is_headed = asking_since and lines[number - 1].words.rstrip().endswith(":")
        asking_since = (
            (asking_since or number) if asks or is_headed or _QUESTION_LABEL.match(line.words) else None
        )
    return lines


def _are_one_answer(earlier: _Line, later: _Line, text: str) -> bool:
    """Like marks that follow one another are the parts of one answer, or rival guesses."""
    labels = {line.mark["label"] for line in (earlier, later) if line.mark}
    return len(labels) == 1 and are_adjacent(text[earlier.start : later.start])


def _without_remarks(lines: list[_Line], question: Question) -> list[_Line]:
    """The lines from a mark to the end of its answer, unless what follows takes that answer back."""
    length = _length_of_answer(lines, question)
    while length < len(lines) and _goes_on(lines[length - 1], lines[length], question):
        length += 1
    remarks = "\n".join(line.words for line in lines[length:])
    openings = (cues.LEAD_IN.sub("", sentence) for sentence in _SENTENCE_START.split(remarks))
    doubts = any(cues.CORRECTION.match(each) or cues.HEDGE.match(each) for each in openings)
    return lines if doubts or _FINAL_MARK.search(remarks) else lines[:length]


def _length_of_answer(lines: list[_Line], question: Question) -> int:
    """How many lines it takes to give as many candidates as were asked for, or to decline."""
    said = lines[0].said.strip()
    is_brief = 0 < len(cues.WORD.findall(said)) <= _FEW_WORDS and not said.endswith(":")
    if (is_brief and question.count == 1) or (_CANDIDATE not in said and cues.REFUSAL.search(said)):
        return 1
    named = 0
    for length, line in enumerate(lines, 1):
        named += line.said.count(_CANDIDATE)
        if named >= question.count:
            # Where the mark only heads some prose, that may be working.
            return length if length == 1 or _is_bare(line, question) else len(lines)
    return len(lines)


def _goes_on(above: _Line, line: _Line, question: Question) -> bool:
    """Whether a line is a further entry of a list, or a further sentence of an answer in prose."""
    if line.words.rstrip().endswith(":"):
        return False
    is_next_line = line.start == above.end + 1
    if (heading := _HEADED.match(line.words)) and heading[1] not in question.vocabulary:
        return is_next_line and _is_bare(line, question)
    return _is_bare(line, question) or (is_next_line and not _is_bare(above, question))


def _is_bare(line: _Line, question: Question) -> bool:
    words = cues.WORD.findall(line.said)
    return sum(word not in question.vocabulary for word in words) <= _FEW_WORDS
