import mmap
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hayrick.text import searching
from hayrick.text.searching import places_in_file, places_of


@pytest.mark.parametrize("value", ["Quiz", "a Quiz", "zz", "so on", "and Q", "absent!"])
def test_a_long_text_gives_every_place_whether_or_not_the_value_has_a_rare_character(value):
    text = "Quizzz, a Quiz, " + "and so on " * 10_000 + "and Quiz and Q"
    assert places_of(value, text) == [match.start() for match in re.finditer(f"(?={value})", text)]


@given(st.text("abé", min_size=1, max_size=4), st.text("abé", min_size=1, max_size=60), st.integers(1, 9))
def test_a_file_gives_every_place_wherever_its_stretches_end(value, text, stretch):
    value, text = value.encode(), text.encode()
    content = mmap.mmap(-1, len(text))
    content.write(text)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(searching, "_STRETCH", stretch)
        found = places_in_file(value, content)
    assert found == [start for start in range(len(text)) if text.startswith(value, start)]
