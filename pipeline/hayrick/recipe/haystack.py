"""The `haystack` of a recipe: the built-in corpus, local files, or a dataset on the Hub."""

import re
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from hayrick.recipe.source import shorten, show
from hayrick.text.built_in import BUILT_IN
from hayrick.text.reading import Reading

_CORPUS_NAMES = (BUILT_IN, "sotu")  # Stored recipes may name the second, which no build can use.

_HUB_KEYS = ("revision", "resolved_from", "config", "split")


class Haystack(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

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

    def with_default(self) -> Self:
        """With the built-in corpus, if no source is named."""
        return self.model_copy(update={"corpus": BUILT_IN}) if self.built_in and not self.corpus else self

    def reading(self) -> Reading:
        return Reading(
            encoding=self.encoding,
            column=self.column,
            files=self.files,
            verbatim=bool(self.verbatim),
        )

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
        if written in _CORPUS_NAMES:
            return {"corpus": written}
        if isinstance(written, str):
            raise ValueError(
                f"the built-in haystack is {BUILT_IN}; "
                f"for your own text write {{path: {shorten(written, 200)}}}"
            )
        return written

    @model_validator(mode="after")
    def _check_source(self) -> Self:
        if self.built_in and self.model_fields_set - {"repeat", "corpus"}:
            raise ValueError(
                f"give the `path` of a file or folder, or a `hub` dataset, or write `haystack: {BUILT_IN}`"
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
