"""The colours and labels of a chart, whoever draws it."""

import math

from sidekin.documents.writing.blocks import Chart
from sidekin.home.formats.style import Palette, mix

MOST_LABELLED_VALUES = 16


def series_colors(palette: Palette, count: int) -> list[str]:
    """Dark and light take turns, so that neighbours differ on a black-and-white print too."""
    highlight, base, white = palette.highlight, palette.base, palette.white
    colors = [
        highlight,
        mix(palette.muted, white, 0.35),
        base,
        mix(highlight, white, 0.55),
        palette.muted,
        mix(palette.muted, white, 0.78),
        mix(highlight, base, 0.5),
        mix(highlight, white, 0.82),
    ]
    chosen = [colors[index % len(colors)] for index in range(count)]
    if count > 1 and chosen[-1] == chosen[0]:  # They would meet in a pie.
        chosen[-1] = colors[2]
    return chosen


def grid_color(palette: Palette) -> str:
    return mix(palette.muted, palette.white, 0.8)


def values_of(chart: Chart) -> list[float]:
    return [value for series in chart.series for value in series.values if value is not None]


def ticks(values: list[float]) -> list[float]:
    """Round numbers that take in zero and all of the values, with room for a label beyond."""
    low, high = min(0.0, *values), max(0.0, *values)
    rough = max(high - low, 1e-6) / 5 if high > low else 1.0
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * each for each in (1, 2, 2.5, 5, 10) if power * each >= rough * 0.999)
    first, last = math.floor(1.06 * low / step), math.ceil(1.06 * high / step)
    return [index * step for index in range(first, max(last, first + 1) + 1)]


def decimals_of(chart: Chart, values: list[float]) -> int:
    """As many as they need, up to six. Money is not shown as £2.5."""
    needed = max(len(f"{value:.6f}".rstrip("0").partition(".")[2]) for value in values)
    return 2 if needed == 1 and unit_around(chart)[0] else needed


def unit_around(chart: Chart) -> tuple[str, str]:
    """What stands before a number, and what after it."""
    if chart.unit[-1:].isalpha():
        return "", f" {chart.unit}"
    return ("", chart.unit) if chart.unit in ("%", "°") else (chart.unit, "")


def describe(chart: Chart) -> str:
    """For readers who cannot see it."""
    rows = zip(chart.categories, *(series.values for series in chart.series), strict=True)
    figures = "; ".join(
        f"{name}: {', '.join('none' if value is None else f'{value:.15g}' for value in values)}"
        for name, *values in rows
    )
    names = ", ".join(series.name for series in chart.series)
    return f"{chart.kind.capitalize()} chart. {chart.title} ({names}). {figures}"[:2000]
