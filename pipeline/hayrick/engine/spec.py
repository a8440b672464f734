"""All that is needed to make the rows of one config; small enough to send to a worker."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from hayrick.engine.depths import depth_of
from hayrick.errors import RecipeError
from hayrick.files import hash_value
from hayrick.recipe import Config, Task
from hayrick.recipe.splits import TEST
from hayrick.text.index import IndexSource, Sentences, open_index
from hayrick.text.tokenizer import Tokenizer, TokenizerSource, load_tokenizer
from hayrick.variants import Blocks, Cell, Draft, Growing, Items, LeftOut, Prose
from hayrick.variants.given import Given


@dataclass(frozen=True)
class RowSpec:
    """One config of a recipe, with its inputs found."""

    dataset: str
    config: Config
    seed: int
    sources: tuple[TokenizerSource, ...]
    joiner: str
    """What parts a needle from prose: a space, nothing or, in a verbatim haystack, a line break."""
    repeat: bool
    recount: bool
    files: Mapping[str, str]
    row_format: int
    pairing: tuple[Task, ...]
    """The tasks that draw the same rows, this one among them."""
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
        return self.config.task.budget(self.config.length)

    @property
    def samples(self) -> int:
        """How many rows are drafted. Some may be left out."""
        task = self.config.task
        if isinstance(task.variant, Given):
            held = task.variant.count(self.config.length)
            return held if task.samples == "all" else min(held, task.samples)
        limit = task.variant.row_limit(self.files)
        if task.samples == "all":
            return limit or 0
        takes_turns = task.variant.takes_turns or self.config.split != TEST
        if limit is not None and task.samples > limit and not takes_turns:
            raise RecipeError(
                f"{task.name} asks for {task.samples:,} samples, and its file holds {limit:,}. "
                "Say `samples: all`, or a smaller number."
            )
        return task.samples

    def cell(self, index: int) -> Cell:
        """The cell of a row or, where rows share a context, of the first of them."""
        corpus = open_index(self.index) if self.index else None
        return cell_of(self.config.task, self.seed, self.config.length, index, self.files, corpus)

    def draft(self, index: int, task: Task | None = None) -> Draft | Growing:
        """The draft of a row, by this task or by one paired with it. Raises LeftOut if there is none."""
        task = task or self.config.task
        variant = task.variant
        cell = self.cell(index)
        if task is not self.config.task:
            cell = replace(cell, answer_line=task.answer_line is not None)
        draft = variant.draft(cell)
        if not isinstance(draft, Draft | Growing):
            raise RecipeError(f"The `draft` of {variant.name} must return a Draft or a Growing.")
        if isinstance(draft, Draft) and isinstance(draft.haystack, Items):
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


def cell_of(
    task: Task, seed: int, length: int, index: int, files: Mapping[str, str], corpus: Sentences | None
) -> Cell:
    rows = task.variant.rows_per_draft
    first = index - index % rows
    depths = [depth_of(task.depths, row, length) for row in range(first, first + rows)]
    return Cell(
        seed=seed,
        task=task.same_as or task.name,
        index=first,
        length=length,
        depth=depths[0],
        files=files,
        depths=depths,
        corpus=corpus,
        grid=task.depths,
        answer_line=task.answer_line is not None,
    )


def haystack_kind(task: Task, seed: int, length: int, index: int) -> Prose | Items | Blocks | None:
    """The haystack that a row's draft names; unknown if the variant needs files or a corpus to draft."""
    variant = task.variant
    if variant.uses_corpus or any(getattr(variant, key) for key in variant.file_parameters):
        return None
    try:
        draft = variant.draft(cell_of(task, seed, length, index, {}, None))
    except LeftOut:
        return None
    if isinstance(draft, Growing):
        return draft.at_size(draft.fewest, lambda items, depth: 0).haystack
    return draft.haystack
