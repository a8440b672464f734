"""Reading corpora and tokenizers from files."""

import subprocess
import sys

import pytest

from hayrick import HayrickError
from hayrick.text.decoding import clean_prose
from hayrick.text.folders import local_corpus
from hayrick.text.reading import Reading
from hayrick.text.tokenizer import find_tokenizer, load_tokenizer


def read(path, encoding=None, window=1000):
    return local_corpus(path, Reading(encoding=encoding)).read(window).text.decode().strip()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_unicode_encodings_are_recognised(encoding, tmp_path):
    (tmp_path / "a.txt").write_bytes("A café.\r\n\r\nIt is\r\nopen.".encode(encoding))
    assert read(tmp_path) == "A café.\n\nIt is open."


def test_another_encoding_must_be_named(tmp_path):
    (tmp_path / "a.txt").write_bytes("A café.".encode("cp1252"))
    with pytest.raises(HayrickError, match="encoding: cp1252"):
        read(tmp_path)
    assert read(tmp_path, "cp1252") == "A café."


def test_wrapped_lines_are_joined():
    assert clean_prose("well-\nknown  cafe\u0301\n \n\n好\n好") == "well-known café\n\n好好"


def test_a_folder_gives_its_visible_text_files_by_name(tmp_path):
    with pytest.raises(HayrickError, match="no text file"):
        read(tmp_path)
    for name in ("b.txt", "a.md", ".hidden.txt", "c.png"):
        (tmp_path / name).write_text(name)
    assert read(tmp_path) == "a.md\n\nb.txt"
    with pytest.raises(HayrickError, match="does not exist"):
        read(tmp_path / "missing")


def test_a_window_ends_on_a_whole_character(tmp_path):
    (tmp_path / "a.txt").write_text("好" * 100, encoding="utf-8")
    assert read(tmp_path, window=12) == "好好好"


def test_a_missing_or_broken_tokenizer_is_named(tmp_path):
    with pytest.raises(HayrickError, match=r"mine\.json does not exist"):
        find_tokenizer("mine.json", tmp_path)
    (tmp_path / "mine.json").write_text("{}")
    with pytest.raises(HayrickError, match=r"mine\.json is not a usable"):
        load_tokenizer(find_tokenizer("mine.json", tmp_path))


@pytest.mark.slow
def test_a_cached_tokenizer_is_found_without_the_hubs_client():
    code = "import sys, hayrick.text.tokenizer as t; t.find_tokenizer(t.DEFAULT_TOKENIZER, None)"
    subprocess.run([sys.executable, "-c", code], check=True)
    subprocess.run([sys.executable, "-c", f"{code}; assert 'huggingface_hub' not in sys.modules"], check=True)
