"""A chart as SVG. It uses presentation attributes only, which a strict CSP allows inline."""

from collections.abc import Callable, Sequence
from html import escape

from annotation.presenting.document import Chart, Link, one_line
from annotation.presenting.layout import lay_out
from annotation.presenting.shapes import FONT_SIZE, WIDTH, Box, Dots, Line, Point, Shape

Resolver = Callable[[Link], str]


def to_svg(chart: Chart, resolve: Resolver | None = None) -> str:
    drawing = lay_out(chart)
    linked = resolve and any(isinstance(shape, Box) and shape.link for shape in drawing.shapes)
    body = "".join(_element(shape, resolve) for shape in drawing.shapes)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {drawing.height:.0f}" '
        f'width="{WIDTH}" height="{drawing.height:.0f}" role="{"group" if linked else "img"}" '
        f'aria-label="{_text(chart.title)}" font-family="Helvetica, Arial, sans-serif" '
        f'font-size="{FONT_SIZE}">{body}</svg>'
    )


def _element(shape: Shape, resolve: Resolver | None) -> str:
    if isinstance(shape, Box):
        box = (
            f'<rect x="{shape.x:.1f}" y="{shape.y:.1f}" width="{shape.width:.1f}" '
            f'height="{shape.height:.1f}" fill="{shape.colour}">'
            + (f"<title>{_text(shape.tip)}</title></rect>" if shape.tip else "</rect>")
        )
        if resolve and shape.link:
            href = escape(resolve(shape.link))
            return f'<a href="{href}" aria-label="{_text(shape.tip)}">{box}</a>'
        return box
    if isinstance(shape, Line):
        dashes = " ".join(map(str, shape.dashes)) or "none"
        return (
            f'<path d="M{"L".join(_coordinates(shape.points))}" fill="none" '
            f'stroke="{shape.colour}" stroke-width="{shape.width}" opacity="{shape.opacity}" '
            f'stroke-linejoin="round" stroke-dasharray="{dashes}"/>'
        )
    if isinstance(shape, Dots):
        # A stroke of no length with a round cap is a dot, at a fraction of a <circle>'s bytes.
        path = "".join(f"M{point}h0" for point in _coordinates(shape.points))
        return (
            f'<path d="{path}" stroke="{shape.colour}" stroke-width="{shape.size}" '
            f'stroke-linecap="round" opacity="{shape.opacity}"/>'
        )
    turn = f' transform="rotate({-shape.angle} {shape.x:.1f} {shape.y:.1f})"' if shape.angle else ""
    return (
        f'<text x="{shape.x:.1f}" y="{shape.y:.1f}" text-anchor="{shape.anchor}" '
        f'fill="{shape.colour}" pointer-events="none"{turn}>{_text(shape.text)}</text>'
    )


def _coordinates(points: Sequence[Point]) -> list[str]:
    return [f"{x:.1f} {y:.1f}" for x, y in points]


def _text(text: str) -> str:
    return escape(one_line(text))
