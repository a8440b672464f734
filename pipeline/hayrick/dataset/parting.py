"""What further splits do and do not share with the test split, in the words that users read."""

from collections.abc import Mapping, Sequence

from hayrick.dataset.manifest import Release
from hayrick.dataset.parted import Parted
from hayrick.phrases import some_of

FRAGMENT_BYTES = 40
"""Shorter pieces of text, such as `Thank you.` or a line `return None`, are not compared."""

MEANINGS: dict[Parted, str] = {
    "prose": f"no sentence or line of the haystack, of {FRAGMENT_BYTES} bytes or more, is in a test row",
    "stories": "no row has the needles, the question and the gold of a test row",
    "answers": "no item of `target` is in a test row's `target`, but for the reply that there is no answer",
    "needles": "the asked needles, taken together, are not those of a test row",
    "values": "no answer, and no rival that the prompt does not name, is an answer or a rival in a test row",
    "questions": "no `question` is a test row's",
}
DRAWN: tuple[Parted, ...] = ("stories", "answers", "needles", "values", "questions")
"""What a row is drawn again for. Where not all can be parted, the earlier ones come first."""

_NAMES_SHOWN = 4


def shared(parted: Sequence[Parted]) -> list[str]:
    """What rows with these kinds parted may still have in common with test rows."""
    kinds = [kind for kind in DRAWN if kind not in parted]
    return [*kinds, *([] if "prose" in parted else ["filler"])]


def _alike(release: Release, names: Sequence[str]) -> Mapping[tuple[Parted, ...], list[str]]:
    """Those of the names that are of further splits, grouped by what is parted in them."""
    groups: dict[tuple[Parted, ...], list[str]] = {}
    for name in names:
        if name in release.splits:
            groups.setdefault(tuple(release.splits[name].parted or ()), []).append(name)
    return groups


def parting_notes(release: Release, names: Sequence[str]) -> list[str]:
    """A line for each group of these configs: what is parted from the test split, and what is not."""
    notes = []
    for parted, group in _alike(release, names).items():
        note = f"{some_of(group, _NAMES_SHOWN)}: parted from test: {', '.join(parted) or 'nothing'}."
        if small := [kind for kind in DRAWN if kind not in parted]:
            note += f" Not parted, as there are too few to draw from: {', '.join(small)}."
        if "stories" not in parted:
            note += " So these rows can ask exactly what test rows ask."
        if "prose" not in parted:
            note += " A list's filler is drawn afresh from the pool that test draws on."
        notes.append(note)
    return notes
