"""Reading a dataset repo. Nothing here changes the client's global settings, as `hayrick.load` uses it."""

import re
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from huggingface_hub import HfApi, get_session
from huggingface_hub.utils import build_hf_headers, hf_raise_for_status  # type: ignore[attr-defined]

from hayrick.dataset.manifest import (
    MANIFEST,
    VERSION_PATTERN,
    Companion,
    FileRecord,
    Manifest,
    parse_manifest,
)
from hayrick.dataset.provenance import COMMIT_PATTERN
from hayrick.errors import HayrickError, IntegrityError
from hayrick.files import hash_file
from hayrick.text.hub_files import fetch_file, hub_endpoint
from hayrick.text.hub_retrying import TRIES, HubError, retrying, timeout

_LARGEST_DOCUMENT = 64 * 2**20


@dataclass(frozen=True)
class Refs:
    """What each name points at."""

    branches: dict[str, str]
    tags: dict[str, str]

    @property
    def versions(self) -> list[str]:
        return [tag[1:] for tag in self.tags if re.fullmatch(f"v{VERSION_PATTERN}", tag)]


class Remote:
    def __init__(self, repo: str, endpoint: str | None = None, tries: int = TRIES) -> None:
        self.repo = repo
        self.endpoint = endpoint or hub_endpoint()
        self.tries = tries
        self.api = HfApi(endpoint=self.endpoint, library_name="hayrick")

    def refs(self) -> Refs:
        def request() -> Refs:
            # `list_repo_refs` takes no timeout.
            found = self._json(f"api/datasets/{self.repo}/refs")
            try:
                return Refs(*({r["name"]: r["targetCommit"] for r in found[k]} for k in ("branches", "tags")))
            except (KeyError, TypeError):
                raise ValueError(f"{self.endpoint} does not answer as a Hub does") from None

        try:
            return retrying(f"list the versions of {self.repo}", request, self.tries)
        except HubError as error:
            if error.status not in (401, 404):
                raise
            raise HubError(
                f"{self.endpoint} shows no dataset {self.repo}. Check the name. If it is private, "
                "log in with `hf auth login`, or set HF_TOKEN.",
                error.status,
            ) from None

    def tagged_commit(self, refs: Refs, tag: str) -> str:
        # An annotated tag has a hash of its own, so the Hub is asked; by hash if a branch shares the name.
        revision = refs.tags[tag] if tag in refs.branches else tag
        info = retrying(
            f"look up {tag} of {self.repo}",
            lambda: self.api.dataset_info(self.repo, revision=revision, timeout=timeout()),
            self.tries,
        )
        if not info.sha or not re.fullmatch(COMMIT_PATTERN, info.sha):
            raise HayrickError(f"{self.endpoint} names no commit for {tag} of {self.repo}.")
        return info.sha

    def document(self, commit: str, name: str) -> bytes | None:
        """A small file's content, or None if the commit has no such file."""
        with TemporaryDirectory() as scratch:
            path = self._fetch(commit, name, Path(scratch))
            if path and path.stat().st_size > _LARGEST_DOCUMENT:
                raise IntegrityError(f"{name} of {self.repo} is over {_LARGEST_DOCUMENT:,} bytes.")
            return path.read_bytes() if path else None

    def manifest(self, commit: str, name: str = MANIFEST) -> Manifest | None:
        content = self.document(commit, name)
        if content is None:
            return None
        return parse_manifest(content.decode(errors="replace"), f"{name} of {self.repo} at {commit[:12]}")

    def manifest_data(self, revision: str) -> Any:
        """A manifest as plain JSON, by one request that is not repeated."""
        return self._json(f"datasets/{self.repo}/resolve/{revision}/{MANIFEST}")

    def download(self, commit: str, file: FileRecord | Companion, folder: Path) -> None:
        """The file appears in `folder` only if it has the manifest's hash."""
        path = folder / file.path
        path.parent.mkdir(parents=True, exist_ok=True)
        # A cache of its own, from which the file is moved, so that no second copy stays.
        with TemporaryDirectory(prefix=".", suffix=".tmp", dir=path.parent) as scratch:
            fetched = self._fetch(commit, file.path, Path(scratch))
            if fetched is None or hash_file(fetched) != file.sha256:
                fault = "has been altered: its hash is not the manifest's" if fetched else "is missing"
                raise IntegrityError(f"{file.path} of {self.repo} at {commit[:12]} {fault}.")
            fetched.resolve().replace(path)

    def _json(self, path: str) -> Any:
        response = get_session().get(f"{self.endpoint}/{path}", headers=build_hf_headers(), timeout=timeout())
        hf_raise_for_status(response)
        return response.json()

    def _fetch(self, commit: str, name: str, cache: Path) -> Path | None:
        return fetch_file(self.repo, name, commit, kind="dataset", cache=cache, endpoint=self.endpoint)
