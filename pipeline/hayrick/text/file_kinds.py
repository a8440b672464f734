"""What a file is, by its name and by its first lines."""

import re
from fnmatch import fnmatchcase
from pathlib import PurePosixPath

from hayrick.text.reading import Reading

TEXT = "text"
SOURCE = "source"
PARQUET = "parquet"
JSONL = "jsonl"
JSON = "json"
CSV = "csv"

# No settings or data (YAML, JSON, TOML): they hold secrets, and the recipe with its needles is one of them.
_SOURCE_SUFFIXES = """
    .asm .bash .bat .c .cc .cjs .clj .cmake .cpp .cs .css .cu .cuh .cxx .dart .diff .el .erl .ex .exs .f .f90
    .fs .go .gradle .groovy .h .hh .hpp .hs .htm .html .java .jl .js .jsx .kt .kts .lean .less .lisp .log .lua
    .m .mjs .ml .mli .mm .nim .pas .patch .php .pl .pm .proto .ps1 .py .pyi .pyx .r .rb .rs .s .scala .scm
    .scss .sh .sol .sql .sv .svelte .swift .tex .tf .ts .tsx .v .vb .vhd .vue .zig .zsh
"""
_KINDS = {
    ".parquet": PARQUET,
    ".json": JSON,
    **dict.fromkeys((".jsonl", ".ndjson"), JSONL),
    **dict.fromkeys((".txt", ".text", ".md", ".rst", ""), TEXT),
    **dict.fromkeys((".markdown", ".mdown", ".mdx", ".adoc", ".asciidoc", ".org"), TEXT),
    **dict.fromkeys((".csv", ".tsv", ".tab"), CSV),
    **dict.fromkeys(_SOURCE_SUFFIXES.split(), SOURCE),
}
_COMPRESSIONS = (".gz", ".bz2", ".xz", ".zst", ".zstd")

_PAPERWORK = re.compile(
    r"(?i:readme([\W_].*)?|changelog|code_of_conduct|unlicense)"
    # Names that are ordinary words must be in capitals.
    r"|((?i:licen[cs]es?)|COPYING|NOTICE|AUTHORS|CONTRIBUTING)"
    r"(?i:[-._](mit|apache|bsd|[al]?gpl|mpl|cc0?|lesser|code|data)([-._v\d].*)?)?"
)

_NO_TEXT_STARTS = {
    "a Git LFS pointer, not the file itself": r"version https://git-lfs\.",
    "a private key": r"-----BEGIN [A-Z ]*PRIVATE KEY",
}
_MARKUP_STARTS = {
    "HTML": r"(?is)(<\?xml[^>]*>\s*)?(<!--.*?-->\s*)?<(!doctype html|html|head|body)[\s>]",
    "XML": r"<\?xml\s",
    "RTF": r"\{\\rtf",
    "a Jupyter notebook": r'\{\s*"(cells"\s*:\s*\[|nbformat")',
    "JSON, though its name does not say so": r'(\[\s*)?\{\s*"[^"\n]*"\s*:',
    "a list of file names or links": r"(([!-~]+\.[a-z][a-z0-9]{1,6}|https?://[!-~]+)[ \r]*\n){5}",
}
_MARKUP_SUFFIXES = {
    **dict.fromkeys((".html", ".htm", ".xhtml"), "HTML"),
    ".xml": "XML",
    ".rtf": "RTF",
    ".ipynb": "a Jupyter notebook",
}


def suffix_of(name: str) -> str:
    """In lower case, and before that of any compression."""
    return PurePosixPath(name.lower().removesuffix(_compression_of(name))).suffix


def _compression_of(name: str) -> str:
    suffix = PurePosixPath(name.lower()).suffix
    return suffix if suffix in _COMPRESSIONS else ""


def kind_of(name: str, reading: Reading) -> str | None:
    """What a file is by its name, if that is known."""
    kind = _KINDS.get(suffix_of(name))
    if kind == JSON and _compression_of(name):
        return JSONL
    if kind == SOURCE and reading.verbatim:
        return TEXT
    return kind


def is_hidden(name: str) -> bool:
    return any(part.startswith((".", "__MACOSX")) for part in name.split("/"))


def is_paperwork(name: str, reading: Reading) -> bool:
    """The whole name must fit: `Licence to Kill.txt` is prose, and `license.parquet` is data."""
    path = PurePosixPath(name)
    if _compression_of(name):
        path = path.with_suffix("")
    is_text = kind_of(name, reading) == TEXT and kind_of(name, Reading()) != SOURCE
    return is_text and bool(_PAPERWORK.fullmatch(path.stem))


def matching(names: list[str], patterns: list[str]) -> list[str]:
    """The names that fit any of the patterns, in which `**/` may stand for no folder at all."""
    forms = {
        form.removeprefix("./") for pattern in patterns for form in (pattern, pattern.replace("**/", ""))
    }
    return [name for name in names if any(fnmatchcase(name, form) for form in forms)]


def unfit_kind(name: str, start: str, reading: Reading) -> str | None:
    """What a text file is, if it makes no haystack. Markup makes one only when it is kept verbatim."""
    starts = _NO_TEXT_STARTS if reading.verbatim else _NO_TEXT_STARTS | _MARKUP_STARTS
    start = start.lstrip("\ufeff \t\r\n")
    found = next((kind for kind, pattern in starts.items() if re.match(pattern, start, re.ASCII)), None)
    if reading.verbatim:
        return found
    return _MARKUP_SUFFIXES.get(suffix_of(name), found)


def is_markup(kind: str) -> bool:
    """Whether files of a kind that `unfit_kind` named can be read with `verbatim`."""
    return kind in _MARKUP_STARTS
