"""The texts and token costs of list items, from tables that all rows share.

An item is cut, at whitespace, into one piece for each placeholder. A piece is written and counted the first
time that a row uses its value.
"""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from hayrick.engine.text_store import TextStore
from hayrick.errors import RecipeError
from hayrick.text.randomness import Ints, Rng
from hayrick.text.templates import parse
from hayrick.text.tokenizer import CONTEXT_CHARACTERS, TokenizerSource, load_tokenizer, starts_a_word
from hayrick.variants import Items, Pool

_LARGEST_POOL = 2**26
_PROBE_ITEMS = 256
_FINGERPRINT_ITEMS = 256
_NOTHING = Pool("nothing", 1, lambda _: "", shared=True)
_LAST_SPACE = re.compile(r"\s+\S*\Z")


@dataclass(frozen=True)
class _Piece:
    prefix: str
    pool: Pool
    suffix: str

    def text(self, number: int) -> str:
        return self.prefix + self.pool.render(number) + self.suffix

    def texts(self, numbers: list[int]) -> list[str]:
        return [f"{self.prefix}{value}{self.suffix}" for value in map(self.pool.render, numbers)]


class _Table:
    def __init__(
        self, pieces: Sequence[_Piece], place: int, sources: tuple[TokenizerSource, ...], store: TextStore
    ) -> None:
        piece = pieces[place]
        if piece.pool.size > _LARGEST_POOL:
            raise RecipeError(
                f"A list may draw on {_LARGEST_POOL:,} values at most, not {piece.pool.size:,}."
            )
        self._piece = piece
        self._before = pieces[place - 1].text(0)
        self._after = pieces[(place + 1) % len(pieces)].text(0)[:CONTEXT_CHARACTERS]
        self._sources = sources
        self._known = np.zeros(piece.pool.size, dtype=bool)
        self.store = store
        self.numbers = np.zeros(piece.pool.size, dtype=np.int32)
        """Where the store holds each value's piece."""
        self.costs = np.zeros((len(sources), piece.pool.size), dtype=np.int32)
        self._odd: list[list[int]] = [[] for _ in sources]
        """For each tokenizer, the values after which the next piece does not have its usual cost."""

    def learn(self, ids: Ints) -> None:
        known = self._known.take(ids)
        if known.all():
            return
        new = np.sort(ids[~known])
        new = new[np.append(True, np.diff(new) > 0)]  # Quicker than `np.unique`.
        texts = self._piece.texts(new.tolist())
        for costs, source in zip(self.costs, self._sources, strict=True):
            costs[new] = load_tokenizer(source).costs_after(self._before, texts)
        if not starts_a_word(self._after):
            self._note_odd(new.tolist(), texts)
        self.numbers[new] = self.store.add(texts)
        self._known[new] = True  # Last, as other threads then read the rest. To learn twice does no harm.

    def add_up(self, ids: Ints) -> list[bool]:
        """For each tokenizer, whether none of these values is an odd one."""
        return [not odd or not np.isin(ids, odd).any() for odd in self._odd]

    def _note_odd(self, values: list[int], texts: list[str]) -> None:
        """Llama 3, for one, joins a line break to the stop of `inc.`, and not to the end of `cat`."""
        start = -len(self._piece.suffix) - 1
        endings = [text[start:] for text in texts]
        for odd, tokenizer in zip(self._odd, map(load_tokenizer, self._sources), strict=True):
            usual = tokenizer.cost(self._piece.text(0)[start:], self._after)
            if unusual := {ending for ending in set(endings) if tokenizer.cost(ending, self._after) != usual}:
                odd += [value for value, ending in zip(values, endings, strict=True) if ending in unusual]


@lru_cache(maxsize=6)
def _tables(
    pieces: tuple[_Piece, ...], sources: tuple[TokenizerSource, ...]
) -> tuple[list[_Table], list[bool]]:
    """A table for each piece, and for each tokenizer whether their costs add up."""
    store = TextStore()
    tables = [_Table(pieces, place, sources, store) for place in range(len(pieces))]
    columns = [
        Rng("probe", place).integers(piece.pool.size, _PROBE_ITEMS) for place, piece in enumerate(pieces)
    ]
    for table, ids in zip(tables, columns, strict=True):
        table.learn(ids)
    start = pieces[-1].text(0)
    text = start + _join(tables, columns, [0, _PROBE_ITEMS])[0]
    sums = sum(table.costs[:, ids].sum(axis=1) for table, ids in zip(tables, columns, strict=True))
    spaced = all(piece.prefix[:1].isspace() for piece in pieces)
    return tables, [
        spaced and tokenizer.splits_on_whitespace and tokenizer.count(text) - tokenizer.count(start) == total
        for tokenizer, total in zip(map(load_tokenizer, sources), np.asarray(sums).tolist(), strict=True)
    ]


def _join(tables: list[_Table], columns: list[Ints], cuts: Sequence[int]) -> list[str]:
    """The items from each cut to the next."""
    numbers = np.empty((len(columns[0]), len(tables)), dtype=np.int32)
    for place, (table, ids) in enumerate(zip(tables, columns, strict=True)):
        numbers[:, place] = table.numbers.take(ids)
    return tables[0].store.join(numbers.ravel(), [cut * len(tables) for cut in cuts])


def _fill_fixed(template: str, fixed: Mapping[str, str]) -> tuple[list[str], list[str]]:
    literals, names = parse(template)
    kept_literals = [literals[0]]
    kept_names = []
    for name, literal in zip(names, literals[1:], strict=True):
        if name in fixed:
            kept_literals[-1] += fixed[name] + literal
        else:
            kept_names.append(name)
            kept_literals.append(literal)
    return kept_literals, kept_names


def _kept_apart(pool: Pool, owner: str) -> Pool:
    """The pool under a name that no other has. Tables go by name, and two variants may choose the same."""
    if pool.shared:
        return pool
    step = math.ceil(pool.size / _FINGERPRINT_ITEMS)
    fingerprint = hash(tuple(map(pool.render, range(0, pool.size, step))))
    return replace(pool, name=f"{owner} {pool.name} {fingerprint}")


class ItemList:
    """A list's items, each with the separator's whitespace before it and the rest of it after it."""

    def __init__(self, items: Items, sources: tuple[TokenizerSource, ...], owner: str) -> None:
        self.closer = items.separator.rstrip()
        self.opener = items.separator[len(self.closer) :]
        literals, names = _fill_fixed(items.template, items.fixed)
        columns = [(_kept_apart(pool, owner), ids) for pool, ids in map(items.columns.__getitem__, names)]
        if not columns:
            literals = [*literals, ""]
            columns = [(_NOTHING, np.zeros(items.count, dtype=np.int64))]
        pieces = []
        prefix = self.opener + literals[0]
        for (pool, _), literal in zip(columns[:-1], literals[1:-1], strict=True):
            space = _LAST_SPACE.search(literal)
            cut = space.start() if space else len(literal)
            pieces.append(_Piece(prefix, pool, literal[:cut]))
            prefix = literal[cut:]
        pieces.append(_Piece(prefix, columns[-1][0], literals[-1] + self.closer))
        self._tables, summable = _tables(tuple(pieces), sources)
        self._columns = [ids for _, ids in columns]
        costs = np.zeros((len(sources), items.count + 1), dtype=np.int64)
        for table, ids in zip(self._tables, self._columns, strict=True):
            table.learn(ids)
            costs[:, 1:] += table.costs.take(ids, axis=1)
        adding_up = map(_Table.add_up, self._tables, self._columns)
        self.summable = list(map(all, zip(summable, *adding_up, strict=True)))
        """For each tokenizer, whether the costs of these items add up."""
        for position, text in items.replaced.items():
            whole = self.opener + text + self.closer
            costs[:, position + 1] = [load_tokenizer(s).cost(pieces[-1].text(0), whole) for s in sources]
        self.totals: Ints = costs.cumsum(axis=1)
        """For each tokenizer, the tokens before each item."""

    def runs(self, cuts: Sequence[int]) -> list[str]:
        """The text from each of these positions to the next."""
        return _join(self._tables, self._columns, cuts)

    def texts(self, positions: list[int]) -> list[str]:
        """The items at these positions."""
        pieces = [
            table.store.texts(table.numbers.take(ids.take(positions)))
            for table, ids in zip(self._tables, self._columns, strict=True)
        ]
        return list(map("".join, zip(*pieces, strict=True)))
