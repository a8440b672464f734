import hashlib
import re

import pytest

from hayrick import HayrickError
from hayrick.recipe.starter import starter_recipe
from hayrick.text import screening
from hayrick.text.built_in import built_in_documents
from hayrick.text.corpus import read_corpus
from support import make_recipe, make_rows


def test_the_screened_corpus_never_changes():
    text = read_corpus(lambda _: built_in_documents(), 2**24)
    digest = "1682a7f8f092ac9981e4ddf5b660e9571db34090b915260d0f888256bacb4479"
    assert hashlib.sha256(text).hexdigest() == digest
    assert not re.search(rb"\bnegro|savage|chinam[ae]n|lynch|app note|jump topart", text.lower())


def test_each_paragraph_is_given_its_reason():
    long = "The revenue of the year " + " ".join(f"and part {number}" for number in range(9))
    paragraphs = {
        "The harbor is deep.": None,
        "The Negroes were counted.": screening.RACIAL_TERM,
        "They were many.": screening.SAME_PASSAGE,
        "The slave trade goes on.": screening.RACE_AS_SUBJECT,
        "A man was lynched.": screening.SEXUAL_VIOLENCE,
        "Grapes embrace the West Indian trade of Indiana.": None,
        "The plan is backward. Other nations have one.": None,
        "The fleet sailed.": None,
        "It came back.": None,
        "Some nations are backward.": screening.RANKING,
        "The bank [see APP Note] failed.": screening.DEBRIS,
        "THE NAVY.": screening.DEBRIS,
        f"{long}.": None,
        f"As I said: {long}, and more.": screening.REPEAT,
    }
    (screened,) = screening.screen(["\n\n".join(paragraphs)])
    assert dict(screened) == paragraphs


@pytest.mark.parametrize("keys", [{}, {"haystack": {"repeat": True}}, {"engine": 1}])
def test_the_default_corpus_is_screened(keys):
    assert make_recipe({"variant": "arize"}, **keys).resolved()["haystack"] == "sotu_screened"


def test_no_row_is_made_of_the_unscreened_corpus():
    with pytest.raises(HayrickError, match="Write `haystack: sotu_screened`"):
        make_rows({"variant": "arize"}, haystack="sotu")


def test_a_starter_recipe_names_the_screened_corpus():
    assert "haystack: sotu_screened " in starter_recipe("arize")
