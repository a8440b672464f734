"""croissant.json: MLCommons metadata, with a record set for each config."""

import json
from typing import Any

import pyarrow as pa

from hayrick.cards.citation import authors_of, doi_url, hub_url, originals, title_of, version_entry
from hayrick.cards.columns import COLUMNS
from hayrick.cards.header import KEYWORDS, main_format
from hayrick.cards.licenses import spdx_license
from hayrick.dataset.manifest import ConfigRecord, Manifest
from hayrick.recipe import Recipe

Node = dict[str, Any]

_TERMS = """
    arrayShape citeAs column containedIn equivalentProperty extract field fileObject fileProperty fileSet
    format includes isArray isLiveDataset jsonPath key md5 parentField path recordSet references regex
    repeated replace samplingRate separator source subField transform
"""
_CONTEXT = {
    "@language": "en",
    "@vocab": "https://schema.org/",
    "sc": "https://schema.org/",
    "cr": "http://mlcommons.org/croissant/",
    "rai": "http://mlcommons.org/croissant/RAI/",
    "dct": "http://purl.org/dc/terms/",
    "conformsTo": "dct:conformsTo",
    "data": {"@id": "cr:data", "@type": "@json"},
    "examples": {"@id": "cr:examples", "@type": "@json"},
    "dataType": {"@id": "cr:dataType", "@type": "@vocab"},
    **{term: f"cr:{term}" for term in _TERMS.split()},
}
_MEDIA = {"parquet": "application/x-parquet", "jsonl": "application/jsonlines"}
_TYPES = {"string": "sc:Text", "int64": "sc:Integer", "double": "sc:Float", "bool": "sc:Boolean"}


def render_croissant(manifest: Manifest, recipe: Recipe, repo: str | None) -> str:
    kind = main_format(recipe)
    spdx = spdx_license(recipe.license)
    files = {name: _files(name, config, kind) for name, config in manifest.all_configs.items()}
    data = {
        "@context": _CONTEXT,
        "@type": "sc:Dataset",
        "conformsTo": "http://mlcommons.org/croissant/1.1",
        "name": manifest.name,
        "alternateName": title_of(manifest.about),
        "description": recipe.description or "A needle-in-a-haystack test for long-context models.",
        "version": manifest.version,
        "datePublished": recipe.year and str(recipe.year),
        "identifier": f"sha256:{manifest.digest}",
        "license": f"https://spdx.org/licenses/{spdx}.html" if spdx else recipe.license,
        "url": repo and hub_url(repo, manifest.version),
        "sameAs": recipe.doi and doi_url(recipe.doi),
        "creator": [_creator(author) for author in authors_of(manifest.about, repo)],
        "citeAs": None if manifest.partial else version_entry(manifest, repo),
        "isBasedOn": [origin.url for origin in originals(manifest)],
        "inLanguage": recipe.language.code,
        "keywords": list(KEYWORDS),
        "distribution": [node for nodes in files.values() for node in nodes],
        "recordSet": [
            _record_set(name, nodes[-1], manifest.row_format.schema) for name, nodes in files.items()
        ],
    }
    # A line for each file and record set: indented, the fields of a hundred configs take megabytes.
    entries = (f"{_json(key)}: {_lines(value)}" for key, value in data.items() if value)
    return "{\n" + ",\n".join(entries) + "\n}\n"


def _creator(author: dict[str, str]) -> Node:
    if "name" in author:
        return {"@type": "sc:Organization", "name": author["name"]}
    return {"@type": "sc:Person", "name": f"{author['given-names']} {author['family-names']}"}


def _files(name: str, config: ConfigRecord, kind: str) -> list[Node]:
    """The last node stands for the whole config. Paths are relative, so that any copy reads its own rows."""
    nodes: list[Node] = [
        {
            "@type": "cr:FileObject",
            "@id": file.path,
            "contentUrl": file.path,
            "contentSize": f"{file.bytes} B",
            "encodingFormat": _MEDIA[kind],
            "sha256": file.sha256,
        }
        for file in config.files_of(kind)
    ]
    if len(nodes) > 1:
        paths = [node["contentUrl"] for node in nodes]
        nodes.append(
            {"@type": "cr:FileSet", "@id": f"{name}-files", "encodingFormat": _MEDIA[kind], "includes": paths}
        )
    return nodes


def _record_set(name: str, files: Node, schema: Any) -> Node:
    source = {"fileSet" if files["@type"] == "cr:FileSet" else "fileObject": {"@id": files["@id"]}}
    fields = [
        _field(f"{name}/{column.name}", column.type, source | {"extract": {"column": column.name}})
        | {"description": COLUMNS[column.name]}
        for column in schema
    ]
    return {"@type": "cr:RecordSet", "@id": name, "name": name, "key": {"@id": f"{name}/id"}, "field": fields}


def _field(name: str, kind: Any, source: Node) -> Node:
    field: Node = {"@type": "cr:Field", "@id": name}
    shape = []
    while pa.types.is_list(kind):
        kind = kind.value_type
        shape.append("-1")
    if shape:
        field |= {"isArray": True, "arrayShape": ",".join(shape)}
    if not pa.types.is_struct(kind):
        return field | {"dataType": _TYPES[str(kind)], "source": source}
    parts = [
        _field(f"{name}/{part.name}", part.type, source | {"transform": {"jsonPath": part.name}})
        for part in kind
    ]
    return field | {"subField": parts}


def _lines(value: object) -> str:
    if isinstance(value, list) and isinstance(value[0], dict):
        return "[\n" + ",\n".join(map(_json, value)) + "\n]"
    return _json(value)


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
