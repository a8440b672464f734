"""What an exported task remembers of its dataset, and the loading of just those rows."""

from dataclasses import dataclass
from typing import Any, Self

from hayrick.dataset.folder import Dataset, holds
from hayrick.dataset.loading import load_config
from hayrick.dataset.manifest import MANIFEST, parse_manifest
from hayrick.dataset.provenance import read_provenance
from hayrick.errors import HayrickError, IntegrityError
from hayrick.files import write_whole
from hayrick.hub import open_dataset
from hayrick.hub.address import Address
from hayrick.hub.cache import cached_folder
from hayrick.scoring import NEWEST_RULES


@dataclass(frozen=True)
class Pin:
    """Rows come through Hayrick, because offline `datasets` ignores a revision and gives what it has."""

    source: str
    """An absolute path, a shipped NAME@VERSION, or with `commit` ORG/NAME@VERSION."""
    label: str
    digest: str
    commit: str | None = None

    @classmethod
    def of(cls, dataset: Dataset) -> Self:
        manifest = dataset.manifest
        origin = dataset.provenance
        if origin and dataset.folder == cached_folder(address := Address(origin.repo, manifest.version)):
            return cls(str(address), manifest.label, manifest.digest, origin.commit)
        if dataset.absent and not origin:  # A shipped dataset that is built in part has its digest by name.
            return cls(manifest.label, manifest.label, manifest.digest)
        return cls(str(dataset.folder.resolve()), manifest.label, manifest.digest)

    def load(self, config: str) -> Any:
        """The config as a `datasets.Dataset`, each row checked against the pinned digest."""
        dataset = self._download(self.commit, config) if self.commit else open_dataset(self.source, [config])
        self._check(dataset)
        return load_config(dataset, config)

    def _check(self, dataset: Dataset) -> None:
        found = dataset.manifest
        if (found.label, found.digest) != (self.label, self.digest):
            raise IntegrityError(
                f"This task was exported from {self.label} with digest {self.digest[:12]}, but {self.source} "
                f"holds {found.label} with digest {found.digest[:12]}. Restore those rows, or export again."
            )

    def _download(self, commit: str, config: str) -> Dataset:
        from hayrick.hub.remote import Remote  # The client is slow to import, and a folder does not need it.

        address = Address.parse(self.source)
        shared = cached_folder(address)
        if (origin := read_provenance(shared)) and origin.commit == commit:
            return open_dataset(self.source, [config])
        # The shared folder follows the tag, which may have moved since the export.
        folder = shared.with_name(commit)
        if not (folder / MANIFEST).is_file():
            content = Remote(address.repo).document(commit, MANIFEST)
            if content is None:
                raise IntegrityError(
                    f"Commit {commit[:12]} of {address.repo} has no {MANIFEST}. Export again."
                )
            parse_manifest(content.decode(errors="replace"), f"{MANIFEST} of {address}")
            write_whole(folder / MANIFEST, content)
        dataset = Dataset.open(folder)
        self._check(dataset)
        record = dataset.manifest.configs[dataset.config_name(config)]
        for file in record.main_files:
            if not holds(folder, file):
                Remote(address.repo).download(commit, file, folder)
        return dataset


def same_rules(rules: int) -> int:
    """Refuse to run a task whose results would name another reader than the one that scores them."""
    if rules != NEWEST_RULES:
        raise HayrickError(
            f"This task was exported under scoring rules {rules}, and this Hayrick has rules {NEWEST_RULES}. "
            "Export it again."
        )
    return rules
