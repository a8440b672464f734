"""Real processes for the fault tests, and what must hold after each fault."""

import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import psutil

from hayrick.building import build_dataset
from hayrick.files import hash_file
from hayrick.recipe import load_recipe
from tiny_project import manifest_of

FOLDER, WORK = "dist/tiny/1.0.0", "dist/tiny/.1.0.0.build"
BUILD = ("-m", "hayrick", "build", "tiny.yaml")


@contextmanager
def python(*words, **options):
    """In a session of its own, so that a signal to its group reaches nothing else."""
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options
    # A shell starts background jobs, the tests perhaps among them, with SIGINT ignored.
    options["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen([sys.executable, *map(str, words)], start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_for(condition):
    deadline = time.monotonic() + 120  # Only so that a broken test ends.
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return result


def workers_of(process):
    with suppress(psutil.NoSuchProcess):
        children = psutil.Process(process.pid).children()
        return [child for child in children if any("LokyProcess" in word for word in child.cmdline())]
    return []


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def rebuild(home, **options):
    return build_dataset(load_recipe(str(home / "tiny.yaml")), home / "dist", **options)


def whole_digest(home):
    """The digest of the output, which must be whole, or None if there is no output."""
    folder = home / FOLDER
    if not folder.exists():
        return None
    manifest = manifest_of(folder)
    listed = {f["path"]: f["sha256"] for config in manifest["configs"].values() for f in config["files"]}
    assert {p.relative_to(folder).as_posix(): hash_file(p) for p in folder.glob("*/*/*")} == listed
    assert manifest["digest"][:12] in (folder / "README.md").read_text(encoding="utf-8")
    return manifest["digest"]


def finished_shards(home):
    return len(list((home / WORK).glob("receipts/*")))
