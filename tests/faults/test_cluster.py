import json
import os
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

import dask.config
import pytest
from distributed import LocalCluster

import hayrick
from faults.processes import BUILD, FOLDER, finished_shards, python, rebuild, wait_for, whole_digest
from hayrick import HayrickError
from hayrick.building import cluster
from tiny_project import build, manifest_of, refusal, run, write_recipe

MANY = {"lengths": list(range(500, 508))}


def local_scheduler():
    return LocalCluster(
        n_workers=0,
        host="127.0.0.1",
        protocol="tcp://",
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
    )


@contextmanager
def worker(scheduler, home, **variables):
    """With two threads, empty caches, no Hub and a working folder of its own."""
    home.mkdir(exist_ok=True)
    caches = {"HAYRICK_CACHE": str(home / "cache"), "HF_HOME": str(home / "hf"), "HF_HUB_OFFLINE": "1"}
    known = scheduler.scheduler.workers
    before = set(known)
    with python(
        *("-m", "distributed.cli.dask_worker", scheduler.scheduler_address, "--no-nanny", "--nthreads", 2),
        *("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"),
        *("--local-directory", home),
        cwd=home,
        env=os.environ | caches | variables,
        stderr=subprocess.DEVNULL,
    ) as process:
        (address,) = wait_for(lambda: set(known) - before)
        yield process, known[address]
    wait_for(lambda: address not in known)


@pytest.fixture(scope="module")
def scheduler(tmp_path_factory):
    with local_scheduler() as started, worker(started, tmp_path_factory.mktemp("worker")):
        yield started


def test_the_command_builds_the_same_dataset(scheduler, tmp_path, monkeypatch):
    write_recipe(tmp_path)
    monkeypatch.chdir(tmp_path)
    before = scheduler.scheduler.n_tasks
    run("build", "tiny.yaml", "--scheduler", scheduler.scheduler_address)
    assert scheduler.scheduler.n_tasks - before == 4
    assert manifest_of(tmp_path / FOLDER) == manifest_of(build(tmp_path / "local"))


def test_a_worker_is_killed_midway_and_only_the_output_is_shared(scheduler, tmp_path, monkeypatch):
    build(tmp_path / "local", **MANY)
    monkeypatch.setenv("HAYRICK_CACHE", str(tmp_path / "cache"))
    write_recipe(tmp_path, **MANY)
    with (
        worker(scheduler, tmp_path / "doomed") as (process, state),
        cluster.connect(scheduler.scheduler_address) as connected,
    ):

        def progress(done, total):
            if done and process.poll() is None and state.processing:
                process.kill()
                process.wait()
                (tmp_path / "words.json").unlink()
                shutil.rmtree(tmp_path / "cache")

        rebuild(tmp_path, cluster=connected, progress=progress)
        assert process.poll() is not None
    assert whole_digest(tmp_path) == whole_digest(tmp_path / "local")


def test_a_rows_fault_reaches_the_user(scheduler, tmp_path):
    recipe = write_recipe(tmp_path, lengths=["6k"])
    with pytest.raises(HayrickError, match=r"^Cannot make row city-6k/0"):
        hayrick.build(recipe, tmp_path / "dist", workers=1, scheduler=scheduler.scheduler_address)


@pytest.mark.skipif(sys.platform != "linux", reason="needs a path that differs between processes")
def test_a_worker_that_cannot_see_the_folder_is_refused(scheduler, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    words = ["--out", "/proc/self/cwd/dist", "--scheduler", scheduler.scheduler_address]
    assert "Share OUT with every worker" in refusal("build", write_recipe(tmp_path), *words)


def test_a_worker_with_other_code_is_refused(scheduler, tmp_path):
    package = shutil.copytree(Path(hayrick.__file__).parent, tmp_path / "other/hayrick")
    (package / "newer.py").touch()
    words = ["--out", tmp_path / "dist", "--scheduler", scheduler.scheduler_address]
    with worker(scheduler, tmp_path / "other", PYTHONPATH=str(package.parent)) as (_, state):
        assert f"{state.address} has another version" in refusal("build", write_recipe(tmp_path), *words)
    assert not finished_shards(tmp_path)


def test_a_cluster_without_workers_or_scheduler_ends_the_build(tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "_NO_WORKER_SECONDS", 0)
    monkeypatch.setitem(dask.config.get("distributed.comm.timeouts"), "connect", 2)
    write_recipe(tmp_path)
    with ExitStack() as stack:
        empty = stack.enter_context(local_scheduler())
        connected = stack.enter_context(cluster.connect(empty.scheduler_address))
        with pytest.raises(HayrickError, match="has had no worker"):
            rebuild(tmp_path, cluster=connected)
        empty.close()
        with pytest.raises(HayrickError, match="The Dask cluster failed"):
            rebuild(tmp_path, cluster=connected)


def test_a_scheduler_that_cannot_be_used(tmp_path, monkeypatch):
    monkeypatch.setitem(dask.config.get("distributed.comm.timeouts"), "connect", 0.1)
    words = ["build", write_recipe(tmp_path), "--out", tmp_path / "dist", "--scheduler"]
    assert "is empty" in refusal(*words, "")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        assert "Cannot reach" in refusal(*words, address)
        assert "Cannot reach" in refusal(*words, f"pigeon://{address}")
        monkeypatch.setitem(sys.modules, "distributed", None)
        assert "pip install 'distributed>=" in refusal(*words, address)


def test_a_port_that_accepts_and_never_answers_is_given_up(tmp_path, monkeypatch):
    monkeypatch.setenv("DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT", "1s")
    write_recipe(tmp_path)
    with socket.create_server(("127.0.0.1", 0)) as mute:
        address = f"127.0.0.1:{mute.getsockname()[1]}"
        with python(*BUILD, "--workers", 1, "--scheduler", address, cwd=tmp_path) as process:
            (said,) = process.communicate(timeout=60)[1].splitlines()
    assert "Cannot reach" in said and "no answer in 1 s" in said


@pytest.mark.slow
@pytest.mark.parametrize("fault", ["SIGKILL", "SIGTERM", "SIGSTOP"])
def test_a_scheduler_lost_midway_gives_one_error_and_nothing_else(tmp_path, fault):
    write_recipe(tmp_path)
    impatient = "import hayrick.building.cluster as c, hayrick.cli; c._SILENT_SECONDS = 3; hayrick.cli.main()"
    record = tmp_path / "scheduler.json"
    with python(
        *("-m", "distributed.cli.dask_scheduler", "--host", "127.0.0.1", "--port", 0, "--no-dashboard"),
        *("--dashboard-address", "127.0.0.1:0", "--scheduler-file", record),
        stderr=subprocess.DEVNULL,
    ) as doomed:
        wait_for(lambda: record.exists() and record.read_text().endswith("}"))
        words = [
            "build",
            "tiny.yaml",
            "--workers",
            1,
            "--scheduler",
            json.loads(record.read_text())["address"],
        ]
        with python("-c", impatient, *words, cwd=tmp_path) as process:
            assert any("Waiting for a Dask worker" in line for line in process.stderr)
            doomed.send_signal(getattr(signal, fault))
            (said,) = process.communicate(timeout=60)[1].splitlines()
    assert said.startswith("Error: The Dask cluster failed")
