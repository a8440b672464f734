"""The real harnesses, run by the commands that `hayrick export` prints: `make test-harnesses`."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import hayrick

# Loaded by every Python process of a test. It notes each host, and lets none but the loopback be reached.
GUARD = """
import os, sys

def guard(event, arguments):
    if event == "socket.getaddrinfo":
        host = arguments[0]
    elif event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    host = host.decode() if isinstance(host, bytes) else host
    with open(os.environ["HOSTS_FILE"], "a") as file:
        print(host, file=file)
    if host != "127.0.0.1":
        raise OSError(f"The tests may not reach {host}")

sys.addaudithook(guard)
"""


class Shell:
    """A user's shell: an empty home, and no setting that would switch telemetry off."""

    def __init__(self, home):
        self.home = home
        (home / "guard").mkdir(parents=True)
        (home / "guard" / "sitecustomize.py").write_text(GUARD)
        (home / "hosts").touch()
        self.environment = {
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.defpath}",
            "HOME": str(home),
            # The code under test, even if the environment has another checkout installed.
            "PYTHONPATH": os.pathsep.join([str(home / "guard"), str(Path(hayrick.__file__).parents[1])]),
            "HOSTS_FILE": str(home / "hosts"),
            "MODEL": "org/mock",
        }

    def attempt(self, command, **variables):
        return subprocess.run(
            ["sh", "-c", command],
            cwd=self.home,
            env=self.environment | variables,
            capture_output=True,
            text=True,
            timeout=300,
        )

    def run(self, command, **variables):
        result = self.attempt(command, **variables)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    @property
    def hosts(self):
        return set((self.home / "hosts").read_text().split())


@pytest.fixture
def shell(tmp_path):
    return Shell(tmp_path / "home")
