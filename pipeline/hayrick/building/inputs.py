"""Finding, reading and hashing what a recipe names: tokenizers, prose, word lists and files."""

from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from hayrick.dataset.manifest import InputRecord
from hayrick.engine.fitting import check_length
from hayrick.engine.spec import RowSpec
from hayrick.errors import RecipeError
from hayrick.files import hash_text
from hayrick.recipe import Config, Recipe, Task
from hayrick.text.built_in import built_in_documents
from hayrick.text.corpus import (
    Documents,
    file_documents,
    local_documents,
    read_corpus,
    window_for,
)
from hayrick.text.hub_corpus import hub_files
from hayrick.text.hub_files import Snapshot, find_snapshot
from hayrick.text.index import IndexSource
from hayrick.text.indexing import index_corpus
from hayrick.text.tokenizer import TokenizerSource, find_tokenizer, load_tokenizer
from hayrick.text.words import word_lists_hash
from hayrick.variants import Draft, LeftOut, Prose
from hayrick.workers import Mapper


class Inputs:
    def __init__(self, recipe: Recipe, mapper: Mapper = map) -> None:
        self._recipe = recipe
        self._mapper = mapper
        self._indexes: dict[int, IndexSource] = {}
        self._files = {task.name: self._read_files(task) for task in recipe.tasks.values()}

    @cached_property
    def tokenizers(self) -> tuple[TokenizerSource, ...]:
        return tuple(find_tokenizer(spec, self._recipe.folder) for spec in self._recipe.tokenizers)

    @cached_property
    def _snapshot(self) -> Snapshot | None:
        haystack = self._recipe.haystack
        return find_snapshot(haystack.hub, haystack.revision) if haystack.hub else None

    def check_lengths(self, configs: list[Config]) -> None:
        """Refuse a length that is too short, before any slow work."""
        for source in self.tokenizers:
            load_tokenizer(source)
        shortest = {config.task.name: config for config in reversed(configs) if config.length}
        for config in shortest.values():
            spec = self.bare_spec(config)
            with suppress(LeftOut):
                check_length(spec.first_draft(), spec)

    def check_haystack(self, configs: list[Config]) -> None:
        """Refuse a haystack that is missing, unreadable or empty, without indexing it."""
        own = not self._recipe.haystack.built_in
        if own and any(map(self._needs_prose, configs)) and not any(self._documents()(1)):
            raise self._no_text()

    def spec(self, config: Config) -> RowSpec:
        spec = self.bare_spec(config)
        if self._needs_prose(config):
            return replace(spec, index=self._index(window_for(config.length)))
        return spec

    def records(self) -> list[InputRecord]:
        """The inputs that the settings made so far depend on."""
        recipe = self._recipe
        records = [
            InputRecord(role="tokenizer", name=source.name, sha256=source.sha256, local=source.local)
            for source in self.tokenizers
        ]
        local = recipe.haystack.path is not None
        name = self._haystack_name()
        license = "public-domain" if recipe.haystack.built_in else recipe.haystack.license
        for index in dict.fromkeys(self._indexes[window] for window in sorted(self._indexes)):
            records += [
                InputRecord(
                    role="haystack", name=name, sha256=index.text_sha256, license=license, local=local
                ),
                InputRecord(role="sentences", name=name, sha256=index.sentences_sha256),
            ]
        if any(task.variant.uses_word_lists for task in recipe.tasks.values()):
            records.append(
                InputRecord(role="words", name="wonderwords", sha256=word_lists_hash(), license="mit")
            )
        for task in recipe.tasks.values():
            for parameter, text in self._files[task.name].items():
                name = self._path(getattr(task.variant, parameter)).name
                credit = task.variant.file_credit
                license = credit.license if credit else None
                records.append(
                    InputRecord(role="file", name=name, sha256=hash_text(text), license=license, local=True)
                )
        return list(dict.fromkeys(records))

    def notes(self) -> list[str]:
        """What a user should know of the inputs."""
        return self._recipe.language_gaps()

    def portable_recipe(self) -> dict[str, Any]:
        """The resolved recipe with each Hub commit pinned, and with no path of this machine."""
        resolved = self._recipe.resolved()
        names = [source.name for source in self.tokenizers]
        resolved["tokenizer"] = names if len(names) > 1 else names[0]
        if self._recipe.haystack.path:
            resolved["haystack"]["path"] = self._path(self._recipe.haystack.path).name
        if self._snapshot:
            resolved["haystack"] = self._recipe.haystack.pinned_to(self._snapshot.commit).resolved()
        for name, files in self._files.items():
            for parameter in files:
                resolved["tasks"][name][parameter] = self._path(resolved["tasks"][name][parameter]).name
        return resolved

    def _needs_prose(self, config: Config) -> bool:
        if config.task.variant.uses_corpus:
            return True
        draft = self.bare_spec(config).first_draft() if config.length else None
        return isinstance(draft, Draft) and isinstance(draft.haystack, Prose)

    def bare_spec(self, config: Config) -> RowSpec:
        """The spec without its corpus, which is slow to index, unless the variant needs that to draft."""
        recipe = self._recipe
        return RowSpec(
            dataset=f"{recipe.name}@{recipe.version}",
            config=config,
            seed=recipe.seed,
            engine=recipe.engine,
            sources=self.tokenizers,
            joiner=recipe.language.joiner,
            repeat=recipe.repeat,
            recount=recipe.recount,
            files=self._files[config.task.name],
            row_format=recipe.row_format,
            pairing=recipe.pairing(config.task),
            index=self._index(window_for(config.length)) if config.task.variant.uses_corpus else None,
        )

    def _index(self, window: int) -> IndexSource:
        if window not in self._indexes:
            text = read_corpus(self._documents(), window)
            if not text:
                raise self._no_text()
            abbreviations = self._recipe.language.abbreviations
            self._indexes[window] = index_corpus(text, abbreviations, self.tokenizers, self._mapper)
        return self._indexes[window]

    def _documents(self) -> Documents:
        haystack = self._recipe.haystack
        if self._snapshot:
            files = hub_files(self._snapshot, haystack.config, haystack.split, haystack.files)
            return file_documents(files, haystack.encoding, haystack.column)
        if haystack.path:
            return local_documents(self._path(haystack.path), haystack.encoding, haystack.column)
        return lambda _characters: built_in_documents(str(haystack.corpus))

    def _haystack_name(self) -> str:
        if self._snapshot:
            return self._snapshot.label
        haystack = self._recipe.haystack
        return haystack.corpus or self._path(str(haystack.path)).name

    def _no_text(self) -> RecipeError:
        haystack = self._recipe.haystack
        return RecipeError(f"The haystack {haystack.path or haystack.hub} holds no text.")

    def _read_files(self, task: Task) -> dict[str, str]:
        paths = {parameter: getattr(task.variant, parameter) for parameter in task.variant.file_parameters}
        return {key: task.variant.read_file(key, self._path(path)) for key, path in paths.items() if path}

    def _path(self, typed: str) -> Path:
        return (self._recipe.folder / Path(typed).expanduser()).resolve()
