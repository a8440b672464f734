"""Where a downloaded folder came from. It is kept beside the manifest, and never uploaded."""

from pathlib import Path
from typing import Annotated

from pydantic import Field, ValidationError

from hayrick.dataset.manifest import ConfigName, FurtherName, Hash, Record, first_fault
from hayrick.errors import IntegrityError
from hayrick.files import write_whole

PROVENANCE = ".provenance.json"
REPO_PATTERN = r"[A-Za-z0-9_][A-Za-z0-9_.-]{0,95}/[A-Za-z0-9_][A-Za-z0-9_.-]{0,95}"
COMMIT_PATTERN = r"[0-9a-f]{40}(?:[0-9a-f]{24})?"


class Provenance(Record):
    endpoint: str
    repo: Annotated[str, Field(pattern=rf"^{REPO_PATTERN}$")]
    commit: Annotated[str, Field(pattern=rf"^{COMMIT_PATTERN}$")]
    digest: Hash
    documents: dict[str, Hash]
    """The hashes of the small files, as they were downloaded."""
    configs: list[ConfigName | FurtherName] = Field(default_factory=list)
    """Those that were asked for, and so must be there."""

    def write(self, folder: Path) -> None:
        write_whole(folder / PROVENANCE, self.model_dump_json(indent=1) + "\n")


def read_provenance(folder: Path) -> Provenance | None:
    path = folder / PROVENANCE
    if not path.is_file():
        return None
    try:
        return Provenance.model_validate_json(path.read_bytes())
    except ValidationError as error:
        raise IntegrityError(f"{path} is damaged: {first_fault(error)}. Delete it, and pull again.") from None
