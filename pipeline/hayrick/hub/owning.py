"""Which files of a repo a publisher may replace: those that it put there, and that nobody has edited."""

import re
from collections.abc import Collection, Iterable, Sequence

from hayrick.dataset.manifest import CARD
from hayrick.errors import HayrickError
from hayrick.hub.uploads import Upload
from hayrick.hub.writer import Writer
from hayrick.phrases import some_of

_NAMES_SHOWN = 5
# The Hub writes such a card when a repo is made with a licence.
_STUB = re.compile(rb"(---\s+license:.*\s+---)?\s*")


def unedited(writer: Writer, head: str, tag: str, paths: Iterable[str]) -> set[str]:
    """Those of the paths that are at `head` as they were at the tag; all of them if it is still to come."""
    tree = writer.tree(head)
    present = tree.keys() & set(paths)
    refs = writer.refs()
    if tag not in refs.tags:
        return present
    tagged = writer.tree(writer.tagged_commit(refs, tag))
    return {path for path in present if path in tagged and tagged[path].blob_id == tree[path].blob_id}


def check_replaceable(writer: Writer, head: str, uploads: Sequence[Upload], ours: Collection[str]) -> None:
    """Refuse uploads that would replace the owner's files."""
    tree = writer.tree(head)
    theirs = [upload.path for upload in uploads if upload.path in tree and upload.path not in ours]
    if CARD in theirs and _STUB.fullmatch(writer.document(head, CARD) or b""):
        theirs.remove(CARD)
    if theirs:
        prose = " Prose for a dataset's card goes in its recipe's `card`." if CARD in theirs else ""
        raise HayrickError(
            f"{writer.repo} has its own {some_of(theirs, _NAMES_SHOWN)}, written or edited by hand, which "
            f"publishing would replace. Rename or delete that in the repo, or publish to another.{prose}"
        )
