"""Several datasets in one release, patch versions, corrections, and the datasets of earlier releases."""

import json
import os
import re
import shlex
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

import hayrick
from hayrick.hub import corrections
from hub_standin.commands import REPO, files_of, is_whole, publish, pull, shards
from tiny_project import invoke, jsonl_rows, manifest_of, refusal, run, write_recipe

ROOT = Path(__file__).parents[2]
WHEEL = "hayrick-9.9-py3-none-any.whl"
SMALL = {"lengths": [512], "samples": 1}


def freeze(home, **changes):
    recipe = write_recipe(home, **SMALL | changes)
    run("freeze", recipe, "--out", home / "dist")
    return home / "dist" / changes.get("name", "tiny") / changes.get("version", "1.0.0")


@pytest.fixture(scope="module")
def pair(tmp_path_factory):
    return [freeze(tmp_path_factory.mktemp(name), name=name, year=2026) for name in ("a", "b")]


def release(folders, wheel=b"PK"):
    Path(WHEEL).write_bytes(wheel)
    return ("publish", *folders, "--org", "org", "--index", "all", "--attach", WHEEL, "--workers", 1)


def text_of(hub, repo, name="README.md", revision="main"):
    return hub.repos[repo].files(revision)[name].decode()


def install_line(card):
    return shlex.split(re.search("^pip install .*", card, re.MULTILINE)[0])


def wheel_of(hub, card):
    commit, name = install_line(card)[2].split("/")[-2:]
    return hub.repos["org/all"].files(commit)[name]


def assert_released(hub, pair):
    listing = json.loads(text_of(hub, "org/all", "index.json", "v1"))["datasets"]
    for folder, other in (pair, pair[::-1]):
        repo = f"org/{folder.parent.name}"
        assert is_whole(hub.repos[repo].files("v1.0.0"), folder)
        assert listing[repo]["digest"] == manifest_of(folder)["digest"]
        card = text_of(hub, repo)
        assert f"datasets/org/{other.parent.name})" in card and "datasets/org/all)" in card
        assert wheel_of(hub, card) == b"PK"
    [collection] = hub.collections.values()
    assert [item["id"] for item in collection["items"]] == ["org/all", "org/a", "org/b"]
    assert list(hub.repos["org/all"].tags) == ["v1"]


def test_a_release_is_linked_cited_once_and_not_made_twice(hub, pair):
    assert "would list them in org/all" in run(*release(pair), "--dry-run")
    assert hub.repos == {}
    said = run(*release(pair), "--public")
    assert_released(hub, pair)
    assert not any(each.private for each in hub.repos.values())
    card = text_of(hub, "org/all")
    assert card.count("@misc") == 1 and said[said.index("@misc") :] in card
    assert "author = {{org}}" in card and "author = {{org}}" in run("cite", "org/a@1.0.0")
    hub.calls.clear()
    again = json.loads(run(*release(pair), "--json"))
    assert ([each["state"] for each in again["datasets"]], again["tag"]) == (["unchanged"] * 2, "v1")
    assert hub.count("commit") == hub.count("tag") == hub.count("add_item") == 0
    run("pull", "org/a@1.0.0", "--workers", 1)
    run("verify", "dist/a/1.0.0")


@pytest.mark.slow
def test_the_next_release_keeps_the_others_and_their_wheel(hub, pair, tmp_path):
    run(*release(pair))
    assert all(each.private for each in hub.repos.values())
    assert all(each["private"] for each in hub.collections.values())
    run(*release([freeze(tmp_path / "a", name="a", version="2.0.0", seed=1)], b"PK2"))
    listing = json.loads(text_of(hub, "org/all", "index.json", "v2"))["datasets"]
    assert {repo: each["version"] for repo, each in listing.items()} == {"org/a": "2.0.0", "org/b": "1.0.0"}
    assert [wheel_of(hub, text_of(hub, repo)) for repo in listing] == [b"PK2", b"PK"]


@pytest.mark.slow
def test_a_release_that_keeps_stopping_is_finished_by_running_it_again(hub, pair):
    stops = [("commit", 0), ("create", 1), ("tag", 0), ("tag", 1), ("create_collection", 0), ("add_item", 1)]
    for kind, passing in stops:
        hub.faults = {kind: [*[None] * passing, "400"]}
        assert "400" in invoke(*release(pair)).stderr
        assert not hub.repos["org/all"].tags or all(hub.repos[f"org/{name}"].tags for name in "ab")
    hub.faults = {"add_item": ["lost"], "create_collection": ["500"], "collection": ["drop"]}
    run(*release(pair))
    assert_released(hub, pair)


@pytest.mark.parametrize(
    ("repo", "name", "fault"),
    [
        ("org/b", "recipe.yaml", "has its own recipe.yaml"),
        ("org/all", "README.md", "has its own README.md"),
        ("org/all", WHEEL, f"has its own {WHEEL}"),
        ("org/all", "manifest.json", "holds a dataset"),
    ],
)
def test_nothing_is_sent_unless_all_can_be(hub, pair, repo, name, fault):
    hub.seed(repo, {name: "Mine"}, private=True)
    assert fault in refusal(*release(pair))
    assert {call.method for call in hub.calls} <= {"GET", "HEAD"}


def test_a_public_index_lists_no_private_dataset(hub, pair):
    run(*release(pair[:1]), "--public")
    assert "org/all is public, and would name and describe the private org/b" in refusal(*release(pair))
    assert "org/b" not in hub.repos


def test_flags_that_do_not_fit_are_refused(hub, pair):
    faults = {
        "would both go to org/x": ["--repo", "org/x"],
        "--index needs --org": ["--index", "all"],
        "is the repo of a dataset": ["--org", "org", "--index", "a"],
        "no such file": ["--org", "org", "--index", "all", "--attach", "gone.whl"],
    }
    for fault, flags in faults.items():
        assert fault in refusal("publish", *pair, *flags)
    assert hub.calls == []


def test_a_changed_card_is_told_to_be_a_patch_version_which_uploads_no_shard(hub, tmp_path):
    home = tmp_path / "project"
    first = freeze(home, title="Tpyo")
    run(*publish(first))
    (first / "README.md").write_text("Edited")
    assert "Put your prose in the recipe's `card`" in refusal(*publish(first))
    fault = refusal(*publish(freeze(home, title="Typo")))
    assert 'title: "Tpyo" -> "Typo"' in fault and "set `version: 1.0.1`" in fault
    repo = hub.repos[REPO]
    for version in ("1.0.1", "2.0.0", "1.0.2"):  # The last goes on a branch.
        hub.calls.clear()
        run(*publish(freeze(home, title="Typo", version=version, seed=int(version[0]) - 1)))
        if version != "2.0.0":
            assert not hub.count("lfs_put")
            assert shards(repo.files(f"v{version}")) == shards(repo.files("v1.0.0"))
            assert "# Typo" in text_of(hub, REPO, revision=f"v{version}")
    run(*pull("1.0.2"))
    run("verify", "dist/tiny/1.0.2")
    assert list(hayrick.load(f"{REPO}@1.0.2", "city-512")) == jsonl_rows(first, "city-512")
    assert "is published already" in run(*publish(home / "dist/tiny/1.0.2"))


@pytest.mark.parametrize("name", ["score.py", "answers.jsonl", "DETAILS.md"])
def test_a_pull_brings_and_checks_the_files_that_let_it_stand_alone(hub, pair, name):
    run(*publish(pair[0]))
    hub.altered[name] = bytes(len(files_of(pair[0])[name]))
    assert name in refusal(*pull("1.0.0"))
    hub.altered.clear()
    run(*pull("1.0.0", "--only", "city-*"))
    assert Path("dist/a/1.0.0", name).read_bytes() == files_of(pair[0])[name]


def test_readers_of_an_older_version_hear_of_each_correction_once(hub, tmp_path, caplog, monkeypatch):
    def notices(action):
        corrections._settled.clear()
        caplog.clear()
        action()
        return [message for message in caplog.messages if "superseded" in message]

    home = tmp_path / "project"
    old = f"{REPO}@1.0.0"
    monkeypatch.setattr(corrections, "_LONGEST_WAIT", 60)
    run(*publish(freeze(home)))
    run(*publish(freeze(home, version="1.0.1", changes="A typo.")))
    assert notices(lambda: run("cite", old)) == []
    run(*publish(freeze(home, version="2.0.0", seed=1, changes="Golds\n\x1b were wrong.")))
    run(*publish(freeze(home, version="2.0.1", seed=1, changes="Another typo.")))
    Path("replies.jsonl").write_text('{"id": "city-512/0", "response": "7"}\n')
    actions = [
        lambda: run(*pull("1.0.0")),
        lambda: run("cite", old),
        lambda: run("score", "dist/tiny/1.0.0", "replies.jsonl"),
        lambda: [hayrick.load(old, config) for config in ("city-512", "lines-512")],
    ]
    expected = f"{old} has been superseded by {REPO}@2.0.1, which has other rows.\n  2.0.0: Golds were wrong."
    assert [notices(action) for action in actions] == [[expected]] * 4
    assert notices(lambda: run("cite", f"{REPO}@2.0.0")) == []
    for fault, wait in {"500": 60, "drop": 60, "hang": 0.2}.items():
        monkeypatch.setattr(corrections, "_LONGEST_WAIT", wait)
        hub.faults["refs"] = [fault]
        assert notices(actions[-1]) == []


@pytest.mark.parametrize("earlier", ["0.1.0", "0.2.0"])
def test_an_earlier_releases_dataset_is_published_pulled_and_cited(hub, earlier):
    folder = ROOT / "tests/release" / earlier / "built/tiny/1.0.0"
    run(*publish(folder))
    assert "is published already" in run(*publish(folder))
    run(*pull("1.0.0"))
    assert files_of(folder).items() <= files_of(Path("dist/tiny/1.0.0")).items()
    cited = run("cite", f"{REPO}@1.0.0")
    assert manifest_of(folder)["digest"] in cited and hub.repos[REPO].tags["v1.0.0"] in cited


@pytest.mark.slow
def test_make_publish_survives_faults_and_its_wheel_scores_a_dataset(hub, tmp_path):
    recipes = [write_recipe(tmp_path / name, name=name, **SMALL) for name in ("a", "b")]
    for recipe in recipes:
        run("freeze", recipe)
    tools = Path(sys.executable).parent
    settings = [f"RECIPES={recipes[0]} {recipes[1]}", f"OUT={tmp_path / 'dist'}", f"WHEELS={tmp_path}"]
    settings += [f"BIN={tools}", "PUBLISH_FLAGS=--workers=1 --public", "HF_NAMESPACE=org"]
    command = ["make", "-C", ROOT, "-o", ".venv/installed", "publish", *settings]
    hub.faults = {"create": ["lost"], "commit": ["lost", "500", "drop"], "tag": ["429", None, "400"]}
    first, second = (subprocess.run(command, capture_output=True, text=True) for _ in range(2))
    assert (first.returncode, second.returncode) == (2, 0), second.stderr
    assert "%|" not in first.stderr

    # Its dependencies are this environment's. With -S, the checkout is not on the path.
    site = tmp_path / "site"
    install = [tools / "uv", *install_line(text_of(hub, "org/b")), "--no-deps", "--no-cache"]
    subprocess.run([*install, "--target", site, "--python", sys.executable], check=True)
    rows = [
        row for config in ("city-512", "lines-512") for row in jsonl_rows(tmp_path / "dist/b/1.0.0", config)
    ]
    replies = [{"id": row["id"], "response": row["answer"] if n else "No."} for n, row in enumerate(rows)]
    Path("replies.jsonl").write_text("\n".join(map(json.dumps, replies)))
    scored = subprocess.run(
        [sys.executable, "-S", "-m", "hayrick", "score", "org/b@1.0.0", "replies.jsonl", "--json"],
        env=os.environ | {"PYTHONPATH": os.pathsep.join([str(site), sysconfig.get_path("purelib")])},
        capture_output=True,
        text=True,
    )
    assert scored.returncode == 0, scored.stderr
    assert json.loads(scored.stdout)["official"] == {"512": 0.5}
