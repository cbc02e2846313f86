"""The parts of the Bot API's objects that are used. Other fields are dropped."""

from typing import Any

from pydantic import BaseModel, Field, ValidationError

from sidekin.core.wording import shorten, visible


class Parameters(BaseModel):
    retry_after: float = 0


class Answer(BaseModel):
    ok: bool
    result: Any = None
    description: str = ""
    parameters: Parameters = Parameters()


class User(BaseModel):
    id: int
    first_name: str = ""
    last_name: str = ""
    username: str = ""

    @property
    def name(self) -> str:
        """They chose it themselves, so it may try to pass for more than a name."""
        name = visible(shorten(f"{self.first_name} {self.last_name}"))
        return f"{name} (@{visible(self.username)})" if self.username else name


class Chat(BaseModel):
    id: int
    type: str
    title: str = ""


class Origin(BaseModel):
    """Who first wrote a forwarded message. Its type decides which of these it has."""

    sender_user: User | None = None
    sender_user_name: str = ""
    sender_chat: Chat | None = None
    chat: Chat | None = None

    @property
    def name(self) -> str:
        chat = self.sender_chat or self.chat
        name = shorten(chat.title if chat else self.sender_user_name)
        return self.sender_user.name if self.sender_user else name or "someone"


class File(BaseModel):
    file_id: str
    file_name: str = "photo.jpg"
    file_size: int = 0


class Incoming(BaseModel):
    """A message."""

    message_id: int
    date: int = 0
    chat: Chat
    sender: User | None = Field(None, alias="from")
    text: str = ""
    entities: list[dict[str, Any]] = []
    caption: str = ""
    document: File | None = None
    photo: list[File] = []
    """Its sizes, the smallest first."""
    media_group_id: str = ""
    forward_origin: Origin | None = None
    via_bot: User | None = None
    reply_to_message: "Incoming | None" = None

    @property
    def words(self) -> str:
        return self.text or self.caption

    @property
    def file(self) -> File | None:
        return self.photo[-1] if self.photo else self.document

    @property
    def written_by(self) -> str:
        """Empty if the sender wrote it."""
        if self.forward_origin:
            return self.forward_origin.name
        return self.via_bot.name if self.via_bot else ""

    @property
    def typed(self) -> str:
        """The sender's own words, if it has nothing else."""
        return "" if self.written_by else self.text.strip()


class Press(BaseModel):
    """A callback query."""

    id: str
    sender: User = Field(alias="from")
    message: Incoming | None = None
    data: str = ""


class Update(BaseModel):
    message: Incoming | None = None
    callback_query: Press | None = None


def read_answer(content: bytes) -> Answer | None:
    try:
        return Answer.model_validate_json(content)
    except ValidationError:
        return None
