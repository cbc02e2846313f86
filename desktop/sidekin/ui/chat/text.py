"""Widgets that show text at its full height, inside a conversation that does the scrolling."""

import math
from collections.abc import Callable, Iterable
from dataclasses import replace

from PySide6.QtCore import QEvent, QSize, Qt, QTimer, QUrl
from PySide6.QtGui import (
    QCursor,
    QDesktopServices,
    QGuiApplication,
    QTextCursor,
    QTextOption,
    QWheelEvent,
)
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QTextBrowser, QToolTip, QWidget

from sidekin.ui.chat.code import CodeWriter
from sidekin.ui.chat.markdown import (
    BLOCK_CHARACTERS,
    Block,
    first_unsettled,
    grown_code,
    link_target,
    split_blocks,
)
from sidekin.ui.slices import Slices, Steps
from sidekin.ui.theme import DARK, Colours, colours, fixed_font
from sidekin.ui.widgets import STRETCH, Button, column, discard, label, row, tooltip

_LONGEST_LINE = 2000
# Below a block. Within a list they match the margins in `_style`.
_GAPS = {"": 10, "tight": 2, "loose": 8}


def open_link(address: QUrl) -> None:
    if link_target(address.toString(QUrl.ComponentFormattingOption.FullyEncoded)):
        QDesktopServices.openUrl(address)


def _style(now: Colours) -> str:
    return f"""
        p, li {{ line-height: 128%; }}
        p, ul, ol, pre {{ margin-top: 0; margin-bottom: 8px; }}
        ul ul, ul ol, ol ul, ol ol {{ margin-bottom: 0; }}
        li {{ margin-bottom: 2px; }}
        h1, h2, h3, h4, h5, h6 {{ font-weight: 600; margin-top: 10px; margin-bottom: 6px; }}
        h1 {{ font-size: x-large; }} h2 {{ font-size: large; }} h3 {{ font-size: medium; }}
        a {{ color: {now.accent_text}; }}
        .aside, blockquote {{ color: {now.muted}; }}
        blockquote {{ margin-left: 16px; }}
        code {{ font-family: "{fixed_font().family()}"; background: {now.bubble}; }}
        hr {{ background-color: {now.border_strong}; }}
        table {{ border-collapse: collapse; }}
        th, td {{ border: 1px solid {now.border_strong}; }}
        th {{ background: {now.surface}; font-weight: 600; }}
    """


class TextView(QTextBrowser):
    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self._html: Callable[[], str] | None = None
        self._drawn_in: Colours | None = None
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().setDocumentMargin(0)
        self.document().setIndentWidth(22)
        self.document().documentLayout().documentSizeChanged.connect(self._fit_height)
        self.horizontalScrollBar().rangeChanged.connect(self._fit_height)
        self.anchorClicked.connect(open_link)
        self.highlighted.connect(self._show_address)

    def show_html(self, make: Callable[[], str]) -> None:
        """`make` is called again when the theme changes."""
        self._html = make
        if self._drawn_in is not colours():
            self._drawn_in = colours()
            self.document().setDefaultStyleSheet(_style(self._drawn_in))
        self.setHtml(make())

    def loadResource(self, kind: int, name: QUrl | str) -> bytes:
        return b""  # Nothing that a reply names is ever fetched.

    def sizeHint(self) -> QSize:
        return QSize(320, self.minimumHeight())

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.minimumHeight())

    def wheelEvent(self, event: QWheelEvent) -> None:
        if abs(event.angleDelta().x()) > abs(event.angleDelta().y()):
            super().wheelEvent(event)
        else:
            event.ignore()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and self._html and self._drawn_in != colours():
            self.show_html(self._html)
        super().changeEvent(event)

    def _fit_height(self) -> None:
        bar = self.horizontalScrollBar()
        extra = bar.sizeHint().height() if bar.maximum() else 0
        self.setFixedHeight(math.ceil(self.document().size().height()) + extra)

    def _show_address(self, address: QUrl) -> None:
        encoded = address.toString(QUrl.ComponentFormattingOption.FullyEncoded)
        QToolTip.showText(QCursor.pos(), tooltip(encoded) if encoded else "", self)


class LongText(QPlainTextEdit):
    """Scrolls by itself and lays out only what is visible, so any amount shows at once."""

    def __init__(self, name: str) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True)
        self.setAccessibleName(name)

    def show_text(self, text: str) -> None:
        # A line is laid out whole, so an endless one is broken up for display.
        self.setPlainText(
            "\n".join(
                line[start : start + _LONGEST_LINE]
                for line in text.split("\n")
                for start in range(0, len(line) or 1, _LONGEST_LINE)
            )
        )

    def append_text(self, text: str) -> None:
        cursor = QTextCursor(self.document())
        cursor.movePosition(QTextCursor.MoveOperation.End)
        cursor.insertText(text)


class CopyButton(Button):
    def __init__(self, name: str, text: Callable[[], str]) -> None:
        super().__init__(name, self._copy, "icon", "copy")
        self._text = text

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self._text())
        self.show_icon("check", "accent_text")
        QTimer.singleShot(1500, self, lambda: self.show_icon("copy"))


class _Prose(TextView):
    def show_block(self, block: Block) -> None:
        self.show_html(lambda: block.content)


class _Table(_Prose):
    """It scrolls sideways sooner than split a word."""

    def __init__(self) -> None:
        super().__init__()
        self.setWordWrapMode(QTextOption.WrapMode.WordWrap)
        self.document().setDocumentMargin(1)


class _Code(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self._code = Block(0, "")
        self._drawn_in: Colours | None = None
        self._language = label(kind="small", wrap=False)
        self._view = TextView()
        # With `setLineWrapMode`, every line would be laid out again whenever the height changes.
        self._view.setWordWrapMode(QTextOption.WrapMode.NoWrap)
        self._writer, self._writing = CodeWriter(self._view.document()), Slices(self)
        self.setProperty("kind", "code")
        top = row(self._language, STRETCH, CopyButton("Copy code", lambda: self._code.content))
        layout = column(top, self._view, spacing=0)
        layout.setContentsMargins(12, 4, 4, 12)
        self.setLayout(layout)

    def show_block(self, block: Block) -> None:
        self._code, self._drawn_in = block, colours()
        self._language.setText(block.language[:24])
        self._writing.start(self._writer.write(block, dark=self._drawn_in is DARK))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and self._drawn_in not in (None, colours()):
            self.show_block(self._code)
        super().changeEvent(event)


_WIDGETS: dict[str, type[_Prose | _Code]] = {"prose": _Prose, "table": _Table, "code": _Code}


class MarkdownView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.text = self._drawn_text = ""
        self._shown: list[tuple[Block, _Prose | _Code]] = []
        self._is_stale = self._is_replaced = False
        self._drawing = Slices(self)
        self._layout = column(spacing=0)
        self.setLayout(self._layout)

    def append(self, text: str) -> None:
        self.text += text
        self._is_stale = True
        if not self._drawing.is_busy:
            self._drawing.start(self._catch_up())

    def set_text(self, text: str) -> None:
        # What was streamed is read again only if a link may be defined far from where it is used.
        is_streamed = bool(text) and text.rstrip() == self.text.rstrip() and "]:" not in text
        is_guessed = any(block.is_growing for block, _ in self._shown)
        self.text = ""
        self._is_replaced |= is_guessed or not is_streamed
        self.append(text)

    def _catch_up(self) -> Steps:
        while self._is_stale:
            drawn = [] if self._is_replaced else [block for block, _ in self._shown]
            first = first_unsettled(drawn, self._drawn_text)
            text = self._drawn_text = self.text
            self._is_stale = self._is_replaced = False
            if drawn and (code := grown_code(drawn[-1], text)):
                yield from self._draw_from(len(drawn) - 1, [code])
            else:
                place = drawn[first] if first else Block(0, "")
                yield from self._draw_from(first, split_blocks(text, place.start, place.lead))

    def _draw_from(self, first: int, blocks: Iterable[Block]) -> Steps:
        index = first - 1
        for index, block in enumerate(blocks, first):
            if len(block.content) > BLOCK_CHARACTERS:
                yield  # Reading it was a step's work, and drawing it is another's.
            if index < len(self._shown) and self._shown[index][0].kind != block.kind:
                self._drop_from(index)
            if index == len(self._shown):
                self._add(block.kind)
            drawn, widget = self._shown[index]
            if drawn != block:
                if drawn.ends_in_list != block.ends_in_list:
                    self._drop_from(index + 1)  # The gap below it changes.
                self._shown[index] = (block, widget)
                if replace(drawn, ends_in_list=block.ends_in_list) != block:
                    widget.show_block(block)
                    yield
        self._drop_from(index + 1)

    def _add(self, kind: str) -> None:
        widget = _WIDGETS[kind]()
        if self._shown:
            self._layout.addSpacing(_GAPS[self._shown[-1][0].ends_in_list])
        self._shown.append((Block(-1, ""), widget))
        self._layout.addWidget(widget)
        widget.resize(self.width(), 1)  # So that its text is wrapped once.
        widget.show()  # Now, or Qt would style all the new ones in one go.

    def _drop_from(self, index: int) -> None:
        while len(self._shown) > index:
            discard(self._shown.pop()[1])
            self._layout.takeAt(self._layout.count() - 1)  # The gap above it, if there is one.
