"""The tasks of the standard suite, as its recipe has them, at two short lengths."""

import yaml

from hayrick.recipe import shipped_recipes

_TASKS = yaml.safe_load(shipped_recipes()["standard"].read_text(encoding="utf-8"))["tasks"]

SHAPES = {}
for name, task in _TASKS.items():
    shape = {"reserve": 512, **task, "lengths": ["4k", 4500]}
    SHAPES.setdefault(task["variant"], {})[f"standard_{name}"] = shape
