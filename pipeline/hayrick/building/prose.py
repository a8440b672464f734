"""A recipe's haystack, from its documents to the index that a split draws on at a length."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from hayrick.dataset.manifest import InputRecord
from hayrick.engine.shares import share_text
from hayrick.errors import RecipeError
from hayrick.files import hash_text
from hayrick.phrases import counted, some_of
from hayrick.recipe import Haystack, Recipe
from hayrick.recipe.splits import TEST
from hayrick.text.built_in import BUILT_IN
from hayrick.text.cache import cache_folder, store
from hayrick.text.corpus import BuiltInCorpus, Corpus, Excerpt, window_for
from hayrick.text.folders import local_corpus
from hayrick.text.hub_corpus import hub_corpus
from hayrick.text.hub_files import Snapshot, find_snapshot
from hayrick.text.index import IndexSource, open_index
from hayrick.text.indexing import index_corpus, special_tokens_in
from hayrick.text.tokenizer import TokenizerSource
from hayrick.workers import Mapper

_NAMES_LISTED = 40


class ProseSource:
    """Nothing is read until it is asked for, and nothing twice."""

    def __init__(self, recipe: Recipe, tokenizers: tuple[TokenizerSource, ...], mapper: Mapper) -> None:
        self._recipe = recipe
        self._haystack = recipe.haystack
        self._verbatim = bool(recipe.haystack.verbatim)
        self._tokenizers = tokenizers
        self._mapper = mapper
        self._wholes: dict[int, IndexSource] = {}
        self._notes: dict[int, list[str]] = {}
        self._indexes: dict[tuple[int, str], IndexSource] = {}
        """By window and split."""

    @property
    def is_used(self) -> bool:
        return bool(self._indexes)

    def check(self) -> None:
        """Refuse a haystack that is missing, unreadable or empty, without indexing it."""
        self._corpus.check()

    def index(self, length: int, split: str, longest_before: Callable[[str], int]) -> IndexSource:
        """`longest_before` gives the longest row of the splits whose text this split must not share."""
        window = window_for(length)
        if (window, split) not in self._indexes:
            index = self._whole(window)
            if self._recipe.splits:
                taken = index if split == TEST else self._whole(window_for(longest_before(split)))
                index = self._share(index, split, taken)
            self._indexes[window, split] = index
        return self._indexes[window, split]

    def records(self) -> Iterator[InputRecord]:
        """The text and the sentences of each index that was asked for."""
        haystack = self.portable()
        name = self._snapshot.label if self._snapshot else str(haystack.corpus or haystack.path)
        license = "public-domain" if haystack.built_in else haystack.license
        local = haystack.path is not None
        for _, index in sorted(self._indexes.items()):
            yield InputRecord(
                role="haystack", name=name, sha256=index.text_sha256, license=license, local=local
            )
            yield InputRecord(role="sentences", name=name, sha256=index.sentences_sha256)

    def notes(self) -> list[str]:
        """Those of the widest window, which holds the others."""
        return self._notes[max(self._notes)] if self._notes else []

    def portable(self) -> Haystack:
        """The haystack at its commit on the Hub, or under its bare name."""
        if self._snapshot:
            return self._haystack.pinned_to(self._snapshot.commit)
        if self._haystack.path:
            return self._haystack.model_copy(update={"path": self._recipe.locate(self._haystack.path).name})
        return self._haystack

    @cached_property
    def _snapshot(self) -> Snapshot | None:
        haystack = self._haystack
        return find_snapshot(haystack.hub, haystack.revision) if haystack.hub else None

    @cached_property
    def _corpus(self) -> Corpus | BuiltInCorpus:
        haystack = self._haystack
        if self._snapshot:
            return hub_corpus(self._snapshot, haystack.config, haystack.split, haystack.reading())
        if haystack.path:
            return local_corpus(self._recipe.locate(haystack.path), haystack.reading())
        if haystack.corpus != BUILT_IN:
            raise RecipeError(
                f"The haystack {haystack.corpus} held slurs, and Hayrick no longer has it. "
                f"Write `haystack: {BUILT_IN}`."
            )
        return BuiltInCorpus()

    def _whole(self, window: int) -> IndexSource:
        """The one way from documents to text to index."""
        if window in self._wholes:
            return self._wholes[window]
        excerpt = self._corpus.read(window)
        is_public = self._snapshot and not self._snapshot.private
        if isinstance(self._corpus, Corpus) and not is_public:
            self._corpus.check_secrets(excerpt.text)
        special = () if self._haystack.built_in else special_tokens_in(excerpt.text, self._tokenizers)
        self._notes[window] = list(self._notes_on(excerpt, special))
        self._wholes[window] = index_corpus(
            excerpt.text,
            self._recipe.language.abbreviations,
            () if self._recipe.splits else self._tokenizers,  # Only the shares are counted.
            self._mapper,
            verbatim=self._verbatim,
            unwanted=special,
        )
        return self._wholes[window]

    def _share(self, whole: IndexSource, split: str, taken: IndexSource) -> IndexSource:
        """A split's share of the corpus, indexed as a corpus of its own."""
        text = share_text(open_index(whole), split, open_index(taken), self._verbatim)
        if not text:
            raise RecipeError(
                f"The haystack leaves the {split} split no text that another split does not have too. "
                "Add text that does not repeat itself."
            )
        abbreviations = self._recipe.language.abbreviations
        share = index_corpus(text, abbreviations, self._tokenizers, self._mapper, verbatim=self._verbatim)
        # The lock knows a haystack by the hash of all that was read.
        return replace(share, text_sha256=whole.text_sha256)

    def _notes_on(self, excerpt: Excerpt, special: Sequence[str]) -> Iterator[str]:
        summary, *passed_over = excerpt.notes
        yield from (summary, *_files_read(excerpt.files), *passed_over)
        if special:
            unit = "line" if self._verbatim else "sentence"
            times = counted(sum(excerpt.text.count(token.encode()) for token in special), "special token")
            yield f"The haystack holds {times} ({some_of(special, 3)}). Each {unit} with one is left out."


def _files_read(names: Sequence[str]) -> list[str]:
    """A note that names each file of a folder that rows draw on, or a list of them if they are many."""
    if len(names) <= _NAMES_LISTED:
        return [f"Its files: {', '.join(names)}."] if names else []
    listing = "".join(f"{name}\n" for name in names).encode(errors="replace").decode()
    path = cache_folder() / "files-read" / f"{hash_text(listing)[:16]}.txt"
    store(path, listing.encode())
    return [f"Its files: {some_of(names, _NAMES_LISTED)}. All are listed in {path}."]
