"""What the models have read and written: by day, by model and by job."""

from contextlib import suppress
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from sidekin.assistant import Assistant
from sidekin.core.errors import SidekinError
from sidekin.core.events import Event, RunFinished, SettingsChanged
from sidekin.core.usage import Usage
from sidekin.ui.banner import Banner, ProgressBar
from sidekin.ui.forms import Segments
from sidekin.ui.session import Session
from sidekin.ui.settings.usage_chart import UsageChart
from sidekin.ui.tabs import section
from sidekin.ui.widgets import (
    STRETCH,
    Action,
    Button,
    ElidedLabel,
    clear,
    column,
    frame,
    label,
    row,
    tooltip,
)
from sidekin.upkeep.spending import Spending, Total

PERIODS = (7, 30, 90)
MOST_ROWS = 12
_ESTIMATES = "≈ marks an estimate, made where the model’s server gave no figures."


class UsageSettings(QWidget):
    def __init__(self, session: Session, change_cap: Action) -> None:
        super().__init__()
        self._bridge = session.bridge
        self._shown: Spending | None = None
        self._banner, self._empty = Banner(), Banner()
        self._start_chat = {"Start a chat": partial(session.wanted.emit, "chat")}
        self._today, self._used_up = label(), label(kind="caution")
        self._used_up.hide()
        self._progress = ProgressBar()
        self._progress.setAccessibleName("Towards today’s cap")
        self._period = Segments(f"{days} days" for days in PERIODS)
        self._period.choose(1)
        self._period.chosen.connect(self._load)
        self._chart = UsageChart()
        self._chart_card = frame(column(self._chart, margins=(14, 12)), "card")
        self._tables = column(spacing=28)
        top = row(self._today, Button("Change the cap", change_cap, "link"))
        top.setStretchFactor(self._today, 1)
        content = column(
            self._banner,
            section(
                "Background work today",
                "Models count text in tokens, of about three quarters of a word each.",
                frame(column(top, self._progress, self._used_up, margins=(14, 12)), "card"),
            ),
            section(
                "By day",
                "Tokens read and written. Point at a day for its figures.",
                *(row(self._period, STRETCH), self._chart_card, self._empty),
            ),
            self._tables,
            spacing=28,
        )
        self.setLayout(content)
        session.bridge.happened.connect(self._handle)

    def showEvent(self, event: QShowEvent) -> None:
        self._load()

    def _handle(self, event: Event) -> None:
        if isinstance(event, RunFinished | SettingsChanged) and self.isVisible():
            self._load()

    def _load(self) -> None:
        fetch = partial(_fetch, days=PERIODS[self._period.index])
        self._bridge.call(self, fetch, lambda found: self._draw(*found), self._banner.fail)

    def _draw(self, spending: Spending, used_up: str) -> None:
        self._banner.hide()
        self._used_up.setText(used_up)
        self._used_up.setVisible(bool(used_up))
        if spending == self._shown:
            return
        self._shown, used, cap = spending, spending.towards_cap, spending.cap
        self._today.setText(
            f"{used:,} of {cap:,} tokens" if cap else f"{used:,} tokens, with no cap"
        )
        self._progress.setVisible(bool(cap))
        self._progress.show_fraction(min(used / cap, 1) if cap else 0)
        self._chart.show_days(spending.by_day)
        self._chart_card.setVisible(bool(spending.by_model))
        self._empty.hide()
        clear(self._tables)
        if not spending.by_model:
            text = (
                f"No model was used in the last {len(spending.by_day)} days. What your chats and "
                "jobs use will show here, by day, by model and by job."
            )
            self._empty.tell(text, actions=self._start_chat)
            return
        for name, about, totals in (
            (
                "model",
                "Input includes the cached part, which costs less or nothing.",
                spending.by_model,
            ),
            ("job", "What the tokens were for.", spending.by_job),
        ):
            self._tables.addWidget(section(f"By {name}", about, _table(name.capitalize(), totals)))
        if any(total.usage.estimated for total in spending.by_model):
            self._tables.addWidget(label(_ESTIMATES, "small"))


async def _fetch(assistant: Assistant, days: int) -> tuple[Spending, str]:
    """With word that the cap is used up, which happens once the next run would not fit under it."""
    used_up = ""
    with suppress(SidekinError):  # The Calendar page names a file that cannot be read.
        used_up = (await assistant.calendar.overview()).cap
    return await assistant.spending(days), used_up


def _table(heading: str, totals: list[Total]) -> QWidget:
    if len(totals) > MOST_ROWS:
        totals, rest = totals[: MOST_ROWS - 1], totals[MOST_ROWS - 1 :]
        usage, calls = sum((t.usage for t in rest), Usage()), sum(t.calls for t in rest)
        totals = [*totals, Total(f"{len(rest):,} others", usage, 0, calls)]
    grid = QGridLayout()
    grid.setHorizontalSpacing(16)
    grid.setVerticalSpacing(8)
    grid.setContentsMargins(14, 12, 14, 12)
    grid.setColumnStretch(0, 1)
    lines = [(heading, "Input", "Cached", "Output", "Calls"), *map(_cells, totals)]
    for line, (name, *figures) in enumerate(lines):
        kind = "" if line else "small"
        grid.addWidget(first := ElidedLabel(name, kind), line, 0)
        first.setToolTip(tooltip(name))
        for place, text in enumerate(figures, 1):
            grid.addWidget(label(text, kind, wrap=False), line, place, Qt.AlignmentFlag.AlignRight)
    table = frame(grid, "card")
    table.setAccessibleName(f"Tokens by {heading.lower()}")
    return table


def _cells(total: Total) -> tuple[str, ...]:
    usage = total.usage
    about = "≈" if usage.estimated else ""
    figures = (f"{about}{usage.input_tokens:,}", f"{usage.cached_tokens:,}")
    return total.name, *figures, f"{about}{usage.output_tokens:,}", f"{total.calls:,}"
