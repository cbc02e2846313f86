"""The chat that opens from the tray icon."""

from functools import partial

from PySide6.QtCore import QRect, Qt, QTimer, Signal
from PySide6.QtGui import QCursor, QGuiApplication, QKeySequence, QMouseEvent, QShortcut
from PySide6.QtWidgets import QFrame

from sidekin.ui.chat.private import PRIVATE_ICON
from sidekin.ui.chat.view import ChatView
from sidekin.ui.session import Session
from sidekin.ui.widgets import Button, ElidedLabel, column, frame, logo, row

WIDTH, HEIGHT = 420, 620
_GAP = 8


class Popup(QFrame):
    window_wanted = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setObjectName("popup")
        self.setWindowTitle("Sidekin chat")
        flags = Qt.WindowType
        self.setWindowFlags(flags.Tool | flags.FramelessWindowHint | flags.WindowStaysOnTopHint)
        self.setAttribute(Qt.WidgetAttribute.WA_MacAlwaysShowToolWindow)
        self.chat = ChatView(session)
        title = ElidedLabel(self.chat.title, "strong")
        begin_private = partial(self.chat.new_chat, private=True)
        header = row(
            *(4, logo(22), 6, title),
            Button("New private chat", begin_private, "icon", PRIVATE_ICON),
            Button("New chat", self.chat.new_chat, "icon", "note-pencil"),
            Button("Open in a window", self.window_wanted.emit, "icon", "arrows-out-simple"),
            Button("Hide", self.hide, "icon", "x"),
            spacing=2,
            margins=(8, 8),
        )
        self.setLayout(column(frame(header, name="header"), self.chat, spacing=0))
        self.chat.changed.connect(lambda: title.setText(self.chat.title))
        QShortcut(QKeySequence("Esc"), self, self._escape)
        QShortcut(QKeySequence("Ctrl+N"), self, self.chat.new_chat)
        QShortcut(QKeySequence("Ctrl+Shift+N"), self, begin_private)

    def warm_up(self) -> None:
        """Draw it once unseen, so that the first showing finds styles, fonts and icons loaded."""
        if self.isHidden():
            self.resize(WIDTH, HEIGHT)
            self.winId()
            self.grab()

    def show_by(self, icon: QRect) -> None:
        """Some trays do not tell where the icon is. The pointer that clicked it is as good."""
        focus = QGuiApplication.focusWindow() if QGuiApplication.platformName() == "xcb" else None
        if self.isHidden() and focus and focus is self.windowHandle():
            # On X11, Qt notes a lost focus 100 ms late. Shown again sooner, it never gets it back.
            QTimer.singleShot(30, self, lambda: self.show_by(icon))
            return
        anchor = icon if icon.isValid() else QRect(QCursor.pos(), QCursor.pos())
        screen = QGuiApplication.screenAt(anchor.center()) or QGuiApplication.primaryScreen()
        free = screen.availableGeometry().adjusted(_GAP, _GAP, -_GAP, -_GAP)
        width, height = min(WIDTH, free.width()), min(HEIGHT, free.height())
        below = anchor.center().y() < free.center().y()
        top = anchor.bottom() + _GAP if below else anchor.top() - _GAP - height
        left = anchor.center().x() - width // 2
        self.setGeometry(
            max(free.left(), min(left, free.right() - width + 1)),
            max(free.top(), min(top, free.bottom() - height + 1)),
            width,
            height,
        )
        self.show()
        self.raise_()
        self.activateWindow()
        self.chat.setFocus()

    def _escape(self) -> None:
        if not self.chat.back_out():
            self.hide()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.position().y() < self.chat.y():  # The header stands in for a title bar.
            self.windowHandle().startSystemMove()
