"""Run a model's server on a free port of the loopback interface, for the demo and the llama.cpp tests."""

import http.client
import socket
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

HOST = "127.0.0.1"
STARTUP_SECONDS = 900  # The first start may download the weights.


class NotStarted(Exception):
    """The server ended, or did not answer in time."""


@contextmanager
def serving(command: Sequence[str], log: Path) -> Iterator[str]:
    """Start a command that takes --host and --port, give its base URL once it is up, and then stop it."""
    with socket.create_server((HOST, 0)) as free:
        port = free.getsockname()[1]
    with log.open("wb") as output:
        address = ["--host", HOST, "--port", str(port)]
        server = subprocess.Popen([*command, *address], stdout=output, stderr=subprocess.STDOUT)
    try:
        deadline = time.monotonic() + STARTUP_SECONDS
        while not _is_up(port):
            if server.poll() is not None or time.monotonic() > deadline:
                raise NotStarted(f"The server did not start. See {log}.")
            time.sleep(0.2)
        yield f"http://{HOST}:{port}/v1"
    finally:
        server.terminate()
        try:
            server.wait(15)
        except subprocess.TimeoutExpired:
            server.kill()
            server.wait()


def _is_up(port: int) -> bool:
    try:
        with closing(http.client.HTTPConnection(HOST, port, timeout=5)) as connection:
            connection.request("GET", "/health")
            return connection.getresponse().status == 200
    except (OSError, http.client.HTTPException):
        return False
