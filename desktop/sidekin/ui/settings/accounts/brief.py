"""The morning brief's place and feeds."""

from collections.abc import Callable

from PySide6.QtWidgets import QDialog, QLineEdit, QWidget

from sidekin.core.errors import SidekinError
from sidekin.core.wording import counted, one_line, shorten
from sidekin.home.accounts.brief import BriefOptions, Place, Units
from sidekin.ui.editors.controls import Prose
from sidekin.ui.forms import Dropdown, Field
from sidekin.ui.labels import Paragraph
from sidekin.ui.operation import Operation
from sidekin.ui.session import Session
from sidekin.ui.tabs import section
from sidekin.ui.widgets import (
    STRETCH,
    Button,
    ElidedLabel,
    column,
    frame,
    label,
    present,
    row,
    scrolling,
)
from sidekin.upkeep.brief.briefs import who_reads_it
from sidekin.upkeep.brief.facts import Facts
from sidekin.upkeep.brief.feeds import clean_feeds
from sidekin.upkeep.brief.layout import as_plain, lay_out
from sidekin.web.weather.forecast import CREDIT

_UNITS: dict[str, Units] = {"°C and km/h": "metric", "°F and mph": "imperial"}


def brief_section(session: Session) -> QWidget:
    return section(
        "Morning brief",
        "Your day in one message, from the accounts above, your to-dos, the weather and your "
        "feeds. To get it, add the Morning brief starter on the Calendar page.",
        _BriefCard(session),
    )


class _BriefCard(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._place, self._feeds = ElidedLabel(kind="strong"), ElidedLabel(kind="small")
        self._reader = label(kind="small")
        self._operation = Operation(session.bridge)
        self._facts = Paragraph(kind="finding")
        preview = Button("Preview", self._preview)
        edit = Button("Edit", lambda: present(BriefDialog(session, self)))
        for button in (preview, edit):
            button.setAccessibleName(f"{button.text()} the morning brief")
        top = row(column(self._place, self._feeds, spacing=2), preview, edit)
        card = frame(column(top, self._operation, self._facts, margins=(14, 10)), "card")
        self.setLayout(column(card, self._reader))
        self._facts.hide()
        session.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        place, feeds = (options := self._session.settings.brief).place, options.feeds
        self._place.setText(f"Weather for {place.name}" if place else "Weather is not set up")
        self._feeds.setText(counted(len(feeds), "news feed") if feeds else "No news feeds")
        self._reader.setText(who_reads_it(self._session.settings))

    def _preview(self) -> None:
        def show(facts: Facts) -> None:
            self._facts.setText(as_plain(lay_out(facts)))
            self._facts.show()

        self._facts.hide()
        self._operation.run("Gathering…", lambda assistant: assistant.brief.facts(), show)


class BriefDialog(QDialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._before = before = session.settings.brief
        self._found = [before.place] if before.place else []
        self._looked_up = before.place.name if before.place else ""
        self._place = QLineEdit(self._looked_up, placeholderText="A town, or leave it empty")
        self._own_place = Button("Use my location", kind="compact")
        self._matches, self._units = Dropdown(), Dropdown(_UNITS)
        self._units.setCurrentIndex([*_UNITS.values()].index(before.units))
        self._feeds = Prose("https://example.com/feed.xml")
        self._feeds.show_text("\n".join(before.feeds))
        self._place_field = Field("Place for the weather", self._place, self._own_place)
        self._matches_field = Field("Which one?", self._matches)
        self._feeds_field = Field("News feeds, one on each line", self._feeds)
        self._operation = Operation(session.bridge)
        self._lay_out()
        self._place.textChanged.connect(self._matches_field.hide)
        self.finished.connect(self._operation.cancel)
        session.bridge.call(self, lambda a: a.brief.own_location(), self._offer_location)
        session.bridge.call(self, lambda a: a.brief.feeds(), self._show_whole_feeds)

    def _lay_out(self) -> None:
        self.setWindowTitle("Weather and feeds")
        test, save = Button("Test", self._test), Button("Save", self._test_and_save, "primary")
        save.setDefault(True)
        for button in (test, save):
            self._operation.busy_changed.connect(button.setDisabled)
        sent = "Test and Save send this name to Open-Meteo, and each brief sends its position."
        content = column(
            *(label(self.windowTitle(), "title"), self._place_field, self._matches_field),
            *(label(f"{sent} {CREDIT}.", "small"), Field("Units", self._units)),
            *(self._feeds_field, STRETCH),
            spacing=12,
            margins=(24, 24),
        )
        buttons = row(test, STRETCH, Button("Close", self.reject), save)
        footer = frame(column(self._operation, buttons, margins=(24, 12)), name="footer")
        self.setLayout(column(scrolling(frame(content)), footer, spacing=0))
        self._matches_field.hide()
        self._own_place.hide()
        self.resize(600, 600)

    def _offer_location(self, location: str) -> None:
        if location and not self._place.text():
            self._own_place.show_text(f"Use {shorten(location, 30)}")
            self._own_place.clicked.connect(lambda: self._place.setText(location))
            self._place.textChanged.connect(lambda text: self._own_place.setVisible(not text))
            self._own_place.show()

    def _show_whole_feeds(self, feeds: tuple[str, ...]) -> None:
        if feeds != self._before.feeds == tuple(self._feeds.text().splitlines()):
            self._feeds.show_text("\n".join(feeds))

    def _test(self) -> None:
        def tried(facts: Facts) -> None:
            if facts.problems:
                self._operation.tell("\n".join(facts.problems), "failure")
            else:
                self._operation.tell(_findings(facts), "success")

        self._with_place(lambda: self._try(tried))

    def _test_and_save(self) -> None:
        is_new = one_line(self._place.text()) not in ("", self._looked_up)

        def tried(facts: Facts) -> None:
            if facts.problems:  # A laptop may be offline.
                actions = {"Save anyway": self._save}
                self._operation.tell("\n".join(facts.problems), "failure", actions)
            else:
                self._save()

        def found() -> None:
            if is_new and len(self._found) > 1:
                self._operation.tell("Several places have that name. Choose one, then save.")
            else:
                self._try(tried)

        self._with_place(found)

    def _with_place(self, go_on: Callable[[], None]) -> None:
        typed = one_line(self._place.text())

        def found(places: list[Place]) -> None:
            self._found, self._looked_up = places, typed
            self._matches.clear()
            self._matches.addItems([place.name for place in places])
            self._with_place(go_on)

        if typed in ("", self._looked_up):
            self._matches_field.setVisible(bool(typed and self._matches.count()))
            go_on()
        else:
            self._operation.run(
                "Looking it up…",
                lambda assistant: assistant.brief.find_places(typed),
                found,
                lambda error: self._place_field.refuse(str(error)),
            )

    def _try(self, tried: Callable[[Facts], None]) -> None:
        if options := self._entered():
            self._operation.run("Testing…", lambda a: a.brief.test(options), tried)

    def _save(self) -> None:
        def save() -> None:
            if options := self._entered():
                self._operation.run(
                    "Saving…", lambda a: a.brief.save(options), lambda _: self.accept()
                )

        self._with_place(save)

    def _entered(self) -> BriefOptions | None:
        try:
            feeds = clean_feeds(self._feeds.text().splitlines())
        except SidekinError as error:
            self._operation.fail(error)
            self._feeds.setFocus()
            return None
        chosen = max(self._matches.currentIndex(), 0)
        place = self._found[chosen] if self._place.text().strip() else None
        units = _UNITS[self._units.currentText()]
        return self._before.model_copy(update={"place": place, "units": units, "feeds": feeds})


def _findings(facts: Facts) -> str:
    forecasts = [section.lines[0].text for section in facts.sections if section.credit]
    feeds = len(facts.sections) - len(forecasts)
    found = [*forecasts, *[f"Read {counted(feeds, 'feed')}"] * bool(feeds)]
    return ". ".join(found or ["There is no place or feed to test"]) + "."
