"""Whether a dataset's card, citation file and metadata say what its manifest says.

Their meaning is compared, never their wording, so the files of any release and of any repo pass.
"""

import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from hayrick.cards.citation import authors_of, title_of
from hayrick.cards.documents import CITATION, CROISSANT
from hayrick.cards.header import (
    DataFiles,
    default_config,
    default_length,
    features_of,
    length_configs,
    listed,
    read_header,
    task_configs,
)
from hayrick.cards.licenses import hub_license
from hayrick.dataset.formats import CANARY
from hayrick.dataset.manifest import CARD, CARD_OVERRIDES, Manifest
from hayrick.errors import HayrickError
from hayrick.phrases import first_few
from hayrick.recipe.splits import bare_name

# `load_dataset` hands any other key to its reader, where `columns` or `filters` change the rows.
_CONFIG_KEYS = {"config_name", "description", "data_dir", "data_files", "default"}
_NAME_KEYS = ("name", "family-names", "given-names")
_FAULTS_PER_FILE = 4

Check = Callable[[str, Manifest], Iterator[str]]
"""Takes a file's text, and gives phrases that say what is wrong with it."""


def document_faults(folder: Path, manifest: Manifest) -> Iterator[str]:
    checks: dict[str, Check] = {CARD: _card, CITATION: _citation, CROISSANT: _croissant}
    for name, check in checks.items():
        path = folder / name
        if not path.is_file():
            yield f"{path} is missing."
        elif faults := _faults_of(path, check, manifest):
            yield f"{path} disagrees with the manifest: {'; '.join(first_few(faults, _FAULTS_PER_FILE))}."
    for name in CARD_OVERRIDES:
        if (folder / name).exists():
            yield f"{folder / name} would override the card's header in `load_dataset`."


def _faults_of(path: Path, check: Check, manifest: Manifest) -> list[str]:
    try:
        return list(check(path.read_bytes().decode(), manifest))
    except HayrickError as error:
        return [str(error).rstrip(".")]
    except UnicodeError:
        return ["it is not UTF-8"]
    except (YAMLError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return ["it is damaged, or lacks a part that Hayrick writes"]


def _card(text: str, manifest: Manifest) -> Iterator[str]:
    header, body = read_header(text)
    yield from _header(header, manifest)
    # The first two stand at the top of every card, and the canary at the end.
    for what, value in {"version": manifest.label, "digest": manifest.digest, "canary": CANARY}.items():
        if value not in body:
            yield f"it has been cut short or rewritten, and lacks the {what}"
    recorded = manifest.to_json()
    for digest in re.findall(r"(?i)digest\W+([0-9a-f]{64})", body):
        if digest not in recorded:
            yield f"it gives the digest {digest}"


def _header(header: dict[str, Any], manifest: Manifest) -> Iterator[str]:
    # A licence that one Hayrick knew only as `other` may have an id in the next.
    if header.get("license") not in (hub_license(manifest.about.license), "other"):
        yield f"its header has the licence {header.get('license')!r}"
    entries = header.get("configs") or []
    names = [entry["config_name"] for entry in entries]
    main_kind = next(iter(manifest.configs.values())).kinds[0]
    expected = task_configs(manifest, main_kind)
    default = default_config(manifest)
    if manifest.companions:  # A dataset without them is older than the configs of lengths.
        expected |= length_configs(manifest, main_kind)
        default = default_length(manifest)
    for name in expected:
        if names.count(name) != 1:
            yield f"its header does not list {name} exactly once"
    for entry in entries:
        yield from _config_entry(entry, expected.get(entry["config_name"]))
    if [entry["config_name"] for entry in entries if entry.get("default")] != [default]:
        yield f"its header's default config is not {default}"
    # `datasets` keys its cache on the descriptions, so without these it can give another version's rows.
    described = " ".join(entry.get("description", "") for entry in entries)
    has_configs = all(config.digest in described for config in manifest.all_configs.values())
    if manifest.label not in described or not (manifest.digest in described or has_configs):
        yield "its header does not give the version and digest"
    yield from _features(listed(header.get("dataset_info", [])), manifest)


def _config_entry(entry: dict[str, Any], expected: DataFiles | None) -> Iterator[str]:
    name = entry["config_name"]
    if expected is None:
        yield f"its header has a config {name}"
        return
    folder = f"{entry['data_dir']}/" if "data_dir" in entry else ""
    found = [
        (each["split"], [folder + path for path in listed(each["path"])]) for each in entry["data_files"]
    ]
    if found != list(expected.items()):
        yield f"its header's `data_files` send `load_dataset` to other files for {name}"
    for key in sorted(entry.keys() - _CONFIG_KEYS):
        yield f"its header sets `{key}` for {name}, which changes what `load_dataset` reads"


def _features(infos: list[Any], manifest: Manifest) -> Iterator[str]:
    """`load_dataset` casts rows to the header's types. Without them, it guesses those of JSONL."""
    expected = features_of(manifest.row_format)
    for info in infos:
        if info.get("features", expected) != expected:
            yield f"its header gives other columns or types for {info.get('config_name')}"
    typed = {info.get("config_name") for info in infos if "features" in info}
    for name, record in manifest.all_configs.items():
        if "parquet" not in record.kinds and bare_name(name) not in typed:
            yield f"its header lacks the types of {name}"


def _citation(text: str, manifest: Manifest) -> Iterator[str]:
    data = YAML(typ="safe", pure=True).load(text)
    identifiers = [identifier["value"] for identifier in data["identifiers"]]
    authors = [{key: author[key] for key in _NAME_KEYS if key in author} for author in data["authors"]]
    works = [work for work in data["references"] if work["title"] and work["authors"]]
    agrees = {
        "version": data["version"] == manifest.version,
        "digest": [value for value in identifiers if value.startswith("sha256:")] == [_identifier(manifest)],
        "title": data["title"] == title_of(manifest.about),
        "authors": authors == authors_of(manifest.about) or _is_stand_in(authors, manifest),
        # A partial build cites only the works of the configs that it has.
        "references": bool(works) and (manifest.partial or len(works) >= len(manifest.works)),
    }
    return _disagreeing(agrees)


def _is_stand_in(authors: list[dict[str, str]], manifest: Manifest) -> bool:
    """Where a recipe has no authors, one name stands in for them, such as the publisher's."""
    return not manifest.about.authors and [list(author) for author in authors] == [["name"]]


def _croissant(text: str, manifest: Manifest) -> Iterator[str]:
    data = json.loads(text.removeprefix("\ufeff"))
    nodes = {node["@id"]: node for node in data["distribution"]}
    files = [
        (node["contentUrl"], node["sha256"], node["contentSize"])
        for node in nodes.values()
        if node["@type"] == "cr:FileObject"
    ]
    sources = {
        records["@id"]: {source for field in records["field"] for source in _sources(field, nodes)}
        for records in data["recordSet"]
    }
    # It must describe the test split, and may describe the others.
    described = {**manifest.configs, **{name: r for name, r in manifest.splits.items() if name in sources}}
    main_files = [file for record in described.values() for file in record.main_files]
    expected_sources = {
        name: {
            (f"{name}/{column}", column, tuple(file.path for file in record.main_files))
            for column in manifest.row_format.types
        }
        for name, record in described.items()
    }
    agrees = {
        "name": data["name"] == manifest.name,
        "version": data["version"] == manifest.version,
        "digest": data["identifier"] == _identifier(manifest),
        "citation": manifest.partial or manifest.digest in data["citeAs"],
        "files": sorted(files) == sorted((file.path, file.sha256, f"{file.bytes} B") for file in main_files),
        "record sets": sources == expected_sources,
    }
    return _disagreeing(agrees)


def _sources(field: dict[str, Any], nodes: dict[str, Any]) -> Iterator[tuple[str, str, tuple[str, ...]]]:
    """A Croissant field's id, with the column and the files that it, or each of its parts, is read from."""
    for part in field.get("subField", [field]):
        source = part["source"]
        if "fileSet" in source:
            paths = listed(nodes[source["fileSet"]["@id"]]["includes"])
        else:
            paths = [nodes[source["fileObject"]["@id"]]["contentUrl"]]
        yield field["@id"], source["extract"]["column"], tuple(paths)


def _identifier(manifest: Manifest) -> str:
    return f"sha256:{manifest.digest}"


def _disagreeing(agrees: dict[str, bool]) -> Iterator[str]:
    return (f"it does not have the manifest's {what}" for what, same in agrees.items() if not same)
