"""A task's file on the Hub, written `hf://datasets/ORG/NAME[@REVISION]/PATH`."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import quote, unquote

from hayrick.errors import RecipeError
from hayrick.phrases import some_of
from hayrick.text.hub_files import find_snapshot

_ADDRESS = re.compile(
    r"hf://datasets/(?P<repo>\w[\w.-]*/\w[\w.-]*)"
    r"(?:@(?P<revision>refs/convert/[\w-]+|refs/pr/[0-9]+|[^/]+))?/(?P<path>.+)",
    re.ASCII,
)
_NAMES_SHOWN = 8


@dataclass(frozen=True)
class HubFile:
    repo: str
    revision: str | None
    path: str

    def __str__(self) -> str:
        revision = f"@{quote(self.revision, safe='')}" if self.revision else ""
        return f"hf://datasets/{self.repo}{revision}/{self.path}"

    @property
    def is_pinned(self) -> bool:
        return bool(re.fullmatch("[0-9a-f]{40}", self.revision or ""))

    @property
    def url(self) -> str:
        return (
            f"https://huggingface.co/datasets/{self.repo}/blob/{self.revision or 'main'}/{quote(self.path)}"
        )

    def pinned(self) -> "HubFile":
        """The same file at the commit that its revision names now."""
        snapshot = find_snapshot(self.repo, self.revision)
        if self.path not in snapshot.names:
            raise RecipeError(
                f"The dataset {snapshot.label} has no file {self.path}. "
                f"It has {some_of(sorted(snapshot.names), _NAMES_SHOWN) or 'none'}."
            )
        return replace(self, revision=snapshot.commit)

    def fetch(self) -> Path:
        """A pinned file, in the cache."""
        return find_snapshot(self.repo, self.revision).fetch(self.path)


def hub_file(typed: str) -> HubFile | None:
    """The Hub file that a parameter names, or None if it names a local one."""
    if not typed.startswith("hf://"):
        return None
    address = _ADDRESS.fullmatch(typed)
    if not address:
        raise RecipeError(f"{typed} is not a file on the Hub. Write hf://datasets/ORG/NAME[@REVISION]/PATH.")
    revision = address["revision"]
    return HubFile(address["repo"], revision and unquote(revision), address["path"])
