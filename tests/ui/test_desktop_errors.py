"""Unexpected errors: one message, details worth having, and nothing private in them."""

import asyncio
import logging
import sys
import threading
from importlib.metadata import version

import pytest
from PySide6.QtCore import QTimer

from sidekin.core.errors import SidekinError
from sidekin.ui.desktop.errors import ErrorMessage, ErrorReporter, watch_loop

KEY = "sk-marker-5c0e77b1"


@pytest.fixture
def reporter(screen, monkeypatch):
    def install():
        for owner, name in (
            (sys, "excepthook"),
            (sys, "unraisablehook"),
            (threading, "excepthook"),
        ):
            monkeypatch.setattr(owner, name, getattr(owner, name))
        monkeypatch.setattr(logging.getLogger("sidekin"), "handlers", [])
        ErrorReporter(screen.session)
        screen.core(lambda _: watch_loop())

    return install


def fail(key=KEY):
    try:
        {}[key]
    except KeyError as error:
        raise ExceptionGroup(key, [ValueError(key)]) from error


def on_qt(screen):
    QTimer.singleShot(0, fail)


def on_a_thread(screen):
    threading.Thread(target=fail).start()


def on_the_loop(screen):
    async def later(assistant):
        asyncio.get_running_loop().call_soon(fail, KEY)

    screen.core(later)


def in_a_command(screen):
    screen.session.bridge.call(screen.session, lambda _: asyncio.to_thread(fail))


def messages(screen):
    return [each for each in screen.visible() if isinstance(each, ErrorMessage)]


@pytest.mark.qt_no_exception_capture
@pytest.mark.parametrize("cause", [on_qt, on_a_thread, on_the_loop, in_a_command])
def test_it_is_shown_and_logged_without_its_text(screen, reporter, paths, qapp, capsys, cause):
    reporter()
    cause(screen)
    screen.click("Copy details")
    details, log = qapp.clipboard().text(), paths.logs / "sidekin.log"
    for wanted in (version("sidekin"), "Linux", " in fail\n", "from KeyError", "from ValueError"):
        assert wanted in details
    screen.until(lambda: log.exists() and " in fail\n" in log.read_text())
    assert KEY not in details + log.read_text() + capsys.readouterr().err + screen.text()
    assert __file__ not in details


@pytest.mark.qt_no_exception_capture
def test_many_errors_share_one_message_which_stays_closed(screen, reporter, qapp):
    reporter()
    for _ in range(50):
        on_qt(screen)
        on_the_loop(screen)
    screen.click("Copy details")
    (message,) = messages(screen)
    assert not message.isModal()
    assert qapp.clipboard().text().count("ExceptionGroup") == 2
    screen.click("Close")
    with pytest.raises(SidekinError):
        screen.core(lambda _: asyncio.to_thread(fail))
    assert not messages(screen)
