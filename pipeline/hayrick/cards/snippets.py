"""The code that a card gives its readers to copy. Every value is quoted for its language.

With a `repo`, it reads from the Hub, and otherwise from the folder that a build writes.
"""

import json
import shlex
from string import Template

from hayrick.cards.header import default_length
from hayrick.dataset.formats import FORMATS
from hayrick.dataset.manifest import SHORT_DIGEST, Release
from hayrick.recipe import Recipe

# Without an `api_key`, the client would send the reader's Hub token to the server.
_SNIPPET = Template("""\
import json, subprocess, sys
from datasets import load_dataset
from huggingface_hub import $imports

$source
client = InferenceClient(base_url="http://localhost:8000/v1", api_key="none")  # Your server.
with open("replies.jsonl", "w") as file:
    for row in load_dataset($dataset, "$length", split="test"$revision):
        reply = client.chat_completion($messages, model="MODEL", temperature=0,
                                       max_tokens=row["max_new_tokens"])
        line = {"id": row["id"], "row_hash": row["row_hash"], "response": reply.choices[0].message.content,
                "finish_reason": reply.choices[0].finish_reason, "usage": reply.usage}
        print(json.dumps(line), file=file)
${download}subprocess.run([sys.executable, f"{folder}/score.py", "replies.jsonl"], check=True)
""")
_DOWNLOAD = (
    'folder = snapshot_download(repo, repo_type="dataset", revision=tag, '
    'allow_patterns=["score.py", "answers.jsonl"])\n'
)


def load_prompt_and_score(release: Release, recipe: Recipe, repo: str | None) -> str:
    """From nothing to the official score at the default length, without Hayrick."""
    has_messages = "messages" in FORMATS[recipe.row_format].types
    on_hub = {
        "imports": "InferenceClient, snapshot_download",
        "source": f'repo, tag = {json.dumps(repo)}, "v{release.version}"',
        "dataset": "repo",
        "revision": ", revision=tag",
        "download": _DOWNLOAD,
    }
    on_disk = {
        "imports": "InferenceClient",
        "source": f"folder = {json.dumps(_folder(release))}  # As `hayrick build` writes it.",
        "dataset": "folder",
        "revision": "",
        "download": "",
    }
    return _SNIPPET.substitute(
        on_hub if repo else on_disk,
        length=default_length(release),
        messages='row["messages"]' if has_messages else '[{"role": "user", "content": row["input"]}]',
    )


def run_with_hayrick(release: Release, repo: str | None, wheel: str | None) -> str:
    dataset = release.address(repo or release.name) if release.frozen else release.label
    server = ["--base-url", "http://localhost:8000/v1", "--model", "MODEL"]
    commands = [
        ["hayrick", "run", dataset, "--only", default_length(release), *server, "--out", "run.jsonl"],
        ["hayrick", "score", dataset, "run.jsonl"],
    ]
    install = shlex.join(["pip", "install", f"hayrick[eval] @ {wheel}" if wheel else ".[eval]"])
    where = "" if wheel else "  # In a checkout of its source: it is not on PyPI."
    return "\n".join([install + where, *map(shlex.join, commands)])


def verify_and_rebuild(release: Release) -> str:
    """Commands for a folder in `dist/`, where a build or a pull puts it."""
    folder = _folder(release)
    inputs = ["--inputs", "INPUTS"] if any(record.local for record in release.inputs) else []
    commands = [
        ["verify", folder, "--digest", release.digest[:SHORT_DIGEST], *inputs],
        ["build", f"{folder}/recipe.yaml", "--out", "rebuilt", *inputs],
        ["diff", folder, f"rebuilt/{release.name}/{release.version}"],
    ]
    return "\n".join(shlex.join(["hayrick", *words]) for words in commands)


def _folder(release: Release) -> str:
    return f"dist/{release.name}/{release.version}"
