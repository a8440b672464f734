"""What git would ignore in a folder, whether or not that lies in a repository."""

import os
from contextlib import suppress
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import Self

from dulwich.errors import NotGitRepository
from dulwich.ignore import IgnoreFilter, default_user_ignore_filter_path, read_ignore_patterns
from dulwich.repo import Repo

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
            with suppress(NotGitRepository), Repo(folder) as repo:
                config = repo.get_config_stack()
                ignore_case = bool(config.get_boolean(b"core", b"ignorecase", False))
                users = folder / Path(default_user_ignore_filter_path(config)).expanduser()
                paths[:0] = [users, Path(repo.commondir(), "info", "exclude")]
        own = [(folder, IgnoreFilter(_patterns(path), ignore_case)) for path in paths if path.is_file()]
        return type(self)((*self.filters, *own), ignore_case)

    def ignores(self, path: Path) -> bool:
        """Whether the last rule that names this file or folder excludes it. Its parents are not asked."""
        is_folder = path.is_dir()
        for base, rules in reversed(self.filters):
            name = os.fsencode(path.relative_to(base).as_posix())
            for pattern in reversed(rules.patterns):
                if pattern.matches(name, is_folder):
                    return pattern.is_exclude
        return False


def _patterns(path: Path) -> list[bytes]:
    content = path.read_bytes()
    # PowerShell's `>` writes UTF-16. Git cannot read that, but its author meant the files to be ignored.
    text = content.decode(encoding_of(content), errors="surrogateescape")
    return list(read_ignore_patterns(BytesIO(text.encode(errors="surrogateescape"))))
