"""tiktoken's encodings. Each is saved as its pattern and ranks: that file is hashed, and workers load it."""

from base64 import b64decode, b64encode
from collections.abc import Callable
from pathlib import Path
from typing import Any

import orjson

from hayrick.errors import HayrickError
from hayrick.files import canonical_json, hash_text
from hayrick.text.cache import cache_folder, store, stored_hash


def save_encoding(name: str) -> Path:
    tiktoken = _tiktoken()
    try:
        encoding = tiktoken.get_encoding(name)
    except (OSError, ValueError) as error:  # The errors of its HTTP library are OSErrors.
        if name not in (names := tiktoken.list_encoding_names()):
            raise HayrickError(f"tiktoken has no encoding {name!r}; it has {', '.join(names)}.") from None
        raise HayrickError(
            f"Cannot get the tiktoken encoding {name} ({type(error).__name__}). tiktoken downloads it once: "
            "check the network, or set TIKTOKEN_CACHE_DIR to a folder that holds it."
        ) from error
    # Private by name, but tiktoken's README reads them so.
    ranks = {b64encode(token).decode(): rank for token, rank in encoding._mergeable_ranks.items()}
    definition = canonical_json({"pattern": encoding._pat_str, "ranks": ranks})
    path = cache_folder() / "tiktoken" / f"{hash_text(definition)}.json"
    if not stored_hash(path):
        store(path, definition.encode())
    return path


def load_encoding(path: Path) -> tuple[Callable[[str], int], str]:
    """What counts a text, and the pattern that splits it. Text that spells a special token stays text."""
    definition = orjson.loads(path.read_bytes())
    ranks = {b64decode(token): rank for token, rank in definition["ranks"].items()}
    pattern = definition["pattern"]
    encoding = _tiktoken().Encoding(path.stem, pat_str=pattern, mergeable_ranks=ranks, special_tokens={})
    return lambda text: len(encoding.encode_ordinary(text)), pattern


def _tiktoken() -> Any:
    try:
        import tiktoken
    except ImportError:
        raise HayrickError("This encoding needs the tiktoken library: pip install 'tiktoken>=0.9'") from None
    return tiktoken
