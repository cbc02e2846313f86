"""The Memory page. Forgetting takes its whole place while that is being decided."""

from dataclasses import dataclass, replace
from datetime import date
from functools import partial

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QStackedWidget

from sidekin.assistant import Assistant
from sidekin.core.errors import SidekinError
from sidekin.core.events import Event, MemoryChanged, SettingsChanged
from sidekin.home.memories import MEMORY_FILE
from sidekin.memory.passage import Passage
from sidekin.memory.status import IndexStatus
from sidekin.ui.banner import Banner
from sidekin.ui.bridge import Call
from sidekin.ui.memory.area import in_line, scrolling_in_line
from sidekin.ui.memory.consolidating import Consolidating
from sidekin.ui.memory.filters import Filters
from sidekin.ui.memory.forgetting import ForgetPanel
from sidekin.ui.memory.index_bar import IndexBar
from sidekin.ui.memory.questions import Questions
from sidekin.ui.memory.results import Results
from sidekin.ui.memory.shelves import (
    EVERYTHING,
    Listing,
    Shelf,
    Wanted,
    fetch_listing,
    fetch_shelves,
)
from sidekin.ui.memory.watching import SourceWatcher
from sidekin.ui.memory.writing import AddForm
from sidekin.ui.session import Session
from sidekin.ui.widgets import (
    STRETCH,
    Button,
    column,
    discard,
    frame,
    label,
    row,
)


@dataclass(frozen=True)
class _Overview:
    shelves: dict[Shelf, int]
    months: list[date]
    status: IndexStatus


class MemoryPage(QStackedWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._bridge = session, session.bridge
        self._wanted = Wanted()
        self._topics: list[str] = []
        self._listing: Call | None = None
        self._is_fetching = self._is_stale = False
        self._watcher: SourceWatcher | None = None
        self._form: AddForm | None = None
        self._panel: ForgetPanel | None = None

        consolidating = self._consolidating = Consolidating(session)
        consolidate = Button("Consolidate now", consolidating.start, "compact")
        consolidate.setToolTip("Read your recent chats for lasting facts, as happens each night")
        add = Button("Add a memory", self._begin_adding, "compact-primary")
        self._filters = Filters(self._begin_forgetting)
        self._banner, self._questions = Banner(), Questions(session)
        self._results, self._index = Results(session), IndexBar(session)
        title = row(label("Memory", "title"), STRETCH, consolidate, add)
        top = frame(column(title, self._filters, spacing=14))
        self._body = column(consolidating, self._banner, self._questions, self._results, spacing=16)
        self._area = scrolling_in_line(self._body)
        self.addWidget(frame(column(24, in_line(top), 12, self._area, self._index, spacing=0)))
        self.setFocusProxy(self._filters.search)

        consolidating.busy_changed.connect(consolidate.setDisabled)
        consolidate.clicked.connect(self._scroll_to_top)
        self._filters.changed.connect(lambda: self._show(self._filters.wanted))
        self._results.page_wanted.connect(lambda page: self._show(replace(self._wanted, page=page)))
        self._results.all_wanted.connect(self._start_over)
        self._results.add_wanted.connect(self._begin_adding)
        self._results.forget_wanted.connect(self._begin_forgetting)
        self._results.corrected.connect(self._corrected)
        session.questions_changed.connect(self._show_questions)
        self._bridge.happened.connect(self._handle)
        self._show_questions()

    def go_to(self, passage_id: str) -> None:
        """With none, the page is as it was left, unless that would hide its questions."""
        if passage_id or self._wanted.passage_id or self._session.memory_questions:
            self._start_over(passage_id)

    def focus_search(self) -> None:
        self.setFocus()
        self._filters.search.selectAll()

    def showEvent(self, event: QShowEvent) -> None:
        if not self._watcher:
            self._watcher = SourceWatcher(self._bridge, EVERYTHING.kinds, self)
            # The command line updates the index itself, and then no event comes from it.
            self._watcher.changed.connect(self._catch_up)
        self._consolidating.look()
        self._catch_up()

    def hideEvent(self, event: QHideEvent) -> None:
        if self._watcher:
            self._watcher.deleteLater()
            self._watcher = None

    def _handle(self, event: Event) -> None:
        if isinstance(event, MemoryChanged | SettingsChanged):
            self._catch_up()

    def _start_over(self, passage_id: str = "") -> None:
        self._end_forgetting()
        self._filters.reset()
        self._show(Wanted(passage_id=passage_id))

    def _show(self, wanted: Wanted) -> None:
        is_other_shelf = not wanted.query and wanted.shelf != self._wanted.shelf
        self._wanted = wanted
        self._show_questions()
        self._scroll_to_top()
        if is_other_shelf:
            self._catch_up()
        self._list()

    def _catch_up(self) -> None:
        """One at a time, since news may come faster than a large index can be counted."""
        self._is_stale = self._is_fetching
        if self.isVisible() and not self._is_fetching:
            self._is_fetching = True
            self._list()
            fetch = partial(_fetch_overview, shelf=self._wanted.shelf)
            self._bridge.call(self, fetch, self._adopt, self._adopt)

    def _adopt(self, overview: _Overview | SidekinError) -> None:
        self._is_fetching = False
        if isinstance(overview, SidekinError):
            self._fail(overview)
        else:
            self._topics = [s.name for s in overview.shelves if s.source not in ("", MEMORY_FILE)]
            self._index.show_status(overview.status)
            self._filters.offer(overview.shelves, overview.months)
            if not self._wanted.passage_id and self._filters.wanted != replace(
                self._wanted, page=0
            ):
                self._show(self._filters.wanted)  # Its topic or month has gone.
        if self._is_stale:
            self._catch_up()

    def _list(self) -> None:
        if self._listing:
            self._listing.cancel()
        fetch = partial(fetch_listing, wanted=self._wanted)
        self._listing = self._bridge.call(self, fetch, self._show_listing, self._fail)

    def _show_listing(self, listing: Listing) -> None:
        self._banner.hide()
        if listing.wanted.page and not listing.passages:
            self._show(replace(listing.wanted, page=listing.wanted.page - 1))
        else:
            self._results.show_listing(listing)

    def _fail(self, error: SidekinError) -> None:
        self._banner.fail(error, {"Try again": self._catch_up})

    def _show_questions(self) -> None:
        waiting = self._session.memory_questions
        self._questions.show_questions(waiting)
        self._questions.setVisible(bool(waiting) and self._wanted == Wanted())

    def _scroll_to_top(self) -> None:
        self._area.verticalScrollBar().setValue(0)

    def _corrected(self) -> None:
        if self._wanted.passage_id:  # It has another id now, and is the newest.
            self._start_over()
        else:
            self._list()

    def _begin_adding(self) -> None:
        if not self._form:
            self._form = AddForm(self._bridge, self._topics, self._wanted.shelf.name)
            self._form.closed.connect(self._end_adding)
            self._form.saved.connect(self._end_adding)
            self._form.saved.connect(self._start_over)
            self._body.insertWidget(0, self._form)
        self._scroll_to_top()
        self._form.setFocus()

    def _end_adding(self) -> None:
        if self._form:
            self.setFocus()
            discard(self._form)
            self._form = None

    def _begin_forgetting(self, subject: Passage | str) -> None:
        self._panel = panel = ForgetPanel(self._session, subject)
        panel.closed.connect(self._end_forgetting)
        panel.forgotten.connect(self._forgotten)
        self.setCurrentIndex(self.addWidget(panel))
        self.setFocusProxy(panel)
        self.setFocus()

    def _forgotten(self) -> None:
        """The search box, the last report and a row in mid-correction may all hold the words."""
        self._results.clear()
        self._consolidating.dismiss()
        if self._wanted.query or self._wanted.passage_id:
            self._filters.reset()
            self._wanted = Wanted()
        self._show(self._wanted)

    def _end_forgetting(self) -> None:
        if self._panel and not self._panel.is_forgetting:
            self.setCurrentIndex(0)
            self.setFocusProxy(self._filters.search)
            self.setFocus()
            discard(self._panel)
            self._panel = None


async def _fetch_overview(assistant: Assistant, shelf: Shelf) -> _Overview:
    months = [month for month, _ in await assistant.index.dates(shelf.kinds)]
    return _Overview(await fetch_shelves(assistant), months, await assistant.index.status())
