"""A chart as a vector PDF with its font embedded, as publishers ask."""

import io

import matplotlib
from anyascii import anyascii
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.patches import Rectangle

from annotation.presenting.document import Chart, one_line
from annotation.presenting.layout import lay_out
from annotation.presenting.shapes import FONT_SIZE, INK, WIDTH, Box, Dots, Line, Shape

_FONT = FontProperties(family="DejaVu Sans", size=FONT_SIZE - 1)  # a wide face
_ALIGNMENT = {"start": "left", "middle": "center", "end": "right"}


def to_pdf(chart: Chart) -> bytes:
    drawing = lay_out(chart)
    figure = Figure(figsize=(WIDTH / 72, drawing.height / 72))
    canvas = figure.add_axes((0, 0, 1, 1), xlim=(0, WIDTH), ylim=(drawing.height, 0))
    canvas.set_axis_off()
    for depth, shape in enumerate(drawing.shapes):
        _draw(canvas, shape, depth)
    output = io.BytesIO()
    with matplotlib.rc_context({"pdf.fonttype": 42}):
        metadata = {"Title": one_line(chart.title), "CreationDate": None}
        figure.savefig(output, format="pdf", metadata=metadata)
    return output.getvalue()


def _draw(canvas: Axes, shape: Shape, depth: int) -> None:
    colour = "black" if shape.colour == INK else shape.colour
    if isinstance(shape, Box):
        corner = (shape.x, shape.y)
        canvas.add_artist(Rectangle(corner, shape.width, shape.height, fc=colour, zorder=depth))
    elif isinstance(shape, Line | Dots):
        xs, ys = [x for x, _ in shape.points], [y for _, y in shape.points]
        (line,) = canvas.plot(xs, ys, color=colour, alpha=shape.opacity, zorder=depth)
        if isinstance(shape, Dots):
            line.set(linestyle="none", marker="o", markersize=shape.size, markeredgewidth=0)
        else:
            line.set_linewidth(shape.width)
            line.set_dashes([length / shape.width for length in shape.dashes])
    else:
        canvas.text(
            shape.x,
            shape.y,
            _printable(shape.text),
            color=colour,
            fontproperties=_FONT,
            ha=_ALIGNMENT[shape.anchor],
            rotation=shape.angle,
            rotation_mode="anchor",
            parse_math=False,
            zorder=depth,
        )


def _printable(text: str) -> str:
    """Romanises what the font lacks, such as Chinese, which would print as empty boxes."""
    font = get_font(findfont(_FONT))
    return "".join(c if font.get_char_index(ord(c)) else anyascii(c) for c in one_line(text))
