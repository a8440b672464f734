import json

import pytest

import hayrick
from mock_model import MockModel
from tiny_project import CONFIGS, build, jsonl_rows, run


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return build(tmp_path_factory.mktemp("evaluated"))


def oracle(row):
    return row["answer"]


def test_a_function_gives_what_the_command_gives_on_its_file(folder, tmp_path, capsys):
    out = tmp_path / "mine.jsonl"
    results = hayrick.evaluate(folder, lambda row: oracle(row) if row["length"] == 512 else "?", out=out)
    assert "/12" in capsys.readouterr().err
    assert (results.model, results.overall.accuracy, results.effective_length().length) == ("mine", 0.5, 512)
    assert results.to_dict() == json.loads(run("score", folder, out, "--json"))
    assert f"{results}\n" == run("score", folder, out)
    assert hayrick.score_file(folder, out) == results
    assert results.to_pandas().groupby("length").score.mean().to_dict() == {512: 1, 1024: 0}
    compared = hayrick.compare(hayrick.evaluate(folder, oracle, progress=False), results)
    assert compared.to_dict()["models"][1]["difference"]["mean"] == -0.5
    assert set(compared.to_pandas().model) == {"oracle", "mine"}


def test_a_run_that_broke_is_resumed_and_failures_are_asked_again(folder, tmp_path):
    asked = []

    def model(row):
        asked.append(row["id"])
        if len(asked) == 5:
            raise MemoryError
        return None if len(asked) == 2 else oracle(row)

    with pytest.raises(MemoryError):
        hayrick.evaluate(folder, model, out=tmp_path / "a.jsonl")
    with pytest.raises(hayrick.HayrickError, match="weights or settings have changed"):
        hayrick.evaluate(folder, lambda rows: ["No idea"], out=tmp_path / "a.jsonl", batch_size=2)
    results = hayrick.evaluate(folder, model, out=tmp_path / "a.jsonl", same_model=True)
    assert (len(asked), results.overall.n, results.overall.accuracy) == (12 + 2, 12, 1)
    with pytest.raises(hayrick.HayrickError, match="holds a run of the model"):
        hayrick.evaluate(folder, model, out=tmp_path / "a.jsonl", name="another")


def test_batches_keep_to_one_config(folder):
    batches = []

    def model(rows):
        batches.append([row.pop("id") for row in rows])
        return map(oracle, rows)

    assert hayrick.evaluate(folder, model, only="city-*", batch_size=2).overall.accuracy == 1
    assert batches == [
        ["city-512/0", "city-512/1"],
        ["city-512/2"],
        ["city-1k/0", "city-1k/1"],
        ["city-1k/2"],
    ]


def test_a_function_can_say_how_its_reply_ended(folder):
    replies = iter(
        [
            {"response": "<think>Let me see", "finish_reason": "length"},
            {"response": None, "error": "Out of memory"},
            {"response": "It is", "finish_reason": "length", "prompt_tokens": 900},
        ]
    )
    outcomes = hayrick.evaluate(folder, lambda row: next(replies), only="city-1k", keep_budget=True).outcomes
    assert [outcome.status for outcome in outcomes] == ["cut_off", "failed", "scored"]
    assert (outcomes[1].fault, outcomes[2].ended_on_budget, outcomes[2].tokens_read) == (
        "Out of memory",
        1,
        900,
    )


def test_a_reply_that_ends_on_its_budget_is_asked_again_with_more(folder):
    def model(rows):
        needs = [{"0": 1, "1": 1000, "2": 10**6}[row["id"][-1]] for row in rows]
        return [
            oracle(row) if need < row["max_new_tokens"] else {"response": "So,", "finish_reason": "length"}
            for row, need in zip(rows, needs, strict=True)
        ]

    outcomes = hayrick.evaluate(folder, model, only="city-1k", batch_size=3).outcomes
    assert [(each.status, each.score) for each in outcomes] == [
        ("scored", 1),
        ("scored", 1),
        ("cut_off", None),
    ]


def test_so_is_a_bare_text_that_may_have_filled_it(folder):
    def model(row):
        words = [f"w{n * n % 9973}" for n in range(1000)] + [f"\nAnswer: {oracle(row)}"]
        return " ".join(words[: row["max_new_tokens"]])

    assert hayrick.evaluate(folder, model, only="city-512").overall.accuracy == 1


def test_a_functions_own_count_shows_that_it_cut_a_prompt(folder):
    def model(row):
        return {"response": "?", "prompt_tokens": min(row["prompt_tokens"], 512)}

    outcomes = hayrick.evaluate(folder, model, limit=1).outcomes
    assert {(each.length, each.status) for each in outcomes} == {(512, "scored"), (1024, "truncated")}


def test_with_prefill_a_functions_messages_end_in_the_start_of_its_turn(folder):
    def model(row):
        asked, begun = hayrick.messages(row)
        assert (asked["content"], begun) == (
            row["input"],
            {"role": "assistant", "content": row["answer_prefix"]},
        )
        return {"response": oracle(row), "finish_reason": "length"}

    assert hayrick.evaluate(folder, model, prefill=True).overall.accuracy == 1


def test_a_server_is_run_with_a_limit(folder):
    answers = {row["input"]: row["answer"] for config in CONFIGS for row in jsonl_rows(folder, config)}
    with MockModel(lambda request: answers.get(request.prompt, "OK")) as mock:
        figures = hayrick.evaluate(folder, hayrick.Server(mock.url, "served"), limit=2).to_dict()
    assert (figures["model"], figures["overall"]["n"], figures["overall"]["accuracy"]) == ("served", 8, 1)
    assert (figures["counts"]["missing"], figures["counts"]["not_asked"]) == (0, 4)


def never(row):
    raise AssertionError("No row is asked before the options are checked.")


@pytest.mark.parametrize(
    ("model", "options", "message"),
    [
        ("gpt2", {}, "not a str"),
        (never, {"scorer": "first"}, "Unknown scorer"),
        (never, {"batch_size": 0}, "from 1 up"),
        (lambda row: [{"generated_text": "7"}], {}, "returned a list"),
        (lambda row: {"response": "7", "finish": "length"}, {}, "the key 'finish'"),
        (lambda rows: ["7"], {"batch_size": 2}, "given 2 rows, and returned 1"),
        (lambda rows: "77", {"batch_size": 2}, "must return a list"),
    ],
)
def test_a_wrong_call_is_told_its_cause(folder, model, options, message):
    with pytest.raises(hayrick.HayrickError, match=message):
        hayrick.evaluate(folder, model, **options)


def test_a_scorer_that_does_not_fit_is_refused_before_the_model_is_asked(folder):
    asked = []
    with pytest.raises(hayrick.HayrickError, match="does not fit the task lines"):
        hayrick.evaluate(folder, asked.append, scorer="arize_original")
    assert asked == []
    assert hayrick.evaluate(folder, oracle, scorer="arize_original", only=["city-*"]).overall.accuracy == 1
