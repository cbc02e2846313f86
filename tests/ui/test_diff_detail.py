from PySide6.QtGui import QColor
from PySide6.QtWidgets import QLabel

from sidekin.ui.cards.approval import Detail
from sidekin.ui.chat.text import LongText
from sidekin.ui.theme import colours


def shown(qtbot, text):
    detail = Detail(text, "diff")
    qtbot.addWidget(detail)
    detail.show()
    return detail


def test_a_change_too_long_to_see_says_how_much_it_removes(qtbot, theme):
    removed = "".join(f"-line {number}\n" for number in range(40))
    detail = shown(qtbot, f"@@ -1,40 +1,2 @@\n{removed}+one\n+two")
    warning = detail.findChild(QLabel)
    qtbot.waitUntil(warning.isVisible)
    assert warning.text().endswith("It removes 40 lines and adds 2.")


def test_a_change_stays_readable_when_the_theme_changes(qtbot, theme):
    detail = shown(qtbot, "@@ -1 +1 @@\n-old\n+new")
    removed = detail.findChild(LongText).document().firstBlock()

    def ink():
        return [each.format.foreground().color() for each in removed.layout().formats()]

    light = colours().danger
    qtbot.waitUntil(lambda: ink() == [QColor(light)])
    theme.choose("dark")
    try:
        qtbot.waitUntil(lambda: ink() == [QColor(colours().danger)] != [QColor(light)])
    finally:
        theme.choose("system")
