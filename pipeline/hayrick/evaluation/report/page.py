"""The HTML page, with its styles, script, figure and rows inside it."""

import json
from base64 import b64encode
from collections.abc import Iterator, Mapping, Sequence
from hashlib import sha256
from importlib.resources import files
from typing import Any

from jinja2 import Environment, StrictUndefined

from hayrick.dataset.folder import Dataset
from hayrick.evaluation.report import samples
from hayrick.evaluation.report.drawing import colours
from hayrick.evaluation.report.grids import (
    Heatmap,
    attempted_tasks,
    caption,
    is_incomplete,
    tally,
    whole_percent,
)
from hayrick.evaluation.results import Outcome, Results, effective_length, grouped, summarize
from hayrick.recipe import length_name


def render_page(
    dataset: Dataset,
    models: Mapping[str, Results],
    grids: Sequence[tuple[str, Heatmap]],
    curves_svg: bytes,
    threshold: float,
) -> str:
    cap = samples.rows_per_cell(cell for _, grid in grids for cell in grid.cells.values())
    cells: list[dict[str, Any]] = []
    shown: list[Outcome] = []
    maps = []
    for name, grid in grids:
        buttons = {}
        for (y, x), cell in grid.cells.items():
            chosen = samples.choose(cell, cap)
            accuracy = summarize(cell).accuracy
            place = (
                f"{grid.task}, depth {grid.rows[y].replace('no depth', 'none')}"
                if grid.task
                else grid.rows[y]
            )
            title = f"{name}: {place}, length {grid.columns[x]}"
            summary = f"{_accuracy(cell)}; {tally(cell)}"
            buttons[y, x] = {
                "number": len(cells),
                "label": f"{title}. {summary}",
                "text": "" if accuracy is None else whole_percent(accuracy),
                "colours": None if accuracy is None else colours(accuracy),
                "incomplete": is_incomplete(cell),
            }
            total = sum(outcome.status != "missing" for outcome in cell)
            cells.append(
                {"title": title, "summary": summary, "total": total, "rows": list(map(_row, chosen))}
            )
            shown += chosen
        maps.append({"model": name, "grid": grid, "buttons": buttons, "tally": tally(grid.outcomes)})

    data = {"cells": cells, "samples": samples.read_samples(dataset, shown)}
    script = _asset("page.js")
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    return environment.from_string(_asset("page.html.jinja")).render(
        caption=caption(dataset.manifest.label, next(iter(models.values())).scorer),
        digest=dataset.manifest.digest,
        threshold=f"{100 * threshold:g}%",
        overview=list(_overview(models, threshold)),
        notes=list(_notes(models)),
        maps=maps,
        scale=", ".join(colours(step / 10)[0] for step in range(11)),
        curves=b64encode(curves_svg).decode(),
        cap=cap,
        limits=samples,
        style=_asset("page.css"),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        # With no `<` in it, nothing can end the element that holds it.
        data=json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c"),
    )


def _asset(name: str) -> str:
    return (files("hayrick.evaluation.report") / "templates" / name).read_text(encoding="utf-8")


def _row(outcome: Outcome) -> dict[str, Any]:
    score = outcome.score
    response = outcome.response
    return {
        "id": outcome.id,
        "status": outcome.status.replace("_", " "),
        "score": score,
        "verified": outcome.verified,
        "response": response and samples.clipped(response, samples.RESPONSE_CHARACTERS),
    }


def _accuracy(outcomes: Sequence[Outcome]) -> str:
    s = summarize(outcomes)
    return "No score" if s.accuracy is None else f"{s.accuracy:.1%} ({s.low:.1%} to {s.high:.1%})"


def _overview(models: Mapping[str, Results], threshold: float) -> Iterator[list[str]]:
    for name, results in models.items():
        for task, outcomes in attempted_tasks(results.outcomes).items():
            by_length = {n: summarize(rows) for n, rows in grouped(outcomes, lambda o: o.length).items()}
            longest = effective_length(by_length, threshold)
            yield [
                name,
                task,
                _accuracy(outcomes),
                length_name(longest) if longest else "none",
                tally(outcomes),
            ]


def _notes(models: Mapping[str, Results]) -> Iterator[str]:
    for name, results in models.items():
        attempted = attempted_tasks(results.outcomes)
        if absent := dict.fromkeys(o.task for o in results.outcomes if o.task not in attempted):
            yield f"{name} has no prediction for: {', '.join(absent)}."
        if results.duplicates:
            yield f"{name}: ids given more than once, and counted once: {len(set(results.duplicates)):,}."
        if results.unknown:
            yield f"{name}: ids that the dataset does not have, left out: {len(results.unknown):,}."
