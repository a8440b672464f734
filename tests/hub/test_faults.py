"""Publishing through a Hub that fails, and beside another publisher."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import pytest

from hayrick.dataset import Dataset
from hayrick.errors import HayrickError
from hayrick.hub import uploads
from hayrick.hub.parcel import Parcel
from hayrick.hub.release import publish_release
from hayrick.text.hub_retrying import TRIES
from hub_standin import FAULTS, StandIn
from hub_standin.commands import REPO, files_of, is_whole, publish, pull
from tiny_project import invoke, refusal, run

KINDS = {
    *("whoami", "info", "create", "auth_check", "refs", "tree", "validate", "preupload"),
    *("lfs_batch", "lfs_put", "lfs_verify", "commit", "tag", "resolve", "branch"),
}


def send(hub, folder):
    return publish_release([Parcel(Dataset.open(folder), REPO)], private=False, endpoint=hub.url)


@pytest.fixture
def small_commits(monkeypatch):
    monkeypatch.setattr(uploads, "INLINE_BYTES", 20_000)


@pytest.mark.slow
def test_every_fault_at_every_kind_of_request_is_survived(hub, built):
    folder = built.freeze(lengths=[512], samples=1, tasks={"city": {"variant": "arize"}})

    def attempt(standin, kind, fault):
        if kind == "branch":
            standin.seed(REPO, files_of(built.two), tag="v2.0.0")
        standin.faults[kind] = [fault]
        send(standin, folder)
        assert standin.faults[kind] == [], (kind, fault)
        assert is_whole(standin.repos[REPO].files("v1.0.0"), folder), (kind, fault)
        assert len(standin.repos[REPO].commits) == (3 if kind == "branch" else 2), (kind, fault)
        return {call.kind for call in standin.calls}

    send(hub, folder)
    # Side by side, as the client sleeps for a second before each retry of its own.
    with ExitStack() as stack, ThreadPoolExecutor(20) as pool:
        cases = [(stack.enter_context(StandIn()), kind, fault) for kind in KINDS for fault in FAULTS]
        assert set().union(*pool.map(lambda case: attempt(*case), cases)) == KINDS


@pytest.mark.parametrize("kind", sorted(KINDS - {"branch"}))
def test_a_run_that_stops_at_any_request_is_finished_by_the_next(hub, built, kind):
    hub.faults[kind] = ["400"] * 50
    assert "Error: " in refusal(*publish(built.two))
    tags = hub.repos[REPO].tags if hub.repos else {}
    assert all(is_whole(hub.repos[REPO].files(tag), built.two) for tag in tags)
    hub.faults.clear()
    run(*publish(built.two))
    assert is_whole(hub.repos[REPO].files("v2.0.0"), built.two)
    assert len(hub.repos[REPO].commits) == 2


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("kind", ["commit", "tag"])
def test_an_outage_that_outlasts_the_retries(hub, built, kind, fault):
    run(*publish(built.one))
    hub.faults[kind] = [fault] * TRIES
    invoke(*publish(built.two))
    repo = hub.repos[REPO]
    assert "v2.0.0" not in repo.tags or is_whole(repo.files("v2.0.0"), built.two)
    hub.faults.clear()
    run(*publish(built.two))
    assert is_whole(repo.files("v2.0.0"), built.two)
    assert len(repo.commits) == 3


def test_retry_after_is_respected(hub, built):
    times = []
    hub.faults["tag"], hub.retry_after = ["429"], "1"
    hub.before = lambda call: call.kind == "tag" and times.append(time.monotonic())
    run(*publish(built.one))
    assert times[1] - times[0] >= 1
    for hub.retry_after in ("3600", "Fri, 01 Jan 2100 00:00:00 GMT"):
        hub.faults["whoami"] = ["429"]
        assert "Run it again in " in refusal(*publish(built.one))


def test_a_commit_that_hangs_is_tried_again(hub, built, monkeypatch):
    monkeypatch.setenv("HAYRICK_HUB_TIMEOUT", "1")
    hub.faults["commit"] = ["hang"]
    run(*publish(built.one))
    assert hub.count("commit") >= 2
    assert is_whole(hub.repos[REPO].files("v1.0.0"), built.one)


def race(hub, kind, folders):
    """Both publishers reach their first request of this kind before either is answered."""
    gate, arrived = threading.Barrier(2, timeout=20), []

    def hold(call):
        if call.kind == kind and len(arrived) < 2:
            arrived.append(call)
            gate.wait()

    def attempt(folder):
        with suppress(HayrickError):
            send(hub, folder)
            return folder

    hub.before = hold
    with ThreadPoolExecutor(2) as pool:
        return [folder for folder in pool.map(attempt, folders) if folder]


@pytest.mark.parametrize("split", [False, True])
@pytest.mark.parametrize("kind", ["create", "commit"])
def test_of_two_racing_rivals_exactly_one_wins(hub, built, request, kind, split):
    if split:
        request.getfixturevalue("small_commits")
    (winner,) = race(hub, kind, [built.one, built.rival])
    assert is_whole(hub.repos[REPO].files("v1.0.0"), winner)
    assert hub.repos[REPO].tags == {"v1.0.0": hub.repos[REPO].branches["main"]}


@pytest.mark.usefixtures("small_commits")
def test_two_racing_versions_both_land_with_the_newer_on_main(hub, built):
    assert len(race(hub, "commit", [built.one, built.two])) == 2
    repo = hub.repos[REPO]
    assert is_whole(repo.files("v1.0.0"), built.one)
    assert is_whole(repo.files("v2.0.0"), built.two)
    assert is_whole(repo.files("main"), built.two)


def test_a_rival_does_not_overwrite_a_version_that_awaits_its_tag(hub, built):
    hub.faults["tag"] = ["400"]
    refusal(*publish(built.one))
    assert "not yet tagged" in refusal(*publish(built.rival))
    assert is_whole(hub.repos[REPO].files(), built.one)


@pytest.mark.usefixtures("small_commits")
@pytest.mark.parametrize("then", ["one", "two"])
def test_an_upload_in_parts_never_looks_whole_before_it_is(hub, built, then):
    run(*publish(built.freeze(version="0.9.0")))
    hub.faults["commit"] = [None, "400"]
    refusal(*publish(built.one))
    repo = hub.repos[REPO]
    assert "manifest.json" not in repo.files()
    assert b"unfinished" in repo.files()["README.md"]
    assert "has no version 1.0.0" in refusal(*pull("1.0.0"))
    folder = getattr(built, then)
    run(*publish(folder))
    assert is_whole(repo.files(), folder)
    assert repo.tags[f"v{folder.name}"] == repo.branches["main"]
