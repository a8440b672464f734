"""Splitting and counting a corpus once, into cache files that all workers map."""

import hashlib
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path

import numpy as np

from hayrick.files import hash_file, hash_value
from hayrick.text.cache import cache_folder, store, stored_hash
from hayrick.text.corpus import PARAGRAPH_BREAK
from hayrick.text.index import ENDS, FOLDED, FOLDED_ENDS, TEXT, IndexSource, Sentences, costs_file
from hayrick.text.randomness import Ints
from hayrick.text.sentences import split_sentences
from hayrick.text.tokenizer import TokenizerSource, load_tokenizer
from hayrick.workers import Mapper

_SPLIT_BYTES = 2**19
_COUNT_SENTENCES = 4000
_PROBE_SENTENCES = 100


@dataclass(frozen=True)
class _CountJob:
    folder: Path
    tokenizer: TokenizerSource
    start: int


def index_corpus(
    text: bytes, abbreviations: tuple[str, ...], tokenizers: Sequence[TokenizerSource], mapper: Mapper = map
) -> IndexSource:
    text_hash = hashlib.sha256(text).hexdigest()
    folder = cache_folder() / "index" / hash_value([_rules_hash(), text_hash, abbreviations])[:32]
    if not all(stored_hash(folder / name) for name in (TEXT, ENDS, FOLDED, FOLDED_ENDS)):
        _split(text, abbreviations, folder, mapper)
    for tokenizer in tokenizers:
        if not stored_hash(folder / costs_file(tokenizer)):
            _count(folder, tokenizer, mapper)
    return IndexSource(str(folder), text_hash, str(stored_hash(folder / ENDS)))


@cache
def _rules_hash() -> str:
    """A hash of what decides an index beside its text: our code, nltk and Python's Unicode tables."""
    modules = ("sentences", "indexing", "index", "tokenizer")
    code = [hash_file(Path(__file__).with_name(f"{module}.py")) for module in modules]
    return hash_value([code, version("nltk"), unicodedata.unidata_version])


def _split(text: bytes, abbreviations: tuple[str, ...], folder: Path, mapper: Mapper) -> None:
    parts = list(mapper(partial(_split_part, abbreviations=abbreviations), list(_parts(text))))
    sizes, folded_sizes, folded = zip(*parts, strict=True)
    store(folder / TEXT, text)
    store(folder / FOLDED, b"".join(folded))
    for name, lengths in ((ENDS, sizes), (FOLDED_ENDS, folded_sizes)):
        store(folder / name, np.cumsum(np.concatenate([[0], *lengths])).astype("<i8").tobytes())


def _parts(text: bytes) -> Iterator[bytes]:
    start = 0
    while start < len(text):
        end = text.find(PARAGRAPH_BREAK.encode(), start + _SPLIT_BYTES)
        end = len(text) if end < 0 else end
        yield text[start:end]
        start = end


def _split_part(part: bytes, abbreviations: tuple[str, ...]) -> tuple[list[int], list[int], bytes]:
    sentences = split_sentences(part.decode(), abbreviations)
    folded = [sentence.casefold().encode() for sentence in sentences]
    return [len(sentence.encode()) for sentence in sentences], list(map(len, folded)), b"".join(folded)


def _count(folder: Path, tokenizer: TokenizerSource, mapper: Mapper) -> None:
    starts = range(0, len(Sentences(folder)), _COUNT_SENTENCES)
    costs, add_up = zip(*mapper(_count_part, [_CountJob(folder, tokenizer, s) for s in starts]), strict=True)
    store(folder / costs_file(tokenizer), np.concatenate([[all(add_up)], *costs]).astype("<i8").tobytes())


def _count_part(job: _CountJob) -> tuple[Ints, bool]:
    """What each sentence adds after the one before it, and whether those costs can be summed."""
    sentences = Sentences(job.folder)
    tokenizer = load_tokenizer(job.tokenizer)
    stop = min(job.start + _COUNT_SENTENCES, len(sentences))
    texts = [sentences[number % len(sentences)] for number in range(job.start - 1, stop)]
    costs = tokenizer.costs(texts[:-1], texts[1:])
    probe = tokenizer.count("".join(texts[: _PROBE_SENTENCES + 1])) - tokenizer.count(texts[0])
    return costs, (
        tokenizer.splits_on_whitespace
        and all(text[0].isspace() for text in texts)
        and probe == costs[:_PROBE_SENTENCES].sum()
    )
