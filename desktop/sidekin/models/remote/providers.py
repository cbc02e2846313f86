"""The services that Sidekin can talk to, and the tidying of addresses and keys."""

import ipaddress
import re
from dataclasses import dataclass
from typing import Literal
from urllib.parse import urlsplit

from sidekin.core.errors import Remedy, SidekinError

MAXIMUM_ADDRESS_LENGTH = 2000
MAXIMUM_KEY_LENGTH = 8000
# What a paste brings along: quotation marks, brackets and invisible spaces.
_WRAPPING = " \t\r\n\u00a0\u200b\ufeff\"'`“”‘’<>"
_ENDPOINT = re.compile(r"/(chat/completions|completions|responses|messages|models)$")
_OLLAMA_ENDPOINT = re.compile(r"/api/(chat|generate|tags)$")


@dataclass(frozen=True)
class Provider:
    id: str
    label: str
    base_url: str
    """Empty if the user has to give one."""
    needs_key: bool = True
    key_page: str = ""
    """Where to get a key."""
    dialect: Literal["openai", "anthropic"] = "openai"
    context_tokens: int = 32_768
    """Assumed when the server does not say."""
    lists_sizes: bool = True
    """Whether it is worth asking the server for a model's size."""
    sees_images: bool = True
    """Assumed when the server does not say."""
    call_id_pattern: str = r"\S{1,40}"
    """The tool call ids that it accepts."""


_PROVIDERS = (
    Provider(
        "openai",
        "OpenAI",
        "https://api.openai.com/v1",
        key_page="https://platform.openai.com/api-keys",
        context_tokens=128_000,
        lists_sizes=False,
    ),
    Provider(
        "anthropic",
        "Anthropic",
        "https://api.anthropic.com/v1",
        key_page="https://platform.claude.com/settings/keys",
        dialect="anthropic",
        context_tokens=200_000,
        call_id_pattern=r"[A-Za-z0-9_-]{1,64}",
    ),
    Provider(
        "gemini",
        "Google Gemini",
        "https://generativelanguage.googleapis.com/v1beta/openai",
        key_page="https://aistudio.google.com/apikey",
        context_tokens=1_000_000,
        lists_sizes=False,
    ),
    Provider(
        "openrouter",
        "OpenRouter",
        "https://openrouter.ai/api/v1",
        key_page="https://openrouter.ai/settings/keys",
    ),
    Provider(
        "deepseek",
        "DeepSeek",
        "https://api.deepseek.com/v1",
        key_page="https://platform.deepseek.com/api_keys",
        context_tokens=128_000,
        sees_images=False,
    ),
    Provider(
        "groq",
        "Groq",
        "https://api.groq.com/openai/v1",
        key_page="https://console.groq.com/keys",
    ),
    Provider(
        "mistral",
        "Mistral",
        "https://api.mistral.ai/v1",
        key_page="https://console.mistral.ai/api-keys",
        call_id_pattern=r"[A-Za-z0-9]{9}",
    ),
    Provider("ollama", "Ollama", "http://127.0.0.1:11434/v1", False, context_tokens=4096),
    Provider("lm-studio", "LM Studio", "http://127.0.0.1:1234/v1", False, context_tokens=4096),
    Provider("openai-compatible", "Other (OpenAI-compatible)", "", False, context_tokens=8192),
)
PROVIDERS: dict[str, Provider] = {provider.id: provider for provider in _PROVIDERS}


def find_provider(provider_id: str) -> Provider:
    if provider_id not in PROVIDERS:
        raise SidekinError(
            f"There is no provider called “{provider_id}”. Choose one of: {', '.join(PROVIDERS)}.",
            Remedy.CHOOSE_MODEL,
        )
    return PROVIDERS[provider_id]


def clean_base_url(text: str) -> str:
    """An address as it was typed or pasted, in the form that requests are built on."""
    # No error here repeats the text, because it may be a key pasted into the wrong box.
    not_an_address = SidekinError(
        "That is not a server address. It should look like http://localhost:8080/v1."
    )
    text = text.strip(_WRAPPING)
    if len(text) > MAXIMUM_ADDRESS_LENGTH or not text.isprintable() or re.search(r"[\s\\]", text):
        raise not_an_address
    try:
        parts = urlsplit(text if "://" in text else f"//{text}")
    except ValueError:
        raise not_an_address from None
    if "@" in text.partition("://")[2 if parts.scheme else 0].partition("/")[0] or parts.query:
        raise SidekinError(
            "The address is saved as plain text, so it cannot hold a password, a key or a part "
            "after “?”. Leave that out, and enter any key separately."
        )
    try:
        host, port = parts.hostname or "", parts.port
        host.encode("idna")
    except ValueError:
        raise not_an_address from None
    if parts.scheme not in ("", "http", "https") or port == 0 or parts.netloc.endswith(":"):
        raise not_an_address
    if not re.fullmatch(r"[\w.:-]+", host) or host.isdigit():
        raise not_an_address

    # Servers print the address that they listen on, which is not one that can be called.
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    scheme = parts.scheme or ("http" if _is_nearby(host) and port != 443 else "https")
    place = (f"[{host}]" if ":" in host else host) + (f":{port}" if port else "")
    path = _OLLAMA_ENDPOINT.sub("/v1", parts.path.rstrip("/") or "/v1")
    return f"{scheme}://{place}{_ENDPOINT.sub('', path)}"


def _is_nearby(host: str) -> bool:
    """Servers on this computer or the home network seldom have a certificate."""
    try:
        return not ipaddress.ip_address(host).is_global
    except ValueError:
        return "." not in host or host.endswith((".local", ".lan", ".internal", ".home.arpa"))


def clean_key(text: str) -> str:
    """A key without what was pasted around it. Empty if there is none."""
    key = text.strip(_WRAPPING).removeprefix("Bearer ").strip(_WRAPPING)
    if len(key) > MAXIMUM_KEY_LENGTH:
        raise SidekinError(
            f"That is too long for a key (over {MAXIMUM_KEY_LENGTH:,} characters). Copy it again.",
            Remedy.ENTER_KEY,
        )
    if not re.fullmatch(r"[!-~]*", key):
        raise SidekinError(
            "The key has a space, a line break or another character that keys never have. "
            "Copy it again.",
            Remedy.ENTER_KEY,
        )
    return key
