"""The commands of the guides, in the order that a newcomer would run them."""

import re
import shlex
import subprocess
from pathlib import Path

from mock_model import MockModel
from support import made_up_prose
from tiny_project import jsonl_rows, manifest_of, run

GUIDE = Path(__file__).parents[2] / "docs/making.md"
SERVER = "http://127.0.0.1:8080/v1"


def commands_of(heading):
    """Each line of a section's shell blocks, where a here-document counts as one."""
    section = GUIDE.read_text(encoding="utf-8").partition(f"## {heading}\n")[2].partition("\n## ")[0]
    script = "".join(re.findall(r"```sh\n(.*?)```", section, re.DOTALL))
    return re.findall(r"[^\n]+<<'END'\n.*?\nEND\n|[^\n]+", script, re.DOTALL)


def run_command(command):
    """Hayrick's own run in this process, which saves its start-up time."""
    if command.startswith("hayrick "):
        return run(*shlex.split(command)[1:])
    return subprocess.run(["sh", "-ec", command], check=True, capture_output=True, encoding="utf-8").stdout


def test_own_text_leads_from_a_folder_to_a_frozen_dataset_with_a_card(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my-text").mkdir()
    (tmp_path / "my-text/one.txt").write_text(made_up_prose(200), encoding="utf-8")
    (tmp_path / "my-text/two.md").write_text(made_up_prose(100, "a café by the sea"), encoding="utf-16")
    assert "# Magic numbers in my text" in "".join(map(run_command, commands_of("From your own text")))
    built, rebuilt = (manifest_of(tmp_path / out / "mine/1.0.0") for out in ("dist", "rebuilt"))
    assert built["frozen"]
    assert built["digest"] == rebuilt["digest"]
    assert built["digest"] in (tmp_path / "mine.lock").read_text(encoding="utf-8")


def answer_a_question_that_comes_last(request):
    """A model that reads only the last line for its question, and quotes the needle that answers it."""
    subject = re.search(r"the (\w+ \w+)", request.prompt.splitlines()[-1])
    needle = subject and re.search(f"# The {subject[1]} .*", request.prompt)
    if needle and request.prompt.endswith("?"):
        return needle[0]
    return "I see no question."


def haystack_of(row):
    return row["input"][row["context_start"] : row["context_end"]]


def test_own_suite_leads_from_a_table_and_code_to_a_frozen_paired_dataset(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "src").mkdir()
    functions = [f"def scale_{n}(x):\n    if x:\n        return x * {n}\n\n\n" for n in range(250)]
    (tmp_path / "src/scales.py").write_text("".join(functions))
    with MockModel(answer_a_question_that_comes_last) as model:
        commands = [
            command.replace(SERVER, model.url) for command in commands_of("From your own questions and code")
        ]
        assert all(model.url in command for command in commands if "--base-url" in command)
        printed = "".join(map(run_command, commands))

    folder = tmp_path / "dist/suite/1.0.0"
    assert manifest_of(folder)["frozen"]
    assert manifest_of(folder)["digest"] in (tmp_path / "suite.lock").read_text(encoding="utf-8")
    assert re.search(r"question_first is worse than .*question_last: -100\.0", printed)

    pairs = list(
        zip(jsonl_rows(folder, "question_last-4k"), jsonl_rows(folder, "question_first-4k"), strict=True)
    )
    assert len(pairs) == 6
    for last, first in pairs:
        assert haystack_of(last) == haystack_of(first)
        assert "(x):\n    if x:\n        return" in haystack_of(last)
        assert first["input"].startswith(last["question"])
