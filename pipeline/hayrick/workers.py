"""A pool of processes that looks like `map`."""

import gc
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from typing import Any

from hayrick.errors import HayrickError

Mapper = Callable[[Callable[[Any], Any], Sequence[Any]], Iterable[Any]]
"""Like `map`: the results come in order."""

_FEEDER_SECONDS = 0.2
_ONE_THREAD = {"TOKENIZERS_PARALLELISM": "false", "RAYON_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
# The tables of a long list take a few hundred MB. loky would take that for a leak, warn, and drop them.
_ROOM_TO_GROW = {"LOKY_MAX_MEMORY_LEAK_SIZE": "2e9"}


@contextmanager
def worker_pool(workers: int | None = None) -> Iterator[Mapper]:
    """A `map` over processes, by default one for each core. They start only for more than one job."""
    if workers is not None and workers < 1:
        raise HayrickError(f"The number of workers must be at least 1, not {workers}.")
    if workers == 1:
        yield map
        return
    import loky

    size = workers or loky.cpu_count()
    started: list[Any] = []

    def mapper(function: Callable[[Any], Any], jobs: Sequence[Any]) -> Iterator[Any]:
        if size == 1 or len(jobs) <= 1:
            yield from map(function, jobs)
            return
        if not started:
            # Unlike multiprocessing's, loky's workers do not run the caller's script again.
            pool = loky.ProcessPoolExecutor(
                size, initializer=_start_worker, initargs=(os.getpid(),), env=_ONE_THREAD | _ROOM_TO_GROW
            )
            started.append(pool)
        try:
            with _interrupt_held():
                futures = deque([started[0].submit(function, jobs[0])])  # Starts the workers.
            futures.extend(started[0].submit(function, job) for job in jobs[1:])
            while futures:
                yield futures.popleft().result()
        except BrokenExecutor as error:
            raise HayrickError(
                "A worker process died, perhaps for lack of memory. Run the command again, "
                "with fewer --workers; a build reuses its finished shards."
            ) from error

    try:
        yield mapper
    finally:
        for pool in started:
            _shut_down(pool)


def _shut_down(pool: Any) -> None:
    pool.shutdown(kill_workers=True)
    # That thread frees the queue's locks. If Python exits meanwhile, loky warns of a leak.
    for thread in threading.enumerate():
        if thread.name == "QueueFeederThread":
            thread.join(_FEEDER_SECONDS)


@contextmanager
def _interrupt_held() -> Iterator[None]:
    """Block Ctrl-C while workers start. They inherit that, and so print no traceback amid their imports."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    from multiprocessing import resource_tracker

    resource_tracker.ensure_running()  # Its start would lift the mask.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_worker(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent handles Ctrl-C.
    gc.set_threshold(50_000)  # As the command does. Collecting every 700 objects slows imports and rows.
    threading.Thread(target=_exit_with, args=(parent,), daemon=True).start()


def _exit_with(parent: int) -> None:
    """End this worker when its parent ends, or it would go on writing into the next build's folder."""
    while os.getppid() == parent:
        time.sleep(0.1)
    os._exit(1)
