"""Tables as LaTeX that needs no package, and fits the page of a plain article."""

import math
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, Self

from hayrick.results.tables import Table, printable

# In ems of \footnotesize. An article's text is 39 wide at 12pt, and more at the smaller sizes.
_PAGE = 38.5
_TEXT_WIDTHS = (16.0, 13.0, 10.0, 8.0, 6.5)
_WIDTHS = {"MW": 1.05, "mw%@&+<>#": 0.85, ".,:il ": 0.34, "()ftr": 0.42, "0123456789": 0.5}
_GAP = 0.9
_MOST_LINES = 34
_WITH_INTERVAL = re.compile(r"([\d.]+\*?) \(([\d.]+-[\d.]+)\)")
_SCRIPT_SIZE = 0.9
_SCRIPTS = ("CYRILLIC", "GREEK", "CJK", "HIRAGANA", "KATAKANA", "HANGUL")
_DAGGER = r"$^\\dagger$"  # It marks a partial figure, as a star would be read as "significant".

_ESCAPES = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    **{character: f"{{{character}}}" for character in "[]*`"},  # They would be options, or ligatures.
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "ß": r"\ss{}",
    "ø": r"\o{}",
}
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0308\u030a\u030c\u0327", "`'^~\"rvc", strict=True))


def as_latex(tables: Iterable[Table], source: str) -> str:
    """A float for each table, with its notes beneath it, and with `source` in its caption.

    A table that is too wide or too long goes on in further floats.
    """
    floats = []
    for table in tables:
        for number, part in enumerate(_parts(table)):
            caption = f"{table.title}{', continued' if number else ''}. {source}"
            notes = [re.sub(r"^\{\*\}", _DAGGER, escaped(note)) + r"\par" for note in table.notes]
            lines = [
                _caption(caption),
                rf"\smallskip\centering\footnotesize\setlength{{\tabcolsep}}{{{_GAP / 2:g}em}}",
                r"\renewcommand{\arraystretch}{1.1}",
                *part,
                *([r"\par\smallskip\raggedright", *notes] if notes else []),
            ]
            floats.append(_float("table*", lines))
    return "\n\n".join(floats)


def as_figure(path: str, caption: str) -> str:
    """A float that includes a figure's file unscaled. It needs the package graphicx."""
    return _float("figure", [rf"\centering\includegraphics{{{path}}}", _caption(caption)])


def _caption(text: str) -> str:
    """Without hyphens, which would seem to be a part of an address."""
    return rf"\begingroup\sloppy\hyphenpenalty=10000 \caption{{{escaped(text)}}}\endgroup"


def _float(kind: str, lines: Sequence[str]) -> str:
    """A letter of another script prints as itself if the article has set it up, and else as its code."""
    fallbacks = [
        rf"\expandafter\providecommand\csname u8:\detokenize{{{letter}}}\endcsname{{{_code(letter)}}}%"
        for letter in sorted(filter(_is_of_other_script, set("".join(lines))))
    ]
    return "\n".join([rf"\begin{{{kind}}}[tbp]", *fallbacks, *lines, rf"\end{{{kind}}}"])


def escaped(text: str, widest: float = _PAGE / 2) -> str:
    """The text as LaTeX. A word of over `widest` ems may break: after its punctuation, or else anywhere."""
    words = []
    for word in _drawable(text).split(" "):
        pieces = re.split(r"(?<=[-/_+@])", word) if _ems(word) > widest else [word]
        pieces = [part for piece in pieces for part in (piece if _ems(piece) > widest else [piece])]
        words.append(r"\allowbreak{}".join("".join(map(_character, piece)) for piece in pieces))
    latex = re.sub(r"-(?=-)", "-{}", " ".join(words))
    if re.fullmatch(r"-|(?:[-+\d.,() ]|to|\{\*\})+", latex):  # Figures get real minus signs and dashes.
        return re.sub(r"(?<![^ (])-(?=\d)", "$-$", re.sub(r"(?<=\d)-(?=\d)|^-$", "--", latex))
    return latex


def _drawable(text: str) -> str:
    """The text, with the characters spelt out that pdfLaTeX would stop at."""
    text = unicodedata.normalize("NFC", printable(text))
    return "".join(c if _is_drawable(c) else _code(c) for c in text)


def _is_drawable(character: str) -> bool:
    return character.isascii() or _character(character) != character or _is_of_other_script(character)


def _is_of_other_script(character: str) -> bool:
    return character.isalpha() and unicodedata.name(character, "").startswith(_SCRIPTS)


def _code(character: str) -> str:
    return f"U+{ord(character):04X}"


def _character(character: str) -> str:
    letter, *accents = list(unicodedata.normalize("NFD", character))
    if letter.isascii() and letter.isalpha() and len(accents) == 1 and accents[0] in _ACCENTS:
        return rf"\{_ACCENTS[accents[0]]}{{{letter}}}"
    return _ESCAPES.get(character, character)


def _ems(text: str) -> float:
    """At least the width of the text in Computer Modern."""
    return sum(map(_character_ems, _drawable(text)))


def _character_ems(character: str) -> float:
    if _is_of_other_script(character):
        return _ems(_code(character))
    for characters, width in _WIDTHS.items():
        if character in characters:
            return width
    return 0.8 if character.isupper() else 0.56


class _Layout(NamedTuple):
    """How a table's columns are set."""

    widths: list[float]
    stacked: bool
    """Whether an interval stands beneath its figure."""

    @classmethod
    def of(cls, table: Table, widest: float, stacked: bool) -> Self:
        """Text, and a heading over figures, wrap beyond `widest`."""
        widths = []
        for number, (heading, *cells) in enumerate(zip(*table.lines, strict=True)):
            if number in table.text_columns:
                widths.append(min(max(map(_ems, [heading, *cells])), widest))
            else:
                figures = (_figure_ems(cell, stacked) for cell in cells)
                widths.append(max(*figures, min(_ems(heading), widest * 0.75)))
        return cls(widths, stacked)

    @property
    def groups(self) -> list[list[int]]:
        """The columns in groups that fit the page, each led by the first."""
        groups = [[0]]
        for number in range(1, len(self.widths)):
            if sum(self.widths[n] + _GAP for n in (*groups[-1], number)) > _PAGE:
                groups.append([0])
            groups[-1].append(number)
        return groups


def _figure_ems(text: str, stacked: bool) -> float:
    if stacked and (found := _WITH_INTERVAL.fullmatch(text)):
        return max(_ems(found[1]), _SCRIPT_SIZE * _ems(found[2]))
    return _ems(text.removesuffix("*"))


def _parts(table: Table) -> Iterator[list[str]]:
    """The table as `tabular`s that each fit a page: as few as can be, and then as roomy."""
    layouts = (_Layout.of(table, widest, stacked) for stacked in (False, True) for widest in _TEXT_WIDTHS)
    layout = min(layouts, key=lambda layout: len(layout.groups) * len(_pages(table, layout)))
    for columns in layout.groups:
        for body in _pages(table, layout):
            yield _tabular(table, layout, columns, body)


def _pages(table: Table, layout: _Layout) -> list[Sequence[Sequence[str]]]:
    """The lines below the heading, in runs that fit a page's height."""
    heading, *body = table.lines
    heights = (math.ceil(_ems(line[n]) / layout.widths[n]) for line in body for n in table.text_columns)
    taken = max(math.ceil(_ems(cell) / width) for cell, width in zip(heading, layout.widths, strict=True))
    taken += sum(math.ceil(_ems(note) / _PAGE) for note in table.notes)
    room = max(_MOST_LINES - taken, _MOST_LINES // 4)
    most = max(1, room // max(1 + layout.stacked, *heights))
    return [body[start : start + most] for start in range(0, len(body), most)]


def _tabular(
    table: Table, layout: _Layout, columns: Sequence[int], body: Sequence[Sequence[str]]
) -> list[str]:
    def line(cells: Sequence[str], is_heading: bool = False) -> str:
        boxes = []
        for n in columns:
            if n in table.text_columns or is_heading:
                ragged = r"\raggedright" if n in table.text_columns else r"\raggedleft"
                boxes.append(_text(cells[n], layout.widths[n], ragged, "b" if is_heading else "t"))
            else:
                boxes.append(_figure(cells[n], layout.stacked))
        return " & ".join(boxes) + r" \\"

    sides = "".join("l" if n in table.text_columns else "r" for n in columns)
    heading = line(table.lines[0], is_heading=True)
    return [
        rf"\begin{{tabular}}{{{sides}}}",
        r"\hline",
        heading,
        r"\hline",
        *map(line, body),
        r"\hline",
        r"\end{tabular}",
    ]


def _text(text: str, width: float, ragged: str, anchor: str) -> str:
    if _ems(text) <= width:
        return escaped(text, width)
    return rf"\parbox[{anchor}]{{{width:.1f}em}}{{{ragged}\strut {escaped(text, width)}\strut}}"


def _figure(text: str, stacked: bool) -> str:
    if stacked and (found := _WITH_INTERVAL.fullmatch(text)):
        lines = rf"{_figure(found[1], False)}\\[-2pt]\scriptsize {escaped(found[2])}"
        return rf"\begin{{tabular}}[t]{{@{{}}r@{{}}}}{lines}\end{{tabular}}"
    # The mark of a partial figure hangs in the gap, so that the digits stay in line.
    hanging = re.sub(r"\{\*\}$", rf"\\rlap{{{_DAGGER}}}", escaped(text))
    return re.sub(r"\{\*\}", _DAGGER, hanging)
