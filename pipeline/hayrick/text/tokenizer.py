"""Exact token counts, with no special tokens added and nothing truncated or padded."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from hayrick.errors import HayrickError, ServerError
from hayrick.files import hash_file
from hayrick.text.hub_files import fetch_file
from hayrick.text.randomness import Ints
from hayrick.text.tiktoken_encodings import load_encoding, save_encoding

DEFAULT_TOKENIZER = "openai-community/gpt2"
_DEFAULT_COMMIT = "607a30d783dfa663caf39e06633721c8d4cfcd7e"
_TIKTOKEN = "tiktoken:"
CONTEXT_CHARACTERS = 64
_BATCH = 2048
_PLAIN_WORD = "a"
# What shows that a folder is a model's, and so that its name is no Hub id.
_MODEL_FILES = (
    "tokenizer.json",
    "tokenizer_config.json",
    "tokenizer.model",
    "tiktoken.model",
    "tekken.json",
    "spiece.model",
    "vocab.json",
    "vocab.txt",
)

Count = Callable[[str], int]
CountEach = Callable[[Sequence[str]], list[int]]


@dataclass(frozen=True)
class TokenizerSource:
    """A tokenizer found and hashed; small enough to send to a worker."""

    name: str
    sha256: str
    path: str
    local: bool = False

    @property
    def is_tiktoken(self) -> bool:
        """Such a source has no tokenizer.json and no chat template, and adds no special token."""
        return not self.local and self.name.startswith(_TIKTOKEN)


class Tokenizer:
    def __init__(self, count: Count, count_each: CountEach, splits_on_whitespace: bool) -> None:
        self._count = count
        self._count_each = count_each
        self.splits_on_whitespace = splits_on_whitespace
        self._remembered_count = lru_cache(maxsize=8192)(count)
        self._plain_word = count(_PLAIN_WORD)

    def count(self, text: str) -> int:
        return self._count(text)

    def count_each(self, texts: Sequence[str]) -> Ints:
        counts = []
        for start in range(0, len(texts), _BATCH):
            counts += self._count_each(texts[start : start + _BATCH])
        return np.array(counts, dtype=np.int64)

    def cost(self, previous: str, text: str) -> int:
        """The tokens that a short `text` adds after `previous`, with whatever merges at the seam."""
        if self.splits_on_whitespace and starts_a_word(text) and previous[-1:].strip():
            # So one count of the text serves wherever it stands.
            return self._remembered_count(_PLAIN_WORD + text) - self._plain_word
        context = last_word(previous)
        return self._remembered_count(context + text) - self._remembered_count(context)

    def costs_after(self, previous: str, texts: Sequence[str]) -> Ints:
        """What each text adds after one and the same."""
        context = last_word(previous)
        return self.count_each([context + text for text in texts]) - self.count(context)

    def costs(self, previous: Sequence[str], texts: Sequence[str]) -> Ints:
        contexts = list(map(last_word, previous))
        unique = list(dict.fromkeys(contexts))
        alone = dict(zip(unique, self.count_each(unique).tolist(), strict=True))
        joined = self.count_each([context + text for context, text in zip(contexts, texts, strict=True)])
        return joined - np.array([alone[context] for context in contexts], dtype=np.int64)


def starts_a_word(text: str) -> bool:
    """Whether a text begins with one space. Tokenizers that split at whitespace merge nothing over it."""
    return text[:1] == " " and bool(text[1:2].strip())


def last_word(text: str) -> str:
    tail = text[-CONTEXT_CHARACTERS:]
    words = tail.rsplit(maxsplit=1)
    if len(words) < 2:
        return tail
    return tail[len(tail.rstrip()) - len(words[1]) - 1 :]


def is_local(spec: str, folder: Path) -> bool:
    return (
        spec.lower().endswith(".json")
        or spec.startswith((".", "/", "~"))
        or (folder / spec).is_file()
        or any((folder / spec / name).exists() for name in _MODEL_FILES)
    )


def find_tokenizer(spec: str, folder: Path | None) -> TokenizerSource:
    """Resolve a Hub id, `id@commit`, `tiktoken:NAME`, or a tokenizer.json (or its folder) in `folder`."""
    if folder is not None and is_local(spec, folder):
        return local_tokenizer(folder / Path(spec).expanduser())
    if spec.startswith(_TIKTOKEN):
        name = spec.removeprefix(_TIKTOKEN).strip()
        path = save_encoding(name)
        return TokenizerSource(_TIKTOKEN + name, hash_file(path), str(path))
    return _hub_tokenizer(spec)


def local_tokenizer(path: Path) -> TokenizerSource:
    if path.is_dir():
        path /= "tokenizer.json"
        if not path.is_file():
            raise HayrickError(f"{path.parent} has no tokenizer.json. {_how_to_convert(str(path.parent))}")
    if not path.is_file():
        raise HayrickError(f"The tokenizer file {path} does not exist.")
    if path.name in _MODEL_FILES[1:]:
        raise HayrickError(f"{path} is no tokenizer.json. {_how_to_convert(str(path.parent))}")
    name = path.name if path.suffix.lower() == ".json" else f"{path.name}.json"
    return TokenizerSource(name, hash_file(path), str(path.absolute()), local=True)


def _how_to_convert(model: str) -> str:
    return (
        "Hayrick reads only that format. The `transformers` library makes one from a tokenizer.model, "
        "tiktoken.model or tekken.json, with sentencepiece, tiktoken or mistral-common installed:\n"
        f'  AutoTokenizer.from_pretrained({model!r}).save_pretrained("converted")\n'
        "Then say `tokenizer: converted/tokenizer.json`."
    )


@cache
def _hub_tokenizer(spec: str) -> TokenizerSource:
    repo, _, revision = spec.partition("@")
    revision = revision or (_DEFAULT_COMMIT if repo == DEFAULT_TOKENIZER else "main")
    fault = f"Cannot get tokenizer.json of {spec} from the Hugging Face Hub"
    cure = "Check the name, the network and your token, or give the path of a local tokenizer.json."
    try:
        path = fetch_file(repo, "tokenizer.json", revision)
    except ServerError as error:
        raise HayrickError(f"{fault}. {error}\n{cure}") from error
    if path is None:
        raise HayrickError(f"{fault}: the repo has no such file. {_how_to_convert(repo)}")
    return TokenizerSource(f"{repo}@{path.parent.name}", hash_file(path), str(path))


@lru_cache(maxsize=8)
def load_tokenizer(source: TokenizerSource) -> Tokenizer:
    if source.is_tiktoken:
        count, pattern = load_encoding(Path(source.path))
        return Tokenizer(count, lambda texts: list(map(count, texts)), r"\s" in pattern)
    try:
        text = Path(source.path).read_text(encoding="utf-8-sig")
        return Tokenizer(*_counters(text), _splits_on_whitespace(_pre_tokenizer(text)))
    except Exception as error:  # tokenizers raises the base class.
        raise HayrickError(f"{source.path} is not a usable tokenizer.json: {error}") from error


def _counters(definition: str) -> tuple[Count, CountEach]:
    import tokenizers

    tokenizer: Any = tokenizers.Tokenizer.from_str(definition)
    options: dict[str, Any] = {"add_special_tokens": False}
    if hasattr(tokenizer, "compile"):  # tokenizers 1.x
        tokenizer = tokenizer.compile()
        options |= {"padding": None, "truncation": None}
    else:
        tokenizer.no_truncation()
        tokenizer.no_padding()

    encode = partial(tokenizer.encode, **options)
    encode_batch = partial(tokenizer.encode_batch, **options)
    return lambda text: len(encode(text)), lambda texts: list(map(len, encode_batch(list(texts))))


def _pre_tokenizer(definition: str) -> dict[str, Any]:
    """That part of a tokenizer.json, read without the vocabulary, which is slow to parse."""
    key = re.search(r'"pre_tokenizer"\s*:\s*(?=\{)', definition)
    return json.JSONDecoder().raw_decode(definition, key.end())[0] if key else {}


def _splits_on_whitespace(step: dict[str, Any]) -> bool:
    match step:
        case {"type": "Sequence", "pretokenizers": steps}:
            return any(map(_splits_on_whitespace, steps))
        case {"type": "ByteLevel"}:
            return bool(step.get("use_regex", True))
        case {"type": "Metaspace"}:
            return bool(step.get("split", True))
        case {"type": "Split", "pattern": {"Regex": pattern}}:
            return r"\s" in pattern
        case {"type": "Whitespace" | "WhitespaceSplit" | "BertPreTokenizer"}:
            return True
    return False
