"""A haystack from the Hub, against the stand-in."""

import io
import json
import shutil
from pathlib import Path

# It reads HF_ENDPOINT once. That must not be the stand-in's, which other tests of this process would inherit.
import huggingface_hub.constants  # noqa: F401
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from ruamel.yaml import YAML

from hayrick import HayrickError
from hayrick.recipe import load_recipe
from hayrick.text import hub_files as remote
from hayrick.text.cache import cache_folder
from hayrick.text.hub_corpus import hub_corpus
from hayrick.text.reading import Reading
from hub_standin import StandIn
from support import made_up_prose
from tiny_project import build, manifest_of, refusal, run, write_recipe

EXAMPLES = Path(__file__).parents[2] / "recipes" / "examples"
PROSE = made_up_prose(120).split("\n\n")
CARD = """---
configs:
- {config_name: de, data_files: de/*}
- config_name: en
  default: true
  data_files: [{split: train, path: en/a*}, {split: held, path: [en/**/b*]}]
---
"""


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with StandIn() as standin:
        for name, value in standin.environment(tmp_path).items():
            monkeypatch.setenv(name, value)
        yield standin


def jsonl(documents):
    return "".join(json.dumps({"text": document}) + "\n" for document in documents).encode()


def parquet(documents):
    sink = io.BytesIO()
    pq.write_table(pa.table({"text": documents}), sink, row_group_size=50, compression="none")
    return sink.getvalue()


def read(window=1000, revision=None, config=None, split=None, files=None):
    snapshot = remote.find_snapshot("org/text", revision)
    return hub_corpus(snapshot, config, split, Reading(files=files)).read(window).text.decode().strip()


@pytest.mark.parametrize(("suffix", "write"), [("jsonl", jsonl), ("parquet", parquet)])
def test_only_the_files_that_are_read_are_fetched_and_only_once(suffix, write, hub):
    content = write([f"{number} {PROSE[0]}" for number in range(2000)])
    commit = hub.seed("org/text", {f"train-{n}.{suffix}": content for n in range(2)})
    text = read(70_000)
    assert text.startswith(f"0 {PROSE[0]}\n\n1 ")
    assert hub.shards_fetched() == {f"train-0.{suffix}"}
    hub.calls.clear()
    assert (read(70_000, commit), hub.calls) == (text, [])
    hub.close()
    assert read(70_000) == text


def test_a_passing_fault_is_retried_and_a_damaged_file_is_refused(hub, tmp_path):
    hub.seed("org/text", {"a.jsonl": jsonl(["Words."])})
    hub.faults["resolve"] = [None, "500"]
    assert read() == "Words."
    next((tmp_path / "cache").rglob("a.jsonl")).write_bytes(jsonl(["Other."]))
    with pytest.raises(HayrickError, match="Delete"):
        read()


@pytest.mark.parametrize(("size", "has_links"), [(65 * 2**20, True), (100, False)])
def test_a_file_that_arrives_altered_is_refused(hub, monkeypatch, size, has_links):
    monkeypatch.setattr("huggingface_hub.file_download.are_symlinks_supported", lambda *_: has_links)
    content = jsonl(["Words."]).ljust(size)
    hub.seed("org/text", {"a.jsonl": content})
    hub.altered["a.jsonl"] = content.replace(b"Words", b"Other")
    with pytest.raises(HayrickError, match="arrived altered"):
        read()
    hub.altered.clear()
    hub.seed("org/text", {"a.jsonl": jsonl(["Words."])})
    assert read() == "Words."


def test_configs_and_splits_come_from_the_card(hub):
    hub.seed("org/text", {"README.md": CARD} | {f"{n}.jsonl": jsonl([n]) for n in ("de/a", "en/a", "en/b")})
    assert [read(), read(config="de"), read(split="held")] == ["en/a", "de/a", "en/b"]
    assert read(files="*/a.jsonl").split() == ["de/a", "en/a"]
    with pytest.raises(HayrickError, match="no config 'fr'; it has de, default, en"):
        read(config="fr")


def test_a_config_may_name_its_folder(hub):
    configs = [
        {"config_name": "whole", "data_dir": "en/"},
        {"config_name": "part", "data_dir": "de", "data_files": [{"split": "test", "path": "b*"}]},
    ]
    files = {f"{name}.jsonl": jsonl([name]) for name in ("en/train-0", "en/test-0", "de/a", "de/b", "b")}
    hub.seed("org/text", {"README.md": f"---\nconfigs: {json.dumps(configs)}\n---\n"} | files)
    assert [read(config="whole"), read(config="whole", split="test")] == ["en/train-0", "en/test-0"]
    assert read(config="part") == "de/b"


def test_without_a_header_they_come_from_the_paths(hub):
    names = ("en/test-0", "en/train-0", "de/train-0", "en/contest")
    hub.seed("org/text", {"README.md": "Hello"} | {f"{name}.jsonl": jsonl([name]) for name in names})
    assert [read(config="en"), read(split="test")] == ["en/train-0", "en/test-0"]
    with pytest.raises(HayrickError, match="no split 'dev'; it has test, train"):
        read(split="dev")
    with pytest.raises(HayrickError, match=r"no Parquet, JSONL or text file.*de/train-0\.jsonl"):
        read(files="*.csv")


def test_only_paperwork_is_skipped(hub):
    hub.seed("org/text", {name: name for name in ("README.md", "LICENSE.txt", "licence-to-kill.txt")})
    assert read() == "licence-to-kill.txt"


def test_text_files_are_decoded_as_local_ones_are(hub):
    hub.seed("org/text", {"a.txt": "A cafe\u0301\r\nopens.".encode("utf-16"), "b.txt": b"caf\xe9 noir"})
    assert read(files="a.txt") == "A café opens."
    with pytest.raises(HayrickError, match=r"org/text/b\.txt is not UTF-8"):
        read()


def test_a_missing_dataset_or_revision_or_hub_is_named(hub):
    with pytest.raises(HayrickError, match=r"org/text: the Hub answered 404.*HF_TOKEN"):
        read()
    hub.seed("org/text", {"a.txt": "Words."})
    with pytest.raises(HayrickError, match="look up v9 of"):
        read(revision="v9")
    hub.close()
    with pytest.raises(HayrickError, match="Check the network"):
        read()


@pytest.mark.parametrize("revision", [{}, {"revision": "v1"}])
def test_a_frozen_version_keeps_its_commit(revision, hub, tmp_path):
    commit = hub.seed("org/text", {"train.parquet": parquet(PROSE)}, tag="v1")
    haystack = {"hub": "org/text", "license": "mit"}
    recipe, folder = write_recipe(tmp_path, haystack=haystack | revision), tmp_path / "dist/tiny/1.0.0"
    run("freeze", recipe, "--out", tmp_path / "dist")
    for path in (
        tmp_path / "tiny.lock",
        *(folder / n for n in ("manifest.json", "recipe.yaml", "DETAILS.md")),
    ):
        assert commit in path.read_text(encoding="utf-8")
    frozen = manifest_of(folder)

    later = hub.seed("org/text", {"train.parquet": parquet(PROSE[::-1])}, tag="v1")
    shutil.rmtree(tmp_path / "cache")
    assert manifest_of(build(tmp_path, haystack=haystack | revision)) == frozen
    changed = write_recipe(tmp_path, haystack=haystack | {"revision": later})
    assert f"org/text@{later}" in refusal("build", changed, "--out", tmp_path / "dist")

    hub.close()
    run("build", folder / "recipe.yaml", "--inputs", tmp_path, "--out", tmp_path / "offline")
    assert manifest_of(tmp_path / "offline/tiny/1.0.0") == frozen
    run("verify", folder)


def frozen_example(name, hub, home):
    """The example's haystack and tasks, on a small grid, over made-up text."""
    assert "needs the internet" in (EXAMPLES / name).read_text(encoding="utf-8")
    haystack = load_recipe(EXAMPLES / name).haystack
    hub.seed(haystack.hub, {f"data/{haystack.split}-00000-of-00001.parquet": parquet(PROSE)})
    example = YAML(typ="safe").load(EXAMPLES / name)
    example["haystack"].pop("revision", None)
    recipe = write_recipe(home, haystack=example["haystack"], tasks=example["tasks"], lengths=["1k"])
    run("freeze", recipe, "--out", home / "dist")
    return home / "dist/tiny/1.0.0"


def test_the_pg19_example_credits_its_source(hub, tmp_path):
    card = (frozen_example("pg19.yaml", hub, tmp_path) / "DETAILS.md").read_text(encoding="utf-8")
    assert "emozilla/pg19, split test" in card


def test_the_essays_are_not_published(hub, tmp_path):
    folder = frozen_example("paul_graham.yaml", hub, tmp_path)
    said = refusal("publish", folder, "--repo", "org/essays", "--allow-undeclared-license")
    assert "does not let its text be passed on" in said
    assert "org/essays" not in hub.repos


def test_a_loading_script_is_refused(hub):
    hub.seed("org/text", {"text.py": b"import datasets", "data/train_files.txt": b"train/10.txt\n"})
    with pytest.raises(HayrickError, match=r"loading script, text\.py"):
        read()


def stories(room):
    return f"1 Mary went to the {room}.\n2 Where is Mary? \t{room}\t1\n".encode()


@pytest.mark.parametrize("revision", ["", "@main"])
def test_a_tasks_file_on_the_hub_is_pinned(revision, hub, tmp_path):
    commit = hub.seed("org/text", {"en/qa1_test.txt": stories("garden")})
    task = {"variant": "babilong", "qa": 1, "stories": f"hf://datasets/org/text{revision}/en/qa1_test.txt"}
    recipe = write_recipe(tmp_path, tasks={"t": task}, samples=1, lengths=[512])
    run("freeze", recipe, "--out", tmp_path / "dist")
    folder = tmp_path / "dist/tiny/1.0.0"
    manifest = manifest_of(folder)
    pinned = f"hf://datasets/org/text@{commit}/en/qa1_test.txt"
    (record,) = (record for record in manifest["inputs"] if record["role"] == "file")
    assert (record["name"], record["local"]) == (pinned, False)
    assert record["license"]
    assert manifest["recipe"]["tasks"]["t"]["stories"] == pinned
    assert pinned in (folder / "DETAILS.md").read_text(encoding="utf-8")

    assert hub.seed("org/text", {"en/qa1_test.txt": stories("office")}) != commit
    shutil.rmtree(cache_folder() / "hub-inputs")
    for number, source in enumerate([recipe, folder / "recipe.yaml"]):
        run("build", source, "--inputs", tmp_path, "--out", tmp_path / f"again{number}")
        assert manifest_of(tmp_path / f"again{number}/tiny/1.0.0") == manifest


@pytest.mark.parametrize(
    ("address", "message"),
    [("hf://datasets/org/text/b.txt", "has no file b.txt. It has"), ("hf://org/a.txt", "Write hf://")],
)
def test_a_wrong_address_of_a_file_is_refused(address, message, hub, tmp_path):
    hub.seed("org/text", {"a.txt": stories("garden")})
    recipe = write_recipe(tmp_path, tasks={"t": {"variant": "babilong", "qa": 1, "stories": address}})
    assert message in refusal("build", recipe, "--out", tmp_path)


def test_a_tasks_license_is_that_of_its_file(hub, tmp_path):
    paragraphs = [
        {"context": f"{PROSE[n % len(PROSE)][:150]}. Boat {n} is named Wren{n}.", "qas": [question_about(n)]}
        for n in range(40)
    ]
    squad = {"data": [{"title": f"Boat {n}", "paragraphs": [each]} for n, each in enumerate(paragraphs)]}
    hub.seed("org/text", {"dev.json": json.dumps(squad).encode()})
    task = {"variant": "document_qa", "questions": "hf://datasets/org/text/dev.json", "license": "cc-by-4.0"}
    folder = build(tmp_path, tasks={"t": task}, samples=1, lengths=["1k"])
    files = [record for record in manifest_of(folder)["inputs"] if record["role"] == "file"]
    assert [record["license"] for record in files] == ["cc-by-4.0"]


def question_about(number):
    return {
        "id": str(number),
        "question": f"What is boat {number} named?",
        "answers": [{"text": f"Wren{number}"}],
    }
