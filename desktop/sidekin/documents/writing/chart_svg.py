"""A chart as SVG, measured in points, for web pages and PDF."""

import math
from collections.abc import Callable, Iterator
from html import escape

from sidekin.core.wording import shorten
from sidekin.documents.writing import chart_look
from sidekin.documents.writing.blocks import Chart
from sidekin.documents.writing.fonts import body_fonts, css_fonts
from sidekin.documents.writing.measuring import ems
from sidekin.home.formats.style import Style

_MOST_MARKERS = 40
_MOST_SLICES_IN_A_COLUMN = 14


def chart_svg(chart: Chart, style: Style, width: float, height: float) -> str:
    """Its title is left to the page, where it can wrap."""
    drawing = _Drawing(chart, style, width, height)
    shapes = "".join(drawing.pie() if chart.kind == "pie" else drawing.on_axes())
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width:.0f} {height:.0f}" '
        f'role="img" aria-label="{escape(chart_look.describe(chart))}" direction="ltr" '
        f'font-family="{css_fonts(body_fonts(style))}" font-size="{drawing.size:g}" '
        f'fill="{style.palette.muted}">{shapes}</svg>'
    )


class _Drawing:
    def __init__(self, chart: Chart, style: Style, width: float, height: float) -> None:
        self.chart, self.palette, self.width, self.height = chart, style.palette, width, height
        self.size = min(style.caption.size, 11.0)
        self.values = chart_look.values_of(chart)
        self.decimals = chart_look.decimals_of(chart, self.values)
        count = len(chart.categories if chart.kind == "pie" else chart.series)
        self.colors = chart_look.series_colors(style.palette, count)

    def pie(self) -> Iterator[str]:
        values = [value or 0.0 for value in self.chart.series[0].values]
        total, radius = sum(values), min(self.height / 2 - 8, self.width / 5)
        x, y, angle = radius + self.width / 16, self.height / 2, 0.0
        for value, color in zip(values, self.colors, strict=True):
            # An arc that ends where it began would not be drawn, so each slice has two.
            turn = 2 * math.pi * value / total
            start, middle, end = (
                f"{x + radius * math.sin(each):.2f} {y - radius * math.cos(each):.2f}"
                for each in (angle, angle + turn / 2, angle + turn)
            )
            arc = f"A{radius:.2f} {radius:.2f} 0 0 1 "
            edge = "none" if value == total else self.palette.white
            yield (
                f'<path d="M{x:.2f} {y:.2f}L{start}{arc}{middle}{arc}{end}Z" fill="{color}" '
                f'stroke="{edge}" stroke-linejoin="round"/>'
            )
            angle += turn
        yield from self._slice_names(values, left=x + radius + 24)

    def _slice_names(self, values: list[float], left: float) -> Iterator[str]:
        """The largest, if there is no room for all."""
        most = max(2, min(_MOST_SLICES_IN_A_COLUMN, int(self.height / (1.6 * self.size)) - 1))
        named = sorted(sorted(range(len(values)), key=lambda index: -values[index])[:most])
        step = min(2 * self.size, self.height / (len(named) + 1))
        y = (self.height - step * (len(named) - 1)) / 2
        for index in named:
            share = "" if self.chart.unit == "%" else f" ({values[index] / sum(values):.0%})"
            figure = f": {self._number(values[index], self.decimals)}{share}"
            room = self.width - left - (ems(figure) + 1.5) * self.size
            name = self._fitted(self.chart.categories[index], room)
            yield self._key(left, y, self.colors[index], name + figure)
            y += step
        if len(named) < len(values):
            yield self._text(left, y, f"+{len(values) - len(named)}", "start")

    def on_axes(self) -> Iterator[str]:
        marks = chart_look.ticks(self.values)
        labels = [self._number(mark, chart_look.decimals_of(self.chart, marks)) for mark in marks]
        left = max(map(ems, labels)) * self.size + 6
        slot = (self.width - left) / len(self.chart.categories)
        legend, top = self._legend()
        names, bottom = self._category_names(left, slot)

        def height_of(value: float) -> float:
            return bottom - (bottom - top) * (value - marks[0]) / (marks[-1] - marks[0])

        yield from legend + names
        for mark, label in zip(marks, labels, strict=True):
            color = chart_look.grid_color(self.palette) if mark else self.palette.muted
            yield (
                f'<path d="M{left:.1f} {height_of(mark):.1f}H{self.width:.1f}" stroke="{color}" '
                'stroke-width="0.6"/>'
            )
            yield self._text(left - 6, height_of(mark), label, "end")
        yield from (self._bars if self.chart.kind == "bar" else self._lines)(left, slot, height_of)

    def _bars(self, left: float, slot: float, height_of: Callable[[float], float]) -> Iterator[str]:
        count = len(self.chart.series)
        width = min(0.68 * slot / count, 56.0)
        widest = max(ems(self._number(value, self.decimals)) for value in self.values) * self.size
        has_labels = widest <= (slot if count == 1 else 1.1 * width)
        for place, series in enumerate(self.chart.series):
            for index, value in enumerate(series.values):
                if value is None:
                    continue
                x = left + slot * (index + 0.5) + width * (place - count / 2)
                top, bottom = sorted((height_of(value), height_of(0)))
                yield (
                    f'<rect x="{x + 0.03 * width:.2f}" y="{top:.2f}" width="{0.94 * width:.2f}" '
                    f'height="{bottom - top:.2f}" fill="{self.colors[place]}"/>'
                )
                if has_labels:
                    label = self._number(value, self.decimals)
                    y = bottom + 0.8 * self.size if value < 0 else top - 0.8 * self.size
                    yield self._text(x + width / 2, y, label, is_strong=True)

    def _lines(
        self, left: float, slot: float, height_of: Callable[[float], float]
    ) -> Iterator[str]:
        for series, color in zip(self.chart.series, self.colors, strict=True):
            path, is_joined = "", False
            for index, value in enumerate(series.values):
                if value is not None:
                    x, y = left + slot * (index + 0.5), height_of(value)
                    path += f"{'L' if is_joined else 'M'}{x:.2f} {y:.2f}"
                    if len(series.values) <= _MOST_MARKERS or not is_joined:
                        yield f'<circle cx="{x:.2f}" cy="{y:.2f}" r="2.6" fill="{color}"/>'
                is_joined = value is not None
            yield (
                f'<path d="{path}" fill="none" stroke="{color}" stroke-width="2" '
                'stroke-linejoin="round"/>'
            )

    def _legend(self) -> tuple[list[str], float]:
        """And where the plot may begin under it."""
        if len(self.chart.series) == 1:
            return [], 2 * self.size
        keys, x, y = [], 0.0, self.size
        for series, color in zip(self.chart.series, self.colors, strict=True):
            name = self._fitted(series.name, self.width / 2 - 3 * self.size)
            width = (ems(name) + 2.6) * self.size
            if x + width > self.width:
                x, y = 0.0, y + 1.5 * self.size
            keys.append(self._key(x, y, color, name))
            x += width
        return keys, y + 2.4 * self.size

    def _category_names(self, left: float, slot: float) -> tuple[list[str], float]:
        """Level if they fit and otherwise slanted, and where the plot must end above them."""
        names = self.chart.categories
        widest = max(map(ems, names)) * self.size
        wrapped = [self._wrapped(name, slot) for name in names]
        if all(wrapped):
            top = self.height - self.size * (1.2 * max(map(len, wrapped)) - 0.2)
            shapes = [
                self._text(left + slot * (index + 0.5), top + 1.2 * self.size * row, line)
                for index, lines in enumerate(wrapped)
                for row, line in enumerate(lines)
            ]
            return shapes, top - 1.1 * self.size
        length = min(widest, 0.5 * self.height)
        y = self.height - 0.71 * length - self.size / 2
        shapes = []
        for index in range(0, len(names), math.ceil(1.7 * self.size / slot)):
            x = left + slot * (index + 0.5)
            text = self._text(x, y, self._fitted(names[index], min(length, 1.4 * x)), "end")
            shapes.append(f'<g transform="rotate(-45 {x:.1f} {y:.1f})">{text}</g>')
        return shapes, y - 0.8 * self.size

    def _wrapped(self, name: str, room: float) -> list[str]:
        """On up to three lines, or on none if it does not fit."""
        lines = [""]
        for word in name.split():
            if ems(joined := f"{lines[-1]} {word}".strip()) * self.size <= room:
                lines[-1] = joined
            elif ems(word) * self.size <= room:
                lines.append(word)
            else:
                return []
        return lines if len(lines) <= 3 else []

    def _number(self, value: float, decimals: int) -> str:
        before, after = chart_look.unit_around(self.chart)
        return f"{'-' * (value < 0)}{before}{abs(value):,.{decimals}f}{after}"

    def _fitted(self, text: str, room: float) -> str:
        width = ems(text) * self.size
        return (
            text if width <= room + 0.01 else shorten(text, max(2, int(len(text) * room / width)))
        )

    def _key(self, x: float, y: float, color: str, name: str) -> str:
        side = 0.9 * self.size
        return (
            f'<rect x="{x:.1f}" y="{y - side / 2:.1f}" width="{side:.1f}" height="{side:.1f}" '
            f'rx="1.5" fill="{color}"/>'
        ) + self._text(x + 1.4 * self.size, y, name, "start", is_strong=True)

    def _text(
        self, x: float, y: float, text: str, anchor: str = "middle", *, is_strong: bool = False
    ) -> str:
        """`y` is the middle of its letters."""
        fill = f' fill="{self.palette.base}"' if is_strong else ""
        place = f'x="{x:.1f}" y="{y + 0.35 * self.size:.1f}" text-anchor="{anchor}"'
        return f"<text {place}{fill}>{escape(text)}</text>"
