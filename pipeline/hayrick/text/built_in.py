"""The built-in corpus: the State of the Union messages before 1933, screened."""

from functools import cache
from importlib.metadata import distribution, version
from pathlib import Path

from hayrick.files import hash_file, hash_value
from hayrick.text.cache import cache_folder, store, stored_hash
from hayrick.text.decoding import clean_prose, read_text

BUILT_IN = "sotu_screened"

_LAST_YEAR = 1932  # Later messages hold stage directions and name living people.
_BETWEEN_DOCUMENTS = "\f"


@cache
def built_in_documents() -> tuple[str, ...]:
    """The clean messages. Screening takes seconds, so they are cached."""
    code = [
        hash_file(Path(__file__).with_name(f"{part}.py")) for part in ("built_in", "decoding", "screening")
    ]
    path = cache_folder() / "corpora" / f"{BUILT_IN}-{hash_value([code, version('sotu')])[:32]}"
    if not stored_hash(path):
        documents = _screened_messages()
        store(path, _BETWEEN_DOCUMENTS.join(documents).encode())
    return tuple(path.read_bytes().decode().split(_BETWEEN_DOCUMENTS))


def read_messages() -> list[str]:
    """The clean messages, as the screen gets them."""
    # Importing the package would import pandas.
    folder = Path(str(distribution("sotu").locate_file("sotu/data/speeches")))
    paths = sorted(path for path in folder.glob("*.txt") if int(path.name[:4]) <= _LAST_YEAR)
    return [clean_prose(read_text(path)) for path in paths]


def _screened_messages() -> list[str]:
    from hayrick.text.screening import screen  # Its patterns are slow to compile, and seldom needed.

    return [
        "\n\n".join(paragraph for paragraph, reason in message if reason is None)
        for message in screen(read_messages())
    ]
