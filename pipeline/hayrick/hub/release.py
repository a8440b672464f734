"""Publishing datasets together: every check first, then each dataset, and last the index that names them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from hayrick.cards.home import Home
from hayrick.dataset.manifest import Manifest
from hayrick.errors import HayrickError
from hayrick.hub.index import Index, Listing
from hayrick.hub.parcel import Parcel
from hayrick.hub.publish import Publication, Publisher
from hayrick.workers import Mapper


@dataclass(frozen=True)
class Released:
    publications: list[Publication]
    """One for each parcel, in order."""
    listing: Listing | None = None
    """What the index lists. None without one, and in a dry run."""
    collection: str | None = None
    """Its URL."""


def publish_release(
    parcels: Sequence[Parcel],
    *,
    index: str | None = None,
    attachments: Sequence[Path] = (),
    private: bool | None = None,
    dry_run: bool = False,
    allow_undeclared_license: bool = False,
    inputs: Path | None = None,
    endpoint: str | None = None,
    mapper: Mapper = map,
    say: Callable[[str], None] = lambda line: None,
) -> Released:
    """Publish each parcel, and list them in the repo `index`. A run that stops is finished by the next.

    `private` is what the user said, if anything. Nothing is sent unless every parcel can be published.
    """
    _check_distinct(parcels)
    front = Index(index, parcels, attachments, endpoint) if index else None
    for parcel in parcels:
        parcel.check(allow_undeclared_license)
    for parcel in parcels:
        parcel.verify(inputs, mapper, say)
    publishers = [Publisher(parcel, private, endpoint, say) for parcel in parcels]
    plans = [publisher.plan() for publisher in publishers]
    hidden = [parcel.repo for parcel, plan in zip(parcels, plans, strict=True) if plan.private]
    has_index = front is not None and front.check(private, hidden)
    if dry_run:
        return Released(plans)
    if front is None:
        return Released([each.publish(Home(each.parcel.repo)) for each in publishers])
    if not has_index:
        front.writer.create(True if hidden else private)
    listing = front.attach()
    publications = [each.publish(front.home_of(each.parcel, listing)) for each in publishers]
    listing = front.publish()
    return Released(publications, listing, front.writer.collect(list(listing.datasets)))


def _check_distinct(parcels: Sequence[Parcel]) -> None:
    seen: dict[str, Manifest] = {}
    for parcel in parcels:
        ours = parcel.manifest
        other = seen.setdefault(parcel.repo.lower(), ours)
        if other.name != ours.name:
            raise HayrickError(f"{other.name} and {ours.name} would both go to {parcel.repo}. Say --org ORG.")
