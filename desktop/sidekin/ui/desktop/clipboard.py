"""Ask about the clipboard: a new chat with what was copied as an attachment, not yet sent."""

from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QGuiApplication, QImage

from sidekin.agent.attachments import MOST_ATTACHMENTS
from sidekin.ui.chat.view import ChatView

# Wayland shows the clipboard only to a window that has the focus, which takes a moment to come.
_WAYLAND_MILLISECONDS = 300


def ask_about_clipboard(chat: ChatView) -> None:
    if QGuiApplication.platformName() == "wayland":
        QTimer.singleShot(_WAYLAND_MILLISECONDS, chat, lambda: _attach(chat))
    else:
        _attach(chat)


def _attach(chat: ChatView) -> None:
    copied = _copied()
    dismiss = {"Dismiss": chat.banner.hide}
    if not copied:
        advice = "Copy some text, an image or a file, and ask again."
        chat.banner.tell(f"The clipboard is empty. {advice}", actions=dismiss)
    elif len(copied) > MOST_ATTACHMENTS:
        limit = f"A message can have up to {MOST_ATTACHMENTS}."
        chat.banner.tell(f"The clipboard holds {len(copied):,} files. {limit}", actions=dismiss)
    else:
        chat.new_chat()
        chat.banner.hide()
        for each in copied:
            chat.composer.attach(each)


def _copied() -> list[Path | QImage | str]:
    """Even a word is attached, since in the message box it would count as the user's own."""
    clipboard = QGuiApplication.clipboard()
    urls = data.urls() if (data := clipboard.mimeData()) else []
    if any(url.isLocalFile() for url in urls):
        return [Path(url.toLocalFile()) for url in urls if url.isLocalFile()]
    if (text := clipboard.text()).strip():
        return [text]
    return [] if (image := clipboard.image()).isNull() else [image]
