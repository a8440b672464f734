"""The index of a release: a repo that lists its datasets, holds its attachments, and has one citation."""

import re
import shlex
from collections.abc import Sequence
from fnmatch import fnmatch
from pathlib import Path
from typing import Self
from urllib.parse import quote

from pydantic import ConfigDict, Field

from hayrick.cards.citation import entry, hub_url, tex, title_of
from hayrick.cards.header import KEYWORDS
from hayrick.cards.home import Home
from hayrick.cards.markdown import Markup, code, fence, table, text, with_code
from hayrick.dataset.manifest import CARD, MANIFEST, SHORT_DIGEST, Hash, Record, parse_record, version_order
from hayrick.errors import HayrickError
from hayrick.files import hash_file
from hayrick.hub.address import check_repo
from hayrick.hub.owning import check_replaceable, unedited
from hayrick.hub.parcel import Parcel
from hayrick.hub.uploads import Commit, Upload
from hayrick.hub.writer import MAIN, SETBACKS, Writer
from hayrick.recipe import length_name

LISTING = "index.json"
_FORMAT = 1
_WHEEL = "hayrick-*.whl"


class Listed(Record):
    """A dataset as the index lists it."""

    version: str
    digest: Hash
    title: str
    description: str | None = None
    tasks: int
    lengths: str
    year: int | None = None

    @classmethod
    def of(cls, parcel: Parcel) -> Self:
        manifest = parcel.manifest
        configs = manifest.configs.values()
        lengths = sorted(config.length for config in configs)
        return cls(
            version=manifest.version,
            digest=manifest.digest,
            title=title_of(manifest.about),
            description=manifest.about.description,
            tasks=len({config.task for config in configs}),
            lengths=" to ".join(dict.fromkeys(map(length_name, (lengths[0], lengths[-1])))),
            year=manifest.about.year,
        )


class Attached(Record):
    sha256: Hash
    url: str
    """It names a commit, so that it outlasts the next release."""


class Listing(Record):
    """index.json. Each change to it is a new release, with the next number as its tag."""

    model_config = ConfigDict(extra="forbid")  # Or any file of this name would pass for one.

    format: int = _FORMAT
    release: int = 0
    datasets: dict[str, Listed] = Field(default_factory=dict)
    """By repo."""
    files: dict[str, Attached] = Field(default_factory=dict)

    @property
    def tag(self) -> str:
        return f"v{self.release}"

    @property
    def wheel(self) -> str | None:
        """The URL of the wheel of Hayrick that was attached last."""
        return next((file.url for name, file in reversed(self.files.items()) if fnmatch(name, _WHEEL)), None)

    def with_parts(self, parcels: Sequence[Parcel], files: dict[str, Attached]) -> "Listing":
        """With these datasets and files beside those that it has. An older version replaces no newer one."""
        datasets = dict(self.datasets)
        for parcel in parcels:
            listed = datasets.get(parcel.repo)
            if not listed or version_order(listed.version) < version_order(parcel.manifest.version):
                datasets[parcel.repo] = Listed.of(parcel)
        if (datasets, self.files | files) == (self.datasets, self.files):
            return self
        return Listing(release=self.release + 1, datasets=datasets, files=self.files | files)


class Index:
    """Its attachments go up first, so that cards can link to them, and its card last."""

    def __init__(
        self, repo: str, parcels: Sequence[Parcel], attachments: Sequence[Path], endpoint: str | None
    ) -> None:
        if check_repo(repo).lower() in (parcel.repo.lower() for parcel in parcels):
            raise HayrickError(f"{repo} is the repo of a dataset. Give the index another name.")
        self.repo = repo
        self.writer = Writer(repo, endpoint)
        self._parcels = parcels
        self._attachments = _uploads_of(attachments)
        self._files: dict[str, Attached] = {}

    def check(self, private: bool | None, hidden: Sequence[str]) -> bool:
        """Refuse a repo that is no index, whose owner's files are in the way, or that would show too much.

        `private` is what the user said, if anything, and `hidden` are the private repos to be listed.
        Returns whether the repo exists.
        """
        is_private = self.writer.check_access(private)
        if is_private is None:
            return False
        head = self.writer.main_head(self.writer.refs())
        if MANIFEST in self.writer.tree(head):
            raise HayrickError(f"{self.repo} holds a dataset. Give the index another name.")
        held = self._listing(head)
        self._change(head, held, [*self._attachments, *self._documents(held.with_parts(self._parcels, {}))])
        if hidden and not is_private:
            raise HayrickError(
                f"{self.repo} is public, and would name and describe the private {', '.join(hidden)}. "
                "Publish that without --index, or make it public."
            )
        return True

    def attach(self) -> Listing:
        """Upload the attachments. Returns what the index will list."""
        for _ in range(SETBACKS):
            head = self.writer.main_head(self.writer.refs())
            held = self._listing(head)
            if change := self._change(head, held, self._attachments):
                self.writer.commit(change, MAIN, head, "Attach files")
                continue
            for upload in self._attachments:
                known = held.files.get(upload.path)
                url = f"{self.writer.endpoint}/datasets/{self.repo}/resolve/{head}/{quote(upload.path)}"
                new = Attached(sha256=upload.sha256, url=url)
                self._files[upload.path] = known if known and known.sha256 == new.sha256 else new
            return held.with_parts(self._parcels, self._files)
        raise self.writer.unsettled()

    def publish(self) -> Listing:
        """Upload the card and the listing, and tag them."""
        for _ in range(SETBACKS):
            refs = self.writer.refs()
            head = self.writer.main_head(refs)
            listing = self._listing(head).with_parts(self._parcels, self._files)
            if listing.tag in refs.tags:
                if self._listing(self.writer.tagged_commit(refs, listing.tag)) != listing:
                    raise HayrickError(
                        f"{self.repo} has a tag {listing.tag} of its own. Choose another --index."
                    )
                return listing
            if change := self._change(head, self._listing(head), self._documents(listing)):
                self.writer.commit(change, MAIN, head, f"List release {listing.release}")
            else:
                self.writer.tag(listing.tag, head)
        raise self.writer.unsettled()

    def home_of(self, parcel: Parcel, listing: Listing) -> Home:
        siblings = tuple(repo for repo in listing.datasets if repo != parcel.repo)
        return Home(parcel.repo, self.repo, siblings, listing.wheel)

    def _listing(self, commit: str) -> Listing:
        content = self.writer.document(commit, LISTING) if LISTING in self.writer.tree(commit) else None
        if content is None:
            return Listing()
        source = f"{LISTING} of {self.repo}"
        return parse_record(
            Listing, _FORMAT, content.decode(errors="replace"), source, "Choose another --index."
        )

    def _change(self, head: str, held: Listing, uploads: Sequence[Upload]) -> Commit:
        tree = self.writer.tree(head)
        change = Commit([upload for upload in uploads if not upload.is_in(tree)], [])
        ours = unedited(self.writer, head, held.tag, [CARD, LISTING]) if held.release else set()
        check_replaceable(self.writer, head, change.uploads, ours | held.files.keys())
        return change

    def _documents(self, listing: Listing) -> list[Upload]:
        return [
            Upload.of_text(LISTING, listing.model_dump_json(indent=1) + "\n"),
            Upload.of_text(CARD, _card(self.repo, listing)),
        ]


def _uploads_of(paths: Sequence[Path]) -> list[Upload]:
    names = [CARD, LISTING, MANIFEST]
    for path in paths:
        if not path.is_file():
            raise HayrickError(f"Cannot attach {path}: there is no such file.")
        if path.name in names:
            raise HayrickError(f"Cannot attach {path}: its name is taken in the index. Rename it.")
        names.append(path.name)
    return [Upload(path.name, path, path.stat().st_size, hash_file(path)) for path in paths]


def citation(repo: str, listing: Listing) -> str:
    """BibTeX for the whole release, in the name of the organisation that publishes it."""
    organisation, _, name = repo.partition("/")
    year = max((listed.year or 0 for listed in listing.datasets.values()), default=0)
    fields = {
        "title": f"{{{tex(name)}: frozen datasets for long-context models}}",
        "author": f"{{{tex(organisation)}}}",
        "year": str(year) if year else None,
        "howpublished": "Datasets, built with Hayrick",
        "version": str(listing.release),
        "url": f"https://huggingface.co/datasets/{repo}/tree/{listing.tag}",
    }
    return entry("misc", re.sub(r"[^\w.-]", "-", f"{repo}-{listing.tag}"), fields)


def _card(repo: str, listing: Listing) -> str:
    datasets = dict(sorted(listing.datasets.items(), key=lambda item: -item[1].tasks))  # The suites first.
    columns: dict[str, Sequence[object]] = {
        "Dataset": [Markup(f"[{text(name)}]({hub_url(name, d.version)})") for name, d in datasets.items()],
        "Is for": [with_code(d.description or d.title) for d in datasets.values()],
        "Tasks": [d.tasks for d in datasets.values()],
        "Lengths": [d.lengths for d in datasets.values()],
        "Version": [d.version for d in datasets.values()],
        "Digest": [code(d.digest[:SHORT_DIGEST]) for d in datasets.values()],
    }
    blocks = [
        f"---\nviewer: false\ntags: [{', '.join(KEYWORDS)}]\n---",
        f"# {text(repo.partition('/')[2])}",
        f"Frozen datasets for long-context models, release {listing.release}. Each card says what its "
        "dataset tests, who devised that test, and how to load and score it. A version's rows never change, "
        f"and `{LISTING}` has the whole digest of each.",
        table(columns, ["Tasks"]),
    ]
    if listing.wheel:
        blocks += ["Hayrick builds these datasets, and runs models on them:"]
        blocks += [fence(shlex.join(["pip", "install", f"hayrick[eval] @ {listing.wheel}"]), "sh")]
    if others := [name for name, file in listing.files.items() if file.url != listing.wheel]:
        blocks += ["## Files", "\n".join(f"- [{text(name)}]({listing.files[name].url})" for name in others)]
    blocks += ["## Citation", "Also name the version of each dataset that you use."]
    return "\n\n".join([*blocks, fence(citation(repo, listing), "bibtex")]) + "\n"
