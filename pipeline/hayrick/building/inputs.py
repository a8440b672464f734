"""What a recipe names, found and hashed: its tokenizers, prose, word lists and files."""

from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

from hayrick.building.prose import ProseSource
from hayrick.building.task_files import Share, TaskFiles
from hayrick.dataset.manifest import InputRecord
from hayrick.dataset.parting import earlier_splits
from hayrick.engine.fitting import check_length
from hayrick.engine.shares import percent_of
from hayrick.engine.spec import RowSpec
from hayrick.errors import RecipeError
from hayrick.files import canonical_json
from hayrick.recipe import Config, Recipe
from hayrick.recipe.splits import TEST
from hayrick.text.index import IndexSource, open_index
from hayrick.text.secrets import find_secret
from hayrick.text.tokenizer import TokenizerSource, find_tokenizer, load_tokenizer
from hayrick.text.words import word_lists_hash
from hayrick.variants import Draft, LeftOut, Prose
from hayrick.variants.given import Given
from hayrick.workers import Mapper


class Inputs:
    def __init__(self, recipe: Recipe, mapper: Mapper = map) -> None:
        self.recipe = recipe
        self._mapper = mapper
        self._files = TaskFiles(recipe)
        _check_own_words(recipe)

    @cached_property
    def tokenizers(self) -> tuple[TokenizerSource, ...]:
        return tuple(find_tokenizer(spec, self.recipe.folder) for spec in self.recipe.tokenizers)

    @cached_property
    def _prose(self) -> ProseSource:
        return ProseSource(self.recipe, self.tokenizers, self._mapper)

    def check_lengths(self, configs: list[Config], mapper: Mapper = map) -> None:
        """Refuse a length that is too short, before any slow work."""
        list(mapper(_check_tokenizer, self.tokenizers))
        shortest = {(config.split, config.task.name): config for config in reversed(configs) if config.length}
        specs = [
            replace(self.bare_spec(config), config=replace(config, length=config.shortest))
            for config in shortest.values()
            if not isinstance(config.task.variant, Given)
        ]
        list(mapper(_check_first_row, specs))

    def check_haystack(self, configs: list[Config]) -> None:
        """Refuse a haystack that is missing, unreadable or empty, without indexing it."""
        if not self.recipe.haystack.built_in and any(map(self._needs_prose, configs)):
            self._prose.check()

    def check_shares(self, specs: list[RowSpec]) -> None:
        """Refuse a length that the whole corpus might fill, and a split's share of it cannot."""
        if not self.recipe.splits or self.recipe.repeat:
            return
        for spec in specs:
            if not spec.index or spec.config.task.variant.uses_corpus:
                continue
            tokens = max(int(open_index(spec.index).costs(source)[0].sum()) for source in spec.sources)
            if tokens < spec.budget:
                split = spec.config.split
                raise RecipeError(
                    f"With `splits`, {split} rows draw on about {percent_of(split)}% of the haystack, "
                    f"which is {tokens:,} tokens, and {spec.config.name} needs {spec.budget:,}. "
                    "Add text, use shorter lengths, or say `repeat: true`."
                )

    def spec(self, config: Config) -> RowSpec:
        spec = self.bare_spec(config)
        if self._needs_prose(config):
            return replace(spec, index=self._index(config))
        return spec

    def bare_spec(self, config: Config) -> RowSpec:
        """The spec without its corpus, which is slow to index, unless the variant needs that to draft."""
        recipe = self.recipe
        return RowSpec(
            dataset=f"{recipe.name}@{recipe.version}",
            config=config,
            seed=recipe.seed,
            sources=self.tokenizers,
            joiner="\n" if recipe.haystack.verbatim else recipe.language.joiner,
            repeat=recipe.repeat,
            recount=recipe.recount,
            files=self.file_share(config).texts,
            row_format=recipe.row_format,
            pairing=recipe.pairing(config.task) if config.split == TEST else (config.task,),
            index=self._index(config) if config.task.variant.uses_corpus else None,
        )

    def file_share(self, config: Config) -> Share:
        return self._files.share(config)

    def records(self) -> list[InputRecord]:
        """The inputs that the settings made so far depend on."""
        records = [
            InputRecord(role="tokenizer", name=source.name, sha256=source.sha256, local=source.local)
            for source in self.tokenizers
        ]
        records += self._prose.records()
        if any(task.variant.uses_word_lists for task in self.recipe.tasks.values()):
            records.append(
                InputRecord(role="words", name="wonderwords", sha256=word_lists_hash(), license="mit")
            )
        records += self._files.records()
        return list(dict.fromkeys(records))

    def notes(self) -> list[str]:
        """What a user should know of the inputs: what was read so far, and what was skipped."""
        gaps = self.recipe.language_gaps(has_prose=self._prose.is_used)
        return [*self._prose.notes(), *self._files.notes(), *gaps]

    def portable_recipe(self) -> dict[str, Any]:
        """The resolved recipe with each Hub commit pinned, and with no path of this machine."""
        names = tuple(source.name for source in self.tokenizers)
        resolved = replace(self.recipe, tokenizers=names, haystack=self._prose.portable()).resolved()
        for name, task in resolved["tasks"].items():
            task.update(self._files.names(name))
        return resolved

    def _needs_prose(self, config: Config) -> bool:
        if isinstance(config.task.variant, Given):
            return False
        if config.task.variant.uses_corpus:
            return True
        draft = self.bare_spec(config).first_draft() if config.length else None
        return isinstance(draft, Draft) and isinstance(draft.haystack, Prose)

    def _index(self, config: Config) -> IndexSource:
        """The sentences that a config's rows draw on."""
        return self._prose.index(config.length, config.split, self._longest_before)

    def _longest_before(self, split: str) -> int:
        """The longest row of prose in the splits that are drawn before this one."""
        earlier = (config for config in self.recipe.all_configs() if config.split in earlier_splits(split))
        return max((config.length for config in earlier if self._needs_prose(config)), default=0)


def _check_own_words(recipe: Recipe) -> None:
    """Refuse a credential in a task's needles or prompts, or in what the recipe gives to the card."""
    parts: dict[str, object] = {f"The task {task.name}": task.resolved() for task in recipe.tasks.values()}
    prose = [recipe.title, recipe.description, recipe.changes, recipe.card, *recipe.errata]
    parts["The card's text"] = [*prose, recipe.haystack.credit, recipe.haystack.url]
    for place, part in parts.items():
        if secret := find_secret(canonical_json(part).encode()):
            raise secret.refusal(f"{place} of the recipe")


def _check_tokenizer(source: TokenizerSource) -> None:
    load_tokenizer(source)


def _check_first_row(spec: RowSpec) -> None:
    with suppress(LeftOut):
        check_length(spec.first_draft(), spec)
