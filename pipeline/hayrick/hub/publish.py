"""Publishing a frozen version.

Each round reads the repo afresh and takes one step: a commit on a known parent, or the tag once the remote
hashes are all right. So a run that died, a lost reply and a rival publisher need no handling of their own.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from hayrick.cards.card import card_faults
from hayrick.cards.documents import render_documents
from hayrick.cards.header import LICENSE
from hayrick.cards.home import Home
from hayrick.dataset.folder import Dataset
from hayrick.dataset.manifest import CARD, CARD_OVERRIDES, MANIFEST, Manifest, is_shard, version_order
from hayrick.errors import HayrickError
from hayrick.hub.address import Address, check_repo
from hayrick.hub.cache import DOCUMENTS
from hayrick.hub.licenses import check_licenses
from hayrick.hub.remote import Refs
from hayrick.hub.uploads import PENDING, STALE, Commit, Room, Tree, Upload, next_commit, whole_change
from hayrick.hub.writer import Writer
from hayrick.text.decoding import read_text
from hayrick.text.hub_retrying import TooSlowError
from hayrick.versions.earlier import is_earlier
from hayrick.versions.verify import can_solve, verify_dataset
from hayrick.workers import Mapper

MAIN = "main"
_SETBACKS = 10


@dataclass(frozen=True)
class Publication:
    commit: str | None
    """None in a dry run, unless the version is there already."""
    branch: str | None = None
    """None if the version was there already."""
    change: Commit | None = None
    """What a dry run would send."""

    @property
    def state(self) -> str:
        if self.commit is None:
            return "dry-run"
        return "published" if self.branch else "unchanged"


def publish_dataset(
    dataset: Dataset,
    repo: str,
    *,
    private: bool = False,
    dry_run: bool = False,
    allow_undeclared_license: bool = False,
    inputs: Path | None = None,
    endpoint: str | None = None,
    mapper: Mapper = map,
    say: Callable[[str], None] = lambda line: None,
) -> Publication:
    check_repo(repo)
    _check_whole_and_frozen(dataset)
    check_licenses(dataset.manifest.inputs, allow_undeclared_license)
    documents = _documents(dataset, repo)
    if faults := card_faults(documents[CARD]):
        raise HayrickError("\n".join(["The Hub would refuse the card. Mend the recipe, and build.", *faults]))
    say(f"Verifying {dataset.folder}")
    # A card that is written anew is not the folder's, which may then say what its owner likes.
    stored = is_earlier(dataset.manifest)
    solve = not stored or can_solve(dataset)
    verdict = verify_dataset(dataset, inputs=inputs, solve=solve, documents=stored, mapper=mapper)
    for reason in verdict.skipped:
        say(f"Skipped {reason}")
    writer = Writer(repo, endpoint)
    publisher = _Publisher(dataset, documents, writer, say)
    if not writer.check_access(private):
        if dry_run:
            return Publication(None, MAIN, Commit(publisher.uploads, []))
        writer.create(private)
    return publisher.run(dry_run)


def _documents(dataset: Dataset, repo: str) -> dict[str, str]:
    """The small files to send. An earlier release's are sent as they are, as ours describe other rows."""
    if not is_earlier(dataset.manifest):
        return render_documents(dataset.manifest, Home(repo))
    names = {CARD, *(name for name in DOCUMENTS if (dataset.folder / name).is_file())}
    return {name: read_text(dataset.folder / name) for name in DOCUMENTS if name in names}


def _check_whole_and_frozen(dataset: Dataset) -> None:
    if dataset.manifest.partial or dataset.absent:
        verb = "Pull" if dataset.absent else "Build"
        raise HayrickError(f"{dataset.folder} lacks configs of its recipe. {verb} it without --only.")
    if not dataset.manifest.frozen:
        raise HayrickError(
            f"{dataset.manifest.label} is not frozen, and a published version can never change. "
            f"Freeze it first: hayrick freeze RECIPE --out {dataset.folder.resolve().parent.parent}"
        )


def _wrote_license(manifest: Manifest, tree: Tree) -> bool:
    with suppress(HayrickError):  # Its recipe may be one that this Hayrick cannot read.
        text = render_documents(manifest).get(LICENSE)
        return text is not None and Upload.of_text(LICENSE, text).is_in(tree)
    return False


class _Publisher:
    def __init__(
        self, dataset: Dataset, documents: dict[str, str], writer: Writer, say: Callable[[str], None]
    ) -> None:
        self.manifest = dataset.manifest
        self.documents = documents
        self.writer = writer
        self.say = say
        self.room = Room.usual()
        self.address = Address(writer.repo, self.manifest.version)
        self.uploads = [
            *(Upload(f.path, dataset.folder / f.path, f.bytes, f.sha256) for f in self.manifest.files),
            *(Upload.of_text(name, text) for name, text in documents.items()),
        ]

    def run(self, dry_run: bool) -> Publication:
        writer = self.writer
        tag = self.address.tag
        setbacks = 0
        tagged_on = None
        while setbacks < _SETBACKS:
            refs = writer.refs()
            if tag in refs.tags:
                return Publication(self._check_tagged(refs), tagged_on)
            branch, head, held = self._choose_branch(refs)
            tree = writer.tree(head)
            whole = self._change(head, held)
            if not held and CARD in tree:
                self.say(
                    f"The {CARD} in {writer.repo} gives way to the card; it stays in the repo's history."
                )
            if dry_run:
                return Publication(None, branch, whole)
            if branch not in refs.branches:
                writer.branch(branch, head)
            elif not whole:
                writer.tag(tag, head)
                tagged_on = branch
            elif self._commit(whole, branch, head):
                continue
            setbacks += 1
        raise HayrickError(f"{writer.repo} keeps changing: someone else is writing to it. Try again later.")

    def _change(self, head: str, held: list[Manifest]) -> Commit:
        tree = self.writer.tree(head)
        for name in CARD_OVERRIDES:
            if name in tree:
                raise HayrickError(
                    f"{self.writer.repo} has a {name}, which would override the card. Delete it."
                )
        uploads = self.uploads
        ours = [file.path for manifest in held for file in manifest.files]
        if STALE in tree:
            listing = self.writer.document(head, STALE) or b""
            ours += filter(is_shard, listing.decode(errors="replace").splitlines())
        if LICENSE in tree and any(_wrote_license(manifest, tree) for manifest in held):
            ours.append(LICENSE)
        elif LICENSE in tree:  # The owner's, which says more than ours would.
            uploads = [upload for upload in uploads if upload.path != LICENSE]
        return whole_change(uploads, tree, ours)

    def _choose_branch(self, refs: Refs) -> tuple[str, str, list[Manifest]]:
        """The branch to commit on, its head, and the manifests that are there."""
        repo = self.address.repo
        tag = self.address.tag
        if tag in refs.branches:
            raise HayrickError(
                f"{repo} has a branch called {tag}, which `load_dataset` could take for the version. "
                "Delete it."
            )
        if MAIN not in refs.branches:
            raise HayrickError(f"{repo} has no branch {MAIN}. Make one, or publish to a new repo.")
        head = refs.branches[MAIN]
        held = self._manifests(head)
        versions = [m.version for m in held] + refs.versions
        if all(version_order(version) <= version_order(self.manifest.version) for version in versions):
            return MAIN, head, held
        # An older version must not roll main back.
        side = f"release-{self.manifest.version}"
        if side in refs.branches:
            return side, refs.branches[side], self._manifests(refs.branches[side])
        return side, head, held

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

    def _commit(self, whole: Commit, branch: str, head: str) -> bool:
        """Send the next part of the change. Returns False if someone else changed the branch first."""
        change = next_commit(whole, self.documents, self.writer.tree(head), self.room)
        message = (
            f"Publish {self.manifest.label}" if change is whole else f"Upload part of {self.manifest.label}"
        )
        self.say(f"Uploading {change.size / 1e6:,.1f} MB of the remaining {whole.size / 1e6:,.1f} MB")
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
        ours = {upload.sha256: upload for upload in self.uploads}
        for file in theirs.files:
            # Another pyarrow writes the same rows as other bytes, whose git hash cannot be known here.
            entry = tree.get(file.path)
            same = ours.get(file.sha256)
            sound = entry and entry.size == file.bytes and (not entry.lfs or entry.lfs.sha256 == file.sha256)
            if not sound or (same and not same.is_in(tree)):
                raise HayrickError(f"{taken}, where {file.path} is missing or altered. {cure}")
        return commit
