import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from hayrick.dataset.manifest import InputRecord
from hayrick.errors import HayrickError
from hayrick.hub.licenses import check_licenses
from hub_standin import READ_TOKEN
from hub_standin.commands import REPO, files_of, is_whole, publish, pull
from support import made_up_prose
from tiny_project import build, invoke, manifest_of, refusal, run, write_recipe

SHARD = "data/city-1k/test-00000.parquet"
LOOPBACK_ONLY = """
import os, runpy, sys

def guard(event, arguments):
    if event == "socket.getaddrinfo" and arguments[0] != "127.0.0.1":
        print("A look-up of", arguments[0], file=sys.stderr, flush=True)
        os._exit(1)

sys.addaudithook(guard)
runpy.run_path(sys.argv[1])["main"]("org")
"""


def test_each_tag_gives_its_own_rows_to_load_dataset_and_only_one_config_is_fetched(hub):
    here = Path(__file__).parent
    # Xet is left on, as it is for a user; the stand-in has no route for it.
    environment = os.environ | {"PYTHONPATH": str(here.parent), "HF_HUB_DISABLE_XET": "0"}
    command = [sys.executable, "-c", LOOPBACK_ONLY, here / "round_trip.py"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("give the rows that were built") == 2
    assert hub.shards_fetched() == {SHARD, "jsonl/city-1k/test-00000.jsonl"}


def test_a_version_is_one_commit_and_then_a_tag(hub, copy):
    (copy / "notes.txt").write_text("mine")
    before = files_of(copy)
    said = run(*publish(copy))
    repo = hub.repos[REPO]
    files = repo.files("v1.0.0")
    assert is_whole(files, copy)
    assert [call.kind for call in hub.calls if call.kind in ("commit", "tag")] == ["commit", "tag"]
    assert "notes.txt" not in files
    assert files_of(copy) == before
    assert all(REPO.encode() in files[name] for name in ("README.md", "CITATION.cff", "croissant.json"))
    assert f"commit {repo.branches['main']}" in said
    assert f'load_dataset("{REPO}", "city-512", split="test", revision="v1.0.0")' in said
    assert said.endswith(run("cite", f"{REPO}@1.0.0"))


def test_the_same_rows_are_a_no_op_and_other_rows_are_refused(hub, built):
    first = json.loads(run(*publish(built.one, "--json")))
    assert json.loads(run(*publish(built.one, "--json"))) == first | {"state": "unchanged"}
    assert "published already, with other rows" in refusal(*publish(built.rival))
    assert (hub.count("commit"), hub.count("tag")) == (1, 1)


def test_a_new_version_removes_our_stale_files_and_keeps_the_owners(hub, built):
    run(*publish(built.one))
    theirs = {"paper.pdf": b"%PDF", "data/notes.txt": b"x", "LICENSE": b"All of it"}
    hub.seed(REPO, theirs)
    run(*publish(built.two))
    repo = hub.repos[REPO]
    assert is_whole(repo.files(), built.two)
    assert is_whole(repo.files("v1.0.0"), built.one)
    assert theirs.items() <= repo.files().items()


def test_a_licence_file_of_ours_goes_when_it_is_stale(hub, built):
    run(*publish(built.freeze(license="Our own terms")))
    assert "LICENSE" in hub.repos[REPO].files()
    run(*publish(built.two))
    assert "LICENSE" not in hub.repos[REPO].files()


def test_an_older_version_does_not_roll_main_back(hub, built):
    run(*publish(built.two))
    repo = hub.repos[REPO]
    head = repo.branches["main"]
    assert "on the branch release-1.0.0" in run(*publish(built.one))
    assert repo.branches["main"] == head
    assert is_whole(repo.files("v1.0.0"), built.one)


def test_a_dry_run_changes_nothing(hub, built):
    assert "to main of the private repo org/tiny" in run(*publish(built.one, "--dry-run"))
    assert hub.repos == {}
    run(*publish(built.one))
    hub.calls.clear()
    assert "delete 4 stale files, and tag v2.0.0" in run(*publish(built.two, "--dry-run"))
    assert "other rows" in refusal(*publish(built.rival, "--dry-run"))
    assert {call.method for call in hub.calls} <= {"GET", "HEAD"}


@pytest.mark.parametrize(("harm", "fault"), [(Path.unlink, "is missing"), (Path.touch, "has been altered")])
def test_a_missing_or_altered_shard_is_named(hub, copy, harm, fault):
    (copy / SHARD).write_bytes(b"PAR1")
    harm(copy / SHARD)
    assert f"{SHARD} {fault}" in refusal(*publish(copy))
    assert f"{SHARD} {fault}" in refusal("verify", copy)
    assert hub.calls == []


def test_only_a_whole_frozen_dataset_is_published(hub, built, tmp_path):
    assert "hayrick freeze RECIPE" in refusal(*publish(build(tmp_path / "loose")))
    run("build", write_recipe(tmp_path / "part"), "--only", "city-*")
    assert "Build it without --only" in refusal(*publish("dist/tiny/1.0.0"))
    assert "Write ORG/NAME" in refusal(*publish(built.one, repo="tiny"))
    assert "--repo ORG/NAME" in refusal("publish", built.one)
    assert hub.calls == []
    run(*publish(built.one))
    run(*pull("1.0.0", "--only", "city-*", "--out", "pulled"))
    assert "Pull it without --only" in refusal(*publish("pulled/tiny/1.0.0", repo="org/mirror"))


def test_an_undeclared_licence_needs_the_flag(hub, built):
    folder = built.freeze(haystack={"path": "prose.txt"})
    assert "prose.txt has no declared licence" in refusal(*publish(folder))
    assert hub.calls == []
    assert run(*publish(folder, "--allow-undeclared-license")).startswith("Published")


@pytest.mark.parametrize(
    ("license", "allowed", "fault"),
    [
        *((name, True, "does not let") for name in ("All Rights Reserved", "proprietary", "CC-BY-NC-ND-4.0")),
        *((name, False, "does not know") for name in ("other", "unknown", "mit-but-ask-first")),
    ],
)
def test_closed_and_unknown_licences(license, allowed, fault):
    record = InputRecord(role="haystack", name="a.txt", sha256="0" * 64, license=license)
    with pytest.raises(HayrickError, match=fault):
        check_licenses([record], allowed)


@pytest.mark.parametrize("exists", [False, True])
@pytest.mark.parametrize("flags", [(), ("--dry-run",)])
def test_the_token_must_be_able_to_write(hub, built, monkeypatch, exists, flags):
    if exists:
        hub.seed(REPO, {})
    assert "may not write to others/tiny" in refusal(*publish(built.one, *flags, repo="others/tiny"))
    monkeypatch.setenv("HF_TOKEN", READ_TOKEN)
    assert "may not write to org/tiny" in refusal(*publish(built.one, *flags))
    assert {call.method for call in hub.calls} <= {"GET", "HEAD"}


def test_a_token_is_not_printed_even_if_the_hub_repeats_it(hub, built, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_mistyped")
    said = refusal(*publish(built.one))
    assert "401" in said
    assert "hf auth login" in said
    assert "hf_mistyped" not in said


def test_without_a_token_it_says_how_to_log_in(hub, built):
    command = [sys.executable, "-m", "hayrick", *map(str, publish(built.one))]
    done = subprocess.run(command, env=os.environ | {"HF_TOKEN": ""}, capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stderr.endswith("run `hf auth login`, or set HF_TOKEN.\n")


@pytest.mark.parametrize(("private", "flag"), [(False, "--private"), (True, "--public")])
def test_visibility_must_be_as_asked(hub, built, private, flag):
    hub.seed(REPO, {}, private=private)
    assert f"is {'private' if private else 'public'}" in refusal(*publish(built.one, flag))
    assert hub.count("preupload") == 0
    hub.default_visibility = "private" if private else "public"
    run(*publish(built.one, flag, repo="org/new"))
    assert hub.repos["org/new"].private is not private


def test_own_text_is_private_until_its_owner_says_otherwise(hub, built):
    assert "The repo is private" in run(*publish(built.one, repo="org/new"))
    assert hub.repos["org/new"].private
    hub.seed(REPO, {})
    assert "your own text, from prose.txt. Say --public" in refusal(*publish(built.one))
    assert len(hub.repos[REPO].commits) == 2
    run(*publish(built.one, "--public"))
    run(*publish(built.two))  # The same text, which is public now.


def test_a_private_source_on_the_hub_is_own_text_and_others_follow_the_default(hub, built):
    for source, private in {"org/open": False, "org/closed": True}.items():
        hub.seed(source, {"a.txt": made_up_prose(150)}, private=private)
        folder = built.freeze(haystack={"hub": source, "license": "mit"}, lengths=[512], samples=1)
        for hub.default_visibility in ("public", "private"):
            repo = f"{source}-{hub.default_visibility}"
            run(*publish(folder, repo=repo))
            assert hub.repos[repo].private == (private or hub.default_visibility == "private")


@pytest.mark.parametrize("name", ["recipe.yaml", "CITATION.cff", "README.md", "score.py", SHARD])
def test_the_owners_files_are_not_replaced(hub, built, name):
    head = hub.seed(REPO, {name: "Mine"}, private=True)
    assert f"has its own {name}" in refusal(*publish(built.one))
    assert hub.repos[REPO].branches == {"main": head}


def test_nor_are_the_owners_edits_to_ours(hub, built):
    hub.seed(REPO, {"README.md": "---\nlicense: mit\n---\n"}, private=True)
    run(*publish(built.one))
    hub.seed(REPO, {"README.md": "Edited"})
    assert "has its own README.md" in refusal(*publish(built.two))
    hub.seed(REPO, {"README.md": None})
    run(*publish(built.two))


def test_a_repo_of_another_dataset_is_refused(hub, built):
    other = manifest_of(built.one) | {"name": "other"}
    hub.seed(REPO, {"manifest.json": json.dumps(other)})
    assert "holds the dataset other" in refusal(*publish(built.two))
    hub.seed(REPO, {"manifest.json": "{}"})
    assert "is not a valid manifest" in refusal(*publish(built.two))
    assert hub.count("commit") == 0


def test_refs_made_by_hand_are_left_alone(hub, built):
    hub.seed(REPO, {}, branch="v1.0.0")
    assert "a branch called v1.0.0" in refusal(*publish(built.one))
    hub.seed(REPO, {}, tag="v1.0.0")
    assert "does not hold this version" in refusal(*publish(built.one))
    hub.seed(REPO, files_of(built.one) | {SHARD: b"PAR1"}, tag="v1.0.0")
    assert f"{SHARD} is missing or altered" in refusal(*publish(built.one))
    assert hub.count("commit") == 0


def test_no_tag_is_made_unless_the_remote_files_are_right(hub, built):
    hub.seed(REPO, {".gitignore": "*.jsonl"}, private=True)
    result = invoke(*publish(built.one))
    assert "is not as it was sent" in result.stderr
    assert (result.exit_code, hub.repos[REPO].tags) == (1, {})


def commit_sizes(hub):
    """The files that each commit asked to add or delete."""
    return [len(call.body.splitlines()) - 1 for call in hub.calls if call.kind == "commit"]


def test_no_commit_adds_or_deletes_more_than_100_files(hub, built):
    folder = built.freeze(samples=1, lengths=list(range(500, 530)))
    run(*publish(folder))
    assert len(hub.repos[REPO].files()) > 120
    assert is_whole(hub.repos[REPO].files("v1.0.0"), folder)
    assert hub.count("commit") == 2
    # Over 100 files must go, and the run that starts on them dies.
    hub.faults["commit"] = [None, "403"]
    assert "403" in refusal(*publish(built.two))
    assert "manifest.json" not in hub.repos[REPO].files()
    run(*publish(built.two))
    assert is_whole(hub.repos[REPO].files("v2.0.0"), built.two)
    assert not [path for path in hub.repos[REPO].files() if "pending" in path]
    assert max(commit_sizes(hub)) == 100


def test_a_smaller_commit_follows_a_timeout(hub, built):
    hub.faults["commit"] = ["504", "504"]
    run(*publish(built.one))
    assert commit_sizes(hub)[:3] == [16, 8, 4]
    assert is_whole(hub.repos[REPO].files("v1.0.0"), built.one)


def test_a_file_that_would_override_the_card_is_refused(hub, built):
    hub.seed(REPO, {".huggingface.yaml": "configs: []"})
    assert "would override the card" in refusal(*publish(built.one))
    assert hub.count("commit") == 0
