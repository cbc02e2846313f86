"""The controls for FORMAT.md's values. One that is inherited is empty, with the value in grey."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial

from PySide6.QtWidgets import QWidget

from sidekin.home.formats.fields import Control, Field
from sidekin.home.formats.format_file import GLOBAL, FormatFile
from sidekin.home.markdown import Markdown
from sidekin.ui.editors.controls import ColourPick, Line, Pick, font_names
from sidekin.ui.editors.form import Form
from sidekin.ui.widgets import Button, ElidedLabel, label, row, set_kind, tooltip

TABS = {
    GLOBAL: "All",
    "docx": "Word",
    "pdf": "PDF",
    "pptx": "Slides",
    "xlsx": "Excel",
    "html": "Web",
    "md": "Markdown",
}
_TITLES = {
    "Base": "Text",
    "Surface": "Dark panels",
    "Muted": "Quiet text",
    "Border": "Lines",
    "White": "Paper",
    "Light grey": "Shading",
    "Font family": "Body font",
    "Fallback": "If it is missing",
}
_WEIGHTS = {"300": "Light", "400": "Regular", "500": "Medium", "600": "Semibold", "700": "Bold"}

StyleControl = ColourPick | Line | Pick


class StyleFields:
    """Makes them for one section. `fields` is kept up to date by the form."""

    def __init__(
        self,
        form: Form,
        section: str,
        fields: Mapping[str, Field],
        read: Callable[[Markdown], FormatFile],
    ) -> None:
        self.form, self._section, self._fields, self._read = form, section, fields, read

    def name(self, title: str) -> str:
        return title if self._section == GLOBAL else f"{title} in {TABS[self._section]}"

    def overrides(self, setting: str) -> bool:
        return self._section != GLOBAL and bool(self._written(setting))

    def field(self, setting: str, title: str = "") -> QWidget:
        control, title = self._control(setting), title or _TITLES.get(setting, setting)
        back = self.inherit_button(setting, [setting])
        # The palette's own names are used elsewhere in the file, so they are shown too.
        is_renamed = setting in _TITLES and isinstance(control, ColourPick)
        aside = ElidedLabel(setting.lower() if is_renamed else "", "small")
        top = row(label(title, "field", wrap=False), aside, back, spacing=6)
        return self.form.field(self.name(setting), control, *self._access(setting), top)

    def cell(self, setting: str) -> tuple[QWidget, QWidget]:
        """A bare control, and the label for its mistakes."""
        control = self._control(setting)
        return control, self.form.bind(self.name(setting), control, *self._access(setting))

    def inherit_button(self, what: str, settings: Iterable[str]) -> Button:
        def inherit(document: Markdown) -> Markdown:
            for setting in filter(self.overrides, settings):
                document = self._write(setting, document, "")
            return document

        def click() -> None:
            if button.hasFocus():
                button.focusNextChild()
            for setting in settings:
                self.form.refused.pop(self.name(setting), None)
            self.form.change(inherit)

        button = Button(f"Inherit {self.name(what)}", click, "icon")
        button.show_icon("arrow-counter-clockwise", "accent_text")
        button.setToolTip("Go back to the inherited value")
        button.setFixedSize(22, 22)
        policy = button.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        button.setSizePolicy(policy)
        self.form.follow(button, lambda _: button.setVisible(any(map(self.overrides, settings))))
        return button

    def _access(
        self, setting: str
    ) -> tuple[Callable[[Markdown], str], Callable[[Markdown, str], Markdown]]:
        return lambda _: self._written(setting), partial(self._write, setting)

    def _written(self, setting: str) -> str:
        field = self._fields[setting]
        return field.unreadable if field.inherited_from else field.value

    def _write(self, setting: str, document: Markdown, text: str) -> Markdown:
        reading, key = self._read(document), self._fields[setting].key
        return reading.with_value(key, text) if text.strip() else reading.without_value(key)

    def _control(self, setting: str) -> StyleControl:
        field = self._fields[setting]
        control: StyleControl
        if field.control is Control.FONT:
            control = Pick(font_names())
        elif field.choices:
            control = Pick(_WEIGHTS if field.choices == tuple(_WEIGHTS) else field.choices)
        elif field.control is Control.COLOR:
            control = ColourPick(self.name(setting))
        else:
            control = Line()
        self.form.follow(control, lambda _: self._dress(control, setting))
        return control

    def _in_words(self, field: Field) -> str:
        if field.choices and field.value.startswith("#"):
            palette = (each for each in self._fields.values() if each.group == "Colors")
            return next((e.label.lower() for e in palette if e.meaning == field.value), field.value)
        return _WEIGHTS.get(field.value, field.value)

    def _dress(self, control: StyleControl, setting: str) -> None:
        field = self._fields[setting]
        box = control.line if isinstance(control, ColourPick) else control
        if isinstance(control, ColourPick):
            control.show_colour(field.meaning)
        control.set_hint(self._in_words(field) if field.inherited_from else "")
        source = TABS.get(field.inherited_from)
        where = f"Inherited from the {source} tab" if source else "Sidekin’s default"
        if not field.inherited_from:
            where = "Set for this type" if self.overrides(setting) else "Set here"
        if (description := f"{where}: {field.value}") != box.accessibleDescription():
            box.setAccessibleDescription(description)
            box.setToolTip(tooltip(description))
        if (kind := "override" if self.overrides(setting) else "") != (box.property("kind") or ""):
            set_kind(box, kind)
