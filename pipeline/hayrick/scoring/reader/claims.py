"""Note what each clause of a reply claims: which candidates, how squarely, and how it is brought in."""

import re
from dataclasses import dataclass, field
from enum import IntEnum

from hayrick.scoring.lazy import regex
from hayrick.scoring.reader import cues, exclusions
from hayrick.scoring.reader.candidates import Kind, gold_values
from hayrick.scoring.reader.clauses import Clause, Sentence, as_one_clause, split_sentences
from hayrick.scoring.reader.markup import BOX
from hayrick.scoring.reader.numerals import Mention
from hayrick.scoring.reader.question import Question

_STEP = regex(r"(?:\A|\n) ?[-•] ")
_NEXT_EVENT = regex(r",? ?and (?:[a-z]+ly )?(?:went|took|[a-z]+ed) ")
_CLOSING_ANSWER = regex(rf"(?:{BOX}|\banswer\W?:)([^\n]{{1,60}}+)\s*+\Z")
_OWN_CLAUSE = cues.AUXILIARIES | {"not", "never"}
# In words: a heading, or an answer without a sentence around it.
_LONGEST_PHRASE = 4


class Force(IntEnum):
    """How squarely a clause answers the question."""

    BACKGROUND = 0  # "after leaving the garden"
    PASSING = 1  # "Mary went to the garden"
    DIRECT = 2  # "Mary is in the garden", or just "garden"


class Mark(IntEnum):
    """How a clause is brought in."""

    NONE = 0
    LATER = 1  # "then"
    LINK = 2  # "a → b"
    CONCLUSION = 3  # "so"
    CORRECTION = 4  # "wait"
    ANSWER = 5  # "Answer:"
    FINAL = 6  # "Final answer:", or a box


@dataclass(slots=True)
class Claim:
    """What one clause says of its candidates."""

    mentions: list[Mention]
    force: Force
    mark: Mark
    start: int
    """Where its sentence begins, or the heading over it."""
    form: str = ""
    """The punctuation and the words of grammar before its candidates, which the entries of a list share."""
    verb: str = ""
    """The last word before its candidates that is not one of grammar."""
    corrects: bool = False
    hedges: bool = False
    singled_out: bool = False
    bold: bool = False
    relevance: int = 0
    """How many of the question's words its sentence has, where nothing else tells passing mentions apart."""
    denied: bool = False
    anothers: bool = False
    """Whether the candidates are given for something that was not asked."""


@dataclass
class ClaimFinder:
    """Goes through a reply's sentences once, and collects their claims."""

    question: Question
    kind: Kind
    text: str
    capitalized: set[str]
    """The words that had a capital before the text was case-folded."""
    bold: set[str]
    claims: list[Claim] = field(default_factory=list)
    _pending: Mark = Mark.NONE
    """The mark of a sentence without candidates, such as "Wait.", which passes to the next claim."""
    _pending_start: int = 0
    _named: set[str] = field(default_factory=set)
    _answers: set[str] = field(default_factory=set)
    """The values that were given directly."""
    _answering_heads: set[str] = field(default_factory=set)

    def run(self, mentions: list[Mention]) -> int:
        """Fill `claims`, and return the place where the reply ends or runs on into a new prompt."""
        sentences = list(split_sentences(self.text, mentions))
        last = sentences[-1]
        # A reply that is bullets from its start has not announced any steps.
        cut_off_in_steps = self._is_cut_off_step(last) and not _STEP.match(self.text)
        for sentence in sentences:
            if sentence.start and self._opens_new_prompt(sentence):
                return sentence.start
            if not sentence.clauses:
                self._note_without_candidates(sentence)
            elif not (cut_off_in_steps and _STEP.search(sentence.text)) or _answer_mark(sentence.text):
                self._note(sentence, closes=sentence is last)
        return len(self.text)

    def _is_cut_off_step(self, last: Sentence) -> bool:
        """Whether the reply ends in the midst of a list of steps, which then are no answer."""
        if not self.kind.everyday or self.question.count > 1 or not last.text[-1].isalnum():
            return False
        is_unfinished = not last.clauses or last.text.rpartition(" ")[2] in cues.FUNCTION_WORDS
        return is_unfinished and bool(_STEP.match(last.text) or last.text.isdigit())

    def _opens_new_prompt(self, sentence: Sentence) -> bool:
        """Whether a base model, having answered, goes on to write the next question itself."""
        asked = self.question.text
        count = self.question.count
        repeats_question = bool(asked) and asked in sentence.text
        is_complete = len(self._named) >= count
        has_answered = is_complete and bool(self._answers)
        if cues.NEW_PROMPT.match(sentence.text):
            if repeats_question:
                return has_answered
            return is_complete or (count == 1 and bool(asked) and "?" in sentence.text)
        if not has_answered or self.text[sentence.start - 1] != "\n":
            return False
        # Under lines of working, the question may head the answer.
        if repeats_question and len(self.claims) > count:
            return False
        label, colon, _ = asked.partition(":")
        return bool(colon and sentence.text.startswith(label + colon)) or bool(cues.ASKS.match(sentence.text))

    def _note_without_candidates(self, sentence: Sentence) -> None:
        if self._takes_back(sentence):
            self.claims.append(Claim([], Force.DIRECT, Mark.FINAL, sentence.start, corrects=True))
        elif cues.CORRECTION.search(sentence.text):
            self._hold(Mark.CORRECTION, sentence.start)
        elif len(cues.WORD.findall(sentence.text)) <= _LONGEST_PHRASE:
            self._hold(_answer_mark(sentence.text.strip()), sentence.start)
        elif self.question.count > 1 and self._sums_up(sentence.text):
            self._hold(Mark.CONCLUSION, sentence.start)

    def _takes_back(self, sentence: Sentence) -> bool:
        """Whether the sentence marks as the answer what is no candidate: "Final answer: unknown"."""
        closing = _CLOSING_ANSWER.search(sentence.text)
        if not closing or not self.claims:
            return False
        # A model that repeats "Answer: ..." may be cut off in a word.
        if _answer_mark(sentence.text) <= self.claims[-1].mark and self._pending is not Mark.CORRECTION:
            return False
        words = cues.WORD.findall(closing[1])
        return len(words) <= _LONGEST_PHRASE and any(map(self.question.is_new, words))

    def _hold(self, mark: Mark, start: int) -> None:
        if mark and self._pending is not Mark.CORRECTION:
            self._pending = mark
            self._pending_start = start

    def _note(self, sentence: Sentence, closes: bool) -> None:
        if self.kind.in_parts:
            sentence.clauses = self._with_parts_joined(sentence.clauses)
        for clause, force in zip(sentence.clauses, self._forces(sentence), strict=True):
            claim = self._claim(clause, force, sentence, closes)
            if claim.mentions:
                self.claims.append(claim)
                if not claim.denied and not claim.anothers:
                    self._remember(claim, clause)
            if cues.CORRECTION.search(clause.tail):
                self._hold(Mark.CORRECTION, clause.mentions[-1].end)

    def _claim(self, clause: Clause, force: Force, sentence: Sentence, closes: bool) -> Claim:
        stands_apart = closes and self.text.endswith("\n\n", 0, sentence.start)
        is_bold = clause.mentions[0].value in self.bold
        hedges = bool(cues.HEDGE.search(clause.core))
        mentions = clause.mentions
        if self.kind.everyday:
            mentions = exclusions.in_asked_role(clause, self.text, self.question)
        mark = max(self._mark(clause, sentence, stands_apart), self._pending)
        is_remark = not is_bold and mark is not Mark.CONCLUSION and self._is_remark(clause, force, sentence)
        if is_remark or self._is_of_another_time(clause):
            force = Force.BACKGROUND
        elif is_bold or clause.head.strip() in self._answering_heads or cues.AS_WELL.search(clause.text):
            force = Force.DIRECT
        return Claim(
            mentions,
            force,
            mark,
            start=self._pending_start if self._pending else sentence.start,
            form=_form_of(clause),
            verb=_verb_of(clause),
            corrects=self._pending is Mark.CORRECTION or bool(cues.CORRECTION.search(clause.head)),
            hedges=hedges,
            singled_out=self.kind.everyday or is_bold or stands_apart or _stands_out(clause, sentence),
            bold=is_bold,
            relevance=self._relevance(sentence),
            denied=exclusions.is_denied(clause, self.question),
            anothers=not hedges and self._is_anothers(clause),
        )

    def _with_parts_joined(self, clauses: list[Clause]) -> list[Clause]:
        """The clauses, with each that has no subject of its own joined to the one before."""
        runs = [clauses[:1]]
        for clause in clauses[1:]:
            words = cues.WORD.findall(clause.head)
            stands_alone = any(word in self.capitalized or word in _OWN_CLAUSE for word in words)
            if stands_alone or words[:1] not in (["and"], ["then"]):
                runs.append([])
            runs[-1].append(clause)
        return list(map(as_one_clause, runs))

    def _is_of_another_time(self, clause: Clause) -> bool:
        """Whether the clause tells how things stood at a time that was not asked about."""
        match self.question.key.details.get("which"):
            case "first":
                return bool(cues.LATE_VALUE.search(clause.core) and not cues.EARLY_VALUE.search(clause.core))
            case "current":
                return bool(cues.EARLY_VALUE.search(clause.core) and not cues.LATE_VALUE.search(clause.core))
        return any(cue not in self.question.text for cue in cues.AT_FIRST.findall(clause.core))

    def _is_remark(self, clause: Clause, force: Force, sentence: Sentence) -> bool:
        """Whether the reply has answered, and now speaks of look-alikes or of what else the text holds."""
        has_answered = self._answers or (force < Force.DIRECT and len(self._named) >= self.question.count)
        if not has_answered:
            return False
        return sentence.warns or (sentence.turns_to_others and not self.question.is_named_in(clause.lead))

    def _relevance(self, sentence: Sentence) -> int:
        if not self.kind.open_ended:
            return 0
        return len(set(self.question.topic) & sentence.words)

    def _remember(self, claim: Claim, clause: Clause) -> None:
        values = {mention.value for mention in claim.mentions}
        self._pending = Mark.NONE
        self._named |= values
        if claim.force is Force.DIRECT or claim.mark >= Mark.ANSWER:
            self._answers |= values
        # Another value after the very words that gave the answer is a second answer.
        head = clause.head.strip()
        if values <= self._answers and " " in head and not self.kind.everyday:
            self._answering_heads.add(head)

    def _is_anothers(self, clause: Clause) -> bool:
        if not self.kind.keyed:
            return False
        if self.kind.everyday:
            return exclusions.has_other_subject(clause, self.question, self.capitalized)
        if not self.kind.owned and clause.mentions[0].value in gold_values(self.question):
            return False
        return exclusions.has_other_owner(clause, self.question, self.capitalized)

    def _forces(self, sentence: Sentence) -> list[Force]:
        """The force of each clause. That in which the sentence has said the question again is direct."""
        missing = self._words_to_restate()
        forces: list[Force] = []
        for clause in sentence.clauses:
            text = clause.text if self.kind.everyday else f"{clause.lead} {clause.rest}"
            words = set(cues.WORD.findall(text))
            words |= {f"{word}s" for word in words}
            restates = bool(missing) and missing <= words
            missing -= words
            force = Force.DIRECT if restates else self._force(clause)
            goes_on = self.kind.everyday and forces and not words.isdisjoint(("then", "to", "from"))
            if goes_on and not restates and words.isdisjoint(cues.AUXILIARIES):
                # "She went to the garden, then to the kitchen" answers no more squarely at its end.
                force = min(force, max(forces[-1], Force.PASSING))
            if force is Force.DIRECT:
                missing.clear()
            forces.append(force)
        return forces

    def _words_to_restate(self) -> set[str]:
        """The words that make a sentence an answer to the question, whatever else it says."""
        words = set(self.question.topic)
        if words and self.kind.everyday:
            words |= {"is", "are", "was", "were"}.intersection(self.question.words)
        return words

    def _force(self, clause: Clause) -> Force:
        question = self.question
        # In "she left, so no", the reasons do not weaken the conclusion.
        core = f"{cues.CONCLUSION.split(clause.head)[-1]} _ {clause.rest}"
        if not self.kind.everyday and self._speaks_of_what_was_asked(f"{clause.lead} {clause.rest}"):
            return Force.DIRECT
        looks_back = any(cue not in question.words for cue in cues.EARLIER.findall(core))
        if looks_back and self.kind.everyday and not cues.LATER.search(clause.head):
            return Force.BACKGROUND
        words = cues.WORD.findall(core)
        is_past = self.kind.everyday and "was" in words and "was" not in question.words
        if is_past or any(map(question.is_new, words)) or self._leaves_out_relation(core):
            return Force.PASSING
        return Force.DIRECT

    def _speaks_of_what_was_asked(self, text: str) -> bool:
        """Whether the text names the asked key. So does the first step of a chain, so there it takes more."""
        question = self.question
        if not question.is_named_in(text):
            return False
        asked_for = set(question.topic).difference(*map(str.split, question.names))
        return not self.kind.chained or not asked_for.isdisjoint(cues.WORD.findall(text))

    def _leaves_out_relation(self, text: str) -> bool:
        """Whether the text says what the question's subject is, and not what it is "afraid of"."""
        relation = self.question.relation if self.kind.everyday else None
        if not relation or not relation.asks_for_object:
            return False
        return relation.known in text and relation.word not in text

    def _mark(self, clause: Clause, sentence: Sentence, stands_apart: bool) -> Mark:
        if mark := _answer_mark(clause.head):
            return mark
        if cues.NAMED_AS_ANSWER.match(clause.tail):
            return Mark.ANSWER
        is_bare = len(sentence.clauses) == 1 and not cues.WORD.search(clause.head + clause.tail)
        if cues.CONCLUSION.search(clause.head) or (
            stands_apart and is_bare and self._follows_prose(sentence)
        ):
            return Mark.CONCLUSION
        if self.question.count > 1:
            if len(clause.mentions) > 1 and clause.head.rstrip(" \"'\n").endswith("["):
                return Mark.ANSWER
            return Mark.CONCLUSION if self._sums_up(clause.head) else Mark.NONE
        if stands_apart and self._sums_up(clause.head) and not self._sums_up(self.text[: sentence.start]):
            return Mark.CONCLUSION
        if cues.LATER.search(clause.head) or (self.kind.everyday and _NEXT_EVENT.match(clause.head)):
            return Mark.LATER
        is_link = clause is not sentence.clauses[0] and cues.LEADS_TO.fullmatch(clause.head)
        return Mark.LINK if is_link else Mark.NONE

    def _follows_prose(self, sentence: Sentence) -> bool:
        line_above = self.text[: sentence.start].rstrip().rpartition("\n")[2]
        return sum(map(str.isalpha, cues.WORD.findall(line_above))) >= _LONGEST_PHRASE

    def _sums_up(self, text: str) -> bool:
        """Whether the text leads in a whole answer, by saying most of the question again."""
        topic = set(self.question.topic)
        shared = topic.intersection(cues.WORD.findall(text))
        if len(shared) < max(2, len(topic) / 2):
            return False
        return all(name in text for name in self.question.names)


def _form_of(clause: Clause) -> str:
    skeleton = cues.WORD.sub(lambda word: word[0] if word[0] in cues.FUNCTION_WORDS else "_", clause.head)
    return re.sub("_+", "_", "".join(skeleton.split())).lstrip(",;").removeprefix("and")


def _verb_of(clause: Clause) -> str:
    words = reversed(cues.WORD.findall(clause.lead))
    return next((word for word in words if word not in cues.FUNCTION_WORDS), "")


def _stands_out(clause: Clause, sentence: Sentence) -> bool:
    """Whether the clause is the reply's bare opening, or is set against the others."""
    opens = sentence.start == 0 and clause is sentence.clauses[0] and not cues.WORD.search(clause.head)
    return opens or bool(cues.SINGLING_OUT.search(clause.text))


def _answer_mark(text: str) -> Mark:
    if cues.FINAL_ANSWER.search(text):
        return Mark.FINAL
    return Mark.ANSWER if cues.ANSWER.search(text) else Mark.NONE
