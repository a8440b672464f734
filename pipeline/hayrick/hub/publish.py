"""Publishing a frozen version.

Each round reads the repo afresh and takes one step: a commit on a known parent, or the tag once the remote
hashes are all right. So a run that died, a lost reply and a rival publisher need no handling of their own.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from hayrick.cards.documents import render_documents
from hayrick.cards.header import LICENSE
from hayrick.cards.home import Home
from hayrick.dataset.manifest import (
    CARD_OVERRIDES,
    DOCUMENTS,
    MANIFEST,
    Companion,
    FileRecord,
    Manifest,
    is_shard,
    version_order,
)
from hayrick.errors import HayrickError
from hayrick.hub.address import Address
from hayrick.hub.owning import check_replaceable, unedited
from hayrick.hub.parcel import Parcel
from hayrick.hub.remote import Refs
from hayrick.hub.uploads import PENDING, STALE, Commit, Room, Tree, Upload, next_commit, whole_change
from hayrick.hub.writer import MAIN, SETBACKS, Writer
from hayrick.phrases import some_of
from hayrick.text.hub_retrying import TooSlowError
from hayrick.versions.changes import causes, indented, next_version

_NAMES_SHOWN = 3


@dataclass(frozen=True)
class Publication:
    commit: str | None
    """None in a dry run, unless the version is there already."""
    private: bool | None
    """None for a repo that is still to be made, as visible as its owner's default."""
    branch: str | None = None
    """None if the version was there already."""
    change: Commit | None = None
    """What a dry run would send."""

    @property
    def state(self) -> str:
        if self.commit is None:
            return "dry-run"
        return "published" if self.branch else "unchanged"


def _wrote_license(manifest: Manifest, tree: Tree) -> bool:
    with suppress(HayrickError):  # Its recipe may be one that this Hayrick cannot read.
        text = render_documents(manifest).get(LICENSE)
        return text is not None and Upload.of_text(LICENSE, text).is_in(tree)
    return False


class Publisher:
    """Takes one parcel to its repo. `private` is what the user said of the repo, if anything."""

    def __init__(
        self, parcel: Parcel, private: bool | None, endpoint: str | None, say: Callable[[str], None]
    ) -> None:
        self.parcel = parcel
        self.manifest = parcel.manifest
        self.asked_private = private
        self.writer = Writer(parcel.repo, endpoint)
        self.say = say
        self.room = Room.usual()
        self.address = Address(parcel.repo, self.manifest.version)
        self.home = Home(parcel.repo)
        self.is_private = self.writer.check_access(private)
        """None while there is no repo."""

    def plan(self) -> Publication:
        """What `publish` would do. It raises each refusal that can be foreseen."""
        if self.is_private is not None:
            return self._run(dry_run=True)
        uploads = self.parcel.uploads(self.parcel.documents(self.manifest, self.home), with_shards=True)
        return Publication(None, self._new_visibility, MAIN, Commit(uploads, []))

    def publish(self, home: Home) -> Publication:
        self.home = home
        if self.is_private is None:
            self.is_private = self.writer.create(self._new_visibility)
            if self.asked_private is None and self.parcel.own_text:
                settings = f"{self.writer.endpoint}/datasets/{self.address.repo}/settings"
                self.say(f"The rows hold your own text, so the repo is private. To share it, see {settings}.")
        return self._run(dry_run=False)

    @property
    def _new_visibility(self) -> bool | None:
        return True if self.asked_private is None and self.parcel.own_text else self.asked_private

    def _run(self, dry_run: bool) -> Publication:
        writer = self.writer
        tag = self.address.tag
        setbacks = 0
        tagged_on = None
        while setbacks < SETBACKS:
            refs = writer.refs()
            if tag in refs.tags:
                return Publication(self._check_tagged(refs), self.is_private, tagged_on)
            branch, head, held = self._choose_branch(refs)
            whole, documents = self._change(head, held)
            self._check_exposure(held)
            if dry_run:
                return Publication(None, self.is_private, branch, whole)
            if branch not in refs.branches:
                writer.branch(branch, head)
            elif not whole:
                writer.tag(tag, head)
                tagged_on = branch
            elif self._commit(whole, documents, branch, head):
                continue
            setbacks += 1
        raise writer.unsettled()

    def _check_exposure(self, held: list[Manifest]) -> None:
        """The user's own text goes into a public repo only at their word, or if it is there already."""
        shown = {record.sha256 for manifest in held for record in manifest.inputs}
        names = list(dict.fromkeys(each.name for each in self.parcel.own_text if each.sha256 not in shown))
        if names and not self.is_private and self.asked_private is None:
            raise HayrickError(
                f"{self.address.repo} is public, and the rows hold your own text, from "
                f"{some_of(names, _NAMES_SHOWN)}. Say --public, or publish to a new repo, "
                "which will be private."
            )

    def _change(self, head: str, held: list[Manifest]) -> tuple[Commit, dict[str, str]]:
        """What the branch lacks of the version, and the version's small files."""
        tree = self.writer.tree(head)
        for name in CARD_OVERRIDES:
            if name in tree:
                raise HayrickError(
                    f"{self.writer.repo} has a {name}, which would override the card. Delete it."
                )
        ours = self._ours(head, held)
        twin = self._twin(tree, held, ours)
        manifest = self.manifest
        if twin:
            manifest = manifest.model_copy(update={"configs": twin.configs, "splits": twin.splits})
            ours -= {file.path for file in twin.files}
        documents = self.parcel.documents(manifest, self.home)
        uploads = self.parcel.uploads(documents, with_shards=not twin)
        if LICENSE in tree and LICENSE not in ours:  # The owner's, which says more than ours would.
            uploads = [upload for upload in uploads if upload.path != LICENSE]
        change = whole_change(uploads, tree, ours)
        check_replaceable(self.writer, head, change.uploads, ours)
        return change, documents

    def _ours(self, head: str, held: list[Manifest]) -> set[str]:
        """The files that earlier runs put on the branch, and that are as they left them."""
        tree = self.writer.tree(head)
        ours: set[str] = set()
        for manifest in held:
            paths = [*(file.path for file in manifest.files), *(file.path for file in manifest.companions)]
            paths += [name for name in DOCUMENTS if name != LICENSE or _wrote_license(manifest, tree)]
            # An unfinished upload is not as at any tag, even if another branch has finished it since.
            tag = f"v{manifest.version}"
            ours.update(paths if PENDING in tree else unedited(self.writer, head, tag, paths))
        if STALE in tree:
            listing = self.writer.document(head, STALE) or b""
            ours.update(filter(is_shard, listing.decode(errors="replace").splitlines()))
        return ours

    def _twin(self, tree: Tree, held: list[Manifest], ours: set[str]) -> Manifest | None:
        """The version on the branch, if its shards hold these very rows and so can stay."""
        if self.parcel.keeps_documents or PENDING in tree or not held:
            return None
        [other] = held
        paths = [file.path for file in other.files]
        is_same = other.digest == self.manifest.digest and paths == [
            file.path for file in self.manifest.files
        ]
        # Rows name the version that made them, and a reader accepts only those in the history.
        is_known = set(other.labels) <= set(self.manifest.labels)
        return other if is_same and is_known and ours.issuperset(paths) else None

    def _choose_branch(self, refs: Refs) -> tuple[str, str, list[Manifest]]:
        """The branch to commit on, its head, and the manifests that are there."""
        tag = self.address.tag
        if tag in refs.branches:
            raise HayrickError(
                f"{self.address.repo} has a branch called {tag}, which `load_dataset` could take for the "
                "version. Delete it."
            )
        head = self.writer.main_head(refs)
        held = self._manifests(head)
        versions = [m.version for m in held] + refs.versions
        if all(version_order(version) <= version_order(self.manifest.version) for version in versions):
            return MAIN, head, held
        # An older version must not roll main back. Its branch starts where its shards are, if anywhere.
        side = f"release-{self.manifest.version}"
        twins = [f"v{label.partition('@')[2]}" for label in self.manifest.labels]
        if side in refs.branches:
            head = refs.branches[side]
        elif tagged := [twin for twin in twins if twin in refs.tags]:
            head = self.writer.tagged_commit(refs, tagged[-1])
        return side, head, self._manifests(head)

    def _manifests(self, commit: str) -> list[Manifest]:
        names = [name for name in (MANIFEST, PENDING) if name in self.writer.tree(commit)]
        held = [manifest for name in names if (manifest := self.writer.manifest(commit, name))]
        for manifest in held:
            # Even untagged: its publisher may be about to tag it.
            self._check_rival(manifest, "has been uploaded, though not yet tagged,")
        return held

    def _check_rival(self, other: Manifest, state: str) -> None:
        ours = self.manifest
        if other.name != ours.name:
            raise HayrickError(
                f"{self.address.repo} holds the dataset {other.name}, not {ours.name}. Choose another --repo."
            )
        if other.version == ours.version and other.digest != ours.digest:
            raise HayrickError(
                f"{self.address} {state} with other rows (digest {other.digest}, not {ours.digest}). "
                "A version never changes: give the recipe a new `version`, freeze it, and publish that."
            )

    def _commit(self, whole: Commit, documents: dict[str, str], branch: str, head: str) -> bool:
        """Send the next part of the change. Returns False if someone else changed the branch first."""
        change = next_commit(whole, documents, self.writer.tree(head), self.room)
        message = (
            f"Publish {self.manifest.label}" if change is whole else f"Upload part of {self.manifest.label}"
        )
        sizes = f"{change.size / 1e6:,.1f} MB of the remaining {whole.size / 1e6:,.1f} MB"
        self.say(f"Uploading {self.address}: {sizes}")
        try:
            commit = self.writer.commit(change, branch, head, message, change.can_shrink)
        except TooSlowError as error:
            self.say(f"{error} Sending less at a time.")
            self.room = Room.half_of(change)
            return True
        if commit is None:
            return False
        tree = self.writer.tree(commit)
        wrong = [upload.path for upload in change.uploads if not upload.is_in(tree)]
        if wrong := wrong + [path for path in change.deletions if path in tree]:
            raise HayrickError(
                f"{wrong[0]} in {self.address.repo} is not as it was sent, so nothing was tagged. "
                "Check that no .gitignore in the repo matches it, and publish again."
            )
        return True

    def _check_tagged(self, refs: Refs) -> str:
        commit = self.writer.tagged_commit(refs, self.address.tag)
        theirs = self.writer.manifest(commit)
        taken = f"{self.address.repo} has a tag {self.address.tag} already"
        cure = "Tags are never moved: publish under a new `version`."
        if theirs is None or theirs.version != self.manifest.version:
            raise HayrickError(f"{taken}, which does not hold this version. {cure}")
        self._check_rival(theirs, "is published already,")
        tree = self.writer.tree(commit)
        ours = {upload.sha256: upload for upload in self.parcel.uploads({}, with_shards=True)}
        files: list[FileRecord | Companion] = [*theirs.files, *theirs.companions]
        for file in files:
            # Another pyarrow writes the same rows as other bytes, whose git hash cannot be known here.
            entry = tree.get(file.path)
            same = ours.get(file.sha256)
            sound = entry and entry.size == file.bytes and (not entry.lfs or entry.lfs.sha256 == file.sha256)
            if not sound or (same and not same.is_in(tree)):
                raise HayrickError(f"{taken}, where {file.path} is missing or altered. {cure}")
        self._check_same_card(theirs, refs)
        return commit

    def _check_same_card(self, theirs: Manifest, refs: Refs) -> None:
        """Compare what the user wrote. The card's wording and links are a release's, and may differ."""
        changed = causes(theirs, self.manifest)
        if changed:
            patch = next_version(self.manifest.version, "patch", refs.versions)
            lines = [
                f"{self.address} is published with these rows and another card, which is never replaced.",
                "What changed:",
                *indented(changed),
                f"To publish this card, set `version: {patch}`, freeze it and publish it. "
                "That uploads no shard.",
            ]
            raise HayrickError("\n".join(lines))
