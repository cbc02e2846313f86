"""The form for SOUL.md and AGENTS.md, whose sections are whatever their owner likes."""

from itertools import count

from PySide6.QtWidgets import QWidget

from sidekin.home.markdown import Heading, Item, Markdown
from sidekin.home.soul import DEFAULT_AGENT_NAME, SOUL_LABELS, with_soul_value
from sidekin.ui.editors.controls import Line, Prose
from sidekin.ui.editors.form import Form, grid
from sidekin.ui.editors.rules import MOST_SHOWN, Rules
from sidekin.ui.widgets import STRETCH, Button, Part, column, discard, frame, label, reveal, row

MOST_SECTIONS = 40
# Each line of a list is several widgets, so a longer file gets boxes of text throughout.
MOST_LISTED_LINES = 200


class SectionsForm(Form):
    def __init__(self) -> None:
        super().__init__()
        self._sections: list[_Section] = []
        self._list = column(spacing=16)
        top = self._fields()
        self._opening = self.field(
            "Opening text", Prose(), Markdown.introduction, Markdown.with_introduction
        )
        self._more = label("There are more sections. The Source tab has them all.", "small")
        add = row(Button("Add a section", self._add, icon_name="plus"), STRETCH)
        self.lay_out(*top, self._opening, self._list, self._more, add)
        self.follow(self, self._show)

    def elsewhere(self, document: Markdown) -> set[int]:
        """The lines that have a field of their own."""
        return set()

    def _fields(self) -> list[Part]:
        return []

    def _show(self, document: Markdown) -> None:
        total = len(document.sections())
        is_wanted = document.introduction() or not total or "Opening text" in self.refused
        self._opening.setVisible(bool(is_wanted) or self.typing_in == "Opening text")
        self._more.setVisible(total > MOST_SECTIONS)
        while len(self._sections) > total:
            self.drop(self._sections[-1])
            discard(self._sections.pop())
        while len(self._sections) < min(total, MOST_SECTIONS):
            self._sections.append(_Section(self, len(self._sections)))
            self._list.addWidget(self._sections[-1])

    def _add(self) -> None:
        taken = {heading.title.casefold() for heading in self.document.sections()}
        titles = (f"New section {number}".removesuffix(" 1") for number in count(1))
        title = next(each for each in titles if each.casefold() not in taken)
        self.change(lambda document: document.with_new_section(title))
        if self._sections and self._sections[-1].title.text() == title:
            self._sections[-1].title.setFocus()
            self._sections[-1].title.selectAll()
            reveal(self._sections[-1])


class SoulForm(SectionsForm):
    def elsewhere(self, document: Markdown) -> set[int]:
        found = (document.find(name) for _, name in SOUL_LABELS.values())
        return {each.lines.start for each in found if each}

    def _fields(self) -> list[Part]:
        def field(title: str, name: str, hint: str) -> QWidget:
            return self.field(
                title,
                Line(hint),
                lambda document: document.value(name) or "",
                lambda d, text: with_soul_value(d, name, text) if text or d.find(name) else d,
            )

        name = field("Its name", "Name", DEFAULT_AGENT_NAME)
        return [grid([name, field("Its voice", "Voice", "Such as “Warm and plain-spoken”")])]


class _Section(QWidget):
    """A list of lines if it is nothing but bullets, and otherwise a box of text."""

    def __init__(self, form: SectionsForm, index: int) -> None:
        super().__init__()
        self._form, self._index, self._name = form, index, f"Section {index + 1}"
        self.title, text = Line(), Prose()
        self.title.setObjectName("section-title")
        remove = Button(f"Remove section {index + 1}", self._remove, "icon")
        remove.show_icon("trash", "faint")
        form.follow(self.title, self._show)
        title_error = form.bind(
            f"{self._name} title",
            self.title,
            lambda document: self._heading(document).title,
            lambda document, typed: document.with_title(self._heading(document), typed),
        )
        text_error = form.bind(
            f"{self._name} text",
            text,
            lambda document: document.section(self._heading(document)) or "",
            lambda document, typed: document.with_section(typed, self._heading(document)),
        )
        self._text = frame(column(text, text_error, spacing=4))
        self._lines = Rules(
            form,
            f"{self._name} line",
            self._items,
            lambda document, typed: document.with_new_item(typed, self._heading(document)),
        )
        top = row(self.title, remove, 1)
        self.setLayout(column(top, title_error, self._text, self._lines, spacing=4))

    def _heading(self, document: Markdown) -> Heading:
        return document.sections()[self._index]

    def _is_list(self, document: Markdown) -> bool:
        heading, name = self._heading(document), f"{self._name} text"
        if name == self._form.typing_in or name in self._form.refused:
            return False
        if document.text.count("\n") > MOST_LISTED_LINES:
            return False
        filled = [line for line in (document.section(heading) or "").split("\n") if line.strip()]
        listed = sum(len(item.lines) for item in document.items(heading) if item.lead)
        return len(filled) == listed < MOST_SHOWN

    def _items(self, document: Markdown) -> list[Item]:
        if not self._is_list(document):
            return []
        elsewhere = self._form.elsewhere(document)
        items = document.items(self._heading(document))
        return [item for item in items if item.lines.start not in elsewhere]

    def _show(self, document: Markdown) -> None:
        is_list = self._is_list(document)
        self._lines.setVisible(is_list)
        self._text.setVisible(not is_list)

    def _remove(self) -> None:
        form, before = self._form, self._form.document
        title = self._heading(before).title
        form.change(lambda each: each.without_section(self._heading(each)), "Section ")
        form.removed.emit(title, before.text)
