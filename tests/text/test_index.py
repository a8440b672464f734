from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hayrick.text.built_in import built_in_documents
from hayrick.text.corpus import read_corpus, window_for
from hayrick.text.decoding import clean_prose
from hayrick.text.index import ENDS, Sentences
from hayrick.text.indexing import index_corpus
from hayrick.text.language import ENGLISH
from hayrick.text.sentences import cut_points, split_sentences


@pytest.mark.parametrize(
    "sentences",
    [
        ["Mr. Lee paid 3.50 for it.", " Was it fair?", "\n\nNo full stop", "\n\nThe U.S. Navy sailed."],
        ["他说：“好。”", "我们走吧！", "好"],
        ["Он ушёл.", " Она осталась."],
    ],
)
def test_sentences_begin_with_the_space_before_them(sentences):
    assert split_sentences("".join(sentences), ENGLISH.abbreviations) == sentences


@given(st.text('aB .?\n\r\t。好"\u00a0\u0301', max_size=60))
def test_sentences_join_up_to_the_text(raw):
    text = clean_prose(raw)
    sentences = split_sentences(text, ())
    assert "".join(sentences) == text
    assert all(sentence.strip() for sentence in sentences)


@pytest.mark.parametrize("text", ["word " * 999 + "end", "好" * 5000], ids=["spaced", "unspaced"])
def test_text_with_no_full_stop_is_cut_into_short_pieces(text):
    sentences = split_sentences(text, ())
    assert "".join(sentences) == text
    assert max(map(len, sentences)) <= 240


@pytest.mark.parametrize("character", ["👩‍👩‍👧", "👍🏽", "q\u0301"])
def test_no_cut_falls_inside_a_character(character):
    assert {cut % len(character) for cut in cut_points(character * 40)} == {0}


def test_the_default_index_never_changes():
    index = index_corpus(
        read_corpus(lambda _: built_in_documents(), window_for(1024)), ENGLISH.abbreviations, []
    )
    assert index.text_sha256 == "1682a7f8f092ac9981e4ddf5b660e9571db34090b915260d0f888256bacb4479"
    assert index.sentences_sha256 == "c77b80c21d3a1e631a67c46d42834220758795688e40ecaa01f2ef9f97966931"


def test_the_index_finds_terms_names_and_numbers():
    text = "İİ Straße one. Mary paid 1,234,567 dollars. In Maryland, mary had 12345678."
    sentences = Sentences(Path(index_corpus(text.encode(), (), []).folder))
    assert sentences.mentioning("STRASSE") == (0,)
    assert sentences.mentioning("mary") == (1, 2)
    assert sentences.naming("Mary") == sentences.with_number("1234567") == (1,)


def test_a_name_is_found_beside_its_longer_twin_and_at_the_very_end():
    sentences = Sentences(Path(index_corpus(b"Anna left. Annabel met Ann. It was Ann", (), []).folder))
    assert sentences.naming("Ann") == (1, 2)
    assert sentences.mentioning("a" * 99) == ()


def test_a_damaged_index_is_made_again(tmp_path, monkeypatch):
    monkeypatch.setenv("HAYRICK_CACHE", str(tmp_path))
    index = index_corpus(b"One here. Two here.", (), [])
    (Path(index.folder) / ENDS).write_bytes(b"\0" * 8)
    assert index_corpus(b"One here. Two here.", (), []) == index
    assert Sentences(Path(index.folder))[1] == " Two here."
