"""Engine 2 reads and splits text by Unicode 14, whatever Python knows."""

import sys
import unicodedata

import pytest

from hayrick.text import unicode
from hayrick.text.sentences import cut_points, split_sentences
from hayrick.text.unicode import pinned, pinned_class, python_class, with_stand_ins

LAO_MARK = "\u0ece"  # New in Unicode 15.
GARAY_CAPITAL = "\U00010d50"  # New in Unicode 16.


@pytest.mark.skipif(unicodedata.unidata_version != "14.0.0", reason="needs the Unicode of Python 3.11")
def test_the_table_is_unicode_14():
    starts, _ = unicode._table()
    edges = {chr(code) for start in starts for code in (start, max(start - 1, 0))}
    for character in edges | set(map(chr, range(0, sys.maxunicode, 97))):
        assert pinned_class(character) == python_class(character)


def test_python_still_has_the_whitespace_of_unicode_14():
    assert sum(chr(code).isspace() for code in range(sys.maxunicode)) == 29


def test_a_change_never_sees_a_newer_character():
    text = f"A{GARAY_CAPITAL}É\U000f0000{LAO_MARK}"

    def lower(seen):
        assert not {GARAY_CAPITAL, LAO_MARK} & set(seen)
        return seen.lower()

    assert pinned(lower, text) == f"a{GARAY_CAPITAL}é\U000f0000{LAO_MARK}"


def test_a_character_that_python_has_reclassed_gets_a_stand_in(monkeypatch):
    monkeypatch.setattr(unicode, "python_class", lambda c: "letter" if c == "ʕ" else python_class(c))
    assert with_stand_ins("Éʕé") == "Éxé"


def test_no_cut_falls_before_a_newer_mark():
    text = f"ກ{LAO_MARK}" * 400
    assert {cut % 2 for cut in cut_points(text, engine=2)} == {0}
    assert {len(sentence) % 2 for sentence in split_sentences(f"{text}ກກ", (), engine=2)} == {0}
