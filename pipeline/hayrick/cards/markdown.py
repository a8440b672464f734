"""Markdown from templates, in which a value stays text unless it is marked as markup."""

import html
import re
from collections.abc import Iterable, Sequence
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from hayrick.phrases import counted, plural

_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "|": "&#124;"})
_ESCAPED_NAME = re.compile(r"\\`((?:[A-Za-z0-9./@-]|\\_| --)+)\\`")
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]")


class Markup(str):
    """Markdown that is ready to stand in a page."""


def one_line(value: str) -> str:
    return " ".join(_CONTROLS.sub(" ", value).split())


def text(value: object) -> Markup:
    """One line that shows as typed, in a paragraph, a heading or a table."""
    if isinstance(value, Markup):
        return value
    line = re.sub(r"[\\`*_\[\]~$#]", r"\\\g<0>", one_line(str(value))).translate(_ENTITIES)
    # What would start a list, or underline a heading.
    return Markup(re.sub(r"^(\d+(?=[.)](?: |$))|(?=[-+=]))", r"\1\\", line))


def code(value: object) -> Markup:
    line = one_line(str(value))
    # Renderers disagree on a bar in a table's code span.
    return text(line) if not line or "|" in line or "`" in line else Markup(f"`{line}`")


def html_code(value: str) -> Markup:
    """As `code`, for inside an HTML tag, where Markdown is not read."""
    return Markup(f"<code>{html.escape(one_line(value))}</code>")


def with_code(value: str) -> Markup:
    """As `text`, but a name between backticks, with any `--flag`, shows as code."""
    return Markup(_ESCAPED_NAME.sub(lambda name: code(name[1].replace("\\", "")), text(value)))


def fence(body: str, language: str = "text") -> Markup:
    ticks = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", body))])
    return Markup(f"{ticks}{language}\n{_plain_lines(body).rstrip()}\n{ticks}")


def joined(values: Iterable[object], separator: str = ", ") -> Markup:
    return Markup(separator.join(map(text, values)))


def table(columns: dict[str, Sequence[object]], numeric: Iterable[str] = ()) -> Markup:
    """Columns by heading. A column with nothing in it is left out."""
    columns = {heading: cells for heading, cells in columns.items() if any(cell != "" for cell in cells)}
    right = set(numeric)
    rule = "|" + "".join("--:|" if heading in right else "---|" for heading in columns)
    head, *rows = (f"| {joined(row, ' | ')} |" for row in [columns, *zip(*columns.values(), strict=True)])
    return Markup("\n".join([head, rule, *rows]))


def prose(source: str) -> Markup:
    """A user's Markdown, with its HTML shown as text and its last code fence closed."""
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark").enable("table")
    lines = _plain_lines(source).split("\n")
    changed = True
    # Text that was inside HTML may be HTML itself.
    while changed:
        tokens = parser.parse("\n".join([*lines, "", "end"]))
        before = list(lines)
        for token in tokens:
            kinds = {part.type for part in [token, *(token.children or ())]}
            if token.map and kinds & {"html_block", "html_inline"}:
                span = slice(*token.map)
                lines[span] = [line.replace("<", "&lt;") for line in lines[span]]
        changed = lines != before
    if tokens[-1].type == "fence":
        lines.append(tokens[-1].markup)
    return Markup("\n".join(lines))


def render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)


def _plain_lines(source: str) -> str:
    return _CONTROLS.sub("\ufffd", re.sub("\r\n?", "\n", source))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        undefined=StrictUndefined,
        finalize=text,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(
        code=code, fence=fence, html_code=html_code, joined=joined, prose=prose, with_code=with_code
    )
    environment.globals.update(counted=counted, plural=plural)
    return environment
