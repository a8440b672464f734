"""Score ways of answering that skip a task, on built datasets. The variants' `shortcut` gives the best.

    python scripts/shortcuts.py dist/ruler/1.0.0 dist/babilong/1.0.0 --only '*-4k'

A rule sees a row's text, and where its needles are if they stand out from the haystack. Only the constant
reply is chosen from the gold, which flatters it in a small config.
"""

import argparse
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path
from statistics import mean
from typing import Any

import hayrick
from hayrick.dataset.manifest import MANIFEST, read_manifest
from hayrick.variants.babi.answers import candidates

Row = dict[str, Any]

_NEEDLES_STAND_OUT = {"arize", "association", "babilong", "counting_stars", "facts", "kamradt", "lwm"}
_NEEDLES_STAND_OUT |= {"passkey", "ruler_niah", "uuid_chain", "vt"}
_VALUE = re.compile(r"[0-9a-f]{8}-[0-9a-f-]{27}|(?<![\w-])[0-9]+(?![\w-])")
_OPPOSITE = {"above": "below", "below": "above", "left": "right", "right": "left"}
_OPPOSITE |= {"north": "south", "south": "north", "east": "west", "west": "east"}
_SHAPES = re.compile(
    r"(?:The|Is the) (.+?) (?:is )?(?:to the )?(above|below|left|right) (?:of )?the (.+)[.?]"
)
_PLACES = re.compile(r"The (\w+) is (\w+) of the (\w+)")
_SIZES = re.compile(r"(?:The|Is the|Does the) (.+?) (?:is )?(bigger than|fits? in(?:side)?) the (.+)[.?]")


@dataclass(frozen=True)
class Seen:
    """What a rule may look at."""

    haystack: str
    question: str
    hidden: list[str]
    """The needles, asked or not, if they stand out. In a list of their like: every line."""
    count: int
    """How many items the answer has."""
    qa: int


Rule = Callable[[Seen], str]


def seen_in(row: Row, task: dict[str, Any]) -> Seen:
    text = row["input"]
    haystack = text[row["context_start"] : row["context_end"]]
    hidden = [text[needle["start"] : needle["end"]] for needle in row["needles"]]
    if row["variant"] not in _NEEDLES_STAND_OUT or task.get("haystack") == "needle":
        hidden = [line for line in haystack.splitlines() if len(line) > 1]
    return Seen(haystack, row["question"], hidden or [""], len(row["target"]), task.get("qa", 0))


def _values(sentences: Sequence[str]) -> list[str]:
    """The last number or UUID of each sentence."""
    return [found[-1] for sentence in sentences if (found := _VALUE.findall(sentence))]


def _commonest(items: Sequence[str], count: int = 1) -> str:
    return ", ".join(item for item, _ in Counter(items).most_common(count))


def _end_of_any_chain(seen: Seen) -> str:
    links = [_VALUE.findall(sentence) for sentence in seen.hidden]
    starts = {link[0] for link in links if link}
    return next((link[-1] for link in links if link and link[-1] not in starts), "")


def _line_with_look_alikes(seen: Seen) -> str:
    look_alike = re.search(r"line ([0-9]+)[a-z]", seen.haystack)
    lines = [line for line in seen.hidden if look_alike and line.startswith(f"line {look_alike[1]}:")]
    return "".join(_values(lines))


def _first_of_the_chain(seen: Seen) -> str:
    value = _VALUE.findall(seen.question)[-1]
    return "".join(re.findall(rf"VAR (\w+) = {value}", seen.haystack))


def _frequent_at_the_end(seen: Seen) -> str:
    return _commonest(re.findall(r"[a-z][a-z-]+", seen.haystack[-2000:]), seen.count)


def _frequent_in_a_twentieth(seen: Seen) -> str:
    return _commonest(re.findall(r"[a-z][a-z-]+", seen.haystack[-len(seen.haystack) // 20 :]), seen.count)


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def _labels(seen: Seen, facts: Sequence[str]) -> list[str]:
    """The possible answers that these facts name, in order."""
    known = {label.lower(): label for label in candidates(seen.qa, seen.question)}
    known |= {"wolves": "wolf", "mice": "mouse", "cats": "cat"}
    return [known[word] for word in _words(" ".join(facts)) if word in known] or [""]


def _nearest(seen: Seen) -> list[str]:
    """The facts that share most words with the question."""
    asked = set(_words(seen.question)) - {"the", "is", "to", "of", "in"}
    shared = [len(asked.intersection(_words(fact))) for fact in seen.hidden]
    return [fact for fact, count in zip(seen.hidden, shared, strict=True) if count == max(shared)]


def _last_holders_place(seen: Seen) -> str:
    holder = _nearest(seen)[-1].split()[0]
    return _labels(seen, [fact for fact in seen.hidden if fact.startswith(holder)])[-1]


def _place_before(seen: Seen) -> str:
    """Takes whoever last came to the question's place, and ignores the object."""
    place = _words(seen.question)[-1]
    last = max(number for number, fact in enumerate(seen.hidden) if place in fact)
    mover = seen.hidden[last].split()[0]
    return _labels(seen, [fact for fact in seen.hidden[:last] if fact.startswith(mover)])[-1]


def _last_handover(seen: Seen) -> str:
    handovers = [fact for fact in seen.hidden if re.search("gave|handed|passed", fact)]
    labels = _labels(seen, handovers[-1:])
    return labels[0] if seen.question.startswith("Who gave") else labels[-1]


def _ever_named_together(seen: Seen) -> str:
    _, person, *_, place = _words(seen.question)
    together = [fact for fact in seen.hidden if {person, place} <= set(_words(fact))]
    if not together or re.search(r"\bnot?\b", together[-1]):
        return "no"
    return "maybe" if "either" in together[-1] else "yes"


def _last_thing_taken(seen: Seen) -> str:
    person = seen.question.split()[-2]
    handled = [fact for fact in seen.hidden if person in fact and re.search("apple|football|milk", fact)]
    holds = handled and re.search(f"got|took|grabbed|picked|to {person}", handled[-1])
    if seen.qa == 7:
        return "one" if holds else "none"
    return _labels(seen, handled)[-1] if holds else "nothing"


def _after_the_last_mention(seen: Seen) -> str:
    person = seen.question.removesuffix("?").split()[-1]
    last = max(number for number, fact in enumerate(seen.hidden) if person in fact)
    return _labels(seen, seen.hidden[last : last + 2])[-1]


def _another_place_of_the_person(seen: Seen) -> str:
    person = seen.question.split()[2]
    return _labels(seen, [fact for fact in seen.hidden if person in fact])[0]


def _one_fact_on_the_axis(seen: Seen) -> str:
    [(first, direction, second)] = _SHAPES.findall(seen.question)
    for one, stated, other in _SHAPES.findall("\n".join(seen.hidden)):
        if stated == _OPPOSITE[direction]:
            one, other = other, one
        if stated in (direction, _OPPOSITE[direction]):
            return "yes" if one == first or other == second else "no"
    return "no"


def _more_often_the_bigger(seen: Seen) -> str:
    size: Counter[str] = Counter()
    for one, relation, other in _SIZES.findall("\n".join(seen.hidden)):
        step = 1 if relation == "bigger than" else -1
        size[one] += step
        size[other] -= step
    [(one, relation, other)] = _SIZES.findall(seen.question)
    return "yes" if (size[one] > size[other]) == (relation == "bigger than") else "no"


def _a_step_at_each_end(seen: Seen) -> str:
    start, end = re.findall(r"the (\w+)", seen.question)
    leaving = {}
    arriving = {}
    for one, direction, other in _PLACES.findall(" ".join(seen.hidden)):
        leaving |= {other: direction, one: _OPPOSITE[direction]}
        arriving |= {one: direction, other: _OPPOSITE[direction]}
    return f"{leaving[start][0]},{arriving[end][0]}"


def _motive_from_the_question(seen: Seen) -> str:
    motives = {"kitchen": "hungry", "apple": "hungry", "milk": "thirsty", "bedroom": "tired"}
    motives |= {"pajamas": "tired", "garden": "bored", "football": "bored"}
    return motives.get(_words(seen.question)[-1], "kitchen")


EVERYWHERE: dict[str, Rule] = {
    "a copy of the haystack": lambda seen: seen.haystack,
    "the last 2,000 characters": lambda seen: seen.haystack[-2000:],
    "every hidden sentence": lambda seen: " ".join(seen.hidden),
    "the first hidden sentences": lambda seen: " ".join(seen.hidden[: seen.count]),
    "the last hidden sentences": lambda seen: " ".join(seen.hidden[-seen.count :]),
    "the first hidden sentence": lambda seen: seen.hidden[0],
    "the last hidden sentence": lambda seen: seen.hidden[-1],
    "the first values": lambda seen: ", ".join(_values(seen.hidden[: seen.count])),
    "the last values": lambda seen: ", ".join(_values(seen.hidden[-seen.count :])),
}
_COUNTING: dict[str, Rule] = {
    "the commonest in the last 2,000 characters": _frequent_at_the_end,
    "the commonest in the last twentieth": _frequent_in_a_twentieth,
}
BY_VARIANT: dict[str, dict[str, Rule]] = {
    "uuid_chain": {"a UUID that leads nowhere": _end_of_any_chain},
    "lrt": {"the line that has look-alikes": _line_with_look_alikes},
    "counting_stars": {"the numbers from 3 up": lambda seen: str(list(range(3, 3 + seen.count)))},
    "vt": {
        "every variable": lambda seen: ", ".join(re.findall(r"VAR (\w+) =", seen.haystack)),
        "the variable that is given the value": _first_of_the_chain,
    },
    "cwe": _COUNTING,
    "fwe": _COUNTING,
    "babilong": {
        "the first answer named": lambda seen: _labels(seen, seen.hidden)[0],
        "the last answer named": lambda seen: _labels(seen, seen.hidden)[-1],
        "the answer named most": lambda seen: _commonest(_labels(seen, seen.hidden)),
        "the first of the likest facts": lambda seen: _labels(seen, _nearest(seen))[0],
        "the last of the likest facts": lambda seen: _labels(seen, _nearest(seen))[-1],
    },
}
BY_QA: dict[int, Rule] = {
    2: _last_holders_place,
    3: _place_before,
    5: _last_handover,
    **dict.fromkeys((6, 9, 10), _ever_named_together),
    **dict.fromkeys((7, 8), _last_thing_taken),
    **dict.fromkeys((11, 13), _after_the_last_mention),
    14: _another_place_of_the_person,
    17: _one_fact_on_the_axis,
    18: _more_often_the_bigger,
    19: _a_step_at_each_end,
    20: _motive_from_the_question,
}


def measure(rows: Sequence[Row], task: dict[str, Any]) -> dict[str, float]:
    """The mean score of each rule on a config's rows, best first. `task` is as the manifest has it."""
    constant = _commonest([row["answer"] for row in rows])
    rules = {"a constant reply": lambda _: constant, **EVERYWHERE, **BY_VARIANT.get(task["variant"], {})}
    if task.get("qa") in BY_QA:
        rules["the task's own rule"] = BY_QA[task["qa"]]
    views = [(row, seen_in(row, task)) for row in rows]
    scores = {
        name: mean(hayrick.score(row, rule(seen)) for row, seen in views) for name, rule in rules.items()
    }
    return dict(sorted(scores.items(), key=lambda item: -item[1]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("datasets", nargs="+", type=Path)
    parser.add_argument("--only", default="*-4k", help="which configs; the default is '*-4k'")
    arguments = parser.parse_args()
    for folder in arguments.datasets:
        manifest = read_manifest(folder / MANIFEST)
        for name, config in manifest.configs.items():
            if fnmatch(name, arguments.only):
                rows = list(hayrick.load(folder, name))
                scores = measure(rows, manifest.recipe["tasks"][config.task])
                earning = "; ".join(f"{score:.2f} {rule}" for rule, score in scores.items() if score >= 0.005)
                print(
                    f"{manifest.name} {name} ({len(rows)} rows): {earning or 'none earns anything'}",
                    flush=True,
                )


if __name__ == "__main__":
    main()
