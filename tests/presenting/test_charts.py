import warnings
from xml.etree import ElementTree

import pytest

from annotation.presenting.axes import linear_axis, log_axis
from annotation.presenting.document import BarChart, Series
from annotation.presenting.layout import lay_out
from annotation.presenting.render import render_chart
from annotation.presenting.shapes import Box, series_colours


def test_every_chart_is_well_formed_svg_with_axis_labels(document):
    charts = document.charts()
    assert list(charts) == ["bars", "bars-2", "curve", "heat", "nothing"]
    for name, chart in charts.items():
        texts = set(ElementTree.fromstring(render_chart(chart, "svg")).itertext())
        assert texts >= ({"Nothing to draw yet."} if name == "nothing" else {"Across", "Up"})


def test_every_chart_is_a_pdf_with_its_font_and_no_missing_glyph(document):
    with warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)
        for chart in document.charts().values():
            pdf = render_chart(chart, "pdf")
            assert pdf.startswith(b"%PDF")
            assert b"/FontFile2" in pdf


def test_bars_are_as_long_as_their_values():
    series = [Series("a", [1, 4, -2, None])]
    chart = BarChart(title="", x_label="", y_label="", categories=list("wxyz"), series=series)
    one, four, minus_two = [shape for shape in lay_out(chart).shapes if isinstance(shape, Box)]
    assert (four.height, minus_two.height) == pytest.approx((4 * one.height, 2 * one.height))
    assert minus_two.y == pytest.approx(one.y + one.height)


def test_a_chart_carries_its_numbers(document):
    assert document.charts()["curve"].table().rows == [[1, 1, None], [2, None, 2], [3, 30, None]]


@pytest.mark.parametrize(
    ("axis", "labels"),
    [
        (linear_axis([0.31, 0.93], ".1%", None), "0% 20% 40% 60% 80% 100%"),
        (linear_axis([2], ",", None), "0 1 2"),
        (linear_axis([0], ",", None), "0 1"),
        (linear_axis([-0.1], ".2f", (0, 1)), "-0.2 0 0.2 0.4 0.6 0.8 1"),
        (
            linear_axis([2_400_000], ",", (2e6, 2e6)),
            "2,000,000 2,100,000 2,200,000 2,300,000 2,400,000",
        ),
        (log_axis([0, 1.5, 22], ".1f"), "1 3 10 30"),
    ],
)
def test_axes_end_on_round_numbers(axis, labels):
    assert " ".join(label for _, label in axis.ticks) == labels


def test_the_largest_scale_has_a_colour_for_each_label():
    assert len(set(series_colours(21))) == 21
