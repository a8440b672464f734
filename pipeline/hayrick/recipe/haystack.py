"""The `haystack` of a recipe: the built-in corpus, local files, or a dataset on the Hub."""

import re
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from hayrick.recipe.source import shorten, show
from hayrick.text.reading import Reading

BUILT_IN_HAYSTACKS = ("sotu_screened", "sotu")

_HUB_KEYS = ("revision", "resolved_from", "config", "split")


def default_haystack(engine: int) -> str:
    """The built-in corpus of a recipe that names no haystack."""
    return "sotu" if engine == 1 else "sotu_screened"


class Haystack(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    corpus: Literal["sotu_screened", "sotu"] | None = None
    """A built-in corpus. A recipe gives its name in place of the mapping."""
    path: str | None = Field(default=None, min_length=1)
    """As typed, relative to the recipe."""
    license: str | None = None
    encoding: str | None = None
    hub: str | None = None
    revision: str | None = Field(default=None, min_length=1)
    resolved_from: str | None = None
    """The branch or tag that a pinned `revision` came from. Hayrick writes it."""
    config: str | None = Field(default=None, min_length=1)
    split: str | None = Field(default=None, min_length=1)
    files: str | None = Field(default=None, min_length=1)
    """A pattern for paths in the folder or the Hub repository."""
    column: str | None = Field(default=None, min_length=1)
    verbatim: bool | None = None
    """Keep line breaks and indentation, and hide needles between lines."""
    url: str | None = None
    """Where the text comes from, for the card."""
    credit: str | None = Field(default=None, min_length=1)
    """Who is to be credited for the text, for the card."""

    @property
    def built_in(self) -> bool:
        return self.path is None and self.hub is None

    def under(self, engine: int) -> Self:
        """With the engine's default corpus, if no source is named."""
        if self.built_in and self.corpus is None:
            return self.model_copy(update={"corpus": default_haystack(engine)})
        return self

    def reading(self, engine: int) -> Reading:
        return Reading(
            engine=engine,
            encoding=self.encoding,
            column=self.column,
            files=self.files,
            verbatim=bool(self.verbatim),
        )

    def needs_engine_2(self) -> str | None:
        """The key that engine 1 cannot honour, if there is one."""
        if self.verbatim:
            return "verbatim"
        return "files" if self.path and self.files else None

    def pinned_to(self, commit: str) -> Self:
        asked = self.resolved_from if commit == self.revision else self.revision or "main"
        return self.model_copy(update={"revision": commit, "resolved_from": asked})

    def resolved(self) -> str | dict[str, Any]:
        if self.corpus:
            return self.corpus
        # Locks already hold a local haystack's first three keys, set or not.
        always = {"path", "license", "encoding"} if self.path else set()
        return {key: value for key, value in self.model_dump().items() if value is not None or key in always}

    @field_validator("encoding")
    @classmethod
    def _check_encoding(cls, encoding: str | None) -> str | None:
        try:
            if encoding is not None:
                "".encode(encoding)
        except (LookupError, ValueError):
            raise ValueError(f"{show(encoding)} is not a text encoding, such as utf-8 or cp1252") from None
        return encoding

    @field_validator("verbatim")
    @classmethod
    def _unset_if_false(cls, verbatim: bool | None) -> bool | None:
        return verbatim or None

    @field_validator("url")
    @classmethod
    def _check_url(cls, url: str | None) -> str | None:
        if url is not None and not re.fullmatch(r"https?://[^\s<>]+", url):
            raise ValueError(f"{show(url)} is not a web address that starts with https:// or http://")
        return url

    @field_validator("hub")
    @classmethod
    def _check_hub(cls, hub: str | None) -> str | None:
        if hub is not None and not re.fullmatch(r"(\w[\w.-]*/)?\w[\w.-]*", hub, re.ASCII):
            raise ValueError(f"{show(hub)} is not a Hub dataset: write ORG/NAME, and any `revision` apart")
        return hub


class WrittenHaystack(Haystack):
    repeat: bool | None = None

    @model_validator(mode="before")
    @classmethod
    def _read_name(cls, written: object) -> object:
        if written in BUILT_IN_HAYSTACKS:
            return {"corpus": written}
        if isinstance(written, str):
            raise ValueError(
                f"the built-in haystacks are {' and '.join(BUILT_IN_HAYSTACKS)}; "
                f"for your own text write {{path: {shorten(written, 200)}}}"
            )
        return written

    @model_validator(mode="after")
    def _check_source(self) -> Self:
        if self.built_in and self.model_fields_set - {"repeat", "corpus"}:
            raise ValueError(
                "give the `path` of a file or folder, or a `hub` dataset, "
                f"or write `haystack: {BUILT_IN_HAYSTACKS[0]}`"
            )
        if self.corpus and not self.built_in:
            raise ValueError("`corpus` names a built-in haystack; leave it out beside `path` or `hub`")
        if self.path and self.hub:
            raise ValueError("give `path` or `hub`, not both")
        if self.path and (stray := [key for key in _HUB_KEYS if getattr(self, key)]):
            raise ValueError(f"`{stray[0]}` goes with `hub`, not with `path`")
        if self.files and (self.config or self.split):
            raise ValueError("`files` names the files itself; leave out `config` and `split`")
        return self
