"""Which models a server has, and how much each can read."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from sidekin.models.remote.connection import Connection
from sidekin.models.remote.dialect import Json
from sidekin.models.remote.failures import ServerError, reading_json
from sidekin.models.remote.providers import PROVIDERS

_SIZE_FIELDS = (
    "max_input_tokens",  # Anthropic
    "context_length",  # OpenRouter
    "context_window",  # Groq
    "max_context_length",  # Mistral
    "max_model_len",  # vLLM
)
# For servers that say nothing but the name.
_NOT_FOR_CHAT = re.compile(
    r"embed|rerank|moderation|whisper|transcribe|realtime|dall-e|imagen|gpt-image|prompt-guard"
    r"|\b(tts|sora|veo|aqa|bge|minilm)\b|^(davinci|babbage)-|gpt-.*audio|turbo-instruct",
    re.IGNORECASE,
)
# Programs with endpoints of their own are known by the owner that they give their models.
_PROGRAMS = {"library": "ollama", "organization_owner": "lm-studio", "llamacpp": "llama.cpp"}


@dataclass(frozen=True)
class ListedModel:
    id: str
    context_tokens: int | None = None
    sees_images: bool | None = None
    """None if the server does not say."""
    is_guess: bool = False
    """The size is what the server would usually give, and it can only say once it has loaded."""


async def fetch_models(connection: Connection) -> list[ListedModel]:
    with reading_json():
        entries = await _entries(connection)
        models = {entry["id"]: _listed(entry) for entry in entries if _chats(entry)}
        return sorted(models.values(), key=lambda model: model.id.lower())


async def fetch_details(connection: Connection) -> ListedModel:
    """The profile's model, with the size that is being served and not the most it could have."""
    name = connection.profile.model
    with reading_json():
        entries = await _entries(connection)
        named = [entry for entry in entries if name in _names(entry)]
        # A server with one model answers to any name.
        entry: Json = named[0] if named else entries[0] if len(entries) == 1 else {"id": name}
        listed = _listed(entry)
        root = connection.profile.base_url.rstrip("/").removesuffix("/v1")
        program = connection.provider.id
        if program == "openai-compatible":
            program = _PROGRAMS.get(entry.get("owned_by", ""), "")
        if program == "ollama":
            return await _ask_ollama(connection, root, name)
        if program == "lm-studio":
            return await _ask_lm_studio(connection, root, name)
        if program == "llama.cpp" and not listed.context_tokens:
            properties = await connection.fetch(f"{root}/props")
            size = _size(_inside(properties, "default_generation_settings", "n_ctx"))
            return ListedModel(name, size, _inside(properties, "modalities", "vision"))
        return listed


async def _entries(connection: Connection) -> list[Json]:
    # Anthropic sends twenty at a time unless asked for more.
    path = "/models?limit=1000" if connection.provider.dialect == "anthropic" else "/models"
    listing = await connection.fetch(path)
    entries: list[Json] = listing if isinstance(listing, list) else listing["data"] or []
    if connection.provider.id == "gemini":
        return [{**entry, "id": entry["id"].removeprefix("models/")} for entry in entries]
    return entries


def _names(entry: Json) -> list[str]:
    return [entry["id"], entry["id"].removesuffix(":latest"), *(entry.get("aliases") or [])]


def _chats(entry: Json) -> bool:
    if entry.get("active") is False or entry.get("lifecycle") == "retired":
        return False
    if (chats := _inside(entry, "capabilities", "completion_chat")) is not None:
        return bool(chats)
    if outputs := _inside(entry, "architecture", "output_modalities"):
        return "text" in outputs
    return not _NOT_FOR_CHAT.search(entry["id"])


def _listed(entry: Json) -> ListedModel:
    sizes = [*map(entry.get, _SIZE_FIELDS), _inside(entry, "meta", "n_ctx")]
    inputs = _inside(entry, "architecture", "input_modalities")
    sight = (
        "image" in inputs if inputs else None,
        _inside(entry, "capabilities", "vision"),
        _inside(entry, "capabilities", "image_input", "supported"),
    )
    return ListedModel(
        entry["id"],
        next(filter(None, map(_size, sizes)), None),
        next((sees for sees in sight if isinstance(sees, bool)), None),
    )


async def _ask_ollama(connection: Connection, root: str, name: str) -> ListedModel:
    """Ollama serves far less than a model's maximum, and silently cuts what does not fit."""
    shown = await connection.fetch(f"{root}/api/show", {"model": name})
    abilities = shown.get("capabilities")
    model = ListedModel(name, None, "vision" in abilities if abilities else None)
    with suppress(ServerError):
        for running in (await connection.fetch(f"{root}/api/ps"))["models"] or []:
            if name in _names({"id": running["name"]}) and _size(running.get("context_length")):
                return replace(model, context_tokens=running["context_length"])

    facts = shown.get("model_info") or {}
    maximum = _size(facts.get(f"{facts.get('general.architecture')}.context_length"))
    if shown.get("remote_host"):  # Its cloud models get their whole window.
        return replace(model, context_tokens=maximum)
    if chosen := re.search(r"^num_ctx\s+(\d+)", shown.get("parameters") or "", re.MULTILINE):
        return replace(model, context_tokens=min(int(chosen[1]), maximum or int(chosen[1])))
    return _not_loaded(model, maximum, "ollama")


async def _ask_lm_studio(connection: Connection, root: str, name: str) -> ListedModel:
    for entry in (await connection.fetch(f"{root}/api/v0/models"))["data"]:
        if entry["id"] == name:
            size = _size(entry.get("loaded_context_length"))
            model = ListedModel(name, size, entry.get("type") == "vlm")
            maximum = _size(entry.get("max_context_length"))
            return model if size else _not_loaded(model, maximum, "lm-studio")
    return ListedModel(name)


def _not_loaded(model: ListedModel, maximum: int | None, provider_id: str) -> ListedModel:
    usual = PROVIDERS[provider_id].context_tokens
    return replace(model, context_tokens=min(usual, maximum or usual), is_guess=True)


def _size(value: object) -> int | None:
    return value if isinstance(value, int) and value > 1 else None


def _inside(value: Any, *names: str) -> Any:
    for name in names:
        value = value.get(name) if isinstance(value, dict) else None
    return value
