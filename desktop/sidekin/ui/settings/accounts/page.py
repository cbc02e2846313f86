"""Mail, calendars, the phone and the morning brief, one below the other."""

from PySide6.QtWidgets import QWidget

from sidekin.ui.session import Session
from sidekin.ui.settings.accounts.brief import brief_section
from sidekin.ui.settings.accounts.calendars import calendars_section
from sidekin.ui.settings.accounts.mail import mail_section
from sidekin.ui.settings.accounts.telegram import telegram_section
from sidekin.ui.widgets import column, frame


def accounts_page(session: Session) -> QWidget:
    sections = (mail_section, calendars_section, telegram_section, brief_section)
    return frame(column(*(section(session) for section in sections), spacing=28))
