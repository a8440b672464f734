"""Auditing files row by row. Only hashes, counts and faults are kept, so their size does not matter."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from statistics import median_low
from typing import Any

from hayrick.dataset.formats import Message
from hayrick.dataset.prompts import flat_text
from hayrick.engine.given import depths_of
from hayrick.layouts.base import Case, Fault, Unread
from hayrick.layouts.judging import Verdict, judge
from hayrick.layouts.sources import Source, records_of
from hayrick.text.tokenizer import Tokenizer

DEPTH_BINS = 10


@dataclass(frozen=True)
class Finding:
    """A row with its verdict."""

    source: Source
    row: int
    """From 0, in the file's order."""
    case: Case | None
    """None if the record lacks what its layout needs."""
    verdict: Verdict

    @property
    def text(self) -> str:
        turns = self.case.turns if self.case else ()
        return flat_text([Message(role=role, content=content) for role, content in turns])

    @property
    def window(self) -> int | None:
        """The length that the row, or else its path, names."""
        return (self.case and self.case.window) or self.source.length


def findings(sources: Sequence[Source]) -> Iterator[Finding]:
    """Every row of the files. Of equal prompts, all but the first are duplicates."""
    first: dict[bytes, tuple[Source, int]] = {}
    for source in sources:
        for row, record in enumerate(records_of(source.path, source.name)):
            try:
                case = source.layout.case(record, source.task)
                _check_text(case)
            except Unread as reason:
                yield Finding(source, row, None, Verdict(unread=str(reason)))
                continue
            prompt = hashlib.sha256("\0".join(text for _, text in case.turns).encode()).digest()
            verdict = judge(source.layout, case.turns, case.task, case.details, case.target)
            file, earlier = first.setdefault(prompt, (source, row))
            if verdict.reading and not verdict.fault and (file, earlier) != (source, row):
                where = f"row {earlier}" if file == source else f"row {earlier} of {file.name}"
                verdict = replace(
                    verdict, fault=Fault("duplicate", f"it has the prompt of {where}"), unread=None
                )
            yield Finding(source, row, case, verdict)


def _check_text(case: Case) -> None:
    prompt = "".join(text for _, text in case.turns)
    if not prompt.strip():
        raise Unread("its prompt is empty")
    try:
        "".join([prompt, case.answer_prefix, *case.target, *case.aliases]).encode()
    except UnicodeError:
        raise Unread("its text is not valid Unicode") from None


@dataclass
class _Group:
    """The rows of one task and length in one file."""

    counts: Counter[str] = field(default_factory=Counter)
    tokens: list[int] = field(default_factory=list)
    stated: list[int] = field(default_factory=list)
    too_long: int = 0
    depths: list[int] = field(default_factory=lambda: [0] * DEPTH_BINS)

    def measure(self, finding: Finding, case: Case, tokenizer: Tokenizer) -> None:
        text = finding.text
        tokens = tokenizer.count(text)
        self.tokens.append(tokens)
        self.stated += [case.stated_tokens] if case.stated_tokens else []
        if finding.window and not finding.source.layout.is_binned:
            needed = tokens + tokenizer.count(case.answer_prefix) + case.max_new_tokens
            self.too_long += needed > finding.window
        if reading := finding.verdict.reading:
            for depth in depths_of(reading.needles, text, reading.context, tokenizer.count):
                self.depths[min(int(depth * DEPTH_BINS / 100), DEPTH_BINS - 1)] += 1

    def measures(self) -> dict[str, Any]:
        if not self.tokens:
            return {}
        return {
            "tokens": _spread(self.tokens),
            "stated_tokens": _spread(self.stated) if self.stated else None,
            "too_long": self.too_long,
            "depths": self.depths,
        }


def audit_files(
    sources: Sequence[Source],
    tokenizer: Tokenizer | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> dict[str, Any]:
    """What `audit --json` prints. A row has one fault at most."""
    groups: dict[tuple[Source, str | None, int | None], _Group] = {}
    faults = []
    unread: Counter[str] = Counter()
    for finding in findings(sources):
        source = finding.source
        verdict = finding.verdict
        task = finding.case.task if finding.case else None
        group = groups.setdefault((source, task, finding.window), _Group())
        group.counts.update(
            rows=1, solved=verdict.is_solved, faulty=bool(verdict.fault), unread=bool(verdict.unread)
        )
        if verdict.fault:
            faults.append(
                {"file": source.name, "row": finding.row, "kind": verdict.name, "text": verdict.fault.text}
            )
        elif verdict.unread:
            unread[verdict.unread] += 1
        if tokenizer and finding.case:
            group.measure(finding, finding.case, tokenizer)
        if not finding.row:
            progress(sources.index(source), len(sources))
    return {
        **_counts(sum((group.counts for group in groups.values()), Counter())),
        "unread_reasons": dict(unread),
        "faults": faults,
        "groups": [
            {"file": source.name, "layout": source.layout.name, "task": task, "length": length}
            | _counts(group.counts)
            | group.measures()
            for (source, task, length), group in groups.items()
        ],
    }


def _counts(counts: Counter[str]) -> dict[str, Any]:
    return {name: int(counts[name]) for name in ("rows", "solved", "faulty", "unread")}


def _spread(counts: Sequence[int]) -> dict[str, int]:
    return {"min": min(counts), "median": median_low(counts), "max": max(counts)}
