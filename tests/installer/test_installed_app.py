"""The installed app on a desktop, from the first run to its removal."""

import json
from itertools import dropwhile

import psutil

from tests.installer.debian_root import OFFLINE_PACKAGE, PACKAGE, VERSION, checked
from tests.installer.outside import InstalledApp
from tests.support.desktop import POPUP
from tests.support.site_server import SiteServer
from tests.support.waiting import until

QUESTION = "Hello! How are you today?"


def reach_the_models(app):
    app.fill("Your name", "Ada")
    for _ in range(10):
        if app.all(name="Online or on a server"):
            return
        app.click("Next")
    raise AssertionError("The wizard never offered a model.")


def finish_and_ask_from_the_tray(app):
    app.click("Next")
    app.click("Finish")
    app.wait_for_focus("Message")
    app.press("Escape")
    until(lambda: not app.windows, "Esc to hide the popup")
    app.click_tray()
    app.fill("Message", QUESTION)
    app.press("Return")
    assert app.windows == {POPUP}
    return reply_in(app)


def reply_in(app):
    app.find("Regenerate")
    from_the_reply = dropwhile(lambda each: each["name"] != "Reply", app.all())
    prose = [
        each["text"] for each in from_the_reply if (each["kind"], each["name"]) == ("label", "")
    ]
    assert "".join(prose).strip()
    return "".join(prose).split()


def test_onboarding_an_answer_a_restart_and_removal(system, desktop, user, small_model):
    user.put(f".local/share/sidekin-models/{small_model.name}", small_model.read_bytes())
    app = InstalledApp(desktop)
    reach_the_models(app)
    app.click("SmolLM2 135M")
    reply = finish_and_ask_from_the_tray(app)
    (worker,) = psutil.Process(app.process.pid).children()
    assert (worker.exe(), worker.uids().real) == ("/usr/bin/sidekin", user.id)
    checks = json.loads(user.run("sidekin", "doctor", "--json"))["checks"]
    assert [each for each in checks if each["status"] != "ok"] == []
    assert app.windows == {POPUP}
    app.quit()

    app = InstalledApp(desktop)
    x, y = app.find("Search chats")["at"]
    app.sees(QUESTION[:20])
    app.click_at((x, y + 40))
    assert reply_in(app) == reply
    app.quit()
    assert system.root.processes() == []

    system.root.run("sidekin", "--help")  # As root, it could leave bytecode behind.
    home = everything_in(user.home)
    for removal in ("remove", "purge"):
        system.have(PACKAGE)
        system.installed = None
        system.root.apt(removal, "sidekin")
        assert system.files() == system.files_before
        assert everything_in(user.home) == home


def everything_in(home):
    return {path: path.read_bytes() for path in home.rglob("*") if path.is_file()}


def test_an_upgrade_keeps_the_home_and_drops_the_old_files(system, user, server, tmp_path):
    older = tmp_path / "older"
    checked(("dpkg-deb", "--raw-extract", PACKAGE, older))
    control = older / "DEBIAN/control"
    control.write_text(control.read_text().replace(f"Version: {VERSION}", "Version: 0.0.1"))
    (older / "usr/lib/sidekin/app/sidekin/since_dropped.py").touch()
    checked(("dpkg-deb", "--build", "-Znone", older))
    system.have(older.with_suffix(".deb"))
    user.set_up_sidekin(server.profile())
    server.otherwise = "Noted."
    user.run("sidekin", "ask", "My boat is called Heron.")
    home = everything_in(user.home)

    system.have(PACKAGE)
    assert system.root.run("dpkg-query", "--show", "sidekin").split() == ["sidekin", VERSION]
    assert not system.root.path("/usr/lib/sidekin/app/sidekin/since_dropped.py").exists()
    assert everything_in(user.home) == home
    user.run("sidekin", "ask", "--continue", "What is it called?")
    assert "Heron" in str(server.requests[-1].body)


def test_xdg_open_gets_the_users_environment_and_no_more(desktop, user, server):
    user.set_up_sidekin(server.profile())
    user.put("bin/xdg-open", "#!/bin/sh\nenv > ~/opening && mv ~/opening ~/opened\n")
    user.variables["PATH"] = f"{user.home_inside}/bin:/usr/bin"
    user.run("xdg-open")
    opened = user.home / "opened"
    expected = set(opened.read_text().splitlines())
    opened.unlink()
    app = InstalledApp(desktop)
    app.click("Settings")
    app.click("Open the folder")
    until(opened.exists, "xdg-open")
    set_by_qt_libraries = {"PYSIDE6_OPTION_PYTHON_ENUM=True"}
    assert set(opened.read_text().splitlines()) - set_by_qt_libraries == expected
    app.quit()


def test_the_offline_edition_downloads_nothing(system, desktop, user):
    system.have(OFFLINE_PACKAGE)
    with SiteServer() as hub:
        user.variables["HF_ENDPOINT"] = hub.url
        app = InstalledApp(desktop)
        reach_the_models(app)
        finish_and_ask_from_the_tray(app)
        app.quit()
    assert hub.requests == []
    assert not [*user.home.rglob("*.gguf")]

    other = system.root.add_user()
    with_no_network = ("unshare", "--net")
    setup = other.command("sidekin", "setup", "--name", "Ben", "--local", "smollm2-135m")
    checked((*with_no_network, *setup))
    assert checked((*with_no_network, *other.command("sidekin", "ask", QUESTION))).strip()
