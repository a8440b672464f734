"""`check`, through the real client, against servers whose limits are known."""

import json
import re
from collections import Counter
from itertools import islice

# It reads HF_ENDPOINT once, and that must not be the stand-in's.
import huggingface_hub.constants  # noqa: F401
import pytest

import hayrick
import mock_model
from hayrick.dataset import Dataset
from hayrick.running.check.asking import spread_rows
from hub_standin import StandIn
from hub_standin.commands import REPO, files_of
from mock_model import Answer, MockModel, Raw, failure
from tiny_project import build, invoke, refusal, run, write_recipe

NEEDLE = re.compile(r"magic (?:numbers for )?(.{1,40}?) (?:number )?is: (\d+)")


class Model:
    """Finds needles up to its knee, behind a server with a window. `read` is what that server has taken."""

    def __init__(self, knee=10**9, window=10**9, cuts=False, thinks=0, tokens_per_word=1):
        self.knee = knee
        self.window = window
        self.cuts = cuts
        self.thinks = thinks
        self.tokens_per_word = tokens_per_word
        self.read = []

    def __call__(self, request):
        tokens = round(self.tokens_per_word * len(re.findall(r"\w+|[^\w\s]+", request.prompt))) + 20
        if tokens + request.budget > self.window and not self.cuts:
            return failure(400, f"This model's maximum context length is {self.window} tokens.")
        self.read.append(min(tokens, self.window))
        if tokens > self.window:
            return Answer("I cannot tell.", prompt_tokens=self.window)
        if request.budget < self.thinks:
            return Answer("<think>" + "Hmm " * request.budget, "length", tokens)
        question = request.prompt.rpartition("What ")[2]
        found = [f"{key}: {number}" for key, number in NEEDLE.findall(request.prompt) if key in question]
        thought = f"<think>{'Hmm ' * self.thinks}</think>" if self.thinks else ""
        return Answer(thought + (", ".join(found) if tokens <= self.knee else "No idea."), "stop", tokens)


@pytest.fixture(scope="module")
def dataset(tmp_path_factory):
    tasks = {"plain": {"variant": "arize"}, "rivals": {"variant": "arize", "distractors": 2}}
    grid = {"lengths": [0, 512, "1k", "2k"], "depths": {"count": 11}, "samples": 22}
    return build(tmp_path_factory.mktemp("check"), tasks=tasks, formats=["jsonl"], **grid)


def check(model, *words):
    with MockModel(model) as server:
        result = invoke("check", "--base-url", server.url, "--model", "m", "--retries", 0, "--json", *words)
    assert result.stdout, result.output
    return result.exit_code, json.loads(result.stdout)


def test_it_stops_at_the_knee_and_score_and_report_read_its_file(dataset, tmp_path):
    model = Model(knee=600)
    out = tmp_path / "replies.jsonl"
    code, found = check(model, dataset, "--out", out, "--require", 512)
    assert (code, found["effective_length"]) == (0, 512)
    assert {name: step["decision"] for name, step in found["lengths"].items()} == {
        "512": "passed",
        "1024": "failed",
    }
    assert found["prompt_tokens"] == sum(model.read)
    assert len(model.read) < 30

    scored = json.loads(run("score", dataset, out, "--json"))
    assert scored["effective"]["verdict"] == "no_verdict"  # Most rows were not asked.
    assert scored["counts"]["missing"] == 0
    run("report", dataset, out, "--out", tmp_path / "report")

    with pytest.raises(AssertionError, match="weights or settings have changed"):
        check(Model(), dataset, "--out", out)
    # The file answers these, so the server, which now has no knee, is not asked.
    for required, expected in ((512, 0), ("1k", 3), ("1M", 3), (800, 4)):
        code, again = check(Model(), dataset, "--out", out, "--require", required, "--same-model")
        assert (code, again["prompt_tokens"], again["lengths"]) == (expected, 0, found["lengths"])


def test_of_a_dataset_on_the_hub_it_fetches_only_what_it_asks(tmp_path, monkeypatch):
    run("freeze", write_recipe(tmp_path, samples=6), "--out", tmp_path)
    with StandIn() as hub:
        for name, value in hub.environment(tmp_path).items():
            monkeypatch.setenv(name, value)
        hub.seed(REPO, files_of(tmp_path / "tiny/1.0.0"), tag="v1.0.0")
        assert check(Model(knee=0), f"{REPO}@1.0.0")[0] == 3
        assert {path.split("/")[1] for path in hub.shards_fetched()} == {"city-512", "lines-512"}


def test_a_length_that_no_row_has_is_not_met(dataset):
    code, found = check(Model(), dataset, "--only", "*-512", "--require", "1k")
    assert (code, found["effective"]["text"]) == (4, "at least 512")


def test_a_model_that_fails_the_shortest_length_falls_short(dataset):
    code, found = check(Model(knee=0), dataset)
    assert (code, found["effective_length"]) == (3, None)


@pytest.mark.parametrize(("cuts", "cause"), [(False, "too_long"), (True, "truncated")])
def test_a_small_window_is_the_servers_fault_and_a_larger_one_resumes(dataset, tmp_path, cuts, cause):
    options = [dataset, "--out", tmp_path / "replies.jsonl", "--require", "2k"]
    model = Model(window=1024, cuts=cuts)
    code, found = check(model, *options)
    assert (code, found["effective_length"], found["cause"]) == (4, 1024, cause)
    assert re.search("1,?024", found["effective"]["reason"])
    assert "server's window" in found["cure"]
    assert found["prompt_tokens"] == sum(model.read)

    model = Model()
    code, found = check(model, *options, "--same-model")
    assert (code, found["effective_length"]) == (0, 2048)
    assert min(model.read) > 1024


def test_reasoning_that_outruns_a_fixed_budget_is_no_failure(dataset, tmp_path):
    options = [dataset, "--out", tmp_path / "replies.jsonl", "--window", 512]
    code, found = check(Model(thinks=300), *options, "--max-tokens", 100)
    assert (code, found["effective_length"], found["cause"]) == (4, None, "cut_off")
    assert check(Model(thinks=300), *options)[0] == 0


def test_an_answer_that_a_fixed_budget_cuts_short_is_no_failure(dataset):
    code, found = check(lambda request: Answer("The number is", "length"), dataset, "--max-tokens", 3)
    assert (code, found["cause"]) == (4, "cut_off")


@pytest.mark.parametrize("budget", [1, 3000, 14000, 26000])
def test_the_budget_holds_with_repeats_and_probes(dataset, budget):
    model = Model(window=2500, cuts=True, thinks=300, tokens_per_word=1.7)
    code, found = check(model, dataset, "--budget", budget, "--concurrency", 8)
    assert budget - 5000 < found["prompt_tokens"] == sum(model.read) <= budget
    assert (code, found["cause"]) == (4, "budget")


def test_a_server_that_breaks_on_long_rows_leaves_the_shorter_verdicts(dataset):
    model = Model()
    for fault, cause in ((Raw(0), "failed"), (failure(402, "insufficient credit"), "server")):
        code, found = check(lambda r, fault=fault: fault if len(r.prompt) > 2000 else model(r), dataset)
        assert (code, found["effective_length"], found["cause"]) == (4, 512, cause)


def test_the_first_rows_cover_the_tasks_depths_and_contexts(tmp_path):
    tasks = {"a": {"variant": "arize"}, "b": {"variant": "longchat", "questions_per_context": 3}}
    opened = Dataset.open(build(tmp_path, tasks=tasks, lengths=[512], depths={"count": 11}, samples=22))
    rows = {row["id"]: row for config in opened.select() for row in opened.rows(config)}
    assert sorted(spread_rows(opened, opened.select())) == sorted(rows)
    first = [rows[row_id] for row_id in islice(spread_rows(opened, opened.select()), 10)]
    assert Counter(row["task"] for row in first) == {"a": 5, "b": 5}
    assert len({row["depth"] for row in first}) == 10
    for task in (first[0::2], first[1::2]):
        assert min(row["depth"] for row in task) < 30 < 70 < max(row["depth"] for row in task)
    assert len({json.loads(row["details"])["shared_context"] for row in first[1::2]}) == 5


def test_its_own_rows_fit_a_looser_vocabulary_and_resume_under_a_larger_window(tmp_path, monkeypatch):
    listing = Raw(200, {"data": [{"id": "other", "max_model_len": 9}, {"id": "m", "max_model_len": 3000}]})
    monkeypatch.setattr(mock_model._Handler, "do_GET", lambda self: self._send(listing), raising=False)
    out = tmp_path / "replies.jsonl"
    model = Model(window=3000, thinks=100, tokens_per_word=1.4)
    code, found = check(model, "--out", out)
    assert (code, found["effective"]["text"]) == (0, "at least 3000")
    assert found["lengths"]["3000"]["unscored"] == {}
    assert found["lengths"]["3000"]["tokens_read"] > 2200

    with MockModel(Model(knee=2900, thinks=100, tokens_per_word=1.4)) as server:
        result = hayrick.check(hayrick.Server(server.url, "m"), window="1M", require="4k", out=out)
    assert (result.verdict, result.effective_length) == ("falls_short", 3000)
    assert result.reused
    assert "Required 4k: falls short." in str(result)
    built = Dataset.open(tmp_path / "replies.jsonl.rows/check/1.0.0").manifest.configs
    assert max(config.length for config in built.values()) == 4096
    assert {row.score for row in hayrick.score_file(result.dataset, out).outcomes if row.length == 4096} == {
        0
    }


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--window", "4k", "--require", "8k"], "beyond the window"),
        (["--window", "100"], "at least 512"),
        (["--budget", "0"], "at least one token"),
        (["--budget", "lots"], "--budget"),
        (["--only", "*-4k"], "DATASET"),
    ],
)
def test_options_that_cannot_work_are_refused_before_any_request(words, message):
    with MockModel(Model()) as server:
        assert message in refusal("check", "--base-url", server.url, "--model", "m", *words)
    assert server.requests == []
