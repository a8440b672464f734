import json
from collections import Counter
from importlib.resources import files
from statistics import fmean

import pytest

from hayrick import score
from hayrick.files import hash_text
from hayrick.variants import Cell, Unsolvable
from hayrick.variants.association import Association
from hayrick.variants.toolkit import data_table
from short_answer_cheats import COPIES, best_constant, candidates, last_twentieth, mean_score
from support import context_of, make_rows

FACTS = data_table("associations.tsv")
TEXT = "That winter, Tomas paid for lunch in forints. That winter, Mei paid for lunch in yen. {}\n\n"
QUESTION = "Who has used the currency of Hungary?"


@pytest.fixture(scope="module")
def rows(short_sotu):
    return make_rows({"variant": "association"}, haystack=short_sotu, samples=2 * len(FACTS))


def test_the_card_gives_the_tables_hash():
    text = files("hayrick.variants").joinpath("data/associations.tsv").read_text("utf-8")
    assert any(hash_text(text) in line and "model-written" in line for line in Association.origin.differences)


def test_each_term_implies_one_answer_in_its_family():
    assert len({fact["term"] for fact in FACTS}) >= 110
    assert len({(fact["family"], fact["term"]) for fact in FACTS}) == len(FACTS)


def test_the_facts_take_turns(rows):
    details = [json.loads(row["details"]) for row in rows]
    assert set(Counter((each["family"], each["term"]) for each in details).values()) == {2}
    assert {len(row["rivals"]) for row in rows} == {3, 5}


@pytest.mark.parametrize("form", ["latent", "direct", "distractor"])
def test_every_fact_can_be_solved_among_the_most_decoys(form):
    variant = Association(form=form, decoys=7)
    for index in range(len(FACTS)):
        draft = variant.draft(Cell(seed=1, task="t", index=index, length=0, depth=50))
        text = " ".join(needle.text for needle in draft.needles).join(draft.frame)
        assert variant.solve(text).target == draft.target


def test_the_controls_differ_from_the_test_as_they_say(short_sotu):
    latent, direct, distractor = (
        make_rows(
            {"variant": "association", "families": ["city"], "form": form}, haystack=short_sotu, samples=1
        )[0]
        for form in ("latent", "direct", "distractor")
    )
    city = json.loads(latent["details"])["term"]
    country = latent["question"].removeprefix("Who has lived in ").removesuffix("?")
    assert city in direct["question"] and city not in latent["question"]
    assert country in context_of(distractor) and country not in context_of(latent)


def test_the_solver_follows_the_question_and_not_the_settings():
    variant = Association(families=("species",), form="direct")
    assert variant.solve(TEXT.format("") + QUESTION).target == ["Tomas"]
    assert variant.solve(TEXT.format("") + "Who has used the currency of Japan?").target == ["Mei"]


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ("For ten years, Noor had a home in Budapest.", "stands 2 times"),
        ("The Hungarian envoy left.", "mentions 'hungarian'"),
        ("Tomas smiled.", "leaks"),
    ],
)
def test_the_solver_refuses_a_second_way_to_an_answer(more, message):
    with pytest.raises(Unsolvable, match=message):
        Association().solve(TEXT.format(more) + QUESTION)


def test_no_cheat_beats_a_guess(rows):
    bar = fmean(1 / (1 + len(row["rivals"])) for row in rows) + 0.05
    assert best_constant(rows) < bar
    assert mean_score(rows, lambda row: candidates(row)[0]) < bar
    assert mean_score(rows, lambda row: candidates(row)[-1]) < bar
    assert mean_score(rows, lambda row: "".join(candidates(row, last_twentieth(row))[-1:])) < bar
    for name, copy in COPIES.items():
        assert mean_score(rows[:33], copy) == 0, name


@pytest.mark.parametrize(
    ("reply", "sound", "original"),
    [
        ("**Tomas**", 1, 1),
        ("tomas.", 1, 0),
        ("Tomas was paid in forints, the currency of Hungary. Mei was paid in yen.", 1, 1),
        ("- Mei: yen (Japan)\n- Tomas: forints (Hungary)", 1, 1),
        ("Mei was paid in yen and Tomas in forints.\n\nSo it is Tomas.", 1, 1),
        ("Tomas\n\nMei was paid in yen, which points elsewhere.", 1, 1),
        ("It is Tomas, not Mei.", 1, 1),
        ("Who has worked in Hungary? Tomas.", 1, 1),
        ("Answer: Tomas (Mei was paid in yen)", 1, 1),
        ("[THINK]Tomas?[/THINK]Mei", 0, 1),
        ("Tomas was paid in forints. Mei was paid in yen.", 0, 1),
        ("Tomas or Walter", 0, 1),
        ("Tomas\nMei", 0, 1),
        ("Tomas has worked in Hungary. It could also be Mei.", 0, 1),
        ("It is not Tomas.", 0, 1),
        ("Tomas was paid in forints.\n\nAnswer: nobody", 0, 1),
        ("The text does not say who has worked in Hungary. It mentions Tomas.", 0, 1),
    ],
)
def test_a_reply_is_read_as_a_person_would(reply, sound, original):
    row = {"target": ["Tomas"], "rivals": ["Mei", "Noor"], "question": QUESTION}
    assert score(row, reply, "one_answer") == sound
    assert score(row, reply, "nolima_original") == original
