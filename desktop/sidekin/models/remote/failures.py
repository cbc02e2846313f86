"""What went wrong with a server: whether trying again can help, and how to say it."""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Literal

from sidekin.core.errors import Remedy, SidekinError
from sidekin.home.settings import RemoteProfile
from sidekin.models.protocol import ContextOverflowError
from sidekin.models.remote.providers import find_provider

LONGEST_PAUSE_SECONDS = 30.0
LONGEST_QUOTE = 300

Kind = Literal["refused", "unreachable", "insecure", "dropped", "silent", "unreadable", "filtered"]

# Narrow on purpose: an error that merely speaks of tokens or of a maximum is not an overflow.
_OVERFLOW = (
    r"context_length_exceeded|exceed_context_size|maximum (context|prompt) length"
    r"|(prompt|input) is too long|exceeds? (the )?(available |model's )?context"
    r"|input token count.{0,40} exceeds|greater than the context length"
    r"|context length of only|context size has been exceeded"
)
_NAMED_SIZE = (
    r"maximum (?:context|prompt) length (?:is|of) ([\d,]+)|([\d,]+) maximum"
    r"|context limit: \d+ \+ \d+ > (\d+)|tokens allowed \(?(\d+)|configured limit of ([\d,]+)"
    r"|context (?:window|length|size) (?:of only |of |\()([\d,]+)|n_ctx: (\d+)"
)
_BAD_KEY = r"api key not valid|valid api key|api_key_invalid|(incorrect|invalid)[ _]api[ _]key"
_NO_CREDIT = r"insufficient_quota|insufficient (balance|credits)|credit balance is too low"
_NO_MODEL = (
    r"model_not_found|model_decommissioned|invalid[ _]model|not a valid model"
    r"|model.{0,100}(not found|not exist)"
)


class ServerError(Exception):
    """A failure as it happened. `explain` turns it into words for the user."""

    def __init__(
        self, kind: Kind, text: str = "", status: int = 0, retry_after: float | None = None
    ) -> None:
        super().__init__(kind, status, text)
        self.kind = kind
        self.text = text
        self.status = status
        self.retry_after = retry_after

    def says(self, pattern: str) -> bool:
        return re.search(pattern, self.text, re.IGNORECASE) is not None

    def number(self, pattern: str) -> int | None:
        """The number in whichever of the pattern's groups matched."""
        match = re.search(pattern, self.text, re.IGNORECASE)
        digits = "".join(match.groups("")).replace(",", "") if match else ""
        return int(digits) if 0 < len(digits) < 10 else None

    @property
    def is_overflow(self) -> bool:
        return self.status != 429 and self.says(_OVERFLOW)


@contextmanager
def reading_json() -> Iterator[None]:
    """Around code that picks a server's JSON apart, where a wrong shape is the server's fault."""
    try:
        yield
    except (AttributeError, LookupError, TypeError, ValueError):
        raise ServerError("unreadable") from None


def describe_body(body: object) -> str:
    """The message in an error's body, whichever of the usual shapes it has."""
    if isinstance(body, list):
        return " ".join(map(describe_body, body))
    if not isinstance(body, dict):
        text = str(body or "")[:10_000]
        return "" if text.lstrip().startswith("<") else text  # A gateway's web page.
    # Validation errors also quote the input. It is left out, since it is the user's own text.
    fields = ("error", "detail", "loc", "msg", "message", "metadata", "raw")
    text = " ".join(filter(None, (describe_body(body.get(name)) for name in fields)))
    if isinstance(body.get("code"), str):
        text += f" ({body['code']})"
    if body.get("n_ctx"):
        text += f" (n_ctx: {body['n_ctx']})"
    return text


def seconds_to_wait(retry_after: str) -> float | None:
    """A Retry-After header holds a number of seconds, or a date."""
    if re.fullmatch(r"\d{1,9}(\.\d+)?", retry_after):
        return float(retry_after)
    try:
        return max(0.0, (parsedate_to_datetime(retry_after) - datetime.now(UTC)).total_seconds())
    except (TypeError, ValueError):
        return None


def is_passing(failure: ServerError, profile: RemoteProfile) -> bool:
    """Whether the same request may well succeed in a moment."""
    if failure.kind == "unreachable":
        return not profile.on_this_machine  # Wi-Fi comes back; a closed program does not.
    if failure.kind != "refused":
        return failure.kind == "dropped"
    return (
        explain(failure, profile).remedy == Remedy.RETRY
        and not failure.says(_NO_CREDIT)
        and failure.status != 402
        and (failure.retry_after or 0) <= LONGEST_PAUSE_SECONDS
    )


def server_name(profile: RemoteProfile) -> str:
    provider = find_provider(profile.provider)
    return provider.label if provider.base_url else profile.host


def explain(failure: ServerError, profile: RemoteProfile) -> SidekinError:
    name = server_name(profile)
    match failure.kind:
        case "refused":
            return _explain_refusal(failure, profile)
        case "unreachable":
            advice = "that its server is running" if profile.on_this_machine else "your connection"
            message = f"Nothing answered at {profile.base_url}. Check {advice}, then try again."
        case "insecure":
            message = (
                f"A secure connection to {name} could not be made. Check this computer's date, "
                "and whether the address should begin with http:// instead."
            )
        case "dropped":
            message = f"The connection to {name} was lost before the reply ended. Try again."
        case "silent":
            message = f"{name} did not answer in time. Try again."
        case "unreadable":
            return _wrong_address(profile, "did not answer like a model server")
        case "filtered":
            return SidekinError(f"{name} declined to write this reply. Try putting it another way.")
    return SidekinError(message, Remedy.RETRY)


def _explain_refusal(failure: ServerError, profile: RemoteProfile) -> SidekinError:
    name, status = server_name(profile), failure.status
    quote = failure.text[:LONGEST_QUOTE] + ("…" if len(failure.text) > LONGEST_QUOTE else "")

    def quoting(message: str, remedy: Remedy | None) -> SidekinError:
        return SidekinError(f"{message} It said: {quote}" if quote else message, remedy)

    if status == 401 or failure.says(_BAD_KEY):
        # Never quoted: this is where servers repeat pieces of the key.
        return SidekinError(f"{name} needs a valid key. Enter the key again.", Remedy.ENTER_KEY)
    if failure.is_overflow:
        return ContextOverflowError(failure.number(_NAMED_SIZE))
    if status == 402 or failure.says(_NO_CREDIT):
        return quoting(f"Your {name} account is out of credit. Add some, then retry.", Remedy.RETRY)
    if status == 429:
        wait = _in_words(failure.retry_after)
        return quoting(f"{name} is limiting requests. Try again in {wait}.", Remedy.RETRY)
    if profile.model and (failure.says(_NO_MODEL) or (status == 404 and failure.says("model"))):
        message = f"{name} has no model called “{profile.model}”. Choose another."
        return quoting(message, Remedy.CHOOSE_MODEL)
    if status == 403:
        return quoting(f"{name} refused access. Check what your key may use.", Remedy.ENTER_KEY)
    if 300 <= status < 400:
        return _wrong_address(profile, "redirects to another address, which Sidekin never follows")
    if status in (404, 405):
        what = f"has no model called “{profile.model}”" if profile.model else "lists no models"
        return quoting(f"{profile.base_url} {what}, or is the wrong address.", Remedy.CHOOSE_MODEL)
    if status == 408 or status >= 500:
        wait = _in_words(failure.retry_after)
        return quoting(f"{name} is having trouble ({status}). Try again in {wait}.", Remedy.RETRY)
    message = f"{name} refused the request ({status}). Try a new chat or another model."
    return quoting(message, Remedy.CHOOSE_MODEL)


def _wrong_address(profile: RemoteProfile, fault: str) -> SidekinError:
    return SidekinError(f"{profile.base_url} {fault}. Check the address.", Remedy.CHOOSE_MODEL)


def _in_words(seconds: float | None) -> str:
    if seconds is None or seconds <= 60:
        return "a minute"
    return f"{math.ceil(seconds / 60)} minutes"
