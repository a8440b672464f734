"""A recipe once it has been read: checked, with every default filled in."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from hayrick.phrases import length_name
from hayrick.recipe.answer_line import AnswerLine
from hayrick.recipe.grid import look_like_fractions
from hayrick.recipe.haystack import Haystack
from hayrick.recipe.splits import MIXED, LengthRange, Split, as_written, full_name, split_of
from hayrick.text.language import ENGLISH, Language
from hayrick.variants import Variant

NEWEST_ENGINE = 3
"""Rises when the rows of every variant change. Like `revision`, it is recorded and selects no code."""

Format = Literal["parquet", "jsonl"]


@dataclass(frozen=True, kw_only=True)
class Task:
    name: str
    variant: Variant
    lengths: tuple[int, ...]
    depths: tuple[float, ...]
    samples: int | Literal["all"]
    reserve: int
    headroom: float = 0
    """The percentage of the window that is left free beside the reserve."""
    system: str | None = None
    answer_line: AnswerLine | None = None
    scorer: str | None = None
    """Stands in place of the variant's own, but for rows that have no answer."""
    max_new_tokens: int | None = None
    """The rows' answer budget, if it is not to follow from the reserve."""
    same_as: str | None = None
    """The task whose needles and haystack this one draws."""
    paired: bool = False
    """Whether it is `same_as` another task, or another is `same_as` it."""
    verbatim: bool = False
    """Whether the recipe's haystack is kept line by line."""

    @property
    def scorers(self) -> tuple[str, ...]:
        """The scorers that its rows may name."""
        own = self.variant.scorers
        return (self.scorer, *(name for name in own if name == "absent")) if self.scorer else own

    @property
    def file_paths(self) -> dict[str, str]:
        """The files that it names, as typed, by parameter."""
        typed = {key: getattr(self.variant, key) for key in self.variant.file_parameters}
        return {key: str(path) for key, path in typed.items() if path}

    def budget(self, length: int) -> int:
        """The most tokens that a prompt of this length may have."""
        return length - self.reserve - math.ceil(length * self.headroom / 100)

    def resolved(self) -> dict[str, Any]:
        headroom = f"{self.headroom}%" if self.headroom else None
        line = self.answer_line
        in_doubt = look_like_fractions(self.depths)
        return {
            "variant": self.variant.name,
            "lengths": list(map(as_written, self.lengths)),
            "depths": [f"{depth}%" if in_doubt else depth for depth in self.depths],
            "samples": self.samples,
            "reserve": self.reserve,
            **_if_set(headroom=headroom, system=self.system, same_as=self.same_as),
            "answer_line": line is not None,
            **_if_set(answer_request=line and line.request, answer_label=line and line.label),
            **_if_set(answer_form=line and line.form),
            **_if_set(scorer=self.scorer, max_new_tokens=self.max_new_tokens),
            **self.variant.model_dump(mode="json", by_alias=True),
        }


@dataclass(frozen=True)
class Config:
    name: str
    """Outside the test split it starts with the split, as in `train/TASK-4k`."""
    task: Task
    length: int
    """The longest, if the lengths are mixed."""
    mixed: LengthRange | None = None

    @property
    def split(self) -> str:
        return split_of(self.name)

    @property
    def shortest(self) -> int:
        return self.mixed.min if self.mixed else self.length

    @property
    def mean_length(self) -> int:
        return self.mixed.mean if self.mixed else self.length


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
    splits: dict[str, Split] = field(default_factory=dict)
    """Those beside the test split, which is the tasks' own grid."""
    title: str | None = None
    description: str | None = None
    authors: tuple[str, ...] = ()
    license: str | None = None
    repo: str | None = None
    doi: str | None = None
    changes: str | None = None
    card: str | None = None
    year: int | None = None
    errata: tuple[str, ...] = ()
    derived_from: str | None = None
    """The recipe that this one was made from, as NAME@VERSION."""
    folder: Path
    """What the recipe's paths are relative to."""
    path: Path | None = None

    @property
    def row_format(self) -> int:
        """The oldest format that can hold its rows."""
        has_messages = any(task.system or task.variant.has_turns for task in self.tasks.values())
        return 2 if has_messages or self.splits else 1

    @property
    def makers(self) -> tuple[int, dict[str, int]]:
        """The engine, and the revision of each task."""
        return self.engine, {name: task.variant.revision for name, task in self.tasks.items()}

    def locate(self, typed: str) -> Path:
        """Where a path of the recipe leads."""
        return (self.folder / Path(typed).expanduser()).resolve()

    def made_by(self, engine: int = NEWEST_ENGINE, revisions: Mapping[str, int] | None = None) -> "Recipe":
        """The recipe with this engine and these revisions on record: by default, this release's."""

        def recorded(task: Task) -> Task:
            revision = (revisions or {}).get(task.name, task.variant.newest_revision)
            return replace(task, variant=task.variant.model_copy(update={"revision": revision}))

        return replace(self, engine=engine, tasks={name: recorded(task) for name, task in self.tasks.items()})

    def configs(self) -> list[Config]:
        """The configs of the test split."""
        return [
            Config(f"{task.name}-{length_name(length)}", task, length)
            for task in self.tasks.values()
            for length in task.lengths
        ]

    def all_configs(self) -> list[Config]:
        """The configs of every split, the test split's first."""
        further = (
            config
            for split in self.splits
            for task in self.tasks.values()
            for config in self.configs_of(split, task)
        )
        return [*self.configs(), *further]

    def configs_of(self, split: str, task: Task) -> list[Config]:
        """A task's configs in a split other than the test split. Their task has the split's `samples`."""
        lengths = self.splits[split].lengths or task.lengths
        task = replace(task, samples=self.splits[split].samples)
        if isinstance(lengths, LengthRange):
            return [Config(full_name(split, f"{task.name}-{MIXED}"), task, lengths.max, lengths)]
        return [Config(full_name(split, f"{task.name}-{length_name(n)}"), task, n) for n in lengths]

    def pairing(self, task: Task) -> tuple[Task, ...]:
        """The tasks that draw the same rows as this one, itself among them. The one they name is first."""
        first = self.tasks[task.same_as] if task.same_as else task
        return (first, *(other for other in self.tasks.values() if other.same_as == first.name))

    def language_gaps(self, has_prose: bool) -> list[str]:
        """Where rows are English although the recipe's language is not."""
        language = self.language
        gaps = []
        variants = dict.fromkeys(task.variant.name for task in self.tasks.values())
        if english := [name for name in variants if name not in language.translated]:
            gaps.append(
                f"The language {language.code} has no texts for {', '.join(english)}: those that the recipe "
                "does not give are English."
            )
        if has_prose and self.haystack.built_in:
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
            **_if_set(year=self.year, errata=list(self.errata), derived_from=self.derived_from),
            "engine": self.engine,
            "seed": self.seed,
            "tokenizer": self.tokenizers[0] if len(self.tokenizers) == 1 else list(self.tokenizers),
            "haystack": self.haystack.resolved(),
            "repeat": self.repeat,
            "recount": self.recount,
            "language": ENGLISH.code if self.language == ENGLISH else self.language.model_dump(mode="json"),
            "formats": list(self.formats),
            **_if_set(splits={name: split.resolved() for name, split in self.splits.items()}),
            "tasks": {name: task.resolved() for name, task in self.tasks.items()},
        }


def _if_set(**values: object) -> dict[str, object]:
    """Optional keys are left out unless they are used, so that adding one changes no lock."""
    return {key: value for key, value in values.items() if value}
