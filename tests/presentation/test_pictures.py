"""The pictures hold the right geometry, and their text fits."""

import math
import random
import warnings
from datetime import date
from itertools import combinations

import pytest

import exactree as et
from exactree.errors import OptionError
from exactree.presentation import explain
from exactree.tree.drawing.palette import tint
from tests import outside
from tests.presentation.samples import IRIS, LOAN, WEATHER, mixed, named, noisy

matplotlib = outside.module("matplotlib")
pictures = outside.module("exactree.presentation.pictures")


def fill_at(figure, point):
    areas = figure.axes[0].collections[0]
    fills = zip(areas.get_paths(), areas.get_facecolors(), strict=True)
    (fill,) = (fill for path, fill in fills if path.contains_point(point))
    return matplotlib.colors.to_hex(fill)


@pytest.mark.parametrize("directions", ["axes", ["axes", [1, 1], [2, -1]]], ids=["axes", "oblique"])
def test_each_region_has_the_colour_of_the_prediction(directions):
    data, source = noisy(200), random.Random(0)
    tree = et.fit(data, directions=directions)
    figure, points = (
        pictures.draw_regions(tree, data),
        [(source.random(), source.random()) for _ in range(200)],
    )
    expected = [tint(data.classes.index(label)) for label in tree.predict(points)]
    assert [fill_at(figure, point) for point in points] == expected


def test_other_attributes_are_held_at_their_medians():
    tree, source = et.fit(IRIS, dialect="tsdt"), random.Random(0)
    figure = pictures.draw_regions(tree, IRIS, attributes=["petal_length", "petal_width"])
    assert "sepal_length = 5.8, sepal_width = 3" in figure.axes[0].get_title("left")
    for point in ((source.uniform(1, 6.9), source.uniform(0.1, 2.5)) for _ in range(100)):
        assert fill_at(figure, point) == tint(
            IRIS.classes.index(tree.predict([[5.8, 3, *point]])[0])
        )


@pytest.mark.clause("GEO-6")
def test_the_stages_show_proposition_1():
    # The best test is 3x + 4y <= 25: the unit normal (3/5, 4/5) meets it at (3, 4), 5 from 0.
    X, y = [[0, 5], [4, 1], [2, 6], [8, 3]], list("AABB")
    geometry, normals, threshold = pictures.draw_stages(explain(X, y, directions=[[3, 4]])).axes
    assert next(text.xy for text in geometry.texts if text.get_text() == "t") == pytest.approx(
        (3, 4)
    )
    curve, upright = threshold.lines
    assert upright.get_xdata()[0] == pytest.approx(5)
    assert list(curve.get_xdata()) == pytest.approx([3.2, 4, 4, 6, 6, 7.2])
    assert list(curve.get_ydata()) == pytest.approx([1 / 6, 1 / 6, 1 / 2, 1 / 2, 1 / 6, 1 / 6])
    assert normals.patches[0].get_width() == 1 / 2


def test_the_impurity_curves():
    quarter = [line.get_ydata()[50] for line in pictures.draw_impurity().axes[0].lines]
    assert quarter == pytest.approx([2 - 0.75 * math.log2(3), 3 / 8, 1 / 4])


def test_the_pruning_path_of_the_loan_tree():
    sizes, errors = pictures.draw_pruning_path(explain(LOAN)).axes
    assert sizes.lines[0].get_xydata()[:2].tolist() == [[0, 4], [0.1, 1]]
    assert errors.lines[0].get_xydata().tolist() == [[4, 0], [1, 0.3]]


def test_on_noisy_data_the_test_error_turns_up_again():
    training, test = (
        list(line.get_ydata()) for line in pictures.draw_errors(noisy()).axes[0].lines
    )
    assert training == sorted(training, reverse=True)
    assert training[-1] < 0.02 < 0.15 < min(test) < test[-1]


def written(figure):
    """The box of each piece of text that is really drawn."""
    figure.draw_without_rendering()
    unused = set()
    for axes in figure.axes:
        for axis in axes.xaxis, axes.yaxis:
            low, high = sorted(axis.get_view_interval())
            for tick in axis.majorTicks + axis.minorTicks:
                if not (
                    axes.axison and tick in axis.get_major_ticks() and low <= tick.get_loc() <= high
                ):
                    unused.add(tick.label1)
    texts = set(figure.findobj(matplotlib.text.Text)) - unused
    return {
        text: text.get_window_extent() for text in texts if text.get_visible() and text.get_text()
    }


@pytest.mark.parametrize(
    ("data", "options"),
    [
        (IRIS, {"max_depth": 2}),
        pytest.param(noisy(), {"max_leaves": 60}, marks=pytest.mark.thorough),
        pytest.param(IRIS, {"dialect": "tsdt"}, marks=pytest.mark.thorough),
    ],
    ids=["small", "60 leaves", "oblique"],
)
def test_no_text_overlaps_or_is_cut_off(data, options):
    explanation = explain(data, **options)
    for figure in (
        pictures.draw_tree(explanation.tree),
        pictures.draw_regions(explanation.tree, data),
        pictures.draw_stages(explanation),
        pictures.draw_pruning_path(explanation),
        pictures.draw_errors(data, **options),
    ):
        boxes = written(figure)
        for text, box in boxes.items():
            assert all(figure.bbox.contains(*corner) for corner in box.corners()), text
        for (a, first), (b, second) in combinations(boxes.items(), 2):
            assert not first.fully_overlaps(second), (a, b)


def test_chinese_needs_no_setting(caplog):
    outside.installed_file("/usr/share/fonts/truetype/wqy/wqy-microhei.ttc")
    explanation, before = explain(data := named("年收入")), dict(matplotlib.rcParams)
    with warnings.catch_warnings(action="error"):  # a missing glyph is a warning
        for figure in (
            pictures.draw_tree(explanation.tree),
            pictures.draw_regions(explanation.tree, data),
            pictures.draw_stages(explanation),
        ):
            assert figure._repr_png_().startswith(b"\x89PNG")
    assert [r.message for r in caplog.records if r.name == "matplotlib.font_manager"] == []
    assert dict(matplotlib.rcParams) == before


def test_missing_values_and_nominal_columns_are_drawn_around():
    data = mixed(3, missing=0.2)
    explanation = explain(data, directions=["axes", [1, 1, 0, 0]])
    complete = sum(None not in row[:2] for row in data.table.rows())
    points = pictures.draw_regions(explanation.tree, data).axes[0].collections[2:]
    assert sum(len(each.get_offsets()) for each in points) == complete


def test_a_picture_that_cannot_be_drawn_says_why():
    with pytest.raises(OptionError, match="two numeric attributes; the data has 'income'"):
        pictures.draw_regions(et.fit(LOAN), LOAN)
    with pytest.raises(OptionError, match="node 0 has no hyperplane"):
        pictures.draw_stages(explain(WEATHER))
    with pytest.raises(et.ExactreeError, match=r"'x0' has values past 1e\+150"):
        pictures.draw_stages(explain([[-1e308], [1e308]], ["A", "B"]))


def test_the_regions_of_a_tree_with_two_leaves():
    # Matplotlib 3.8.0 cannot take a tuple of two colours: it reads one colour and its opacity.
    X, y = [[0, 0], [1, 1]], ["A", "B"]
    figure = pictures.draw_regions(et.fit(X, y), X, y)
    assert [fill_at(figure, point) for point in X] == [tint(0), tint(1)]


def test_a_normal_is_perpendicular_on_unequal_scales():
    X, y = [[0, 500], [4, 100], [2, 600], [8, 300]], list("AABB")
    figure = pictures.draw_stages(explain(X, y, directions=[[75, 1]]))
    figure.draw_without_rendering()
    axes = figure.axes[0]
    arrow = next(text for text in axes.texts if text.arrow_patch)
    tail, tip = axes.transData.transform([arrow.xyann, arrow.xy])
    line = axes.lines[-2]
    start, end = line.get_transform().transform(line.get_xydata())
    cosine = (tip - tail) @ (end - start) / math.dist(tip, tail) / math.dist(start, end)
    assert cosine == pytest.approx(0, abs=1e-3)


def test_a_date_axis_is_labelled_with_dates():
    X, y = [[date(2024, 1, 1), 0], [date(2024, 3, 1), 1]], ["A", "B"]
    geometry, _, threshold = pictures.draw_stages(explain(X, y)).axes
    assert threshold.get_title("left").endswith("the threshold is 2024-01-31")
    for axes in pictures.draw_regions(et.fit(X, y), X, y).axes[0], geometry, threshold:
        days = [date.fromisoformat(label.get_text()) for label in axes.get_xticklabels()]
        assert len(days) > 1
        assert [(day - date(1970, 1, 1)).days * 86_400 for day in days] == list(axes.get_xticks())


def test_the_hyperplane_does_not_stretch_an_axis_of_small_values():
    X, y = [[20_000, 1], [90_000, 2]], ["A", "B"]
    low, high = pictures.draw_stages(explain(X, y)).axes[0].get_ylim()
    assert -1 < low < 1 < 2 < high < 3
