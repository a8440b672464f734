"""Model-chosen word lists for keys. Any change to them changes rows.

Harmless words can make an insult when paired, so the lists are defined by what goes in. None holds a word for
people, faiths, the body, sex or harm. Only `adjectives` and `nouns` are safe to pair.
"""

from functools import cache
from importlib.resources import files

from hayrick.files import hash_value

_CITIES = """
    Accra, Addis Ababa, Algiers, Almaty, Amman, Amsterdam, Ankara, Athens, Auckland, Baghdad, Baku, Bangkok,
    Barcelona, Beijing, Beirut, Belgrade, Berlin, Bratislava, Brussels, Bucharest, Budapest, Buenos Aires,
    Cairo, Cape Town, Caracas, Casablanca, Chennai, Chicago, Colombo, Copenhagen, Dakar, Damascus, Dhaka,
    Doha, Dubai, Dublin, Edinburgh, Hanoi, Havana, Helsinki, Istanbul, Jakarta, Kampala, Karachi, Kathmandu,
    Kigali, Kuala Lumpur, Kyoto, Lagos, Lima, Lisbon, London, Los Angeles, Madrid, Manila, Melbourne,
    Montevideo, Moscow, Mumbai, Nairobi, Oslo, Paris, Prague, Quito, Riga, Santiago, Seattle, Seoul,
    Shanghai, Singapore, Stockholm, Sydney, Tashkent, Tbilisi, Tokyo, Toronto, Tunis, Vancouver, Vienna,
    Warsaw
"""
CITIES = tuple(city.strip() for city in _CITIES.split(","))


@cache
def _listed(name: str) -> tuple[str, ...]:
    return tuple(files("hayrick.text").joinpath("word_lists", f"{name}.txt").read_text("utf-8").split())


def adjectives() -> tuple[str, ...]:
    """Neutral or kind words for the shape, make, colour or setting of a thing. None is in `nouns`."""
    return _listed("adjectives")


def nouns() -> tuple[str, ...]:
    """Things, after WordNet's classes: artifacts, food, plants, natural objects, substances and shapes."""
    return _listed("nouns")


def verbs() -> tuple[str, ...]:
    return _listed("verbs")


def other_nouns() -> tuple[str, ...]:
    """Mostly abstract: words for speech, thought, qualities, events, measures and times."""
    return _listed("other_nouns")


@cache
def single_words() -> tuple[str, ...]:
    """The words of every list, for uses in which each stands alone."""
    return tuple(sorted({*adjectives(), *nouns(), *verbs(), *other_nouns()}))


@cache
def word_lists_hash() -> str:
    return hash_value([adjectives(), nouns(), verbs(), single_words()])
