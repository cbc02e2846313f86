"""The rows of a conversation. A live reply and a stored one use the same widget."""

import html

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from sidekin.core.actions import describe_arguments
from sidekin.core.messages import Message, ToolCall
from sidekin.core.wording import one_line
from sidekin.ui.chat.text import CopyButton, LongText, MarkdownView, TextView
from sidekin.ui.labels import Paragraph
from sidekin.ui.widgets import (
    STRETCH,
    Action,
    Button,
    ElidedLabel,
    caption,
    column,
    frame,
    label,
    row,
)

SHOWN_CHARACTERS = 900
SHOWN_LINES = 14
MOST_TOOL_LINES = 20
# What the model needs in order to correct itself stays in the fold.
_PLAINER = {
    "There is no tool named": "It tried a tool that it does not have here.",
    "Wrong arguments": "It asked for this in the wrong way.",
    "The arguments must": "It asked for this in the wrong way.",
    "Call task_plan first": "It has to make a plan first.",
}
_TOOL_NAMES = {
    "memory_search": "Search memory",
    "remind": "Set a reminder",
    "find_tools": "Look for a tool",
    "fetch": "Read a page",
    "web_search": "Search the web",
    "query_table": "Look through a table",
    "add_todo": "Add a to-do",
    "save_todo": "Save a to-do",
    "task_start": "Start a task",
    "recurring_add": "Add a job",
    "recurring_list": "List the jobs",
    "recurring_update": "Change a job",
    "recurring_remove": "Delete a job",
}
_WORDS_ONLY = "No action taken"
_ENDINGS = {"stopped": "Stopped", "interrupted": "Interrupted", "failed": "Cut off"}


class Fold(QWidget):
    """One quiet line that opens on click."""

    def __init__(self, title: str, text: str = "") -> None:
        super().__init__()
        self.text = text
        self.button = Button(title, self._toggle, "quiet", "caret-right")
        self.button.setMinimumWidth(1)
        self._body: QWidget | None = None
        self._layout = column(row(self.button, STRETCH), spacing=4)
        self.setLayout(self._layout)

    def resizeEvent(self, event: QResizeEvent) -> None:
        title, metrics = self.button.accessibleName(), self.button.fontMetrics()
        shown = metrics.elidedText(title, Qt.TextElideMode.ElideRight, self.width() - 48)
        self.button.setText(caption(shown))

    def append(self, text: str) -> None:
        self.text += text
        if isinstance(self._body, LongText):
            self._body.append_text(text)

    def _make_body(self) -> QWidget:
        body = LongText(self.button.accessibleName())
        body.setFixedHeight(200)
        body.show_text(self.text)
        return body

    def _toggle(self) -> None:
        opening = not self._body or self._body.isHidden()
        if not self._body:
            self._body = self._make_body()
            self._layout.addWidget(self._body)
        self._body.setVisible(opening)
        self.button.show_icon("caret-down" if opening else "caret-right")


class ToolRow(Fold):
    def __init__(self, call: ToolCall) -> None:
        tool, arguments = call.name, call.parsed() or {}
        if tool == "use_tool" and isinstance(arguments.get("name"), str):
            tool, inner = arguments["name"][:100], arguments.get("arguments")
            arguments = inner if isinstance(inner, dict) else {}
        name = _TOOL_NAMES.get(tool) or tool.replace("__", ": ").replace("_", " ").capitalize()
        values = (
            each[0] if isinstance(each, list) and len(each) == 1 else each
            for each in arguments.values()
        )
        subject = next((each for each in values if isinstance(each, str)), "")
        if subject == arguments.get("destination"):
            subject = f"to {subject}"
        elif tool == "remind":
            subject = ", ".join(str(arguments[key]) for key in ("text", "when") if key in arguments)
        title = " · ".join(filter(None, map(one_line, [name, subject[:200]])))
        super().__init__(title, f"{describe_arguments(arguments)}\n")

    def show_result(self, result: Message) -> None:
        self.append(f"\n{result.text}")
        if result.state == "failed":
            said = result.text.split("\n")[0][:300]
            plain = next((each for start, each in _PLAINER.items() if said.startswith(start)), said)
            self._layout.insertLayout(1, row(30, Paragraph(plain, "error")))


class UserRow(QWidget):
    def __init__(self, message: Message, edit: Action | None) -> None:
        super().__init__()
        opening = "\n".join(message.text[:SHOWN_CHARACTERS].split("\n")[:SHOWN_LINES])
        shown = opening if opening == message.text else f"{opening}…"
        content = column(spacing=4)
        content.setContentsMargins(14, 11, 14, 7)  # A line's spacing is all below it.
        lines = [f"Attached: {each.name}" for each in message.attachments]
        for line in lines:
            content.addWidget(ElidedLabel(line, "small"))
        if shown:
            text = TextView()
            text.setAccessibleName("You said")
            text.show_html(lambda: f'<p style="white-space: pre-wrap">{html.escape(shown)}</p>')
            content.addWidget(text)
        if shown != message.text:
            content.addWidget(Fold("The whole message", message.text))
        bubble = frame(content, "bubble")
        widths = map(
            self.fontMetrics().horizontalAdvance, [*lines, *shown.expandtabs().split("\n")]
        )
        bubble.setMaximumWidth(max(widths) + 34 if shown == message.text else 2000)
        pencil = Button("Edit and resend", edit, "icon", "pencil-simple")
        layout = row(STRETCH, 16, pencil, bubble, spacing=4)
        layout.setStretchFactor(bubble, 1000)
        layout.setAlignment(pencil, Qt.AlignmentFlag.AlignBottom)
        self.setLayout(layout)
        pencil.setVisible(edit is not None)


class ReplyRow(QWidget):
    def __init__(self, regenerate: Action) -> None:
        super().__init__()
        self.setAccessibleName("Reply")
        self.body = MarkdownView()
        self.tools: dict[str, ToolRow] = {}
        self._has_calls = self._is_words_only = False
        self._was_last: bool | None = None
        self._reasoning = Fold("Thinking")
        self._regenerate = Button("Regenerate", regenerate, "icon", "arrow-clockwise")
        self._note = label(kind="small", wrap=False)
        self._note.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        copy = CopyButton("Copy reply", lambda: self.body.text)
        footer = row(copy, self._regenerate, 4, self._note, spacing=0)
        footer.setStretchFactor(self._note, 1)
        self._footer = frame(footer)
        self._layout = column(self._reasoning, self.body, self._footer, spacing=4)
        self.setLayout(self._layout)
        for part in (self._reasoning, self._footer, self._regenerate):
            part.hide()

    def add_reasoning(self, text: str) -> None:
        self._reasoning.append(text)
        self._reasoning.show()

    def finish(self, message: Message) -> None:
        if message.reasoning and not self._reasoning.text:
            self.add_reasoning(message.reasoning)
        self.body.set_text(message.text)
        self._has_calls = bool(message.tool_calls)
        self.body.setVisible(bool(message.text))
        for call in message.tool_calls[:MOST_TOOL_LINES]:
            self.tools[call.id] = ToolRow(call)
            self._layout.insertWidget(self._layout.count() - 1, self.tools[call.id])
        if (more := len(message.tool_calls) - MOST_TOOL_LINES) > 0:
            self._layout.addWidget(label(f"and {more} more steps", "small"))
        ending = _ENDINGS.get(message.state, "")
        self._note.setText(" · ".join(filter(None, [ending, message.profile])))
        if usage := message.usage:
            about = "About " if usage.estimated else ""
            self._note.setToolTip(
                f"{about}{usage.input_tokens:,} tokens read ({usage.cached_tokens:,} from the "
                f"cache), {usage.output_tokens:,} written"
            )
        self._footer.setVisible(bool(ending or message.text) and not message.tool_calls)

    def mark_as_words_only(self) -> None:
        """Whatever it may claim, no tool ran."""
        if not self._is_words_only:
            self._is_words_only = True
            self._note.setText(f"{self._note.text()} · {_WORDS_ONLY}")

    def set_last(self, is_last: bool) -> None:
        if not is_last and self._was_last is False:  # Each row is told, of each new message.
            return
        self._was_last = is_last
        self._regenerate.setVisible(is_last)
        if self._has_calls:  # One that was left unanswered is where the turn broke off.
            self._footer.setVisible(is_last and bool(self.tools))
