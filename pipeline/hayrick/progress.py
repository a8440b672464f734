"""The progress bar, for a terminal or a notebook."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TextIO

_FORMAT = "{desc}: {percentage:3.0f}%|{bar}| {n_fmt}/{total_fmt} [{elapsed}<{remaining}]"


@contextmanager
def bar_on(
    file: TextIO | None, title: str, shown: bool = True, in_bulk: bool = False
) -> Iterator[Callable[[int, int], None]]:
    """Gives a function that is told the amount done and the total. No `file` means standard error.

    Amounts `in_bulk`, such as tokens and bytes, are shortened to `12.3M`.
    """
    from tqdm.auto import tqdm  # type: ignore[import-untyped, unused-ignore]

    with tqdm(
        desc=title, file=file, disable=not shown, leave=False, unit_scale=in_bulk, bar_format=_FORMAT
    ) as bar:

        def advance(done: int, total: int) -> None:
            if bar.total != total:
                bar.reset(total)
            bar.update(done - bar.n)

        yield advance
