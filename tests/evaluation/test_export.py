import ast
import hashlib
import json
import runpy
import shlex
import shutil
import subprocess

# It reads HF_ENDPOINT once. That must not be the stand-in's, which other tests of this process would inherit.
import huggingface_hub.constants  # noqa: F401
import pytest
from ruamel.yaml import YAML

from hayrick.errors import HayrickError, IntegrityError
from hayrick.harnesses import Pin
from hayrick.hub import open_dataset
from hayrick.running.asking.rows import completion_prompt
from hayrick.scoring import NEWEST_RULES
from hub_standin import StandIn
from hub_standin.commands import REPO, files_of
from tiny_project import CONFIGS, build, jsonl_rows, manifest_of, refusal, run, write_recipe

NAME = "hayrick_tiny_1_0_0"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    home = tmp_path_factory.mktemp("project") / 'Bo\'s "{{ x }}" \\ 🌾'
    run("freeze", write_recipe(home), "--out", home / "dist")
    return home / "dist" / "tiny" / "1.0.0"


def commands(folder, harness, out, *options):
    text = run("export", folder, "--to", harness, "--out", out, *options)
    return [line for line in text.splitlines() if line and not line.startswith("#")]


def test_lm_eval_gets_a_pinned_task_for_each_config_and_form(folder, tmp_path):
    commands(folder, "lm-eval", tmp_path)
    for form in ("chat", "completion"):
        group = YAML().load(tmp_path / f"{NAME}_{form}.yaml")
        for config, name in zip(CONFIGS, group["task"], strict=True):
            task, rows = YAML().load(tmp_path / f"{name}.yaml"), jsonl_rows(folder, config)
            budget = max(row["max_new_tokens"] for row in rows)
            settings = {"until": [], "max_gen_toks": budget, "do_sample": False, "temperature": 0}
            assert task["generation_kwargs"] == settings
            load = runpy.run_path(str(tmp_path / f"{NAME}_hooks.py"))["load"]
            assert list(load(**task["dataset_kwargs"], model="m")["test"]) == rows


def test_only_and_scorer_reach_the_tasks_and_the_score_command(folder, tmp_path):
    options = ["--only", "city-1*", "--scorer", "substring"]
    assert shlex.split(commands(folder, "lm-eval", tmp_path, *options)[1])[-4:] == options
    assert len(list(tmp_path.glob("*city-1k.yaml"))) == len(list(tmp_path.glob("*-*.yaml"))) == 2
    hooks = runpy.run_path(str(tmp_path / f"{NAME}_substring_hooks.py"))
    row = jsonl_rows(folder, "city-1k")[0]
    assert hooks["process_results"](row, [f"1{row['target'][0]}1"]) == {"score": 1}


def test_the_inspect_task_is_python_whatever_the_path(folder, tmp_path):
    commands(folder, "inspect", tmp_path)
    tree = ast.parse((tmp_path / f"{NAME}.py").read_bytes())
    assert str(folder) in [node.value for node in ast.walk(tree) if isinstance(node, ast.Constant)]


@pytest.mark.parametrize(("harness", "program"), [("lm-eval", "lm_eval"), ("inspect", "inspect")])
def test_the_command_is_quoted_and_has_no_default_server(folder, tmp_path, harness, program):
    out = tmp_path / "Bo's $tasks"
    (tmp_path / program).write_text("#!/bin/sh\nprintf '%s\\n' \"$@\"\n")
    (tmp_path / program).chmod(0o755)
    script = f"PATH='{tmp_path}':$PATH; export PATH; {commands(folder, harness, out)[0]}"

    def shell(**variables):
        return subprocess.run(["/bin/sh", "-c", script], env=variables, capture_output=True, text=True)

    words = shell(MODEL="my model", BASE_URL="URL").stdout.splitlines()
    assert words[-1].startswith(f"{out}/logs/") and words[-1].endswith("/my model")
    assert "BASE_URL" in shell(MODEL="m").stderr
    assert shell(MODEL="m").stdout == shell(BASE_URL="URL").stdout == ""


def test_a_users_files_and_edits_survive(folder, tmp_path):
    (tmp_path / "mine.yaml").write_text("task: mine")
    commands(folder, "lm-eval", tmp_path, "--only", "city-1k")
    commands(folder, "lm-eval", tmp_path)
    with (tmp_path / f"{NAME}_completion_lines-1k.yaml").open("a") as file:
        file.write("repeats: 2\n")
    (tmp_path / f"{NAME}.py").write_text("mine = 1")
    before = files_of(tmp_path)
    for harness in ("lm-eval", "inspect"):
        assert "was edited" in refusal("export", folder, "--to", harness, "--out", tmp_path, "--only", "l*")
    assert files_of(tmp_path) == before
    assert before["mine.yaml"] == b"task: mine"


def test_mistakes_write_nothing(folder, tmp_path):
    words = ("export", folder, "--to", "inspect", "--out")
    assert "Unknown scorer" in refusal(*words, tmp_path, "--scorer", "x")
    assert "No config matches" in refusal(*words, tmp_path, "--only", "x")
    assert "inside the dataset" in refusal(*words, folder / "tasks")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("changes", [{"seed": 1}, {"version": "1.0.1"}])
def test_other_rows_or_another_version_at_the_path_are_refused(folder, tmp_path, changes):
    place = shutil.copytree(folder, tmp_path / "place")
    pin = Pin.of(open_dataset(place))
    assert len(pin.load("city-1k")) == 3
    shutil.rmtree(place)
    build(tmp_path / "other", **changes).rename(place)
    with pytest.raises(HayrickError, match=r"exported from tiny@1\.0\.0"):
        pin.load("city-1k")


def test_a_hub_version_is_loaded_by_commit_and_then_offline(folder, tmp_path, monkeypatch):
    with StandIn() as hub:
        for name, value in hub.environment(tmp_path).items():
            monkeypatch.setenv(name, value)
        hub.seed(REPO, files_of(folder), tag="v1.0.0")
        pin = Pin.of(open_dataset(f"{REPO}@1.0.0", rows=False))
        assert pin.source == f"{REPO}@1.0.0"
        hub.seed(REPO, files_of(build(tmp_path / "other", seed=1)), tag="v1.0.0")
        for cache in ("cache", "empty"):
            monkeypatch.setenv("HAYRICK_CACHE", str(tmp_path / cache))
            assert list(pin.load("city-1k")) == jsonl_rows(folder, "city-1k")
    assert list(pin.load("city-1k")) == jsonl_rows(folder, "city-1k")


def test_a_base_model_gets_the_prompt_that_run_sends(folder, tmp_path):
    commands(folder, "lm-eval", tmp_path)
    hooks, row = runpy.run_path(str(tmp_path / f"{NAME}_hooks.py")), jsonl_rows(folder, "lines-1k")[0]
    assert hooks["completion_prompt"](row) == completion_prompt(row)


def test_tasks_name_their_scoring_rules_and_refuse_others(folder, tmp_path, monkeypatch):
    commands(folder, "lm-eval", tmp_path)
    for file in (f"{NAME}_chat.yaml", f"{NAME}_chat_city-1k.yaml"):
        assert YAML().load(tmp_path / file)["metadata"]["scoring_rules"] == NEWEST_RULES
    row = jsonl_rows(folder, "city-1k")[0]
    hooks = runpy.run_path(str(tmp_path / f"{NAME}_hooks.py"))
    assert hooks["process_results"](row, [f"[THINK]Is it 1000000?[/THINK]{row['answer']}"]) == {"score": 1}
    monkeypatch.setattr("hayrick.harnesses.pin.NEWEST_RULES", NEWEST_RULES + 1)
    with pytest.raises(HayrickError, match="Export it again"):
        runpy.run_path(str(tmp_path / f"{NAME}_hooks.py"))


def test_an_edited_row_is_refused_although_the_manifest_has_its_files_hash(tmp_path):
    place = build(tmp_path, formats=["jsonl"])
    pin = Pin.of(open_dataset(place))
    assert len(pin.load("city-1k")) == 3
    manifest = manifest_of(place)
    (record,) = manifest["configs"]["city-1k"]["files"]
    gold = jsonl_rows(place, "city-1k")[0]["target"][0]
    edited = (place / record["path"]).read_bytes().replace(gold.encode(), b"1" * len(gold))
    (place / record["path"]).write_bytes(edited)
    record["sha256"] = hashlib.sha256(edited).hexdigest()
    (place / "manifest.json").write_text(json.dumps(manifest))
    with pytest.raises(IntegrityError, match=r"row_hash|digest"):
        pin.load("city-1k")


def test_only_rows_with_messages_get_the_task_that_sends_them(folder, tmp_path):
    commands(folder, "lm-eval", tmp_path / "flat")
    assert "hayrick.messages" not in (tmp_path / "flat" / f"{NAME}_chat_task.py").read_text()
    chat = build(tmp_path / "project", system="Be brief.")
    assert "messages as one text" in run("export", chat, "--to", "lm-eval", "--out", tmp_path)
    assert "hayrick.messages" in (tmp_path / f"{NAME}_chat_task.py").read_text()
    assert "class" not in YAML().load(tmp_path / f"{NAME}_completion_city-1k.yaml")
