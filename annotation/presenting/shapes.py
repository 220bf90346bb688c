"""A chart laid out as plain shapes, in pixels from the top left, ready for SVG or PDF."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from annotation.presenting.document import Link, one_line

WIDTH = 520
FONT_SIZE = 12
INK = "currentColor"  # the page's text colour, so that one drawing suits light and dark

# Okabe and Ito's palette, which readers with any common colour blindness can tell apart.
_PALETTE = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#999999", "#f0e442")

Point = tuple[float, float]


@dataclass(frozen=True)
class Box:
    x: float
    y: float
    width: float
    height: float
    colour: str
    tip: str = ""
    link: Link | None = None


@dataclass(frozen=True)
class Line:
    points: Sequence[Point]
    colour: str = INK
    width: float = 1
    opacity: float = 1
    dashes: tuple[int, ...] = ()


@dataclass(frozen=True)
class Dots:
    points: Sequence[Point]
    colour: str
    size: float = 6
    opacity: float = 1


@dataclass(frozen=True)
class Text:
    x: float
    y: float  # of the baseline
    text: str
    anchor: Literal["start", "middle", "end"] = "middle"
    angle: int = 0  # anticlockwise
    colour: str = INK


Shape = Box | Line | Dots | Text


@dataclass
class Drawing:
    height: float
    shapes: list[Shape] = field(default_factory=list)


def series_colours(count: int) -> Sequence[str]:
    if count <= len(_PALETTE):
        return _PALETTE[:count]
    # Past the palette, neighbours alternate in lightness, which needs no colour vision.
    ramps = (("#08306b", "#7a3b00"), ("#9ecae1", "#fdd49e"))
    return [blend(*ramps[index % 2], index / (count - 1)) for index in range(count)]


def graded_colours(count: int) -> list[str]:
    """From dark red through pale tints to dark blue, for the grades of an ordered scale."""
    places = [2 * rank / (count - 1) - 1 for rank in range(count)]
    return [
        blend("#ffe0b8", "#b8400f", -place) if place < 0 else blend("#cfe8f7", "#0f62a8", place)
        for place in places
    ]


def blend(low: str, high: str, share: float) -> str:
    channels = zip(bytes.fromhex(low[1:]), bytes.fromhex(high[1:]), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in channels).hex()


def text_width(text: str) -> float:
    """A generous estimate: the reader's font is not known."""
    wide = sum(unicodedata.east_asian_width(character) in "WF" for character in text)
    return FONT_SIZE * (0.6 * len(text) + 0.4 * wide)


def clipped(text: str, width: float) -> str:
    text = one_line(text[:200])
    if text_width(text) <= width:
        return text
    while text and text_width(text + "…") > width:
        text = text[:-1]
    return text + "…"
