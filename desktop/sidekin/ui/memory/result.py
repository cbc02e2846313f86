"""One result: its words, when and where they came from, Correct and Forget."""

from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QLabel

from sidekin.core.wording import shorten, visible
from sidekin.home.formats.catalogue import CATALOGUE
from sidekin.memory.notebook import LONGEST_MEMORY
from sidekin.memory.passage import Kind, Passage
from sidekin.ui.calendar.looks import day_name
from sidekin.ui.chat.rows import Fold
from sidekin.ui.labels import Glyph, Paragraph, badge
from sidekin.ui.memory.shelves import MEMORIES
from sidekin.ui.memory.writing import CorrectionForm
from sidekin.ui.opening import open_button
from sidekin.ui.session import Session
from sidekin.ui.widgets import Button, Part, caption, column, discard, frame, label, row, tooltip

SHOWN_CHARACTERS = 320
# Each kind's icon, and what it is called. A memory names its origin instead.
_LOOKS: dict[Kind, tuple[str, str]] = {
    "memory": ("brain", ""),
    "note": ("brain", ""),
    "daily": ("note", "Daily note"),
    "source": ("file-text", "Source"),
    "profile": ("user", "Your profile"),
    "manual": ("book-open", "The assistant’s manual"),
    "job": ("calendar-dots", "A job or goal"),
    "event": ("tray", "Not consolidated yet"),
    "task": ("check-circle", "A task"),
    "said": ("chat-circle", "You said"),
    "reply": ("chats-circle", "Your assistant said"),
}
# These have an editor of their own, and a memory that disagreed with them would settle nothing.
_EDITED_IN_THEIR_FILES = ("profile", "manual", "job")
_INFERRED = "The model concluded this. You did not say it in these words."
_STAYS_AS_WRITTEN = "The original stays as it is. This is kept as a memory that replaces it."


class Result(QFrame):
    corrected = Signal()
    left_alone = Signal()
    forget_wanted = Signal(object)

    def __init__(self, session: Session, passage: Passage, folder: Path, now: datetime) -> None:
        super().__init__()
        self.passage, self._session = passage, session
        self._form: CorrectionForm | None = None
        self.setProperty("kind", "result")
        name = shorten(passage.text[:SHOWN_CHARACTERS])
        self.setAccessibleName(name)
        self._correct = Button("Correct", self._begin_correction, "icon", "pencil-simple")
        forget = Button("Forget", partial(self.forget_wanted.emit, passage), "icon", "eraser")
        for button in (self._correct, forget):
            button.setFixedSize(28, 26)
            button.setAccessibleName(f"{button.accessibleName()}: {name}")
        source = _source_button(session, passage.source, folder)
        *marks, line = _about(passage, now)
        about = row(*marks, line, source, row(self._correct, forget, spacing=0), spacing=6)
        about.setStretchFactor(line, 1)
        self._content = frame(column(*_words(passage), about, spacing=0))
        colour = "accent_text" if passage.kind in MEMORIES.kinds else "faint"
        mark = Glyph(_LOOKS[passage.kind][0], colour)
        self._layout = row(mark, self._content, spacing=12)
        self._layout.setContentsMargins(12, 12, 8, 4)
        self._layout.setAlignment(mark, Qt.AlignmentFlag.AlignTop)
        self.setLayout(self._layout)
        self._correct.setHidden(passage.kind in _EDITED_IN_THEIR_FILES)
        forget.setHidden(passage.kind == "manual")

    @property
    def is_being_corrected(self) -> bool:
        return self._form is not None

    def _begin_correction(self) -> None:
        passage = self.passage
        remark = "" if passage.kind in MEMORIES.kinds else _STAYS_AS_WRITTEN
        text = passage.text[:LONGEST_MEMORY] if remark else passage.text
        self._form = form = CorrectionForm(self._session.bridge, passage.id, text, remark)
        form.closed.connect(self._end_correction)
        form.closed.connect(self.left_alone)
        form.saved.connect(self._end_correction)
        form.saved.connect(self.corrected)
        form.setContentsMargins(0, 0, 4, 8)
        self._layout.addWidget(form)
        form.setFocus()
        self._content.hide()

    def _end_correction(self) -> None:
        if self._form:
            self._content.show()
            self._correct.setFocus()
            discard(self._form)
            self._form = None


def excerpt(text: str, most: int = SHOWN_CHARACTERS) -> str:
    """Anybody's words, on one line and with nothing hidden in them."""
    return visible(shorten(text[: most * 8], most))


def _words(passage: Passage) -> list[Part]:
    parts: list[Part] = [Paragraph(excerpt(passage.text))]
    if len(passage.text) > SHOWN_CHARACTERS:
        parts.append(Fold("Show all", passage.text))
    if passage.replaces:
        parts.append(Paragraph(f"Replaces: {excerpt(passage.replaces, 160)}", "small"))
    return parts


def _about(passage: Passage, now: datetime) -> list[QLabel]:
    when = day_name(passage.when.date(), now.date(), short=True) if passage.when else "No date"
    origin = _LOOKS[passage.kind][1] or (passage.origin and f"From {excerpt(passage.origin, 60)}")
    if passage.kind == "reply" and passage.label not in ("", "agent"):
        origin = f"{excerpt(passage.label, 30)} said"
    observed = "Observed" * (
        passage.kind in MEMORIES.kinds and bool(origin) and not passage.inferred
    )
    line = label(" · ".join(filter(None, [when, origin, observed])), "small")
    line.setMinimumWidth(1)
    line.setToolTip(f"{passage.when:%Y-%m-%d %H:%M}" if passage.when else "")
    parts = [line]
    if passage.inferred:
        parts.insert(0, mark := badge("Inferred", "alert-badge"))
        mark.setToolTip(_INFERRED)
    return parts


def _source_button(session: Session, source: str, folder: Path) -> Button:
    """The Files page has Sidekin's own files. A note opens in the desktop's editor."""
    if any(file.name == source for file in CATALOGUE):
        button = Button("", partial(session.wanted.emit, f"file:{source}"), "link")
    else:
        button = open_button(str(folder / source))
    button.setObjectName("source-link")
    button.setText(caption(excerpt(Path(source).name, 24)))
    button.setAccessibleName(f"Open {source}")
    button.setToolTip(tooltip(f"Open {source}"))
    return button
