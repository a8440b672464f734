"""Imports run one way, from the command line down to the helpers."""

import ast
import re
import sys
import tomllib
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import hayrick

ROOT = Path(hayrick.__file__).parent
LAYERS = [
    *("__main__", "cli", "__init__", "api", "report", "harnesses", "running", "results", "predictions"),
    *("layouts", "hub", "building", "versions", "cards", "engine"),
    *("dataset", "recipe", "variants", "text", "progress", "workers", "files", "phrases"),
    *("version", "scoring", "errors"),
]


def imported_layers(path):
    package = ".".join(path.relative_to(ROOT.parent).parts[:-1])
    for node in ast.walk(ast.parse(path.read_bytes())):
        names = []
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            names = [f"{module}.{alias.name}" for alias in node.names]
        for top, layer, *_ in (f"{name}.".split(".") for name in names):
            if top == "hayrick":
                yield layer if layer in LAYERS else "__init__"


def test_no_module_imports_from_a_layer_above_it():
    layers = {path: path.relative_to(ROOT).parts[0].removesuffix(".py") for path in ROOT.rglob("*.py")}
    assert {"cli", "text"} <= set(layers.values()) <= set(LAYERS)
    upward = [
        f"{path.relative_to(ROOT)} imports {imported}"
        for path, layer in layers.items()
        for imported in imported_layers(path)
        if LAYERS.index(imported) < LAYERS.index(layer)
    ]
    assert upward == []


def test_advice_to_install_names_the_libraries_of_the_extras():
    """Hayrick is not on PyPI, and `-e .` works only in a checkout."""
    root = Path(__file__).parents[1]
    extras = tomllib.loads((root / "pyproject.toml").read_text("utf-8"))["project"]["optional-dependencies"]
    source = "".join(path.read_text("utf-8") for path in (root / "pipeline").rglob("*.py"))
    needed = {f"'{library}'" for name, libraries in extras.items() if name != "dev" for library in libraries}
    assert set(re.findall(r'pip install ([^"\n]*)', source)) == needed


def imported_modules(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (node.module, *(f"{node.module}.{alias.name}" for alias in node.names))


def test_no_modules_import_each_other_even_for_types_alone():
    paths = [path for path in ROOT.rglob("*.py") if path.name != "__init__.py"]
    names = {path: ".".join(path.relative_to(ROOT.parent).with_suffix("").parts) for path in paths}
    order = TopologicalSorter({name: set(imported_modules(path)) for path, name in names.items()})
    assert set(order.static_order()) >= set(names.values())


def test_scoring_imports_only_the_standard_library():
    paths = [ROOT / "errors.py", *(ROOT / "scoring").rglob("*.py")]
    imported = {name for path in paths for name in imported_modules(path)}
    ours = ("hayrick.scoring", "hayrick.errors")
    others = {name.partition(".")[0] for name in imported if not name.startswith(ours)}
    assert "re" in others and others <= sys.stdlib_module_names
