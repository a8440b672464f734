import io
import json
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_hex
from matplotlib.image import imread

from hayrick.report import drawing
from hayrick.report.curves import draw_curves
from hayrick.report.grids import grids_of, whole_percent
from hayrick.report.heatmap import draw_heatmap
from hayrick.report.names import file_stem, model_names
from hayrick.results.outcome import Outcome
from hayrick.results.results import Results


@pytest.fixture(autouse=True)
def _style():
    with drawing.figure_style():
        yield


def outcome(length, depth, score, task="t"):
    """`score` is a number, or the status of a row that has none."""
    status, score = (score, None) if isinstance(score, str) else ("scored", score)
    return Outcome(f"{task}-{length}/0", f"{task}-{length}", task, length, depth, status, score, "x")


def heatmap(outcomes, title="m"):
    (grid,) = grids_of(outcomes)
    return draw_heatmap(grid, title, "tiny@1.0.0")


def painted(figure, rows, columns):
    """The colour of each cell as it is seen, from the top left."""
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    pixels = np.asarray(canvas.buffer_rgba()) / 255
    height, width, _ = pixels.shape
    return [
        [
            to_hex(pixels[int((y + 0.7) * height / rows), int((x + 0.2) * width / columns)])
            for x in range(columns)
        ]
        for y in range(rows)
    ]


def labels(axis):
    return [label.get_text() for label in axis.get_ticklabels()]


def overlapping(axis):
    boxes = [(label.get_text(), label.get_window_extent()) for label in axis.get_ticklabels()]
    return [(a, b) for (a, one), (b, other) in combinations(boxes, 2) if one.overlaps(other)]


def svg_text(content):
    return " ".join(ElementTree.fromstring(content).itertext())


def test_a_cell_with_no_result_is_blank_not_zero_and_depth_0_is_on_top():
    cells = [(2048, 100, "missing"), (2048, 0, 0.0), (512, 100, "failed"), (512, 0, 1.0)]
    figure = heatmap([outcome(*cell) for cell in cells])
    assert painted(figure, 2, 2) == [["#fde725", "#440154"], ["#ffffff", "#ffffff"]]
    assert labels(figure.axes[0].xaxis) == ["512", "2k"]
    text = svg_text(drawing.render(figure)["svg"])
    assert "2 scored (2 unverified); not scored: 1 failed, 1 missing" in text
    assert "Cut corner" in text


def test_the_scale_is_fixed_and_an_unscored_row_does_not_lower_a_cell():
    figure = heatmap([outcome(512, 0, 0.5), outcome(512, 0, "truncated"), outcome(512, 50, 0.75)])
    assert painted(figure, 2, 1) == [[drawing.colours(0.5)[0]], [drawing.colours(0.75)[0]]]
    assert [whole_percent(share) for share in (0, 0.001, 0.5, 0.999, 1)] == ["0", "1", "50", "99", "100"]


def test_every_row_of_an_attempted_task_is_in_one_cell():
    outcomes = [outcome(0, None, 1), outcome(512, 33.31, 1), outcome(512, 33.32, 0), outcome(512, None, 0)]
    outcomes += [outcome(0, None, 1, "qa2"), outcome(512, None, "failed", "qa10")]
    deep, flat = grids_of([*outcomes, outcome(512, 0, "missing", "unasked")])
    assert (deep.rows, deep.columns) == (["33.31%", "33.32%", "no depth"], ["0", "512"])
    assert (flat.task, flat.rows) == (None, ["qa2", "qa10"])
    assert deep.outcomes + flat.outcomes == outcomes


def test_kamradts_grid_has_every_cell_and_legible_labels(reference):
    rows = map(json.loads, (reference / "kamradt" / "responses.jsonl").read_bytes().splitlines())
    figure = heatmap([outcome(row["length"], row["depth"], row["judge_score"] / 10) for row in rows])
    assert "#ffffff" not in np.ravel(painted(figure, 35, 35))
    for axis in (figure.axes[0].xaxis, figure.axes[0].yaxis):
        assert len(labels(axis)) == 35
        assert overlapping(axis) == []


def test_crowded_axes_drop_labels_rather_than_overlap_them():
    outcomes = [outcome(1000 * (n + 1), n, 1) for n in range(101)]
    axes = heatmap(outcomes).axes[0]
    curves = draw_curves({"m": Results("m", None, outcomes)}).axes[0]
    assert [overlapping(axis) for axis in (axes.xaxis, axes.yaxis, curves.xaxis)] == [[], [], []]
    assert labels(axes.yaxis)[0] == "0%" and labels(axes.yaxis)[-1] == "100%"


def test_curves_keep_length_0_and_break_where_there_is_no_score():
    outcomes = [outcome(0, None, 1), outcome(512, 0, 0), outcome(1024, 0, "cut_off"), outcome(2048, 0, 1)]
    figure = draw_curves({"_m": Results("_m", None, outcomes)})
    axes = figure.axes[0]
    np.testing.assert_array_equal(axes.lines[0].get_ydata(), [1, np.nan, 0, np.nan, 1])
    assert set(labels(axes.xaxis)) == {"0", "512", "1k", "2k"}
    assert axes.collections[0].get_segments()[0][:, 1] == pytest.approx([0.2065, 1], abs=1e-4)
    assert figure.legends[0].get_texts()[0].get_text().startswith("_m: 3 scored")


def test_a_name_stays_text_and_is_spelt_out_where_no_font_has_it(monkeypatch):
    monkeypatch.setattr(drawing, "_family_with", lambda character: None)
    figure = heatmap([outcome(512, 0, 1)], r"$\x$ <b> 通义")
    files = drawing.render(figure)
    assert r"$\x$ <b> 通义" in svg_text(files["svg"])
    assert figure.axes[0].get_title("left") == r"$\x$ <b> \u901a\u4e49"
    assert imread(io.BytesIO(files["png"])).shape[1] > 500


def test_names_stay_apart_and_are_safe_as_file_names():
    models = {"a/x.csv": "m", "b/x.csv": "m", "y.csv": "m", "z.csv": "n\0\ud800"}
    results = {Path(path): Results(model, None, []) for path, model in models.items()}
    assert model_names(results) == ["m (a/x.csv)", "m (b/x.csv)", "m (y.csv)", "n"]
    taken = set()
    stems = [file_stem(["h", name], taken) for name in ("org/m", "ORG:m", "../$x$", "通" * 300)]
    assert stems == ["h-org_m", "h-ORG_m-2", "h-.._x_", "h-" + "通" * 26]


def test_figures_show_what_the_budget_could_move():
    outcomes = [outcome(512, 0, 1), replace(outcome(512, 0, 0), ended_on_budget=1), outcome(1024, 0, 1)]
    text = svg_text(drawing.render(heatmap(outcomes))["svg"])
    assert "50*" in text and "100*" not in text and "1 ended on the budget" in text
    (reach,) = draw_curves({"m": Results("m", None, outcomes)}).axes[0].collections[1].get_segments()
    assert list(reach[:, 1]) == [0.5, 1]
