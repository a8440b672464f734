"""Results as one HTML page, with figures and CSV files. It needs matplotlib, from the `eval` extra."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from matplotlib.figure import Figure

from hayrick.dataset.folder import Dataset
from hayrick.errors import HayrickError
from hayrick.report.curves import draw_curves, draw_mean
from hayrick.report.drawing import figure_style, render
from hayrick.report.grids import caption, grids_of, has_prediction
from hayrick.report.heatmap import draw_heatmap
from hayrick.report.names import file_stem, model_names
from hayrick.report.output import staged
from hayrick.report.page import render_page
from hayrick.report.standings import standings_of
from hayrick.report.tables import write_tables
from hayrick.results.results import Results

__all__ = ["PAGE", "write_report"]

PAGE = "report.html"


def write_report(
    dataset: Dataset,
    results: Mapping[Path, Results],
    out: Path,
    *,
    threshold: float | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
    only: Sequence[str] = (),
) -> list[Path]:
    """Write a report into the folder `out`, and return its files, the page first.

    `results` holds what each file of predictions scored, the baseline first. `threshold` replaces the one
    that the baseline was scored with. `only` is recorded on the page: the patterns that chose the configs.
    """
    models = _named_models(dataset, results, threshold)
    standings = standings_of(models)
    grids = [(name, grid) for name, result in models.items() for grid in grids_of(result.outcomes)]
    steps = len(grids) + 1
    taken: set[str] = set()
    heatmaps = {}
    with staged(out) as stage, figure_style():
        for done, (name, grid) in enumerate(grids, 1):
            stem = file_stem(["heatmap", name, grid.task or "tasks"], taken)
            heatmaps[name, grid.task] = stem
            _save(draw_heatmap(grid, f"{name}: {grid.title}", caption([models[name]])), stage, stem)
            progress(done, steps)
        _save(draw_curves(models), stage, "curves")
        if len({task for result in models.values() for task in result.tasks}) > 1:
            _save(draw_mean(models, standings), stage, "mean")
        write_tables(stage, models)
        page = render_page(dataset, models, standings, folder=stage, heatmaps=heatmaps, only=only)
        (stage / PAGE).write_bytes(page.encode(errors="backslashreplace"))
        names = sorted((path.name for path in stage.iterdir()), key=lambda name: (name != PAGE, name))
    progress(steps, steps)
    return [out / name for name in names]


def _named_models(
    dataset: Dataset, results: Mapping[Path, Results], threshold: float | None
) -> dict[str, Results]:
    """The results by their names in the report, all with one threshold. They must be of this dataset."""
    manifest = dataset.manifest
    if not results:
        raise HayrickError("A report needs the results of at least one model.")
    for path, result in results.items():
        if result.digest not in ("", manifest.digest):
            raise HayrickError(f"{path} was scored on other rows than those of {manifest.label}.")
        if not has_prediction(result.outcomes):
            raise HayrickError(f"{path} has no prediction for the chosen configs of {manifest.label}.")
    if threshold is None:
        threshold = next(iter(results.values())).threshold
    return {
        name: replace(result, dataset=manifest.label, digest=manifest.digest, threshold=threshold)
        for name, result in zip(model_names(results), results.values(), strict=True)
    }


def _save(figure: Figure, folder: Path, stem: str) -> None:
    for suffix, content in render(figure).items():
        (folder / f"{stem}.{suffix}").write_bytes(content)
