"""Modules of a package as one Python source, in which each stands as it was written.

Only two things change. Imports are gathered at the top, and a name that is taken already gets its
module's name after it.
"""

import ast
import builtins
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from hayrick.errors import HayrickError

Edit = tuple[int, int, int, int, str]
"""The first line and column, the last line and column, and what is to stand there."""

_FUNCTIONS = (ast.FunctionDef, ast.Lambda)
_SCOPES = (*_FUNCTIONS, ast.ClassDef, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


class Bundle:
    """Modules of the package in `folder`, each after those that it imports."""

    def __init__(self, package: str, folder: Path) -> None:
        self._package = package
        self._folder = folder
        self._imports: dict[str, set[str]] = defaultdict(set)
        """The names that are imported from each outside module; under "", the modules imported whole."""
        self._meanings: dict[str, str] = dict.fromkeys(dir(builtins), "builtins")
        """For each global name of the bundle, the module that it comes from."""
        self._names: dict[str, dict[str, str]] = {}
        """For each module, what its global names are called in the bundle."""
        self._sections: list[str] = []
        self.contents: dict[str, str] = {}
        """The first line of each module's docstring, by its path."""

    def imports(self) -> str:
        whole = [f"import {name}" for name in sorted(self._imports[""])]
        parts = sorted((module, sorted(names)) for module, names in self._imports.items() if module)
        return "\n".join([*whole, *(f"from {module} import {', '.join(names)}" for module, names in parts)])

    def add(self, module: str) -> str:
        """The text of a module, after that of each which it needs and which was not added before."""
        known = len(self._sections)
        self._add(module)
        return "\n\n".join(self._sections[known:])

    def _path(self, module: str) -> Path:
        path = self._folder.joinpath(*module.removeprefix(self._package).split("."))
        return path / "__init__.py" if path.is_dir() else path.with_suffix(".py")

    def _add(self, module: str) -> None:
        if module in self._names:
            return
        path = self._path(module)
        source = path.read_text("utf-8")
        tree = ast.parse(source)
        names = self._names[module] = {}
        submodules: dict[str, str] = {}
        edits: list[Edit] = []
        for node in tree.body:
            if isinstance(node, ast.Import | ast.ImportFrom):
                self._import(node, names, submodules)
            if isinstance(node, ast.Import | ast.ImportFrom) or _is_list_of_exports(node):
                edits.append((node.lineno, 0, (node.end_lineno or 0) + 1, 0, ""))
        for name in sorted(_bound_in(tree) - {"__all__"}):
            is_taken = name in self._meanings
            names[name] = f"{name}_{module.rpartition('.')[2]}" if is_taken else name
            self._claim(names[name], module)
        if path.name == "__init__.py":  # It only gathers names.
            return
        if submodules or any(name != there for name, there in names.items()):
            edits += self._renamings(tree, names, submodules, frozenset())
        place = path.relative_to(self._folder).as_posix()
        self.contents[place] = (ast.get_docstring(tree) or "").partition("\n")[0]
        title = f"# ---- {place} ".ljust(110, "-")
        self._sections.append(f"{title}\n{_tidy(_edited(source, edits), tree)}\n")

    def _import(
        self, node: ast.Import | ast.ImportFrom, names: dict[str, str], submodules: dict[str, str]
    ) -> None:
        origin = node.module or "" if isinstance(node, ast.ImportFrom) else ""
        for alias in node.names:
            local = alias.asname or alias.name
            inner = f"{origin}.{alias.name}"
            if not origin.startswith(self._package):
                self._claim(local, inner)
                self._imports[origin].add(ast.unparse(alias))
            elif self._path(inner).is_file() and alias.name.islower():
                self._add(inner)
                submodules[local] = inner
            else:
                self._add(origin)
                names[local] = self._names[origin][alias.name]

    def _claim(self, name: str, meaning: str) -> None:
        if self._meanings.setdefault(name, meaning) != meaning:
            raise HayrickError(f"`{name}` is both {self._meanings[name]}'s and {meaning}'s. Rename one.")

    def _renamings(
        self, node: ast.AST, names: dict[str, str], submodules: dict[str, str], local: frozenset[str]
    ) -> Iterator[Edit]:
        """The edits under `node`, where the names in `local` are not the module's."""
        match node:
            case ast.Attribute(value=ast.Name(id=name)) if name in submodules and name not in local:
                yield _replacing(node, self._names[submodules[name]][node.attr], local)
                return
            case ast.Name(id=name) if name not in local and names.get(name, name) != name:
                yield _replacing(node, names[name], local)
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name) if not node.col_offset:
                start = len("def " if isinstance(node, ast.FunctionDef) else "class ")
                yield node.lineno, start, node.lineno, start + len(name), names[name]
        # A class's own names are not seen from its methods.
        if isinstance(node, _SCOPES) and not isinstance(node, ast.ClassDef):
            local = local.union(_bound_in(node))
        for child in ast.iter_child_nodes(node):
            yield from self._renamings(child, names, submodules, local)


def _is_list_of_exports(node: ast.stmt) -> bool:
    return isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "__all__"


def _replacing(node: ast.expr, name: str, local: frozenset[str]) -> Edit:
    if name in local:
        raise HayrickError(f"A local name hides `{name}` where `{ast.unparse(node)}` is used. Rename it.")
    return node.lineno, node.col_offset, node.end_lineno or 0, node.end_col_offset or 0, name


def _bound_in(scope: ast.AST) -> set[str]:
    """The names that a scope binds, other than by importing."""
    bound = set()
    for node in ast.iter_child_nodes(scope):
        match node:
            case ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name) | ast.MatchAs(name=str(name)):
                bound.add(name)
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name) | ast.ExceptHandler(name=str(name)):
                bound.add(name)
        if not isinstance(node, _SCOPES):
            bound |= _bound_in(node)
    return bound


def _edited(source: str, edits: Sequence[Edit]) -> str:
    lines = [f"{line}\n".encode() for line in source.split("\n")]  # `ast` counts columns in bytes.
    for first, start, last, end, text in sorted(edits, reverse=True):
        lines[first - 1 : last] = [lines[first - 1][:start] + text.encode() + lines[last - 1][end:]]
    return b"".join(lines).decode()


def _tidy(text: str, tree: ast.Module) -> str:
    """Close the gap that the imports left under the docstring."""
    length = tree.body[0].end_lineno or 0 if ast.get_docstring(tree) else 0
    lines = text.split("\n")
    return "\n".join([*lines[:length], "", "\n".join(lines[length:]).strip()])
