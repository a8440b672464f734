"""`run`, with no advice, against SmolLM2 on a real llama-server."""

import json
import re

import hayrick
from tiny_project import invoke, jsonl_rows, run

TOKENIZER = "HuggingFaceTB/SmolLM2-135M-Instruct@12fd25f77366fa6b3b4b768ec3050bf629380bac"


def build(home, **settings):
    recipe = {"name": "llama", "version": "1.0.0", "tokenizer": TOKENIZER, "depths": {"count": 5}, **settings}
    (home / "llama.yaml").write_text(json.dumps(recipe | {"answer_line": False}))
    return hayrick.build(home / "llama.yaml", home / "dist", workers=1)


def lines(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def test_rows_that_fit_are_scored_and_the_rest_are_explained(llama, tmp_path):
    dataset = build(tmp_path, lengths=[640, "2k", "4k"], samples=5, tasks={"city": {"variant": "arize"}})
    out = tmp_path / "replies.jsonl"
    result = invoke("run", dataset, "--base-url", llama.url, "--model", "smollm2", "--out", out)
    print(result.output)

    # Any three of the short rows overflow the cache that the slots share.
    assert "Context size has been exceeded" in llama.log.read_text(errors="replace")
    assert "share one cache" in result.stderr
    assert "10 rows cannot fit" in result.stderr
    by_config = {}
    for line in lines(out):
        by_config.setdefault(line["id"].partition("/")[0], []).append(line)
    assert [line["status"] for line in by_config["city-640"]] == ["scored"] * 5
    assert any(f"({llama.window} tokens)" in line["error"] for line in by_config["city-2k"])
    assert all(line["error"].startswith("Not sent") for line in by_config["city-4k"])
    for line in by_config["city-640"]:
        assert line["server_model"].endswith(".gguf")
        assert 0 < line["timings"]["first_token"] <= line["timings"]["total"]

    counted = json.loads(run("fit", dataset, "--tokenizer", TOKENIZER, "--only", "*-640", "--json"))
    read = sum(line["usage"]["prompt_tokens"] for line in by_config["city-640"])
    assert read == counted["configs"][0]["total_prompt_tokens"]

    overall = json.loads(run("score", dataset, out, "--json"))["overall"]
    assert overall["n"] == 5
    assert overall["accuracy"] >= 0.6


def test_a_prefill_is_continued(llama, tmp_path):
    settings = {"lengths": [256], "samples": 1, "max_new_tokens": 16, "reserve": 80}
    dataset = build(tmp_path, tasks={"key": {"variant": "passkey"}}, **settings)
    out = tmp_path / "replies.jsonl"
    run("run", dataset, "--base-url", llama.url, "--model", "smollm2", "--out", out, "--prefill")
    ((row,), (line,)) = jsonl_rows(dataset, "key-256"), lines(out)
    print(row["answer_prefix"], line)
    assert line["response"].strip().startswith(row["answer"])


def test_11_questions_to_a_context_cost_under_a_fifth_of_11_rows(llama, tmp_path):
    tasks = {"apart": {"variant": "longchat"}, "shared": {"variant": "longchat", "questions_per_context": 11}}
    dataset = build(tmp_path, lengths=[640], samples=11, tasks=tasks)
    assert len({row["question"] for row in jsonl_rows(dataset, "shared-640")}) == 11

    def tokens_processed(task, *options):
        """By the server's own log."""
        out = tmp_path / f"{task}.jsonl"
        start = llama.log.stat().st_size
        server = ["--base-url", llama.url, "--model", "smollm2", "--max-tokens", 1, "--keep-budget"]
        run("run", dataset, *server, "--out", out, "--only", f"{task}-*", *options)
        assert len(lines(out)) == 11
        log = llama.log.read_bytes()[start:].decode(errors="replace")
        counts = re.findall(r"prompt eval time =.*?/ *(\d+) tokens", log)
        assert len(counts) >= 11
        return sum(map(int, counts))

    shared = tokens_processed("shared")
    # One at a time, so that no work is lost to a full cache.
    apart = tokens_processed("apart", "--concurrency", 1)
    print(f"Prompt tokens processed: {shared:,} with a shared context, and {apart:,} without.")
    assert shared < apart / 5
