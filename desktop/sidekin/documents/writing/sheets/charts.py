"""Excel's own charts, drawn from the cells of their sheet."""

import re
from typing import Any

from sidekin.documents.writing import chart_look
from sidekin.documents.writing.blocks import Chart
from sidekin.documents.writing.sheets.contents import Sheet
from sidekin.home.formats.style import Style

_WIDTH, _HEIGHT, _GAP = 640, 340, 20
"""In pixels."""
_MOST_ROWS_ABOVE = 14


def add_charts(workbook: Any, page: Any, sheet: Sheet, style: Style) -> None:
    """Under a short table, and beside a long one."""
    rows = len(sheet.table.rows)
    place = (rows + 2, 0) if rows <= _MOST_ROWS_ABOVE else (1, len(sheet.columns) + 1)
    for number, (chart, columns) in enumerate(sheet.charts):
        native = workbook.add_chart({"type": "column" if chart.kind == "bar" else chart.kind})
        last = len(chart.categories)
        colors = chart_look.series_colors(style.palette, len(columns))
        for column, color in zip(columns, colors, strict=True):
            cells = {
                "name": [sheet.name, 0, column],
                "categories": [sheet.name, 1, 0, last, 0],
                "values": [sheet.name, 1, column, last, column],
            }
            native.add_series(cells | _series_look(chart, color, style))
        _style(native, chart, style)
        if chart.kind != "pie":
            first = next(value for index in columns for value in sheet.columns[index] if value)
            _style_axes(native, chart, first.number_format, style)
        options = {
            "y_offset": number * (_HEIGHT + _GAP),
            "object_position": 3,  # It keeps its size when a filter hides rows.
            "description": chart_look.describe(chart),
        }
        page.insert_chart(*place, native, options)


def _series_look(chart: Chart, color: str, style: Style) -> dict[str, object]:
    palette = style.palette
    look: dict[str, object] = {}
    if chart.kind == "line":
        marker = {"type": "circle", "size": 5, "fill": {"color": color}, "border": {"color": color}}
        return {"line": {"color": color, "width": 2}, "marker": marker}
    if len(chart_look.values_of(chart)) <= chart_look.MOST_LABELLED_VALUES:
        font = _font(style, palette.base)
        look["data_labels"] = {"value": True, "position": "outside_end", "font": font}
    if chart.kind == "bar":
        return look | {"fill": {"color": color}, "gap": 60, "overlap": -6}
    slices = chart_look.series_colors(palette, len(chart.categories))
    points = [{"fill": {"color": each}, "border": {"color": palette.white}} for each in slices]
    return look | {"points": points}


def _style(native: Any, chart: Chart, style: Style) -> None:
    palette, font = style.palette, _font(style, style.palette.muted)
    native.set_size({"width": _WIDTH, "height": _HEIGHT})
    native.set_chartarea({"border": _faint_line(style), "fill": {"color": palette.white}})
    native.set_plotarea({"fill": {"none": True}})
    title = _font(style, palette.base) | {"size": style.h3.size, "bold": True}
    # A full-width mark, or XlsxWriter would take a title such as "Sales!Q1" for a cell's address.
    name = re.sub(r"!(?=\$?[A-Z]+\$?\d)", "！", chart.title)
    native.set_title({"name": name, "name_font": title} if name else {"none": True})
    if chart.kind == "pie":
        native.set_legend({"position": "right", "font": font})
        return
    native.set_legend({"position": "top", "font": font} if chart.series[1:] else {"none": True})


def _style_axes(native: Any, chart: Chart, number_format: str, style: Style) -> None:
    font, grid = _font(style, style.palette.muted), _faint_line(style)
    axis = {"num_font": font, "major_tick_mark": "none"}
    native.set_x_axis(axis | {"label_position": "low", "text_axis": True, "line": grid})
    from_zero = {"min": 0} if min(chart_look.values_of(chart)) >= 0 else {}
    gridlines = {"visible": True, "line": grid}
    axis |= {"num_format": number_format}
    native.set_y_axis(axis | from_zero | {"line": {"none": True}, "major_gridlines": gridlines})


def _faint_line(style: Style) -> dict[str, object]:
    return {"color": chart_look.grid_color(style.palette), "width": 0.75}


def _font(style: Style, color: str) -> dict[str, object]:
    return {"name": style.font_family, "size": style.caption.size, "color": color}
