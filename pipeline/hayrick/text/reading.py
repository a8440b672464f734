"""How a corpus is to be read, and the account of what was read and skipped."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from hayrick.phrases import counted, some_of

_NAMES_SHOWN = 3


@dataclass(frozen=True, kw_only=True)
class Reading:
    """The keys of a recipe that decide a corpus's text."""

    encoding: str | None = None
    column: str | None = None
    files: str | None = None
    verbatim: bool = False


@dataclass
class Account:
    """Filled in while a corpus is read."""

    files: int = 0
    documents: int = 0
    empty_documents: int = 0
    unfinished: str | None = None
    """The file that was being read when the window was full."""
    like_code: list[str] = field(default_factory=list)
    """The files whose first document looks like code."""
    skipped: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    """The names of files and folders, by what they are."""
    dropped: Counter[str] = field(default_factory=Counter)
    """How often each kind of text was taken out of a document."""

    def notes(self) -> list[str]:
        """A line for each thing that was skipped or dropped."""
        lines = [
            f"Skipped {len(names):,} as {what}: {some_of(names, _NAMES_SHOWN)}."
            for what, names in self.skipped.items()
        ]
        if self.empty_documents:
            lines.append(f"Skipped {counted(self.empty_documents, 'empty document')}.")
        lines += [f"Dropped {counted(number, what)}." for what, number in self.dropped.items() if number]
        if self.like_code:
            lines.append(
                f"The text of {some_of(self.like_code, _NAMES_SHOWN)} looks like code, markup or a log, and "
                "was read as prose, which joins its lines. To keep them, say `verbatim: true` in `haystack`."
            )
        return lines
