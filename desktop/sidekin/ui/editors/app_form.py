"""The form for GLOBAL_LIVING_UI.md: how the apps that the agent builds look and behave."""

from PySide6.QtWidgets import QWidget

from sidekin.home.formats.fields import Control, Field
from sidekin.home.formats.living_ui import CUSTOM, ENFORCED, OPTIONAL, LivingUi
from sidekin.home.markdown import Item, Markdown
from sidekin.ui.editors.app_preview import AppPreview
from sidekin.ui.editors.controls import ColourPick, Pick, font_names
from sidekin.ui.editors.form import Form, grid, group
from sidekin.ui.editors.rules import Rules
from sidekin.ui.forms import Switch
from sidekin.ui.widgets import column, frame, label

_COLOURS = {"Primary Color": "Primary", "Secondary Color": "Secondary", "Accent Color": "Accent"}
_SHAPES = {
    "Theme Mode": "Light or dark",
    "Background Style": "Background",
    "Border Radius": "Corners",
    "Spacing": "Spacing",
    "Font Family": "Font",
}
_LISTS = {
    OPTIONAL: ("Optional features", "Optional rule"),
    CUSTOM: ("Your own rules", "Custom rule"),
    ENFORCED: ("Always enforced", "Enforced rule"),
}


class AppForm(Form):
    def __init__(self) -> None:
        super().__init__()
        self._sample, self._caption = AppPreview(), label(kind="small")
        self._fields: dict[str, Field] = {}
        self._show(self.document)
        self.follow(self, self._show)
        self.lay_out(
            group("Colours", grid([*map(self._field, _COLOURS.items())], 3)),
            group("Look", grid([*map(self._field, _SHAPES.items())], 1)),
            *map(self._rules, _LISTS),
            preview=frame(column(self._sample, self._caption, margins=(12, 12)), "info"),
        )

    def _show(self, document: Markdown) -> None:
        reading = LivingUi(document)
        self._fields = {field.key: field for field in reading.fields()}
        looks = [*dict.fromkeys(reading.tokens(dark) for dark in (False, True))]
        self._sample.show_tokens(looks)
        self._caption.setText("A sample app, light and dark." if looks[1:] else "A sample app.")

    def _field(self, key_and_title: tuple[str, str]) -> QWidget:
        key, title = key_and_title
        field, note = self._fields[key], label(kind="small")
        control: ColourPick | Pick | Switch
        if field.control is Control.COLOR:
            control = ColourPick(title)
        elif field.control is Control.FONT:
            control = Pick(font_names(*field.choices))
        else:
            control = Switch(field.choices)

        def read(_: Markdown) -> str:
            now = self._fields[key]
            return now.unreadable or (now.meaning if isinstance(control, Switch) else now.value)

        def dress(_: Markdown) -> None:
            now = self._fields[key]
            written = now.unreadable or now.value
            if isinstance(control, ColourPick):
                control.show_colour(now.meaning)
            note.setText(f"The file says “{written}”.")
            note.setVisible(isinstance(control, Switch) and written not in now.choices)

        self.follow(control, dress)
        made = self.field(title, control, read, lambda d, text: LivingUi(d).with_value(key, text))
        return frame(column(made, note, spacing=4))

    def _rules(self, heading: str) -> QWidget:
        (title, name), has_ticks = _LISTS[heading], heading != ENFORCED

        def items(document: Markdown) -> list[Item]:
            return [*next(e for e in LivingUi(document).rule_lists() if e.title == heading).items]

        def add(document: Markdown, text: str) -> Markdown:
            return document.with_new_item(text, heading, checked=has_ticks or None)

        return group(title, Rules(self, name, items, add, ticked=has_ticks))
