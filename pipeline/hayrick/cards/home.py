"""Where a dataset is published, and what is published with it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Home:
    """What a card links to. Repos are `ORG/NAME`."""

    repo: str | None = None
    """The dataset's own, if not the one that its recipe names."""
    index: str | None = None
    siblings: tuple[str, ...] = ()
    """The other datasets of the release."""
    wheel: str | None = None
    """The URL of Hayrick's wheel."""
