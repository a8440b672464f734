"""The commands of docs/guides/own-text.md, in the order that a newcomer would run them."""

import re
import shlex
import subprocess
from pathlib import Path

from support import made_up_prose
from tiny_project import manifest_of, run

PAGE = Path(__file__).parents[2] / "docs/guides/own-text.md"


def run_command(command):
    """Hayrick's own run in this process, which saves its start-up time."""
    if command.startswith("hayrick "):
        return run(*shlex.split(command)[1:])
    return subprocess.run(["sh", "-ec", command], check=True, capture_output=True, encoding="utf-8").stdout


def test_the_page_leads_from_a_folder_to_a_frozen_dataset_with_a_card(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my-text").mkdir()
    (tmp_path / "my-text/one.txt").write_text(made_up_prose(200), encoding="utf-8")
    (tmp_path / "my-text/two.md").write_text(made_up_prose(100, "a café by the sea"), encoding="utf-16")
    script = "".join(re.findall(r"```sh\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL))
    commands = re.findall(r"[^\n]+<<'END'\n.*?\nEND\n|[^\n]+", script, re.DOTALL)
    assert "# Magic numbers in my text" in "".join(map(run_command, commands))
    built, rebuilt = (manifest_of(tmp_path / out / "mine/1.0.0") for out in ("dist", "rebuilt"))
    assert built["frozen"]
    assert built["digest"] == rebuilt["digest"]
    assert built["digest"] in (tmp_path / "mine.lock").read_text(encoding="utf-8")
