"""Where values fall along an axis, and which round values to label."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    ticks: Sequence[tuple[float, str]]
    log: bool = False

    def place(self, value: float, start: float, end: float) -> float:
        """The pixel between `start` and `end`; a value off the axis sits on its edge."""
        low, high, value = self.low, self.high, min(max(value, self.low), self.high)
        if self.log:
            low, high, value = math.log(low), math.log(high), math.log(value)
        return start + (end - start) * (value - low) / (high - low)


def linear_axis(values: Sequence[float], spec: str, fixed: tuple[float, float] | None) -> Axis:
    """Covers `values` and `fixed`, or else `values` and zero, and ends on round numbers."""
    bounds = [*values, *(fixed or (0,))]
    low, high = min(bounds), max(bounds)
    if high == low:
        high = low + 1
    power = 10.0 ** math.floor(math.log10((high - low) / 5))
    step = next(power * n for n in (1, 2, 5, 10) if (high - low) / (power * n) <= 6)
    if spec in (",", "d"):
        step = max(step, 1)
    first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
    ticks = [(n * step, _label(n * step, spec)) for n in range(first, last + 1)]
    return Axis(first * step, last * step, ticks)


def log_axis(values: Sequence[float], spec: str) -> Axis:
    positive = [value for value in values if value > 0] or [1]
    first = math.floor(math.log10(min(positive)))
    last = max(math.ceil(math.log10(max(positive))), first + 1)
    steps = (1, 3) if last - first <= 3 else (1,)
    marks = [n * 10.0**power for power in range(first, last + 1) for n in steps]
    high = min(mark for mark in marks[1:] if mark >= max(positive) * (1 - 1e-9))
    ticks = [(mark, _label(mark, spec)) for mark in marks if mark <= high]
    return Axis(marks[0], high, ticks, log=True)


def date_axis(ordinals: Sequence[float]) -> Axis:
    first, last = int(min(ordinals)), int(max(ordinals))
    step = max(1, math.ceil((last - first) / 4))
    pattern = "%b %Y" if last - first > 300 else "%d %b"
    days = range(first, last + 1, step)
    ticks = [(day, date.fromordinal(day).strftime(pattern).lstrip("0")) for day in days]
    margin = max(0.5, (last - first) / 50)
    return Axis(first - margin, last + margin, ticks)


def _label(value: float, spec: str) -> str:
    return f"{value * 100:g}%" if spec.endswith("%") else f"{round(value, 10) + 0:,.10g}"
