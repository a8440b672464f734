"""A model that is always right, behind servers that are not: every figure is 100% or withheld."""

import json
import random
import re
import threading
import time
from dataclasses import dataclass, field, replace

import pytest

from hayrick import HayrickError, score_file
from hayrick.dataset import Dataset
from hayrick.running.client import Server
from hayrick.running.run import open_run
from mock_model import Answer, MockModel, Raw, events, failure
from tiny_project import build

FAULTS = [
    failure(500),
    failure(503),
    Raw(0),
    Raw(200, {"choices": [{"message": {"content": ""}, "finish_reason": "stop"}]}),
    events({"choices": [{"delta": {"content": "It is"}}]}, "[DONE]"),
    Answer("It is", "abort"),
]
TOKEN = re.compile(r"\w+|[^\w\s]+")


@dataclass
class Served:
    """The model is right if its server let it see the whole prompt, and let it finish."""

    rows: dict
    rng: random.Random
    window: int = 10**6
    overflow: str = "refuses"
    """Or `ends` the reply, or shifts, and cuts a prompt to the window (`caps`) or to half (`halves`)."""
    ratio: float = 1
    counts: bool = True
    working: dict = field(default_factory=dict)
    """The tokens that it writes before its answer, by task."""
    marks: tuple = ("", "")
    output_limit: int = 10**6
    rate: int = 10**9
    """The tokens that it takes in a minute, which passes whenever somebody has waited for it."""
    fault_share: float = 0
    used: int = 0
    lock: threading.Lock = field(default_factory=threading.Lock)

    def __call__(self, request):
        common = request.prompt.count(" the")  # One token in any vocabulary.
        tokens = round(self.ratio * (len(TOKEN.findall(request.prompt)) - common)) + common + 20
        with self.lock:
            return self._refusal(tokens, request.budget) or self._reply(request, tokens)

    def _refusal(self, tokens, budget):
        if tokens + budget > self.rate:
            return failure(429, f"Request too large: Limit {self.rate}, Requested {tokens + budget}.")
        if self.used + tokens > self.rate:
            return failure(429, f"Limit {self.rate}, Used {self.used}, Requested {tokens}.")
        self.used += tokens
        if self.rng.random() < self.fault_share:
            return self.rng.choice(FAULTS)
        if budget > self.output_limit:
            return failure(400, f"max_tokens is too large: at most {self.output_limit}")
        if self.overflow == "refuses" and tokens + budget > self.window:
            return failure(400, f"This model's maximum context length is {self.window} tokens.")
        if self.overflow == "ends" and tokens >= self.window:
            return failure(400, "Prompt exceeds max length")
        return None

    def _reply(self, request, tokens):
        read = tokens
        if tokens > self.window:
            read = self.window if self.overflow == "caps" else self.window // 2 + 2
        if row := self.rows.get(request.prompt):
            working = self.working.get(row["task"], 0)
            answer = row["answer"]
        else:
            working = 0
            answer = " ".join(re.findall(r"check code is (\d+)", request.prompt)[read < tokens :]) or "Hello"
        written = working + 5
        room = min(request.budget, self.window - tokens) if self.overflow == "ends" else request.budget
        if row and tokens + written > self.window:
            answer = "0"
        thought = self.marks[0] + " ".join(f"s{n * n % 9973}" for n in range(min(working, room)))
        reply = Answer(f"{thought}{self.marks[1]}\nAnswer: {answer}", "stop", read)
        if written > room:
            reply = Answer(thought, "length", read)
        if not self.counts:
            return replace(reply, usage={"prompt_tokens": 0, "completion_tokens": 0, "total_tokens": 0})
        return replace(reply, usage={"completion_tokens": min(written, room)})

    def let_a_minute_pass(self, seconds):
        self.used = 0


@pytest.fixture(scope="module")
def dataset(tmp_path_factory):
    home = tmp_path_factory.mktemp("perfect")
    return Dataset.open(build(home, lengths=[512, "1k", "2k"], formats=["jsonl"]))


@pytest.fixture(scope="module")
def rows(dataset):
    return {row["input"]: row for config in dataset.select() for row in dataset.rows(config)}


@pytest.fixture(scope="module")
def listening():
    with MockModel(None) as model:
        model.client = Server(model.url, "m").client()  # Making one is slow.
        yield model


@pytest.fixture
def evaluate(dataset, listening, monkeypatch, tmp_path):
    def evaluate(served, **options):
        monkeypatch.setattr(Server, "client", lambda self: listening.client)
        monkeypatch.setattr(time, "sleep", served.let_a_minute_pass)
        listening.reply = served
        server = Server(listening.url, "m", notify=lambda text: None, **options)
        try:
            with open_run(dataset, server, tmp_path / "replies.jsonl") as run:
                run.ask_all().finished()
        except HayrickError as error:
            assert str(error).startswith("Stopped")
        return score_file(dataset.folder, tmp_path / "replies.jsonl")

    return evaluate


def figures(data, key=""):
    """Every accuracy and official score, wherever it stands."""
    if isinstance(data, dict):
        return [n for name, part in data.items() for n in figures(part, key if key == "official" else name)]
    if isinstance(data, list):
        return [n for part in data for n in figures(part)]
    return [data] if key in ("accuracy", "official") else []


@pytest.mark.parametrize(
    "seed", [pytest.param(n, marks=pytest.mark.slow if n >= 12 else ()) for n in range(60)]
)
def test_every_figure_is_perfect_or_withheld(evaluate, rows, seed):
    rng = random.Random(seed)
    served = Served(
        rows,
        rng,
        window=rng.choice([1024, 2048, rng.randrange(1100, 4000), rng.randrange(1100, 4000)]),
        overflow=["refuses", "ends", "caps", "halves"][seed % 4],
        ratio=rng.choice([1, rng.uniform(0.8, 1.3)]),
        counts=rng.random() < 0.75,
        working={
            task: rng.choice([0, rng.randrange(300), rng.randrange(1500)]) for task in ("city", "lines")
        },
        marks=rng.choice([("", ""), ("<think>", "</think>"), ("", "</think>")]),
        output_limit=rng.choice([10**6, 4096, 1024]),
        rate=rng.choice([10**9, rng.randrange(1500, 12000)]),
        fault_share=rng.choice([0, 0.05, 0.2]),
    )
    results = evaluate(served, max_tokens=rng.choice([None, None, rng.randrange(10, 1000)]))
    assert [outcome for outcome in results.outcomes if outcome.score not in (1, None)] == []
    printed = results.to_dict()
    assert figures(printed) and set(figures(printed)) <= {1, None}
    assert "below_threshold" not in json.dumps(printed["effective"])


def test_under_a_tight_rate_limit_every_row_is_answered_with_no_retry_to_spare(evaluate, rows, listening):
    listening.requests.clear()
    results = evaluate(Served(rows, random.Random(0), rate=2500), retries=0, concurrency=8)
    assert [outcome.score for outcome in results.outcomes] == [1] * len(rows)
    assert len(rows) < len(listening.requests) < 3 * len(rows)
