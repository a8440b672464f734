"""Whether the rows of a dataset fit a model's window, under its own tokenizer and chat template."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hayrick.dataset.folder import Dataset
from hayrick.dataset.prompts import messages
from hayrick.running.asking.rows import completion_prompt
from hayrick.running.chat_template import find_template
from hayrick.text.tokenizer import TokenizerSource, find_tokenizer, load_tokenizer

# Enough for the tokenizer's threads to share; an encoding takes many times the memory of its text.
_BATCH_CHARACTERS = 2**21


@dataclass(frozen=True)
class ConfigFit:
    config: str
    rows: int
    window: int | None
    """None for a config of length 0, unless a window was given."""
    min_prompt_tokens: int
    max_prompt_tokens: int
    total_prompt_tokens: int
    needed: int
    """The smallest window that holds every prompt with its answer budget."""
    overflowing: int


class PromptCounter:
    """Counts a row as a server would: as chat where there is a template, unless `completion`."""

    def __init__(self, source: TokenizerSource, completion: bool = False) -> None:
        self._tokenizer = load_tokenizer(source)
        self._render = None if completion else find_template(source)
        self.chat = self._render is not None
        # A template writes its own special tokens.
        self._added = 0 if self.chat or source.is_tiktoken else _special_tokens(source)

    def count(self, rows: Sequence[Any]) -> list[int]:
        prompts = [self._render(messages(row)) if self._render else completion_prompt(row) for row in rows]
        return [int(count) + self._added for count in self._tokenizer.count_each(prompts)]


def row_counter(tokenizer: str, completion: bool) -> Callable[[Any], int]:
    """Counts one row's prompt under the tokenizer of that name."""
    counter = PromptCounter(find_tokenizer(tokenizer, Path()), completion)
    return lambda row: counter.count([row])[0]


def fit_dataset(
    dataset: Dataset,
    counter: PromptCounter,
    *,
    only: Sequence[str] = (),
    window: int | None = None,
    max_tokens: int | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> list[ConfigFit]:
    """Without `window`, each config is held to its own length."""
    configs = {name: dataset.manifest.configs[name] for name in dataset.select(only)}
    fits = []
    done = 0
    total = sum(config.tokens[0].total for config in configs.values())
    for name, config in configs.items():
        prompts: list[int] = []
        needs: list[int] = []
        for rows in _batches(dataset.rows(name)):
            for row, count in zip(rows, counter.count(rows), strict=True):
                prompts.append(count)
                needs.append(count + (max_tokens or row["max_new_tokens"]))
                done += row["prompt_tokens"]
            progress(done, total)
        limit = window or config.length or None
        fits.append(
            ConfigFit(
                config=name,
                rows=len(prompts),
                window=limit,
                min_prompt_tokens=min(prompts, default=0),
                max_prompt_tokens=max(prompts, default=0),
                total_prompt_tokens=sum(prompts),
                needed=max(needs, default=0),
                overflowing=sum(need > limit for need in needs) if limit else 0,
            )
        )
    return fits


def _batches(rows: Iterable[Any]) -> Iterator[list[Any]]:
    batch = []
    size = 0
    for row in rows:
        batch.append(row)
        if (size := size + len(row["input"])) >= _BATCH_CHARACTERS:
            yield batch
            batch = []
            size = 0
    if batch:
        yield batch


def _special_tokens(source: TokenizerSource) -> int:
    """How many the tokenizer puts around a text, such as BOS."""
    import tokenizers

    tokenizer: Any = tokenizers.Tokenizer.from_str(Path(source.path).read_text(encoding="utf-8-sig"))
    if not hasattr(tokenizer, "compile"):  # tokenizers 0.x
        return int(tokenizer.num_special_tokens_to_add(False))
    return len(tokenizer.compile().encode("", add_special_tokens=True, padding=None, truncation=None))
