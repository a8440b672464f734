"""Small parts that several drafts are made of."""

import re
from collections.abc import Callable, Collection, Sequence
from functools import lru_cache
from typing import Annotated

import numpy as np
from pydantic import AfterValidator, Field

from hayrick.text import templates
from hayrick.text.randomness import Ints, Rng
from hayrick.variants.base import Line
from hayrick.variants.draft import Cell, Items, Needle

NOISE = "The grass is green. The sky is blue. The sun is yellow. Here we go. There and back again."
_OPENING_CHARACTERS = 60
# How slurs, obscenities and words for harm begin. Few codes hold one, so the list can be generous.
_UNWANTED = re.compile(
    "anu|ass|bit|chi|coc|coo|cum|cun|dag|dic|die|dyk|fag|fck|fu[ckq]|gay|goo|gyp|hom|jap|jew|jiz|kik|kil|kkk|"
    "kys|naz|n[ei]g|ngr|pak|pen|pis|poo|por|pus|rap|sex|shi|slu|spi|tar|tit|twa|vag|wan|who|wo[gp]|yid",
    re.IGNORECASE,
)


def _without_repeats(names: tuple[str, ...]) -> tuple[str, ...]:
    first_spellings: dict[str, str] = {}
    for name in names:
        first_spellings.setdefault(name.casefold(), name)
    return tuple(first_spellings.values())


Names = Annotated[tuple[Line, ...], Field(min_length=1), AfterValidator(_without_repeats)]
"""A parameter that lists keys. A repeat, in any case, counts once."""


def check_placeholders(parameter: str, text: str, required: Collection[str]) -> None:
    """As `template`, for use in a validator where other parameters decide the placeholders."""
    try:
        templates.check(text, required)
    except ValueError as error:
        raise ValueError(f"`{parameter}`: {error}") from None


def draw_numbers(rng: Rng, digits: int, count: int) -> list[str]:
    """Different numbers of so many digits."""
    return [str(number) for number in rng.sample(range(10 ** (digits - 1), 10**digits), count)]


def is_harmless(code: str) -> bool:
    """Whether random letters spell nothing that could offend in English."""
    return not _UNWANTED.search(code)


def repeated_line(line: str, count: int) -> Items:
    """A haystack of one line, over and over."""
    return Items("{line}", count, fixed={"line": line})


def mark_first(words: Ints, gold: Sequence[int], text: Callable[[int], str]) -> tuple[list[Needle], Ints]:
    """The first use of each gold word as a needle, written from its position, and all other positions.

    A frequent word stands thousands of times, which is too often to list.
    """
    firsts = sorted(int((words == word).argmax()) for word in gold)
    needles = [Needle(text(position), gap=position - turn) for turn, position in enumerate(firsts)]
    return needles, np.delete(np.arange(len(words), dtype=np.int64), firsts)


def in_turn(cell: Cell, count: int) -> int:
    """Which of `count` things a row gets. Each round uses all of them, in an order of its own.

    With one order for all rounds, a thing could meet the same depth every time.
    """
    rounds, turn = divmod(cell.index, count)
    return int(_turns(cell.seed, cell.task, rounds, count)[turn])


@lru_cache(maxsize=4)
def _turns(seed: int, task: str, rounds: int, count: int) -> Ints:
    return Cell(seed, task, rounds, length=0, depth=0).rng("turns").permutation(count)


def opening_of(frame: tuple[str, str], question: str) -> str:
    """The prompt's first words, by which a copy of it is known. Hayrick puts them into `details`.

    It is empty where the prompt opens with the question, which a good reply may repeat.
    """
    instruction = frame[0].partition(question)[0].removeprefix("User: ").strip()
    return instruction[:_OPENING_CHARACTERS] if len(instruction) >= _OPENING_CHARACTERS // 2 else ""
