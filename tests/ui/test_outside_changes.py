"""What other programs change reaches the running app, which does not poll for it."""

import json
import os

import pytest

from sidekin.core.events import ScheduleChanged
from sidekin.schedule.bell import signal_file
from sidekin.ui.desktop import outside
from sidekin.ui.watcher import FileWatcher


def changes(running):
    return running.events.count(ScheduleChanged())


@pytest.fixture
def zone_link(tmp_path, monkeypatch):
    for name in ("Berlin", "Lisbon"):  # As a package installs them, with one date on all.
        (tmp_path / name).write_text(name)
        os.utime(tmp_path / name, (1, 1))
    (link := tmp_path / "etc" / "localtime").parent.mkdir()
    link.symlink_to(tmp_path / "Berlin")
    monkeypatch.setattr(outside, "SYSTEM_ZONE", link)
    return link


def test_each_source_is_noticed_and_nothing_echoes(zone_link, running, paths, tmp_path):
    def travel():
        (new := zone_link.with_name("new")).symlink_to(tmp_path / "Lisbon")
        new.replace(zone_link)

    assert not signal_file(paths).exists()
    names = ("PROACTIVE.md", "HEARTBEAT.md", "USER.md")
    touches = [(paths.agent_files / name).touch for name in names]
    running.rest()
    for change in (*touches, paths.settings.touch, signal_file(paths).touch, travel):
        before = changes(running)
        change()
        running.until(lambda before=before: changes(running) > before)
    running.remind("Stretch")
    running.sleep(minutes=1)
    running.rest()  # An echo would never let it.


def test_edited_settings_apply_and_a_half_written_file_interrupts_nobody(running, paths):
    failures = []
    running.session.failed.disconnect()
    running.session.failed.connect(failures.append)
    written = json.loads(paths.settings.read_text())
    running.rest()
    before = changes(running)
    paths.settings.write_text("{")
    running.until(lambda: changes(running) > before)
    running.settle()
    assert failures == []
    written["desktop"]["notifications"] = False
    paths.settings.write_text(json.dumps(written))
    running.until(lambda: not running.session.settings.desktop.notifications)


def test_a_job_that_waits_for_its_user_goes_when_the_window_opens(running):
    running.diary.write_job("water", "Drink", action="injection", conditions="[user_available]")
    running.stage.popup.warm_up()
    running.sleep(minutes=30)
    assert running.ringing == []
    running.open()
    running.until(lambda: running.ringing == ["Drink"])


def test_a_watched_file_may_come_be_replaced_and_go(qtbot, qapp, tmp_path):
    file, draft = tmp_path / "notes.md", tmp_path / "draft"
    watcher = FileWatcher([file, tmp_path / "no folder" / "other.md"], qapp, settling=10)
    draft.write_text("Two")
    for change in (
        file.touch,
        lambda: draft.replace(file),
        lambda: file.write_text("3"),
        file.unlink,
    ):
        with qtbot.waitSignal(watcher.changed, timeout=15_000) as heard:
            change()
        assert heard.args == [{file}]
    watcher.deleteLater()
