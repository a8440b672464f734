"""Scorers for a question with one short answer: a name, a phrase or a count.

A reply may explain itself and mention other candidates on the way. What counts is the sentence that answers.
"""

import re
from collections.abc import Callable, Iterator

from hayrick.scoring.columns import AnswerKey, Columns
from hayrick.scoring.registry import register_scorer
from hayrick.scoring.rules1.matching import Span, find_whole, flat_item, flatten, outermost
from hayrick.scoring.rules1.normalizing import normalize
from hayrick.scoring.rules2.reasoning import without_reasoning

Reader = Callable[[str], set[str]]
"""Gives the candidates that a sentence offers."""

_LONGEST_UNMARKED_BYTES = 1500
_FEWEST_IN_A_LIST = 4
_SHORT_WORDS = 4
_SOMETHING_ELSE = ""

_LATEX_TEXT = re.compile(r"\\(?:text|textbf|mathrm|mathbf)\{([^{}]*)\}")
_BOX = re.compile(r"\\boxed\{([^{}]*)\}|<answer>([^<]*)</answer>")
_MARKER = re.compile(r"(?:\banswer|\bответ|答案)(?: ?:| is\b:?|是:?)|^#* ?(?:final )?answer$", re.MULTILINE)
_RUN_ON = re.compile(r"\n(?:(?:question|q|вопрос|问题):|<context>)")
_LIST_MARKER = re.compile(r"^(?:[0-9]+[.)]|[-•#>]+) (?=\S)", re.MULTILINE)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s|(?<=。)|\n")
_CONCLUSION = re.compile(r"\W*(?:so|therefore|thus|hence|in total|total|correction|итак|因此|所以)\b")
_SECOND_GUESS = re.compile(
    r"\W*(?:or|maybe|perhaps|possibly|alternatively|otherwise|или|或)\b"
    r"|.*\b(?:could|might|may) also be\b"
)
_CORRECTION = re.compile(r"\W*(?:on reflection|on second thoughts?|actually|wait|no,|correction)\b")
_DENIAL = re.compile(r"(?:\bnot|n['’]t|\bthan|\bunlike|\binstead of|\bfollowed by|\bне) (?:in |the )*\Z")
_OR_BEFORE = re.compile(r"(?:\bor |\bили |或者?)(?:maybe |perhaps |possibly )?(?:the )?\W?\Z")
_OR_AFTER = re.compile(r"\W{0,3}(?:or\b(?! so\b)|или\b|或)")
_CITATION = re.compile(r"\b(?:documents?|документ\w*) ?\[?[0-9]+\]?")
_REFUSAL = re.compile(
    r"\b(?:(?:does|do|did)(?: not|n['’]t) (?:say|state|mention|specify|contain|know)"
    r"|can(?:not|['’]t) (?:be )?(?:determine|tell|find|answer)|(?:no|not enough) information)"
)
_REMARK = re.compile(
    r" \((?!or\b|maybe\b|possibly\b|perhaps\b)[^() ]+(?: [^() ]+){2,}\)"
    r"|[ ,](?:because|since|whereas|while)\b.*|,as\b.*"
)
_ARTICLE = re.compile(r"\A(?:the|an?) ")
_MODAL_MAY = re.compile(r"\bmay(?= (?:be|have|not|also|vary|differ)\b)")
_LONG_WORD = re.compile(r"[^\W\d]{4,}")
_WORD = re.compile(r"\w+")
_NUMBER = re.compile(r"(?<![\w.])[0-9]+(?:\.[0-9]+)?(?!\w)")
_INEXACT = re.compile(r"\b(?:not|at least|at most|than|up to|over|under) [0-9]")
_WHOLE_LIST = re.compile(r"\b(?:of|among|through|all)(?: the| these)? [0-9]+")
_NUMBER_WORDS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen twenty"
)
_DIGITS_OF = {word: str(number) for number, word in enumerate(_NUMBER_WORDS.split())} | {"none": "0"}


@register_scorer(
    "one_answer", "1 if the reply settles on the gold alone; 0 for a hedge, a rival or a copy of the prompt"
)
def score_one_answer(row: Columns, response: str) -> float:
    key = AnswerKey.from_row(row)
    gold = flat_item(key.spellings[0][0])
    meanings = {form: rival for rival in map(flat_item, key.rivals) for form in _forms(rival)}
    meanings |= {form: gold for spelling in key.spellings[0] for form in _forms(flat_item(spelling))}
    gold_forms = [form for form in meanings if meanings[form] == gold]
    # A gold may itself look like a hedge, a list or a marker.
    if flatten(normalize(without_reasoning(response))).removesuffix(".") in gold_forms:
        return 1.0
    reply = _own_words(response, key)
    if _copies_the_prompt(reply, key, gold_forms):
        return 0.0

    def offered(sentence: str) -> set[str]:
        return _yes_or_no(sentence) if gold in ("yes", "no") else _named(sentence, meanings)

    marked = _marked(reply)
    sentences = _sentences(reply if marked is None else marked, key, list(meanings))
    if marked is not None:
        return float(_with_second_guesses(sentences, offered) == {gold} and not _is_a_list(sentences, gold))
    if len(reply.encode()) > _LONGEST_UNMARKED_BYTES + key.details.get("quotable", 0):
        # So much text holds many a candidate by chance. Only a stated conclusion counts.
        return float(_concluded(sentences, offered) == {gold})
    return float(_settled(sentences, offered, key) == {gold} and not _is_a_list(sentences, gold))


@register_scorer("one_count", "1 if the reply settles on exactly the gold count; 0 for a range or a hedge")
def score_one_count(row: Columns, response: str) -> float:
    key = AnswerKey.from_row(row)
    gold = key.spellings[0][0]
    reply = _own_words(response, key)
    if _opens_as_the_prompt(reply, key):
        return 0.0
    asked_about = set(_NUMBER.findall(key.question)) - {gold}

    def offered(sentence: str) -> set[str]:
        result = _WHOLE_LIST.sub("", sentence.rpartition("=")[2])
        numbers = set(_NUMBER.findall(result)) - asked_about
        if not numbers:
            words = _WORD.findall(result.replace("no records", "none"))
            numbers = {_DIGITS_OF[word] for word in words if word in _DIGITS_OF}
        return numbers | {_SOMETHING_ELSE} if _INEXACT.search(result) else numbers

    marked = _marked(reply)
    if marked is not None:
        return float(_with_second_guesses(_sentences(marked, key, []), offered) == {gold})
    return float(_settled(_sentences(reply, key, []), offered, key) == {gold})


def _own_words(response: str, key: AnswerKey) -> str:
    """The normalized reply, without its reasoning, its markup, or a further question that it runs on into."""
    text = _LATEX_TEXT.sub(r"\1", normalize(without_reasoning(response)).replace("{,}", ","))
    text = "\n".join(filter(None, map(flatten, text.splitlines())))
    question = flat_item(key.question)
    for run_on in _RUN_ON.finditer(text):
        if not question or not text.startswith(question, run_on.end() + 1):
            return text[: run_on.start()]
    return text


def _opens_as_the_prompt(reply: str, key: AnswerKey) -> bool:
    opening = flat_item(str(key.details.get("opening", "")))
    return bool(opening) and reply.replace("\n", " ").startswith(opening)


def _copies_the_prompt(reply: str, key: AnswerKey, gold_forms: list[str]) -> bool:
    """Whether the reply opens as the prompt does, or leads from the gold to the question and no further."""
    if _opens_as_the_prompt(reply, key):
        return True
    question = flat_item(key.question)
    if not question or question not in reply:
        return False
    return not any(find_whole(form, reply.partition(question)[2]) for form in gold_forms)


def _marked(reply: str) -> str | None:
    """What the reply calls its answer, if it calls anything so. A later answer corrects an earlier one."""
    boxes = list(_BOX.finditer(reply))
    markers = [marker for marker in _MARKER.finditer(reply) if _WORD.search(reply, marker.end())]
    if boxes and (not markers or boxes[-1].start() >= markers[-1].end()):
        # Boxes on one line are offered together.
        line = reply.rfind("\n", 0, boxes[-1].start())
        return " or ".join(box[1] or box[2] or "" for box in boxes if box.start() > line)
    return reply[markers[-1].end() :] if markers else None


def _sentences(text: str, key: AnswerKey, kept_whole: list[str]) -> list[str]:
    """The sentences, without the question. A candidate such as "J. S. Bach" is not cut."""
    if question := flat_item(key.question):
        text = text.replace(question, "\n")
    text = _LIST_MARKER.sub("", text)
    uncut = {place for form in kept_whole for span in find_whole(form, text) for place in range(*span)}
    sentences = []
    start = 0
    for end in _SENTENCE_END.finditer(text):
        if end.start() not in uncut:
            sentences.append(text[start : end.start()].strip())
            start = end.end()
    return [sentence for sentence in (*sentences, text[start:].strip()) if _WORD.search(sentence)]


def _forms(item: str) -> set[str]:
    """An item, and the same without its article and the punctuation at its ends."""
    return {item, item.removesuffix("."), _ARTICLE.sub("", item.strip(" .,;:!?\"'«»“”‘’()。、《》"))} - {""}


def _named(sentence: str, meanings: dict[str, str]) -> set[str]:
    """The candidates that a sentence names and does not deny. What follows or precedes "or" is one more."""
    if not any(_CITATION.search(form) for form in meanings):
        sentence = _CITATION.sub("document", sentence)
    if "may" in meanings:
        sentence = _MODAL_MAY.sub("might", sentence)
    found: dict[Span, str] = {
        span: meaning for form, meaning in meanings.items() for span in find_whole(form, sentence)
    }
    spans = [span for span in outermost(list(found)) if not _DENIAL.search(_just_before(sentence, span))]
    offered = {found[span] for span in spans}
    if len(spans) == 1:
        (span,) = spans
        if _OR_BEFORE.search(_just_before(sentence, span)) or _OR_AFTER.match(sentence, span[1]):
            offered.add(_SOMETHING_ELSE)
    return offered


def _just_before(sentence: str, span: Span) -> str:
    return sentence[max(span[0] - 30, 0) : span[0]]


def _yes_or_no(sentence: str) -> set[str]:
    """Only a "yes" or a "no" that stands by itself: "no idea" offers nothing."""
    return set(re.findall(r"\b(yes|no)\b(?= or\b| ?[^\w ]|$)", sentence))


def _is_a_list(sentences: list[str], gold: str) -> bool:
    """Whether the reply is nothing but several short guesses."""
    items = [item for sentence in sentences for item in re.split("[,;、]", sentence) if item.strip()]
    short = all(len(item.split()) <= _SHORT_WORDS and len(item.encode()) <= 30 for item in items)
    return short and len(items) >= _FEWEST_IN_A_LIST + len(re.findall("[,;、]", gold))


def _with_second_guesses(sentences: list[str], offered: Reader) -> set[str]:
    """What the first sentence offers, and what later ones add to it."""
    if not sentences:
        return set()
    return _offered_first(sentences[0], offered).union(*_second_guesses(sentences[1:], offered))


def _offered_first(sentence: str, offered: Reader) -> set[str]:
    """What a sentence offers outside its brackets and reasons, or else inside them."""
    return offered(_REMARK.sub("", sentence)) or offered(sentence)


def _second_guesses(sentences: list[str], offered: Reader) -> Iterator[set[str]]:
    for sentence in sentences:
        if _is_bare(sentence, offered):
            yield offered(sentence)
        elif _SECOND_GUESS.match(sentence):
            yield offered(sentence) or {_SOMETHING_ELSE}
        elif _CORRECTION.match(sentence):
            yield offered(sentence)


def _is_bare(sentence: str, offered: Reader) -> bool:
    """Whether the sentence is candidates and nothing else."""
    candidates = offered(sentence)
    words = {word for candidate in candidates for word in _WORD.findall(candidate)}
    return bool(candidates) and set(_WORD.findall(sentence)) <= words | {"the", "or", "and", "also"}


def _concluded(sentences: list[str], offered: Reader) -> set[str]:
    """What the last conclusion offers; nothing if the reply draws none near its end."""
    for place in reversed(range(max(len(sentences) - 3, 0), len(sentences))):
        if _CONCLUSION.match(sentences[place]) and offered(sentences[place]):
            return _with_second_guesses(sentences[place:], offered)
    return set()


def _settled(sentences: list[str], offered: Reader, key: AnswerKey) -> set[str]:
    """What a reply without a marked answer offers: in its conclusion, bare, or in the question's words."""
    if concluded := _concluded(sentences, offered):
        return concluded
    places = [place for place, sentence in enumerate(sentences) if offered(sentence)]
    if not places or (places[0] > 0 and _REFUSAL.search(sentences[0])):
        return set()
    answering = [place for place in places if _is_bare(sentences[place], offered)]
    if not answering:
        asked = set(_LONG_WORD.findall(flat_item(key.question)))
        shared = {place: len(asked.intersection(_LONG_WORD.findall(sentences[place]))) for place in places}
        most = max(shared.values())
        answering = [place for place in places if shared[place] == most]
    later = _second_guesses(sentences[answering[0] + 1 :], offered)
    return set().union(*(_offered_first(sentences[place], offered) for place in answering), *later)
