"""Lays a chart out as shapes: quick enough for every page view, which matplotlib is not."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby

from annotation.presenting.axes import Axis, date_axis, linear_axis, log_axis
from annotation.presenting.document import BarChart, Chart, HeatMap, Series, XYChart
from annotation.presenting.shapes import (
    WIDTH,
    Box,
    Dots,
    Drawing,
    Line,
    Shape,
    Text,
    blend,
    clipped,
    series_colours,
    text_width,
)

PLOT_HEIGHT = 200
RIGHT = WIDTH - 26
_DASHES: tuple[tuple[int, ...], ...] = ((), (7, 3), (2, 3), (9, 3, 2, 3))


def lay_out(chart: Chart) -> Drawing:
    if isinstance(chart, HeatMap) and chart.rows and chart.columns:
        return _heat_map(chart)
    if isinstance(chart, BarChart | XYChart) and _heights(chart.series):
        return _bars(chart) if isinstance(chart, BarChart) else _curves(chart)
    return Drawing(60, [Text(WIDTH / 2, 34, "Nothing to draw yet.")])


@dataclass(frozen=True)
class _Frame:
    """The plotting area."""

    left: float
    top: float
    bottom: float

    def x(self, axis: Axis, value: float) -> float:
        return axis.place(value, self.left, RIGHT)

    def y(self, axis: Axis, value: float) -> float:
        return axis.place(value, self.bottom, self.top)

    def titled(self, shapes: list[Shape], across: str, up: str, below: float = 22) -> Drawing:
        height = self.bottom + below + 22
        middle = max((self.top + self.bottom) / 2, min(text_width(up), height) / 2)
        shapes.append(Text((self.left + RIGHT) / 2, height - 6, clipped(across, WIDTH - 60)))
        shapes.append(Text(13, middle, clipped(up, height), angle=90))
        return Drawing(height, shapes)

    def grid(self, axis: Axis, *, across: bool) -> Iterator[Shape]:
        for value, label in axis.ticks:
            if across:
                x = self.x(axis, value)
                yield Line([(x, self.top), (x, self.bottom)], opacity=0.15)
                yield Text(x, self.bottom + 16, label)
            else:
                y = self.y(axis, value)
                yield Line([(self.left, y), (RIGHT, y)], opacity=0.15)
                yield Text(self.left - 6, y + 4, label, "end")

    def rules(
        self, axis: Axis, marks: Sequence[tuple[float, str]], *, across: bool
    ) -> Iterator[Shape]:
        free_from = 0.0
        for value, label in sorted(marks):
            if across:
                x = self.x(axis, value)
                yield Line([(x, self.top), (x, self.bottom)], opacity=0.7, dashes=(4, 3))
                if x >= free_from:
                    fits = x + text_width(label) < WIDTH
                    yield Text(x, self.top - 4, label, "start" if fits else "end")
                    free_from = x + text_width(label) + 4
            else:
                y = self.y(axis, value)
                yield Line([(self.left, y), (RIGHT, y)], opacity=0.7, dashes=(4, 3))
                yield Text(RIGHT, y - 4, label, "end")


def _bars(chart: BarChart) -> Drawing:
    count, lanes = len(chart.categories), 1 if chart.stacked else len(chart.series)
    ends = [[_number(series.y[index]) or 0 for series in chart.series] for index in range(count)]
    if chart.stacked:
        ends = [list(accumulate(row)) for row in ends]
    values = [end for row in ends for end in row] + _heights(chart.series)
    axis = linear_axis([*values, *(y for y, _ in chart.references)], chart.format, chart.y_range)
    shapes, top = _legend(chart.series, lines=False)
    names = [clipped(name, 150) for name in chart.categories]
    if chart.horizontal:
        height = max(count * (8 + 12 * lanes), 90)
        frame = _Frame(32 + max(map(text_width, names)), top, top + height)
        start, slot, below = top, height / count, 22.0
        for index, name in enumerate(names):
            shapes.append(Text(frame.left - 6, top + (index + 0.5) * slot + 4, name, "end"))
    else:
        frame = _Frame(_left_of(axis), top, top + PLOT_HEIGHT)
        start, slot = frame.left, (RIGHT - frame.left) / count
        below = _names_below(shapes, names, frame, slot)
    shapes += frame.grid(axis, across=chart.horizontal)

    along = frame.x if chart.horizontal else frame.y
    thickness = min(slot * 0.8 / lanes, 48)
    colours = _colours(chart.series)
    for index, name in enumerate(chart.categories):
        for rank, series in enumerate(chart.series):
            if (value := _number(series.y[index])) is None:
                continue
            side = start + (index + 0.5) * slot + (rank % lanes - lanes / 2) * thickness
            end = ends[index][rank]
            near, far = sorted((along(axis, end - value), along(axis, end)))
            tip = f"{name}, {series.name}: {value:{chart.format}}"
            if chart.horizontal:
                shapes.append(Box(near, side, far - near, thickness, colours[rank], tip))
            else:
                shapes.append(Box(side, near, thickness, far - near, colours[rank], tip))
            if series.intervals and (interval := series.intervals[index]):
                points = [(side + thickness / 2, along(axis, bound)) for bound in interval]
                shapes.append(Line([(b, a) for a, b in points] if chart.horizontal else points))
    shapes += frame.rules(axis, chart.references, across=chart.horizontal)
    if chart.horizontal:
        return frame.titled(shapes, chart.y_label, chart.x_label)
    return frame.titled(shapes, chart.x_label, chart.y_label, below)


def _curves(chart: XYChart) -> Drawing:
    xs = [x for series in chart.series for x in series.x]
    ys = _heights(chart.series) + [y for y, _ in chart.references]
    if chart.x_format == "date":
        across = date_axis(xs)
    elif chart.log_x:
        across = log_axis(xs, chart.x_format)
    else:
        across = linear_axis(xs, chart.x_format, (min(xs), max(xs)))
    up = log_axis(ys, chart.format) if chart.log_y else linear_axis(ys, chart.format, chart.y_range)
    shapes, top = _legend(chart.series, lines=True)
    frame = _Frame(_left_of(up), top, top + PLOT_HEIGHT)
    shapes += [*frame.grid(up, across=False), *frame.grid(across, across=True)]
    for rank, colour in enumerate(_colours(chart.series)):
        series = chart.series[rank]
        points = [
            None if (height := _number(y)) is None else (frame.x(across, x), frame.y(up, height))
            for x, y in zip(series.x, series.y, strict=True)
        ]
        for point, interval in zip(points, series.intervals, strict=False):
            if point and interval:
                shapes.append(Line([(point[0], frame.y(up, end)) for end in interval], colour))
        if series.style == "points":
            size = min(7, max(3, 40 / math.sqrt(len(points) + 1)))
            shapes.append(Dots([p for p in points if p], colour, round(size, 1), 0.7))
            continue
        for _, group in groupby(points, key=bool):
            if run := [point for point in group if point]:
                shapes.append(Line(run, colour, 2, dashes=_dashes(chart.series, rank)))
                if len(run) == 1 or (series.style == "line+points" and len(points) <= 60):
                    shapes.append(Dots(run, colour))
    shapes += frame.rules(up, chart.references, across=False)
    shapes += frame.rules(across, chart.events, across=True)
    return frame.titled(shapes, chart.x_label, chart.y_label)


def _heat_map(chart: HeatMap) -> Drawing:
    names = [clipped(name, 130) for name in chart.rows]
    step = max(20, PLOT_HEIGHT / len(names))
    frame = _Frame(32 + max(map(text_width, names)), 6, 6 + step * len(names))
    slot = (RIGHT - frame.left) / len(chart.columns)
    rows = [row[1:] for row in chart.plotted().shown()]
    most = max(_number(cell.value) or 0 for row in rows for _, cell in row) or 1
    shapes: list[Shape] = []
    for down, row in enumerate(rows):
        y = frame.top + down * step
        shapes.append(Text(frame.left - 6, y + step / 2 + 4, names[down], "end"))
        for index, (text, cell) in enumerate(row):
            if cell.value is None:
                continue
            x, share = frame.left + index * slot, max(_number(cell.value) or 0, 0) / most
            tip = f"{chart.rows[down]} and {chart.columns[index]}: {text}"
            colour = blend("#eef4fa", "#08407f", share)
            shapes.append(Box(x + 1, y + 1, slot - 2, step - 2, colour, tip, cell.link))
            if text_width(text) <= slot:
                ink = "#ffffff" if share > 0.62 else "#000000"
                shapes.append(Text(x + slot / 2, y + step / 2 + 4, text, colour=ink))
    below = _names_below(shapes, [clipped(name, 130) for name in chart.columns], frame, slot)
    return frame.titled(shapes, chart.x_label, chart.y_label, below)


def _legend(all_series: Sequence[Series], *, lines: bool) -> tuple[list[Shape], float]:
    """The key to the series, wrapped above the plot, and where the plot may begin."""
    shapes: list[Shape] = []
    if len(all_series) < 2:
        return shapes, 18
    x, y = 30.0, 10.0
    for rank, colour in enumerate(_colours(all_series)):
        name = clipped(all_series[rank].name, 300)
        key = 26 if lines else 16
        if x + key + text_width(name) > WIDTH:
            x, y = 30, y + 18
        if not lines:
            shapes.append(Box(x, y - 6, 12, 12, colour))
        elif all_series[rank].style == "points":
            shapes.append(Dots([(x + 14, y)], colour))
        else:
            shapes.append(Line([(x, y), (x + 22, y)], colour, 2, dashes=_dashes(all_series, rank)))
        shapes.append(Text(x + key, y + 4, name, "start"))
        x += key + text_width(name) + 12
    return shapes, y + 24


def _names_below(shapes: list[Shape], names: list[str], frame: _Frame, slot: float) -> float:
    """Adds category names under the plot, slanted or thinned to fit, and returns their height."""
    widest = max(map(text_width, names))
    slanted = widest > slot and len(names) <= 24
    every = 1 if slanted else max(1, math.ceil(widest / slot + (0.3 if widest > slot else 0)))
    for index in range(0, len(names), every):
        x = frame.left + (index + 0.5) * slot
        if slanted:
            name = clipped(names[index], x / 0.71)
            shapes.append(Text(x + 4, frame.bottom + 12, name, "end", angle=45))
        else:
            shapes.append(Text(x, frame.bottom + 16, names[index]))
    return 16 + widest * 0.71 if slanted else 22


def _colours(all_series: Sequence[Series]) -> list[str]:
    palette = series_colours(len(all_series))
    return [series.colour or colour for series, colour in zip(all_series, palette, strict=True)]


def _dashes(all_series: Sequence[Series], rank: int) -> tuple[int, ...]:
    earlier_lines = sum(series.style != "points" for series in all_series[:rank])
    return _DASHES[earlier_lines % len(_DASHES)]


def _left_of(axis: Axis) -> float:
    return 30 + max(text_width(label) for _, label in axis.ticks)


def _heights(all_series: Sequence[Series]) -> list[float]:
    values = [y for series in all_series for y in series.y]
    values += [end for series in all_series for pair in series.intervals if pair for end in pair]
    return [number for value in values if (number := _number(value)) is not None]


def _number(value: str | float | None) -> float | None:
    return None if value is None or isinstance(value, str) or not math.isfinite(value) else value
