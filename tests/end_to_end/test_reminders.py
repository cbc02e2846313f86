"""Reminders in the running program, set from outside it, with a real notification server."""

import json
import os
import time

from tests.end_to_end.test_starting_and_closing import is_at_rest
from tests.support.desktop import SIDEKIN, App, Notifications
from tests.support.diary import END
from tests.support.waiting import until

BUTTONS = {"Snooze", "Done"}
JOB = """### [HOURLY] Water
```yaml
id: water
cron: "{minute} * * * *"
action: injection
instruction: Drink water
```

"""


def test_reminders_from_other_programs_ring_with_no_model(desktop, server, paths):
    def coming():
        listed = json.loads(desktop.run(SIDEKIN, "schedule", "list", "--json", check=True).stdout)
        return [each["title"] for each in listed]

    def tray():
        return app.look()["tray_tip"].removeprefix("Sidekin: ")

    notifications, app = Notifications(desktop), App(desktop, "--hidden")
    until(lambda: is_at_rest(app), "every thread to sleep")
    for count, (text, button) in enumerate([("Stretch", "Snooze"), ("Call Mum", "Done")], 1):
        desktop.run(SIDEKIN, "schedule", "remind", "in 2 seconds", text, check=True)
        until(lambda count=count: len(notifications.received) == count, "its notification")
        assert (notifications.received[-1], tray()) == ((text, "", BUTTONS), "needs you")
        notifications.press(button)
        until(lambda: notifications.on_screen == 0 and tray() == "ready")
    assert coming() == ["Stretch"]
    until(lambda: is_at_rest(app), "every thread to sleep again")

    file = paths.agent_files / "PROACTIVE.md"
    now = time.time()
    job = JOB.format(minute=time.localtime(now).tm_min)
    (draft := file.with_name("draft")).write_text(file.read_text().replace(END, job + END))
    os.utime(draft, (now - 61,) * 2)  # A job counts from its edit, so this spares a wait.
    draft.replace(file)
    until(lambda: notifications.received[2:], "the job's reminder")
    assert notifications.received[2] == ("Drink water", "", BUTTONS)
    notifications.click()
    app.sees("Drink water")
    app.click("Done")
    until(lambda: tray() == "ready")
    assert not server.requests
    app.quit()
