"""Fitting rows into prose of every kind, and under tokenizers of every kind."""

import json
import os
import random
import re
import subprocess
import sys
from pathlib import Path

import pytest

from hayrick import HayrickError
from hayrick.text.decoding import clean_prose
from support import (
    TOKENIZERS,
    checked_rows,
    context_of,
    hay_of,
    made_up_prose,
    make_rows,
    needles_of,
    tokenizer_file,
    write_haystack,
)

ARIZE = {"variant": "arize"}
CORPORA = {
    "markup": made_up_prose(300, "the <b> {braces} {context} a , b 👩‍👩‍👧 🎉 <b> river stone"),
    "russian": made_up_prose(300, "река камень шёл под ярким утром, тихо и крестьяне везли зерно"),
    "chinese": made_up_prose(300, "河流 石头 走 在 明亮 的 早晨 安静 农民 把 粮食 运到", stop="。", space=""),
    "no full stop": " ".join(made_up_prose(300, stop="").lower().split()),
}


def is_run_of(row, source):
    """The text goes on from its beginning once it ends. Spaces are left out, as needles add their own."""
    return "".join("".join(hay_of(row)).split()) in "".join(source.split()) * 2


@pytest.mark.parametrize("tokenizer", ["gpt2", "bert"])
@pytest.mark.parametrize("corpus", CORPORA)
def test_any_text_stays_text_and_is_counted_exactly(corpus, tokenizer, tmp_path):
    haystack = write_haystack(tmp_path, CORPORA[corpus])
    for row in checked_rows(ARIZE, haystack=haystack, tokenizer=TOKENIZERS[tokenizer]):
        assert is_run_of(row, CORPORA[corpus])
        assert not re.search("^\u200d|\u200d$", context_of(row))


@pytest.mark.parametrize("variant", ["arize", "lwm"])
def test_the_haystack_without_its_needles_is_a_run_of_the_source(variant, short_sotu):
    source = clean_prose(Path(short_sotu["path"]).read_text(encoding="utf-8"))
    for row in make_rows({"variant": variant}, haystack=short_sotu, lengths=[700, "2k"]):
        assert "".join(hay_of(row)).strip() in f"{source}\n\n{source}"


def test_needles_stand_between_sentences(tmp_path):
    for row in make_rows({"variant": "lwm"}, haystack=write_haystack(tmp_path, made_up_prose(300))):
        assert all(piece.endswith(".") for piece in hay_of(row)[:-1] if piece)


def test_a_short_corpus_is_refused_unless_it_may_repeat(tmp_path):
    text = made_up_prose(12)
    haystack = write_haystack(tmp_path, text)
    with pytest.raises(HayrickError, match=r"has \d+ usable tokens.*repeat: true"):
        make_rows(ARIZE, haystack=haystack)
    for row in checked_rows(ARIZE, haystack=haystack, repeat=True):
        assert row["input"].count(text.split(". ")[1]) > 1


def test_a_corpus_that_is_just_long_enough_does_not_repeat(tmp_path):
    text = " ".join(f"Here is sentence {number} of the text." for number in range(100))
    for row in checked_rows(ARIZE, haystack=write_haystack(tmp_path, text)):
        numbers = re.findall(r"sentence (\d+)", row["input"])
        assert len(set(numbers)) == len(numbers)


def test_a_corpus_of_one_sentence_may_repeat(tmp_path):
    assert checked_rows(ARIZE, haystack=write_haystack(tmp_path, "The grass is green."), repeat=True)


def test_sentences_that_rival_the_needle_are_skipped(tmp_path):
    rivals = " We ate SANDWICHES. He left San Francisco. "
    haystack = write_haystack(tmp_path, made_up_prose(300).replace("\n\n", rivals))
    for row in checked_rows({"variant": "kamradt"}, haystack=haystack):
        assert not re.search("SANDWICH|Francisco", "".join(hay_of(row)))
    with pytest.raises(HayrickError, match="No sentence of the haystack is left"):
        make_rows({"variant": "kamradt"}, haystack=write_haystack(tmp_path, rivals), repeat=True)


def test_sentences_that_hold_the_gold_number_are_skipped(tmp_path):
    gold = int(make_rows(ARIZE, lengths=[0], samples=1)[0]["answer"])
    text = made_up_prose(300).replace("\n\n", f" It cost {gold:,} then. It costs {gold} now. ")
    (row,) = checked_rows(ARIZE, haystack=write_haystack(tmp_path, text), samples=1)
    assert "It cost" not in row["input"]


def test_the_order_of_files_line_ends_and_a_byte_order_mark_change_no_row(tmp_path):
    files = {"a.txt": made_up_prose(40), "b.txt": made_up_prose(40, "one two three four")}
    for folder, order, options in (
        ("plain", "ab", {"encoding": "utf-8", "newline": "\n"}),
        ("windows", "ba", {"encoding": "utf-8-sig", "newline": "\r\n"}),
    ):
        (tmp_path / folder).mkdir()
        for name in order:
            (tmp_path / folder / f"{name}.txt").write_text(files[f"{name}.txt"], **options)
    plain, windows = (make_rows(ARIZE, haystack={"path": str(tmp_path / f)}) for f in ("plain", "windows"))
    assert plain == windows


def edited_tokenizer(name, folder, **changes):
    path = folder / "tokenizer.json"
    definition = json.loads(tokenizer_file(name).read_text(encoding="utf-8"))
    path.write_text(json.dumps(definition | changes), encoding="utf-8")
    return str(path)


def test_a_tokenizer_that_adds_tokens_lower_cases_and_truncates(tmp_path):
    truncation = {"direction": "Right", "max_length": 32, "strategy": "LongestFirst", "stride": 0}
    padding = {"strategy": {"Fixed": 32}, "direction": "Right", "pad_to_multiple_of": None}
    padding |= {"pad_id": 0, "pad_type_id": 0, "pad_token": "[PAD]"}
    tokenizer = edited_tokenizer("bert", tmp_path, truncation=truncation, padding=padding)
    haystack = write_haystack(tmp_path, made_up_prose(300))
    rows = make_rows(ARIZE, haystack=haystack, tokenizer=tokenizer)
    assert rows == checked_rows(ARIZE, haystack=haystack, tokenizer=TOKENIZERS["bert"])
    for row in rows:
        assert not re.search(r"\[(CLS|SEP|PAD|UNK)\]", row["input"])
        assert row["input"].count(needles_of(row)[0]) == row["input"].count("The special magic") == 1


@pytest.mark.parametrize("variant", ["arize", "longchat"])
def test_a_tokenizer_whose_tokens_span_words_is_counted_in_full(variant, tmp_path):
    letters = [chr(code) for code in (10, *range(32, 127))]
    merges = [[".", " "], [". ", "T"], ["e", " "], [">", "\n"], [">\n", "l"], [".", "\n"]]
    vocabulary = {token: number for number, token in enumerate([*letters, *map("".join, merges)])}
    model = {"type": "BPE", "vocab": vocabulary, "merges": merges}
    bare = dict.fromkeys(["normalizer", "pre_tokenizer", "post_processor", "decoder"])
    tokenizer = edited_tokenizer("gpt2", tmp_path, model=model, added_tokens=[], **bare)
    haystack = write_haystack(tmp_path, made_up_prose(300))
    assert checked_rows({"variant": variant}, haystack=haystack, tokenizer=tokenizer, lengths=["2k"])


OFFLINE_BUILD = """
import sys

def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        sys.exit("the build tried the network")

sys.addaudithook(refuse)
import hayrick
hayrick.build("local.yaml", workers=1)
"""


def test_local_inputs_need_no_network_and_nothing_in_the_home_folder(tmp_path):
    recipe = {"name": "local", "version": "1.0.0", "lengths": ["1k"], "samples": 2, "tasks": {"t": ARIZE}}
    recipe["tokenizer"] = edited_tokenizer("gpt2", tmp_path)
    recipe["haystack"] = write_haystack(tmp_path, made_up_prose(300))
    (tmp_path / "local.yaml").write_text(json.dumps(recipe))
    home = tmp_path / "home"
    home.mkdir()
    environment = {"HOME": str(home), "PATH": os.environ["PATH"]}
    subprocess.run([sys.executable, "-c", OFFLINE_BUILD], cwd=tmp_path, env=environment, check=True)
    assert (tmp_path / "dist/local/1.0.0/manifest.json").exists()
    assert not (home / "nltk_data").exists()


@pytest.mark.parametrize(
    ("letters", "size", "form"),
    [("河流石头走在明亮的早晨安静农民把粮食运到", 15, "{}。"), ("ሀለሐመሠረሰቀበተነአከወዘየደገ", 11, "{}. ")],
    ids=["chinese", "one dear word"],
)
def test_even_sentences_with_no_space_in_them_are_cut(letters, size, form, tmp_path):
    rng = random.Random(0)
    text = "".join(form.format("".join(rng.choices(letters, k=size))) for _ in range(200))
    assert checked_rows(ARIZE, haystack=write_haystack(tmp_path, text), samples=3, depths=[13, 50, 87])
