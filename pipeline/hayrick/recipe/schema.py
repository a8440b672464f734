"""The keys of a recipe as they are written, with their defaults and shorthands."""

import re
from typing import Annotated, Any, Self, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    field_validator,
    model_validator,
)

from hayrick.errors import HayrickError
from hayrick.recipe.answer_line import Request
from hayrick.recipe.grid import Spacing, look_like_fractions, parse_depth, parse_length, spread_depths
from hayrick.recipe.haystack import WrittenHaystack
from hayrick.recipe.limits import MAX_DEPTHS, MAX_LENGTH, MAX_NAME, MAX_SAMPLES
from hayrick.recipe.model import NEWEST_ENGINE, Format
from hayrick.recipe.source import shorten, show
from hayrick.recipe.splits import FURTHER_SPLITS, TEST, LengthRange, Split
from hayrick.scoring.registry import find_scorer
from hayrick.text.tokenizer import DEFAULT_TOKENIZER
from hayrick.variants import Line
from hayrick.variants.draft import ANSWER_LABEL, ANSWER_REQUEST

T = TypeVar("T")

# The Hub's rule for a repository's name, which also makes a safe folder name.
_NAME = r"\w+(?:[.-]\w+)*"


def _shaped(pattern: str, wanted: str, longest: int = 200) -> AfterValidator:
    def check(text: str) -> str:
        if len(text) > longest:
            raise ValueError(f"{show(text)} is too long; {longest} characters is the most")
        if not re.fullmatch(pattern, text, re.ASCII):
            raise ValueError(f"{show(text)} is not {wanted}")
        return text

    return AfterValidator(check)


def _length(text: object) -> int:
    if not isinstance(text, str):
        raise ValueError("write lengths as a list, such as [1k, 4k, 128k]")
    try:
        return parse_length(text)
    except HayrickError as error:
        raise ValueError(str(error)) from None


class DepthSpread(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)

    count: int = Field(ge=1, le=MAX_DEPTHS)
    spacing: Spacing = "linear"


def _depths(written: object, read_list: ValidatorFunctionWrapHandler) -> tuple[float, ...]:
    if isinstance(written, dict):
        spread = DepthSpread.model_validate(written)
        return spread_depths(spread.count, spread.spacing)
    if not isinstance(written, list):
        if isinstance(written, str) and re.fullmatch(r"[0-9.]{1,9}", written):
            raise ValueError(
                f"a bare {written} is ambiguous: write {{count: {written}}} for that many depths, "
                f"or [{written}] for that percentage"
            )
        raise ValueError("write {count: 11}, or a list of percentages such as [0, 50, 100]")
    depths: tuple[float, ...] = read_list(written)
    if look_like_fractions(depths) and not any(text.endswith("%") for text in written):
        raise ValueError(
            "depths are percentages: the middle is 50. If you do mean half a percent, write 0.5%"
        )
    if len(set(depths)) < len(depths):
        twice = next(depth for depth in depths if depths.count(depth) > 1)
        raise ValueError(f"the depth {twice:g} stands twice; keep one")
    return depths


def _samples(written: object, read_number: ValidatorFunctionWrapHandler) -> object:
    return written if written == "all" else read_number(written)


Several = Annotated[
    tuple[T, ...],
    BeforeValidator(lambda value: [value] if isinstance(value, str) else value),
]
Choices = Annotated[
    Several[T], Field(min_length=1), AfterValidator(lambda items: tuple(dict.fromkeys(items)))
]
Lengths = Annotated[
    Choices[Annotated[int, BeforeValidator(_length)]], AfterValidator(lambda lengths: tuple(sorted(lengths)))
]
Depths = Annotated[
    tuple[Annotated[float, BeforeValidator(parse_depth)], ...],
    Field(min_length=1, max_length=MAX_DEPTHS),
    WrapValidator(_depths),
]
TaskName = Annotated[str, _shaped(r"\w+", "a task name: use the letters A to Z, digits and _", MAX_NAME)]
RecipeName = Annotated[
    str, _shaped(_NAME, "a name: use the letters A to Z, digits and _, with single - or . between", MAX_NAME)
]
Version = Annotated[
    str, _shaped(r"(0|[1-9]\d*)(\.(0|[1-9]\d*)){2}", "three numbers with no leading zeros, such as 1.0.0", 32)
]
Repo = Annotated[str, _shaped(f"{_NAME}/{_NAME}", "a Hub repository: write ORG/NAME")]
Doi = Annotated[
    str,
    AfterValidator(lambda doi: re.sub(r"(?i)^(https?://(dx\.)?doi\.org/|doi: ?)", "", doi)),
    _shaped(r"10\.[\d.]+/\S+", "a DOI, such as 10.57967/hf/1234"),
]


class Grid(BaseModel):
    """What a recipe sets for all its tasks, and a task may set for itself."""

    model_config = ConfigDict(extra="forbid", defer_build=True)

    lengths: Lengths = ()
    depths: Depths = spread_depths(11)
    samples: Annotated[int, Field(ge=1, le=MAX_SAMPLES), WrapValidator(_samples)] = 110
    reserve: int = Field(200, ge=0, le=MAX_LENGTH)


def _headroom(written: object) -> float:
    if not isinstance(written, str) or not re.fullmatch(r"0|[0-9]{1,2}(\.[0-9]{1,9})? ?%", written):
        raise ValueError(f"{show(written)} is not a percentage with its sign, such as 3%")
    return float(written.rstrip(" %"))


Headroom = Annotated[float, BeforeValidator(_headroom), Field(le=50)]


def _known_scorer(name: str) -> str:
    try:
        return find_scorer(name).name
    except HayrickError as error:
        raise ValueError(str(error)) from None


class Options(BaseModel):
    """Further keys that a recipe sets for all its tasks, and a task may set for itself."""

    model_config = ConfigDict(defer_build=True)

    headroom: Headroom = 0
    system: Line | None = None
    answer_line: bool = True
    answer_request: Request = ANSWER_REQUEST
    answer_label: Line = ANSWER_LABEL
    scorer: Annotated[str, AfterValidator(_known_scorer)] | None = None
    max_new_tokens: int | None = Field(default=None, ge=1, le=MAX_LENGTH)


class TaskOptions(Options):
    """A variant with a parameter of such a name keeps it for itself."""

    answer_form: Line | None = None
    same_as: TaskName | None = None


LANGUAGE_OPTIONS = ("answer_request", "answer_label", "answer_form")
"""The options that a language may set, as it sets a variant's texts."""


class WrittenTask(Grid):
    """Its other keys are the variant's parameters."""

    model_config = ConfigDict(extra="allow", defer_build=True)

    variant: str

    @model_validator(mode="before")
    @classmethod
    def _check_form(cls, written: object) -> object:
        if not isinstance(written, dict):
            variant = shorten(written) if isinstance(written, str) else "arize"
            raise ValueError(f"a task is a mapping, such as {{variant: {variant}}}")
        return written


class WrittenRange(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)

    min: Annotated[int, BeforeValidator(_length)]
    max: Annotated[int, BeforeValidator(_length)]

    @model_validator(mode="after")
    def _check_order(self) -> Self:
        if not 0 < self.min < self.max:
            raise ValueError(
                "`min` must be above 0 and below `max`; write one length as a list, such as [4k]"
            )
        return self


def _lengths_or_range(written: object, read_list: ValidatorFunctionWrapHandler) -> object:
    if isinstance(written, dict):
        return LengthRange(**WrittenRange.model_validate(written).model_dump())
    return read_list(written)


class WrittenSplit(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)

    samples: int = Field(ge=1, le=MAX_SAMPLES)
    lengths: Annotated[Lengths, WrapValidator(_lengths_or_range)] = ()


class WrittenSplits(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)

    train: WrittenSplit | None = None
    validation: WrittenSplit | None = None

    @model_validator(mode="before")
    @classmethod
    def _check_form(cls, written: object) -> object:
        if not isinstance(written, dict):
            raise ValueError(
                "write a mapping, such as {train: {samples: 1000, lengths: {min: 1k, max: 32k}}}"
            )
        if TEST in written:
            raise ValueError(
                "`test` is the recipe's own grid; give its `lengths` and `samples` at the top level"
            )
        return written

    def splits(self) -> dict[str, Split]:
        written = {name: getattr(self, name) for name in FURTHER_SPLITS}
        return {name: Split(split.samples, split.lengths) for name, split in written.items() if split}


class WrittenRecipe(Options, Grid):
    name: RecipeName
    version: Version
    seed: int = Field(0, ge=-(2**63), lt=2**63)
    engine: int = Field(NEWEST_ENGINE, ge=1)
    tokenizer: Choices[Line] = (DEFAULT_TOKENIZER,)
    haystack: WrittenHaystack = Field(default_factory=WrittenHaystack)
    repeat: bool | None = None
    recount: bool = False
    language: Any = "en"
    """Checked apart, as it may name a file."""
    formats: Choices[Format] = ("parquet", "jsonl")
    tasks: dict[TaskName, WrittenTask] = Field(min_length=1)
    splits: WrittenSplits = Field(default_factory=WrittenSplits)
    title: Line | None = None
    description: Line | None = None
    authors: Several[Line] | None = None
    license: Line | None = None
    repo: Repo | None = None
    doi: Doi | None = None
    changes: Line | None = None
    card: Line | None = None
    year: int | None = Field(None, ge=1900, le=9999)
    errata: Several[Line] = ()
    derived_from: Line | None = None

    @field_validator("engine")
    @classmethod
    def _check_engine(cls, engine: int) -> int:
        if engine > NEWEST_ENGINE:
            raise ValueError(f"this Hayrick knows engines up to {NEWEST_ENGINE}, not {engine}; upgrade it")
        return engine
