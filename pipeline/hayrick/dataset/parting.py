"""What further splits do and do not share with the other splits, in the words that users read."""

from collections.abc import Sequence

from hayrick.dataset.manifest import Release
from hayrick.dataset.parted import Parted
from hayrick.phrases import some_of
from hayrick.recipe.splits import TEST, split_of

DRAWING_ORDER = (TEST, "validation", "train")
"""Each split is kept from those before it. The largest comes last, so that it takes no draw from them."""
FRAGMENT_BYTES = 40
"""Shorter pieces of text, such as `Thank you.` or a line `return None`, are not compared."""

MEANINGS: dict[Parted, str] = {
    "prose": f"no sentence or line of the haystack, of {FRAGMENT_BYTES} bytes or more, is in both",
    "stories": "no row of one has the needles, the question and the gold of a row of the other",
    "facts": (
        "no needle that one asks for is a needle of the other, asked or not. None that `test` asks for "
        "stands in the haystack of `train` or `validation`, and none of `validation` in that of `train`"
    ),
    "pairs": "no question has the same gold in both, but for the reply that there is no answer",
    "answers": "no item of `target` is in both, but for the reply that there is no answer",
    "needles": "the asked needles of a row, taken together, are not in both",
    "values": "no answer, and no rival that the prompt does not name, is an answer or a rival in both",
    "questions": "no `question` is in both",
}
"""What it means that a kind is parted between two splits."""
DRAWN: tuple[Parted, ...] = ("stories", "facts", "pairs", "answers", "needles", "values", "questions")
"""What a row is drawn again for. Where not all can be parted, the earlier ones come first."""

_NAMES_SHOWN = 4


def earlier_splits(split: str) -> Sequence[str]:
    """The splits that are drawn before this one."""
    return DRAWING_ORDER[: DRAWING_ORDER.index(split)]


def shared(release: Release, name: str) -> list[str]:
    """What the rows of a further config may have in common with those of other splits."""
    parted = release.splits[name].parted or ()
    return [*(kind for kind in DRAWN if kind not in parted), *([] if "prose" in parted else ["filler"])]


def kept_from(release: Release, split: str) -> Sequence[str]:
    """The splits that one was drawn to differ from. Before 0.3.0 that was only the test split."""
    earlier = earlier_splits(split) if release.hayrick else [TEST]
    return [each for each in earlier if each in map(split_of, release.all_configs)]


def parting_notes(release: Release, names: Sequence[str]) -> list[str]:
    """A line for each group of these configs: what is parted from which splits, and what is not."""
    groups: dict[str, list[str]] = {}
    for name in filter(release.splits.__contains__, names):
        others = " and ".join(kept_from(release, split_of(name)))
        note = f"parted from {others}: {', '.join(release.splits[name].parted or ['nothing'])}."
        if common := shared(release, name):
            note += f" Not parted: {', '.join(common)}."
        groups.setdefault(note, []).append(name)
    return [f"{some_of(group, _NAMES_SHOWN)}: {note}" for note, group in groups.items()]
