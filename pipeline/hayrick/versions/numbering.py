"""From 1.0.0 on, a version's number says what happened to the rows."""

from collections.abc import Callable, Iterable, Mapping

from hayrick.dataset.manifest import Release, version_order
from hayrick.errors import IntegrityError
from hayrick.versions.changes import (
    MEANINGS,
    config_changes,
    explained,
    indented,
    level_of,
    next_version,
    share_changes,
)


def check_number(
    new: Release, frozen: Mapping[str, Release], hashes: Callable[[str], Iterable[str]]
) -> list[str]:
    """Refuse a new version whose number promises too much. Before 1.0.0, return a note instead.

    `hashes` gives the row hashes of a config of the new version.
    """
    order = version_order(new.version)
    kin = [version for version in frozen if version_order(version)[0] == order[0]]
    earlier = [version for version in kin if version_order(version) < order]
    if not earlier:
        if kin and order[0] > 0:
            _check_before(new, frozen[min(kin, key=version_order)], frozen)
        return []
    previous = frozen[max(earlier, key=version_order)]
    changes = config_changes(previous, new, hashes)
    level = level_of(changes.values())
    if order >= version_order(next_version(previous.version, level)):
        return []
    wanted = next_version(previous.version, level, frozen)
    since = f"since {previous.version}, {MEANINGS[level]}"
    if order[0] == 0:
        return [
            f"Note that {since}: readers will expect a {level} version, {wanted}.",
            *indented(share_changes(previous, new)),
        ]
    lines = [
        f"{new.label} was not frozen: {since}, which takes a {level} version.",
        *explained(previous, new, changes),
        f"Undo the change, or set `version: {wanted}`.",
    ]
    raise IntegrityError("\n".join(lines))


def _check_before(new: Release, later: Release, taken: Iterable[str]) -> None:
    """A version put before the first of its major number must not make that one's number untrue."""
    if version_order(later.version)[:2] == version_order(new.version)[:2]:
        fits = later.digest == new.digest
    else:
        # The later rows are not at hand, so a config that has more of them is taken to extend this one.
        fits = all(
            (grown := later.all_configs.get(name))
            and (grown.digest == config.digest or grown.rows > config.rows)
            for name, config in new.all_configs.items()
        )
    if not fits:
        wanted = next_version(later.version, "major", taken)
        raise IntegrityError(
            f"{new.label} was not frozen: {later.version} is frozen already, and its number says that it "
            f"keeps these rows, which it does not. Set `version: {wanted}`."
        )
