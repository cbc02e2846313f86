"""Which kind of row shows a message."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from sidekin.core.cards import Approval, Receipt, Task
from sidekin.core.messages import Message
from sidekin.ui.banner import Banner
from sidekin.ui.cards.approval import ApprovalCard
from sidekin.ui.cards.receipt import ReceiptCard
from sidekin.ui.cards.task import TaskCard, report_row
from sidekin.ui.chat.recalled import RecalledRow
from sidekin.ui.chat.rows import Fold, ReplyRow, UserRow
from sidekin.ui.session import Session
from sidekin.ui.widgets import (
    Action,
    column,
    frame,
    label,
)


def make_row(
    session: Session, message: Message, *, edit: Action, retry: Action, of_task: bool
) -> QWidget | None:
    match message.card:
        case Approval() as approval:
            return ApprovalCard(session, approval)
        case Receipt() as receipt if message.role == "notice":
            return ReceiptCard(session, receipt)
        case Task() as task if message.role == "relayed":
            return report_row(session, message, task)
        case Task() as task:
            return TaskCard(session, task)
    match message.role:
        case "user":
            return UserRow(message, None if of_task else edit)
        case "relayed":
            return Fold("What it was told", message.text) if of_task else None
        case "assistant":
            reply = ReplyRow(retry)
            reply.finish(message)
            return reply
        case "notice" if message.state == "failed":
            banner = Banner()
            holder = frame(column(banner))  # With no parent, it would open as a window.
            banner.tell(message.text, "failure")
            return holder
        case "notice" if message.recalled:
            return RecalledRow(session, message.recalled)
        case "notice" if message.text:  # Forgetting may have left nothing of one.
            note = label(message.text, "small")
            note.setAlignment(Qt.AlignmentFlag.AlignCenter)
            return note
        case "notice" | "tool":
            return None
