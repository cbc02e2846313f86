"""Web addresses as they stand in text, and the one form in which they are compared."""

import ipaddress
import re
from contextlib import suppress
from dataclasses import dataclass

from sidekin.core.errors import SidekinError

LONGEST_ADDRESS = 8000

_NOT_AN_ADDRESS = "That is not a web address. Write it in full, like https://example.com/page."
_IPV6 = r"\[[0-9a-f:.]{2,45}\]"
_NAME = r"[\w-]++(?>(?:\.[\w-]++)*)"
_WHOLE = re.compile(
    rf"(?:(?P<scheme>https?)://)?(?P<host>{_IPV6}|{_NAME})\.?(?::(?P<port>[0-9]{{1,5}}))?"
    r"(?P<path>/[^?#]*)?(?P<query>\?[^#]*)?(?:#.*)?",
    re.IGNORECASE,
)
# With no scheme to vouch for it, a host must look like one: "3.14" and "e.g" do not.
_EVIDENT_HOST = re.compile(
    rf"localhost|{_IPV6}|[0-9]{{1,3}}(?:\.[0-9]{{1,3}}){{3}}|.+\.(?:[^\W\d_]{{2,}}|xn--[\w-]+)"
)
_HOME_HOST = re.compile(r"localhost|\[.*|[0-9.]+|.*\.(?:localhost|local|lan|internal|home\.arpa)")

# Repeats are possessive or bounded, and a host starts only where a word does: a scan is linear.
_PLAIN = r"[^\s<>\"`|\\()\[\]“”‘’«»—…，。、；！？（）「」『』【】]"
_BRACKETED = rf"\((?>(?:{_PLAIN}|\({_PLAIN}*+\))*)\)|\[{_PLAIN}*+\]"
_IN_TEXT = re.compile(
    # Not the tail of a file path or a mail address, and not a bare word.
    r"(?:https?://|(?<![\w@./\\-])(?=[\w-]++\.\w|localhost|\[))"
    r"(?![\w.:%+~-]{0,256}+@)"
    rf"(?:{_IPV6}|{_NAME})(?!://)(?::[0-9]\w*+)?"
    rf"(?:[/?#](?>(?:(?![,;]'?https?://){_PLAIN}|{_BRACKETED}|[(\[])*))?",
    re.IGNORECASE,
)
_SENTENCE_MARKS = ".,;:!?'*_~(["


@dataclass(frozen=True)
class Address:
    scheme: str
    """As written, or else the likely one."""
    host: str
    port: int | None
    path: str
    query: str

    @property
    def site(self) -> str:
        return self.host if self.port is None else f"{self.host}:{self.port}"

    @property
    def url(self) -> str:
        """With no fragment: it is never sent, and must not carry a model's words into a result."""
        return f"{self.scheme}://{self.site}{self.path or '/'}{self.query}"

    @property
    def normal(self) -> str:
        return f"{self.site}{self.path.removesuffix('/')}{self.query}"


def parse_address(url: str) -> Address:
    url = url.strip()
    if len(url) > LONGEST_ADDRESS:
        raise SidekinError(f"That address is longer than {LONGEST_ADDRESS:,} characters.")
    match = _WHOLE.fullmatch(url)
    if not match or re.search(r"[\x00-\x1f\x7f\ud800-\udfff]", url):
        raise SidekinError(_why_not(url))
    host, port = match["host"].lower(), int(match["port"]) if match["port"] else None
    if not _is_host(host, match["scheme"]) or (port is not None and not 0 < port < 2**16):
        raise SidekinError(_NOT_AN_ADDRESS)
    # Devices at home and servers on odd ports seldom have a certificate.
    is_plain = port != 443 and (port is not None or _HOME_HOST.fullmatch(host))
    scheme = match["scheme"] or ("http" if is_plain else "https")
    return Address(scheme.lower(), host, port, match["path"] or "", match["query"] or "")


def normal_address(url: str) -> str:
    """The address without its scheme, fragment or trailing slash, and its host in lower case."""
    return parse_address(url).normal


def addresses_in(text: str) -> set[str]:
    """The normal form of every address that stands in the text, each taken whole."""
    written = set()
    for match in _IN_TEXT.finditer(text):
        start, end = match.span()
        # Only when brackets hold it alone is it clear that a final full stop is part of it.
        is_alone = text.endswith(("(", "<"), 0, start) and text.startswith((")", ">"), end)
        written.add(match[0] if is_alone else match[0].rstrip(_SENTENCE_MARKS))
    found = set()
    for candidate in written:
        with suppress(SidekinError):
            found.add(normal_address(candidate))
    return found


def _is_host(host: str, scheme: str | None) -> bool:
    if host.startswith("["):
        try:
            ipaddress.IPv6Address(host[1:-1])
        except ValueError:
            return False
    return len(host) <= 253 and bool(scheme or _EVIDENT_HOST.fullmatch(host))


def _why_not(url: str) -> str:
    if re.match(r"(?!https?:)[a-z][a-z+-]*:(?!\d)", url, re.IGNORECASE):
        return "Only http and https addresses can be opened."
    if re.match(r"https?://[^/?#]*@", url, re.IGNORECASE):
        return "An address with a user name or password in it cannot be opened."
    return _NOT_AN_ADDRESS
