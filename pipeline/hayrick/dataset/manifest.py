"""manifest.json: what a dataset holds and what it was made from. A downloaded one is not trusted."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Self, TypeVar

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    SerializerFunctionWrapHandler,
    ValidationError,
    field_validator,
    model_serializer,
    model_validator,
)

from hayrick.dataset.baselines import Baselines
from hayrick.dataset.formats import FORMATS, RowFormat, dataset_digest
from hayrick.dataset.parted import Parted
from hayrick.errors import IntegrityError
from hayrick.recipe import length_name
from hayrick.recipe.splits import FURTHER_SPLITS, MIXED, TEST, bare_name, full_name, split_of
from hayrick.scoring import NEWEST_RULES
from hayrick.text.decoding import read_text

MANIFEST = "manifest.json"
CARD = "README.md"
CARD_OVERRIDES = (".huggingface.yaml", "dataset_infos.json")
"""Files that `load_dataset` obeys as it does the card's header. Hayrick writes neither."""
RECIPE = "recipe.yaml"
DOCUMENTS = (MANIFEST, CARD, RECIPE, "CITATION.cff", "croissant.json", "LICENSE")
"""The small files that are made from the manifest, and from where the dataset is published."""
SCORE_SCRIPT = "score.py"
ANSWERS = "answers.jsonl"
DETAILS = "DETAILS.md"
COMPANIONS = (SCORE_SCRIPT, ANSWERS, DETAILS)
"""The files beside the shards whose hashes the manifest has."""
FOLDERS = {"parquet": "data", "jsonl": "jsonl"}

VERSION_PATTERN = r"[0-9]{1,9}\.[0-9]{1,9}\.[0-9]{1,9}"
SHORT_DIGEST = 12
"""So many characters of a digest are enough to ask for it."""
_LARGEST_MANIFEST = 64 * 2**20
_CONFIG_NAME = r"\w+-[0-9]+[kM]?"
_FURTHER_SPLIT = f"(?:{'|'.join(FURTHER_SPLITS)})"
_FURTHER_CONFIG = rf"\w+-(?:[0-9]+[kM]?|{MIXED})"
_SHARD_STEM = f"(?:{_CONFIG_NAME}/{TEST}|{_FURTHER_CONFIG}/{_FURTHER_SPLIT})"

Hash = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]
ConfigName = Annotated[str, Field(pattern=rf"^{_CONFIG_NAME}$")]
FurtherName = Annotated[str, Field(pattern=f"^{_FURTHER_SPLIT}/{_FURTHER_CONFIG}$")]
Name = Annotated[str, Field(pattern=r"^\w[\w.-]*$", max_length=100)]
Version = Annotated[str, Field(pattern=rf"^{VERSION_PATTERN}$")]
Count = Annotated[int, Field(ge=0)]


def version_order(version: str) -> tuple[int, ...]:
    return tuple(map(int, version.split(".")))


def shard_path(config: str, number: int, kind: str) -> str:
    return f"{FOLDERS[kind]}/{bare_name(config)}/{split_of(config)}-{number:05}.{kind}"


def config_of_shard(path: str) -> str:
    """The full name of the config that a path of `shard_path` belongs to."""
    _, config, file = path.split("/")
    return full_name(file.partition("-")[0], config)


def is_shard(path: str) -> bool:
    """Whether a path inside a dataset's folder is one that `shard_path` could give."""
    return any(
        re.fullmatch(rf"{folder}/{_SHARD_STEM}-[0-9]{{5,}}\.{kind}", path) for kind, folder in FOLDERS.items()
    )


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False, defer_build=True)


R = TypeVar("R", bound=Record)


class Companion(Record):
    """A file that lets a download stand alone. It is outside the digest."""

    path: str = Field(pattern=f"^({'|'.join(map(re.escape, COMPANIONS))})$")
    sha256: Hash
    bytes: Count


class FileRecord(Record):
    path: str = Field(pattern=rf"^(data|jsonl)/{_SHARD_STEM}-[0-9]+\.(parquet|jsonl)$")
    sha256: Hash
    bytes: Count
    rows: Count

    @property
    def kind(self) -> str:
        return self.path.rpartition(".")[2]


class TokenRange(Record):
    """The prompt tokens of a config's rows under one tokenizer."""

    min: Count
    max: Count
    total: Count


class ConfigSummary(Record):
    task: str
    variant: str
    length: Count
    rows: Count
    left_out: dict[str, Count] = Field(default_factory=dict)
    """How many rows were not made, by reason."""
    tokens: list[TokenRange] = Field(min_length=1)
    baselines: Baselines
    digest: Hash
    shards: list[Count]
    """The numbers of its files."""
    shortest: Count | None = None
    """If the lengths are mixed, the least of them. `length` is then the greatest."""
    parted: list[Parted] | None = None
    """Outside the test split: what its rows do not share with any test row."""

    @model_serializer(mode="wrap")
    def _without_unused(self, serialize: SerializerFunctionWrapHandler) -> dict[str, Any]:
        """A dataset without further splits is written as it always was."""
        return {key: value for key, value in serialize(self).items() if value is not None}

    @property
    def drafted(self) -> int:
        return self.rows + sum(self.left_out.values())

    def paths(self, name: str, kind: str) -> list[str]:
        """Its files of one format, in order, given its full name."""
        return [shard_path(name, number, kind) for number in self.shards]


class ConfigRecord(ConfigSummary):
    files: list[FileRecord] = Field(min_length=1)

    @property
    def kinds(self) -> list[str]:
        return [kind for kind in FOLDERS if self.files_of(kind)]

    @property
    def main_files(self) -> list[FileRecord]:
        """Those of the one format that rows are read from."""
        return self.files_of(self.kinds[0])

    def files_of(self, kind: str) -> list[FileRecord]:
        return [file for file in self.files if file.kind == kind]


class InputRecord(Record):
    role: str
    """tokenizer, haystack, sentences, words or file; a later Hayrick may have more."""
    name: str
    sha256: Hash
    license: str | None = None
    local: bool = False


class Example(Record):
    """A real row, shortened."""

    id: str
    input: str
    answer: str


class PastVersion(Record):
    version: Version
    digest: Hash
    changes: str | None = None
    date: str | None = Field(default=None, exclude_if=lambda date: date is None)


class Work(Record):
    """A published work that a dataset follows, as much of it as a citation needs."""

    key: str
    short_name: str
    title: str
    authors: tuple[str, ...]
    corporate: bool = False
    year: int
    url: str
    arxiv: str | None = None
    proceedings: str | None = None


class Description(Record):
    """What a stored recipe says that needs no variant to read. Keys of a later Hayrick are ignored."""

    name: str
    title: str | None = None
    description: str | None = None
    authors: tuple[str, ...] = ()
    license: str | None = None
    repo: str | None = None
    doi: str | None = None
    changes: str | None = None
    year: int | None = None
    language: str = "en"

    @field_validator("language", mode="before")
    @classmethod
    def _code_only(cls, language: object) -> object:
        return language.get("code") if isinstance(language, dict) else language


class Release(Record):
    """What a version is, apart from the bytes of its files. A lock keeps this, and a card is made from it."""

    name: Name
    version: Version
    digest: Hash
    frozen: bool = False
    hayrick: str | None = None
    """The release that made the rows. Those before 0.3.0 left it unsaid."""
    date: str | None = None
    """The day on which it was frozen, as in 2026-12-31. Releases before 0.3.0 left it unsaid."""
    history: list[PastVersion] = Field(default_factory=list)
    """The frozen versions before this one, oldest first."""
    inputs: list[InputRecord]
    configs: Mapping[ConfigName, ConfigSummary] = Field(min_length=1)
    """The test split, which is all that evaluation reads."""
    splits: Mapping[FurtherName, ConfigSummary] = Field(default_factory=dict)
    """The configs of the further splits, under names such as `train/TASK-mixed`."""
    example: Example
    recipe: dict[str, Any]

    @model_serializer(mode="wrap")
    def _without_unused(self, serialize: SerializerFunctionWrapHandler) -> dict[str, Any]:
        """What a record does not use is left out, so that an older one is written as it was read."""
        optional = ("splits", "hayrick", "date", "companions", "rules")
        return {key: value for key, value in serialize(self).items() if value or key not in optional}

    @model_validator(mode="after")
    def _check_digest(self) -> Self:
        if self.digest != dataset_digest({name: config.digest for name, config in self.all_configs.items()}):
            raise ValueError("its digest is not that of its configs")
        return self

    @model_validator(mode="after")
    def _check_recipe(self) -> Self:
        """The parts of the recipe that are used without parsing all of it."""
        tasks = self.recipe.get("tasks")
        for name, config in self.all_configs.items():
            if not isinstance(tasks, dict) or config.task not in tasks:
                raise ValueError(f"the task of {name} is not in its recipe")
            # The name is inside the digest, so this binds the task and length even where no row is read.
            length = length_name(config.length) if config.shortest is None else MIXED
            if bare_name(name) != f"{config.task}-{length}":
                raise ValueError(f"{name} does not have the task and length that its name gives")
            task = tasks[config.task]
            if not isinstance(task, dict) or task.get("variant") != config.variant:
                raise ValueError(f"{name} does not have the variant of its task")
        try:
            Description.model_validate(self.recipe)
        except ValidationError as error:
            raise ValueError(f"in its recipe, {first_fault(error)}") from None
        return self

    @model_validator(mode="after")
    def _check_text(self) -> Self:
        try:
            json.dumps(self.model_dump(), ensure_ascii=False, default=str).encode()
        except UnicodeError:  # JSON can spell half of a surrogate pair, which could never be written back.
            raise ValueError("it holds text that is not valid Unicode") from None
        return self

    @property
    def all_configs(self) -> Mapping[str, ConfigSummary]:
        """The configs of every split, by their full names."""
        return {**self.configs, **self.splits}

    @property
    def label(self) -> str:
        return f"{self.name}@{self.version}"

    @property
    def dated(self) -> str | None:
        """The day on which it was frozen, or else its recipe's year."""
        return self.date or (str(self.about.year) if self.about.year else None)

    @property
    def labels(self) -> list[str]:
        """What its rows' `dataset` column may say: a patch version may keep an earlier one's shards."""
        same = [past.version for past in self.history if past.digest == self.digest]
        return [self.label, *(f"{self.name}@{version}" for version in same)]

    def address(self, repo: str) -> str:
        """`ORG/NAME@VERSION+DIGEST`, which gives these rows or an error."""
        return f"{repo}@{self.version}+{self.digest[:SHORT_DIGEST]}"

    @property
    def about(self) -> Description:
        return Description.model_validate(self.recipe)


class Manifest(Release):
    format: int = Field(default=1, ge=1, le=max(FORMATS))
    partial: bool = False
    """Whether some configs of the recipe were left unbuilt."""
    configs: Mapping[ConfigName, ConfigRecord] = Field(min_length=1)
    splits: Mapping[FurtherName, ConfigRecord] = Field(default_factory=dict)
    works: list[Work] = Field(default_factory=list)
    """The works that its variants follow, so that it can be cited where they are not installed."""
    examples: dict[str, Example] = Field(default_factory=dict)
    """A row of each task, for the card."""
    checked_only: dict[str, str] = Field(default_factory=dict)
    """For each task that no rule can solve, what was checked instead."""
    companions: list[Companion] = Field(default_factory=list)
    """Releases before 0.3.0 wrote none."""
    rules: int | None = None
    """The version of the reader in its score.py."""

    @model_validator(mode="after")
    def _check_files(self) -> Self:
        for name, config in self.all_configs.items():
            paths = [path for kind in config.kinds for path in config.paths(name, kind)]
            if [file.path for file in config.files] != paths:
                raise ValueError(f"{name} lists a file of another config, or not the files of its shards")
            if sum(file.rows for file in config.main_files) != config.rows:
                raise ValueError(f"the files of {name} do not add up to its rows")
        return self

    @property
    def all_configs(self) -> Mapping[str, ConfigRecord]:
        return {**self.configs, **self.splits}

    @property
    def other_reader(self) -> str | None:
        """A sentence, if its score.py may score a reply otherwise than this Hayrick does."""
        if self.rules in (None, NEWEST_RULES):
            return None
        return (
            f"The {SCORE_SCRIPT} of {self.label} has scoring rules {self.rules}, and this Hayrick has rules "
            f"{NEWEST_RULES}. Their scores may differ, so say which you report."
        )

    @property
    def row_format(self) -> RowFormat:
        return FORMATS[self.format]

    @property
    def files(self) -> list[FileRecord]:
        return [file for config in self.all_configs.values() for file in config.files]

    def to_json(self) -> str:
        return self.model_dump_json(indent=1) + "\n"


def read_manifest(path: Path) -> Manifest:
    return parse_manifest(read_text(path, limit=_LARGEST_MANIFEST + 1), str(path))


def parse_manifest(text: str, source: str) -> Manifest:
    if len(text) > _LARGEST_MANIFEST:
        raise IntegrityError(f"{source} is larger than a manifest may be ({_LARGEST_MANIFEST // 2**20} MB).")
    return parse_record(Manifest, max(FORMATS), text, source)


def parse_record(kind: type[R], newest_format: int, text: str, source: str, cure: str = "") -> R:
    try:
        data = json.loads(text)
        number = data.get("format") if isinstance(data, dict) else None
        if isinstance(number, int) and number > newest_format:
            raise IntegrityError(
                f"{source} has format {number}; this Hayrick reads up to {newest_format}. Upgrade it."
            )
        return kind.model_validate(data)
    except ValidationError as error:
        fault = f"is not a valid {kind.__name__.lower()}: {first_fault(error)}"
    except (ValueError, RecursionError) as error:
        fault = f"is not valid JSON: {error}"
    raise IntegrityError(f"{source} {fault}. {cure}".rstrip())


def first_fault(error: ValidationError) -> str:
    fault = error.errors()[0]
    place = ".".join(map(str, fault["loc"]))
    cause = fault["msg"].removeprefix("Value error, ")
    return f"{place}: {cause}" if place else cause
