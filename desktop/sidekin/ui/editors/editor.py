"""The editor of one file: Form, Source and History tabs over the same unsaved text."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QStackedWidget, QWidget

from sidekin.core.wording import shorten
from sidekin.home.formats.catalogue import AgentFile, FileKind
from sidekin.home.formats.reconcile import Keep
from sidekin.ui.banner import Banner
from sidekin.ui.bridge import Bridge, Call
from sidekin.ui.editors.app_form import AppForm
from sidekin.ui.editors.clashes import ClashView
from sidekin.ui.editors.findings import Findings
from sidekin.ui.editors.form import Form, Refused
from sidekin.ui.editors.heading import FILE_WIDTH, FileHeading
from sidekin.ui.editors.history import HistoryView
from sidekin.ui.editors.open_file import OpenFile
from sidekin.ui.editors.sections_form import SectionsForm, SoulForm
from sidekin.ui.editors.source import SourceEdit
from sidekin.ui.editors.style_form import StyleForm
from sidekin.ui.editors.tab_order import follow_the_layout
from sidekin.ui.editors.user_form import UserForm
from sidekin.ui.forms import Segments
from sidekin.ui.opening import open_path
from sidekin.ui.widgets import STRETCH, Action, Button, centred, column, frame, label, row
from sidekin.upkeep.editing import MissingFileError, Review, Version
from sidekin.upkeep.unsaved import Unsaved

# A form reads the whole file again at each keystroke.
LONGEST_FORM_TEXT = 2**16
_REVIEW_AFTER_MILLISECONDS = 250
_WIDTH_WITH_PREVIEW = 1080
_FORMS: dict[str, Callable[[Bridge], Form]] = {
    "USER.md": UserForm,
    "SOUL.md": lambda _: SoulForm(),
    "AGENTS.md": lambda _: SectionsForm(),
    "FORMAT.md": lambda _: StyleForm(),
    "GLOBAL_LIVING_UI.md": lambda _: AppForm(),
}


class FileEditor(QWidget):
    def __init__(self, bridge: Bridge, file: AgentFile, path: Path, back: Action) -> None:
        super().__init__()
        self._bridge, self._file, self._path = bridge, file, path
        self._open = OpenFile(bridge, file.name, self)
        self._form = None if file.kind is FileKind.TEXT else _FORMS[file.name](bridge)
        self._source, self._clashes = SourceEdit(), ClashView()
        self._history = HistoryView(bridge, file.name, self._restore)
        self._too_long = label("This file is too long for the form. Use the Source tab.", "muted")
        self._tabs: dict[str, QWidget] = {"Form": self._form} if self._form else {}
        self._tabs |= {"Source" if self._form else "Text": self._source, "History": self._history}
        self._choice, self._stack, self._blank = Segments(self._tabs), QStackedWidget(), QWidget()
        self._is_comparing = False
        self._reviewing: Call | None = None
        self._state: tuple[str, bool] = ("", False)
        for view in (self._blank, *self._tabs.values(), self._clashes, self._too_long):
            self._stack.addWidget(view)

        reset = Button("Reset to template", self._ask_to_reset, "link")
        self.heading = FileHeading(file, path, back, reset)
        self._condition, self._news, self._findings = Banner(), Banner(), Findings()
        self._saved = label("Saved", "small", wrap=False)
        self._discard = Button("Discard", self._discard_edits)
        self._save = Button("Save", self._save_edits, "primary")
        self._save.setToolTip("Ctrl+S")
        self._saved.hide()
        bar = row(self._choice, STRETCH, self._saved, self._discard, self._save)
        content = column(self.heading, bar, self._condition, spacing=16)
        content.addWidget(self._stack, 1)
        # News comes below, so that nothing moves under the pointer.
        content.addWidget(self._findings)
        content.addWidget(self._news)
        widest = _WIDTH_WITH_PREVIEW if self._form and self._form.preview else FILE_WIDTH
        self.setLayout(column(centred(frame(content), widest, margins=(24, 16))))

        self._pause = QTimer(self, singleShot=True, interval=_REVIEW_AFTER_MILLISECONDS)
        self._connect()
        self._refresh()
        self._open.load()

    def look(self) -> None:
        """The file may have changed."""
        if self._open.is_loaded:
            self._open.look()

    def focusNextPrevChild(self, forwards: bool, /) -> bool:
        follow_the_layout(self)
        return super().focusNextPrevChild(forwards)

    def _connect(self) -> None:
        opened = self._open
        self._pause.timeout.connect(self._review)
        self._choice.chosen.connect(self._tab_chosen)
        self._source.edited.connect(lambda text: self._edit(text, opened.refused))
        if form := self._form:
            form.edited.connect(lambda: self._edit(form.document.text, form.refused))
            form.failed.connect(self._fail)
            form.removed.connect(self._report_removal)
        self._clashes.settled.connect(self._settle)
        self._findings.line_wanted.connect(self._go_to_line)
        opened.changed.connect(self._refresh)
        opened.failed.connect(self._fail)
        opened.saved.connect(self._report_save)
        opened.save_clashed.connect(self._compare)
        opened.blended.connect(
            lambda: self._tell("It was changed elsewhere too. You see both, and can now save.")
        )
        QShortcut(QKeySequence.StandardKey.Save, self, self._save_edits)

    def _refresh(self) -> None:
        opened, view = self._open, [*self._tabs.values()][self._choice.index]
        has_edits = bool(opened.unsaved)
        self._is_comparing = self._is_comparing and bool(opened.parts)
        is_readable = not opened.trouble or has_edits
        if not opened.is_loaded or not (is_readable or view is self._history):
            view = self._blank
        elif self._is_comparing:
            view = self._clashes
            self._clashes.show_parts(opened.parts)
        elif view is self._history:
            self._history.show_text("" if opened.trouble else opened.on_disk)
        elif view is self._source:
            self._source.show_text(opened.text)
        elif len(opened.text) > LONGEST_FORM_TEXT:
            view = self._too_long
        elif self._form:
            self._form.show_text(opened.text, opened.refused)
        if not has_edits and (self._save.hasFocus() or self._discard.hasFocus()):
            self.setFocus()
        self._stack.setCurrentWidget(view)
        self._save.setEnabled(has_edits)
        self._discard.setVisible(has_edits)
        self._show_condition()
        if opened.is_loaded:
            self._pause.start(_REVIEW_AFTER_MILLISECONDS if self._reviewing else 0)

    def _show_condition(self) -> None:
        """What lasts until it is put right, as opposed to news."""
        trouble, clashes = self._open.trouble, bool(self._open.parts) and not self._is_comparing
        if (state := (str(trouble or ""), clashes)) == self._state:
            return
        self._state = state
        if isinstance(trouble, MissingFileError):
            self._condition.fail(trouble, {"Start from the template": partial(self._restore, None)})
        elif trouble:
            folder = partial(open_path, self._path.parent)
            self._condition.fail(trouble, {"Open its folder": folder, "Try again": self.look})
        elif clashes:
            text = "It was changed elsewhere too, in lines that you edited. Nothing is lost."
            compare = partial(self._open.look, self._compare)
            self._condition.tell(text, "attention", {"Compare and choose": compare})
        else:
            self._condition.hide()

    def _review(self) -> None:
        def show(review: Review) -> None:
            self.heading.show_cost(review.tokens)
            self._findings.show_found(review.problems, review.warnings)
            self._source.mark({each.line for each in (*review.problems, *review.warnings)})

        if self._reviewing:
            self._reviewing.cancel()
        file, text = self._file, self._open.text
        if self._stack.currentWidget() is self._blank:
            show(Review([], [], None))
        else:
            self._reviewing = self._bridge.call(self, lambda a: a.editing.review(file, text), show)

    def _tab_chosen(self) -> None:
        self._is_comparing = False
        self._refresh()

    def _go_to_line(self, number: int) -> None:
        self._choice.choose([*self._tabs.values()].index(self._source))
        self._tab_chosen()
        self._source.go_to_line(number)

    def _edit(self, text: str, refused: Refused) -> None:
        self._saved.hide()
        self._news.hide()
        self._open.edit(text, refused)

    def _save_edits(self) -> None:
        if self._open.unsaved:
            self._news.hide()
            self._open.save()

    def _report_save(self) -> None:
        self._saved.setVisible(not self._open.unsaved)
        if refused := self._open.refused:
            name, (_, reason) = next(iter(refused.items()))
            drop = {"Drop that entry": lambda: self._drop_entry(name)}
            self._tell(f"“{name}” was not saved. {reason}", "attention", drop)

    def _drop_entry(self, name: str) -> None:
        self._edit(self._open.text, {n: why for n, why in self._open.refused.items() if n != name})

    def _discard_edits(self) -> None:
        if unsaved := self._open.unsaved:
            self._open.discard()
            self._offer_undo("Your changes were discarded.", unsaved)

    def _report_removal(self, title: str, before: str) -> None:
        earlier = Unsaved(self._open.base, before, self._open.refused)
        self._offer_undo(f"“{shorten(title)}” was removed.", earlier)

    def _offer_undo(self, text: str, earlier: Unsaved) -> None:
        """Until the next edit."""

        def undo() -> None:
            self._news.hide()
            self._open.take(earlier)

        self._tell(text, actions={"Undo": undo})

    def _compare(self) -> None:
        self._is_comparing = True
        self._news.hide()
        self._refresh()
        self._clashes.setFocus()

    def _settle(self, choices: list[Keep]) -> None:
        self.setFocus()
        self._open.settle(choices)
        if self._open.unsaved:
            self._tell("The two are now one. Look it over, and then save.")

    def _ask_to_reset(self) -> None:
        self._news.tell(
            f"Put {self._file.name} back to how it began? What it says now stays in its history.",
            actions={"Reset": partial(self._restore, None), "Leave it": self._news.hide},
        )
        self._news.focus_last_action()

    def _restore(self, version: Version | None) -> None:
        def done(_: None) -> None:
            self._open.look()
            self._tell("Restored. What it replaced is in History.", "success")

        if self._open.unsaved and not self._open.trouble:
            self._tell("Save or discard your changes first.", "attention")
        else:
            name = self._file.name
            self._bridge.call(self, lambda a: a.editing.restore(name, version), done, self._fail)

    def _fail(self, error: Exception) -> None:
        self._tell(str(error), "failure")

    def _tell(self, text: str, kind: str = "info", actions: Mapping[str, Action] = {}) -> None:
        self._news.tell(text, kind, {**actions, "Close": self._news.hide})
