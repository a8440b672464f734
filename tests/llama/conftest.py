"""A real llama.cpp server, for `make test-llama`, which names the program and the model's file."""

import os
from collections import namedtuple

import pytest

WINDOW = 1024
Llama = namedtuple("Llama", ["url", "log", "window"])

collect_ignore_glob = [] if os.environ.get("HAYRICK_TEST_GGUF") else ["test_*.py"]


@pytest.fixture
def llama(tmp_path):
    """Started as people start it: but for the window, with the default slots, cache and threads."""
    from local_server import serving  # In scripts/, which only that target puts on the path.

    command = [
        os.environ["LLAMA_SERVER"],
        "--model",
        os.environ["HAYRICK_TEST_GGUF"],
        "--ctx-size",
        str(WINDOW),
    ]
    log = tmp_path / "server.log"
    with serving(command, log) as url:
        yield Llama(url, log, WINDOW)
