"""A recipe once it has been read: checked, with every default filled in."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from hayrick.recipe.grid import length_name, look_like_fractions
from hayrick.recipe.haystack import Haystack
from hayrick.text.language import ENGLISH, Language
from hayrick.variants import Variant

NEWEST_ENGINE = 1

Format = Literal["parquet", "jsonl"]


@dataclass(frozen=True, kw_only=True)
class Task:
    name: str
    variant: Variant
    lengths: tuple[int, ...]
    depths: tuple[float, ...]
    samples: int | Literal["all"]
    reserve: int
    states_revision: bool = field(default=False, compare=False)
    """False where the revision is the default or the lock's."""

    def resolved(self) -> dict[str, Any]:
        in_doubt = look_like_fractions(self.depths)
        return {
            "variant": self.variant.name,
            "lengths": [length_name(n) if n and n % 1024 == 0 else n for n in self.lengths],
            "depths": [f"{depth}%" if in_doubt else depth for depth in self.depths],
            "samples": self.samples,
            "reserve": self.reserve,
            **self.variant.model_dump(mode="json", by_alias=True),
        }


@dataclass(frozen=True)
class Config:
    name: str
    task: Task
    length: int


@dataclass(frozen=True, kw_only=True)
class Recipe:
    name: str
    version: str
    seed: int
    engine: int
    tokenizers: tuple[str, ...]
    haystack: Haystack
    repeat: bool
    recount: bool
    """Count every row in full, rather than from cached pieces."""
    language: Language
    formats: tuple[Format, ...]
    tasks: dict[str, Task]
    title: str | None = None
    description: str | None = None
    authors: tuple[str, ...] = ()
    license: str | None = None
    repo: str | None = None
    doi: str | None = None
    changes: str | None = None
    card: str | None = None
    folder: Path
    """What the recipe's paths are relative to."""
    path: Path | None = None
    states_engine: bool = field(default=False, compare=False)
    """False where the engine is the default or the lock's."""

    @property
    def row_format(self) -> int:
        """The oldest format that can hold its rows."""
        return 1

    def configs(self) -> list[Config]:
        return [
            Config(f"{task.name}-{length_name(length)}", task, length)
            for task in self.tasks.values()
            for length in task.lengths
        ]

    def language_gaps(self) -> list[str]:
        """Where rows are English although the recipe's language is not."""
        language = self.language
        gaps = []
        variants = dict.fromkeys(task.variant.name for task in self.tasks.values())
        if english := [name for name in variants if name not in language.translated]:
            gaps.append(
                f"The language {language.code} has no texts for {', '.join(english)}: those that the recipe "
                "does not give are English."
            )
        if self.haystack.built_in:
            gaps.append(f"Any prose is English: the recipe names no `haystack` in {language.code}.")
        return [] if language.is_english else gaps

    def resolved(self) -> dict[str, Any]:
        """The recipe as JSON data that leans on no default, so that a later Hayrick reads it the same."""
        return {
            "name": self.name,
            "version": self.version,
            "title": self.title,
            "description": self.description,
            "authors": list(self.authors),
            "license": self.license,
            "repo": self.repo,
            "doi": self.doi,
            "changes": self.changes,
            "card": self.card,
            "engine": self.engine,
            "seed": self.seed,
            "tokenizer": self.tokenizers[0] if len(self.tokenizers) == 1 else list(self.tokenizers),
            "haystack": self.haystack.resolved(),
            "repeat": self.repeat,
            "recount": self.recount,
            "language": ENGLISH.code if self.language == ENGLISH else self.language.model_dump(mode="json"),
            "formats": list(self.formats),
            "tasks": {name: task.resolved() for name, task in self.tasks.items()},
        }
