"""A request in the chat completions format."""

from sidekin.core.messages import Message
from sidekin.models.protocol import Request
from sidekin.models.remote.dialect import EncodeImage, Json
from sidekin.models.remote.quirks import Quirks

# Gemini refuses a call without a signature, and takes this for calls that it did not make.
_UNSIGNED = {"google": {"thought_signature": "skip_thought_signature_validator"}}


def write_request(request: Request, quirks: Quirks, encode_image: EncodeImage) -> Json:
    body: Json = {
        "model": quirks.profile.model,
        "messages": _messages(request, quirks, encode_image),
        quirks.length_field: request.max_reply_tokens,
        "stream": True,
    }
    if quirks.takes_stream_options:
        body["stream_options"] = {"include_usage": True}
    if request.tools:
        body["tools"] = [
            {
                "type": "function",
                "function": {
                    "name": tool.name,
                    "description": tool.description,
                    "parameters": tool.parameters,
                },
            }
            for tool in request.tools
        ]
    return body


def _messages(request: Request, quirks: Quirks, encode_image: EncodeImage) -> list[Json]:
    written: list[Json] = [{"role": "system", "content": request.system}] if request.system else []
    for message in _with_users_joined(request.messages):
        if message.role == "assistant":
            written.append(_reply(message, quirks))
        elif message.role == "tool":
            written.append(
                {"role": "tool", "tool_call_id": message.answers_call, "content": message.text}
            )
        else:
            if quirks.profile.provider == "mistral" and written and written[-1]["role"] == "tool":
                # Mistral refuses a user's message straight after a result, as Stop can leave it.
                written.append({"role": "assistant", "content": "(Stopped.)"})
            written.append({"role": "user", "content": _user_content(message, encode_image)})
    return written


def _with_users_joined(messages: tuple[Message, ...]) -> list[Message]:
    """Some chat templates insist on taking turns, and a failed reply leaves two in a row."""
    joined: list[Message] = []
    for message in messages:
        if joined and joined[-1].role == message.role == "user":
            earlier = joined.pop()
            attachments = earlier.attachments + message.attachments
            message = Message("user", f"{earlier.text}\n\n{message.text}", attachments=attachments)
        joined.append(message)
    return joined


def _user_content(message: Message, encode_image: EncodeImage) -> str | list[Json]:
    if not message.attachments:
        return message.text
    parts: list[Json] = [{"type": "text", "text": message.text}] if message.text.strip() else []
    for image in message.attachments:
        url = f"data:{image.media_type};base64,{encode_image(image)}"
        parts.append({"type": "image_url", "image_url": {"url": url}})
    return parts


def _reply(message: Message, quirks: Quirks) -> Json:
    echoed = quirks.echoed(message)
    reply: Json = {"role": "assistant", "content": message.text, **echoed.get("message", {})}
    if quirks.needs_reasoning:
        reply.setdefault("reasoning_content", "")
    calls: list[Json] = [
        {
            "id": call.id,
            "type": "function",
            "function": {"name": call.name, "arguments": call.arguments},
        }
        for call in message.tool_calls
    ]
    for call, extra_content in zip(calls, echoed.get("calls", []), strict=False):
        if extra_content:
            call["extra_content"] = extra_content
    if calls:
        if quirks.profile.provider == "gemini":
            calls[0].setdefault("extra_content", _UNSIGNED)
        reply["tool_calls"] = calls
    return reply
