"""Tables as LaTeX that needs no package, and fits the page of a plain article."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from hayrick.results.tables import Table, printable

# In ems of \footnotesize. An article's text is 39 wide at 12pt, and more at the smaller sizes.
_PAGE = 38.5
_WIDEST_TEXT = 14.0
_WIDEST_HEADING = 8.0
_GAP = 0.8
_MOST_LINES = 30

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
            notes = [rf"{escaped(note)}\par" for note in table.notes]
            lines = [
                r"\begin{table*}[tbp]",
                rf"\begingroup\sloppy\caption{{{escaped(caption)}}}\endgroup",
                rf"\smallskip\centering\footnotesize\setlength{{\tabcolsep}}{{{_GAP / 2:g}em}}",
                *_tabular(part),
                *([r"\par\smallskip\raggedright", *notes] if notes else []),
                r"\end{table*}",
            ]
            floats.append("\n".join(lines))
    return "\n\n".join(floats)


def escaped(text: str, widest: float = _WIDEST_TEXT) -> str:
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
    return "".join(c if c.isascii() or _character(c) != c else f"U+{ord(c):04X}" for c in text)


def _character(character: str) -> str:
    letter, *accents = unicodedata.normalize("NFD", character)
    if letter.isascii() and letter.isalpha() and len(accents) == 1 and accents[0] in _ACCENTS:
        return rf"\{_ACCENTS[accents[0]]}{{{letter}}}"
    return _ESCAPES.get(character, character)


def _ems(text: str) -> float:
    """At least the width of the text in Computer Modern."""
    widths = (("MW", 1.05), ("mw%@&+<>#-", 0.85), (".,:il ", 0.34), ("()", 0.4))
    return sum(
        next(
            (width for characters, width in widths if c in characters),
            0.8 if c.isupper() else 0.5 if c.isdigit() else 0.56,
        )
        for c in _drawable(text)
    )


def _widths(table: Table) -> list[float]:
    """Of each column. Text, and a heading over figures, wrap where they are long."""
    widths = []
    for number, (heading, *cells) in enumerate(zip(*table.lines, strict=True)):
        body = max(map(_ems, cells), default=0)
        if number in table.text_columns:
            body = min(body, _WIDEST_TEXT)
        widths.append(max(body, min(_ems(heading), _WIDEST_HEADING)))
    return widths


def _parts(table: Table) -> Iterator[Table]:
    """The table in as few parts as fit a page, each with the heading and the first column."""
    widths = _widths(table)
    groups = [[0]]
    for number in range(1, len(widths)):
        if sum(widths[n] + _GAP for n in (*groups[-1], number)) > _PAGE:
            groups.append([0])
        groups[-1].append(number)
    heading, *body = table.lines
    for columns in groups:
        text_columns = [place for place, number in enumerate(columns) if number in table.text_columns]
        for start in range(0, len(body), _MOST_LINES):
            lines = [heading, *body[start : start + _MOST_LINES]]
            yield Table([[line[number] for number in columns] for line in lines], text_columns)


def _tabular(table: Table) -> list[str]:
    widths = _widths(table)
    sides = ["l" if number in table.text_columns else "r" for number in range(len(widths))]

    def line(cells: Sequence[str], anchor: str) -> str:
        boxes = (_cell(*column, anchor) for column in zip(cells, widths, sides, strict=True))
        return " & ".join(boxes) + r" \\"

    heading, *body = table.lines
    return [
        rf"\begin{{tabular}}{{{''.join(sides)}}}",
        r"\hline",
        line(heading, "b"),
        r"\hline",
        *(line(cells, "t") for cells in body),
        r"\hline",
        r"\end{tabular}",
    ]


def _cell(text: str, width: float, side: str, anchor: str) -> str:
    if _ems(text) > width:
        ragged = r"\raggedright" if side == "l" else r"\raggedleft"
        return rf"\parbox[{anchor}]{{{width:.1f}em}}{{{ragged}\strut {escaped(text, width)}\strut}}"
    # The mark of a partial figure hangs in the gap, so that the digits stay in line.
    return re.sub(r"(?<=\d)\{\*\}$", r"\\rlap{*}", escaped(text, width))
