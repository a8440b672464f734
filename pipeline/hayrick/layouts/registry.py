"""The layouts by name."""

from collections.abc import Collection

from hayrick.layouts.babilong import Babilong
from hayrick.layouts.base import Layout
from hayrick.layouts.kvpress import Kvpress
from hayrick.layouts.longeval import Longeval
from hayrick.layouts.openai_graphwalks import OpenaiGraphwalks
from hayrick.layouts.openai_mrcr import OpenaiMrcr
from hayrick.layouts.ruler import Ruler

LAYOUTS: dict[str, Layout] = {
    layout.name: layout
    for layout in (Ruler(), Kvpress(), Babilong(), Longeval(), OpenaiMrcr(), OpenaiGraphwalks())
}


def layouts_with(columns: Collection[str]) -> list[Layout]:
    """The layouts that a table with these columns could be of."""
    return [layout for layout in LAYOUTS.values() if any(sign <= set(columns) for sign in layout.signs)]
