"""Keeps every web test on its own loopback servers."""

import os
import socket

import pytest

from sidekin.web.fetch import forget_pages
from tests.support.site_server import SiteServer


@pytest.fixture(autouse=True)
def names(monkeypatch):
    """Stands in for DNS: each name has a list of answers, and the last one repeats."""
    answers = {}
    real = socket.getaddrinfo

    def look_up(host, port, family=0, type=0, proto=0, flags=0):
        name = host.decode() if isinstance(host, bytes) else host
        if queue := answers.get(name):
            name = queue.pop(0) if len(queue) > 1 else queue[0]
        return real(name, port, family, type, proto, flags | socket.AI_NUMERICHOST)

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    for variable in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(variable)
    forget_pages()
    return answers


@pytest.fixture
def other_site():
    with SiteServer() as site:
        yield site
