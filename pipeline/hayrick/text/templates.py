"""Texts with `{name}` placeholders: filled to write a row, and turned into patterns to read one."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache

from hayrick.text.searching import clue_to, places_of

_MARK = re.compile(r"\{\{(\w+)\}\}|\{([^\W\d]\w*)\}")
_EXPRESSION = re.compile(r"\{(?:[^\W\d]\w*(?:[.\[!(]|:(?! ))[^{}\n]*|\d*)\}")
LONGEST_VALUE = 200
_SHORTEST_ANCHOR = 8


@lru_cache(maxsize=1024)
def parse(template: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The literal texts, and the names that stand between them. `{{name}}` is the literal `{name}`."""
    literals = [""]
    names = []
    position = 0
    for mark in _MARK.finditer(template):
        literals[-1] += template[position : mark.start()]
        position = mark.end()
        if mark[1]:
            literals[-1] += f"{{{mark[1]}}}"
        else:
            names.append(mark[2])
            literals.append("")
    literals[-1] += template[position:]
    return tuple(literals), tuple(names)


def check(template: str, required: Collection[str], optional: Collection[str] = ()) -> str:
    known = ", ".join(f"{{{name}}}" for name in (*required, *optional)) or "none"
    expression = _EXPRESSION.search(template)
    if expression and expression[0] != "{}":
        raise ValueError(f"{expression[0]} is an expression; a placeholder is a plain name (here: {known})")
    names = parse(template)[1]
    for name in names:
        if name not in required and name not in optional:
            raise ValueError(
                f"unknown placeholder {{{name}}} (here: {known}); write {{{{{name}}}}} to keep it as text"
            )
    for name in required:
        if name not in names:
            raise ValueError(f"the text must hold {{{name}}}")
    return template


def fill(template: str, **values: object) -> str:
    return _format_string(template).format_map(values)


@lru_cache(maxsize=1024)
def _format_string(template: str) -> str:
    literals, names = parse(template)
    first, *others = (literal.replace("{", "{{").replace("}", "}}") for literal in literals)
    return first + "".join(f"{{{name}}}{literal}" for name, literal in zip(names, others, strict=True))


def fill_around(template: str, name: str, /, **values: object) -> tuple[str, str]:
    """The filled text before and after the placeholder `name`."""
    literals, names = parse(template)
    parts = [literals[0]]
    for other, literal in zip(names, literals[1:], strict=True):
        parts += ["" if other == name else str(values[other]), literal]
    cut = 2 * names.index(name) + 1
    return "".join(parts[:cut]), "".join(parts[cut:])


def longest_literal(template: str) -> str:
    """What every filling of the template holds: a haystack without it cannot imitate the template."""
    return max(parse(template)[0], key=len).strip()


def any_of(words: Iterable[str]) -> str:
    return _any_of(tuple(words))


@lru_cache(maxsize=64)
def _any_of(words: tuple[str, ...]) -> str:
    return "|".join(re.escape(word) for word in sorted(words, key=lambda word: (-len(word), word)))


def _anchor(fixed: Iterable[str], text: str) -> str:
    """The fixed text that is quickest to search for: a long one with a rare character, or the longest."""
    longest, *others = sorted(fixed, key=len, reverse=True)
    candidates = (part for part in (longest, *others) if len(part) >= _SHORTEST_ANCHOR)
    return next((part for part in candidates if clue_to(part, text) != part), longest)


@lru_cache(maxsize=512)
def compiled(
    template: str, slots: tuple[tuple[str, str | re.Pattern[str]], ...]
) -> tuple[re.Pattern[str], tuple[str, ...]]:
    """The pattern of a template, and the fixed texts between its open slots."""
    literals, names = parse(template)
    given = dict(slots)
    fixed = [literals[0]]
    source = re.escape(literals[0])
    seen = set()
    for name, literal in zip(names, literals[1:], strict=True):
        slot = given[name]
        if isinstance(slot, str):
            source += re.escape(slot + literal)
            fixed[-1] += slot + literal
        else:
            source += (f"(?P={name})" if name in seen else f"(?P<{name}>{slot.pattern})") + re.escape(literal)
            seen.add(name)
            fixed.append(literal)
    return re.compile(source), tuple(fixed)


def find_all(
    template: str, text: str, longest: int = LONGEST_VALUE, /, **slots: str | re.Pattern[str]
) -> Iterator[re.Match[str]]:
    """Each filling of the template in `text`.

    A slot is a fixed text, or a pattern of at most `longest` characters that is captured by its name.
    """
    pattern, fixed = compiled(template, tuple(slots.items()))
    anchor = _anchor(fixed, text)
    if not anchor:
        yield from pattern.finditer(text)
        return
    # A plain search for a fixed text is many times faster than the pattern on a long row.
    reach = sum(map(len, fixed)) + longest * (len(fixed) - 1)
    done = 0
    for hit in places_of(anchor, text):
        if hit < done:
            continue
        match = pattern.search(text, max(done, hit - reach), hit + reach)
        if match and match.start() <= hit:
            yield match
            done = match.end()
