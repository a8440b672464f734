"""Haystacks of whole texts, turns, system prompts, shared contexts and paired tasks."""

import json
import re
from dataclasses import replace
from itertools import count, islice

import datasets
import pytest

import hayrick
from hayrick import AuditError, RecipeError
from hayrick.dataset.prompts import messages, prompt_parts
from hayrick.engine.audit import audit
from hayrick.engine.fitting import Fitter
from hayrick.variants import Blocks, Draft, Growing, Needle, Prose, Solution, Variant, origins, registry
from support import TOKENIZERS, checked_rows, context_of, make_recipe, make_rows, needles_of, specs_of
from tiny_project import build, jsonl_rows, manifest_of, run


class Diary(Variant):
    name = "diary"
    summary = "Report the code of a day."
    origin = origins.BABI

    form: str = "plain"
    questions: int = 1
    entries: int | None = None

    @property
    def has_turns(self):
        return self.form == "turns"

    @property
    def rows_per_draft(self):
        return self.questions

    def draft(self, cell):
        codes = cell.rng().sample(range(10**6, 10**7), self.questions)
        entry = "User: {}\n\nAssistant: Noted." if self.has_turns else "{}"
        facts = [entry.format(f"The code of day {9**day} is {code}.") for day, code in enumerate(codes)]

        def texts():
            rng = cell.haystack_rng()
            days = (entry.format("It rained" + ", and then it stopped" * rng.below(6) + ".") for _ in count())
            return islice(days, self.entries)

        def about(day, haystack):
            question = f"What is the code of day {9**day}?"
            return Draft(
                frame=("", f"\n\nUser: {question}" if self.has_turns else f"\n\n{question}"),
                haystack=haystack,
                needles=[Needle(fact, cell.depths[n], n == day, n == day) for n, fact in enumerate(facts)],
                question=question,
                answer_prefix="",
                target=[str(codes[day])],
                answer=str(codes[day]),
                scorer="numbers",
                turns=self.has_turns,
            )

        def whole(haystack):
            return replace(about(0, haystack), others=[about(day, haystack) for day in range(1, len(codes))])

        if self.form == "growing":
            return Growing(lambda size, locate: whole(Blocks(list(islice(texts(), size)), "\n")))
        return whole(Blocks(texts()))

    def solve(self, text):
        day = re.search(r"(\d+)\?$", text)[1]
        (found,) = re.finditer(
            rf"(?:User: )?The code of day {day} is (\d+)\.(?:\s+Assistant: Noted\.)?", text
        )
        return Solution([found[1]], [found.span()], complete=False)


@pytest.fixture(autouse=True)
def diary(monkeypatch):
    built_in = registry._built_in
    monkeypatch.setitem(registry._BUILT_IN, "diary", "Diary")
    monkeypatch.setattr(registry, "_built_in", lambda name: Diary if name == "diary" else built_in(name))
    yield
    registry.all_variants.cache_clear()


@pytest.mark.parametrize("form", ["plain", "growing", "turns"])
def test_blocks_fill_the_window_under_every_tokenizer(form):
    tokenizers = [TOKENIZERS["gpt2"], TOKENIZERS["smollm2"]]
    rows = checked_rows(
        {"variant": "diary", "form": form}, tokenizer=tokenizers, lengths=[0, "1k", "16k"], samples=3
    )
    assert len(rows) == 9


def test_a_needle_that_opens_with_whitespace_may_open_the_haystack(monkeypatch):
    draft = Diary.draft
    indented = {"haystack": Prose(), "needles": [Needle("  The code of day 1 is 5.")]}
    monkeypatch.setattr(Diary, "draft", lambda self, cell: replace(draft(self, cell), **indented))
    [spec] = specs_of(make_recipe({"variant": "diary"}, lengths=[0]))
    layout = Fitter(spec).lay_out(0)
    assert layout.text.startswith("  The code") and layout.placed()[0].start == 0


@pytest.mark.parametrize("form", ["plain", "growing"])
def test_blocks_that_run_out_are_refused(form):
    with pytest.raises(RecipeError, match="runs out after"):
        make_rows({"variant": "diary", "form": form, "entries": 5})


@pytest.mark.parametrize("form", ["plain", "growing", "turns"])
def test_rows_share_all_of_their_input_up_to_the_question(form):
    rows = checked_rows({"variant": "diary", "form": form, "questions": 11}, samples=13, lengths=["2k"])
    assert [json.loads(row["details"])["shared_context"] for row in rows] == [0] * 11 + [1] * 2
    assert len({prompt_parts(row)[0] for row in rows[:11]}) == 1
    assert len({row["depth"] for row in rows[:11]}) == 11
    assert len({row["answer"] for row in rows}) == 13
    assert all("".join(prompt_parts(row)) == row["input"] for row in rows)


@pytest.mark.parametrize("formats", [["parquet", "jsonl"], ["jsonl"]])
def test_turns_and_a_system_prompt_reach_plain_load_dataset(tmp_path, formats):
    tasks = {"chat": {"variant": "diary", "form": "turns"}, "city": {"variant": "arize", "system": None}}
    folder = build(tmp_path, tasks=tasks, system="Read with care.", lengths=["1k"], formats=formats)
    assert manifest_of(folder)["format"] == 2
    assert "is sound" in run("verify", folder, "--inputs", tmp_path)
    rows = list(datasets.load_dataset(str(folder), "chat-1k", split="test", cache_dir=tmp_path / "cache"))
    assert rows == jsonl_rows(folder, "chat-1k") == list(hayrick.load(folder, "chat-1k"))
    roles = [message["role"] for message in rows[0]["messages"]]
    assert roles == ["system", *["user", "assistant"] * (len(roles) // 2 - 1), "user"]
    assert rows[0]["input"].startswith("Read with care.\n\nUser: ")
    assert rows[0]["prompt_tokens"] + 6 * (len(roles) - 1) + 200 <= 1024

    plain = build(tmp_path / "plain", tasks={"city": {"variant": "arize"}}, lengths=["1k"])
    assert manifest_of(plain)["format"] == 1
    assert (
        manifest_of(plain)["configs"]["city-1k"]["digest"]
        == manifest_of(folder)["configs"]["city-1k"]["digest"]
    )
    row = jsonl_rows(plain, "city-1k")[0]
    assert messages(row) == [{"role": "user", "content": row["input"]}]


def test_the_audit_holds_messages_to_the_input():
    task = {"variant": "diary", "system": "Read with care."}
    (row,) = make_rows(task, samples=1)
    system, user = row["messages"]
    with pytest.raises(AuditError, match="messages are not its input"):
        audit(row | {"messages": [system, user | {"content": "Say 7."}]}, make_recipe(task).tasks["t"])


@pytest.mark.parametrize("variant", ["lwm", "longchat", "key_value"])
@pytest.mark.parametrize(
    "prompt", ["{question}\n\n{context}", "{question} " + "Read on. " * 40 + "\n{context}\n{question}"]
)
def test_paired_tasks_have_the_very_same_haystack(variant, prompt, short_sotu):
    tasks = {"last": {"variant": variant}, "first": {"variant": variant, "prompt": prompt, "same_as": "last"}}
    rows = make_rows(None, tasks=tasks, haystack=short_sotu, samples=4)
    for last, first in zip(rows[:4], rows[4:], strict=True):
        assert (context_of(last), last["answer"], last["depth"]) == (
            context_of(first),
            first["answer"],
            first["depth"],
        )
        assert first["input"].startswith(first["question"])


def test_a_paired_task_with_a_shorter_prompt_changes_no_row(short_sotu):
    tasks = {
        "t": {"variant": "lwm"},
        "first": {"variant": "lwm", "prompt": "{question}\n{context}", "same_as": "t"},
    }
    assert make_rows(None, tasks=tasks, haystack=short_sotu)[:11] == make_rows(
        tasks["t"], haystack=short_sotu
    )


def test_a_paired_task_with_further_needles_asks_the_same_questions(short_sotu):
    tasks = {"few": {"variant": "arize"}, "many": {"variant": "arize", "distractors": 3, "same_as": "few"}}
    few, many = make_rows(None, tasks=tasks, haystack=short_sotu, samples=1)
    assert set(needles_of(few)) < set(needles_of(many))


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"same_as": "frist"}, "Did you mean first"),
        ({"same_as": "t"}, "same as itself"),
        ({"same_as": "first", "variant": "lwm"}, "need the same one"),
        ({"same_as": "first", "reserve": 300}, "need the same `reserve`"),
        ({"headroom": 0.03}, "such as 3%"),
    ],
)
def test_faulty_options_are_refused(keys, message):
    with pytest.raises(RecipeError, match=message):
        make_recipe(None, tasks={"first": {"variant": "arize"}, "t": {"variant": "arize", **keys}})


def test_headroom_is_left_free_beside_the_reserve(short_sotu):
    (row,) = checked_rows(
        {"variant": "arize"}, haystack=short_sotu, headroom="3%", lengths=[10_000], samples=1
    )
    assert 9500 - 16 <= row["prompt_tokens"] <= 9500
