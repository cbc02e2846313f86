"""Editing an earlier message. The banner is visible for exactly as long as that lasts."""

from sidekin.core.messages import Attachment, Message
from sidekin.ui.banner import Banner
from sidekin.ui.chat.composer import Composer


class Editing(Banner):
    def __init__(self, composer: Composer) -> None:
        super().__init__()
        self.message_id = 0
        self._composer = composer
        self._set_aside: tuple[str, tuple[Attachment, ...]] = ("", ())

    def begin(self, message: Message) -> None:
        if not self.message_id:
            self._set_aside = (self._composer.text, self._composer.attachments)
        self.message_id = message.id
        text = "You are editing a message. Sending replaces it and everything after it."
        self.tell(text, actions={"Cancel editing": self.end})
        self._composer.fill(message.text, message.attachments)
        self._composer.setFocus()

    def end(self) -> None:
        """Gives back whatever was being typed before."""
        if self.message_id:
            self.message_id = 0
            self.hide()
            self._composer.fill(*self._set_aside)
            self._composer.setFocus()
