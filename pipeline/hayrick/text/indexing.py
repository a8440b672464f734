"""Splitting and counting a corpus once, into cache files that all workers map."""

import hashlib
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path

import numpy as np
import orjson

from hayrick.errors import RecipeError
from hayrick.files import hash_file, hash_value
from hayrick.text.cache import cache_folder, store, stored_hash
from hayrick.text.corpus import PARAGRAPH_BREAK
from hayrick.text.index import ENDS, FOLDED, FOLDED_ENDS, TEXT, IndexSource, Sentences, costs_file
from hayrick.text.randomness import Ints
from hayrick.text.sentences import split_lines, split_sentences
from hayrick.text.tokenizer import TokenizerSource, load_tokenizer
from hayrick.workers import Mapper

_SPLIT_BYTES = 2**19
_COUNT_SENTENCES = 4000
_PROBE_SENTENCES = 100

_Packed = tuple[bytes, list[int]]
"""Sentences end to end, and the size of each."""


@dataclass(frozen=True)
class _CountJob:
    folder: Path
    tokenizer: TokenizerSource
    start: int


@dataclass(frozen=True)
class _Splitting:
    abbreviations: tuple[str, ...]
    verbatim: bool
    unwanted: tuple[str, ...]


def index_corpus(
    text: bytes,
    abbreviations: tuple[str, ...],
    tokenizers: Sequence[TokenizerSource],
    mapper: Mapper = map,
    *,
    verbatim: bool = False,
    unwanted: tuple[str, ...] = (),
) -> IndexSource:
    """Split a corpus's text and count its sentences, unless the cache has them.

    With `verbatim` the sentences are lines. A sentence that holds one of `unwanted` is left out.
    """
    splitting = _Splitting(abbreviations, verbatim, unwanted)
    text_hash = hashlib.sha256(text).hexdigest()
    folder = cache_folder() / "index" / hash_value([_rules_hash(), text_hash, astuple(splitting)])[:32]
    if not all(stored_hash(folder / name) for name in (TEXT, ENDS, FOLDED, FOLDED_ENDS)):
        _split(text, splitting, folder, mapper)
    for tokenizer in tokenizers:
        if not stored_hash(folder / costs_file(tokenizer)):
            _count(folder, tokenizer, mapper)
    sentences_hash = str(stored_hash(folder / ENDS))
    return IndexSource(str(folder), text_hash, sentences_hash, verbatim)


def special_tokens_in(text: bytes, tokenizers: Sequence[TokenizerSource]) -> tuple[str, ...]:
    """The special tokens of these tokenizers that the text spells out. tiktoken counts its own as text."""
    special = {token for source in tokenizers if not source.is_tiktoken for token in _special_tokens(source)}
    return tuple(sorted(token for token in special if token.strip() and token.encode() in text))


@cache
def _special_tokens(source: TokenizerSource) -> list[str]:
    definition = orjson.loads(Path(source.path).read_text(encoding="utf-8-sig"))
    return [token["content"] for token in definition.get("added_tokens") or () if token.get("special")]


@cache
def _rules_hash() -> str:
    """A hash of what decides an index beside its text: our code, nltk and Python's Unicode tables."""
    modules = ("sentences", "indexing", "index", "tokenizer")
    code = [hash_file(Path(__file__).with_name(f"{module}.py")) for module in modules]
    return hash_value([code, version("nltk"), unicodedata.unidata_version])


def _split(text: bytes, splitting: _Splitting, folder: Path, mapper: Mapper) -> None:
    pieces = [text] if splitting.verbatim else list(_parts(text))
    kept, folded = zip(*mapper(partial(_split_part, splitting=splitting), pieces), strict=True)
    if not any(content for content, _ in kept):
        raise RecipeError(
            f"Every sentence of the haystack holds a special token: {', '.join(splitting.unwanted)}."
        )
    for name, ends_name, parts in ((TEXT, ENDS, kept), (FOLDED, FOLDED_ENDS, folded)):
        contents, sizes = zip(*parts, strict=True)
        store(folder / name, b"".join(contents))
        store(folder / ends_name, np.cumsum(np.concatenate([[0], *sizes])).astype("<i8").tobytes())


def _parts(text: bytes) -> Iterator[bytes]:
    start = 0
    while start < len(text):
        end = text.find(PARAGRAPH_BREAK.encode(), start + _SPLIT_BYTES)
        end = len(text) if end < 0 else end
        yield text[start:end]
        start = end


def _split_part(part: bytes, splitting: _Splitting) -> tuple[_Packed, _Packed]:
    """The sentences as they are, and without their case."""
    if splitting.verbatim:
        sentences = split_lines(part.decode())
    else:
        sentences = split_sentences(part.decode(), splitting.abbreviations)
    for token in splitting.unwanted:
        sentences = [sentence for sentence in sentences if token not in sentence]
    return _packed(sentences), _packed([sentence.casefold() for sentence in sentences])


def _packed(sentences: list[str]) -> _Packed:
    encoded = [sentence.encode() for sentence in sentences]
    return b"".join(encoded), list(map(len, encoded))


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
