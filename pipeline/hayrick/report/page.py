"""The HTML page, with its styles, script, rows and downloads inside it."""

import json
from base64 import b64encode
from collections.abc import Iterator, Mapping, Sequence
from hashlib import sha256
from importlib.resources import files
from pathlib import Path
from typing import Any

from jinja2 import Environment, FunctionLoader, StrictUndefined

from hayrick.dataset.folder import Dataset
from hayrick.phrases import counted
from hayrick.recipe import length_name
from hayrick.report import chart, downloads, samples, wording
from hayrick.report.cells import TaskCells, task_cells
from hayrick.report.drawing import line_colour
from hayrick.report.grids import whole_percent
from hayrick.report.standings import Standings
from hayrick.results.notes import Note, named_lengths
from hayrick.results.outcome import by_length
from hayrick.results.results import Results
from hayrick.results.results_text import scoring_words


def render_page(
    dataset: Dataset,
    models: Mapping[str, Results],
    standings: Standings,
    *,
    folder: Path,
    heatmaps: Mapping[tuple[str, str | None], str],
    only: Sequence[str],
) -> str:
    """The page for a `folder` that holds the figures and tables. `heatmaps` has stems by model and task."""
    tasks = task_cells(models)
    listing = samples.list_rows(dataset, [c for task in tasks for c in task.smallest_cells], list(models))
    citation = downloads.citation_of(dataset)
    texts = downloads.summary_tables(standings)
    if citation.bibtex:
        texts["citation.bib"] = citation.bibtex
    packed = downloads.packed_files(folder, texts)
    data = {
        "models": [{"name": name, "colour": line_colour(number)} for number, name in enumerate(models)],
        "cells": [cell for task in tasks for cell in _cells_data(task, list(models), listing)],
        "samples": listing.samples,
        "files": packed,
    }
    script = _asset("page.js")
    template = _environment().get_template("page.html.jinja")
    return template.render(
        manifest=dataset.manifest,
        models=models,
        numbers={name: number for number, name in enumerate(models)},
        threshold=next(iter(models.values())).threshold,
        scoring=" or ".join(dict.fromkeys(map(scoring_words, models.values()))),
        only=only,
        options=wording.options(models, only),
        standings=standings,
        warnings=list(_notes(models, standings, warnings=True)),
        remarks=list(_notes(models, standings, warnings=False)),
        doubts=wording.doubts(models),
        faults=list(wording.faults(models)),
        own_tokens={name: _own_tokens(results) for name, results in models.items()},
        tasks=tasks,
        length_cells={(task.name, n): cell.number for task in tasks for n, cell in task.lengths.items()},
        heatmaps=heatmaps,
        listing=listing,
        citation=citation,
        packed=packed,
        has_mean=(folder / "mean.svg").exists(),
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
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "counted": counted,
        "length_name": length_name,
        "named_lengths": named_lengths,
        "whole_percent": whole_percent,
        "points": lambda share: f"{100 * share:.1f}",
        "signed": lambda share, digits=1: f"{100 * share:+.{digits}f}".replace("-", "\N{MINUS SIGN}"),
        "percent": lambda share: f"{100 * share:g}%",
        "thousands": "{:,}".format,
    }
    environment.globals |= {
        "chart": chart,
        "colour": line_colour,
        "finding": wording.finding,
        "needs_reason": wording.needs_reason,
        "reach": wording.reach,
    }
    return environment


def _asset(name: str) -> str:
    return (files("hayrick.report") / "templates" / name).read_text(encoding="utf-8")


def _notes(
    models: Mapping[str, Results], standings: Standings, warnings: bool
) -> Iterator[tuple[str | None, list[Note]]]:
    """The warnings, or else the other notes: first those on the comparison, and then by model."""
    groups: dict[str | None, list[Note]] = {None: list(standings.notes)}
    groups |= {name: list(results.notes) for name, results in models.items()}
    if len(models) > 1:
        for model in standings.apart:
            text = "Not compared: it shares no row, scored in the same way, with the baseline."
            if not standings.paired:
                text = (
                    "Not compared: these models' figures are of different rows, or scored in different ways."
                )
            groups[model.name].insert(0, Note("apart", text))
    for name, notes in groups.items():
        if chosen := [note for note in notes if note.warning == warnings]:
            yield name, chosen


def _own_tokens(results: Results) -> dict[int, int]:
    counts = {length: wording.own_tokens(rows) for length, rows in by_length(results.outcomes).items()}
    return {length: count for length, count in counts.items() if count}


def _cells_data(task: TaskCells, names: Sequence[str], listing: samples.Listing) -> Iterator[dict[str, Any]]:
    paired = task.standings.paired
    baseline = paired[0].name if paired else None
    for cell in task.cells:
        parts = [cell]
        if task.depths and cell.depth is None:
            parts = [line[cell.length] for line in task.depths.values() if cell.length in line]
        shares = [cell.shares.get(name) for name in names]
        yield {
            "task": cell.task,
            "length": length_name(cell.length),
            "depth": cell.depth,
            "figures": [share and wording.share_lines(share, baseline) for share in shares],
            "total": len(samples.answered_rows(cell)),
            "rows": [row_id for part in parts for row_id in listing.ids[part.number]],
        }
