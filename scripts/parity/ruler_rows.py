"""Rows of RULER's eleven synthetic tasks, from lm-eval's generators."""

import contextlib
import io
import json
import random
from pathlib import Path
from unittest.mock import patch

import numpy as np
from nltk.tokenize import PunktSentenceTokenizer
from transformers import PreTrainedTokenizerBase

from hayrick.text.built_in import built_in_documents

WINDOW = 1024
_ESSAY_WORDS = 1000  # More than fit.

# The haystack, the kinds of key and value, and the numbers of keys, values and queries.
_NEEDLE_TASKS = {
    "niah_single_1": ("repeat", "words", "numbers", 1, 1, 1),
    "niah_single_2": ("essay", "words", "numbers", 1, 1, 1),
    "niah_single_3": ("essay", "words", "uuids", 1, 1, 1),
    "niah_multikey_1": ("essay", "words", "numbers", 4, 1, 1),
    "niah_multikey_2": ("needle", "words", "numbers", 1, 1, 1),
    "niah_multikey_3": ("needle", "uuids", "uuids", 1, 1, 1),
    "niah_multivalue": ("essay", "words", "numbers", 1, 4, 1),
    "niah_multiquery": ("essay", "words", "numbers", 1, 1, 4),
}
BUDGETS = {**dict.fromkeys(_NEEDLE_TASKS, 128), "vt": 30, "cwe": 120, "fwe": 50}


def ruler_rows(task: str, count: int, tokenizer: PreTrainedTokenizerBase, folder: Path) -> list[dict]:
    """The task's rows, in RULER's layout. They are made once, and kept in the folder."""
    path = folder / task / "validation.jsonl"
    if not path.exists():
        random.seed(task)
        np.random.seed(42)
        with contextlib.redirect_stdout(io.StringIO()):
            rows = _generate(task, count, tokenizer)
        for index, row in enumerate(rows):
            row.update(index=index, answer_prefix=row.pop("gen_prefix"))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return [json.loads(line) for line in path.read_text().splitlines()]


def _generate(task: str, count: int, tokenizer: PreTrainedTokenizerBase) -> list[dict]:
    # On import it downloads Punkt's model. An untrained one serves to find places for the needles.
    with patch("nltk.download"), patch("nltk.sent_tokenize", PunktSentenceTokenizer().tokenize):
        from lm_eval.tasks.ruler import cwe_utils, fwe_utils, vt_utils

        if task in _NEEDLE_TASKS:
            return _needle_rows(task, count, tokenizer)
    if task == "vt":
        return vt_utils.get_dataset(tokenizer, WINDOW)[:count]
    if task == "fwe":
        return fwe_utils.sys_kwext(tokenizer, WINDOW, count)
    # RULER's prompt starts with a solved example, which lm-eval makes and then leaves out.
    rows = cwe_utils.sys_word_pair_random(count, WINDOW, tokenizer)
    return [{**row, "input": f"{row.pop('input_example')}\n{row['input']}"} for row in rows]


def _needle_rows(task: str, count: int, tokenizer: PreTrainedTokenizerBase) -> list[dict]:
    from lm_eval.tasks.ruler.niah_utils import TEMPLATE
    from lm_eval.tasks.ruler.prepare_niah import generate_samples, get_haystack

    haystack, key_kind, value_kind, keys, values, queries = _NEEDLE_TASKS[task]
    settings = {
        "TOKENIZER": tokenizer,
        "max_seq_length": WINDOW,
        "template": TEMPLATE,
        "type_haystack": haystack,
        "type_needle_k": key_kind,
        "type_needle_v": value_kind,
        "num_needle_k": keys,
        "num_needle_v": values,
        "num_needle_q": queries,
    }
    if haystack != "essay":
        return generate_samples(get_haystack(haystack), num_samples=count, **settings)
    # RULER's essays may not be copied freely, so both sides get the built-in prose.
    words = " ".join(built_in_documents()).split()
    rows = []
    while len(rows) < count:
        start = random.randrange(len(words) - _ESSAY_WORDS)
        (row,) = generate_samples(words[start : start + _ESSAY_WORDS], num_samples=1, **settings)
        # It sizes an essay in steps of 500 words, and gives next to none where those are too many.
        if row["length"] > WINDOW / 2:
            rows.append(row)
    return rows
