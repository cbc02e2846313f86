"""A document as an Excel workbook."""

import io

from xlsxwriter import Workbook

from sidekin.core.wording import shorten
from sidekin.documents.writing.blocks import Document, wording
from sidekin.documents.writing.outline import has_title
from sidekin.documents.writing.scripts import is_right_to_left
from sidekin.documents.writing.sheets.cells import Cells
from sidekin.documents.writing.sheets.charts import add_charts
from sidekin.documents.writing.sheets.comma_separated import with_tables
from sidekin.documents.writing.sheets.contents import Names, divide, needs_notes
from sidekin.documents.writing.sheets.notes import Notes
from sidekin.documents.writing.sheets.printing import set_up_printing
from sidekin.documents.writing.sheets.tables import write_table
from sidekin.home.formats.style import Style


def write(document: Document, style: Style) -> bytes:
    names = Names()
    sheets, story = divide(with_tables(document), style.number_formats, names)
    saved = io.BytesIO()
    font = {"font_name": style.font_family, "font_size": style.body.size}
    workbook = Workbook(saved, {"in_memory": True, "default_format_properties": font})
    workbook.set_properties({"title": shorten(document.title, 255)})
    cells = Cells(workbook, style, document.source)
    title = document.title if has_title(document) else ""
    for sheet in sheets:
        page = workbook.add_worksheet(sheet.name)
        page.set_tab_color(style.palette.highlight)
        if is_right_to_left(wording(sheet.table)):
            page.right_to_left()
        write_table(page, sheet, cells, style)
        add_charts(workbook, page, sheet, style)
        set_up_printing(page, [title, sheet.heading], style)
    if needs_notes(story, title):
        page = workbook.add_worksheet(names.take("Notes"))
        page.set_tab_color(style.palette.highlight)
        Notes(page, cells, style).write(story)
        set_up_printing(page, [], style)
    workbook.close()
    return saved.getvalue()
