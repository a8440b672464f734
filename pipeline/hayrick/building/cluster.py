"""Writing shards on a Dask cluster, whose workers share the output folder with the build and nothing else."""

import logging
import os
import pickle
import shutil
import threading
import time
import uuid
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any

from hayrick.building.jobs import Job, source_hash, write_shard
from hayrick.errors import HayrickError, ServerError
from hayrick.text.index import IndexSource
from hayrick.text.tokenizer import TokenizerSource

_SILENT_SECONDS = 60  # Once connected: a busy scheduler may pause for a while.
_NO_WORKER_SECONDS = 120
_POLL_SECONDS = 0.05
_JOBS_PER_THREAD = 4
_RESUME = "Finished shards are kept for the next build."

# A Dask worker runs jobs in threads. They would only take turns, and hold several shards in memory.
_ONE_JOB_AT_A_TIME = threading.Lock()


@contextmanager
def connect(address: str | None) -> Iterator["Cluster | None"]:
    if address is None:
        yield None
        return
    if not address.strip():
        raise HayrickError("The scheduler's address is empty. It looks like tcp://HOST:8786.")
    try:
        import_module("distributed")
    except ImportError:
        raise HayrickError("A Dask scheduler needs a library: pip install 'distributed>=2025.1'") from None
    from hayrick.building.dask_client import open_client

    with open_client(address, _SILENT_SECONDS) as client:
        yield Cluster(client)


class Cluster:
    def __init__(self, client: Any) -> None:
        self._client = client

    def write(self, jobs: Sequence[Job], scratch: Path) -> Iterator[tuple[Job, Path]]:
        """Each job with what `write_shard` returned, in the order in which they finish."""
        shared = _SharedInputs(scratch)
        sources = {module: source_hash(module) for module in {job.variant_module for job in jobs}}
        waiting = deque(jobs)
        running = dict[Any, Job]()
        with _dask_errors():
            self._check_workers(sources, shared.folder)
        while waiting or running:
            with _dask_errors():
                room = self._threads() * _JOBS_PER_THREAD - len(running)
            for job in [waiting.popleft() for _ in range(min(room, len(waiting)))]:
                # As bytes, so that a worker is checked before it reads classes that it may not have.
                packed = pickle.dumps(shared.moved(job))
                with _dask_errors():
                    running[self._client.submit(_run, packed, sources, shared.folder, pure=False)] = job
            time.sleep(_POLL_SECONDS)
            for future in [future for future in running if future.done()]:
                with _dask_errors():
                    outcome = self._client.ask(self._client.gather, future)
                if isinstance(outcome, Exception):
                    raise outcome
                yield running.pop(future), outcome

    def _check_workers(self, sources: Mapping[str, str], folder: Path) -> None:
        self._threads()
        faults = self._client.ask(self._client.run, _fault, sources, folder, on_error="return")
        for worker, fault in faults.items():
            if isinstance(fault, str):
                raise ServerError(f"The Dask worker {worker} {fault}")
            if fault and not isinstance(fault, OSError):  # Dask itself deals with a worker that just died.
                raise ServerError(
                    f"The Dask worker {worker} cannot run this Hayrick ({fault!r}). "
                    "Install the same one there."
                )

    def _threads(self) -> int:
        """Waits a while for a worker: a cluster may be starting, or replacing its last one."""
        if threads := self._client.threads():
            return int(threads)
        logging.getLogger("hayrick").warning("Waiting for a Dask worker.")
        deadline = time.monotonic() + _NO_WORKER_SECONDS
        while not (threads := self._client.threads()):
            if time.monotonic() > deadline:
                raise ServerError(f"The Dask cluster has had no worker for {_NO_WORKER_SECONDS} s. {_RESUME}")
            time.sleep(_POLL_SECONDS)
        return int(threads)


class _SharedInputs:
    """Copies of the tokenizers and indexes, where workers can read them."""

    def __init__(self, scratch: Path) -> None:
        # A new name each time: workers outlive builds, and remember by path the files that they have mapped.
        self.folder = scratch / uuid.uuid4().hex
        self.folder.mkdir()

    def moved(self, job: Job) -> Job:
        sources = tuple(map(self._tokenizer, job.spec.sources))
        index = job.spec.index
        return replace(job, spec=replace(job.spec, sources=sources, index=index and self._index(index)))

    def _tokenizer(self, source: TokenizerSource) -> TokenizerSource:
        copy = self.folder / f"{source.sha256}.json"
        if not copy.exists():
            shutil.copyfile(source.path, copy)
        return replace(source, path=str(copy))

    def _index(self, index: IndexSource) -> IndexSource:
        copy = self.folder / Path(index.folder).name
        if not copy.exists():
            shutil.copytree(index.folder, copy, ignore=shutil.ignore_patterns(".*"))
        return replace(index, folder=str(copy))


@contextmanager
def _dask_errors() -> Iterator[None]:
    from distributed import KilledWorker

    try:
        yield
    except HayrickError:
        raise
    except KilledWorker as error:
        raise ServerError(
            f"Several Dask workers died on one shard, perhaps for lack of memory. {_RESUME}"
        ) from error
    except Exception as error:  # A lost scheduler shows as any of half a dozen classes.
        reason = str(error).strip().partition("\n")[0]
        raise ServerError(f"The Dask cluster failed ({type(error).__name__}: {reason}). {_RESUME}") from error


def _fault(sources: Mapping[str, str], folder: Path) -> str | None:
    """Why this worker must not take part, if it must not."""
    for module, expected in sources.items():
        try:
            import_module(module)
        except ImportError:
            return f"lacks {module}. Install it there."
        if source_hash(module) != expected:
            return f"has another version of Hayrick or of {module}. Install the same one, and restart it."
    if not os.access(folder, os.R_OK | os.W_OK):
        return f"cannot see or write {folder.parent}. Share OUT with every worker, under the same path."
    return None


def _run(packed: bytes, sources: Mapping[str, str], folder: Path) -> Path | Exception:
    """Expected errors are returned, to tell them from the cluster's own."""
    with _ONE_JOB_AT_A_TIME:
        if fault := _fault(sources, folder):  # It may have joined after the build began.
            return ServerError(f"A Dask worker {fault}")
        try:
            return write_shard(pickle.loads(packed), folder)
        except (HayrickError, OSError) as error:
            return error
