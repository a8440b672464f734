"""A language is one data file: how its sentences end and join, and its texts for each variant."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from hayrick.errors import HayrickError
from hayrick.recipe.limits import MAX_BYTES
from hayrick.recipe.messages import did_you_mean, validate
from hayrick.recipe.parsing import from_yaml
from hayrick.recipe.schema import LANGUAGE_OPTIONS, Several
from hayrick.recipe.source import Place, Source, shorten, show
from hayrick.text.decoding import read_text
from hayrick.text.language import ENGLISH, Language
from hayrick.variants import Variant, find_variant

_SHIPPED = Path(__file__).with_name("languages")


class Texts(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    variants: Several[str] = Field(min_length=1)
    when: dict[str, str | None] = Field(default_factory=dict)
    """Parameters that a task must have. Null means that the task does not give one."""
    set: dict[str, Any]

    def apply_to(self, kind: type[Variant], given: Mapping[str, Any]) -> bool:
        return kind.name in self.variants and all(
            key not in given
            if wanted is None
            else str(given.get(key, _default(kind, key))).lower() == wanted.lower()
            for key, wanted in self.when.items()
        )


class LanguageFile(Language):
    model_config = ConfigDict(defer_build=True)

    texts: tuple[Texts, ...] = ()

    def language(self) -> Language:
        """Without the texts: a resolved recipe has them in its tasks."""
        translated = dict.fromkeys([*self.translated, *(name for t in self.texts for name in t.variants)])
        return Language(**self.model_dump(exclude={"texts", "translated"}), translated=tuple(translated))

    def defaults(self, kind: type[Variant], given: Mapping[str, Any]) -> dict[str, Any]:
        return {key: value for t in self.texts if t.apply_to(kind, given) for key, value in t.set.items()}


def read_language(written: object, source: Source, folder: Path) -> LanguageFile:
    """From a code, the path of a language file, or that file's content."""
    if not isinstance(written, str):
        return _checked(written, source, ("language",))
    if written.lower().endswith((".yaml", ".yml", ".json")):
        return _read_file(folder / Path(written).expanduser())
    try:
        code = Language(code=written).code
    except ValidationError:
        cause = f"{show(written)} is not a language code, such as en, de or pt-BR, nor a .yaml file"
        raise source.fault(("language",), cause) from None
    base = code.partition("-")[0]
    if base == ENGLISH.code:
        return LanguageFile(code=code, abbreviations=ENGLISH.abbreviations)
    path = _SHIPPED / f"{base}.yaml"
    return _read_file(path).model_copy(update={"code": code}) if path.is_file() else LanguageFile(code=code)


def _read_file(path: Path) -> LanguageFile:
    source = from_yaml(read_text(path, limit=MAX_BYTES + 1), str(path))
    return _checked(source.data, source, ())


def _checked(data: object, source: Source, place: Place) -> LanguageFile:
    language = validate(LanguageFile, data, source, place)
    for number, texts in enumerate(language.texts):
        here = (*place, "texts", number)
        for name in texts.variants:
            try:
                kind = find_variant(shorten(name))
            except HayrickError as error:
                raise source.fault((*here, "variants"), str(error)) from None
            known = [key for key in (*kind.model_fields, *kind.shorthands) if key != "revision"]
            known += LANGUAGE_OPTIONS
            for part, keys in (("when", texts.when), ("set", texts.set)):
                for key in (key for key in keys if key not in known):
                    raise source.fault(
                        (*here, part, key), f"{name} has no such key.{did_you_mean(key, known)}"
                    )
    return language


def _default(kind: type[Variant], key: str) -> object:
    return kind.model_fields[key].default if key in kind.model_fields else None
