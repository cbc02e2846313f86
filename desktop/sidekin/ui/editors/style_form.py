"""The form for FORMAT.md: a tab for all documents, and one for each type."""

from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QWidget

from sidekin.home.formats.fields import Field, RuleList
from sidekin.home.formats.format_file import GLOBAL, FormatFile
from sidekin.home.formats.style import DocumentType
from sidekin.home.markdown import Item, Markdown
from sidekin.ui.editors.form import Form, grid, group
from sidekin.ui.editors.rules import Rules
from sidekin.ui.editors.style_fields import TABS, StyleFields
from sidekin.ui.editors.style_preview import StylePreview
from sidekin.ui.editors.style_table import TypographyTable
from sidekin.ui.forms import Switch
from sidekin.ui.widgets import STRETCH, Part, clear, column, frame, label, row

MOST_RULE_LISTS = 12
_GROUPS = {
    "Colors": "Colours",
    "Fonts": "Fonts",
    "Typography": "Text styles",
    "Page": "Page",
    "Number formats": "Numbers",
}
_NOTES = {
    GLOBAL: "For every document, unless its own tab differs.",
    "md": "Markdown is plain text, so only the rules for its wording apply.",
}
_TYPE_NOTE = "Grey values are inherited. Tinted ones are for this type only."


class StyleForm(Form):
    def __init__(self) -> None:
        super().__init__()
        self._section = GLOBAL
        self._reading = FormatFile(self.document)
        self._fields: dict[str, Field] = {}
        self._lists: list[RuleList] = []
        self._built_for: tuple[str, list[str]] | None = None
        self._preview_sheets, self._caption = StylePreview(), label(kind="small")
        self._page = column()
        self._holder = frame(self._page)
        tabs = Switch([*TABS.values()])
        tabs.setAccessibleName("Type of document")
        tabs.chosen.connect(lambda index: self._choose([*TABS][index]))
        preview = frame(column(self._preview_sheets, self._caption, margins=(12, 12)), "info")
        self.lay_out(self._holder, top=row(tabs, STRETCH), preview=preview)
        self.follow(self, self._show)

    def _choose(self, section: str) -> None:
        self._section, self.typing_in = section, ""
        self.refresh()

    def _read(self, document: Markdown) -> FormatFile:
        return self._reading if self._reading.document is document else FormatFile(document)

    def _show(self, document: Markdown) -> None:
        section, self._reading = self._section, self._read(document)
        self._fields.clear()
        self._fields.update((field.label, field) for field in self._reading.fields(section))
        self._lists = self._reading.rule_lists(section)
        titles = sorted({each.title for each in self._lists[:MOST_RULE_LISTS]})
        # While typing, a list that has lost its last line must keep its place.
        if self._built_for != (section, titles) and not self.typing_in:
            self._built_for = (section, titles)
            self.drop(self._holder)
            clear(self._page)
            note = label(_NOTES.get(section, _TYPE_NOTE), "small")
            self._page.addWidget(
                frame(column(note, column(*self._parts(), spacing=24), spacing=16))
            )

        kind = DocumentType.DOCX if section == GLOBAL else DocumentType(section)
        style = self._reading.style(kind)
        self._preview_sheets.show_style(style)
        caption = "A sample Word document." if section == GLOBAL else "A sample."
        if kind is DocumentType.MD:
            caption = "How it looks is up to the program that opens it."
        elif not QFontDatabase.hasFamily(style.font_family):
            caption += f" This computer lacks {style.font_family}, so another font stands in."
        self._caption.setText(caption)

    def _parts(self) -> list[Part]:
        makers = StyleFields(self, self._section, self._fields, self._read)
        parts: list[Part] = []
        for name, title in _GROUPS.items():
            labels = [field.label for field in self._fields.values() if field.group == name]
            if labels and name == "Typography":
                parts.append(group(title, TypographyTable(makers)))
            elif labels:
                parts.append(group(title, grid([*map(makers.field, labels)])))
        titles = dict.fromkeys(each.title for each in self._lists[:MOST_RULE_LISTS])
        return parts + [self._rules(title, makers.name(title)) for title in titles]

    def _rules(self, title: str, name: str) -> QWidget:
        section = self._section

        def lists(document: Markdown) -> list[RuleList]:
            return [
                each for each in self._read(document).rule_lists(section) if each.title == title
            ]

        def items(document: Markdown) -> list[Item]:
            return [item for each in lists(document) for item in each.items]

        def add(document: Markdown, text: str) -> Markdown:
            within = next((each.within for each in reversed(lists(document))), (section, title))
            return document.with_new_item(text, *within)

        heading = "Rules for colours" if title == "Colors" else title
        return group(heading, Rules(self, f"{name}, rule", items, add))
