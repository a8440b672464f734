"""Reading a dataset repo. Nothing here changes the client's global settings, as `hayrick.load` uses it."""

import hashlib
import io
import re
import uuid
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO
from urllib.parse import quote

from huggingface_hub import HfApi, get_session
from huggingface_hub.utils import build_hf_headers, hf_raise_for_status  # type: ignore[attr-defined]

from hayrick.dataset.manifest import MANIFEST, VERSION_PATTERN, FileRecord, Manifest, parse_manifest
from hayrick.dataset.provenance import COMMIT_PATTERN
from hayrick.errors import HayrickError, IntegrityError
from hayrick.hub.retrying import TRIES, CutShortError, HubError, retrying, timeout
from hayrick.text.hub_files import hub_endpoint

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
            url = f"{self.endpoint}/api/datasets/{self.repo}/refs"
            response = get_session().get(url, headers=build_hf_headers(), timeout=timeout())
            hf_raise_for_status(response)
            found = response.json()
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
        def request() -> bytes:
            content = io.BytesIO()
            self._stream(commit, name, content, _LARGEST_DOCUMENT)
            return content.getvalue()

        try:
            return retrying(f"download {name} of {self.repo}", request, self.tries)
        except HubError as error:
            if error.status == 404:
                return None
            raise

    def manifest(self, commit: str, name: str = MANIFEST) -> Manifest | None:
        content = self.document(commit, name)
        if content is None:
            return None
        return parse_manifest(content.decode(errors="replace"), f"{name} of {self.repo} at {commit[:12]}")

    def download(self, commit: str, file: FileRecord, folder: Path) -> None:
        """The file appears in `folder` only if it has the manifest's hash."""
        path = folder / file.path
        path.parent.mkdir(parents=True, exist_ok=True)
        temporary = path.with_name(f".{uuid.uuid4().hex}.tmp")

        def request() -> None:
            with temporary.open("wb") as sink:
                if self._stream(commit, file.path, sink, file.bytes) != file.sha256:
                    raise CutShortError("it has been altered: its hash is not the manifest's")

        try:
            retrying(f"download {file.path} of {self.repo} at {commit[:12]}", request, self.tries)
            temporary.replace(path)
        finally:
            temporary.unlink(missing_ok=True)

    def _stream(self, commit: str, name: str, sink: BinaryIO, limit: int) -> str:
        # Not `hf_hub_download`: it keeps a second copy, has no limit on size and does not retry a 500.
        url = f"{self.endpoint}/datasets/{self.repo}/resolve/{commit}/{quote(name)}"
        digest = hashlib.sha256()
        with get_session().stream(
            "GET", url, headers=build_hf_headers(), timeout=timeout(), follow_redirects=True
        ) as response:
            hf_raise_for_status(response)
            for chunk in response.iter_bytes(2**20):
                if sink.tell() + len(chunk) > limit:
                    raise IntegrityError(
                        f"{name} of {self.repo} has been altered: it is over {limit:,} bytes."
                    )
                digest.update(chunk)
                sink.write(chunk)
        return digest.hexdigest()
