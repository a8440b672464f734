"""Finding, reading and hashing what a recipe names: tokenizers, prose, word lists and files."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from hayrick.dataset.manifest import InputRecord
from hayrick.dataset.parting import earlier_splits
from hayrick.engine.fitting import check_length
from hayrick.engine.shares import percent_of, share_text
from hayrick.engine.spec import RowSpec
from hayrick.errors import RecipeError
from hayrick.files import canonical_json, hash_text
from hayrick.phrases import counted, some_of
from hayrick.recipe import Config, Recipe, Task
from hayrick.recipe.splits import TEST
from hayrick.text.built_in import BUILT_IN
from hayrick.text.cache import cache_folder, store
from hayrick.text.corpus import BuiltInCorpus, Corpus, window_for
from hayrick.text.folders import local_corpus
from hayrick.text.hub_corpus import hub_corpus
from hayrick.text.hub_files import Snapshot, find_snapshot
from hayrick.text.hub_parameters import hub_file
from hayrick.text.index import IndexSource, open_index
from hayrick.text.indexing import index_corpus, special_tokens_in
from hayrick.text.secrets import find_secret, place_in
from hayrick.text.tokenizer import TokenizerSource, find_tokenizer, load_tokenizer
from hayrick.text.words import word_lists_hash
from hayrick.variants import Draft, LeftOut, Prose, Variant
from hayrick.variants.given import Given
from hayrick.workers import Mapper

_NAMES_LISTED = 40
_VALIDATION_PART = 5  # Beside a training split, it gets a fifth of the rows that a file has left.


@dataclass(frozen=True)
class _File:
    """What a variant's file parameter names."""

    name: str
    """A local file's bare name, or a Hub file's address at its commit."""
    text: str
    local: bool


class Inputs:
    def __init__(self, recipe: Recipe, mapper: Mapper = map) -> None:
        self.recipe = recipe
        self._mapper = mapper
        self._wholes: dict[int, IndexSource] = {}
        self._indexes: dict[tuple[int, str], IndexSource] = {}
        """By window and split."""
        self._reading_notes: dict[int, list[str]] = {}
        self._files = {task.name: self._read_files(task) for task in recipe.tasks.values()}
        self._file_shares: dict[tuple[str, str], tuple[Mapping[str, str], range | None]] = {}
        """By task and split."""
        _check_own_words(recipe)

    @cached_property
    def tokenizers(self) -> tuple[TokenizerSource, ...]:
        return tuple(find_tokenizer(spec, self.recipe.folder) for spec in self.recipe.tokenizers)

    @cached_property
    def _snapshot(self) -> Snapshot | None:
        haystack = self.recipe.haystack
        return find_snapshot(haystack.hub, haystack.revision) if haystack.hub else None

    def check_lengths(self, configs: list[Config]) -> None:
        """Refuse a length that is too short, before any slow work."""
        for source in self.tokenizers:
            load_tokenizer(source)
        shortest = {(config.split, config.task.name): config for config in reversed(configs) if config.length}
        for config in shortest.values():
            if isinstance(config.task.variant, Given):
                continue
            spec = self.bare_spec(config)
            spec = replace(spec, config=replace(config, length=config.shortest))
            with suppress(LeftOut):
                check_length(spec.first_draft(), spec)

    def check_haystack(self, configs: list[Config]) -> None:
        """Refuse a haystack that is missing, unreadable or empty, without indexing it."""
        if not self.recipe.haystack.built_in and any(map(self._needs_prose, configs)):
            self._corpus.check()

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

    def records(self) -> list[InputRecord]:
        """The inputs that the settings made so far depend on."""
        recipe = self.recipe
        records = [
            InputRecord(role="tokenizer", name=source.name, sha256=source.sha256, local=source.local)
            for source in self.tokenizers
        ]
        local = recipe.haystack.path is not None
        name = self._haystack_name()
        license = "public-domain" if recipe.haystack.built_in else recipe.haystack.license
        for index in dict.fromkeys(self._indexes[key] for key in sorted(self._indexes)):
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
            license = _file_license(task.variant)
            records += [
                InputRecord(
                    role="file",
                    name=file.name,
                    sha256=hash_text(file.text),
                    license=license,
                    local=file.local,
                )
                for file in self._files[task.name].values()
            ]
        return list(dict.fromkeys(records))

    def notes(self) -> list[str]:
        """What a user should know of the inputs: what was read so far, and what was skipped."""
        # The widest window holds the others.
        haystack = self._reading_notes[max(self._reading_notes)] if self._reading_notes else []
        names = dict.fromkeys(file.name for files in self._files.values() for file in files.values())
        gaps = self.recipe.language_gaps(has_prose=bool(self._indexes))
        return [*haystack, *(f"Read the file {name}." for name in names), *gaps]

    def portable_recipe(self) -> dict[str, Any]:
        """The resolved recipe with each Hub commit pinned, and with no path of this machine."""
        resolved = self.recipe.resolved()
        names = [source.name for source in self.tokenizers]
        resolved["tokenizer"] = names if len(names) > 1 else names[0]
        if self.recipe.haystack.path:
            resolved["haystack"]["path"] = self._path(self.recipe.haystack.path).name
        if self._snapshot:
            resolved["haystack"] = self.recipe.haystack.pinned_to(self._snapshot.commit).resolved()
        for name, files in self._files.items():
            for parameter, file in files.items():
                resolved["tasks"][name][parameter] = file.name
        return resolved

    def _needs_prose(self, config: Config) -> bool:
        if isinstance(config.task.variant, Given):
            return False
        if config.task.variant.uses_corpus:
            return True
        draft = self.bare_spec(config).first_draft() if config.length else None
        return isinstance(draft, Draft) and isinstance(draft.haystack, Prose)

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
            files=self.file_share(config)[0],
            row_format=recipe.row_format,
            pairing=recipe.pairing(config.task) if config.split == TEST else (config.task,),
            index=self._index(config) if config.task.variant.uses_corpus else None,
        )

    def file_share(self, config: Config) -> tuple[Mapping[str, str], range | None]:
        """The task's files as the config's split sees them, and with `splits` the rows that it may ask."""
        key = (config.task.name, config.split)
        if key not in self._file_shares:
            self._file_shares[key] = self._file_share(config.task, config.split)
        return self._file_shares[key]

    def _file_share(self, task: Task, split: str) -> tuple[Mapping[str, str], range | None]:
        files = self._texts(task)
        limit = task.variant.row_limit(files) if self.recipe.splits else None
        if limit is None:
            return files, None
        counts = [each.samples for each in self.recipe.tasks.values() if self._texts(each) == files]
        tested = min(limit, max(limit if count == "all" else count for count in counts))
        rows = _file_rows(split, tested, limit, len(self.recipe.splits))
        if rows and (share := task.variant.share_of(files, split, rows)) is not None:
            files = dict(share)
            rows = range(task.variant.row_limit(share) or 0)
        if not rows:
            raise RecipeError(
                f"The file of {task.name} has {counted(limit, 'question')}, of which the test split takes "
                f"{tested:,}, and none is left for the {split} split. Add some, or set fewer `samples`."
            )
        return files, rows

    def _texts(self, task: Task) -> dict[str, str]:
        return {parameter: file.text for parameter, file in self._files[task.name].items()}

    def _index(self, config: Config) -> IndexSource:
        """The sentences that a config's rows draw on."""
        window = window_for(config.length)
        key = (window, config.split)
        if key not in self._indexes:
            self._indexes[key] = self._share(*key) if self.recipe.splits else self._whole(window)
        return self._indexes[key]

    def _share(self, window: int, split: str) -> IndexSource:
        """A split's share of the corpus, indexed as a corpus of its own."""
        recipe = self.recipe
        verbatim = bool(recipe.haystack.verbatim)
        whole = self._whole(window)
        tested = whole
        if split != TEST:
            earlier = [config for config in recipe.all_configs() if config.split in earlier_splits(split)]
            lengths = [c.length for c in earlier if self._needs_prose(c)]
            tested = self._whole(window_for(max(lengths, default=0)))
        text = share_text(open_index(whole), split, open_index(tested), verbatim)
        if not text:
            raise RecipeError(
                f"The haystack leaves the {split} split no text that another split does not have too. "
                "Add text that does not repeat itself."
            )
        share = index_corpus(
            text,
            recipe.language.abbreviations,
            self.tokenizers,
            self._mapper,
            verbatim=verbatim,
        )
        # The lock knows a haystack by the hash of all that was read.
        return replace(share, text_sha256=whole.text_sha256)

    def _whole(self, window: int) -> IndexSource:
        """The one way from documents to text to index."""
        if window in self._wholes:
            return self._wholes[window]
        recipe = self.recipe
        excerpt = self._corpus.read(window)
        is_public = self._snapshot and not self._snapshot.private
        if isinstance(self._corpus, Corpus) and not is_public:
            self._corpus.check_secrets(excerpt.text)
        summary, *passed_over = excerpt.notes
        notes = [summary, *_files_read(excerpt.files), *passed_over]
        special: tuple[str, ...] = ()
        if not recipe.haystack.built_in:
            special = special_tokens_in(excerpt.text, self.tokenizers)
        if special:
            unit = "line" if recipe.haystack.verbatim else "sentence"
            times = counted(sum(excerpt.text.count(token.encode()) for token in special), "special token")
            notes.append(
                f"The haystack holds {times} ({some_of(special, 3)}). Each {unit} with one is left out."
            )
        self._reading_notes[window] = notes
        self._wholes[window] = index_corpus(
            excerpt.text,
            recipe.language.abbreviations,
            () if recipe.splits else self.tokenizers,  # Only the shares are counted.
            self._mapper,
            verbatim=bool(recipe.haystack.verbatim),
            unwanted=special,
        )
        return self._wholes[window]

    @cached_property
    def _corpus(self) -> Corpus | BuiltInCorpus:
        haystack = self.recipe.haystack
        reading = haystack.reading()
        if self._snapshot:
            return hub_corpus(self._snapshot, haystack.config, haystack.split, reading)
        if haystack.path:
            return local_corpus(self._path(haystack.path), reading)
        if haystack.corpus != BUILT_IN:
            raise RecipeError(
                f"The haystack {haystack.corpus} held slurs, and Hayrick no longer has it. "
                f"Write `haystack: {BUILT_IN}`."
            )
        return BuiltInCorpus()

    def _haystack_name(self) -> str:
        if self._snapshot:
            return self._snapshot.label
        haystack = self.recipe.haystack
        return haystack.corpus or self._path(str(haystack.path)).name

    def _read_files(self, task: Task) -> dict[str, _File]:
        typed = {parameter: getattr(task.variant, parameter) for parameter in task.variant.file_parameters}
        return {
            parameter: self._read_file(task, parameter, path) for parameter, path in typed.items() if path
        }

    def _read_file(self, task: Task, parameter: str, typed: str) -> _File:
        if remote := hub_file(str(typed)):
            remote = remote.pinned()
            path = remote.fetch()
            name = str(remote)
        else:
            path = self._path(typed)
            name = path.name
        text = task.variant.read_file(parameter, path)
        is_public = remote and not find_snapshot(remote.repo, remote.revision).private
        if not is_public and (secret := find_secret(text.encode())):
            raise secret.refusal(place_in(path, name))
        return _File(name, text, local=not remote)

    def _path(self, typed: str) -> Path:
        return (self.recipe.folder / Path(typed).expanduser()).resolve()


def _file_rows(split: str, tested: int, limit: int, further_splits: int) -> range:
    """The rows of a file that fall to a split: the first to `test`, and the last to `validation`."""
    left = range(tested, limit)
    if split == TEST:
        return range(tested)
    if further_splits == 1:
        return left
    held_out = max(1, len(left) // _VALIDATION_PART)
    return left[-held_out:] if split == "validation" else left[:-held_out]


def _check_own_words(recipe: Recipe) -> None:
    """Refuse a credential in a task's needles or prompts, or in what the recipe gives to the card."""
    parts: dict[str, object] = {f"The task {task.name}": task.resolved() for task in recipe.tasks.values()}
    prose = [recipe.title, recipe.description, recipe.changes, recipe.card, *recipe.errata]
    parts["The card's text"] = [*prose, recipe.haystack.credit, recipe.haystack.url]
    for place, part in parts.items():
        if secret := find_secret(canonical_json(part).encode()):
            raise secret.refusal(f"{place} of the recipe")


def _files_read(names: Sequence[str]) -> list[str]:
    """A note that names each file of a folder that rows draw on, or a list of them if they are many."""
    if len(names) <= _NAMES_LISTED:
        return [f"Its files: {', '.join(names)}."] if names else []
    listing = "".join(f"{name}\n" for name in names).encode(errors="replace").decode()
    path = cache_folder() / "files-read" / f"{hash_text(listing)[:16]}.txt"
    store(path, listing.encode())
    return [f"Its files: {some_of(names, _NAMES_LISTED)}. All are listed in {path}."]


def _file_license(variant: Variant) -> str | None:
    stated = getattr(variant, "license", None)
    if isinstance(stated, str):
        return stated
    return variant.file_credit.license if variant.file_credit else None
