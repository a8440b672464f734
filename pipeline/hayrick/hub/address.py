"""`ORG/NAME@VERSION`, and the `+DIGEST` that may end it."""

import re
from dataclasses import dataclass
from typing import Self

from hayrick.dataset.manifest import SHORT_DIGEST, VERSION_PATTERN, Release
from hayrick.dataset.provenance import REPO_PATTERN
from hayrick.errors import HayrickError, IntegrityError


def is_repo(text: str) -> bool:
    return bool(re.fullmatch(REPO_PATTERN, text)) and not re.search(r"--|\.\.|[.-](/|$)|\.git$", text)


def check_repo(text: str) -> str:
    if not is_repo(text):
        raise HayrickError(
            f"{text!r} is not the name of a repo. Write ORG/NAME, with ASCII letters, digits and _, "
            "and single . or - between them."
        )
    return text


def parse_digest(text: str) -> str:
    """A digest, or its start, as a paper or a citation file gives it."""
    digest = text.strip().lower().removeprefix("sha256:")
    if not re.fullmatch(f"[0-9a-f]{{{SHORT_DIGEST},64}}", digest):
        raise HayrickError(
            f"{text!r} is not a digest. Give its 64 hexadecimal digits, or at least the first {SHORT_DIGEST}."
        )
    return digest


def check_digest(release: Release, digest: str | None, place: object, cure: str = "") -> None:
    """Refuse a dataset that does not have the digest asked for, if one was."""
    if digest is not None and not release.digest.startswith(digest):
        fault = f"{place} has the digest {release.digest}, not {digest}: these are not the rows asked for."
        raise IntegrityError(f"{fault} {cure}".rstrip())


@dataclass(frozen=True)
class Address:
    repo: str
    version: str
    digest: str | None = None
    """The start of the digest that the version must have."""

    @classmethod
    def parse(cls, text: str) -> Self:
        location, plus, digest = text.partition("+")
        repo, _, version = location.partition("@")
        check_repo(repo)
        if not re.fullmatch(f"v?{VERSION_PATTERN}", version):
            raise HayrickError(
                f"{text} names no version. Write all three numbers, as in {repo}@1.0.0: "
                "a branch or 'latest' would not stay the same rows."
            )
        return cls(repo, version.removeprefix("v"), parse_digest(digest) if plus else None)

    @property
    def tag(self) -> str:
        return f"v{self.version}"

    def __str__(self) -> str:
        return f"{self.repo}@{self.version}"
