"""What a run learns from its first rows, and what it does about it."""

import json
import os
import re
import sys
import threading
from dataclasses import replace

import pytest

from hayrick import score_file
from hayrick.dataset.prompts import prompt_parts
from hayrick.running.client import Server
from mock_model import Answer, MockModel, failure
from tiny_project import build, invoke, jsonl_rows, manifest_of, refusal, run

CITY = {"city": {"variant": "arize"}}
# Rows that are 112 tokens short of their lengths, with a budget of 64.
STEADY = {"reserve": 112}


@pytest.fixture(scope="module")
def dataset(tmp_path_factory):
    return build(
        tmp_path_factory.mktemp("learning"), lengths=[512, "1k", "2k"], samples=4, tasks=CITY, **STEADY
    )


@pytest.fixture(scope="module")
def long_dataset(tmp_path_factory):
    home = tmp_path_factory.mktemp("long")
    return build(home, lengths=[512, "8k"], samples=4, tasks={"lines": {"variant": "lrt"}})


@pytest.fixture(scope="module")
def listening():
    with MockModel(None) as model:
        model.client = Server(model.url, "m").client()  # Making one is slow.
        yield model


@pytest.fixture
def model(listening, monkeypatch):
    monkeypatch.setattr(Server, "client", lambda self: listening.client)
    listening.requests.clear()
    listening.reply = lambda request: "42"
    return listening


@pytest.fixture
def out(tmp_path):
    return tmp_path / "replies.jsonl"


@pytest.fixture
def options(model, out):
    return ["--base-url", model.url, "--model", "m", "--out", out]


@pytest.fixture
def command(dataset, options):
    return ["run", dataset, *options]


def lines(path):
    """The last line of each row."""
    saved = map(json.loads, path.read_bytes().splitlines())
    return list({line["id"]: line for line in saved}.values())


def statuses(path):
    """The statuses at each length."""
    found = {}
    for line in lines(path):
        found.setdefault(re.search(r"-(\w+)/", line["id"])[1], set()).add(line["status"])
    return {length: " ".join(sorted(names)) for length, names in found.items()}


def asked(model):
    """The requests that are no probes."""
    return [request for request in model.requests if "request's number" not in request.prompt]


ALL_SCORED = {"512": "scored", "1k": "scored", "2k": "scored"}


def tokens(text):
    """As the dataset's tokenizer counts."""
    return len(re.findall(r"\w+|[^\w\s]+", text))


def thinker(style, needs=700):
    """A model that writes so many words before its answer, as far as its budget goes."""

    def reply(request):
        thought = " ".join(f"step{n * n % 9973}" for n in range(min(needs, request.budget)))
        ended = request.budget > needs
        reason = "stop" if ended else "length"
        if style == "apart":
            return Answer("42" if ended else None, reason, reasoning=thought)
        if style == "hidden":
            return Answer("42" if ended else "", reason, usage={"completion_tokens": tokens(thought)})
        opening, closing = {
            "tagged": ("<think>", "</think>"),
            "opened": ("", "</think>"),
            "chatty": ("", ""),
        }[style]
        return Answer(f"{opening}{thought}{closing} 42" if ended else opening + thought, reason)

    return reply


@pytest.mark.parametrize("style", ["apart", "hidden", "tagged", "opened", "chatty"])
def test_the_budget_is_found_on_short_rows_and_long_ones_are_paid_for_once(command, model, out, style):
    model.reply = thinker(style)
    result = invoke(*command)
    assert result.exit_code == 0 and "is asked again" in result.stderr
    assert statuses(out) == ALL_SCORED
    assert all(line["response"].endswith("42") and line["max_tokens"] > 700 for line in lines(out))
    assert sum(tokens(request.prompt) > 512 for request in asked(model)) == 8
    assert len(model.requests) - len(asked(model)) <= 6


@pytest.mark.parametrize("style", ["apart", "opened"])
def test_reasoning_of_20000_tokens_gets_room(command, model, out, style):
    model.reply = thinker(style, needs=20_000)
    run(*command, "--limit", 1)
    assert statuses(out) == ALL_SCORED
    assert [request.budget for request in asked(model)] == [64, 8192, 32768, 32768, 32768]


def test_a_resumed_run_remembers_the_budget_and_the_ratio(command, model, out):
    model.reply = thinker("opened")
    run(*command, "--only", "*-512")
    model.requests.clear()
    run(*command, "--same-model")
    assert [request.budget for request in asked(model)] == [8192] * 8
    assert all(line["expected_prompt_tokens"] for line in lines(out)[4:])


@pytest.mark.parametrize("style", ["apart", "opened"])
def test_a_fixed_budget_that_ends_in_mid_reasoning_stops_the_run_and_can_be_raised(
    command, model, out, style
):
    model.reply = thinker(style)
    result = invoke(*command, "--max-tokens", 100)
    assert result.exit_code == 1 and "Raise --max-tokens" in result.stderr
    assert max(tokens(request.prompt) for request in model.requests) < 512
    for line in lines(out):
        assert (line["status"], line["finish_reason"]) == ("cut_off", "length")
        assert (line["reasoning"] or line["response"]).startswith("step0 step1")
    run(*command, "--max-tokens", 1000)
    assert statuses(out) == ALL_SCORED
    assert "--max-tokens 1000" in refusal(*command, "--max-tokens", 900)


@pytest.mark.parametrize("only", ["*", "*-2k"])
def test_long_working_on_some_rows_gets_room_whatever_rows_run_beside_them(command, model, out, only):
    model.reply = lambda request: thinker("chatty", 1000)(request) if tokens(request.prompt) > 1024 else "42"
    run(*command, "--only", only)
    assert {(line["status"], line["response"][-2:]) for line in lines(out)} == {("scored", "42")}


def test_a_kept_budget_scores_replies_as_they_stand_and_a_larger_one_asks_again(command, model, out):
    model.reply = lambda request: thinker("chatty")(request) if tokens(request.prompt) > 1024 else "42"
    run(*command, "--keep-budget")
    assert {(line["status"], line["max_tokens"]) for line in lines(out)} == {("scored", 64)}
    assert "0 rows to ask" in run(*command, "--keep-budget")
    assert "4 rows to ask, 8 saved" in run(*command, "--keep-budget", "--max-tokens", 1000)
    assert {line["finish_reason"] for line in lines(out)} == {"stop"}


def test_a_reply_that_the_window_ends_is_not_given_a_larger_budget_but_is_resumed(command, model, out):
    model.reply = lambda request: Answer("Let me see", "length", usage={"completion_tokens": 20})
    run(*command)
    assert [request.budget for request in asked(model)] == [64] * 12
    assert set(statuses(out).values()) == {"cut_off"}
    model.reply = lambda request: "42"
    run(*command)
    assert statuses(out) == ALL_SCORED


def test_a_reply_is_not_lost_when_asking_again_brings_none(command, model, out):
    model.reply = thinker("chatty")
    run(*command, "--completion", "--limit", 1)
    model.reply = lambda request: failure(400, "prompt is too long")
    assert "3 rows cannot fit" in invoke(*command, "--completion", "--limit", 1, "--max-tokens", 9000).stderr
    assert statuses(out) == ALL_SCORED


def test_a_budget_may_be_fixed_later_if_it_holds_the_saved_replies(command, model):
    model.reply = thinker("apart")
    run(*command, "--limit", 1)
    assert "--max-tokens" in refusal(*command, "--max-tokens", 600)
    assert "9 rows to ask" in run(*command, "--max-tokens", 800)


def test_text_after_an_end_token_is_not_taken_for_reasoning(command, model, out):
    model.reply = lambda request: Answer("42<|im_end|> What is the number of the other city? 42", "length")
    run(*command, "--completion")
    assert {(line["status"], line["max_tokens"]) for line in lines(out)} == {("scored", 64)}


def test_a_model_that_never_ends_and_never_repeats_stops_the_run(command, model):
    model.reply = thinker("opened", needs=10**6)
    assert "none of the first replies ended" in invoke(*command, "--concurrency", 1).stderr
    assert max(tokens(request.prompt) for request in model.requests) < 512


def test_a_model_that_loops_is_scored_without_the_largest_budget(command, model, out):
    model.reply = lambda request: Answer("It is " * (request.budget // 2), "length")
    run(*command, "--limit", 1)
    assert {(line["status"], line["max_tokens"]) for line in lines(out)} == {("scored", 8192)}
    assert "0 rows to ask" in run(*command, "--limit", 1)


def test_working_that_looks_like_a_loop_gets_a_larger_budget(command, model, out):
    working = Answer("I go up by one more generation. " * 300, "length")
    model.reply = lambda request: working if request.budget < 8192 else "42"
    run(*command, "--limit", 1)
    assert {line["response"] for line in lines(out)} == {"42"}


def test_not_even_an_unscored_reply_of_another_model_is_saved(command, model, out):
    run(*command, "--limit", 1)
    model.reply = lambda request: Answer("Let me", "length", usage={"completion_tokens": 20}, model="other")
    assert "now answers as 'other'" in invoke(*command, "--same-model").stderr
    assert set(statuses(out).values()) == {"scored"}


def test_a_base_model_is_given_no_more_room(command, model):
    model.reply = thinker("chatty")
    run(*command, "--completion")
    assert [request.budget for request in asked(model)] == [64] * 12


@pytest.mark.parametrize("says", ["This model's maximum context length is 1800 tokens.", "Prompt too long"])
def test_a_raised_budget_gives_way_to_the_window(command, model, out, says):
    def reply(request):
        if tokens(request.prompt) + request.budget > 1800:
            return failure(400, says)
        return replace(thinker("apart", needs=300)(request), prompt_tokens=tokens(request.prompt))

    model.reply = reply
    invoke(*command)
    assert statuses(out) == {"512": "scored", "1k": "scored", "2k": "too_long"}


def test_a_raised_budget_gives_way_to_the_models_limit(command, model, out):
    too_large = failure(400, "max_tokens: 8192 > 4096, which is the maximum allowed number of output tokens")
    model.reply = lambda request: too_large if request.budget > 4096 else thinker("apart")(request)
    run(*command)
    assert {(line["status"], line["max_tokens"]) for line in lines(out)} == {("scored", 4096)}


def test_reasoning_without_an_answer_is_saved_and_is_not_a_wrong_answer(command, model, out):
    model.reply = lambda request: Answer(None, reasoning="It is 42.")
    assert "reasoning parser" in invoke(*command).stderr
    saved = {(line["status"], line["response"], line["reasoning"]) for line in lines(out)}
    assert saved == {("failed", None, "It is 42.")}


def counting(ratio=1, overhead=30, cut=lambda count: count):
    return lambda request: Answer("42", prompt_tokens=cut(round(ratio * tokens(request.prompt)) + overhead))


@pytest.mark.parametrize(("ratio", "overhead"), [(0.3, 30), (0.55, 30), (1, 0), (1, 600), (1.66, 30)])
def test_another_vocabulary_or_a_long_template_is_not_truncation(command, model, out, ratio, overhead):
    model.reply = counting(ratio, overhead)
    run(*command)
    assert statuses(out) == ALL_SCORED
    # What is expected of a row rests on the replies before it, so their order must be fixed.
    out.unlink()
    run(*command, "--concurrency", 1)
    for line in lines(out)[-3:]:
        assert line["expected_prompt_tokens"] == pytest.approx(line["usage"]["prompt_tokens"], rel=0.05)


@pytest.mark.parametrize(
    ("ratio", "cut", "whole"),
    [
        (1.66, lambda count: count if count <= 2560 else 1282, 2),  # As Ollama does.
        (1.66, lambda count: count if count <= 2560 else count // 2, 2),
        (0.55, lambda count: min(count, 800), 2),
        (1.08, lambda count: min(count, 2048), 2),
        (1, lambda count: min(count, 1930), 2),  # It cuts 2%, to no usual window.
        (1, lambda count: min(count, 700), 1),
        (1, lambda count: min(count, 300), 0),
    ],
)
def test_truncation_is_seen_under_any_vocabulary(command, model, out, ratio, cut, whole):
    model.reply = counting(ratio, cut=cut)
    assert "truncated" in run(*command)
    assert list(statuses(out).values()) == ["scored"] * whole + ["truncated"] * (3 - whole)


@pytest.mark.parametrize("only", ["*", "*-1k"])
@pytest.mark.parametrize("cut", [lambda n: min(n, 1400), lambda n: n if n <= 1400 else 702])
def test_a_reply_during_which_the_context_shifted_is_truncated(command, model, out, cut, only):
    count = counting(cut=cut)
    model.reply = lambda request: replace(
        thinker("apart")(request), prompt_tokens=count(request).prompt_tokens
    )
    run(*command, "--only", only)
    assert statuses(out)["1k"] == "truncated" and statuses(out).get("512", "scored") == "scored"


@pytest.mark.parametrize(
    "keeps",
    [lambda words: words[-1000:], lambda words: words[:1000], lambda words: words[:400] + words[-400:]],
)
def test_the_window_of_a_server_that_counts_nothing_is_probed(command, dataset, model, out, keeps):
    def reply(request):
        words = request.prompt.split(" ")
        codes = re.findall(r"check code is (\d+)", " ".join(words if len(words) < 1000 else keeps(words)))
        return Answer(" ".join(codes) or "42", prompt_tokens=0)

    model.reply = reply
    run(*command)
    assert statuses(out) == {"512": "scored", "1k": "scored", "2k": "truncated"}
    assert len(model.requests) <= 12 + 4
    assert "counts no tokens" in run("score", dataset, out)


def test_a_model_too_weak_for_the_probe_is_told_the_way_to_its_score(command, dataset, model, out):
    model.reply = lambda request: Answer("42", prompt_tokens=0)
    for printed in (run(*command), run("score", dataset, out)):
        assert "`hayrick score --truncated-below 0` scores them" in printed
    found = json.loads(run("score", dataset, out, "--truncated-below", 0, "--json"))
    assert found["official"] == {"512": 0, "1024": 0, "2048": 0}


def test_a_reply_that_fills_its_budget_has_not_ended_whatever_the_server_says(command, model, out):
    model.reply = lambda request: replace(thinker("chatty")(request), finish_reason="stop")
    run(*command, "--only", "*-512")
    assert all(line["response"].endswith(" 42") for line in lines(out))


def test_a_tokenizer_shows_a_slight_truncation(command, dataset, model, out):
    model.reply = counting(overhead=0, cut=lambda count: min(count, 1800))
    run(*command, "--tokenizer", dataset.parents[2] / "words.json")
    assert statuses(out) == {"512": "scored", "1k": "scored", "2k": "truncated"}


def test_truncated_rows_are_asked_again_but_not_all_while_the_window_is_the_same(command, model, out):
    model.reply = counting(cut=lambda count: min(count, 700))
    run(*command)
    model.requests.clear()
    assert "8 rows truncated" in run(*command, "--concurrency", 1, "--same-model")
    assert sum(request.budget == 64 for request in model.requests) == 1
    model.reply = counting()
    run(*command)
    assert statuses(out) == ALL_SCORED


@pytest.mark.parametrize("short_rows", [True, False])
def test_long_rows_alone_are_preceded_by_short_prompts(
    long_dataset, options, model, out, tmp_path, short_rows
):
    if not short_rows:
        long_dataset = build(tmp_path, lengths=["8k"], samples=4, tasks={"lines": {"variant": "lrt"}})
    count = counting(1.66, cut=lambda count: min(count, 9100))
    model.reply = lambda request: replace(
        thinker("opened")(request), prompt_tokens=count(request).prompt_tokens
    )
    run("run", long_dataset, *options, "--only", "*-8k")
    assert statuses(out) == {"8k": "truncated"}
    assert not any(request.budget < 8192 and request.budget != 16 for request in model.requests[6:])
    assert tokens(model.requests[0].prompt) < 1000


def caching(reports, window=10**6):
    """A server that counts only what follows the longest prefix that it has seen."""
    seen = [""]

    def reply(request):
        total = tokens(request.prompt)
        if total > window:
            return Answer("42", prompt_tokens=window)
        cached = max(tokens(os.path.commonprefix([request.prompt, prompt])) for prompt in seen)  # noqa: RUF071
        seen.append(request.prompt)
        usage = {"prompt_tokens_details": {"cached_tokens": cached}} if reports else {}
        return Answer("42", prompt_tokens=max(total - cached, 1), usage=usage)

    return reply


@pytest.fixture(scope="module")
def noise(tmp_path_factory):
    """Rows that share all of their text up to the needle."""
    tasks = {"key": {"variant": "passkey"}}
    return build(
        tmp_path_factory.mktemp("noise"),
        lengths=[512, "1k", "2k"],
        depths={"count": 5},
        samples=5,
        tasks=tasks,
        **STEADY,
    )


@pytest.mark.parametrize("reports", [True, False])
def test_a_count_without_the_cached_tokens_is_not_truncation(noise, options, model, out, reports):
    model.reply = caching(reports)
    sizes = {
        row["id"]: row["prompt_tokens"]
        for name in manifest_of(noise)["configs"]
        for row in jsonl_rows(noise, name)
    }
    for _ in ("a cold cache", "a warm one"):
        out.unlink(missing_ok=True)
        run("run", noise, *options, "--concurrency", 1)
        assert statuses(out) == ALL_SCORED
        for line in lines(out):
            count = line["usage"]["prompt_tokens"]
            assert count == pytest.approx(sizes[line["id"]], rel=0.1) or (count is None and not reports)


@pytest.mark.parametrize("reports", [True, False])
def test_a_cache_does_not_hide_truncation(noise, options, model, out, reports):
    model.reply = caching(reports, window=1200)
    run("run", noise, *options)
    assert statuses(out) == {"512": "scored", "1k": "scored", "2k": "truncated"}


def test_cached_tokens_that_are_in_the_count_are_not_added_to_it(noise, options, model, out):
    def reply(request):
        count = tokens(request.prompt) if tokens(request.prompt) < 1500 else 950
        cached = 0 if "request's number" in request.prompt else count - 5
        return Answer("42", prompt_tokens=count, usage={"prompt_tokens_details": {"cached_tokens": cached}})

    model.reply = reply
    run("run", noise, *options)
    assert statuses(out) == {"512": "scored", "1k": "scored", "2k": "truncated"}


def test_rows_longer_than_a_refused_one_are_not_sent(command, model, out):
    model.reply = lambda request: failure(400, "prompt is too long") if tokens(request.prompt) > 600 else "42"
    result = invoke(*command)
    assert "Not sent, as a shorter row was refused. HTTP 400: prompt is too long" in result.stderr
    assert "8 rows cannot fit" in result.stderr and "asks again" not in result.output
    assert statuses(out) == {"512": "scored", "1k": "too_long", "2k": "too_long"}
    assert max(tokens(request.prompt) for request in model.requests) < 1024
    invoke(*command)
    assert len(out.read_bytes().splitlines()) == 12
    model.reply = lambda request: "42"
    run(*command)
    assert statuses(out) == ALL_SCORED


def test_a_run_stops_when_everything_fails(command, model):
    model.reply = lambda request: failure(400, "Something new")
    assert (
        "in a row failed. The last: HTTP 400: Something new" in invoke(*command, "--concurrency", 64).stderr
    )
    assert len(model.requests) <= 7


def test_rows_that_always_fail_do_not_block_the_others(command, model, out):
    model.reply = lambda request: (
        failure(400) if len(model.requests) <= 5 or tokens(request.prompt) < 512 else "42"
    )
    assert "Stopped" in invoke(*command, "--concurrency", 1).stderr
    invoke(*command, "--concurrency", 1)
    assert statuses(out) == {"512": "failed", "1k": "scored", "2k": "scored"}


def test_filtered_rows_are_asked_again_only_on_request(command, model):
    model.reply = lambda request: Answer("", "content_filter")
    assert "12 rows filtered" in invoke(*command).stderr
    assert "0 rows to ask" in run(*command, "--dry-run")
    assert "12 rows to ask" in run(*command, "--dry-run", "--again", "filtered")


def test_the_servers_name_for_the_model_is_saved_and_a_change_stops_the_run(command, model, out):
    model.reply = lambda request: Answer("42", model="small.gguf")
    assert invoke(*command, "--limit", 1).stderr.count("calls the model 'small.gguf'") == 1
    assert {(line["model"], line["server_model"], line["limit"]) for line in lines(out)} == {
        ("m", "small.gguf", 1)
    }
    model.reply = lambda request: Answer("42", model="large.gguf")
    before = out.read_bytes()
    result = invoke(*command)
    assert result.exit_code == 1 and "came from 'small.gguf'" in result.stderr
    assert out.read_bytes() == before


def test_a_limit_of_one_gives_tasks_different_depths_but_keeps_pairs(options, out, tmp_path):
    tasks = {name: {"variant": "arize"} for name in "abc"} | {"pair": {"variant": "arize", "same_as": "b"}}
    dataset = build(tmp_path, lengths=[512], depths={"count": 11}, samples=11, tasks=tasks)
    run("run", dataset, *options, "--limit", 1)
    ids = {line["id"] for line in lines(out)}
    depths = {
        name: row["depth"] for name in tasks for row in jsonl_rows(dataset, f"{name}-512") if row["id"] in ids
    }
    assert len(set(depths.values())) == 3 and depths["pair"] == depths["b"]


def test_a_limit_spreads_over_the_depths_and_a_higher_one_keeps_its_rows(options, out, tmp_path):
    dataset = build(tmp_path, lengths=[512], depths={"count": 11}, samples=22, tasks=CITY)
    depth_of = {row["id"]: row["depth"] for row in jsonl_rows(dataset, "city-512")}
    run("run", dataset, *options, "--limit", 5)
    depths = sorted(depth_of[line["id"]] for line in lines(out))
    assert max(high - low for low, high in zip([0, *depths], [*depths, 100], strict=True)) <= 30
    assert "6 rows to ask, 5 saved" in run("run", dataset, *options, "--limit", 11)
    assert len({depth_of[line["id"]] for line in lines(out)}) == 11


def test_a_rows_messages_are_sent(options, model, tmp_path):
    dataset = build(tmp_path, lengths=[512], samples=1, tasks=CITY, system="Be exact.")
    run("run", dataset, *options)
    [row] = jsonl_rows(dataset, "city-512")
    assert [request.body["messages"] for request in model.requests] == [row["messages"]]
    assert row["messages"][0] == {"role": "system", "content": "Be exact."}


def test_rows_that_share_a_context_go_one_after_another_beside_other_contexts(options, model, tmp_path):
    tasks = {"lines": {"variant": "longchat", "questions_per_context": 4}}
    dataset = build(tmp_path, lengths=[512], samples=12, tasks=tasks)
    context_of = {row["input"]: prompt_parts(row)[0] for row in jsonl_rows(dataset, "lines-512")}
    together = threading.Barrier(3, timeout=60)

    def reply(request):
        together.wait()
        return "42"

    model.reply = reply
    run("run", dataset, *options)
    contexts = [context_of[request.prompt] for request in model.requests]
    assert [len(set(contexts[start : start + 3])) for start in range(0, 12, 3)] == [3] * 4


def test_a_dry_run_needs_no_openai_and_names_the_digest(dataset, out, monkeypatch):
    monkeypatch.setitem(sys.modules, "openai", None)
    printed = run(
        "run", dataset, "--base-url", "http://127.0.0.1:1/v1", "--model", "m", "--out", out, "--dry-run"
    )
    assert manifest_of(dataset)["digest"][:12] in printed


@pytest.mark.parametrize(("window", "status"), [(10**6, "scored"), (1900, "truncated")])
def test_one_count_for_all_rows_is_a_ceiling_only_if_a_longer_prompt_gets_it_too(
    tmp_path, options, model, out, window, status
):
    tasks = {"longer": {"variant": "arize", "reserve": 112}, "shorter": {"variant": "arize", "reserve": 150}}
    dataset = build(tmp_path, lengths=["2k"], samples=3, tasks=tasks)
    model.reply = lambda request: Answer(
        "42", prompt_tokens=min(1900 + 16 * ("request's number" in request.prompt), window)
    )
    invoke("run", dataset, *options)
    assert {outcome.status for outcome in score_file(dataset, out).outcomes} == {status}
