"""Text that a user did not mean to share stays out of rows."""

import base64
import hashlib
import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from hayrick import HayrickError
from hayrick.building.inputs import Inputs
from hayrick.recipe import load_recipe
from hayrick.text.folders import local_corpus
from hayrick.text.reading import Reading
from hayrick.text.secrets import find_secret
from hayrick.text.tokenizer import find_tokenizer
from support import made_up_prose
from tiny_project import invoke, refusal, write_recipe

# Made here, so that no scanner takes this file for a leak.
NOISE = base64.b64encode(hashlib.shake_256(b"seed").digest(900)).decode()
LETTERS = "".join(filter(str.isalpha, NOISE))
KEY_START = "-----BEGIN RSA " + "PRIVATE KEY-----\n" + NOISE[:64]
KEY = f"{KEY_START}\n{NOISE[64:128]}\n" + "-----END RSA " + "PRIVATE KEY-----"
HUB_TOKEN = "hf_" + LETTERS[:34]
GITHUB_TOKEN = "ghp_" + LETTERS[40:76]


def save(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def files_read(folder):
    return local_corpus(folder, Reading(verbatim=True)).read(10**6).files


def test_a_folder_is_read_as_git_reads_it(tmp_path):
    def git(*words):
        return subprocess.run(
            ["git", *words], cwd=tmp_path, check=True, capture_output=True, text=True
        ).stdout

    git("init")
    names = "a.txt secrets.txt debug.log keep.log config/credentials config/b.txt deep/config/credentials"
    names += " deep/x/c.md deep/x/d.md deep/draft1.txt build/e.txt deep/build local.txt mine.txt é.txt"
    save(tmp_path / "text", dict.fromkeys(names.split(), "Words."))
    rules = {
        ".gitignore": "*.log\n/text/config/credentials\nbuild/\n",
        "text/.gitignore": "\ufeffsecrets.txt\r\n!keep.log\r\n!build/e.txt\r\n**/x/*\r\né.txt  \r\n",
        "text/deep/.gitignore": "# drafts\ndraft[0-9].txt\n!x/d.md\n",
        ".git/info/exclude": "local.txt\n",
        ".git/mine": "mine.txt\n",
    }
    save(tmp_path, rules)
    git("config", "core.excludesFile", str(tmp_path / ".git/mine"))
    added = git("-C", "text", "ls-files", "--others", "--exclude-standard").split()
    assert files_read(tmp_path / "text") == [name for name in added if not name.endswith(".gitignore")]
    assert len(files_read(tmp_path / "text")) == 6


def test_a_worktree_of_a_partial_clone_has_its_excludes(tmp_path):
    settings = "[core]\nrepositoryformatversion = 1\nignorecase = yes\n[extensions]\npartialClone = origin\n"
    repo = {"config": settings, "info/exclude": "\u00e9.TXT\n", "worktrees/w/commondir": "../..\n"}
    save(tmp_path / "git", repo)
    save(tmp_path / "w", {".git": "gitdir: ../git/worktrees/w\n", "a.txt": "A.", "e\u0301.txt": "B."})
    assert files_read(tmp_path / "w") == ["a.txt"]
    save(tmp_path / "git", {"config": "[core"})
    with pytest.raises(HayrickError, match="its settings are damaged"):
        files_read(tmp_path / "w")


def test_a_folder_that_git_ignores_as_a_whole_is_read_when_it_is_named(tmp_path):
    (tmp_path / ".git").mkdir()
    save(tmp_path, {".gitignore": "data/\n*.log\n", "data/a.txt": "A.", "data/b.log": "B."})
    assert files_read(tmp_path / "data") == ["a.txt"]
    save(tmp_path, {".gitignore": "data/*\n"})
    with pytest.raises(HayrickError, match=r"Skipped 2 as ignored by git \(to read one"):
        files_read(tmp_path / "data")


def test_a_build_reads_no_ignored_file_or_link_and_names_what_it_read(tmp_path):
    hidden = dict.fromkeys(["text/secrets.txt", "text/.env", "away/b.txt"], "Zebras pay. " * 500)
    save(tmp_path, hidden | {"text/.gitignore": "secrets.txt", "text/a.txt": made_up_prose(200)})
    for name, target in {"env.txt": ".env", "out": "../away", "alias.txt": "secrets.txt"}.items():
        (tmp_path / "text" / name).symlink_to(target)
    said = invoke("build", write_recipe(tmp_path, haystack={"path": "text"}), "--out", tmp_path).stderr
    assert "Its files: a.txt.\n" in said
    shards = list(tmp_path.glob("tiny/1.0.0/jsonl/*/*"))
    assert shards and not any(b"Zebras" in path.read_bytes() for path in shards)


def test_many_files_are_listed_in_a_file(tmp_path):
    save(tmp_path / "text", {f"{n:02}.txt": made_up_prose(8) for n in range(50)})
    said = invoke("build", write_recipe(tmp_path, haystack={"path": "text"}), "--out", tmp_path).stderr
    listing = said.partition("All are listed in ")[2].partition(".\n")[0]
    assert Path(listing).read_text().split() == [f"{n:02}.txt" for n in range(50)]


FACTS = {"tasks": {"mine": {"variant": "facts", "table": "facts.csv"}}}
NEEDLE = {"variant": "lrt", "system": f"Log in with {GITHUB_TOKEN} first."}


@pytest.mark.parametrize(
    ("files", "changes", "place"),
    [
        (
            {"text/a.py": "x = 1\n" * 999, "text/b.py": f'import os\n\nKEY = """{KEY}"""\nrun()\n'},
            {"haystack": {"path": "text", "verbatim": True}},
            "b.py, line 3,",
        ),
        ({"a.txt": f"One.\nTwo.\n{KEY_START}"}, {"haystack": {"path": "a.txt"}}, "a.txt, line 3,"),
        (
            {"a.jsonl": '{"text": "One."}\n' + json.dumps({"text": f"My token ({HUB_TOKEN}) is new."})},
            {"haystack": {"path": "a.jsonl"}},
            "a.jsonl, line 2,",
        ),
        ({"facts.csv": f"needle,question,answer\nAl has {HUB_TOKEN}.,Who?,Al"}, FACTS, "facts.csv, line 2,"),
        ({}, {"tasks": {"lines": NEEDLE}}, "The task lines of the recipe"),
        (
            {"text/a.txt": "One.", "text/credentials": "[db]\nuser=al\npassword=Tr0ub4dor&3\nport=1\n"},
            {"haystack": {"path": "text"}},
            "credentials, line 3,",
        ),
        ({}, {"changes": f"Made with {HUB_TOKEN}."}, "The card's text of the recipe"),
    ],
    ids=["code", "cut key", "table", "facts", "recipe", "password", "card"],
)
def test_a_secret_stops_the_build_and_is_not_shown(tmp_path, files, changes, place):
    save(tmp_path, files)
    recipe = write_recipe(tmp_path, **changes | {"lengths": [512]})
    fault = refusal("build", recipe, "--out", tmp_path / "dist")
    assert f"{place} holds what looks like a secret" in fault
    assert not any(secret in fault for secret in (NOISE[:12], HUB_TOKEN[:12], GITHUB_TOKEN[:12]))
    assert not (tmp_path / "dist/tiny/1.0.0").exists()


@pytest.mark.parametrize(
    "line",
    [
        "password=hunter2",
        'DB_PASSWORD = "s3cr3t-Horse!"',
        f'{{"apiKey": "{NOISE[:30]}"}}',
        f"aws_secret_access_key = {NOISE[:40]}",
        f"Authorization: Bearer {NOISE[:40]}",
        "AKIA" + LETTERS[:16].upper(),
        KEY_START.replace("\n", "\n# "),
        KEY_START.replace("\n", "\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,0F\n\n"),
    ],
    ids=["bare", "quoted", "json", "aws secret", "header", "aws key", "key in a comment", "encrypted key"],
)
def test_a_haystack_may_hold_no_plain_credential(line):
    assert find_secret(f"One.\n{line}\nThree.".encode(), passwords=True).line == 2


@pytest.mark.parametrize(
    "form",
    [
        'password: str = "{}"',
        'password := "{}"',
        "'password' => '{}',",
        'os.environ["API_KEY"] = "{}"',
        "DB_PASS\t=\t{}",
        "Server=db;Password={};",
        "GET /v1?api_key={}&page=1",
        "<password>{}</password>",
        "Authorization: Basic {0}{0}",
        "Private-" + "Lines: 2\n{0}{0}{0}{0}{0}",
    ],
)
def test_a_credential_is_found_in_other_notations(form):
    assert find_secret(form.format("Zx81kQpw7").encode(), passwords=True)


def test_a_needle_may_make_up_a_password():
    assert find_secret(b'PASSWORD = "heron4817"') is None


def test_shipped_recipes_need_no_rules_loaded(monkeypatch):
    monkeypatch.setattr("hayrick.text.secrets._scanner", None)
    for name in ("standard", "lrt", "longchat"):
        assert Inputs(load_recipe(name)).notes() == []


def test_ordinary_code_and_needles_raise_no_alarm():
    code = b"".join(path.read_bytes() for path in sorted(Path(os.__file__).parent.glob("[hsu]*/*.py")))
    talk = (
        "The password is swordfish. The API key is 4817392. Key: 3f2504e0-4f89-41d3-9a0c-0305e82c3301\n"
        f'{hashlib.sha1().hexdigest()}\ntoken = os.environ["HF_TOKEN"]\n'
        "postgres://user:password@host/db\n"
        'password = args.password2\nsecret = sha256(key)\nAPI_KEY=$KEY_1234\napi_key = "your-key-123"\n'
        'if line == "-----BEGIN RSA PRIVATE KEY-----":\n    return load_pem_private_key(line)\n'
    )
    assert len(code) > 100_000
    assert find_secret(code + talk.encode(), passwords=True) is None


@pytest.mark.parametrize("name", ["tokenizer.model", "tiktoken.model", "tekken.json"])
def test_a_models_folder_without_tokenizer_json_is_told_how_to_get_one(tmp_path, name):
    save(tmp_path, {f"model/{name}": "{}"})
    for spec in ("model", f"./model/{name}"):
        with pytest.raises(HayrickError, match=r"no tokenizer\.json(?s:.*)model'\)\.save_pretrained"):
            find_tokenizer(spec, tmp_path)


@pytest.mark.parametrize("release", ["0.1.0", "0.2.0"])
@pytest.mark.parametrize("edited", [[], ["README.md"]])
def test_a_build_over_an_earlier_releases_folder_keeps_only_edits(tmp_path, release, edited):
    stored = Path(__file__).parents[1] / "release" / release / "built"
    folder = shutil.copytree(stored, tmp_path / "dist") / "tiny/1.0.0"
    manifest = folder / "manifest.json"
    manifest.write_text(manifest.read_text("utf-8").replace('"frozen": true', '"frozen": false'), "utf-8")
    for path in folder.rglob("*"):
        os.utime(path, (10**9, 10**9))
    save(folder, dict.fromkeys(edited, "Mine."))
    assert invoke("build", write_recipe(tmp_path), "--out", tmp_path / "dist").exit_code == 0
    assert [path.stem for path in folder.glob("*.kept-*")] == edited
