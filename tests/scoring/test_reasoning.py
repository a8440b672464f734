import pytest

from hayrick.scoring import holds_gold, without_reasoning

MARKINGS = [
    ("<think>", "</think>"),
    ("[THINK]", "[/THINK]"),
    ("<thinking>", "</thinking>"),
    ("<mm:think>", "</mm:think>"),
    ("<seed:think>", "</seed:think>"),
    ("<thought>", "</thought>"),
    ("◁think▷", "◁/think▷"),
    ("<|begin_of_thought|>", "<|end_of_thought|><|begin_of_solution|>"),
    ("<|START_THINKING|>", "<|END_THINKING|><|START_RESPONSE|>"),
    ("<|channel>thought\n", "<channel|>"),
    ("<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"),
    ("analysis", "assistantfinal"),
]


@pytest.mark.parametrize(("opens", "closes"), MARKINGS)
def test_reasoning_is_dropped_in_any_marking(opens, closes):
    assert without_reasoning(f"{opens}Is it 17?{closes}\nIt is Oslo.") == "It is Oslo."
    assert without_reasoning(f"The template opened this.{closes}It is Oslo.") == "It is Oslo."
    assert without_reasoning(f"{opens}It must be Oslo, or") == ""


@pytest.mark.parametrize(
    "token",
    [
        "</s>",
        "<|im_end|>",
        "<|eot_id|>",
        "<|endoftext|>",
        "<end_of_turn>",
        "<｜end▁of▁sentence｜>",
        "<|return|>",
    ],
)
def test_an_end_token_ends_the_reply(token):
    assert without_reasoning(f"Oslo{token}") == "Oslo"
    assert without_reasoning(f"Oslo{token}And Rome? <think>") == "Oslo"


@pytest.mark.parametrize(
    "reply",
    [
        "<4217>",
        "analysis, otter, lamp",
        "[analysis]",
        "[Reasoning] It is Oslo.",
        "I think [1] is <b>it</b>.",
        "Here is my response: Oslo",
    ],
)
def test_other_text_is_kept(reply):
    assert without_reasoning(reply) == reply


def test_holds_gold_looks_for_every_whole_item_anywhere():
    row = {"target": ["4821937", "Oslo"], "aliases": [[], ["Christiania"]]}
    assert holds_gold(row, "<think>4,821,937</think> Not CHRISTIANIA.")
    assert not holds_gold(row, "4821937")
    assert not holds_gold(row, "48219370 in Oslo")
    assert not holds_gold({"target": []}, "")
