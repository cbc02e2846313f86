"""The forms of the Files page: each shows the real values, and an edit changes only its own."""

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QWheelEvent
from PySide6.QtWidgets import QApplication, QColorDialog, QComboBox

from sidekin.context.system import local_time
from sidekin.core.clock import system_clock
from tests.support.editors import Editors

STYLE = (
    "# Mine\r\n\r\n## GLOBAL\r\n<!-- ours -->\r\n### Colours\r\n"
    "* **highlight**: `#AA3300` (sparingly)\r\n* Base: plum pudding\r\n"
    "### Typography\r\n* Font family: Unheard Of\r\n\r\n"
    "| Role | Size | Weight |\r\n|---|---|---|\r\n| H1 | 22–26pt | 300 or 400 |\r\n\r\n"
    "### Writing\r\n* Be\xa0brief.\r\n\r\n## docx\r\n### Page setup\r\n* Margins: 1 in\r\n"
)
APP = (
    "## Design Preferences\n- **Primary Color:** #FF4F18\n- **Theme Mode:** Follow system (auto)\n"
    "- **Spacing:** Enormous\n\n## Optional Rules\n* [X] Search\n* [ ] Stamps\n\n"
    "## Custom Rules\n<!-- Mine -->\n"
)
USER = (
    "# Me\r\n## Identity\r\n* **Full name**: Ada\r\n* **Email**: (Ask the user)\r\n"
    "* **Time zone**: Somewhere\r\n* **Shoe size**: 38\r\n## Communication Preferences\r\n"
    "* **Language**: de\r\n* **Response Style**: brief\r\n## Agent Interaction\r\n"
    "* **Prefer Proactive Assistance**: on Sundays\r\n* **Approval Required For**: deleting\r\n"
)
RULES = "Be good.\n\n## Talk\n* Answer first\n* No jokes\n\n## Work\nIn\xa0prose.\n<!-- why -->\n"


@pytest.fixture
def editors(screen, paths):
    return Editors(screen, paths)


def painted(screen, colour):
    picture = screen.find("Preview").grab().toImage()
    return QColor(colour).rgb().to_bytes(4, "little") in bytes(picture.constBits())


@pytest.mark.parametrize(
    ("name", "content", "first"),
    [
        ("FORMAT.md", STYLE, "Highlight"),
        ("GLOBAL_LIVING_UI.md", APP, "Primary"),
        ("USER.md", USER, "Your name"),
        ("AGENTS.md", RULES, "Opening text"),
    ],
    ids=["style", "app", "user", "rules"],
)
def test_showing_scrolling_and_tabbing_change_nothing(screen, editors, name, content, first):
    editors.open(name, content)
    screen.find(first).setFocus()
    for _ in range(130):
        if isinstance(box := editors.page.focusWidget(), QComboBox):
            turn = (QPointF(5, 5), QPointF(5, 5), QPoint(), QPoint(0, -120))
            keys = (Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier)
            QApplication.sendEvent(box, QWheelEvent(*turn, *keys, Qt.ScrollPhase(0), False))
        editors.press(Qt.Key.Key_Tab)
    assert not editors.has_edits


def test_a_style_shows_what_is_written_and_changes_only_that(screen, editors):
    editors.open("FORMAT.md", STYLE)
    shown = ("Highlight", "Base", "Font family", "H1 size", "H1 weight")
    assert [*map(editors.value, shown)] == [
        *("#AA3300", "plum pudding", "Unheard Of", "22–26pt", "300 or 400")
    ]
    editors.fill("Highlight", "#112288")
    editors.fill("H1 weight", "Bold")
    editors.append("Writing, rule 1", " Always.")
    editors.save()
    expected = STYLE.replace("#AA3300", "#112288").replace("300 or 400", "700")
    assert editors.read("FORMAT.md") == expected.replace("Be\xa0brief.", "Be brief. Always.")


def test_typing_a_value_back_leaves_no_trace(editors):
    editors.open("FORMAT.md", STYLE)
    editors.fill("Highlight", "#000")
    assert editors.has_edits
    editors.fill("Highlight", "#AA3300")
    assert not editors.has_edits


def test_form_and_source_stay_in_step_before_saving(screen, editors):
    editors.open("FORMAT.md", STYLE)
    editors.fill("Font family", "Georgia")
    screen.click("Source")
    assert editors.value("Text of the file") == STYLE.replace("Unheard Of", "Georgia")
    editors.append("Text of the file", "* Page size: A5")
    screen.click("Form")
    screen.click("Word")
    assert editors.value("Page size in Word") == "A5"


def test_a_type_shows_what_it_inherits_overrides_it_and_goes_back(screen, editors):
    editors.open("FORMAT.md", STYLE)
    screen.click("Word")
    name = "Highlight in Word"
    assert (editors.value(name), editors.hint(name)) == ("", "#AA3300")
    assert screen.find(name).accessibleDescription() == "Inherited from the All tab: #AA3300"
    assert not screen.visible(f"Inherit {name}")
    editors.fill(name, "#112288")
    assert painted(screen, "#112288")
    screen.click("Slides")
    assert painted(screen, "#AA3300")
    assert not painted(screen, "#112288")
    screen.click("Word")
    screen.click(f"Inherit {name}")
    screen.click("Inherit Margins in Word")
    assert (editors.value(name), editors.hint("Margins in Word")) == ("", "25 mm")
    screen.click("More for Body in Word")
    editors.fill("Body space after in Word", "3pt")
    assert screen.find("Preview").shown.body.space_after == 3
    editors.save()
    assert "#112288" not in editors.read("FORMAT.md")


def test_the_picker_sets_a_colour_and_a_faint_one_is_warned_of(screen, editors):
    editors.open("FORMAT.md")
    screen.click("Pick Highlight")
    (picker,) = [each for each in screen.visible() if isinstance(each, QColorDialog)]
    picker.setCurrentColor(QColor("#ffee88"))
    picker.accept()
    assert editors.value("Highlight") == "#FFEE88"
    screen.sees("hard to read")


def test_a_bad_entry_is_explained_in_place_and_never_saved(screen, editors):
    editors.open("FORMAT.md", STYLE)
    editors.fill("H1 size", "900pt")
    editors.fill("Highlight", "#112288")
    screen.sees("H1 size cannot be “900pt”")
    screen.click("Save")
    screen.sees("“H1 size” was not saved")
    assert editors.read("FORMAT.md") == STYLE.replace("#AA3300", "#112288")
    screen.click("Drop that entry")
    assert (editors.value("H1 size"), editors.has_edits) == ("22–26pt", False)


def test_app_preferences_and_rules(screen, editors):
    editors.open("GLOBAL_LIVING_UI.md", APP)
    screen.sees("The file says “Enormous”")
    assert screen.find("System").isChecked()
    assert not screen.find("Comfortable").isChecked()
    screen.click("System")
    assert not editors.has_edits
    screen.click("Dark")
    editors.fill("Primary", "#112288")
    assert [tokens.dark for tokens in screen.find("Preview").shown] == [True]
    assert painted(screen, "#112288")
    screen.click("Optional rule 2 applies")
    editors.fill("Custom rule 1", "No red")
    editors.press(Qt.Key.Key_Return)
    screen.qtbot.keyClicks(editors.page.focusWidget(), "Big type")
    screen.click("Remove Custom rule 1")
    screen.click("Custom rule 1 applies")
    editors.save()
    expected = APP.replace("#FF4F18", "#112288").replace("Follow system (auto)", "Dark")
    expected = expected.replace("[ ] Stamps", "[x] Stamps") + "- [ ] Big type\n"
    assert editors.read("GLOBAL_LIVING_UI.md") == expected


def test_the_profile_keeps_odd_values_and_the_app_follows_a_save(screen, editors):
    editors.open("USER.md", USER)
    shown = ("Your name", "Email", "Time zone", "Length of answers", "Shoe size:", "Anything else")
    assert [*map(editors.value, shown)] == ["Ada", "", "Somewhere", "brief", "38", "deleting"]
    assert "Deutsch" in editors.value("Language")
    assert screen.find("Keep my own wording").isChecked()
    screen.find("Line 5")
    editors.fill("Your name", "Ada Byron")
    editors.fill("Time zone", "Asia/Tokyo")
    screen.click("Searching or reading the web")
    editors.save()
    expected = USER.replace("Ada", "Ada Byron").replace("Somewhere", "Asia/Tokyo")
    assert editors.read("USER.md") == expected.replace("deleting", "web access, deleting")
    screen.until(lambda: screen.session.user_name == "Ada Byron")

    async def zone(assistant):
        return str(local_time(assistant.files, system_clock()).tzinfo)

    assert screen.core(zone) == "Asia/Tokyo"


def test_choosing_a_language_from_the_list_writes_its_code(screen, editors):
    editors.open("USER.md", USER)
    box = screen.find("Language")
    box.setCurrentIndex(box.findText("Français", Qt.MatchFlag.MatchContains) - 1)
    screen.qtbot.keyClick(box, Qt.Key.Key_Down)
    editors.save()
    assert editors.read("USER.md") == USER.replace(": de\r", ": fr\r")


def test_sections_are_edited_renamed_added_and_removed(screen, editors):
    editors.open("AGENTS.md", RULES)
    assert editors.value("Opening text") == "Be good."
    editors.fill("Section 1 title", "Speech")
    screen.click("Remove Section 1 line 1")
    editors.fill("Section 1 line 2", "Be kind")
    editors.append("Section 2 text", " Yes.")
    screen.click("Add a section")
    screen.qtbot.keyClicks(editors.page.focusWidget(), "Money")
    editors.fill("Section 3 line 1", "Never spend")
    screen.click("Remove section 1")
    assert editors.value("Section 1 title") == "Work"
    screen.click("Undo")
    editors.save()
    assert editors.read("AGENTS.md") == (
        "Be good.\n\n## Speech\n* No jokes\n* Be kind\n\n## Work\nIn\xa0prose.\n<!-- why --> Yes.\n"
        "\n## Money\n- Never spend\n"
    )


def test_a_character_with_no_sections_is_one_text_and_can_be_named(screen, editors):
    editors.open("SOUL.md", "# Personality\n\nDry, and\na little odd.\n")
    assert editors.value("Opening text") == "Dry, and\na little odd."
    editors.fill("Its name", "Basil")
    editors.save()
    assert editors.read("SOUL.md").startswith("# Personality\n\nDry, and\na little odd.\n")
    screen.until(lambda: screen.session.agent_name == "Basil")
