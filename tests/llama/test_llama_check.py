"""`check` against SmolLM2 on a real llama-server, whose window is small."""

import json

import hayrick
from tiny_project import invoke, run


def check(llama, *options):
    result = invoke("check", "--base-url", llama.url, "--model", "smollm2", "--json", *options)
    print(result.output)
    return result.exit_code, json.loads(result.stdout)


def test_the_servers_window_is_not_held_against_the_model(llama, tmp_path):
    recipe = {"name": "llama", "version": "1.0.0", "lengths": [512, "2k", "4k"], "samples": 22}
    recipe["answer_line"] = False
    (tmp_path / "llama.yaml").write_text(json.dumps(recipe | {"tasks": {"city": {"variant": "arize"}}}))
    dataset = hayrick.build(tmp_path / "llama.yaml", tmp_path / "dist", workers=1)
    out = tmp_path / "replies.jsonl"
    options = [dataset, "--out", out, "--threshold", 0.6]

    code, found = check(llama, *options, "--require", "2k")
    assert (code, found["effective_length"], found["cause"]) == (4, 512, "too_long")
    assert f"({llama.window} tokens)" in found["effective"]["reason"]
    assert list(found["lengths"]) == ["512", "2048"]
    # `check` asked a sample. For `score`, the other rows could overturn a verdict.
    scored = json.loads(run("score", dataset, out, "--threshold", 0.6, "--json"))
    assert scored["lengths"]["512"]["accuracy"] == found["lengths"]["512"]["accuracy"]
    assert scored["effective"]["verdict"] == "no_verdict"

    # A resumed check asks a few saved rows again, and must know the model by its replies.
    code, resumed = check(llama, *options, "--require", 512)
    assert (code, resumed["reused"]) == (0, found["lengths"]["512"]["n"])
    assert 0 < resumed["prompt_tokens"] < found["prompt_tokens"]
    code, resumed = check(llama, *options, "--require", 512, "--same-model")
    assert (code, resumed["prompt_tokens"]) == (0, 0)


def test_its_own_rows_fill_the_window_that_the_server_reports(llama, tmp_path):
    code, found = check(llama, "--out", tmp_path / "replies.jsonl", "--require", llama.window)
    (top,) = found["lengths"].values()
    assert set(top["unscored"]) <= {
        "cut_off"
    }  # Every prompt fits, but a reply may ramble to the window's end.
    assert 0.65 * llama.window < top["tokens_read"] < llama.window - 152
    # A model of 135M parameters cannot tell a needle from its distractors.
    assert (code, found["effective"]["verdict"]) == (3, "below_threshold")
