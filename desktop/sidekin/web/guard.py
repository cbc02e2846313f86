"""Which machines a request may reach: the public web, and whatever the user named."""

import asyncio
import socket
from collections.abc import Collection
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from sidekin.core.errors import SidekinError
from sidekin.web.addresses import Address

_USUAL_PORTS = {"http": 80, "https": 443}
_GLOBAL_IPV6 = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
# Some releases of Python count these special ranges as global.
_SPECIAL = [ip_network(each) for each in ("192.0.0.0/24", "192.88.99.0/24", "3fff::/20")]


@dataclass(frozen=True)
class Destination:
    ips: tuple[str, ...]
    """All checked. Connecting to the name instead would look it up again."""
    private: bool


def is_public(ip: IPv4Address | IPv6Address) -> bool:
    if isinstance(ip, IPv6Address):
        # An IPv4 address in IPv6 wrapping leads wherever the IPv4 address does.
        inner = IPv4Address(ip.packed[-4:]) if ip in _NAT64 else ip.ipv4_mapped or ip.sixtofour
        if inner is not None:
            return is_public(inner)
        if ip not in _GLOBAL_IPV6:
            return False
    return ip.is_global and not ip.is_multicast and not any(ip in each for each in _SPECIAL)


def is_named(address: Address, named: Collection[str]) -> bool:
    """Whether the user wrote this host and port. A host with no port stands for 80 and 443."""
    port = address.port or _USUAL_PORTS[address.scheme]
    sites = {normal.partition("/")[0].partition("?")[0] for normal in named}
    if f"{address.host}:{port}" in sites:
        return True
    return address.host in sites and port == _USUAL_PORTS[address.scheme]


async def check(address: Address, ascii_host: str, named: Collection[str]) -> Destination:
    """Look the host up once, and judge the answers: its spelling proves nothing."""
    try:
        answers = await asyncio.get_running_loop().getaddrinfo(
            ascii_host, None, type=socket.SOCK_STREAM
        )
    except (OSError, UnicodeError):
        raise SidekinError(
            f"{address.host} could not be found. Check the address and the internet connection."
        ) from None
    ips = list(dict.fromkeys(ip_address(answer[4][0]) for answer in answers))
    private = not all(map(is_public, ips))
    if private and not is_named(address, named):
        raise SidekinError(
            f"{address.site} is on this computer or a private network. "
            "It is opened only if the user writes that address in the chat."
        )
    # A network with broken IPv6 hangs, while one with no IPv4 fails at once.
    ips.sort(key=lambda ip: ip.version)
    return Destination(tuple(map(str, ips)), private)
