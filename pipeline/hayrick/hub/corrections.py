"""Telling the reader of a published version that a later one has corrected its rows."""

import logging
from contextlib import suppress
from threading import Thread
from typing import TYPE_CHECKING

from hayrick.cards.markdown import one_line
from hayrick.dataset.folder import Dataset
from hayrick.dataset.manifest import PastVersion, version_order
from hayrick.phrases import cut_short
from hayrick.text.hub_files import hub_endpoint

if TYPE_CHECKING:
    from hayrick.hub.remote import Remote

_LONGEST_WAIT = 2
_LONGEST_CHANGES = 1000

_settled: set[tuple[str, str, str]] = set()
"""The versions that this process has spoken of, or could not look up."""


def tell_of_corrections(dataset: Dataset) -> None:
    """Log the `changes` of each newer major version. A Hub that fails or is slow is passed over."""
    origin = dataset.provenance
    # A folder's own word must not send the user's token to another host.
    if origin is None or origin.endpoint != hub_endpoint():
        return
    key = (origin.endpoint, origin.repo, dataset.manifest.version)
    if key in _settled:
        return
    from hayrick.hub.remote import (
        Remote,  # The client is slow to import, and a built folder does not need it.
    )

    notices: list[str] = []

    def look_up() -> None:
        with suppress(Exception):
            notices.append(_notice(Remote(origin.repo, tries=1), dataset.manifest.version))

    # A request's timeout does not cover the look-up of a host's name, nor an answer that trickles.
    thread = Thread(target=look_up, daemon=True)
    thread.start()
    thread.join(_LONGEST_WAIT)
    if notices != [""]:
        _settled.add(key)
    for notice in filter(None, notices):
        logging.getLogger("hayrick.hub").warning("%s", notice)


def _notice(remote: "Remote", version: str) -> str:
    """Empty if the repo has no newer major version."""
    major = version_order(version)[0]
    newest = max([version, *remote.refs().versions], key=version_order)
    if version_order(newest)[0] == major:
        return ""
    lines = [f"{remote.repo}@{version} has been superseded by {remote.repo}@{newest}, which has other rows."]
    # As plain JSON, since a later Hayrick may have written it.
    manifest = remote.manifest_data(f"v{newest}")
    own = PastVersion(version=newest, digest=manifest["digest"], changes=manifest["recipe"].get("changes"))
    for each in [*map(PastVersion.model_validate, manifest.get("history", ())), own]:
        if version_order(each.version)[0] > major:
            major = version_order(each.version)[0]
            changes = cut_short(one_line(each.changes or "Its card names no changes."), _LONGEST_CHANGES)
            lines.append(f"  {each.version}: {changes}")
    return "\n".join(lines)
