import re

import pytest

from hayrick import HayrickError
from hayrick.variants import all_variants
from support import make_recipe

OWN = {"needle": "The cat is grey.", "question": "Which colour?"}


@pytest.mark.parametrize(
    ("variant", "parameters", "message"),
    [
        ("lrt", {"order": "random"}, "shuffled"),
        ("lrt", {"block_size": 0}, "block_size"),
        ("lrt", {"line": "line {key}"}, "must hold {value}"),
        ("lrt", {"prompt": "{context} {context}"}, "only once"),
        ("lrt", {"revision": 99}, "no revision 99"),
        ("longchat", {"keys": "emoji"}, "uuids"),
        ("longchat", {"field": " "}, "empty"),
        ("longchat", {"question": "{key} {value}"}, "unknown placeholder {value}"),
        ("longchat", {"line": "{key.__class__} {value}"}, "expression"),
        ("kamradt", OWN, "give `keywords`"),
        ("kamradt", OWN | {"keywords": "black"}, "in no needle"),
        ("kamradt", OWN | {"keywords": "grey", "aliases": {"gray": ["ash"]}}, "no keyword"),
        ("kamradt", {"needle": "The cat is grey.", "keywords": "grey"}, "question"),
        ("kamradt", {"needles": [{"text": "A cat.", "keywords": "dog"}], "question": "?"}, "not in its"),
        ("arize", {"absent": 2}, "absent"),
        ("arize", {"form": "date", "needle": "{city} {number}"}, "unknown placeholder {number}"),
        ("arize", {"form": "join", "question": "Join {city}"}, "must hold {joiner}"),
        ("arize", {"months": ["May"]}, "months"),
        ("lwm", {"needles": 2, "retrieve": 3}, "cannot retrieve 3 of 2"),
        ("lwm", {"needles": 2, "cities": ["Oslo", "OSLO"]}, "there are 1"),
        ("aggregation", {"prompt": "{context} {question}"}, "must hold {header}"),
        ("association", {"families": ["planet"]}, "currency"),
        ("document_qa", {"closed_book_prompt": "{context} {question}"}, "unknown placeholder {context}"),
        ("lwn", {}, "Did you mean lwm?"),
    ],
)
def test_a_bad_spec_is_refused_with_its_cause(variant, parameters, message):
    with pytest.raises(HayrickError, match=re.escape(message)):
        make_recipe({"variant": variant, **parameters})


@pytest.mark.parametrize("variant", all_variants().values(), ids=all_variants())
def test_a_variant_is_credited_and_its_parameters_can_be_written_back(variant):
    assert variant.origin.authors and variant.origin.url.startswith("https://")
    assert variant.model_validate(variant().model_dump(mode="json")) == variant()
