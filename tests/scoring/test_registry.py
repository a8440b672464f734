import json
import time

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hayrick.errors import HayrickError
from hayrick.scoring import SCORERS, register_scorer, score

SHIPPED = sorted(SCORERS.keys() - {"original"})  # That one only chooses among the others.
DETAILS = {"qa": 1, "digits": [1, 5], "keys": ["Paris", "Rome"], "shape": "joined"}
ROW = {"target": ["4217", "93"], "rivals": ["17", "garden"], "details": json.dumps(DETAILS)}


def test_a_named_scorer_overrides_the_rows():
    row = {"scorer": "numbers", "target": ["4217"]}
    assert (score(row, "142170"), score(row, "142170", "substring")) == (0, 1)


def test_a_scorer_can_be_registered_once():
    register_scorer("halfway", "Always a half")(lambda row, response: 0.5)
    try:
        assert score(ROW, "", "halfway") == 0.5
        assert SCORERS["halfway"].summary == "Always a half"
        with pytest.raises(HayrickError, match="already exists"):
            register_scorer("halfway", "Again")(lambda row, response: 1.0)
    finally:
        del SCORERS["halfway"]


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"scorer": "nope"}, "Unknown scorer 'nope'.*items"),
        ({"scorer": None}, "no scorer.*items"),
        ({"target": None}, "no `target`.*items"),
        ({"target": np.array([])}, "no `target`"),
        ({"target": [" "]}, "blank"),
        ({"target": ["kitchen"]}, "whole numbers"),
        ({"details": "{"}, "JSON object"),
        ({"details": "[]"}, "JSON object"),
        ({"details": '{"digits": 7}'}, "min, max"),
        ({"details": '{"keys": ["a", "b"]}'}, "one entry for each"),
        ({"scorer": "items", "details": '{"shape": "blob"}'}, "Unknown shape.*uuid"),
    ],
)
def test_a_bad_row_is_explained(columns, message):
    with pytest.raises(HayrickError, match=message):
        score({"scorer": "numbers", "target": ["1"], **columns}, "1")


def test_a_response_must_be_text():
    with pytest.raises(HayrickError, match="NoneType"):
        score(ROW, None, "items")


def test_rows_from_pandas():
    row = {
        "target": np.array(["milk", "apple"]),
        "aliases": np.array([np.array([]), np.array(["fruit", "pome"])], dtype=object),
        "rivals": np.array(["football", "hat"]),
        "question": float("nan"),
        "details": float("nan"),
    }
    assert score(row, "milk and fruit", "items") == 1
    assert score(row, "milk and a hat", "items") == 0.5
    assert score({**row, "rivals": float("nan")}, "milk and a hat", "items") == 0.5


@pytest.mark.parametrize("scorer", SHIPPED)
@given(st.lists(st.text(max_size=3) | st.sampled_from(["4217", "93", "Paris", ", ", "1. ", "</think>"])))
def test_any_text_scores_from_0_to_1(scorer, pieces):
    assert 0 <= score(ROW, "".join(pieces), scorer) <= 1


@pytest.mark.slow
@pytest.mark.parametrize(
    "piece",
    ["9", " ", "\n", "123,", "123 ", "1.", "1) ", "1_a", "<think>", "\u0315\u0316", "Paris 93 ", "4217. 5 a"],
)
def test_a_runaway_reply_takes_linear_time(piece):
    reply = "4217 " + piece * (40_000 // len(piece))
    for scorer in SHIPPED:
        started = time.process_time()
        score(ROW, reply, scorer)
        # A quadratic pass over this much text takes many times longer.
        assert time.process_time() - started < 3, scorer


def test_a_plug_in_gets_the_raw_reply_and_an_empty_target_only_if_it_asks():
    reply = "<think>x</think> y</s>"
    register_scorer("raw", "Gets the reply", empty_gold=True)(lambda row, response: response == reply)
    try:
        assert score({"target": []}, reply, "raw") == 1
        with pytest.raises(HayrickError, match=r"'items' needs at least one.*raw"):
            score({"target": []}, reply, "items")
        with pytest.raises(HayrickError, match="no `target`"):
            score({}, reply, "raw")
    finally:
        del SCORERS["raw"]
