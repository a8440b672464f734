"""Writing the recipe of an imported dataset: its files by hash, their rows by config, and their faults."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hayrick.building.made_recipe import MadeRecipe
from hayrick.errors import HayrickError
from hayrick.files import hash_value
from hayrick.layouts.auditing import Finding, findings
from hayrick.layouts.base import Case
from hayrick.layouts.imported import VARIANTS, as_ranges
from hayrick.layouts.judging import SOLVED, UNREAD
from hayrick.layouts.sources import Source
from hayrick.phrases import counted
from hayrick.recipe import length_name
from hayrick.text.cache import remembered_hash
from hayrick.text.tokenizer import DEFAULT_TOKENIZER, Tokenizer, find_tokenizer, is_local, load_tokenizer

_OPENAI_TOKENIZER = "tiktoken:o200k_base"
_SHARE_ALIKE = "cc-by-sa-4.0"
_FAULTS = {
    "wrong_gold": "Wrong gold",
    "no_answer": "No answer in the text",
    "several_answers": "Several answers",
    "duplicate": "The prompt of an earlier row",
}


@dataclass(frozen=True, kw_only=True)
class Options:
    name: str
    version: str = "1.0.0"
    tokenizer: str | None = None
    length: int | None = None
    """Of all rows, whatever their files say."""
    license: str | None = None
    drop_faulty: bool = False


@dataclass(slots=True)
class _Row:
    source: Source
    number: int
    task: str
    length: int | None
    tokens: int
    """Only where the length is to be derived from them."""
    verdict: str
    scorer: str


Configs = Mapping[tuple[str, int], Sequence[_Row]]


def plan_import(sources: Sequence[Source], options: Options, out: Path) -> tuple[MadeRecipe, list[str]]:
    """Audit the files, and make the recipe that builds a dataset of them, with notes. Nothing is written."""
    tokenizer = options.tokenizer or DEFAULT_TOKENIZER
    counter = load_tokenizer(find_tokenizer(tokenizer, Path()))
    rows, dropped = _kept_rows(sources, options, counter)
    notes = list(_settle_lengths(rows, tokenizer))
    notes += filter(None, dict.fromkeys(source.layout.protocol for source in sources))
    configs = defaultdict(list)
    for row in rows:
        configs[row.task, row.length or 0].append(row)
    files = _Files(sources)
    has_qa = any(row.scorer == "ruler_qa_original" for row in rows)
    license = options.license or _license(sources, has_qa)
    works = " and ".join(dict.fromkeys(VARIANTS[each.layout.variant].origin.short_name for each in sources))
    data = {
        "name": options.name,
        "version": options.version,
        "description": f"Rows of {works}, imported with their text and gold unchanged.",
        "license": license,
        "tokenizer": str(Path(tokenizer).expanduser().absolute())
        if is_local(tokenizer, Path())
        else tokenizer,
        "answer_line": False,
        "tasks": {name: _task(name, configs, files, license) for name in dict.fromkeys(r.task for r in rows)},
        "errata": list(_errata(configs)),
        "card": _card(files, works, dropped, notes, has_qa),
    }
    made = MadeRecipe.of(data, out, "Written by `hayrick import`", "Cannot import")
    return made, [*notes, *_summary(rows, dropped)]


class _Files:
    """The sources under the names that the dataset gives them, which hold no path of this machine."""

    def __init__(self, sources: Sequence[Source]) -> None:
        local = [os.path.normpath(source.path.absolute().parent) for source in sources if source.is_local]
        self.folder = Path(os.path.commonpath(local)) if local else None
        if self.folder and not self.folder.name:
            raise HayrickError("The files have no folder in common. Put them under one.")
        self.hashes = {source: remembered_hash(source.path) for source in sources}

    def name(self, source: Source) -> str:
        if not source.is_local:
            return source.name
        return Path(os.path.relpath(source.path, self.folder)).as_posix()


def _kept_rows(
    sources: Sequence[Source], options: Options, tokenizer: Tokenizer
) -> tuple[list[_Row], dict[Source, list[int]]]:
    """The rows of the dataset, and the numbers of those that are left out."""
    rows = []
    dropped = defaultdict(list)
    for finding in findings(sources):
        unusable = _why_unusable(finding)
        if options.drop_faulty and (unusable or finding.verdict.fault):
            dropped[finding.source].append(finding.row)
        elif unusable or not finding.case:
            raise HayrickError(
                f"Row {finding.row} of {finding.source.name} cannot be scored: {unusable}. "
                "Leave such rows out with --drop-faulty."
            )
        else:
            rows.append(_row(finding, finding.case, options.length, tokenizer))
    if not rows:
        raise HayrickError("Every row is faulty, so none is left to import.")
    return rows, dropped


def _why_unusable(finding: Finding) -> str | None:
    case = finding.case
    if not case:
        return finding.verdict.unread
    if not all(item.strip() for item in case.target) or not (
        case.target or case.scorer == "graphwalks_original"
    ):
        return "its gold is empty"
    return None


def _row(finding: Finding, case: Case, length: int | None, tokenizer: Tokenizer) -> _Row:
    is_binned = finding.source.layout.is_binned
    if length is None and not is_binned:
        length = finding.window
    tokens = 0
    if length is None and is_binned:
        tokens = sum(tokenizer.count(text) for text in (*(text for _, text in case.turns), case.answer))
        length = 1 << (tokens - 1).bit_length()
    elif length is None:
        tokens = case.stated_tokens or tokenizer.count(finding.text)
    task = re.sub(r"\W+", "_", case.task, flags=re.ASCII)
    return _Row(finding.source, finding.row, task, length, tokens, finding.verdict.name, case.scorer)


def _settle_lengths(rows: Sequence[_Row], tokenizer: str) -> Iterator[str]:
    """Give a length to the rows of files that name none, and say how lengths were found."""
    if any(row.tokens and row.length for row in rows):
        published = f" OpenAI counts with `--tokenizer {_OPENAI_TOKENIZER}`, so its bins may differ."
        yield (
            "A row's length is the next power of two at or above the tokens of its prompt and answer."
            + ("" if tokenizer == _OPENAI_TOKENIZER else published)
        )
    unnamed = defaultdict(list)
    for row in rows:
        if row.length is None:
            unnamed[row.source].append(row)
    for source, some in unnamed.items():
        length = source.layout.window_of([row.tokens for row in some])
        for row in some:
            row.length = length
    if unnamed:
        yield (
            "Where neither a file's path nor its rows name a length, it is the median of their tokens, "
            "rounded. `import --length` sets it."
        )


def _task(name: str, configs: Configs, files: _Files, license: str) -> dict[str, Any]:
    own = {length: rows for (task, length), rows in sorted(configs.items()) if task == name}
    layouts = list(dict.fromkeys(row.source.layout for rows in own.values() for row in rows))
    if len(layouts) > 1:
        raise HayrickError(
            f"The task {name} comes as {layouts[0].name} and as {layouts[1].name}. Import them apart."
        )
    parts = [
        {
            "file": files.name(source),
            "sha256": files.hashes[source],
            "length": length,
            "rows": as_ranges(rows),
        }
        for length, config in own.items()
        for source, rows in _by_source(config).items()
    ]
    return {
        "variant": layouts[0].variant,
        "lengths": list(own),
        "samples": max(map(len, own.values())),
        "layout": layouts[0].name,
        **({"folder": str(files.folder)} if files.folder else {}),
        "source": hash_value(sorted(files.hashes.values())),
        "sound": all(row.verdict == SOLVED for rows in own.values() for row in rows),
        "license": license,
        "parts": parts,
    }


def _by_source(rows: Iterable[_Row]) -> dict[Source, list[int]]:
    numbers = defaultdict(list)
    for row in rows:
        numbers[row.source].append(row.number)
    return numbers


def _license(sources: Sequence[Source], has_qa: bool) -> str:
    """The strictest of those that the layouts' makers give."""
    if has_qa:
        return _SHARE_ALIKE
    return "mit" if all(source.layout.license == "mit" for source in sources) else "apache-2.0"


def _errata(configs: Configs) -> Iterator[str]:
    for kind, title in _FAULTS.items():
        ids = [
            f"`{task}-{length_name(length)}/{index}`"
            for (task, length), rows in configs.items()
            for index, row in enumerate(rows)
            if row.verdict == kind
        ]
        if ids:
            yield f"{title}: {', '.join(ids)}."


def _card(
    files: _Files, works: str, dropped: Mapping[Source, Sequence[int]], notes: Sequence[str], has_qa: bool
) -> str:
    lines = [
        f"These rows are the work of the makers of {works}: cite them too. Hayrick only audited the rows, "
        "and gave them its columns. Text that the makers took from essays or books keeps its own licence."
    ]
    if has_qa:
        lines[0] += " RULER's QA tasks hold text of SQuAD and HotpotQA, which is share-alike."
    lines += ["", "| File | SHA-256 | Faulty rows left out, from 0 |", "|---|---|---|"]
    for source, sha256 in files.hashes.items():
        name = re.sub(r"[`|\s]", "_", files.name(source))
        lines.append(f"| `{name}` | `{sha256}` | {as_ranges(dropped.get(source, ())) or 'none'} |")
    return "\n".join([*lines, "", " ".join(notes)]).strip()


def _summary(rows: Sequence[_Row], dropped: Mapping[Source, Sequence[int]]) -> Iterator[str]:
    if dropped:
        yield f"Left out {counted(sum(map(len, dropped.values())), 'faulty row')}."
    if faulty := sum(row.verdict in _FAULTS for row in rows):
        yield f"Kept {counted(faulty, 'faulty row')}, which the card lists. --drop-faulty leaves them out."
    if unread := sum(row.verdict == UNREAD for row in rows):
        yield f"No solver can read {counted(unread, 'row')}, so their gold is taken on trust."
