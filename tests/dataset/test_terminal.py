"""Others' text reaches the terminal as text."""

import json
import os
import re
import subprocess
import sys
from contextlib import suppress

import pytest

from tiny_project import build, manifest_of, run

HOSTILE = "\x1b[2J\x1b[31m\x1b]0;title\x07\x9b1m\u202e\rover"
SHOWN = r"\u001b[2J\u001b[31m\u001b]0;title\u0007\u009b1m\u202e\u000dover"

PROGRAM = f"""
import logging
import click
from hayrick.cli import main
from hayrick.cli.common import echo_table, progress_bar
from hayrick.errors import HayrickError

@main.command()
def say():
    text = {HOSTILE!r}
    click.secho(text, bold=True)
    echo_table([["model"], [text]])
    print(text)
    with progress_bar("Working") as progress:
        progress(1, 2)
        logging.getLogger("hayrick").warning("%s", text)
    raise HayrickError(text)

main(["say"])
"""


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_on_a_terminal_only_our_own_styling_acts():
    ours, theirs = os.openpty()
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "200"}
    received = b""
    with subprocess.Popen([sys.executable, "-c", PROGRAM], stdout=theirs, stderr=theirs, env=environment):
        os.close(theirs)
        with suppress(OSError):  # How Linux says that the other end has closed.
            while piece := os.read(ours, 2**16):
                received += piece
    os.close(ours)
    output = received.decode()
    assert f"\x1b[1m{SHOWN}\x1b[0m" in output
    assert re.sub(r"\x1b\[[0-9;]*m", "", output).count(SHOWN) == 5
    assert not re.search("\x1b\\[2J|\x1b]|[\x07\x9b\u202e]", output)


def test_a_manifests_text_is_shown_and_keeps_its_value_in_json(tmp_path):
    folder = build(tmp_path, lengths=[512])
    manifest = manifest_of(folder)
    manifest["inputs"][0]["name"] = HOSTILE
    manifest["inputs"][0]["sha256"] = "0" * 64
    (folder / "manifest.json").write_text(json.dumps(manifest))
    words = ["diff", build(tmp_path / "other", lengths=[512]), folder]
    assert SHOWN in run(*words)
    printed = run(*words, "--json")
    assert all(line.isprintable() for line in printed.split("\n"))
    assert HOSTILE in json.loads(printed)["causes"][0]
