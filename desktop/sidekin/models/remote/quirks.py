"""What one server wants done differently, learnt from the requests that it refuses."""

import json
from dataclasses import dataclass, field
from typing import Any

from sidekin.core.messages import Echo, Message
from sidekin.home.settings import RemoteProfile
from sidekin.models.protocol import Request
from sidekin.models.remote.failures import ServerError

_UNWANTED = (
    r"unsupported|not supported|unknown|unrecogni[sz]ed|unexpected|not permitted|not allowed"
    r"|extra.forbidden|additional propert"
)
_LONGEST_REPLY = (
    r"at most (\d+) completion|max_tokens: \d+ > (\d+)|max_tokens is \[1, (\d+)\]"
    r"|max_(?:completion_)?tokens.{0,12} must be less than or equal to .?(\d+)"
)
_NO_TOOLS = (
    r"not support (tools|function|tool)|support tool use|tool calling.? is not supported"
    r"|tools param requires|enable-auto-tool-choice"
)
_NO_IMAGES = (
    r"not support (image|vision|multimodal)|support image input|not a multimodal model"
    r"|image(_url| input).{0,20}(only|not) supported|unknown variant .image_url"
    r"|content.? must be a string|required for image input"
)


@dataclass
class Quirks:
    """Kept for as long as the model is open, so each refusal is met once."""

    profile: RemoteProfile
    length_field: str = "max_tokens"
    longest_reply: int | None = None
    takes_stream_options: bool = True
    takes_tools: bool = True
    takes_images: bool = True
    needs_reasoning: bool = False
    """Whether every reply in the history must have `reasoning_content`, if only an empty one."""
    _length_field_is_learnt: bool = False
    _refused_echoes: set[int] = field(default_factory=set)

    def __post_init__(self) -> None:
        if self.profile.provider == "openai":
            self.length_field = "max_completion_tokens"

    def reply_tokens(self, request: Request) -> int:
        return min(request.max_reply_tokens, self.longest_reply or request.max_reply_tokens)

    def echo(self, data: dict[str, Any]) -> Echo | None:
        return Echo(self._author, data) if data else None

    def echoed(self, message: Message) -> dict[str, Any]:
        """What this very model wrote into a reply for its own later use."""
        echo = message.echo
        if not echo or echo.provider != self._author or _mark(echo) in self._refused_echoes:
            return {}
        return echo.data

    def learn(self, failure: ServerError, request: Request) -> None:
        """Change the one thing that the server complained of, if it named one."""
        if failure.kind != "refused" or failure.status in (401, 429) or failure.is_overflow:
            return
        longest_reply = failure.number(_LONGEST_REPLY)
        unwanted = failure.says(_UNWANTED)
        has_images = any(message.attachments for message in request.messages)

        if longest_reply and longest_reply < self.reply_tokens(request):
            self.longest_reply = longest_reply
        elif unwanted and failure.says(self.length_field) and not self._length_field_is_learnt:
            self.length_field = (
                "max_completion_tokens" if self.length_field == "max_tokens" else "max_tokens"
            )
            self._length_field_is_learnt = True
        elif self.takes_stream_options and failure.says("stream_options|include_usage"):
            self.takes_stream_options = False
        elif self.takes_tools and request.tools and failure.says(_NO_TOOLS):
            self.takes_tools = False
        elif self.takes_images and has_images and failure.says(_NO_IMAGES):
            self.takes_images = False
        elif failure.says("reasoning_content") and failure.says("missing|passed back"):
            self.needs_reasoning = True
        elif failure.says("signature|reasoning_content|reasoning_details|thinking.? block"):
            # A signature can be tied to the prompt it was made under. Newer ones are still sent.
            self._refused_echoes |= {_mark(each.echo) for each in request.messages if each.echo}

    @property
    def _author(self) -> str:
        # With the model's name, because one address can serve the models of many makers.
        return f"{self.profile.provider} {self.profile.base_url} {self.profile.model}"


def _mark(echo: Echo) -> int:
    return hash(json.dumps(echo.data, sort_keys=True))
