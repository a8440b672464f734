"""The HTML page, with its styles, script, rows and downloads inside it."""

import json
from base64 import b64encode
from collections.abc import Callable, Iterator, Mapping, Sequence
from hashlib import sha256
from importlib.resources import files
from pathlib import Path
from typing import Any

from jinja2 import Environment, FunctionLoader, StrictUndefined

from hayrick.dataset.folder import Dataset
from hayrick.phrases import counted
from hayrick.recipe import length_name
from hayrick.report import chart, downloads, samples, wording
from hayrick.report.cells import Fault, TaskCells, faults, task_cells
from hayrick.report.drawing import line_colour
from hayrick.results import comparison_text
from hayrick.results.comparison import Comparison
from hayrick.results.notes import Note, named_lengths
from hayrick.results.outcome import by_length
from hayrick.results.results import Results
from hayrick.results.results_text import length_label, scoring_words


def render_page(
    dataset: Dataset,
    comparison: Comparison,
    *,
    folder: Path,
    captions: Mapping[str, str],
    only: Sequence[str],
) -> str:
    """The page for a `folder` that holds the tables and figures. `captions` has the figures' by stem."""
    models = {model.name: model.results for model in comparison.models}
    first = comparison.models[0].results
    tasks = task_cells(models)
    unscored = list(faults(models))
    cells = [cell for task in tasks for cell in task.smallest_cells]
    listing = samples.list_rows(dataset, cells, list(models), unscored)
    citation = downloads.citation_of(dataset)
    texts = {
        "summary.md": comparison.to_markdown(),
        "summary.tex": comparison.to_latex(),
        "summary.csv": comparison.to_csv(),
    }
    if citation.bibtex:
        texts["citation.bib"] = citation.bibtex
    packed = downloads.packed_files(folder, texts)
    views = [view for task in tasks for view in _cells_data(task, list(models), listing)]
    data = {
        "models": [{"name": name, "colour": line_colour(number)} for number, name in enumerate(models)],
        "cells": [*views, *(_fault_data(fault, list(models), listing) for fault in unscored)],
        "samples": listing.samples,
        "files": packed,
    }
    script = _asset("page.js")
    template = _environment().get_template("page.html.jinja")
    return template.render(
        manifest=dataset.manifest,
        models=models,
        numbers={name: number for number, name in enumerate(models)},
        threshold=first.threshold,
        scoring=scoring_words(first),
        only=only,
        options=wording.options(first, only),
        comparison=comparison,
        serious=_notes(models, lambda note: note.serious),
        minor=_notes(models, lambda note: note.warning and not note.serious),
        remarks=_notes(models, lambda note: not note.warning),
        faults=dict(enumerate(unscored, len(views))),
        own_tokens={name: _own_tokens(results) for name, results in models.items()},
        tasks=tasks,
        first_length=_longest_scored_by_most(comparison),
        listing=listing,
        citation=citation,
        packed=packed,
        captions=captions,
        style=_asset("page.css"),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        # With no `<` in it, nothing can end the element that holds it.
        data=json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c"),
    )


def _environment() -> Environment:
    environment = Environment(
        loader=FunctionLoader(_asset),
        autoescape=True,
        optimized=False,  # Folding constants takes longer than it saves in one rendering.
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "counted": counted,
        "length_name": length_name,
        "named_lengths": named_lengths,
        "length_label": length_label,
        "whole_percent": wording.whole_percent,
        "points": lambda share: f"{100 * share:.1f}",
        "signed": lambda share, digits=1: f"{100 * share:+.{digits}f}".replace("-", "\N{MINUS SIGN}"),
        "percent": lambda share: f"{100 * share:g}%",
        "thousands": "{:,}".format,
    }
    environment.globals |= {"chart": chart, "colour": line_colour, "wording": wording, "say": comparison_text}
    return environment


def _asset(name: str) -> str:
    return (files("hayrick.report") / "templates" / name).read_text(encoding="utf-8")


def _notes(models: Mapping[str, Results], wanted: Callable[[Note], bool]) -> dict[str, list[Note]]:
    notes = {name: list(filter(wanted, results.notes)) for name, results in models.items()}
    return {name: some for name, some in notes.items() if some}


def _longest_scored_by_most(comparison: Comparison) -> int:
    def scored(length: int) -> int:
        return sum(1 for model in comparison.models if length in model.lengths and model.lengths[length].n)

    return max(reversed(comparison.lengths), key=scored)


def _own_tokens(results: Results) -> dict[int, int]:
    counts = {length: wording.own_tokens(rows) for length, rows in by_length(results.outcomes).items()}
    return {length: count for length, count in counts.items() if count}


def _cells_data(task: TaskCells, names: Sequence[str], listing: samples.Listing) -> Iterator[dict[str, Any]]:
    for cell in task.cells:
        parts = [cell]
        if task.depths and cell.depth is None:
            parts = [line[cell.length] for line in task.depths.values() if cell.length in line]
        shares = [cell.shares.get(name) for name in names]
        yield {
            "task": cell.task,
            "length": length_name(cell.length),
            "depth": cell.depth,
            "figures": [
                s and wording.share_lines(s.outcomes, s.summary, s.difference, names[0]) for s in shares
            ],
            "total": len(samples.answered_rows(cell)),
            "rows": [row_id for part in parts for row_id in listing.ids[part.number]],
        }


def _fault_data(fault: Fault, names: Sequence[str], listing: samples.Listing) -> dict[str, Any]:
    """The unscored rows, of whatever tasks, as a cell that the page can open."""
    lines = [fault.label, wording.fault_of(fault.rows[0])]
    return {
        "fault": f"{names.index(fault.model) + 1}-{fault.rows[0].status}",
        "title": f"{fault.model}: {fault.label} at {length_name(fault.length)}",
        "length": length_name(fault.length),
        "figures": [lines if name == fault.model else None for name in names],
        "total": len(fault.rows),
        "rows": [row.id for row in fault.rows if row.id in listing.samples],
    }
