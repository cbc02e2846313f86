"""A request in Anthropic's messages format, marked for prompt caching."""

from sidekin.core.messages import Message
from sidekin.models.protocol import Request, json_object
from sidekin.models.remote.dialect import EncodeImage, Json
from sidekin.models.remote.quirks import Quirks


def write_request(request: Request, quirks: Quirks, encode_image: EncodeImage) -> Json:
    turns: list[Json] = []
    for message in request.messages:
        role = "assistant" if message.role == "assistant" else "user"
        if not turns or turns[-1]["role"] != role:
            turns.append({"role": role, "content": []})
        turns[-1]["content"] += _blocks(message, quirks, encode_image)
    tools: list[Json] = [
        {"name": tool.name, "description": tool.description, "input_schema": tool.parameters}
        for tool in request.tools
    ]
    system = _text(request.system)

    # The cache is read in this order. Each mark saves all that comes before it, so an edit to
    # the system prompt still leaves the tools cached, and a new chat the system prompt too.
    for blocks in (tools, system, turns[-1]["content"]):
        if blocks:
            blocks[-1] = {**blocks[-1], "cache_control": {"type": "ephemeral"}}

    body = {
        "model": quirks.profile.model,
        "tools": tools,
        "system": system,
        "messages": turns,
        "max_tokens": request.max_reply_tokens,
        "stream": True,
    }
    return {name: value for name, value in body.items() if value}


def _blocks(message: Message, quirks: Quirks, encode_image: EncodeImage) -> list[Json]:
    if message.role == "tool":
        result = {"type": "tool_result", "tool_use_id": message.answers_call}
        return [{**result, "content": message.text} if message.text.strip() else result]
    blocks: list[Json] = []
    for image in message.attachments:
        source = {"type": "base64", "media_type": image.media_type, "data": encode_image(image)}
        blocks.append({"type": "image", "source": source})
    blocks += _text(message.text)
    for call in message.tool_calls:
        arguments = json_object(call.arguments)
        blocks.append({"type": "tool_use", "id": call.id, "name": call.name, "input": arguments})
    blocks = blocks or _text("(empty)")
    for position, thought in quirks.echoed(message).get("thinking", []):
        blocks.insert(position, thought)
    return blocks


def _text(text: str) -> list[Json]:
    """Anthropic refuses a blank block."""
    return [{"type": "text", "text": text}] if text.strip() else []
