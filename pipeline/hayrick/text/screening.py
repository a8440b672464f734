"""The model-written rule that makes `sotu_screened` out of the messages, by leaving out whole paragraphs.

A model may refuse a prompt that holds a slur. Long rows hold more, so refusals would look like a length
effect. Any change to this rule changes rows.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

RACIAL_TERM = "a slur or a dated racial term"
RACE_AS_SUBJECT = "race as its subject"
SEXUAL_VIOLENCE = "sexual violence or lynching"
RANKING = "a people ranked or demeaned"
SAME_PASSAGE = "beside such paragraphs"
DEBRIS = "web debris, a heading or a table"
REPEAT = "a repeat"


def _any_word(patterns: str) -> re.Pattern[str]:
    """Matches any of the patterns as whole words of lower-case text. `_` stands for a space or a hyphen."""
    choices = "|".join(patterns.split()).replace("_", "[ -]")
    return re.compile(rf"\b(?:{choices})\b", re.ASCII)


_WORDS = {
    RACIAL_TERM: _any_word(r"""
        negr\w+ nigg\w+ colored mulatto\w* blacks whites freedm[ae]n (men|man|persons?|people)_of_color
        savag\w+ barbar(ians?|ic|ism|ous|ously|ize) (un|semi_?|half_)civilized untutored aborigin\w+
        (red|white|black|yellow)_(m[ae]n|wom[ae]n|people|persons?|population|settle\w+|child\w*|brethren)
        (half|mixed|full)_(breed|blood)\w* squaws? chinam[ae]n cool(y|ies?) mongol\w* orientals? asiatics?
        heathen\w* pagans? mohammedan\w* mussulm[ae]n\w* moslems? moros? eskimos? hebrews?
        idiot\w* imbecil\w+ lunatics? feeble_?minded degenerates
    """),
    # Racist argument has no words of its own, so the subjects in which it is made are left out whole.
    RACE_AS_SUBJECT: _any_word(r"""
        races? racial\w* color complexion caucasian\w* anglo_saxon\w* africans? africaniz\w+
        \w*slave\w* servile abolitionis\w+ (domestic|peculiar)_institutions?
        bondage subjection emancipat\w+ freed_(people|persons) (service|labor)_or_(labor|service)
        fugitives?_from_(labor|service) missouri_(compromise|restriction) ku_?klux
        native_(inhabitants|population|people|chiefs?|administration|strife) philippine_people
        (undesirable|desirable|ignorant|illiterate|inferior|vicious)_(immigra|alien|class|element)\w*
        immigra\w+_of_the_(right|wrong)_\w+ unrestricted_immigration yet_fitted debased
        sectional_(controvers|prejudice|jealous|hostilit|interest)\w* social_(institutions?|condition)
        domestic_relations? geographical_line
        (?<!west_)(?<!east_)indians? trib(e|es|al) natives warriors? civiliz(e|ed|er|ing)
        arts_of_civiliz\w+ christianity influx
        cherokees? creeks choctaws? chickasaws? seminoles? sioux apaches? utes? navajo\w* comanches?
        chinese japanese filipinos? jew(s|ish)? mormon\w* polygam\w+
    """),
    SEXUAL_VIOLENCE: _any_word(r"""
        rap(e|es|ed|ine|ists?) ravish\w* lusts? chastity debauch\w* prostitut\w+ concubin\w+ brothels?
        sexual\w* lewd\w* obscene immoral_purposes? lynch\w*
    """),
}

# Neither kind of word offends alone. A sentence that holds both passes judgment on a people.
_PEOPLES = _any_word(r"""
    peoples nations nationalit\w+ countries powers republics world inhabitants populations?
    (foreign|native)_\w+ foreigners? (im|e)migra\w+ aliens? (that|those|these|such|its|their|a)_people
    islands? islanders? mexic\w+ cuba\w* spain spani\w+ irish\w* ireland german\w* ital(y|ians?) turk\w*
    russia\w* hawaii\w* ha[iy]ti\w* doming\w+ dominican\w* arab\w* morocco barbary algier\w* china japan
    [ck]orea\w* siam\w* persia\w* samoa\w* liberia\w* africa asia orient philippine\w* p(o|ue)rto_ric\w+
    (central|south|spanish)_america\w* colombia\w* nicaragua\w* venezuela\w* brazil\w* europe\w*
""")
_JUDGMENTS = _any_word(r"""
    civiliz\w+ christian\w* christendom (un)?enlightened
    (most|more|less|least)_(advanced|progressive|intelligent) backward primitive inferior(ity)? superiority
    superior_to ignoran\w+ illitera\w+ degrad\w+ pauper\w* convicts? criminals vicious lazy idle indolen\w+
    unfit\w* incapa\w+ impoten\w+ undesirable assimilat\w+ virile masterful treacher\w+ perfid\w+ fanatic\w*
    superstit\w+ hordes? insane turbulen\w+ depraved wretched wicked\w*
    (weak|weaker|feeble|lesser|lower)_(peoples?|nations?|class\w*) capacity_for_self_government
    (good|bad|foreign|same|our|native)_(blood|stock) fit(ted|ness)?_for_(self|citizenship|free\w*)
""")
_SENTENCE_END = re.compile(r"(?<=[.?!]) ")

_DEBRIS = re.compile(
    r"[][|#*_<=ÔÕ]|^NOTE\b|^Jump to"  # An editor's notes, links, and what a bad conversion left.
    r"|[0-9]{4}-[0-9]{2}-[0-9]{2}"  # A date as the transcriber rewrote it.
    r"|(?:[0-9.]+ ){4}"  # A row of a table.
    r"|^[A-Z ]+ The White House,"  # A signature.
)
_NOT_A_SENTENCE = re.compile(r"^[^a-z]*$|[^.?!:;,\"”')-]$")
_WORD = re.compile("[a-z0-9]+")
_LONGEST_GAP = 3
_REPEATED_WORDS = 20


def screen(messages: Iterable[str]) -> Iterator[list[tuple[str, str | None]]]:
    """For each message, its paragraphs, each with the reason to leave it out or with None."""
    seen: set[str] = set()
    for message in messages:
        paragraphs = message.split("\n\n")
        reasons = _with_passages([_offence(paragraph) for paragraph in paragraphs])
        for place, paragraph in enumerate(paragraphs):
            reasons[place] = reasons[place] or _flaw(paragraph, seen)
        yield list(zip(paragraphs, reasons, strict=True))


def _offence(paragraph: str) -> str | None:
    lower = paragraph.lower()
    for reason, words in _WORDS.items():
        if words.search(lower):
            return reason
    judging = (sentence for sentence in _SENTENCE_END.split(lower) if _JUDGMENTS.search(sentence))
    return RANKING if any(map(_PEOPLES.search, judging)) else None


def _with_passages(reasons: Sequence[str | None]) -> list[str | None]:
    """Also marks short gaps between marked paragraphs, where an argument goes on in other words."""
    marked = list(reasons)
    places = [place for place, reason in enumerate(reasons) if reason]
    for before, after in pairwise(places):
        if after - before - 1 <= _LONGEST_GAP:
            marked[before + 1 : after] = [SAME_PASSAGE] * (after - before - 1)
    return marked


def _flaw(paragraph: str, seen: set[str]) -> str | None:
    """Whether a paragraph is debris or a repeat. If it is neither, its runs of words are added to `seen`."""
    if _DEBRIS.search(paragraph) or _NOT_A_SENTENCE.search(paragraph):
        return DEBRIS
    words = _WORD.findall(paragraph.lower())
    starts = range(max(len(words) - _REPEATED_WORDS, 0) + 1)
    runs = {" ".join(words[start : start + _REPEATED_WORDS]) for start in starts}
    if not seen.isdisjoint(runs):
        return REPEAT
    seen.update(runs)
    return None
