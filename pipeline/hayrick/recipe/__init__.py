"""Recipes: what they may say, how they are read, and how they are written back."""

from hayrick.phrases import length_name
from hayrick.recipe.grid import parse_length
from hayrick.recipe.haystack import Haystack
from hayrick.recipe.loading import load_recipe, parse_recipe, recipe_from_data, shipped_recipes, stored_recipe
from hayrick.recipe.model import NEWEST_ENGINE, Config, Recipe, Task
from hayrick.recipe.selecting import select_configs
from hayrick.recipe.starter import starter_recipe
from hayrick.recipe.writing import dump_recipe

__all__ = [
    "NEWEST_ENGINE",
    "Config",
    "Haystack",
    "Recipe",
    "Task",
    "dump_recipe",
    "length_name",
    "load_recipe",
    "parse_length",
    "parse_recipe",
    "recipe_from_data",
    "select_configs",
    "shipped_recipes",
    "starter_recipe",
    "stored_recipe",
]
