"""A Dask client that never waits without end for its scheduler, and leaves the reporting of faults to us."""

import asyncio
import logging
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

import dask.config
from dask.utils import parse_timedelta
from distributed import Client

from hayrick.errors import ServerError

# These log a lost connection, with tracebacks, from the client's own thread.
_LOGGERS = ("distributed.client", "distributed.batched", "distributed.comm.tcp")
_PING_SECONDS = 1


class WatchfulClient(Client):  # type: ignore[misc]
    def __init__(self, address: str, connect_seconds: float, silent_seconds: float) -> None:
        self._connect_seconds = connect_seconds
        self._silent_seconds = silent_seconds
        super().__init__(address, timeout=connect_seconds, set_as_default=False)

    def start(self, **options: Any) -> None:
        try:
            # Dask's own `timeout` covers opening the socket, but not the handshake that follows.
            super().start(callback_timeout=self._connect_seconds, **options)
        except BaseException:
            self.close()
            raise

    def close(self, *arguments: Any, **options: Any) -> None:
        """A failure to take leave must not hide the build's own outcome."""
        with suppress(Exception):
            super().close(*arguments, **options)

    def ask(self, method: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
        """Calls a method of the client, which may take any time for as long as the scheduler answers."""

        async def watched() -> Any:
            call = asyncio.ensure_future(method(*arguments, asynchronous=True, **options))
            try:
                while not (await asyncio.wait([call], timeout=_PING_SECONDS))[0]:
                    try:
                        await asyncio.wait_for(self.nthreads(asynchronous=True), self._silent_seconds)
                    except TimeoutError:
                        raise TimeoutError(
                            f"the scheduler gave no answer in {self._silent_seconds} s"
                        ) from None
                return call.result()
            finally:
                call.cancel()

        return self.sync(watched)

    def threads(self) -> int:
        return sum(self.ask(self.nthreads).values())


@contextmanager
def open_client(address: str, silent_seconds: float) -> Iterator[WatchfulClient]:
    connect_seconds = parse_timedelta(dask.config.get("distributed.comm.timeouts.connect"))

    def debugging(record: logging.LogRecord) -> bool:
        return logging.getLogger(record.name).isEnabledFor(logging.DEBUG)

    with ExitStack() as stack:
        for logger in map(logging.getLogger, _LOGGERS):
            logger.addFilter(debugging)
            stack.callback(logger.removeFilter, debugging)
        try:
            client = WatchfulClient(address, connect_seconds, silent_seconds)
        except Exception as error:  # Each transport and each part of an address fails in its own way.
            reason = f"no answer in {connect_seconds} s" if isinstance(error, TimeoutError) else error
            raise ServerError(
                f"Cannot reach a Dask scheduler at {address}: {reason}. "
                "Its address looks like tcp://HOST:8786."
            ) from error
        stack.callback(client.close)
        yield client
