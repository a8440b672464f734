import json
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

import hayrick
from hayrick.cli import main
from hayrick.errors import HayrickError
from hayrick.hub import open_dataset
from hub_standin import FAULTS, StandIn
from hub_standin.commands import REPO, files_of, is_whole, publish, pull, shards
from tiny_project import jsonl_rows, manifest_of, refusal, run, write_recipe

ONE, PULLED = f"{REPO}@1.0.0", Path("dist/tiny/1.0.0")
SHARD = "data/city-1k/test-00000.parquet"


@pytest.fixture
def commit(hub, built):
    """That of 1.0.0, in a repo that has gone on to 2.0.0."""
    first = hub.seed(REPO, files_of(built.one), tag="v1.0.0")
    hub.seed(REPO, files_of(built.two), tag="v2.0.0")
    return first


def test_load_fetches_one_file_and_then_needs_no_hub(hub, built, commit):
    rows = jsonl_rows(built.one, "city-1k")
    assert list(hayrick.load(ONE, "city-1024")) == rows
    assert hub.shards_fetched() == {SHARD}
    hub.calls.clear()
    assert list(hayrick.load(f"{REPO}@v1.0.0", "city-1k")) == rows
    assert hub.calls == []


@pytest.mark.parametrize("command", [["score"], ["report", "--out", "report"]])
def test_scoring_fetches_the_configs_that_were_run_and_shows_its_progress(command, hub, built, commit):
    replies = [{"id": row["id"], "response": row["answer"]} for row in jsonl_rows(built.one, "city-1k")]
    Path("replies.json").write_text(json.dumps(replies))
    result = CliRunner().invoke(main, [*command, ONE, "replies.json"])
    assert result.exit_code == 0
    assert f"Downloading {ONE}: 100%" in result.stderr
    assert hub.shards_fetched() == {SHARD}


def test_another_cached_version_is_never_handed_back(hub, commit):
    assert hayrick.load(f"{REPO}@2.0.0", "city-1k")[0]["dataset"] == "tiny@2.0.0"
    hub.close()
    with pytest.raises(HayrickError, match="Check the network"):
        hayrick.load(ONE, "city-1k")


def test_the_cache_is_kept_apart_for_each_endpoint(hub, built, commit, monkeypatch):
    assert open_dataset(ONE).manifest.digest == manifest_of(built.one)["digest"]
    with StandIn() as other:
        other.seed(REPO, files_of(built.rival), tag="v1.0.0")
        monkeypatch.setenv("HF_ENDPOINT", other.url)
        assert open_dataset(ONE).manifest.digest == manifest_of(built.rival)["digest"]


@pytest.mark.parametrize("name", [SHARD, "manifest.json", "recipe.yaml", ".provenance.json"])
def test_a_damaged_cache_is_mended(hub, commit, name):
    folder = open_dataset(ONE).folder
    before = files_of(folder)
    (folder / name).write_bytes(b"{}")
    assert files_of(open_dataset(ONE).folder) == before


def test_a_pull_of_some_configs_verifies_and_can_be_added_to(hub, built, commit):
    assert "1 of 4 configs" in run(*pull("1.0.0", "--only", "city-1k"))
    assert (
        hub.shards_fetched() == shards(files_of(PULLED)).keys() == {SHARD, "jsonl/city-1k/test-00000.jsonl"}
    )
    assert "left them out: 3 configs" in run("verify", PULLED)
    assert f"hayrick pull {ONE} --only lines-1k" in refusal("verify", PULLED, "--only", "lines-1k")
    with pytest.raises(HayrickError, match="was not pulled"):
        hayrick.load(PULLED, "lines-1k")
    (PULLED / "README.md").write_text("My notes")
    replies = [{"id": f"{config}/0", "response": "42"} for config in ("city-1k", "lines-1k")]
    Path("replies.json").write_text(json.dumps(replies))
    assert "Left out: 1 unknown" in run("score", PULLED, "replies.json")
    assert "3 of 4 configs" in run(*pull("1.0.0", "--only", "lines-*"))
    assert "4 of 4 configs" in run(*pull("1.0.0"))
    assert is_whole(files_of(PULLED), built.one)
    assert (PULLED / "README.md").read_text() == "My notes"


@pytest.mark.parametrize("flags", [(), ("--only", "city-*")])
def test_a_shard_missing_from_a_pulled_config_is_refused_and_pulled_again_offline(hub, commit, flags):
    run(*pull("1.0.0", *flags))
    (PULLED / SHARD).unlink()
    assert f"{SHARD} is missing" in refusal("verify", PULLED)
    hub.close()
    run(*pull("1.0.0", *flags))
    assert "is sound" in run("verify", PULLED)


def test_a_pull_overwrites_nothing(hub, built, commit):
    PULLED.mkdir(parents=True)
    (PULLED / "README.md").write_text("mine")
    assert "is in the way" in refusal(*pull("1.0.0"))
    shutil.copytree(built.rival, PULLED, dirs_exist_ok=True)
    assert "holds other rows" in refusal(*pull("1.0.0"))
    assert files_of(PULLED) == files_of(built.rival)
    assert hub.shards_fetched() == set()
    shutil.copytree(built.one, PULLED, dirs_exist_ok=True)
    (PULLED / SHARD).write_bytes(b"mine")
    assert f"{SHARD} has been altered" in refusal(*pull("1.0.0"))
    assert (PULLED / SHARD).read_bytes() == b"mine"


def test_verify_and_cite_take_an_address_and_a_pulled_folder_remembers_its_commit(hub, built, commit):
    cited = run("cite", ONE)
    assert hub.shards_fetched() == set()
    assert all(part in cited for part in (commit, manifest_of(built.one)["digest"], "1.0.0", REPO))
    assert cited.count("\n@") >= 2
    assert "3 rows in 1 config" in run("verify", ONE, "--only", "city-1k")
    run(*pull("1.0.0"))
    assert run("cite", PULLED) == cited
    assert commit not in run("cite", built.one)


def test_a_pulled_dataset_rebuilds_to_its_digest_in_an_empty_folder(hub, built, tmp_path, monkeypatch):
    run(*publish(built.one))
    run(*pull("1.0.0", "--only", "city-512"))
    for folder in ("empty", "inputs"):
        (tmp_path / folder).mkdir()
    for name in ("recipe.yaml", "manifest.json"):
        shutil.copy(PULLED / name, "empty")
    for name in ("prose.txt", "words.json"):
        shutil.copy(built.one.parents[2] / name, "inputs")
    monkeypatch.chdir("empty")
    assert "--inputs" in refusal("build", "recipe.yaml")
    assert manifest_of(built.one)["digest"] in run("build", "recipe.yaml", "--inputs", tmp_path / "inputs")


def test_a_branch_is_never_taken_for_a_version(hub, built, commit):
    hub.seed(REPO, files_of(built.rival), branch="v1.0.0")
    hub.seed(REPO, files_of(built.two), branch="v3.0.0")
    assert commit in run("cite", ONE)
    assert "Its versions: 1.0.0, 2.0.0." in refusal(*pull("3.0.0"))


def test_a_digest_catches_a_tag_that_was_moved_before_the_first_download(hub, built, commit):
    cited = f"{ONE}+{manifest_of(built.one)['digest'][:12]}"
    hub.seed(REPO, files_of(built.rival), tag="v1.0.0")
    with pytest.raises(hayrick.IntegrityError, match="was moved"):
        hayrick.load(cited, "city-1k")
    for words in (("pull", cited), ("cite", cited), ("verify", ONE, "--digest", cited[-12:])):
        assert "not the rows asked for" in refusal(*words)
    assert hub.shards_fetched() == set()
    # Nothing was cached, so it works once the tag is put back.
    hub.repos[REPO].tags["v1.0.0"] = commit
    assert list(hayrick.load(cited, "city-1k")) == jsonl_rows(built.one, "city-1k")
    assert "first downloaded" in refusal("cite", f"{ONE}+{manifest_of(built.rival)['digest']}")


def test_publish_cite_and_the_card_give_the_address_with_its_digest(hub, built):
    address = f"{ONE}+{manifest_of(built.one)['digest'][:12]}"
    assert address in run(*publish(built.one))
    assert address in run("cite", ONE)
    assert address.encode() in hub.repos[REPO].files()["README.md"]
    assert "is sound" in run("verify", address)


@pytest.mark.parametrize("command", ["cite", "pull", "verify"])
def test_a_repo_alone_gets_its_versions_listed(hub, commit, command):
    assert "Its versions: 1.0.0, 2.0.0." in refusal(command, REPO)


@pytest.mark.parametrize("name", ["README.md", "CITATION.cff", "croissant.json", ".huggingface.yaml"])
def test_a_pull_names_a_document_that_disagrees(hub, built, commit, name):
    hub.seed(REPO, files_of(built.one) | {name: files_of(built.rival).get(name, "a: b")}, tag="v1.0.0")
    assert name in refusal(*pull("1.0.0"))
    assert not PULLED.exists()


def test_a_lock_is_restored_from_the_hub_without_rows(hub, built, commit, tmp_path):
    run("restore-lock", write_recipe(tmp_path), ONE)
    assert (tmp_path / "tiny.lock").read_bytes() == (built.one.parents[2] / "tiny.lock").read_bytes()
    assert hub.shards_fetched() == set()


def test_a_moved_tag_does_not_change_what_was_cached(hub, built, commit):
    run("cite", ONE)
    hub.seed(REPO, files_of(built.rival), tag="v1.0.0")
    assert list(hayrick.load(ONE, "city-1k")) == jsonl_rows(built.one, "city-1k")
    assert f"was moved from {commit}" in refusal(*pull("1.0.0"))


@pytest.mark.parametrize(
    ("changes", "fault"),
    [
        ({"version": "2.0.0"}, "holds tiny@2.0.0, another version"),
        ({"name": "other"}, "its recipe is not"),
        ({"name": "../other"}, "not a valid manifest"),
        ({"frozen": False}, "is not frozen"),
        ({"partial": True}, "is partial"),
        ({"format": 99}, "Upgrade"),
    ],
)
def test_a_manifest_that_is_not_the_one_asked_for_is_refused(hub, built, commit, changes, fault):
    hub.seed(REPO, {"manifest.json": json.dumps(manifest_of(built.one) | changes)}, tag="v1.0.0")
    assert fault in refusal(*pull("1.0.0"))
    assert not Path("dist").exists()


def test_a_path_that_leaves_the_folder_is_refused(hub, built, commit):
    manifest = (built.one / "manifest.json").read_text().replace(SHARD, "../outside.parquet")
    hub.seed(REPO, {"manifest.json": manifest}, tag="v1.0.0")
    assert "not a valid manifest" in refusal(*pull("1.0.0"))
    assert hub.shards_fetched() == set()


def test_rows_of_another_version_under_a_relabelled_manifest_are_refused(hub, built, commit):
    manifest = (built.two / "manifest.json").read_text().replace('"2.0.0"', '"3.0.0"')
    hub.seed(REPO, {"manifest.json": manifest}, tag="v3.0.0")
    hayrick.load(f"{REPO}@2.0.0", "city-1k")
    with pytest.raises(HayrickError, match=r"is of tiny@2\.0\.0"):
        hayrick.load(f"{REPO}@3.0.0", "city-1k")
    assert "does not verify" in refusal(*pull("3.0.0"))


@pytest.mark.parametrize("content", [None, b"PAR1", b"PAR1" * 100_000], ids=["missing", "altered", "larger"])
def test_a_bad_shard_on_the_hub_is_named_and_leaves_no_folder(hub, built, content):
    hub.seed(REPO, files_of(built.one))
    hub.seed(REPO, {SHARD: content}, tag="v1.0.0")
    assert SHARD in refusal(*pull("1.0.0"))
    assert not PULLED.exists()


@pytest.mark.parametrize("fault", [*FAULTS, "cut"])
def test_a_pull_survives_faults(hub, built, commit, fault):
    hub.faults = {"refs": [fault], "info": [fault], "resolve": [fault, *[None] * 7, fault, fault]}
    run(*pull("1.0.0"))
    assert is_whole(files_of(PULLED), built.one)
    assert not any(hub.faults.values())


@pytest.mark.parametrize(
    ("spec", "fault"),
    [
        ("org/tiny@main", "names no version"),
        ("org/tiny@1.0", "names no version"),
        ("org/tiny", "ORG/NAME@VERSION"),
        ("org/tiny@1.0.0+abc", "at least the first 12"),
        ("org/absent@1.0.0", "shows no dataset org/absent"),
        ("org/plain@1.0.0", "is not a Hayrick dataset"),
        ("../org/tiny@1.0.0", "does not exist"),
    ],
)
def test_a_wrong_address_is_explained(hub, spec, fault):
    hub.seed("org/plain", {"README.md": "Hello"}, tag="v1.0.0")
    assert fault in refusal("cite", spec)
