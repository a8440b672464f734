"""What all figures share: a sheet to draw on, their style and colours, and how they become files."""

import io
import math
import textwrap
import threading
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from itertools import pairwise
from typing import Any

from matplotlib import font_manager, style
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D

ONE_COLUMN = 3.0
"""In inches, which fits a column of a two-column paper."""
FONT_SIZE = 8
LINE = 10
"""The height of a line of text, in points."""
MUTED = "#555555"
FORMATS = ("pdf", "svg", "png")

# Okabe and Ito's colour-blind safe set, without its yellow.
_LINE_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#000000", "#cc79a7", "#e69f00", "#56b4e9")
_FONT = "STIXGeneral"  # It comes with matplotlib, looks like Times, and is quick to embed in a PDF.
_POINTS_PER_INCH = 72
_SAVING: dict[str, dict[str, Any]] = {
    "pdf": {"metadata": {"CreationDate": None}},
    "svg": {"metadata": {"Date": None}},
    "png": {"pil_kwargs": {"compress_level": 2}},
}
_STYLE = {
    "text.parse_math": False,
    "text.hinting": "no_hinting",  # Or text is wider in a PNG than it was measured.
    "font.family": "serif",
    "font.serif": [_FONT, "Times New Roman"],
    "font.size": FONT_SIZE,
    "lines.solid_capstyle": "butt",
    "path.simplify": False,
    "pdf.fonttype": 42,  # Publishers refuse the default, Type 3.
    "svg.fonttype": "none",
    "svg.hashsalt": "hayrick",
}

# matplotlib has one style for the whole process, so threads take turns.
_ONE_STYLE_AT_A_TIME = threading.RLock()

Place = tuple[float, float]
_GAP = (math.nan, math.nan)


class Sheet:
    """A figure of a given width, filled from the top. Places are in points from its top left corner.

    Its text has the size that it will have in print. It uses no axes, and one artist for all the lines of
    one look, since each artist is slow to draw.
    """

    def __init__(self, inches: float) -> None:
        self.width = inches * _POINTS_PER_INCH
        self._figure = Figure()
        self._paths: dict[tuple[tuple[str, Any], ...], list[Place]] = {}
        self._to_inches = Affine2D().scale(1 / _POINTS_PER_INCH, -1 / _POINTS_PER_INCH)
        self._transform = self._to_inches + self._figure.dpi_scale_trans

    def text(self, x: float, y: float, text: str, ha: Any = "left", va: Any = "center", **look: Any) -> None:
        self._figure.text(x, y, text, ha=ha, va=va, transform=self._transform, **look)

    def paragraph(self, x: float, y: float, text: str, room: float, **look: Any) -> float:
        """Write text that wraps within `room`, and return where it ends."""
        lines = wrapped(text, room)
        for number, line in enumerate(lines):
            self.text(x, y + LINE * (number + 0.8), line, va="baseline", **look)
        return y + LINE * len(lines)

    def lines(self, lines: Iterable[Sequence[Place]], **look: Any) -> None:
        """Draw each run of places as a line, or with `marker` and no `linestyle` as points."""
        path = self._paths.setdefault(tuple(look.items()), [])
        for places in lines:
            path += [*places, _GAP]

    def boxes(self, corners: Sequence[Place], width: float, height: float, **look: Any) -> None:
        shapes = [[(x, y), (x + width, y), (x + width, y + height), (x, y + height)] for x, y in corners]
        self._figure.add_artist(PolyCollection(shapes, transform=self._transform, **look))

    def finish(self, height: float) -> Figure:
        for look, path in self._paths.items():
            xs, ys = [x for x, _ in path], [y for _, y in path]
            self._figure.add_artist(Line2D(xs, ys, transform=self._transform, **dict(look)))
        self._to_inches.translate(0, height / _POINTS_PER_INCH)
        self._figure.set_size_inches(self.width / _POINTS_PER_INCH, height / _POINTS_PER_INCH)
        return self._figure


@contextmanager
def figure_style() -> Iterator[None]:
    """The same figures whatever the user's matplotlibrc says. Text is never read as mathematics."""
    with _ONE_STYLE_AT_A_TIME, style.context(["default", _STYLE]), warnings.catch_warnings():
        # An SVG keeps its text, for the viewer's fonts to draw; `_drawable` sees to the others.
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        yield


def line_colour(number: int) -> str:
    """The colour of the model in this place, in the figures and on the page."""
    return _LINE_COLOURS[number % len(_LINE_COLOURS)]


@cache
def text_width(text: str) -> float:
    """In points, with room for the characters that are spelt out."""
    drawn, families = _drawable(text)
    font = font_manager.FontProperties(family=families, size=FONT_SIZE)
    return float(text_to_path.get_text_width_height_descent(drawn, font, ismath=False)[0])


def wrapped(text: str, room: float) -> list[str]:
    """The text in lines of at most `room` points."""
    lines = [text]
    most = len(text)
    while most > 1 and max(map(text_width, lines), default=0) > room:
        most = max(1, min(most - 1, int(most * 0.9)))
        lines = textwrap.wrap(text, most)
    return lines


def spaced(places: Sequence[float], sizes: Sequence[float]) -> list[int]:
    """Which labels of these sizes have room at these ascending places. The last always does."""
    # Each gets the room of the widest, so that even places keep their labels at even steps.
    room = max(sizes)
    if all(b - a >= (m + n) / 2 for (a, m), (b, n) in pairwise(zip(places, sizes, strict=True))):
        room = 0
    kept = [len(places) - 1]
    for n in reversed(range(len(places) - 1)):
        if places[kept[-1]] - places[n] >= room:
            kept.append(n)
    return kept[::-1]


def render(figure: Figure, form: str, dpi: int = 300) -> bytes:
    """The figure in one of `FORMATS`. It holds no date, so the same results give the same bytes."""
    texts = [] if form == "svg" else figure.findobj(Text)
    foreign = {text: text.get_text() for text in texts if not text.get_text().isascii()}
    for text, words in foreign.items():
        drawn, families = _drawable(words)
        text.set(text=drawn, fontfamily=families)
    file = io.BytesIO()
    figure.savefig(file, format=form, dpi=dpi, **_SAVING[form])
    for text, words in foreign.items():
        text.set_text(words)
    return file.getvalue()


def _drawable(text: str) -> tuple[str, list[str]]:
    """The text and its fonts. A character that no font has is spelt out, as boxes would make names alike."""
    families = {c: _FONT if c.isascii() else _family_with(c) for c in text}
    drawn = "".join(c if families[c] else ascii(c)[1:-1] for c in text)
    return drawn, [_FONT, *sorted({name for name in families.values() if name} - {_FONT})]


@cache
def _family_with(character: str) -> str | None:
    for name in _families():
        path = font_manager.findfont(font_manager.FontProperties(family=[name]))
        if font_manager.get_font(path).get_char_index(ord(character)):
            return name
    return None


def _families() -> Iterator[str]:
    yield _FONT
    yield from _installed_families()


@cache
def _installed_families() -> list[str]:
    """matplotlib lists the fonts only once, and so lacks those that were installed since."""
    manager = font_manager.fontManager
    for path in sorted(set(font_manager.findSystemFonts()) - {font.fname for font in manager.ttflist}):
        with suppress(OSError, RuntimeError):
            manager.addfont(path)
    names = {font.name for font in manager.ttflist if font.style == "normal" and font.weight == 400}
    # The Last Resort font has a box for every character.
    usable = (name for name in names if not name.startswith("Last Resort"))
    return sorted(usable, key=lambda name: (not name.endswith(" SC"), name))  # Simplified Chinese first.
