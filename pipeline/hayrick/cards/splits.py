"""The card's section on the splits beside `test`."""

import json
from collections.abc import Sequence

from hayrick.cards.markdown import Markup, code, fence, table
from hayrick.dataset.manifest import ConfigSummary, Release
from hayrick.dataset.parting import MEANINGS, shared
from hayrick.recipe import length_name
from hayrick.recipe.splits import bare_name, split_of

_OPENING = (
    "The rows below are for training. They carry no canary, and their `messages` end with the assistant's "
    "answer, as TRL's `SFTTrainer` takes them. The rest of this card describes the `test` split, which is "
    "the only one that Hayrick scores, and which must be kept out of training."
)
_LIMITS = (
    "A kind is not parted where there are too few to draw from, as with yes and no, or bAbI's six rooms. "
    "`filler` is a haystack that is not running prose: lists are drawn afresh from the pool "
    "that test rows draw on, and documents and passages from the split's own share. "
    "All splits have the same prompts and wording, so a model that was trained on these rows has practised "
    "the test's task. Say so beside its scores."
)


def splits_section(release: Release, repo: str | None = None) -> Markup | None:
    """A section with its heading, or None if the dataset has only a test split."""
    if not release.splits:
        return None
    configs = release.splits.values()
    columns: dict[str, Sequence[object]] = {
        "Split": [code(split_of(name)) for name in release.splits],
        "Config": [code(bare_name(name)) for name in release.splits],
        "Rows": [f"{config.rows:,}" for config in configs],
        "Length": list(map(_lengths, configs)),
        "Parted from other splits": [", ".join(config.parted or ["nothing"]) for config in configs],
        "Not parted": [", ".join(shared(release, name)) for name in release.splits],
    }
    blocks = [
        "## Training splits",
        _OPENING,
        table(columns, ["Rows"]),
        fence(_snippet(release, repo), "python"),
        "`hayrick verify` checks, for each two splits, each kind that is parted:",
        "\n".join(f"- **{kind}:** {meaning}." for kind, meaning in MEANINGS.items()),
        _LIMITS,
    ]
    return Markup("\n\n".join(blocks))


def _lengths(config: ConfigSummary) -> str:
    if config.shortest is None:
        return length_name(config.length)
    return f"{length_name(config.shortest)} to {length_name(config.length)}"


def _snippet(release: Release, repo: str | None) -> str:
    name = next(iter(release.splits))
    repo = repo or release.about.repo
    arguments = [json.dumps(repo or "ORG/NAME"), json.dumps(bare_name(name))]
    arguments += [f'split="{split_of(name)}"', f'revision="v{release.version}"']
    return f"from datasets import load_dataset\n\nrows = load_dataset({', '.join(arguments)})"
