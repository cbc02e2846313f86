"""The Connected tools section of Settings: a card for each MCP server."""

from collections.abc import Awaitable, Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QFrame, QWidget

from sidekin.assistant import Assistant
from sidekin.connectors.mcp.status import ServerStatus
from sidekin.core.events import Event, ServersChanged
from sidekin.core.wording import shorten
from sidekin.ui.banner import Banner, ProgressBar
from sidekin.ui.session import Session
from sidekin.ui.settings.server_dialog import ServerDialog, verbatim
from sidekin.ui.widgets import (
    STRETCH,
    Button,
    ElidedLabel,
    clear,
    column,
    discard,
    frame,
    label,
    present,
    row,
    tooltip,
)

Work = Callable[[Assistant], Awaitable[None]]


class ServersSection(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._bridge = session.bridge
        self._cards: dict[str, _Card] = {}
        self._rows = column()
        self._banner = Banner()
        purpose = label(
            "Nothing is connected yet. Many apps and services offer an MCP server, which lets "
            "your assistant work with your notes, tickets or databases. It asks before it uses "
            "one of their tools.",
            "muted",
        )
        self._empty = frame(column(purpose, margins=(14, 12)), "info")
        add = Button("Add a server", self._add, icon_name="plus")
        self.setLayout(column(self._empty, self._rows, self._banner, row(add, STRETCH)))
        self._empty.hide()
        self._bridge.happened.connect(self._handle)

    def showEvent(self, event: QShowEvent) -> None:
        """Servers start only once somebody looks at them, or a chat needs them."""
        super().showEvent(event)
        self._connect()
        self._refresh()

    def _handle(self, event: Event) -> None:
        if isinstance(event, ServersChanged) and self.isVisible():
            self._refresh()

    def _refresh(self) -> None:
        self._bridge.call(self, lambda a: a.mcp.statuses(), self._show, self._banner.fail)

    def _show(self, statuses: list[ServerStatus]) -> None:
        """Cards are kept, so that the focus and an open list of tools outlast a change."""
        for name in set(self._cards) - {status.name for status in statuses}:
            discard(self._cards.pop(name))
        for status in statuses:
            if status.name not in self._cards:
                self._cards[status.name] = _Card(status.name, self._change)
                self._rows.addWidget(self._cards[status.name])
            self._cards[status.name].show_status(status)
        self._empty.setVisible(not statuses)

    def _add(self) -> None:
        dialog = ServerDialog(self._bridge, self)
        dialog.accepted.connect(self._connect)
        present(dialog)

    def _connect(self) -> None:
        self._change(lambda assistant: assistant.mcp.connect_all())

    def _change(self, work: Work) -> None:
        def failed(error: Exception) -> None:
            self._banner.fail(error)
            self._refresh()  # A switch must not stay where the failed click left it.

        self._banner.hide()
        self._bridge.call(self, work, failed=failed)


class _Card(QFrame):
    def __init__(self, name: str, change: Callable[[Work], None]) -> None:
        super().__init__()
        self.setProperty("kind", "card")
        self._name, self._change = name, change
        self._status = ServerStatus(name, "off", "")
        self._target = ElidedLabel(kind="small")
        self._badge = label("Ready", "badge", wrap=False)
        self._state = label(kind="small", wrap=False)
        self._switch = QCheckBox()
        self._switch.setAccessibleName(f"Use {name}")
        self._switch.clicked.connect(self._turn)
        self._progress = ProgressBar()
        self._progress.show_fraction(None)
        self._reason = column()
        self._failure = frame(column(self._reason, margins=(14, 12)), "failure")
        self._question = Banner()
        self._fold = Button("", self._show_tools, "quiet")
        self._fold.setCheckable(True)
        self._folding = frame(row(24, self._fold, STRETCH, spacing=0))
        self._tools = column(margins=(36, 4))
        self._tool_list = frame(self._tools)
        title = column(ElidedLabel(name, "strong"), self._target, spacing=2)
        remove = Button(f"Remove {name}", self._ask_to_remove, "icon", "trash")
        top = row(self._switch, title, self._badge, self._state, remove)
        parts = (self._progress, self._failure, self._question, self._folding, self._tool_list)
        self.setLayout(column(top, *parts, spacing=6, margins=(14, 10)))
        top.setAlignment(self._badge, Qt.AlignmentFlag.AlignVCenter)

    def show_status(self, status: ServerStatus) -> None:
        self._switch.setChecked(status.state != "off")
        if status == self._status:
            return
        self._status = status
        self._target.setText(status.target)
        self._target.setToolTip(tooltip(status.target))
        self._badge.setVisible(status.state == "ready")
        self._state.setText(
            {
                "starting": "Starting… (slow the first time)",
                "ready": "" if status.tools else "No tools",
                "failed": "Not working",
            }.get(status.state, status.state.capitalize())
        )
        self._state.setVisible(bool(self._state.text()))
        self._progress.setVisible(status.state == "starting")
        self._show_reason()
        self._show_tools()

    def _show_reason(self) -> None:
        clear(self._reason)
        self._failure.setVisible(bool(self._status.reason))
        if self._status.reason:
            name = self._name
            ours, _, its = self._status.reason.partition("\n")
            retry = Button("Retry", partial(self._change, lambda a: a.mcp.retry(name)))
            retry.setAccessibleName(f"Retry {name}")
            self._reason.addWidget(label(ours))
            if its:
                self._reason.addWidget(verbatim(its))
            self._reason.addWidget(frame(row(retry, STRETCH)))

    def _show_tools(self) -> None:
        tools, is_open = self._status.tools, self._fold.isChecked()
        self._folding.setVisible(bool(tools))
        self._fold.show_text("1 tool" if len(tools) == 1 else f"{len(tools)} tools")
        self._fold.setAccessibleName(f"Tools of {self._name}")
        self._fold.show_icon("caret-down" if is_open else "caret-right")
        self._tool_list.setVisible(is_open and bool(tools))
        clear(self._tools)
        for tool in tools if is_open else ():
            name = f"{tool.name} · asks every time" if tool.destructive else tool.name
            description = label(shorten(tool.description, 200), "small")
            description.setMinimumWidth(1)  # One long word must not widen the page.
            self._tools.addWidget(frame(column(ElidedLabel(name, "field"), description, spacing=0)))

    def _turn(self, on: bool) -> None:
        name = self._name

        async def turn(assistant: Assistant) -> None:
            await assistant.mcp.set_enabled(name, on)
            await assistant.mcp.connect_all()

        self._change(turn)

    def _ask_to_remove(self) -> None:
        name = self._name
        remove = partial(self._change, lambda assistant: assistant.mcp.remove(name))
        self._question.tell(
            f"Remove {name}? Its keys are deleted, and what you allowed it is forgotten.",
            actions={"Remove": remove, "Keep": self._question.hide},
        )
