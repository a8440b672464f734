"""The candidates for answers that no list of rivals covers: phrases, names, counts, values and node lists."""

import re
import unicodedata
from bisect import bisect

from hayrick.scoring.lazy import regex
from hayrick.scoring.reader import cues
from hayrick.scoring.reader.candidates import (
    Kind,
    blotted,
    find_listed,
    gold_values,
    merged,
    plain_lines,
    with_bullets,
)
from hayrick.scoring.reader.marks import has_mark
from hayrick.scoring.reader.matching import find_whole, flat_item, outermost
from hayrick.scoring.reader.numerals import Mention
from hayrick.scoring.reader.padding import with_alternatives, with_padding
from hayrick.scoring.reader.question import Question

EMPTY_LIST = "[]"
"""The value of a list of no nodes. That of any other is its nodes, sorted and parted by spaces."""

_EDGE_PUNCTUATION = " .,;:!?\"'«»“”‘’()。、《》"
# These only fit a phrase into its sentence. "Before 1971" and "from Paris" would lose their meaning.
_LEADING_GRAMMAR = regex(r"\A(?:(?:in|on|at|by|during|from(?= .+ (?:to|until) )) )?(?:(?:the|an?) )?")
_NO_CANDIDATE = regex(
    r"\b(?:documents?|документ\w*) ?\[?[0-9]+\]?|\bmay(?= (?:be|have|not|also|vary|differ)\b)"
)
_YES_OR_NO = regex(r"\b(?:yes|no)\b(?= or\b| ?[^\w ]|$)", re.MULTILINE)
_FULL_NAME = regex(r"^#.*+|\b([A-ZА-Я][a-zа-яё]++(?: [A-ZА-Я][a-zа-яё]{3,}+)++)\b(?!\**:)", re.MULTILINE)

_NUMBER = regex(rf"(?<!{cues.LETTER})(?<!\.)[0-9]++(?:\.[0-9]++)?(?!{cues.LETTER})")
_NUMBER_WORDS = """
    zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen twenty
"""
_DIGITS_OF = {word: str(number) for number, word in enumerate(_NUMBER_WORDS.split())}
_DIGITS_OF |= {"none": "0", "no records": "0"}
_NUMBER_WORD = regex(rf"\b(?:{'|'.join(_DIGITS_OF)})\b")
_NO_RESULT = regex(
    r"^[^\n]*=|(?<!total )(?<!sum )(?<!value )\b(?:of|among|through|all|из|среди)(?: the| these)? [0-9]+"
    r"|(?<![0-9])[0-9]++ ?条记录中",
    re.MULTILINE,
)
_SUM_IN_BRACKETS = regex(r"(?<=[0-9%] )\((?:= ?)?[0-9]++(?: ?[-+x×/] ?[0-9]++)++\)(?=\.?$)", re.MULTILINE)
_MINUS = regex(r"(?<![^\s:(=])[-−]\Z")
_BOUND = regex(
    r"(?:\b(?:at least|at most|than|up to|over|under|более|менее|больше|меньше) "
    r"|(?:至[少多]|超过|[多少]于) ?)\Z"
)

_STATED = regex(
    r"\bvalue (?:of|for) (?:the )?(?:key )?\W?(?P<key>\w++(?: \w++)??)\W? (?:is|was):? \W?"
    r"(?P<value>\w++(?: \w++)?)(?=\W?(?:[\n,.;]|\Z))"
)
_ENTRY = regex(r"\b(\w++): (\w++ \w++);")
_SECOND_VALUE = regex(r"(?:,| and)(?:and)? ?([a-z]++ [a-z]++)(?= ?(?:[,;.]|\Z))")

_NODE = rf"(?<!{cues.LETTER})[0-9a-f]{{10}}(?!{cues.LETTER})"
_NODE_LIST = regex(
    rf"(?P<edge>{_NODE} ?(?:->|→) ?{_NODE})"
    r"|[\[{](?P<listed>[^\[\]{}]*+)[\]}]"
    rf"|{_NODE}(?:(?:[\s,\"'•、和-]|\b(?:and|и)\b){{1,12}}+{_NODE}(?! ?(?:->|→)))*+"
    r"|(?P<none>\b(?:none|empty(?: list| set)?|emptyset|no (?:\w+ )?(?:parent|node)s?"
    r"|пустой список|список пуст|нет (?:\w+ )?(?:вершин|узлов|родителей))\b"
    r"|空列表|空集|没有(?:这样的|父)?节点|【 ?】|∅)"
)
_NO_NODES = frozenset({"and", "и", "和", "、", "node", "nodes", "none", "emptyset"})


def forms_of(item: str) -> set[str]:
    """A flat item, and the same without the punctuation at its ends and the grammar that leads into it."""
    bare = item.strip(_EDGE_PUNCTUATION)
    return {item, item.removesuffix("."), _LEADING_GRAMMAR.sub("", bare)} - {""}


def _find_phrases(question: Question, text: str) -> list[Mention]:
    """The gold and the rivals, even those that the question offers to choose from."""
    gold = gold_values(question)[0]
    if gold in ("yes", "no"):
        return [Mention(*found.span(), found[0]) for found in _YES_OR_NO.finditer(text)]
    values = {form: rival for rival in map(flat_item, question.rivals) for form in forms_of(rival)}
    values |= {form: gold for each in question.key.spellings[0] for form in forms_of(flat_item(each))}
    line = text.replace("\n", " ")
    if not any(map(_NO_CANDIDATE.search, values)):
        line = blotted(_NO_CANDIDATE, line)
    spans = {span: value for form, value in values.items() for span in find_whole(form, line)}
    known = sorted(Mention(*span, spans[span]) for span in outermost(list(spans)))
    return with_alternatives(with_padding(known, text, question), text, question)


def _find_names(question: Question, text: str) -> list[Mention]:
    return with_alternatives(find_listed(question, text), text, question)


def _full_names(reply: str) -> list[str]:
    """Each run of just two capitalized words, but for headings and words of grammar or of answering."""
    runs = (run.split() for run in dict.fromkeys(_FULL_NAME.findall(unicodedata.normalize("NFKC", reply))))
    names = ([word for word in run if word.lower() not in cues.NEUTRAL_WORDS] for run in runs)
    return [" ".join(name) for name in names if len(name) == 2]


def _find_count(question: Question, text: str) -> list[Mention]:
    """The numbers that a reply arrives at, in digits or else in words. A bound is no exact count."""
    text = blotted(_NO_RESULT, blotted(_SUM_IN_BRACKETS, text))
    asked_about = set(_NUMBER.findall(question.text)) - set(gold_values(question))
    numbers = [found for found in _NUMBER.finditer(text) if found[0] not in asked_about]
    line_ends = [found.start() for found in re.finditer("\n", text)]
    lines = {bisect(line_ends, found.start()) for found in numbers}
    words = [found for found in _NUMBER_WORD.finditer(text) if bisect(line_ends, found.start()) not in lines]
    mentions = []
    for found in (*numbers, *words):
        lead = (max(found.start() - 12, 0), found.start())
        qualifier = _BOUND.search(text, *lead) or _MINUS.search(text, *lead)
        value = _DIGITS_OF.get(found[0], found[0]).removesuffix(".0")
        mentions.append(Mention(*found.span(), qualifier[0] + value if qualifier else value))
    return sorted(mentions)


def _find_values(question: Question, text: str) -> list[Mention]:
    """The known values, and any other that is stated as the asked key's."""
    known = find_listed(question, text)
    stated = []
    anothers = set()
    for found in _STATED.finditer(text):
        words = found["value"].split()
        if not question.is_named_in(found["key"]) and question.is_new(found["key"].split()[0]):
            anothers.add(found.start("value"))
        elif all(map(question.is_new, words)):
            stated.append(Mention(*found.span("value"), found["value"]))
    # Entries of the haystack's own form show a copy of it.
    entries = (found for found in _ENTRY.finditer(text) if _is_new(found[1], question))
    stated += [Mention(*found.span(2), found[2]) for found in entries]
    seconds = (_SECOND_VALUE.match(text, each.end) for each in known)
    stated += [
        Mention(*found.span(1), found[1]) for found in seconds if found and _is_new(found[1], question)
    ]
    values = [each for each in merged(known, stated) if each.start not in anothers]
    return with_alternatives(values, text, question)


def _is_new(phrase: str, question: Question) -> bool:
    return all(map(question.is_new, phrase.split())) and phrase not in question.other_names


def _find_node_lists(question: Question, text: str) -> list[Mention]:
    """Each list as one candidate, so that a reply must settle on one list. A quoted edge is none."""
    lists = []
    for found in _NODE_LIST.finditer(text):
        if found["listed"] is not None:
            nodes = set(cues.WORD.findall(found["listed"])) - _NO_NODES
        else:
            nodes = set(re.findall(_NODE, found[0])) - set(question.words)
        if found["edge"] or text.endswith(("= ", "="), 0, found.start()):
            continue
        if nodes:
            lists.append(Mention(*found.span(), " ".join(sorted(nodes))))
        elif (found["none"] or found["listed"] is not None) and _is_conclusive(found, text):
            lists.append(Mention(*found.span(), EMPTY_LIST))
    return lists


def _is_conclusive(found: re.Match[str], text: str) -> bool:
    """Whether an empty list is marked or in the last line. Any search starts from one."""
    following = text[found.end() : found.end() + 200].partition("\n")[2]
    return has_mark(text[max(found.start() - 40, 0) : found.start()]) or not cues.WORD.search(following)


PHRASE = Kind(_find_phrases, plain_lines, keyed=False, open_ended=True)
FULL_NAME = Kind(_find_names, plain_lines, keyed=False, chained=True, cased_rivals=_full_names)
COUNT = Kind(_find_count, plain_lines, keyed=False, may_count=True, open_ended=True)
VALUE = Kind(_find_values, plain_lines)
NODE_LIST = Kind(_find_node_lists, with_bullets, keyed=False)
