"""What all figures share: their style, their colours, and how they become files."""

import io
import textwrap
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import matplotlib as mpl
from matplotlib import font_manager, style
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.text import Text

# It is even in lightness, colour-blind safe, and nowhere near the white of an empty cell.
SCALE = mpl.colormaps["viridis"]
MUTED = "#555555"

# Okabe and Ito's colour-blind safe set, without its yellow.
_LINE_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
_FONT = "DejaVu Sans"
_DPI = 150
_MARGIN_INCHES = 0.2

# matplotlib has one style for the whole process, so threads take turns.
_ONE_STYLE_AT_A_TIME = threading.RLock()


@contextmanager
def figure_style() -> Iterator[None]:
    """The same figures whatever the user's matplotlibrc says. Text is never read as mathematics."""
    settings = {"text.parse_math": False, "font.size": 9, "svg.fonttype": "none", "svg.hashsalt": "hayrick"}
    with _ONE_STYLE_AT_A_TIME, style.context(["default", settings]), warnings.catch_warnings():
        # An SVG keeps its text, for the viewer's fonts to draw; `_fit_to_fonts` sees to the PNG.
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        yield


def colours(accuracy: float) -> tuple[str, str]:
    """Of a cell, and of the text on it."""
    return to_hex(SCALE(float(accuracy))), "#ffffff" if accuracy < 0.45 else "#000000"


def line_colour(number: int) -> str:
    """The colour of the model in this place, in the figures and on the page."""
    return _LINE_COLOURS[number % len(_LINE_COLOURS)]


def wrapped(text: str, width: int = 70) -> str:
    return textwrap.fill(text, width, break_on_hyphens=False)


def render(figure: Figure) -> dict[str, bytes]:
    """By suffix. The files hold no date, so the same results give the same bytes."""
    svg = io.BytesIO()
    png = io.BytesIO()
    figure.set_dpi(_DPI)
    FigureCanvasAgg(figure)
    # Measured once, as `bbox_inches="tight"` would draw the figure once more for each format.
    box = figure.get_tightbbox().padded(_MARGIN_INCHES)
    figure.savefig(svg, format="svg", bbox_inches=box, metadata={"Date": None})
    if foreign := [text for text in figure.findobj(Text) if not text.get_text().isascii()]:
        for text in foreign:
            _fit_to_fonts(text)
        box = figure.get_tightbbox().padded(_MARGIN_INCHES)
    figure.savefig(png, format="png", bbox_inches=box, dpi=_DPI)
    return {"svg": svg.getvalue(), "png": png.getvalue()}


def _fit_to_fonts(text: Text) -> None:
    """A character that no installed font has is spelt out, as empty boxes would make names alike."""
    families = {c: _FONT if c.isascii() else _family_with(c) for c in text.get_text()}
    text.set_fontfamily([_FONT, *sorted({name for name in families.values() if name} - {_FONT})])
    text.set_text("".join(c if families[c] else ascii(c)[1:-1] for c in text.get_text()))


@cache
def _family_with(character: str) -> str | None:
    fonts = (f for f in font_manager.fontManager.ttflist if f.style == "normal" and f.weight == 400)
    # The Last Resort font has a box for every character.
    for name in (_FONT, *sorted({font.name for font in fonts if not font.name.startswith("Last Resort")})):
        path = font_manager.findfont(font_manager.FontProperties(family=[name]))
        if font_manager.get_font(path).get_char_index(ord(character)):
            return name
    return None
