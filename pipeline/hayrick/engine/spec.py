"""All that is needed to make the rows of one config; small enough to send to a worker."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from hayrick.errors import RecipeError
from hayrick.files import hash_value
from hayrick.recipe import Config
from hayrick.text.index import IndexSource
from hayrick.text.tokenizer import Tokenizer, TokenizerSource, load_tokenizer
from hayrick.variants import Cell, Draft, Growing, LeftOut, Prose


@dataclass(frozen=True)
class RowSpec:
    """One config of a recipe, with its inputs found."""

    dataset: str
    config: Config
    seed: int
    engine: int
    sources: tuple[TokenizerSource, ...]
    joiner: str
    repeat: bool
    recount: bool
    files: Mapping[str, str]
    row_format: int
    index: IndexSource | None = None

    @property
    def tokenizers(self) -> tuple[Tokenizer, ...]:
        return tuple(map(load_tokenizer, self.sources))

    @cached_property
    def owner(self) -> str:
        """Tells this config apart from every other that a process may build."""
        task = self.config.task
        return hash_value(
            [
                self.seed,
                self.config.name,
                task.variant.name,
                task.variant.model_dump(mode="json"),
                dict(self.files),
            ]
        )

    @property
    def budget(self) -> int:
        """The most tokens that a prompt may have."""
        return self.config.length - self.config.task.reserve

    @property
    def samples(self) -> int:
        """How many rows are drafted. Some may be left out."""
        task = self.config.task
        limit = task.variant.row_limit(self.files)
        if task.samples == "all":
            return limit or 0
        if limit is not None and task.samples > limit:
            raise RecipeError(
                f"{task.name} asks for {task.samples:,} samples, and its file holds {limit:,}. "
                "Say `samples: all`, or a smaller number."
            )
        return task.samples

    def cell(self, index: int) -> Cell:
        task = self.config.task
        depth = task.depths[index % len(task.depths)]
        return Cell(self.seed, task.name, index, self.config.length, depth, self.files)

    def draft(self, index: int) -> Draft | Growing:
        """The variant's draft of a row. Raises LeftOut if the row is not to be made."""
        variant = self.config.task.variant
        draft = variant.draft(self.cell(index))
        if not isinstance(draft, Draft | Growing):
            raise RecipeError(f"The `draft` of {variant.name} must return a Draft or a Growing.")
        if isinstance(draft, Draft) and not isinstance(draft.haystack, Prose):
            raise RecipeError(
                f"{variant.name} returns Items in a plain Draft, so Hayrick cannot choose their number. "
                "Return Growing(at_size), where at_size(size, locate) makes that Draft."
            )
        return draft

    def first_draft(self) -> Draft | Growing:
        reasons: Counter[str] = Counter()
        for index in range(self.samples):
            try:
                return self.draft(index)
            except LeftOut as reason:
                reasons[str(reason)] += 1
        raise self.no_rows(reasons)

    def no_rows(self, left_out: Mapping[str, int]) -> RecipeError:
        reasons = "; ".join(f"{reason}: {count:,}" for reason, count in left_out.items())
        return RecipeError(
            f"Every row of {self.config.name} is left out ({reasons}). Check the task's file and lengths."
        )
