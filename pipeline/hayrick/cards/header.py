"""The card's YAML header, which the Hub and `load_dataset` read, and offline checks of it."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from typing import Any

import pyarrow as pa
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from hayrick.cards.licenses import HUB_LICENSES, hub_license, license_name
from hayrick.cards.markdown import one_line
from hayrick.dataset.formats import FORMATS, RowFormat
from hayrick.dataset.manifest import FOLDERS, Release
from hayrick.errors import HayrickError
from hayrick.recipe import Recipe, dump_recipe, length_name
from hayrick.recipe.splits import TEST, bare_name, split_of
from hayrick.recipe.writing import inline

LICENSE = "LICENSE"
KEYWORDS = ("long-context", "needle-in-a-haystack", "benchmark", "synthetic", "hayrick")

_SIZES = ("n<1K", "1K<n<10K", "10K<n<100K", "100K<n<1M", "1M<n<10M", "10M<n<100M", "100M<n<1B", "1B<n<10B")
_MOST_CONFIGS = 4000

DataFiles = dict[str, list[str]]
"""The paths of each split."""


def default_config(release: Release) -> str:
    """The shortest with a haystack, as the Hub's viewer fails on long rows."""
    return min(release.configs, key=lambda name: release.configs[name].length or float("inf"))


def default_length(release: Release) -> str:
    return length_name(release.configs[default_config(release)].length)


def task_configs(release: Release, kind: str) -> dict[str, DataFiles]:
    """For each task at each length, as `load_dataset` names it: the files of its splits."""
    configs: dict[str, DataFiles] = {}
    for name, config in release.all_configs.items():
        configs.setdefault(bare_name(name), {})[split_of(name)] = config.paths(name, kind)
    return configs


def length_configs(release: Release, kind: str) -> dict[str, DataFiles]:
    """For each length, the test files of all of its tasks."""
    names = map(length_name, sorted({config.length for config in release.configs.values()}))
    return {name: {TEST: [f"{FOLDERS[kind]}/*-{name}/{TEST}-*.{kind}"]} for name in names}


def main_format(recipe: Recipe) -> str:
    return "parquet" if "parquet" in recipe.formats else "jsonl"


def render_header(release: Release, recipe: Recipe) -> str:
    kind = main_format(recipe)
    rows = sum(config.rows for config in release.all_configs.values())
    header: dict[str, Any] = {"pretty_name": one_line(recipe.title or "") or release.name}
    header["license"] = hub_license(recipe.license)
    if recipe.license and header["license"] == "other":
        header |= {"license_name": license_name(recipe.license), "license_link": LICENSE}
    # The Hub's `language` takes no region.
    language, _, region = recipe.language.code.partition("-")
    header["language"] = [language.lower()]
    if region:
        header["language_bcp47"] = [recipe.language.code]
    header["task_categories"] = ["question-answering"]
    header["tags"] = list(KEYWORDS)
    header["size_categories"] = [_SIZES[min(max(len(str(rows)) - 3, 0), len(_SIZES) - 1)]]
    entries = {name: _config_entry(name, files) for name, files in length_configs(release, kind).items()}
    for name, files in task_configs(release, kind).items():
        entries[name] = _config_entry(name, files, folder=f"{FOLDERS[kind]}/{name}")
    # `datasets` keys its cache on all of the entries, and so tells versions apart by this description.
    about = f"{release.label}, digest {release.digest}"
    entries[default_length(release)] |= {"default": True, "description": about}
    lines = ["configs:", *_entry_lines(entries.values(), "data_files")]
    if kind != "parquet":
        # Or the JSON reader would guess the types, and find none for a column of nulls or empty lists.
        features = features_of(FORMATS[recipe.row_format])
        infos = [{"config_name": name, "features": features} for name in entries]
        lines += ["dataset_info:", *_entry_lines(infos, "features")]
    return "\n".join([f"---\n{dump_recipe(header).rstrip()}", *lines, "---\n"])


def _config_entry(name: str, files: DataFiles, folder: str | None = None) -> dict[str, Any]:
    """Within their `folder`, the files of most configs have the same names.

    They are named all the same, as `load_dataset` would otherwise list every config's folder to load one.
    """
    splits = []
    for split, paths in files.items():
        inner = [path.removeprefix(f"{folder}/") for path in paths] if folder else paths
        splits.append({"split": split, "path": inner if len(inner) > 1 else inner[0]})
    return {"config_name": name, **({"data_dir": folder} if folder else {}), "data_files": splits}


def _entry_lines(entries: Collection[dict[str, Any]], shared_key: str) -> Iterator[str]:
    """A YAML list, in which a repeated value of `shared_key` is written once and then referred to."""
    counts = Counter(inline(entry[shared_key]) for entry in entries)
    anchors: dict[str, str] = {}
    for entry in entries:
        fields = {key: inline(value) for key, value in entry.items()}
        value = fields[shared_key]
        if value in anchors:
            fields[shared_key] = f"*{anchors[value]}"
        elif counts[value] > 1:
            anchors[value] = f"{shared_key[0]}{len(anchors) or ''}"
            fields[shared_key] = f"&{anchors[value]} {value}"
        yield "- {" + ", ".join(f"{key}: {text}" for key, text in fields.items()) + "}"


def features_of(row_format: RowFormat) -> list[dict[str, Any]]:
    """The columns and their types, as a header spells them."""
    return [{"name": field.name, **_feature(field.type)} for field in row_format.schema]


def _feature(kind: Any) -> dict[str, Any]:
    if not pa.types.is_list(kind):
        return {"dtype": {"double": "float64"}.get(str(kind), str(kind))}
    if pa.types.is_struct(kind.value_type):
        return {"list": [{"name": field.name, **_feature(field.type)} for field in kind.value_type]}
    inner = _feature(kind.value_type)
    return {"list": inner.get("dtype", inner)}


def read_header(card: str) -> tuple[dict[str, Any], str]:
    """A card's header as `load_dataset` finds and reads it, and the text below."""
    if card.startswith("\ufeff"):
        raise HayrickError("The card starts with a byte order mark, so `load_dataset` ignores its header.")
    match = re.match(r"\s*---[\r\n]+(.*?)[\r\n]+---(\r?\n|$)", card, re.DOTALL)
    if not match:
        raise HayrickError("The card has no YAML header between two lines of ---.")
    try:
        # The clients read YAML 1.1, where a bare `no` is false.
        header = YAML(typ="safe", pure=True).load(f"%YAML 1.1\n---\n{match[1]}")
    except (YAMLError, ValueError, RecursionError) as error:
        problem = getattr(error, "problem", None) or error
        raise HayrickError(f"The card's header is not valid YAML: {problem}.") from None
    if not isinstance(header, dict):
        raise HayrickError("The card's header is not a mapping of `key: value`.")
    return header, card[match.end() :]


def card_faults(text: str) -> list[str]:
    """What the Hub or `load_dataset` would refuse in a card's header."""
    try:
        header, _ = read_header(text)
    except HayrickError as error:
        return [str(error)]
    return [*_metadata_faults(header), *_config_faults(header.get("configs"))]


def _metadata_faults(header: dict[str, Any]) -> Iterator[str]:
    for license in listed(header.get("license", [])):
        if not isinstance(license, str) or license not in HUB_LICENSES:
            yield f"The licence {license!r} is not a lower-case id of the Hub; use one, or `other`."
        elif license == "other" and not _fits(r"[a-z0-9.-]+", header.get("license_name")):
            yield "The licence `other` needs a `license_name` of lower-case letters, digits, . and -."
    for language in listed(header.get("language", [])):
        if not _fits(r"[a-z]{2,3}|code|multilingual", language):
            yield f"The language {language!r} is not a code of two or three lower-case letters."
    if not isinstance(header.get("pretty_name", ""), str):
        yield "`pretty_name` is not a text; put quotes around it."


def _config_faults(configs: object) -> Iterator[str]:
    if not isinstance(configs, list) or not configs or not all(isinstance(c, dict) for c in configs):
        yield "The header has no list of `configs`, so all files would load as one split."
        return
    if len(configs) > _MOST_CONFIGS:
        yield f"There are {len(configs):,} configs; the Hub shows at most {_MOST_CONFIGS:,}."
    if sum(bool(c.get("default")) or c.get("config_name") == "default" for c in configs) > 1:
        yield "More than one config is the default."
    names = Counter(str(config.get("config_name")) for config in configs)
    yield from (f"The config {name} stands twice." for name, count in names.items() if count > 1)
    suffixes = set()
    for config in configs:
        name = config.get("config_name")
        if not _fits(r"[^<>:/\\|?*]+", name):
            yield f"The config name {name!r} must be a text without any of < > : / \\ | ? *."
        if not _fits(r"\d+\.\d+\.\d+", config.get("version", "0.0.0")):
            yield f"The version of {name} is not three numbers."
        for files in listed(config.get("data_files")) or [None]:
            paths = listed(files.get("path")) if isinstance(files, dict) else []
            if not paths or not all(_fits(".+", path) for path in paths):
                yield f"The `data_files` of {name} are not a list of `split` and `path`."
                continue
            if files.get("split") == "all" or not _fits(r"\w+(\.\w+)*", files.get("split")):
                yield f"The split {files.get('split')!r} of {name} is not a name that `datasets` takes."
            suffixes |= {path.rpartition(".")[2] for path in paths}
    if len(suffixes) > 1:
        yield f"The configs mix formats ({', '.join(sorted(suffixes))}); one reader is used for all."


def listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _fits(pattern: str, value: object) -> bool:
    return isinstance(value, str) and re.fullmatch(pattern, value) is not None
