import pytest
from PySide6.QtCore import QLocale

from tests.support.calendar_page import CalendarUser


@pytest.fixture
def user(running):
    """It is Monday 4 January 2027, 09:30 UTC, and weeks begin on Monday."""
    QLocale.setDefault(QLocale("en_GB"))
    yield CalendarUser(running)
    QLocale.setDefault(QLocale.system())
