"""Rendering task files, and writing them into a folder that may hold the user's own."""

from collections.abc import Mapping
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from hayrick.errors import HayrickError
from hayrick.files import hash_text, write_whole


def _yaml_string(text: str) -> str:
    # Python's escapes are also YAML's; JSON's surrogate pairs are not.
    return '"' + text.encode("unicode_escape").decode().replace('"', '\\"') + '"'


_TEMPLATES = Environment(
    loader=PackageLoader(__package__),
    undefined=StrictUndefined,
    keep_trailing_newline=True,
    trim_blocks=True,
)
_TEMPLATES.filters.update(yaml=_yaml_string, python=ascii)


def render(template: str, /, **values: object) -> str:
    return _TEMPLATES.get_template(f"{template}.jinja").render(values)


def write_files(out: Path, files: Mapping[str, str]) -> None:
    """Replaces only what an export wrote and nobody has edited; otherwise writes nothing."""
    for name in files:
        if (out / name).exists() and not _is_untouched(out / name):
            raise HayrickError(
                f"{out / name} was edited, or not written by `hayrick export`. "
                "Move it away, or choose another --out."
            )
    for name, text in files.items():
        write_whole(out / name, _stamped(text))


def _stamped(text: str) -> str:
    return f"# Written by `hayrick export` ({hash_text(text)[:16]}).\n{text}"


def _is_untouched(path: Path) -> bool:
    if not path.is_file():
        return False
    content = path.read_text(encoding="utf-8", errors="replace")
    return content == _stamped(content.partition("\n")[2])
