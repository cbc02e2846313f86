"""A chart that Word or PowerPoint draws itself, and whose figures the reader can edit."""

import io
from typing import Any

from pptx.chart.data import CategoryChartData
from pptx.dml.color import RGBColor
from pptx.enum.chart import (
    XL_CHART_TYPE,
    XL_LABEL_POSITION,
    XL_LEGEND_POSITION,
    XL_MARKER_STYLE,
    XL_TICK_LABEL_POSITION,
    XL_TICK_MARK,
)
from pptx.util import Pt
from xlsxwriter import Workbook

from sidekin.documents.writing import chart_look
from sidekin.documents.writing.blocks import Chart
from sidekin.home.formats.style import Palette, Style

CHART_TYPES = {
    "bar": XL_CHART_TYPE.COLUMN_CLUSTERED,
    "line": XL_CHART_TYPE.LINE_MARKERS,
    "pie": XL_CHART_TYPE.PIE,
}


class ChartData(CategoryChartData):
    """python-pptx would store a label that begins with = as a formula, so the sheet is ours."""

    def __init__(self, chart: Chart) -> None:
        figures: Any = super()
        figures.__init__(_number_format(chart, chart_look.values_of(chart)))
        self._chart = chart
        self.categories = chart.categories
        for series in chart.series:
            figures.add_series(series.name, series.values)

    @property
    def xlsx_blob(self) -> bytes:
        saved, chart = io.BytesIO(), self._chart
        with Workbook(saved, {"in_memory": True}) as workbook:
            sheet = workbook.add_worksheet()
            for row, name in enumerate((chart.category_name, *chart.categories)):
                sheet.write_string(row, 0, name)
            for column, series in enumerate(chart.series, 1):
                sheet.write_string(0, column, series.name)
                sheet.write_column(1, column, series.values)
        return saved.getvalue()


def style_chart(native: Any, chart: Chart, style: Style, size: float) -> None:
    """`native` is python-pptx's chart, and `size` that of its labels. It is given no title."""
    palette = style.palette
    native.has_title = False
    native.font.name, native.font.size = style.font_family, Pt(size)
    native.font.color.rgb = _rgb(palette.muted)
    native.has_legend = chart.kind == "pie" or len(chart.series) > 1
    if native.has_legend:
        is_pie = chart.kind == "pie"
        native.legend.position = XL_LEGEND_POSITION.RIGHT if is_pie else XL_LEGEND_POSITION.TOP
        native.legend.include_in_layout = False
    plot = native.plots[0]
    if chart.kind == "pie":
        _style_pie(plot.series[0], chart, palette, size)
        return
    _style_axes(native, chart, palette)
    plot.vary_by_categories = False
    colors = chart_look.series_colors(palette, len(chart.series))
    for series, color in zip(plot.series, colors, strict=True):
        if chart.kind == "bar":
            _fill(series, color)
            series.invert_if_negative = False
        else:
            series.smooth = False
            _line(series, color, 2)
            series.marker.style, series.marker.size = XL_MARKER_STYLE.CIRCLE, 5
            _fill(series.marker, color)
            _line(series.marker, color, 0.75)
    if chart.kind == "bar":
        plot.gap_width, plot.overlap = 60, -6
        if len(chart_look.values_of(chart)) <= chart_look.MOST_LABELLED_VALUES:
            plot.has_data_labels = True
            _label(plot.data_labels, palette.base, size, XL_LABEL_POSITION.OUTSIDE_END)


def _style_axes(native: Any, chart: Chart, palette: Palette) -> None:
    categories, values = native.category_axis, native.value_axis
    # python-pptx numbers its axes below zero, which the schema forbids.
    for axis in native.element.xpath("//c:axId | //c:crossAx"):
        axis.set("val", axis.get("val").lstrip("-"))
    categories.major_tick_mark = values.major_tick_mark = XL_TICK_MARK.NONE
    categories.tick_label_position = XL_TICK_LABEL_POSITION.LOW  # Clear of bars that point down.
    _line(categories, palette.muted, 0.6)
    values.format.line.fill.background()
    values.has_major_gridlines = True
    _line(values.major_gridlines, chart_look.grid_color(palette), 0.6)
    marks = chart_look.ticks(chart_look.values_of(chart))
    # Left to itself the axis starts near the lowest value, which exaggerates every difference.
    if marks[0] == 0:
        values.minimum_scale = 0
    elif marks[-1] == 0:
        values.maximum_scale = 0
    values.major_unit = marks[1] - marks[0]
    values.tick_labels.number_format = _number_format(chart, marks)
    values.tick_labels.number_format_is_linked = False


def _style_pie(series: Any, chart: Chart, palette: Palette, size: float) -> None:
    colors = chart_look.series_colors(palette, len(chart.categories))
    for index, color in enumerate(colors):
        _fill(series.points[index], color)
        _line(series.points[index], palette.white, 1)
    if len(colors) <= chart_look.MOST_LABELLED_VALUES:
        _label(series.data_labels, palette.base, size, XL_LABEL_POSITION.OUTSIDE_END)


def _label(labels: Any, color: str, size: float, position: XL_LABEL_POSITION) -> None:
    labels.show_value, labels.show_percentage, labels.position = True, False, position
    labels.font.size, labels.font.color.rgb = Pt(size), _rgb(color)


def _number_format(chart: Chart, values: list[float]) -> str:
    # Each letter is escaped. Quotes would do, but python-pptx does not escape them in its XML.
    before, after = ("".join(f"\\{c}" for c in part) for part in chart_look.unit_around(chart))
    digits = f"#,##0.{'0' * chart_look.decimals_of(chart, values)}".rstrip(".")
    return f"{before}{digits}{after}"


def _fill(shape: Any, color: str) -> None:
    shape.format.fill.solid()
    shape.format.fill.fore_color.rgb = _rgb(color)


def _line(shape: Any, color: str, width: float) -> None:
    shape.format.line.color.rgb, shape.format.line.width = _rgb(color), Pt(width)


def _rgb(color: str) -> RGBColor:
    return RGBColor(*bytes.fromhex(color[1:]))  # type: ignore[no-untyped-call]
