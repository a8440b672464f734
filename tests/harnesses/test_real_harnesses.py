import json
import math
import shlex
from statistics import fmean

import pytest

from hub_standin import StandIn
from hub_standin.commands import REPO, files_of
from mock_model import Answer, MockModel, failure
from tiny_project import build, jsonl_rows, manifest_of, run, write_recipe

TEMPLATE = "{{ 7 * 7 }} {% raw %} {# x #} $HOME"
RECIPE = {
    "lengths": [512, "8k"],
    "haystack": {"path": "long.txt", "license": "mit"},
    "tasks": {
        "pair": {"variant": "lwm", "needles": 3, "retrieve": 2, "answer_prefix": f"{TEMPLATE}:"},
        # Configs of unequal size tell a mean of rows from a mean of configs.
        "lines": {"variant": "lrt", "samples": 4, "lengths": [512]},
    },
}
FORMS = {"chat": ("lm-eval", 0), "completion": ("lm-eval", 1), "inspect": ("inspect", 0)}


def write_corpus(home):
    home.mkdir(exist_ok=True)
    text = " ".join(f"Café {{{{ name }}}} was {{% quiet %}} on day {n}." for n in range(2000))
    (home / "long.txt").write_bytes(text.encode())


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    home = tmp_path_factory.mktemp("project") / "my data"
    write_corpus(home)
    run("freeze", write_recipe(home, **RECIPE), "--out", home / "dist")
    return home / "dist" / "tiny" / "1.0.0"


@pytest.fixture(scope="module")
def rows(folder):
    return [row for config in manifest_of(folder)["configs"] for row in jsonl_rows(folder, config)]


def config_of(row):
    return row["id"].partition("/")[0]


def reply_to(row):
    """In turn: right after a blank line, only the first gold item, and wrong."""
    return ["Let me see.\n\n" + row["answer"], row["target"][0], "No idea."][int(row["id"][-1]) % 3]


def expected(row):
    return [1, 1 / len(row["target"]), 0][int(row["id"][-1]) % 3]


def row_of(request, rows):
    (row,) = (row for row in rows if request.prompt.startswith(row["input"]))
    return row


def printed(shell, dataset, form, *options):
    harness, number = FORMS[form]
    words = ["hayrick", "export", str(dataset), "--to", harness, "--out", "Bo's [new] t@sks", *options]
    lines = [line for line in shell.run(shlex.join(words)).splitlines() if line and line[0] != "#"]
    return lines[2 * number : 2 * number + 2]


def reported(shell, form):
    """The harness's own figures: `overall`, each config, and in Inspect each length and depth."""
    if form == "inspect":
        from inspect_ai.log import read_eval_log

        (path,) = [*shell.home.glob("*/logs/**/*.eval"), *shell.home.glob("*/logs/**/*.json")]
        metrics = read_eval_log(str(path), header_only=True).results.scores[0].metrics
        return {
            name.removeprefix("config=").replace("accuracy", "overall"): metric.value
            for name, metric in metrics.items()
        }
    (path,) = shell.home.glob("*/logs/**/results_*.json")
    results = json.loads(path.read_bytes())["results"]
    return {
        name.partition(f"_{form}_")[2] or "overall": result["score,none"] for name, result in results.items()
    }


def check_agreement(shell, form, score_command):
    ours = json.loads(shell.run(f"{score_command} --json"))
    ours = {name: part["accuracy"] for name, part in {"overall": ours["overall"], **ours["configs"]}.items()}
    theirs = reported(shell, form)
    # Only the order of a sum of floats may differ.
    assert {name: theirs[name] for name in ours} == pytest.approx(ours, rel=0, abs=1e-12)
    assert shell.hosts == {"127.0.0.1"}
    return theirs


@pytest.mark.parametrize("form", FORMS)
def test_the_printed_command_sends_whole_prompts_and_scores_as_hayrick_does(shell, folder, rows, form):
    command, score_command = printed(shell, folder, form)
    with MockModel(lambda request: reply_to(row_of(request, rows))) as model:
        shell.run(command, BASE_URL=model.url)

    prompts = [row["input"] + (f"\n{row['answer_prefix']}" if form == "completion" else "") for row in rows]
    assert sorted(request.prompt for request in model.requests) == sorted(prompts)
    assert any("{{ name }}" in row["input"] and TEMPLATE in row["answer_prefix"] for row in rows)
    for request in model.requests:
        config, body = config_of(row_of(request, rows)), request.body
        budget = max(row["max_new_tokens"] for row in rows if config_of(row) == config)
        assert body["max_tokens"] == (None if form == "chat" else budget)
        assert (body["model"], body["temperature"], body.get("stop") or []) == ("org/mock", 0, [])
        assert len(body.get("messages", [])) == (form != "completion")

    figures = check_agreement(shell, form, score_command)
    assert {0, 0.5, 1} == set(map(expected, rows))
    assert figures["overall"] == pytest.approx(fmean(map(expected, rows)))
    if form == "inspect":
        for key in ("length", "depth"):
            for value in {row[key] for row in rows}:
                mean = fmean(expected(row) for row in rows if row[key] == value)
                assert figures[f"{key}={value}"] == pytest.approx(mean)


@pytest.mark.parametrize(
    ("form", "budget"), [("chat", "--gen_kwargs max_gen_toks=999"), ("inspect", "--max-tokens 999")]
)
def test_a_hub_version_keeps_its_commit_with_a_chosen_scorer_and_budget(shell, folder, rows, form, budget):
    with StandIn() as hub, MockModel(lambda request: f"0{row_of(request, rows)['target'][0]}0") as model:
        hub.seed(REPO, files_of(folder), tag="v1.0.0")
        # Otherwise huggingface_hub asks the Hub itself for a list that goes into its User-Agent.
        shell.environment |= {"HF_ENDPOINT": hub.url, "HF_HUB_DISABLE_TELEMETRY": "1"}
        command, score_command = printed(
            shell, f"{REPO}@1.0.0", form, "--only", "pair-*", "--scorer", "substring"
        )
        hub.seed(REPO, {"manifest.json": "{}"}, tag="v1.0.0")
        # Another machine, after the tag has moved.
        shell.run(f"{command} {budget}", BASE_URL=model.url, HAYRICK_CACHE=str(shell.home / "other"))
        assert check_agreement(shell, form, score_command)["overall"] == 0.5
    assert [request.body["max_tokens"] for request in model.requests] == [999] * 6


@pytest.mark.parametrize("form", ["chat", "inspect"])
def test_rows_rebuilt_after_the_export_are_refused(shell, tmp_path, form):
    command, _ = printed(shell, build(tmp_path / "project"), form)
    build(tmp_path / "project", seed=1)
    with MockModel(lambda request: "") as model:
        result = shell.attempt(command, BASE_URL=model.url)
    assert result.returncode != 0
    assert "This task was exported from tiny@1.0.0" in result.stdout + result.stderr
    assert model.requests == []


@pytest.mark.parametrize("log_format", ["eval", "json"])
def test_inspect_logs_tell_failed_truncated_and_cut_off_rows(shell, folder, rows, log_format):
    from hayrick.predictions.harness_logs import inspect_predictions
    from hayrick.predictions.prediction import status_of

    replies = [failure(400), Answer("1", prompt_tokens=5), Answer("", "length"), Answer("Yes. " * 99)]
    command, _ = printed(shell, folder, "inspect")
    with MockModel(lambda request: replies[int(row_of(request, rows)["id"][-1])]) as model:
        options = f"-T only='lines-*' --log-format {log_format}"
        shell.run(f"{command} {options}", BASE_URL=model.url)
    (path,) = shell.home.glob(f"*/logs/**/*.{log_format}")
    found = sorted(inspect_predictions(path), key=lambda prediction: prediction.id)
    assert [status_of(p, 180) for p in found] == ["failed", "truncated", "cut_off", "scored"]
    assert found[3].response == replies[3].text
    assert [p.row_hash for p in found] == [row["row_hash"] for row in jsonl_rows(folder, "lines-512")]
    assert shell.hosts == {"127.0.0.1"}


def test_inspect_sets_an_overflow_aside_and_gives_a_long_reply_room(shell, folder, rows):
    def reply(request):
        row = row_of(request, rows)
        if row["length"] > 512:
            return failure(400, "request (8031 tokens) exceeds the available context size (1536 tokens)")
        return Answer("Let me see", "length") if request.budget else row["answer"]

    command, score_command = printed(shell, folder, "inspect")
    with MockModel(reply) as model:
        shell.run(command, BASE_URL=model.url)
    assert reported(shell, "inspect")["overall"] == 1
    scored = shell.run(score_command)
    assert "100.0%" in scored and "exceeds the available context size" in scored


def test_a_reply_that_lm_evals_budget_may_have_cut_has_no_score(shell, folder):
    command, score_command = printed(shell, folder, "chat", "--only", "lines-*")
    command += " --gen_kwargs max_gen_toks=20"
    with MockModel(lambda request: Answer("Let me look for it. " * 4, "length")) as model:
        shell.run(command, BASE_URL=model.url)
        assert math.isnan(reported(shell, "chat")["overall"])
        assert "4 cut off" in shell.run(score_command)
        shell.run(f"rm -r */logs; {command} --metadata keep_budget=true", BASE_URL=model.url)
    assert check_agreement(shell, "chat", f"{score_command} --keep-budget")["overall"] == 0


@pytest.mark.parametrize("form", ["chat", "inspect"])
def test_only_the_key_that_is_named_for_the_server_goes_there(shell, folder, form):
    command, _ = printed(shell, folder, form, "--only", "lines-*")
    openais = dict.fromkeys(["OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"], "made-up-secret")
    with MockModel(lambda request: "42") as model:
        shell.run(command, BASE_URL=model.url, SERVER_API_KEY="its-own", **openais)
    assert {request.headers["authorization"] for request in model.requests} == {"Bearer its-own"}
    assert "made-up-secret" not in str(model.requests)


@pytest.fixture(scope="module")
def chats(tmp_path_factory):
    tasks = {"turns": {"variant": "mrcr", "form": "turns"}, "city": {"variant": "arize"}}
    settings = {"system": "Read {{ 7 * 7 }} with care.", "lengths": ["4k"], "haystack": "sotu_screened"}
    return build(tmp_path_factory.mktemp("chats"), tasks=tasks, **settings)


@pytest.mark.parametrize("form", ["chat", "inspect"])
def test_a_system_prompt_and_turns_arrive_as_messages(shell, chats, form):
    rows = [row for config in manifest_of(chats)["configs"] for row in jsonl_rows(chats, config)]
    assert any(turn["role"] == "assistant" for row in rows for turn in row["messages"])

    def answer(request):
        (row,) = (row for row in rows if row["messages"] == request.body["messages"])
        return f"[THINK]1234567?[/THINK]{row['answer']}"

    command, score_command = printed(shell, chats, form)
    with MockModel(answer) as model:
        shell.run(command, BASE_URL=model.url)
    assert len(model.requests) == len(rows)
    assert check_agreement(shell, form, score_command)["city-4k"] == 1


def test_lm_eval_refuses_to_send_messages_as_plain_text(shell, chats):
    command, _ = printed(shell, chats, "chat")
    command = command.replace("local-chat-completions --apply_chat_template", "local-completions")
    with MockModel(lambda request: "") as model:
        result = shell.attempt(command, BASE_URL=model.url)
    assert "Add --apply_chat_template" in result.stderr
    assert model.requests == []
