"""Carries out slash commands in a chat view."""

from pathlib import Path
from typing import TYPE_CHECKING

from sidekin.core.errors import Remedy, SidekinError
from sidekin.ui.chat.commands import COMMANDS
from sidekin.ui.chat.dialogs import ask_export_path

if TYPE_CHECKING:
    from sidekin.ui.chat.view import ChatView


def run_command(view: "ChatView", name: str, argument: str) -> None:
    conversation_id = view.conversation_id
    if name not in COMMANDS:
        view.fail(SidekinError(f"There is no command /{name}. Type / to see them all."))
        return
    view.banner.hide()
    view.composer.fill("", view.composer.attachments)
    match name:
        case "new" | "private":
            view.new_chat(private=name == "private")
        case "model":
            profiles = view.session.settings.profiles
            named = [each for each in profiles if argument.casefold() in each.name.casefold()]
            if argument and len(named) == 1:
                view.switch_model(named[0].name)
            else:
                view.model_button.showMenu()
        case "stop":
            view.stop()
        case "prompt":
            view.inspect()
        case "help":
            view.composer.fill("/", view.composer.attachments)
        case "tasks" | "memory" | "settings" | "setup" | "reset":
            view.session.wanted.emit(name)
        case _ if not view.conversation:
            view.fail(SidekinError("Nothing has been said in this chat yet."))
        case "retry":
            view.apply_remedy(Remedy.RETRY)
        case "compact":
            view.call(lambda assistant: assistant.chat.compact(conversation_id))
        case "rename" if not argument:
            view.composer.fill(f"/rename {view.title}", view.composer.attachments)
        case "rename":
            view.call(lambda assistant: assistant.conversations.rename(conversation_id, argument))
        case "export":
            export_chat(view, conversation_id)


def export_chat(view: "ChatView", conversation_id: str) -> None:
    def save(path: Path) -> None:
        view.call(
            lambda assistant: assistant.conversations.export(conversation_id, path),
            lambda _: view.banner.tell(f"Saved as {path}", "success", {"Done": view.banner.hide}),
        )

    chat = view.session.conversations.get(conversation_id)
    ask_export_path(view, chat.title if chat else view.title, save)
