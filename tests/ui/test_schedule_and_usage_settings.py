"""Settings: Schedule and Usage."""

from datetime import time, timedelta

import pytest
from PySide6.QtCore import QPoint, Qt, QTime
from PySide6.QtWidgets import QLabel, QScrollArea

from sidekin.core.usage import Usage
from sidekin.store.database import Database
from sidekin.store.usage import CHAT, Purpose, Spent, UsageLog
from sidekin.ui.settings.usage_chart import axis_step, short_number
from sidekin.ui.theme import colours
from sidekin.upkeep.profiles import ModelChoice

TABS = [
    "General",
    "Desktop",
    "Schedule",
    "Usage",
    "Permissions",
    "Skills",
    "Connected tools",
    "Your data",
]


@pytest.fixture
def settings(running):
    running.open("settings")
    return running


def select(settings, name, words):
    box = settings.find(name)
    box.setCurrentIndex(index := box.findText(words))
    assert index >= 0
    box.activated.emit(index)


def saved(settings):
    settings.settle()
    return settings.core(lambda assistant: assistant.settings()).schedule


def spend(paths, clock, *rows):
    database = Database(paths.database)
    for days_ago, model, purpose, usage in rows:
        day = clock.now.date() - timedelta(days=days_ago)
        UsageLog(database).add(Spent(day, model, False, purpose, usage))
    database.close()


def table(settings, name):
    cells = [each.text() for each in settings.find(name).findChildren(QLabel)]
    return [cells[start : start + 5] for start in range(5, len(cells), 5)]


def test_every_control_is_saved(settings):
    settings.click("Schedule")
    settings.find("From").setTime(QTime(21, 30))
    select(settings, "Heartbeat: Every", "2 hours")
    select(settings, "Heartbeat: Model", "Test")
    settings.click("Day planner")
    select(settings, "Week planner: Day", "Friday")
    settings.find("Week planner: Time").setTime(QTime(16, 45))
    select(settings, "Month planner: Day", "The last day")
    settings.find("Online models").setValue(0)
    settings.find("Models on this computer").setValue(5000)
    options = saved(settings)
    assert (options.quiet_from, options.quiet_until) == (time(21, 30), time(8))
    assert (options.heartbeat.every_minutes, options.heartbeat.profile) == (120, "Test")
    assert (options.day_planner.enabled, settings.visible("Day planner: Time")) == (False, [])
    assert (options.week_planner.day, options.week_planner.at) == (4, time(16, 45))
    assert options.month_planner.day == 31
    assert (options.remote_tokens_a_day, options.local_tokens_a_day) == (0, 5000)

    settings.click("Keep quiet hours")
    assert saved(settings).quiet_until == time(21, 30)
    settings.click("Keep quiet hours")
    assert saved(settings) == options
    settings.choose("schedule", remote_tokens_a_day=10**12)
    assert saved(settings).remote_tokens_a_day == 10**12


def test_it_says_which_model_works_and_what_leaves_the_computer(settings, server):
    relayed = server.profile(name="Far", model="big:cloud")
    settings.core(lambda assistant: assistant.profiles.save(ModelChoice(relayed)))
    settings.core(lambda assistant: assistant.profiles.make_default("Far"))
    settings.until(lambda: settings.session.settings.default_profile == "Far")
    settings.click("Schedule")
    assert settings.find("Model for background work").currentText() == "Automatic (now Test)"
    assert "is online" not in settings.text()
    select(settings, "Day planner: Model", "Far")
    settings.sees("Far is online. Without asking, each run sends Ollama’s servers")
    select(settings, "Model for background work", "Far")
    settings.until(lambda: "Test runs on this computer" not in settings.text())
    assert settings.text().count("Far is online") == 1
    assert settings.find("Model for background work").itemText(0) == "Automatic (now Test)"


def test_it_says_why_nothing_will_run_until_the_files_change(settings, paths):
    settings.click("Schedule")
    settings.sees("The planners will not run")
    settings.sees("It lists no checks")
    settings.diary.set_user(proactivity="high")
    (paths.agent_files / "HEARTBEAT.md").write_text("- Look at my to-dos\n")
    settings.until(lambda: "will not run" not in settings.text())
    settings.until(lambda: "no checks" not in settings.text())
    settings.click("Edit HEARTBEAT.md")
    assert settings.stage.window.page_name == "Files"


def test_usage_starts_empty_and_follows_a_run(settings, server):
    settings.choose("schedule", local_tokens_a_day=100_000)
    settings.click("Usage")
    settings.sees("No model was used in the last 30 days")
    settings.diary.write_job("brief")
    server.reply('{"action_sets": ["files"]}', usage=(4000, 100, 0))
    server.reply("STATUS: silent\nSUMMARY: Nothing.", usage=(20_000, 900, 3000))
    settings.core(lambda assistant: assistant.calendar.run_now("brief"))
    settings.sees("25,000 of 100,000 tokens")
    assert settings.find("Towards today’s cap").value() == 250
    assert table(settings, "Tokens by job") == [["Brief", "24,000", "3,000", "1,000", "2"]]
    assert "No model was used" not in settings.text()
    settings.click("Change the cap")
    settings.until(lambda: not settings.find("Online models").visibleRegion().isEmpty())


def test_the_chart_and_tables_follow_the_period(settings, paths, clock, qtbot):
    spend(
        *(paths, clock),
        (0, "Near", CHAT, Usage(900, 100, 500)),
        (0, "Near", Purpose("brief", "Brief"), Usage(950, 50)),
        (6, "Other", CHAT, Usage(280, 20, estimated=True)),
        *((40, "Near", Purpose(f"{n}", f"Job {n}"), Usage(n, 1)) for n in range(1, 21)),
    )
    settings.click("Usage")
    chart = settings.find("Tokens by day")
    settings.click("7 days")
    settings.until(lambda: "7 days" in chart.accessibleDescription())
    assert table(settings, "Tokens by model") == [
        ["Near", "1,850", "500", "150", "2"],
        ["Other", "≈280", "0", "≈20", "1"],
    ]
    settings.sees("≈ marks an estimate")
    picture, today = chart.grab().toImage(), 44 + (chart.width() - 44) * 13 // 14
    painted = [picture.pixelColor(today, y).name().upper() for y in (70, 170)]
    assert painted == [colours().faint, colours().accent_text]
    qtbot.mouseMove(chart, QPoint(today, 100))
    settings.until(
        lambda: chart.accessibleDescription() == "Mon 4 Jan, Chat 1,000, Background 1,000"
    )
    qtbot.keyClick(chart, Qt.Key.Key_Right)
    assert chart.accessibleDescription() == "Tue 29 Dec, Chat ≈300, Background 0"
    settings.click("90 days")
    settings.sees("11 others")
    assert table(settings, "Tokens by job")[-1] == ["11 others", "66", "0", "11", "11"]


def test_the_axis_has_round_steps():
    steps = [short_number(axis_step(top)) for top in (0, 9, 4000, 4001, 170_000, 7_900_000)]
    assert steps == ["1", "5", "1k", "2k", "50k", "2M"]


def test_the_tabs_and_both_pages_fit_the_smallest_window(settings, paths, clock):
    spend(paths, clock, (0, "A long name " * 20, CHAT, Usage(88_000_000, 8_000_000, 80_000_000)))
    window = settings.stage.window
    window.resize(window.minimumSize())
    for name in ("Schedule", "Usage"):
        settings.click(name)
        settings.settle()
        (area,) = (each for each in window.settings.findChildren(QScrollArea) if each.isVisible())
        assert area.widget().width() <= area.viewport().width()
    for tab in map(settings.find, TABS):
        shown = tab.visibleRegion().boundingRect().size()
        assert shown.expandedTo(tab.sizeHint()) == shown
