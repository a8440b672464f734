"""tiktoken encodings, a tokenizer like Llama 2's, and several at once."""

import json
import sys

import pytest
import tiktoken
import tiktoken.registry

from hayrick import HayrickError
from hayrick.text.tokenizer import find_tokenizer, load_tokenizer
from support import checked_rows, counter, made_up_prose, write_haystack
from tiny_project import build, jsonl_rows, refusal, run, write_recipe

PATTERN = r" ?[^\s\p{L}\p{N}]+[\r\n]*|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}|\s*[\r\n]|\s+(?!\S)|\s+"
MERGED = [b"th", b"the", b" the", b"in", b"er", b" w", b"as", b" was", b".\n", b".\n\n", b"\n\n"]


@pytest.fixture
def register(monkeypatch):
    def register(merged=MERGED, pattern=PATTERN):
        ranks = {token: rank for rank, token in enumerate([*(bytes([n]) for n in range(256)), *merged])}
        special = {"<|end of text|>": 999}
        encoding = tiktoken.Encoding("small", pat_str=pattern, mergeable_ranks=ranks, special_tokens=special)
        monkeypatch.setitem(tiktoken.registry.ENCODINGS, "small", encoding)
        return encoding

    return register


def test_rows_are_exact_under_tiktoken_and_special_tokens_stay_text(register, tmp_path):
    encoding = register()
    haystack = write_haystack(tmp_path, made_up_prose(100, "the <|end of text|> river was 🎉 wider"))
    folder = build(tmp_path, tokenizer="tiktoken:small", haystack=haystack, lengths=["2k"])
    prose, lines = jsonl_rows(folder, "city-2k"), jsonl_rows(folder, "lines-2k")
    for row in prose + lines:
        assert row["prompt_tokens"] == len(encoding.encode(row["input"], disallowed_special=())) <= 1848
    assert all("<|end of text|>" in row["input"] and row["prompt_tokens"] >= 1832 for row in prose)


@pytest.mark.parametrize("change", [{"merged": MERGED[:3]}, {"pattern": r"\S+|\s"}])
def test_an_encoding_is_pinned_by_its_ranks_and_pattern(change, register, tmp_path):
    register()
    recipe, out = write_recipe(tmp_path, tokenizer="tiktoken:small", lengths=["2k"]), tmp_path / "dist"
    run("freeze", recipe, "--out", out)
    assert "recount under" not in run("verify", out / "tiny/1.0.0")
    register(**change)
    assert "the tokenizer: tiktoken:small" in refusal("build", recipe, "--out", out)
    assert "does not have the hash" in refusal("verify", out / "tiny/1.0.0")


def test_an_encoding_that_cannot_be_had_is_explained(monkeypatch):
    def offline():
        raise ConnectionError

    monkeypatch.setattr(tiktoken.registry, "ENCODING_CONSTRUCTORS", {"far": offline})
    with pytest.raises(HayrickError, match="no encoding 'near'; it has far"):
        find_tokenizer("tiktoken:near", None)
    with pytest.raises(HayrickError, match="check the network, or set TIKTOKEN_CACHE_DIR"):
        find_tokenizer("tiktoken:far", None)
    monkeypatch.setitem(sys.modules, "tiktoken", None)
    with pytest.raises(HayrickError, match="pip install 'tiktoken>="):
        find_tokenizer("tiktoken:far", None)


def write_llama_like(folder):
    """No pre-tokenizer, a space put before the text, bytes as the fallback, and merges across words."""
    merges = [["e", "▁"], ["t", "h"], ["th", "e▁"], [".", "▁"], [".▁", "T"], ["▁", "a"], ["s", "▁a"]]
    merges += [[".", "\n"], [">", "\n"], [">\n", "l"], ["\n", "\n"]]
    tokens = [*(f"<0x{n:02X}>" for n in range(256)), "▁", "\n", *map(chr, range(33, 127))]
    vocabulary = {token: number for number, token in enumerate([*tokens, *map("".join, merges)])}
    steps = [
        {"type": "Prepend", "prepend": "▁"},
        {"type": "Replace", "pattern": {"String": " "}, "content": "▁"},
    ]
    definition = {
        "version": "1.0",
        "added_tokens": [],
        "normalizer": {"type": "Sequence", "normalizers": steps},
        "pre_tokenizer": None,
        "model": {"type": "BPE", "vocab": vocabulary, "merges": merges, "byte_fallback": True},
    }
    (folder / "llama.json").write_text(json.dumps(definition))
    return folder / "llama.json"


@pytest.mark.parametrize("variant", ["arize", "lwm", "longchat", "lrt"])
def test_counts_that_do_not_add_up_at_the_seams_are_exact(variant, tmp_path):
    path = write_llama_like(tmp_path)
    count = counter(path)
    assert count("the") + count(" river") != count("the river")
    haystack = write_haystack(tmp_path, made_up_prose(100, "the rivers and a café 好 stone"))
    rows = checked_rows({"variant": variant}, haystack=haystack, tokenizer=str(path), lengths=["2k"])
    assert [row["prompt_tokens"] for row in rows] == [count(row["input"]) for row in rows]


def test_the_card_gives_the_counts_of_each_tokenizer(register, tmp_path):
    register()
    names = ["words.json", write_llama_like(tmp_path).name, "tiktoken:small"]
    folder = build(tmp_path, tokenizer=names, lengths=["2k"], tasks={"city": {"variant": "arize"}})
    counts = [json.loads(row["details"])["tokens"] for row in jsonl_rows(folder, "city-2k")]
    assert all(1832 <= max(row) <= 1848 for row in counts)
    card = (folder / "DETAILS.md").read_text(encoding="utf-8")
    for number, name in enumerate(names):
        assert f"{number + 1}. `{name}`" in card
        assert f"| {sum(row[number] for row in counts):,} |" in card


def test_a_file_that_exists_is_not_looked_for_on_the_hub(tmp_path):
    (tmp_path / "c.txt").write_text("Some prose.")
    with pytest.raises(HayrickError, match=r"c\.txt is not a usable tokenizer\.json"):
        load_tokenizer(find_tokenizer("c.txt", tmp_path))


def test_a_tokenizers_suffix_may_be_in_capitals(tmp_path):
    with pytest.raises(HayrickError, match=r"words\.JSON does not exist"):
        find_tokenizer("words.JSON", tmp_path)
    (tmp_path / "words.JSON").write_text("{}")
    assert find_tokenizer("words.JSON", tmp_path).name == "words.JSON"
