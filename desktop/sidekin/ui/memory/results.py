"""One page of results, or what there is to say when it has none."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QApplication, QWidget

from sidekin.memory.passage import Passage
from sidekin.ui.memory.filters import month_name
from sidekin.ui.memory.result import Result
from sidekin.ui.memory.shelves import EVERYTHING, MEMORIES, PAGE, Listing, Wanted
from sidekin.ui.session import Session
from sidekin.ui.slices import Slices, Steps
from sidekin.ui.widgets import STRETCH, Button, column, discard, frame, label, row, set_kind

_HOW_TO_BEGIN = (
    "Say “Remember that…” in a chat, or add something here.\n"
    "Each night, lasting facts from your chats join it."
)


class Results(QWidget):
    page_wanted = Signal(int)
    all_wanted = Signal()
    add_wanted = Signal()
    forget_wanted = Signal(object)
    corrected = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._session = session
        self._wanted = Wanted()
        self._listing: Listing | None = None
        self._rows: dict[Passage, Result] = {}
        self._ready: dict[Passage, Result] = {}
        """Made, and not shown yet."""
        self._work = Slices(self)
        self._list = column(spacing=0)
        self._card = frame(self._list, "card")
        self._title, self._advice = label(kind="heading"), label(kind="muted")
        self._first = Button("Add the first memory", self.add_wanted.emit, "primary")
        words = (self._title, self._advice)
        self._empty = frame(column(*words, 8, row(STRETCH, self._first, STRETCH), margins=(24, 32)))
        self._back = Button("Previous", partial(self._turn, -1), "compact")
        self._next = Button("Next", partial(self._turn, 1), "compact")
        self._range = label(kind="small", wrap=False)
        self._pager = frame(row(self._back, STRETCH, self._range, STRETCH, self._next))
        self._all = Button("Show all memories", self.all_wanted.emit, "link")
        to_all = row(STRETCH, self._all, STRETCH)
        self.setLayout(column(self._card, self._empty, self._pager, to_all, spacing=12))
        for each in words:
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
        for part in (self._card, self._empty, self._pager, self._all):
            part.hide()

    def show_listing(self, listing: Listing) -> None:
        """What is in view stays until the new rows are ready."""
        self._listing = listing
        self._work.start(self._prepare(listing))

    def _prepare(self, listing: Listing) -> Steps:
        for passage in listing.passages:
            if passage not in self._rows and passage not in self._ready:
                made = self._ready[passage] = self._make_row(passage, listing)
                made.setProperty(
                    "kind", "first-result" if passage == listing.passages[0] else "result"
                )
                made.setParent(self._card)
                made.hide()
                made.ensurePolished()
                yield
        self._show(listing)

    def _show(self, listing: Listing) -> None:
        """Rows that stay are not made again, so a correction and the keyboard keep their place."""
        wanted, passages = listing.wanted, listing.passages
        if wanted == self._wanted:
            in_hand = (each for each, shown in self._rows.items() if shown.is_being_corrected)
            passages = [*(each for each in in_hand if each not in passages), *passages]
        self._wanted = wanted
        self._drop({*self._rows} - {*passages})
        has_focus = self._card.isAncestorOf(QApplication.focusWidget() or self)
        if len(passages) > len(self._rows) + 1 and not has_focus:
            self._card.hide()  # In sight, the whole page would be laid out again for each new row.
        for place, passage in enumerate(dict.fromkeys(passages)):
            shown = self._rows[passage] = self._rows.get(passage) or self._ready.pop(passage)
            if self._list.indexOf(shown) != place:
                self._list.insertWidget(place, shown)
                shown.show()
            if shown.property("kind") != (kind := "result" if place else "first-result"):
                set_kind(shown, kind)
        self._drop_ready()  # Of a listing that this one overtook.
        self._card.setVisible(bool(passages))
        self._show_emptiness(wanted, is_empty=not passages)
        self._all.setVisible(bool(wanted.passage_id))
        self._show_pager(listing)
        self._follow_with_tab()

    def clear(self) -> None:
        self._work.start(iter(()))
        self._drop({*self._rows})
        self._drop_ready()
        self._card.hide()

    def _make_row(self, passage: Passage, listing: Listing) -> Result:
        made = Result(self._session, passage, listing.folder, listing.now)
        made.forget_wanted.connect(self.forget_wanted)
        made.corrected.connect(self.corrected)
        made.left_alone.connect(self._drop_outdated)
        return made

    def _drop_ready(self) -> None:
        while self._ready:
            discard(self._ready.popitem()[1])

    def _drop_outdated(self) -> None:
        """A row whose memory has gone was kept only for the correction."""
        if self._listing:
            self.show_listing(self._listing)

    def _drop(self, passages: set[Passage]) -> None:
        for shown in map(self._rows.pop, passages):
            if shown.isAncestorOf(QApplication.focusWidget() or self):
                self.setFocus()
            discard(shown)

    def _follow_with_tab(self) -> None:
        """Qt would go by when each was made."""
        rows = sorted(self._rows.values(), key=self._list.indexOf)
        buttons = [button for shown in rows for button in shown.findChildren(Button)]
        previous: QWidget = self._first
        for button in () if any(each.is_being_corrected for each in rows) else buttons:
            self.setTabOrder(previous, previous := button)

    def _show_emptiness(self, wanted: Wanted, *, is_empty: bool) -> None:
        is_all = wanted == Wanted(MEMORIES)
        if wanted.passage_id:
            words = "That memory is gone", "It has been corrected or forgotten since."
        elif wanted.query:
            wider = "" if wanted.shelf == EVERYTHING else ", or search in everything"
            words = "Nothing matches", f"Try other words{wider}."
        elif wanted.month:
            words = f"Nothing from {month_name(wanted.month)}", "Try another month or topic."
        else:
            words = ("Nothing is remembered yet", _HOW_TO_BEGIN) if is_all else ("Nothing here", "")
        self._title.setText(words[0])
        self._advice.setText(words[1])
        self._first.setVisible(is_all)
        self._empty.setVisible(is_empty)

    def _show_pager(self, listing: Listing) -> None:
        skipped = listing.wanted.page * PAGE
        self._range.setText(f"{skipped + 1:,} to {skipped + len(listing.passages):,}")
        self._back.setEnabled(skipped > 0)
        self._next.setEnabled(listing.has_more)
        self._pager.setVisible(skipped > 0 or listing.has_more)

    def _turn(self, step: int) -> None:
        self.setFocus()
        self.page_wanted.emit(max(self._wanted.page + step, 0))
