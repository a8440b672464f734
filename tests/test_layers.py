"""Imports run one way, from the command line down to the helpers."""

import ast
import inspect
import re
import tomllib
from importlib.util import resolve_name
from pathlib import Path

import hayrick
from hayrick.variants import Variant, all_variants

ROOT = Path(hayrick.__file__).parent
LAYERS = [
    *("__main__", "cli", "__init__", "api", "evaluation", "hub", "building", "versions", "cards", "engine"),
    *("dataset", "recipe", "variants", "scoring", "text", "workers", "files", "phrases", "errors"),
]
RELEASED_PATH = ROOT / "dataset/cards/card.py"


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
        if LAYERS.index(imported) < LAYERS.index(layer) and path != RELEASED_PATH
    ]
    assert upward == []


def test_advice_to_install_names_the_libraries_of_the_extras():
    """Hayrick is not on PyPI, and `-e .` works only in a checkout."""
    root = Path(__file__).parents[1]
    extras = tomllib.loads((root / "pyproject.toml").read_text("utf-8"))["project"]["optional-dependencies"]
    source = "".join(path.read_text("utf-8") for path in (root / "pipeline").rglob("*.py"))
    needed = {f"'{library}'" for name, libraries in extras.items() if name != "dev" for library in libraries}
    assert set(re.findall(r'pip install ([^"\n]*)', source)) == needed


def test_shipped_variants_use_only_the_public_toolkit():
    public = {"hayrick.variants", "hayrick.variants.toolkit"}
    for kind in all_variants().values():
        tree = ast.parse(Path(inspect.getfile(kind)).read_bytes())
        modules = {node.module for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)}
        ours = {name for name in modules if name.startswith("hayrick") and ".babi" not in name}
        assert ours <= public, kind.name
        assert kind.__bases__ == (Variant,), kind.name
