"""The card's own code, as a reader without Hayrick runs it."""

import json
import subprocess
import sys
import sysconfig

from markdown_it import MarkdownIt

from hayrick.hub import open_dataset
from mock_model import MockModel
from tiny_project import jsonl_rows, run

WITHOUT_HAYRICK = f"""
import sys
sys.path += {[sysconfig.get_path("purelib"), sysconfig.get_path("platlib")]!r}
sys.modules["hayrick"] = None
"""


def test_the_snippet_prints_the_official_score_that_hayrick_gives(hub, built, tmp_path):
    run("publish", built.one, "--repo", "user/tiny")
    card = (open_dataset("user/tiny@1.0.0", rows=False).folder / "README.md").read_text("utf-8")
    [snippet] = [token.content for token in MarkdownIt().parse(card) if token.info == "python"]
    assert len(snippet.splitlines()) <= 15
    known = [*jsonl_rows(built.one, "city-512"), jsonl_rows(built.one, "lines-512")[0]]
    answers = {row["input"]: row["answer"] for row in known}
    with MockModel(lambda request: answers.get(request.prompt, "No idea.")) as model:
        code = WITHOUT_HAYRICK + snippet.replace("http://localhost:8000/v1", model.url)
        done = subprocess.run([sys.executable, "-I", "-S", "-c", code], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    official = json.loads(run("score", "user/tiny@1.0.0", "replies.jsonl", "--json"))["official"]["512"]
    assert f"official {official:.1%}" == " ".join(done.stdout.splitlines()[2].split()) == "official 66.7%"
    assert {request.headers["authorization"] for request in model.requests} == {"Bearer none"}
