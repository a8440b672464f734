"""From documents to one text. A corpus is read from its start, as far as a length needs and no further."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from hayrick.errors import RecipeError
from hayrick.phrases import counted
from hayrick.text.built_in import BUILT_IN, built_in_documents
from hayrick.text.corpus_files import CorpusFile, UnfitFileError, read_documents
from hayrick.text.reading import Account, Reading
from hayrick.text.secrets import find_secret, place_in

Documents = Callable[[int], Iterable[str]]
"""Clean documents in order. One that is longer than the given number of characters may be cut there."""

PARAGRAPH_BREAK = "\n\n"

_SMALLEST_WINDOW = 16 * 2**20
_BYTES_PER_TOKEN = 16


def window_for(length: int) -> int:
    """How many bytes of a corpus the rows of a length draw on. Other lengths have no say in it."""
    return max(_SMALLEST_WINDOW, _BYTES_PER_TOKEN * length)


def read_corpus(documents: Documents, window: int, whole_lines: bool = False) -> bytes:
    """The first `window` bytes as UTF-8, each document after a paragraph break."""
    text = bytearray()
    for document in documents(window):
        if document:
            text += (PARAGRAPH_BREAK + document).encode()
        if len(text) > window and whole_lines:
            return bytes(text[: text.rfind(b"\n", 0, window + 1)].rstrip())
        if len(text) > window:
            return text[:window].decode(errors="ignore").rstrip().encode()
    return bytes(text)


@dataclass(frozen=True)
class Excerpt:
    """The text that rows draw on, and what a user should be told of how it was read."""

    text: bytes
    notes: list[str]
    files: Sequence[str] = ()
    """The names of the files that were read, if they are those of a folder."""


class BuiltInCorpus:
    def check(self) -> None:
        """A built-in corpus always holds text."""

    def read(self, window: int) -> Excerpt:
        documents = built_in_documents()
        text = read_corpus(lambda _characters: documents, window)
        note = f"Read the haystack {BUILT_IN}: {counted(len(documents), 'document')}, {_size(text)}."
        return Excerpt(text, [note])


@dataclass(frozen=True)
class Corpus:
    """A user's files, local or on the Hub."""

    name: str
    files: Sequence[CorpusFile]
    reading: Reading
    skipped: Mapping[str, list[str]] = field(default_factory=dict)
    """What was passed over in choosing the files, by what it is."""
    is_folder: bool = False
    """Whether a file of an unfit kind is skipped and counted, rather than refused."""

    def check(self) -> None:
        """Refuse a corpus that is unreadable or empty, by reading its first document alone."""
        account = self._account()
        if not any(self.documents(1, account)):
            raise self.no_text("holds no text", account)

    def read(self, window: int) -> Excerpt:
        """The first `window` bytes of the text."""
        account = self._account()
        text = read_corpus(lambda size: self.documents(size, account), window, self.reading.verbatim)
        if not text:
            raise self.no_text("holds no text", account)
        form = "verbatim" if self.reading.verbatim else "as prose"
        amount = f"{counted(account.documents, 'document')} in {counted(account.files, 'file')}"
        notes = [f"Read the haystack {self.name} {form}: {amount}, {_size(text)}."]
        if account.unfinished:
            limit = f"{window / 2**20:,.0f} MiB"
            notes.append(f"Rows draw on the first {limit}, so reading stopped in {account.unfinished}.")
        return Excerpt(text, notes + account.notes(), self._names_read(account) if self.is_folder else ())

    def check_secrets(self, text: bytes) -> None:
        """Refuse text of this corpus that holds a credential, and say where that stands."""
        if not (secret := find_secret(text, passwords=True)):
            return
        account = self._account()
        files = {file.name: file for file in self.files}
        for document in self.documents(len(text), account):
            if found := find_secret(document.encode(), passwords=True):
                file = files[str(account.unfinished)]
                raise found.refusal(place_in(file.path(), file.name, self.reading.encoding, passwords=True))
        raise secret.refusal(f"The haystack {self.name}")

    def documents(self, characters: int, account: Account) -> Iterator[str]:
        """The clean documents in order, each entered in the account as it is read."""
        for file in self.files:
            account.unfinished = file.name
            account.files += 1
            try:
                for document in read_documents(file, self.reading, characters, account):
                    if document:
                        account.documents += 1
                        yield document
                    else:
                        account.empty_documents += 1
            except UnfitFileError as error:
                if not self.is_folder:
                    raise
                account.files -= 1
                account.skipped[error.kind].append(file.name)
        account.unfinished = None

    def no_text(self, fault: str, account: Account | None = None) -> RecipeError:
        notes = (account or self._account()).notes()
        return RecipeError(" ".join([f"The haystack {self.name} {fault}.", *notes]))

    def _names_read(self, account: Account) -> list[str]:
        skipped = {name for names in account.skipped.values() for name in names}
        return [file.name for file in self.files if file.name not in skipped][: account.files]

    def _account(self) -> Account:
        account = Account()
        account.skipped.update({what: list(names) for what, names in self.skipped.items()})
        return account


def _size(text: bytes) -> str:
    return f"{len(text) / 1e6:,.1f} MB" if len(text) >= 1e6 else counted(len(text), "byte")
