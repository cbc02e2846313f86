"""Start-up, the hotkey, idle memory and wake-ups of the installed package, seen from outside.

Run it as root with `make bench-installed`. docs/packaging.md has the method.
"""

import asyncio
import os
import statistics
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import platformdirs
import psutil
from Xlib import XK, X, display, error
from Xlib.ext import xtest

from sidekin.home.paths import Paths
from sidekin.models.local.catalogue import find_entry
from sidekin.models.local.install import install_model
from tests.installer.debian_root import PACKAGE, DebianRoot
from tests.installer.outside import UsersDesktop
from tests.support.desktop import end

LAUNCHES = 5
PRESSES = 9
SETTLING_SECONDS = 8
IDLE_SECONDS = 20
HOTKEY = ("Control_L", "Alt_L", "space")
# Where the popup opens, under the tray. The bare desktop is black, and the popup is light.
IN_THE_POPUP = (1100, 120)


class Screen:
    def __init__(self, desktop: UsersDesktop) -> None:
        self._display = desktop.enter_context(
            closing(display.Display(desktop.environment["DISPLAY"]))
        )
        found = desktop.run("xdotool", "search", "--onlyvisible", "--class", "trayer").stdout
        self._tray = self._display.create_resource_object("window", int(found.split()[0]))

    def has_tray_icon(self) -> bool:
        windows = [self._tray]
        with suppress(error.BadWindow):
            while windows:
                window = windows.pop()
                if "sidekin" in str(window.get_wm_class()).lower():
                    return window.get_attributes().map_state == X.IsViewable
                windows += window.query_tree().children
        return False

    def has_popup(self) -> bool:
        root = self._display.screen().root
        pixel = root.get_image(*IN_THE_POPUP, 1, 1, X.ZPixmap, 0xFFFFFF).data
        return isinstance(pixel, bytes) and min(pixel[:3]) > 0xE0

    def press(self, *names: str) -> None:
        codes = [self._display.keysym_to_keycode(XK.string_to_keysym(name)) for name in names]
        for kind, order in ((X.KeyPress, codes), (X.KeyRelease, reversed(codes))):
            for code in order:
                xtest.fake_input(self._display, kind, code)
        self._display.flush()


def wait_for(condition: Callable[[], object], what: str) -> None:
    deadline = time.monotonic() + 60
    while not condition():
        if time.monotonic() > deadline:
            raise SystemExit(f"Gave up waiting for {what}.")
        time.sleep(0.001)


def processor_seconds(process_id: int) -> float:
    """To the nanosecond, where the usual counters tick every 10 ms."""
    threads = Path(f"/proc/{process_id}/task").iterdir()
    return sum(int((thread / "schedstat").read_text().split()[0]) for thread in threads) / 1e9


def wake_ups(process: psutil.Process) -> Counter[str]:
    """How often each thread has gone to sleep so far."""
    counts: Counter[str] = Counter()
    for thread in process.threads():
        with suppress(psutil.NoSuchProcess):
            each = psutil.Process(thread.id)
            counts[f"{each.name()} {thread.id}"] = each.num_ctx_switches().voluntary
    return counts


def report_idle(state: str, app: psutil.Process) -> None:
    time.sleep(SETTLING_SECONDS)
    workers = app.children()
    before = [wake_ups(each) for each in (app, *workers)]
    time.sleep(IDLE_SECONDS)
    own, *others = (
        wake_ups(each) - then for each, then in zip((app, *workers), before, strict=True)
    )
    print(
        f"Idle, {state}: {app.memory_info().rss / 2**20:.1f} MiB (target 120), "
        f"{own.total()} wake-ups in {IDLE_SECONDS} s {dict(own) or ''}\n"
        f"    not counted: {len(workers)} model workers, "
        f"with {sum(each.total() for each in others)} wake-ups"
    )


def hotkey_milliseconds(screen: Screen) -> float:
    began = time.perf_counter()
    screen.press(*HOTKEY)
    wait_for(screen.has_popup, "the popup")
    taken = time.perf_counter() - began
    time.sleep(1)
    screen.press("Escape")
    wait_for(lambda: not screen.has_popup(), "the popup to hide")
    time.sleep(1)
    return taken * 1000


def spread(figures: list[float], digits: int) -> str:
    median, least, most = statistics.median(figures), min(figures), max(figures)
    return f"{median:.{digits}f} ({least:.{digits}f} to {most:.{digits}f}, {len(figures)} runs)"


def measure(desktop: UsersDesktop) -> None:
    screen, user = Screen(desktop), desktop.user
    for arguments in ((), ("--hidden",)):
        seconds = []
        for _ in range(LAUNCHES):
            process = desktop.start(*user.command("sidekin", *arguments))
            wait_for(screen.has_tray_icon, "the tray icon")
            seconds.append(processor_seconds(process.pid))
            end(process)
            wait_for(lambda: not screen.has_tray_icon(), "the icon to go")
        command = " ".join(("sidekin", *arguments))
        print(f"CPU seconds to the tray icon, {command}: {spread(seconds, 3)}, target 0.5")

    app = psutil.Process(desktop.start(*user.command("sidekin", "--hidden")).pid)
    wait_for(screen.has_tray_icon, "the tray icon")
    report_idle("in the tray, nothing opened yet", app)
    first, *later = (hotkey_milliseconds(screen) for _ in range(1 + PRESSES))
    print(f"Hotkey to drawn popup, ms: first {first:.0f}, then {spread(later, 0)}, target 50")

    screen.press(*HOTKEY)
    wait_for(screen.has_popup, "the popup")
    time.sleep(1)
    desktop.run("xdotool", "type", "Hello! How are you today?\n", check=True)
    time.sleep(SETTLING_SECONDS)
    screen.press("Escape")
    wait_for(lambda: not screen.has_popup(), "the popup to hide")
    report_idle("in the tray, after one chat in the popup", app)
    user.run("sidekin")
    report_idle("with the main window open too", app)
    screen.press("Control_L", "w")
    report_idle("in the tray again, after closing it", app)


def main() -> None:
    models = platformdirs.user_cache_path("sidekin-test-models")
    model = asyncio.run(install_model(find_entry("smollm2-135m"), models, lambda waiting: None))
    with ExitStack() as stack:
        root = stack.enter_context(DebianRoot(os.environ.get("SUITE") or "bookworm"))
        root.install_dependencies(PACKAGE)
        root.install(PACKAGE)
        user = root.add_user()
        path = user.put(model.name, model.read_bytes())
        user.run("sidekin", "setup", "--name", "Ada", "--local", path)
        unused = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        measure(stack.enter_context(UsersDesktop(Paths(unused, unused), user)))


if __name__ == "__main__":
    main()
