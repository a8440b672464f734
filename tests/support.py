"""Making rows without writing them, and checking them without Hayrick's own counting."""

import json
import random
from functools import cache
from itertools import pairwise
from pathlib import Path

import pytest
import tokenizers
from huggingface_hub import hf_hub_download

from hayrick.building.inputs import Inputs
from hayrick.engine.fitting import Fitter
from hayrick.engine.rows import make_row
from hayrick.recipe import recipe_from_data
from hayrick.text.language import ENGLISH
from hayrick.text.sentences import split_sentences
from hayrick.variants import Blocks, Growing

TOKENIZERS = {
    "gpt2": "openai-community/gpt2@607a30d783dfa663caf39e06633721c8d4cfcd7e",
    "smollm2": "HuggingFaceTB/SmolLM2-135M-Instruct@12fd25f77366fa6b3b4b768ec3050bf629380bac",
    "t5": "google-t5/t5-small@df1b051c49625cf57a3d0d8d3863ed4d13564fe4",
    "xlm-roberta": "FacebookAI/xlm-roberta-base@e73636d4f797dec63c3081bb6ed5c7b0bb3f2089",
    "bert": "google-bert/bert-base-uncased@86b5e0934494bd15c9632b12f734a8a67f723594",
}

_WORDS = (
    "the a river stone walked under bright morning, quietly and farmers carried their grain to market "
    "while old ships waited for wind near harbour walls of grey towns"
)


def tokenizer_file(name):
    repo, commit = TOKENIZERS[name].split("@")
    return Path(hf_hub_download(repo, "tokenizer.json", revision=commit))


@cache
def counter(path):
    """Counts a whole text with the `tokenizers` library."""
    tokenizer = tokenizers.Tokenizer.from_file(str(path))
    if hasattr(tokenizer, "compile"):  # tokenizers 1.x
        compiled = tokenizer.compile()
        return lambda text: len(
            compiled.encode(text, add_special_tokens=False, padding=None, truncation=None)
        )
    tokenizer.no_truncation()
    tokenizer.no_padding()
    return lambda text: len(tokenizer.encode(text, add_special_tokens=False))


def made_up_prose(sentences, words=_WORDS, *, stop=".", space=" "):
    """Paragraphs of eight sentences, each of 4 to 24 of the words."""
    rng, choices = random.Random(0), words.split()
    text = ""
    for number in range(sentences):
        sentence = space.join(choices[int(rng.random() * len(choices))] for _ in range(4 + number * 8 % 21))
        text += sentence[0].upper() + sentence[1:] + stop + (space if (number + 1) % 8 else "\n\n")
    return text.strip()


def write_haystack(folder, text):
    """Save a corpus, and return the recipe's `haystack` for it."""
    path = folder / "corpus.txt"
    path.write_text(text, encoding="utf-8")
    return {"path": str(path)}


def make_recipe(task, **keys):
    """A recipe of one task, `t`: by default 11 rows of 1k. `keys` are the recipe's."""
    data = {"name": "test", "version": "1.0.0", "lengths": ["1k"], "samples": 11, "tasks": {"t": task}}
    return recipe_from_data(data | keys, Path.cwd())


def specs_of(recipe):
    inputs = Inputs(recipe)
    return [inputs.spec(config) for config in recipe.configs()]


def rows_of(spec):
    fitter = Fitter(spec)
    return [make_row(spec, index, fitter=fitter) for index in range(spec.config.task.samples)]


def make_rows(task, **keys):
    return [row for spec in specs_of(make_recipe(task, **keys)) for row in rows_of(spec)]


def checked_rows(task, **keys):
    """As `make_rows`, with each row's length and depth recounted."""
    rows = []
    for spec in specs_of(make_recipe(task, **keys)):
        for row in rows_of(spec):
            check_fit(row, spec)
            rows.append(row)
    return rows


def context_of(row):
    return row["input"][row["context_start"] : row["context_end"]]


def needles_of(row):
    return [row["input"][needle["start"] : needle["end"]] for needle in row["needles"]]


def hay_of(row):
    """The haystack in pieces: before each needle, without the needle's spacing, and after the last."""
    spans = [bound for needle in row["needles"] for bound in (needle["start"], needle["end"])]
    bounds = [row["context_start"], *spans, row["context_end"]]
    pieces = [row["input"][start:end] for start, end in list(pairwise(bounds))[::2]]
    return [*(piece.rstrip() for piece in pieces[:-1]), pieces[-1]]


def check_fit(row, spec):
    """The counts are exact, and the tolerances of length and depth hold."""
    counters = [counter(source.path) for source in spec.sources]
    counts = [count(row["input"]) for count in counters]
    assert row["prompt_tokens"] == counts[0], row["id"]
    assert json.loads(row["details"]).get("tokens", counts[:1]) == counts, row["id"]
    if not row["length"]:
        assert row["depth"] is None
        return
    index = int(row["id"].rpartition("/")[2])
    cell = spec.cell(index)
    draft = spec.config.task.variant.draft(cell)
    slack = spec.budget - max(counts) - 6 * (len(row["messages"]) - 1)
    if spec.config.task.variant.rows_per_draft > 1:  # Another question about this context may be longer.
        assert slack >= 0, row["id"]
        slack = max(slack - counters[0](row["input"][row["context_end"] :]), 0)
    sized = draft.at_size(draft.fewest, lambda items, depth: 0) if isinstance(draft, Growing) else draft
    if isinstance(sized.haystack, Blocks):
        _check_blocks(row, sized.haystack.separator, slack, counters)
    elif isinstance(draft, Growing):
        _check_list(row, draft, slack, counters)
    else:
        assert 0 <= slack <= 16, row["id"]
        _check_prose(row, draft, counters[0])
    assert row["depth"] in (cell.depths[index - cell.index], None)


def _positions(row, count):
    """The haystack's tokens before each needle, and in all. The depths that the row states must agree."""
    pieces = hay_of(row)
    *positions, size = (count("".join(pieces[: place + 1])) for place in range(len(pieces)))
    for needle, position in zip(row["needles"], positions, strict=True):
        assert abs(needle["depth"] / 100 * size - position) <= 2 + len(positions), row["id"]
    return positions, size


def _check_blocks(row, separator, slack, counters):
    # An exchange is two paragraphs, and the block that did not fit may be longer than any that did.
    longest = 3 * max(count(part) for count in counters for part in set(context_of(row).split(separator)))
    assert 0 <= slack <= max(256, row["length"] / 200, longest), row["id"]
    positions, size = _positions(row, counters[0])
    if row["depth"] is not None:
        miss = min(abs(position - row["depth"] / 100 * size) for position in positions)
        assert miss <= max(size / 20, longest), row["id"]


def _check_list(row, growing, slack, counters):
    haystack = growing.at_size(growing.fewest, lambda items, depth: 0).haystack
    separator = haystack.separator
    # An item may hold its own separator, as "1. word" does in a list on one line.
    pieces, step = context_of(row).split(separator), haystack.template.count(separator) + 1
    items = {separator.join(pieces[start : start + step]) for start in range(0, len(pieces), step)}
    items.discard(row["question"])
    longest = [max(count(separator + item) for item in items) for count in counters]
    # The item that did not fit is not in the row, and may be a little longer than any that is.
    allowed = max(48, row["length"] / 200) if haystack.loose else 0
    assert 0 <= slack < max(1.25 * max(longest), allowed), row["id"]
    positions, size = _positions(row, counters[0])
    if row["depth"] is not None:
        miss = min(abs(position - row["depth"] / 100 * size) for position in positions)
        assert miss <= max(size / 100, longest[0]), row["id"]


def _check_prose(row, draft, count):
    wanted = sorted(draft.needles, key=lambda needle: needle.depth)
    assert needles_of(row) == [needle.text for needle in wanted], row["id"]
    positions, size = _positions(row, count)
    pieces = hay_of(row)
    for place, (needle, position) in enumerate(zip(wanted, positions, strict=True)):
        miss = needle.depth / 100 * size - position
        if abs(miss) <= size / 100:
            continue
        assert len(wanted) > 1, f"{row['id']} misses its depth by {miss} of {size} tokens"
        side = "".join(pieces[place + 1 :] if miss > 0 else pieces[: place + 1])
        # A sentence that the haystack's end cuts short would be split as one that runs on.
        ending = "." if miss > 0 and side[-1:].isalnum() else ""
        sentences = split_sentences(side + ending, ENGLISH.abbreviations) or [""]
        # A sentence at the haystack's edge may be cut short, and a needle does not stand at the cut.
        share = 1 if len(sentences) == 1 else 0.5
        assert abs(miss) <= share * count(sentences[0 if miss > 0 else -1]) + 3, row["id"]


def slow_but_for(quick, cases):
    """Parameters of a test, of which only the quick ones run in `make test`."""
    return [case if case in quick else pytest.param(case, marks=pytest.mark.slow) for case in cases]
