"""The real program on a real desktop, used with a pointer and a keyboard."""

import socket
import sys

import httpx2
import psutil

from sidekin.home.paths import Paths
from tests.support.desktop import POPUP, SIDEKIN, WINDOW, App, Desktop
from tests.support.driver import files_holding
from tests.support.waiting import until

KEY = "sk-marker-4be19c7d20"


def answer_the_questions(app):
    app.fill("Your name", "Ada")
    for title in ("Meet your", "How proactive", "needs your approval", "Choose a model"):
        app.click("Next")
        app.sees(title)


def chat_from_the_tray(app):
    """Returns the reply's first word, having seen the reply grow."""
    app.find("Message")
    app.press("Escape")
    until(lambda: not app.windows, "Esc to hide the popup")
    app.click_tray()
    for _ in range(5):  # So small a model sometimes says too little to need a second frame.
        app.click("New chat")
        app.sees("Ask me anything")
        app.fill("Message", "Write a long story about a lighthouse keeper and the sea.")
        app.press("Return")
        drawn = watch_the_reply(app)
        app.press("ctrl+period")
        app.find("Regenerate")
        if len(drawn) >= 2:
            break
    assert len(drawn) >= 2
    assert app.windows == {POPUP}
    return min(drawn, key=len).split()[0]


def watch_the_reply(app):
    drawn = set()

    def has_grown():
        prose = "".join(widget["text"] for widget in app.all(kind="_Prose")).strip()
        drawn.update([prose] if prose else [])
        return len(drawn) >= 3 or app.all(name="Regenerate")

    until(has_grown, "the reply to stream")
    return drawn


def test_wizard_to_a_streamed_local_reply_and_back_after_a_restart(paths, small_model):
    with Desktop(Paths(paths.home, small_model.parent)) as desktop:
        app = App(desktop)
        answer_the_questions(app)
        app.click("SmolLM2 135M")
        app.click("Next")
        app.click("Finish")
        until(lambda: list(paths.cache.glob("*prefix*.state")), "the prefix to be read")
        opening = chat_from_the_tray(app)
        (paths.agent_files / "SOUL.md").write_text("- **Name:** Pip\n")
        until(
            lambda: len(list(paths.cache.glob("*prefix*.state"))) == 2, "the prefix after an edit"
        )
        workers = psutil.Process(app.process.pid).children()  # The search model may have one too.
        app.quit()
        assert {worker.is_running() for worker in workers} == {False}

        app = App(desktop)
        app.sees("Hello, Ada")
        x, y = app.find("Search chats")["at"]
        app.click_at((x, y + 40))
        app.find("Regenerate")
        assert any(opening in widget["text"] for widget in app.all(kind="_Prose"))
        app.quit()


def test_wizard_to_a_remote_reply_with_the_key_in_the_keyring_alone(paths, small_model):
    with Desktop(paths) as desktop:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        address = f"http://127.0.0.1:{port}/v1"
        desktop.start(
            *(sys.executable, "-m", "llama_cpp.server", "--model", small_model, "--n_ctx", "4096"),
            *(
                "--host",
                "127.0.0.1",
                "--port",
                str(port),
                "--api_key",
                KEY,
                "--model_alias",
                "smol",
            ),
            *("--n_threads", "1", "--n_threads_batch", "1"),
        )

        def refuses_strangers():
            try:
                return httpx2.get(f"{address}/models", trust_env=False).status_code == 401
            except httpx2.TransportError:
                return False

        app = App(desktop)
        answer_the_questions(app)
        app.click("Online or on a server")
        app.click("Service")
        app.press("End", "Return")
        app.fill("Address", address)
        app.fill("Key", KEY)
        until(refuses_strangers, "the server")
        app.click("List models")
        app.sees("1 model on offer")
        app.click("Next")
        app.click("Finish")
        chat_from_the_tray(app)
        assert KEY not in str(psutil.Process(app.process.pid).environ())
        app.quit()

        assert desktop.keyring_secrets() == [KEY]
        assert files_holding(paths.home, KEY) == files_holding(desktop.folder, KEY) == []
        assert '"ok": true' in desktop.run(SIDEKIN, "doctor", "--json").stdout


def test_one_copy_runs_and_the_icon_shows_its_state(paths, server):
    with Desktop(paths, keyring=False) as desktop:
        desktop.set_up_sidekin(server)
        app = App(desktop, "--toggle")
        server.reply("Slow", hold=True)
        app.fill("Message", "hi")
        app.press("Return")
        until(lambda: app.look()["tray_tip"] == "Sidekin: working")
        desktop.run(SIDEKIN, "--toggle", check=True)
        until(lambda: not app.windows)
        server.release()
        until(lambda: app.look()["tray_tip"] == "Sidekin: needs you")
        desktop.run(SIDEKIN, check=True)
        until(lambda: app.windows == {WINDOW})
        assert app.look()["tray_tip"] == "Sidekin: ready"
        app.process.kill()
        app.process.wait()
        after_a_kill = App(desktop)
        after_a_kill.find("Message")
        after_a_kill.quit()


def test_with_no_tray_the_window_stays_reachable(paths, server):
    with Desktop(paths, tray=False, keyring=False) as desktop:
        desktop.set_up_sidekin(server)
        app = App(desktop, "--toggle")
        app.click("Message")
        assert app.windows == {WINDOW}
        desktop.run("xdotool", "getactivewindow", "windowminimize", "--sync", check=True)
        until(lambda: not app.all(name="Message", focused=True))
        desktop.run(SIDEKIN, check=True)
        until(lambda: app.all(name="Message", focused=True), "the window to be raised")
        app.press("ctrl+w")
        assert (app.process.wait(30), app.errors) == (0, "")
