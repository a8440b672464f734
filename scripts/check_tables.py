"""Check the model-written tables of `association` and `aggregation` against other sources.

    apt-get install wordnet-base tzdata && pip install babel
    python scripts/check_tables.py

Prints each entry that its source does not confirm, and then fails.
"""

import argparse
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from datetime import date
from pathlib import Path

from babel import Locale
from babel.numbers import get_territory_currencies

from hayrick.variants.toolkit import data_table

ENGLISH = Locale("en")
CURRENCIES_OF = date(2025, 1, 1)
# What CLDR and WordNet call some things.
COUNTRY_NAMES = {"Myanmar": "Myanmar (Burma)"}
KINDS = {
    "brass instrument": "brass",
    "woodwind instrument": "woodwind",
    "instrument": "musical instrument",
    "fruit": "edible fruit",
    "vehicle": "conveyance",
}
IS_A = ("@", "@i")
PART_OF = ("#p",)


class WordNet:
    """The nouns of WordNet 3.0."""

    def __init__(self, folder: Path) -> None:
        self.senses: dict[str, list[str]] = defaultdict(list)
        self.glosses: dict[str, str] = {}
        self._pointers: dict[str, list[tuple[str, str]]] = {}
        for line in (folder / "data.noun").read_text("utf-8").splitlines():
            if line.startswith(" "):
                continue
            head, _, gloss = line.partition("|")
            sense, _, _, words, *fields = head.split()
            end_of_words = 2 * int(words, 16)
            for word in fields[:end_of_words:2]:
                self.senses[word.replace("_", " ").lower()].append(sense)
            pointers = fields[end_of_words + 1 :]
            self._pointers[sense] = list(zip(pointers[::4], pointers[1::4], strict=True))
            self.glosses[sense] = gloss

    def reached(self, words: Iterable[str], symbols: Iterable[str]) -> set[str]:
        """The senses of the words, and all that such pointers lead to from them."""
        queue = [sense for word in words for sense in self.senses[word.lower()]]
        for sense in queue:
            queue += [to for symbol, to in self._pointers[sense] if symbol in symbols and to not in queue]
        return set(queue)

    def is_a(self, word: str, kind: str) -> bool:
        return not self.reached([word], IS_A).isdisjoint(self.senses[KINDS.get(kind, kind)])

    def lies_in(self, word: str, place: str) -> bool:
        """By a chain of "part of", or by the definition's own words."""
        if not self.reached([word], PART_OF).isdisjoint(self.senses[place.lower()]):
            return True
        return any(re.search(rf"\b{place}\b", self.glosses[sense]) for sense in self.senses[word.lower()])


def bare(phrase: str) -> str:
    return re.sub(r"^(?:the|an?) ", "", phrase)


def countries_of_city(city: str, zones: Path) -> set[str]:
    lines = (line.split("\t") for line in zones.read_text("utf-8").splitlines() if not line.startswith("#"))
    zone_name = "/" + city.replace(" ", "_")
    return {ENGLISH.territories[code] for code, _, zone, *_ in lines if zone.endswith(zone_name)}


def countries_of_currency(unit: str) -> set[str]:
    """Every country whose legal tender has this name. A second one makes the fact ambiguous."""
    names = {unit, unit.removesuffix("s")}
    return {
        country
        for code, country in ENGLISH.territories.items()
        for currency in get_territory_currencies(code, CURRENCIES_OF)
        if ENGLISH.currencies[currency].split()[-1].lower().replace("í", "i") in names
    }


def verdicts(wordnet: WordNet, zones: Path) -> Iterator[tuple[str, str, bool]]:
    """For each entry: its family, the entry, and whether the source confirms it and no rival answer."""
    facts = [
        (row["family"], bare(row["term"]), bare(row["answer"])) for row in data_table("associations.tsv")
    ]
    cities = {term: answer for family, term, answer in facts if family == "landmark"}

    def lies_in_country(term: str, country: str) -> bool:
        if wordnet.lies_in(term, country):
            return True
        return (
            term in cities and wordnet.lies_in(term, cities[term]) and wordnet.lies_in(cities[term], country)
        )

    def is_only(countries: set[str], answer: str) -> bool:
        return countries == {COUNTRY_NAMES.get(answer, answer)}

    holds: dict[str, Callable[[str, str], bool]] = {
        "landmark": wordnet.lies_in,
        "landmark_country": lies_in_country,
        "city": lambda term, answer: is_only(countries_of_city(term, zones), answer),
        "currency": lambda term, answer: is_only(countries_of_currency(term), answer),
        "species": wordnet.is_a,
        "instrument": wordnet.is_a,
    }
    for family, term, answer in facts:
        rivals = {other for kin, _, other in facts if kin == family} - {answer}
        confirmed = holds[family](term, answer)
        if confirmed and family not in ("city", "currency"):
            confirmed = not any(holds[family](term, rival) for rival in rivals)
        yield family, f"{term} -> {answer}", confirmed
    classes = {row["label"]: row["words"].split(", ") for row in data_table("classes.tsv")}
    for label, words in classes.items():
        for word in words:
            yield (
                "classes",
                f"{word} -> {label}",
                [kind for kind in classes if wordnet.is_a(word, kind)] == [label],
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--wordnet", type=Path, default=Path("/usr/share/wordnet"))
    parser.add_argument("--zones", type=Path, default=Path("/usr/share/zoneinfo/zone.tab"))
    arguments = parser.parse_args()
    checked: Counter[str] = Counter()
    agreed: Counter[str] = Counter()
    for family, entry, confirmed in verdicts(WordNet(arguments.wordnet), arguments.zones):
        checked[family] += 1
        if confirmed:
            agreed[family] += 1
        else:
            print(f"Not confirmed: {entry} ({family})")
    for family, count in checked.items():
        print(f"{family}: {agreed[family]} of {count}")
    if agreed != checked:
        raise SystemExit(1)


if __name__ == "__main__":
    main()
