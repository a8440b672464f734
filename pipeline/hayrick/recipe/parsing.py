"""YAML text to a Source. Scalars stay as typed: only the schema knows whether `007` is a number."""

import re
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.composer import Composer
from ruamel.yaml.error import MarkedYAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode
from ruamel.yaml.reader import ReaderError

from hayrick.errors import HayrickError
from hayrick.recipe.limits import MAX_BYTES
from hayrick.recipe.source import Budget, Data, Place, Source, clean_text, shorten, show

_STANDARD = "tag:yaml.org,2002:"
_PLAIN_TAGS = {_STANDARD + tag for tag in ("map", "seq", "str", "int", "float", "bool", "null", "timestamp")}
_MARK_TAGS = {_STANDARD + tag for tag in ("merge", "value", "yaml")}  # What <<, = and * resolve to.

_QUOTE = "Check the indentation, and put quotes around a text that holds `: ` or starts with { [ * & % @ or `"
_CURES = (
    (r"'\\t'", "Use spaces, not tabs"),
    ("single document", "A file holds one recipe: remove the `---`"),
    ("escape", "Write a backslash as \\\\, or use single quotes"),
    ("quoted scalar", "Close the quote"),
    ("undefined alias", "Define the anchor first, or put quotes around a text that starts with *"),
    ("flow", "Close each bracket, and put quotes around a text that holds commas, braces or `: `"),
)
_FALSE_SPACE = re.compile(r"^ *(\w+:)?\xa0", re.MULTILINE)

Entries = dict[str, tuple[Node, Node]]


class _RefusalError(MarkedYAMLError):
    """A fault whose text already holds its cure."""


class _BoundedComposer(Composer):
    """Stops at the limits while reading, long before Python's stack would."""

    def __init__(self, loader: Any = None) -> None:
        super().__init__(loader)
        self.warn_double_anchors = False
        self._budget = Budget()
        self._nesting = 0

    def compose_node(self, parent: Any, index: Any) -> Any:
        mark = self.parser.peek_event().start_mark
        try:
            self._budget.spend(self._nesting)
        except ValueError as error:
            raise _RefusalError(problem=str(error), problem_mark=mark) from None
        self._nesting += 1
        try:
            node = super().compose_node(parent, index)
        except (ValueError, OverflowError):  # The scanner does not check an escape such as \UFFFFFFFF.
            cause = "an escape names no character. Write a backslash as \\\\, or use single quotes"
            raise _RefusalError(problem=cause, problem_mark=self.loader.reader.get_mark()) from None
        self._nesting -= 1
        return node


def from_yaml(text: str, name: str) -> Source:
    source = Source(name)
    if len(text.encode(errors="replace")) > MAX_BYTES:
        raise source.fault_on(
            None, "a recipe may be 1 MB at most; name a long text by `haystack: {path: FILE}`"
        )
    root = _compose(text.removeprefix("\ufeff"), source)
    source.lines[()] = 1 if root is None else _line(root)
    source.data = None if root is None else _Unfolder(source).value(root, (), 0)
    return source


def _compose(text: str, source: Source) -> Node | None:
    yaml = YAML(typ="safe", pure=True)
    yaml.Composer = _BoundedComposer
    try:
        documents = yaml.compose_all(text)
        root: Node | None = next(documents, None)
        for other in documents:
            if not (isinstance(other, ScalarNode) and other.value == ""):  # A closing `---` does no harm.
                raise source.fault_on(_line(other), "a second document starts here; a file holds one recipe")
    except _RefusalError as error:
        raise source.fault_on(error.problem_mark.line + 1, error.problem) from None
    except MarkedYAMLError as error:
        if pasted := _FALSE_SPACE.search(text):
            cause = "a no-break space stands where YAML needs a plain one; retype the spaces"
            raise source.fault_on(text.count("\n", 0, pasted.start()) + 1, cause) from None
        raise _syntax_fault(error, source) from None
    except ReaderError as error:
        cause = f"the control character U+{ord(text[error.position]):04X} cannot stand in YAML; remove it"
        raise source.fault_on(text.count("\n", 0, error.position) + 1, cause) from None
    except (ValueError, OverflowError, AssertionError, KeyError) as error:  # An unknown %YAML version.
        raise source.fault_on(1, f"not valid YAML: {shorten(str(error), 120)}") from None
    return root


def _syntax_fault(error: MarkedYAMLError, source: Source) -> HayrickError:
    mark = error.problem_mark or error.context_mark
    opened = error.context_mark
    cause = shorten(f"{error.problem or error.context}", 120)
    cure = next((cure for sign, cure in _CURES if re.search(sign, f"{error.context} {cause}")), _QUOTE)
    if opened and opened.line != mark.line and "block" not in str(error.context):
        # An open quote or bracket is noticed late; the mistake is where it began.
        mark, cause = opened, f"{error.context}, {cause} on line {mark.line + 1}"
    return source.fault_on(mark.line + 1, f"not valid YAML: {cause}. {cure}")


def _line(node: Node) -> int:
    return int(node.start_mark.line) + 1


class _Unfolder:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._budget = Budget()

    def value(self, node: Node, place: Place, nesting: int) -> Data:
        if isinstance(node, MappingNode):
            entries = self._entries(node, nesting)
            self._source.lines |= {(*place, key): _line(key_node) for key, (key_node, _) in entries.items()}
            return {key: self.value(item, (*place, key), nesting + 1) for key, (_, item) in entries.items()}
        text = self._visit(node, nesting)
        if isinstance(node, SequenceNode):
            self._source.lines |= {(*place, index): _line(item) for index, item in enumerate(node.value)}
            return [self.value(item, (*place, index), nesting + 1) for index, item in enumerate(node.value)]
        return None if node.tag == f"{_STANDARD}null" else text

    def _visit(self, node: Node, nesting: int) -> str:
        """Count a node, and give its text if it has one."""
        text = node.value if isinstance(node, ScalarNode) else ""
        try:
            self._budget.spend(nesting, text)
            if node.tag not in _PLAIN_TAGS and node.tag not in _MARK_TAGS:
                raise ValueError(
                    f"a recipe has no tags such as {show(node.tag)}; quote a text that starts with !"
                )
            return clean_text(text)
        except ValueError as error:
            raise self._source.fault_on(_line(node), str(error)) from None

    def _entries(self, node: Node, nesting: int) -> Entries:
        self._visit(node, nesting)
        own: Entries = {}
        for key_node, item in node.value:
            if not isinstance(key_node, ScalarNode):
                cause = "a key must be a plain name; put quotes around a text that starts with { or ["
                raise self._source.fault_on(_line(key_node), cause)
            key = self._visit(key_node, nesting + 1)
            if key in own:
                cause = f"the key {show(key)} already stands on line {_line(own[key][0])}; keep one"
                raise self._source.fault_on(_line(key_node), cause)
            own[key] = key_node, item
        if "<<" in own and own["<<"][0].tag == f"{_STANDARD}merge":
            return self._merged(*own.pop("<<"), nesting + 1) | own
        return own

    def _merged(self, key_node: Node, node: Node, nesting: int) -> Entries:
        merged: Entries = {}
        for mapping in node.value if isinstance(node, SequenceNode) else [node]:
            if not isinstance(mapping, MappingNode):
                raise self._source.fault_on(_line(key_node), "`<<` merges a mapping: write `<<: *anchor`")
            for key, entry in self._entries(mapping, nesting).items():
                merged.setdefault(key, entry)
        return merged
