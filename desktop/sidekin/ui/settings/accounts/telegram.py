from PySide6.QtWidgets import QWidget

from sidekin.ui.session import Session


def telegram_section(session: Session) -> QWidget:
    return QWidget()
