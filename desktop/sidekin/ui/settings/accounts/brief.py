from PySide6.QtWidgets import QWidget

from sidekin.ui.session import Session


def brief_section(session: Session) -> QWidget:
    return QWidget()
