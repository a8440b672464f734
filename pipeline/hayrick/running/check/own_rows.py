"""The rows that a check makes for itself, sized for the server's window under the model's vocabulary."""

import math
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import orjson

from hayrick.building import build_dataset
from hayrick.dataset import Dataset
from hayrick.dataset.manifest import MANIFEST
from hayrick.errors import HayrickError
from hayrick.files import hash_value, write_whole
from hayrick.predictions.truncation import Row
from hayrick.recipe import Recipe, length_name, recipe_from_data
from hayrick.running.asking.budget import Manner
from hayrick.running.asking.dialect import BUDGET_FIELDS
from hayrick.running.check.sequential import Grid
from hayrick.running.check.spending import MeteredAsker
from hayrick.running.client import Server
from hayrick.running.run_file import OTHER_FILE
from hayrick.text.cache import cache_folder
from hayrick.text.tokenizer import DEFAULT_TOKENIZER, is_local

SMALLEST_WINDOW = 512
USUAL_WINDOW = 128 * 1024

# All are in prose, on which vocabularies differ least, so that one headroom suits them all.
_TASKS = {
    "city": {"variant": "arize", "distractors": 3},
    "two_cities": {"variant": "lwm", "needles": 4, "retrieve": 2},
    "near_keys": {"variant": "ruler_niah", "haystack": "essay", "distractors": 3},
}
_NAME = "check"
_VERSION = "1.0.0"
_SAMPLES = 44
_RESERVE = 200
_ROW_BUDGET = 152  # What the reserve leaves for the answer.
_SHORTEST = 1024
_CLEARLY_SHORTER = 0.9

_PROBE_LENGTH = 2048
_SPARE_REPLIES = 4
_MARGIN_WITH_TOKENIZER = 1.005
_MARGIN_WITHOUT = 1.04  # The ratio of two vocabularies differs from passage to passage.
_UNMEASURED_RATIO = 1.15
_USUAL_TEMPLATE = 48
_MOST_ANSWER_SHARE = 0.1
_MOST_HEADROOM = 50
_SIZING = "sizing.json"


@dataclass(frozen=True)
class Sizing:
    """How the rows are fitted to a model. A resumed check must build the same rows, so this is saved."""

    tokenizer: str
    headroom: int
    """The percentage of each length that is left free."""
    answer_tokens: int
    """What a reply needs beyond a row's own budget."""
    answer_share: float
    """The part of the headroom that is for those tokens, as a share of the length."""

    def longest(self, window: int, max_tokens: int | None) -> int:
        """The longest length whose rows leave room for a reply in the window."""
        answer_tokens = max_tokens - _ROW_BUDGET if max_tokens else self.answer_tokens
        return _longest(window, answer_tokens, self.answer_share)


class OwnRows:
    """A small dataset, whose lengths double up to the window. It lies beside `out`, or else in the cache.

    Unless `resumes`, a few short prompts are sent first, to learn how the server counts.
    """

    def __init__(
        self,
        asker: MeteredAsker,
        window: int,
        *,
        tokenizer: str | None,
        required: int | None,
        out: Path | None,
        resumes: bool,
    ) -> None:
        located = _located(tokenizer or DEFAULT_TOKENIZER)
        home = None if out is None else out.with_name(f"{out.name}.rows")
        if home and resumes:
            self._sizing = _saved_sizing(home, located)
        else:
            margin = _MARGIN_WITH_TOKENIZER if tokenizer else _MARGIN_WITHOUT
            self._sizing = _measure(asker, window, located, margin)
        longest = self._sizing.longest(window, _fixed_budget(asker.server))
        if longest < window:
            asker.server.note(
                f"The longest rows are of {length_name(longest)}, so that the window has room for the reply."
            )
        self._lengths = _lengths(longest, required)
        key = hash_value([located, self._sizing.headroom, self._lengths])
        self._home = home or cache_folder() / "check" / key[:16]
        folder = self._home / _NAME / _VERSION
        self.location = str(folder)
        if resumes:  # Saved replies may be to lengths that an earlier window gave.
            self._lengths = sorted({*self._lengths, *_built_lengths(folder)})
        elif home:
            write_whole(home / _SIZING, orjson.dumps(asdict(self._sizing)))
        rows = dict.fromkeys(_TASKS, _SAMPLES)
        self.grid: Grid = {length: rows for length in self._lengths if length <= longest}

    def open(self, length: int) -> tuple[Dataset, list[str]]:
        recipe = _recipe(self._sizing.tokenizer, self._lengths, _SAMPLES, self._sizing.headroom, self._home)
        names = [f"{task}-{length_name(length)}" for task in _TASKS]
        return Dataset.open(build_dataset(recipe, self._home, only=names).folder), names


def reported_window(server: Server) -> int | None:
    """The window that the server lists for its model, as vLLM, SGLang and llama.cpp do."""
    client = server.client()
    import openai

    listing: Any = None
    with suppress(openai.OpenAIError, ValueError):
        listing = client.get("/models", cast_to=object, options={"timeout": 10})
    models = listing.get("data") if isinstance(listing, dict) else None
    if not isinstance(models, list):
        return None
    for model in models:
        # A server of one model may answer to any name.
        if isinstance(model, dict) and (model.get("id") == server.model or len(models) == 1):
            meta = model["meta"] if isinstance(model.get("meta"), dict) else {}
            sizes = (model.get("max_model_len"), meta.get("n_ctx"), model.get("context_length"))
            return next((size for size in sizes if isinstance(size, int) and size > 0), None)
    return None


def _recipe(tokenizer: str, lengths: Iterable[int], samples: int, headroom: int, folder: Path) -> Recipe:
    data = {
        "name": _NAME,
        "version": _VERSION,
        "description": "The rows that `hayrick check` made for one served model.",
        "tokenizer": tokenizer,
        "lengths": list(lengths),
        "samples": samples,
        "reserve": _RESERVE,
        "headroom": f"{headroom}%",
        "repeat": True,
        "answer_line": False,  # A small model may copy the line's form, and a number needs no mark.
        "formats": ["parquet"],
        "tasks": _TASKS,
    }
    return recipe_from_data(data, folder, "The check's own recipe")


def _fixed_budget(server: Server) -> int | None:
    budgets = [*(server.extra.get(field) for field in BUDGET_FIELDS), server.max_tokens]
    return next((budget for budget in budgets if isinstance(budget, int)), None)


def _located(tokenizer: str) -> str:
    return str(Path(tokenizer).expanduser().absolute()) if is_local(tokenizer, Path()) else tokenizer


def _lengths(longest: int, required: int | None) -> list[int]:
    lengths = {longest}
    length = _SHORTEST
    while length < _CLEARLY_SHORTER * longest:
        lengths.add(length)
        length *= 2
    if required and SMALLEST_WINDOW <= required <= longest:
        lengths.add(required)
    return sorted(lengths)


def _longest(window: int, answer_tokens: int, answer_share: float) -> int:
    fitting = round((window - answer_tokens) / (1 - answer_share))
    if fitting >= window:
        return window
    unit = 1024 if fitting > 16 * 1024 else 128
    return max(fitting // unit * unit, SMALLEST_WINDOW)


def _built_lengths(folder: Path) -> set[int]:
    if not (folder / MANIFEST).is_file():
        return set()
    return {config.length for config in Dataset.open(folder).manifest.configs.values()}


def _saved_sizing(home: Path, tokenizer: str) -> Sizing:
    try:
        sizing = Sizing(**orjson.loads((home / _SIZING).read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        raise HayrickError(
            f"The saved replies are to rows that are not in {home}. Give their dataset. Or: {OTHER_FILE}"
        ) from None
    if sizing.tokenizer != tokenizer:
        raise HayrickError(
            f"The saved replies are to rows sized with {sizing.tokenizer}, not {tokenizer}. {OTHER_FILE}"
        )
    return sizing


def _measure(asker: MeteredAsker, window: int, tokenizer: str, margin: float) -> Sizing:
    """Ask a short row of each task, to see how many tokens the server counts and how many a reply takes."""
    rows = _probe_rows(tokenizer, window)
    template = asker.template_tokens(rows[0]) or _USUAL_TEMPLATE
    ratios = []
    longest_reply = 0
    for row in rows:
        answer = asker.ask(row)
        if answer.reply is None or answer.status == "truncated":
            continue
        longest_reply = max(longest_reply, Manner.of(answer.reply).tokens)
        if answer.reply.usage.prompt_tokens:
            ratios.append((answer.reply.usage.prompt_tokens - template) / row["prompt_tokens"])
    unmeasured = _UNMEASURED_RATIO if tokenizer == DEFAULT_TOKENIZER else 1
    ratio = max(margin * max(ratios, default=unmeasured), 1)

    reply_tokens = _ROW_BUDGET
    if fixed := _fixed_budget(asker.server):
        reply_tokens = fixed
    elif asker.budget.tokens(_ROW_BUDGET) > _ROW_BUDGET:
        reply_tokens = min(_SPARE_REPLIES * longest_reply, window // 2)
    answer_tokens = max(reply_tokens - _ROW_BUDGET, 0)
    # A larger share would make every length much shorter than its name. The longest is lowered instead.
    answer_share = min(answer_tokens / window, _MOST_ANSWER_SHARE)

    longest = _longest(window, answer_tokens, answer_share)
    text_room = (longest * (1 - answer_share) - template - _ROW_BUDGET) / ratio
    filled = min((text_room + _RESERVE) / longest, (1 - answer_share) / ratio)
    headroom = min(math.ceil(100 * (1 - filled)), _MOST_HEADROOM)
    return Sizing(tokenizer, headroom, answer_tokens, answer_share)


def _probe_rows(tokenizer: str, window: int) -> list[Row]:
    length = max(min(_PROBE_LENGTH, window // 2), SMALLEST_WINDOW)
    with tempfile.TemporaryDirectory() as folder:
        built = build_dataset(_recipe(tokenizer, [length], 1, 0, Path(folder)), Path(folder))
        dataset = Dataset.open(built.folder)
        return [row for config in dataset.select() for row in dataset.rows(config)]
