"""The agenda view: two weeks as a list."""

from datetime import date

from PySide6.QtWidgets import QListWidgetItem

from sidekin.core.wording import shorten
from sidekin.schedule.describing import describe
from sidekin.schedule.entries import Entry
from sidekin.ui.calendar.feed import Snapshot
from sidekin.ui.calendar.looks import Look, day_name, in_order
from sidekin.ui.calendar.rows import Row, RowList, entry_row
from sidekin.ui.calendar.view import View
from sidekin.ui.widgets import centred, column

_WIDEST = 760
_TODAY = Look("", "", "", "accent_text")


class AgendaView(View):
    def __init__(self) -> None:
        super().__init__()
        self.list = RowList("Agenda list")
        self.list.chosen.connect(self._choose)
        self.list.itemDoubleClicked.connect(self._open)
        self.setFocusProxy(self.list)
        self.setLayout(column(centred(self.list, _WIDEST, margins=(12, 0))))

    def show_snapshot(self, snapshot: Snapshot) -> None:
        has_paged = not self.snapshot or self.snapshot.span != snapshot.span
        super().show_snapshot(snapshot)
        overview, rows = snapshot.overview, list[Row]()
        today = overview.now.date()
        timings = {job.id: job.timing for job in (*overview.written.jobs, *overview.routines)}
        for day in snapshot.days:
            if not day.total and day.date != snapshot.span.first:
                continue
            name = day_name(day.date, today)
            nearby = {0: "Today", 1: "Tomorrow"}.get((day.date - today).days)
            look = _TODAY if day.date == today else None
            rows.append(Row(None, nearby, look, end=name) if nearby else Row(None, name))
            for entry in in_order(day.ranked):
                row = entry_row(entry)
                if not row.end and entry.slot and entry.id in timings:
                    row = row._replace(
                        end=shorten(describe(timings[entry.id]).partition(" at ")[0], 28)
                    )
                rows.append(row)
            if more := day.total - len(day.ranked):
                rows.append(Row(day.date, f"+{more:,} more", key=day.date))
            elif not day.total:
                rows.append(Row((day.date, None), "Nothing yet. Add a reminder or a job"))
        self.list.show_rows(rows)
        if has_paged:
            self.list.scrollToTop()

    def _choose(self, value: object) -> None:
        if isinstance(value, tuple):
            self.slot_chosen.emit(*value)
        else:
            (self.day_opened if isinstance(value, date) else self.entry_chosen).emit(value)

    def _open(self, item: QListWidgetItem) -> None:
        if isinstance(entry := self.list.rows[self.list.row(item)].value, Entry):
            self.entry_opened.emit(entry)
