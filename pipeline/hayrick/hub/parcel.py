"""A dataset that is fit to publish, and the files that it puts into a repo."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from hayrick.cards.card import card_faults
from hayrick.cards.documents import render_documents
from hayrick.cards.home import Home
from hayrick.dataset.folder import Dataset
from hayrick.dataset.manifest import CARD, DOCUMENTS, Companion, FileRecord, InputRecord, Manifest, is_shard
from hayrick.errors import HayrickError
from hayrick.hub.address import check_repo
from hayrick.hub.licenses import NOT_IN_ROWS, check_licenses
from hayrick.hub.uploads import Upload
from hayrick.text.decoding import read_text
from hayrick.text.hub_files import find_snapshot
from hayrick.versions.changes import next_version
from hayrick.versions.earlier import has_other_makers, is_earlier
from hayrick.versions.verify import can_solve, verify_dataset
from hayrick.workers import Mapper

_HUB_SOURCE = re.compile(r"(?:hf://datasets/)?([^/@]+/[^/@]+)@([0-9a-f]{40})")


@dataclass(frozen=True)
class Parcel:
    """A dataset, and the repo that it is to go to."""

    dataset: Dataset
    repo: str

    @property
    def manifest(self) -> Manifest:
        return self.dataset.manifest

    @cached_property
    def keeps_documents(self) -> bool:
        """Whether its small files are sent as they are, because ours would describe other rows."""
        manifest = self.manifest
        return is_earlier(manifest) and (has_other_makers(manifest) or not manifest.companions)

    @cached_property
    def own_text(self) -> list[InputRecord]:
        """The sources that rows quote, and that not everyone can read already."""
        quoted = [record for record in self.manifest.inputs if record.role not in NOT_IN_ROWS]
        return [record for record in quoted if record.local or _is_closed_on_hub(record.name)]

    def documents(self, manifest: Manifest, home: Home) -> dict[str, str]:
        """The small files to send. `manifest` is its own, or that with a repo's shards of the same rows."""
        if not self.keeps_documents:
            return render_documents(manifest, home)
        folder = self.dataset.folder
        return {name: read_text(folder / name) for name in DOCUMENTS if (folder / name).is_file()}

    def uploads(self, documents: dict[str, str], with_shards: bool) -> list[Upload]:
        files = [upload for upload in self._files if with_shards or not is_shard(upload.path)]
        return [*files, *(Upload.of_text(name, text) for name, text in documents.items())]

    @cached_property
    def _files(self) -> list[Upload]:
        """Kept, as each remembers its git hash."""
        files: list[FileRecord | Companion] = [*self.manifest.files, *self.manifest.companions]
        return [Upload(file.path, self.dataset.folder / file.path, file.bytes, file.sha256) for file in files]

    def check(self, allow_undeclared_license: bool) -> None:
        """Refuse what the manifest and the card show to be unfit."""
        check_repo(self.repo)
        _check_whole_and_frozen(self.dataset)
        check_licenses(self.manifest.inputs, allow_undeclared_license)
        if self.keeps_documents:
            return
        self._check_card_is_unedited()
        if faults := card_faults(self.documents(self.manifest, Home(self.repo))[CARD]):
            raise HayrickError(
                "\n".join(["The Hub would refuse the card. Mend the recipe, and build.", *faults])
            )

    def verify(self, inputs: Path | None, mapper: Mapper, say: Callable[[str], None]) -> None:
        dataset = self.dataset
        say(f"Verifying {dataset.folder}")
        solve = not is_earlier(self.manifest) or can_solve(dataset)
        verdict = verify_dataset(
            dataset, inputs=inputs, solve=solve, documents=self.keeps_documents, mapper=mapper
        )
        for reason in verdict.skipped:
            say(f"Skipped {reason}")

    def _check_card_is_unedited(self) -> None:
        """The card is written afresh for its repo, which would drop an edit unseen."""
        path = self.dataset.folder / CARD
        if self.dataset.provenance or is_earlier(self.manifest) or not path.is_file():
            return
        if read_text(path) != render_documents(self.manifest)[CARD]:
            patch = next_version(self.manifest.version, "patch")
            raise HayrickError(
                f"{path} is not as a build writes it, and a card is published from its recipe. Put your "
                f"prose in the recipe's `card`, and build again. If {self.manifest.label} is published "
                f"already, also set `version: {patch}` and freeze that."
            )


def _is_closed_on_hub(name: str) -> bool:
    """Whether an input is from a Hub dataset that is private, gated or gone."""
    if not (source := _HUB_SOURCE.match(name)):
        return False
    with suppress(HayrickError):
        return find_snapshot(source[1], source[2]).private
    return True


def _check_whole_and_frozen(dataset: Dataset) -> None:
    if dataset.manifest.partial or dataset.absent:
        verb = "Pull" if dataset.absent else "Build"
        raise HayrickError(f"{dataset.folder} lacks configs of its recipe. {verb} it without --only.")
    if not dataset.manifest.frozen:
        raise HayrickError(
            f"{dataset.manifest.label} is not frozen, and a published version can never change. "
            f"Freeze it first: hayrick freeze RECIPE --out {dataset.folder.resolve().parent.parent}"
        )
