"""What git would ignore in a folder, whether or not that lies in a repository."""

import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import Self

from dulwich.config import ConfigFile, StackedConfig
from dulwich.ignore import IgnoreFilter, default_user_ignore_filter_path, read_ignore_patterns

from hayrick.errors import HayrickError
from hayrick.text.decoding import encoding_of


@dataclass(frozen=True)
class IgnoreRules:
    """The rules that hold in one folder, each with the folder that it speaks of. Later ones overrule."""

    filters: tuple[tuple[Path, IgnoreFilter], ...] = ()
    ignore_case: bool = False

    @classmethod
    def above(cls, folder: Path) -> Self:
        """The rules that the folders above this one give it, up to the top of its repository."""
        chain = [folder, *folder.parents]
        top = next((place for place, each in enumerate(chain) if (each / ".git").exists()), 0)
        rules = cls()
        for parent in reversed(chain[1 : top + 1]):
            rules = rules.entering(parent)
        return rules

    def entering(self, folder: Path) -> Self:
        """These rules and the folder's own."""
        paths = [folder / ".gitignore"]
        ignore_case = self.ignore_case
        if (folder / ".git").exists():
            git = _git_folder(folder)
            config = _config_in(git)
            with suppress(KeyError):
                ignore_case = config.get(b"core", b"ignorecase").lower() in (b"true", b"yes", b"on", b"1")
            users = folder / Path(default_user_ignore_filter_path(config)).expanduser()
            paths[:0] = [users, git / "info" / "exclude"]
        own = [(folder, IgnoreFilter(_patterns(path), ignore_case)) for path in paths if path.is_file()]
        return type(self)((*self.filters, *own), ignore_case)

    def ignores(self, path: Path) -> bool:
        """Whether the last rule that names this file or folder excludes it. Its parents are not asked."""
        is_folder = path.is_dir()
        for base, rules in reversed(self.filters):
            name = _encoded(path.relative_to(base).as_posix())
            for pattern in reversed(rules.patterns):
                if pattern.matches(name, is_folder):
                    return pattern.is_exclude
        return False


def _git_folder(top: Path) -> Path:
    """Where a repository keeps its settings. Dulwich's `Repo` would refuse one with a newer extension."""
    git = top / ".git"
    if git.is_file():  # A worktree or a submodule.
        git = top / _line_in(git).removeprefix("gitdir: ")
    return git / _line_in(git / "commondir") if (git / "commondir").is_file() else git


def _line_in(path: Path) -> str:
    return path.read_text("utf-8", errors="surrogateescape").strip()


def _config_in(git: Path) -> StackedConfig:
    try:
        own = [ConfigFile.from_path(git / "config")] if (git / "config").is_file() else []
        return StackedConfig([*own, *StackedConfig.default_backends()])
    except ValueError as error:
        raise HayrickError(
            f"Cannot tell what git ignores in {git}: its settings are damaged ({error})."
        ) from None


def _encoded(text: str) -> bytes:
    """With accents composed: macOS may store a name otherwise than its author typed the rule."""
    return unicodedata.normalize("NFC", text).encode(errors="surrogateescape")


def _patterns(path: Path) -> list[bytes]:
    content = path.read_bytes()
    # PowerShell's `>` writes UTF-16. Git cannot read that, but its author meant the files to be ignored.
    text = content.decode(encoding_of(content), errors="surrogateescape")
    return list(read_ignore_patterns(BytesIO(_encoded(text))))
