"""BibTeX, CITATION.cff and croissant.json, read by other people's parsers."""

import shutil

import mlcroissant
import pytest
from cffconvert import Citation
from pybtex.database import parse_string
from ruamel.yaml import YAML

from hayrick.cards.citation import bibtex, render_cff
from hayrick.cards.documents import render_documents
from hayrick.cards.home import Home
from hayrick.dataset.manifest import read_manifest, shard_path
from tiny_project import build, jsonl_rows

AWKWARD = {
    "title": "Иголка & сено: 100% {of it\\",
    "authors": ["Lovelace, Ada", "Research and Development", "Acme, Inc.", "Lovelace,Ada"],
    "license": "cc-BY-4.0",
    "doi": "10.1234/a{b",
}


@pytest.fixture(scope="module")
def manifest(tmp_path_factory):
    return read_manifest(build(tmp_path_factory.mktemp("cite"), lengths=[512]) / "manifest.json")


def edited(manifest, changes):
    return manifest.model_copy(update={"recipe": manifest.recipe | changes})


def test_bibtex_gives_the_version_and_then_the_originals(manifest):
    text = bibtex(edited(manifest, AWKWARD), repo="me/tiny", commit="c" * 40)
    ours, *others = parse_string(text, "bibtex").entries.values()
    assert ours.fields["title"] == r"{Иголка \& сено: 100\% \textbraceleft{}of it\textbackslash{}}"
    assert ours.fields["note"] == f"Version 1.0.0 (not frozen), digest {manifest.digest}, commit {'c' * 40}"
    assert ours.fields["url"] == "https://huggingface.co/datasets/me/tiny/tree/v1.0.0"
    names = [str(person) for person in ours.persons["author"]]
    assert names == ["Lovelace, Ada", "{Research and Development}", "{Acme, Inc.}"]
    assert [str(entry.persons["author"][0]) for entry in others] == [
        "{Arize AI}",
        "Papailiopoulos, Dimitris",
        "Kamradt, Greg",
    ]


def test_nothing_is_invented(manifest):
    ours, *_ = parse_string(bibtex(manifest), "bibtex").entries.values()
    assert not {"year", "doi", "url"} & set(ours.fields)
    assert not ours.persons


def test_without_authors_the_publisher_is_cited(manifest):
    ours, *_ = parse_string(bibtex(manifest, repo="some_lab/tiny"), "bibtex").entries.values()
    assert str(ours.persons["author"][0]) == "{some\\_lab}" and "some_lab/tiny" in ours.fields["url"]


def test_the_year_reaches_all_three_citations(manifest, tmp_path):
    dated = edited(manifest, {"year": 2026})
    ours, *_ = parse_string(bibtex(dated), "bibtex").entries.values()
    documents = render_documents(dated)
    Citation(documents["CITATION.cff"]).validate()
    (tmp_path / "croissant.json").write_text(documents["croissant.json"], "utf-8")
    assert ours.fields["year"] == "2026"
    assert YAML(typ="safe").load(documents["CITATION.cff"])["preferred-citation"]["year"] == 2026
    assert mlcroissant.Dataset(tmp_path / "croissant.json").metadata.date_published.year == 2026


def test_a_journal_is_cited_with_its_volume_and_pages(manifest):
    configs = {name: c.model_copy(update={"variant": "key_value"}) for name, c in manifest.configs.items()}
    release = manifest.model_copy(update={"configs": configs})
    entry = parse_string(bibtex(release), "bibtex").entries["liu2023lost"]
    assert entry.type == "article"
    assert [entry.fields[key] for key in ("volume", "pages", "year")] == ["12", "157--173", "2024"]
    Citation(render_cff(release, None)).validate()


@pytest.mark.parametrize("changes", [{}, AWKWARD, {"title": "no", "license": "Ours", "doi": "10.57967/hf/1"}])
def test_the_cff_file_is_valid(manifest, changes):
    text = render_documents(edited(manifest, changes), Home("me/tiny"))["CITATION.cff"]
    Citation(text).validate()
    data = YAML(typ="safe").load(text)
    assert (data["title"], len(data["references"])) == (changes.get("title", "tiny"), 3)


def records(folder, config):
    def plain(value):
        if isinstance(value, dict):
            return {key.rpartition("/")[2]: plain(item) for key, item in value.items()}
        if isinstance(value, list):
            return list(map(plain, value))
        return value.decode() if isinstance(value, bytes) else value

    return list(map(plain, mlcroissant.Dataset(folder / "croissant.json").records(config)))


@pytest.mark.parametrize("kind", ["parquet", "jsonl"])
def test_mlcroissant_reads_the_rows(tmp_path, kind):
    tasks = {"city": {"variant": "arize", "absent": 0.5}}
    formats = [kind, "jsonl"]
    folder = build(tmp_path, formats=formats, lengths=[512], samples=4, tasks=tasks, **AWKWARD)
    assert records(folder, "city-512") == jsonl_rows(folder, "city-512")


def test_mlcroissant_reads_every_shard_of_a_config(tmp_path):
    folder = build(tmp_path, lengths=[512])
    manifest = read_manifest(folder / "manifest.json")
    config = manifest.configs["city-512"]
    [first] = config.files_of("parquet")
    second = first.model_copy(update={"path": shard_path("city-512", 1, "parquet")})
    shutil.copy(folder / first.path, folder / second.path)
    config = config.model_copy(update={"files": [first, second], "shards": [0, 1]})
    documents = render_documents(manifest.model_copy(update={"configs": {"city-512": config}}))
    (folder / "croissant.json").write_text(documents["croissant.json"], "utf-8")
    assert records(folder, "city-512") == jsonl_rows(folder, "city-512") * 2
