"""Brings one task's YAML into line with a job, by changing only the keys that differ."""

import re
from contextlib import suppress
from dataclasses import asdict
from datetime import time
from typing import Any

from sidekin.core.errors import SidekinError
from sidekin.core.wording import shorten
from sidekin.home.proactive.entries import Value, read_entries
from sidekin.home.proactive.job import INTERVAL_UNITS, OUTCOMES_KEPT, Job, Outcome, Timing
from sidekin.home.proactive.values import DAY_NAMES, NO_FIRST_DATE, read_value
from sidekin.home.proactive.writing import with_items, with_key, with_text, without_key, written

LONGEST_RESULT = 500

_ORDER = (
    *("id", "frequency", "every", "cron", "time", "day", "starting", "conditions", "enabled"),
    *("priority", "permission_tier", "action", "attached_skills", "watch", "if_missed"),
    "instruction",
)
# Written even when they hold the default, so that whoever opens the file can find them.
_ALWAYS_SHOWN = ("enabled", "priority", "permission_tier")
_UNREADABLE = object()


def settings_of(job: Job) -> dict[str, Any]:
    """Each key that the user sets, as it will be read back. Refuses what would not run."""
    fields = vars(job) | vars(job.timing)
    frequency = job.timing.frequency
    try:
        read = {
            key: read_value(key, _typed(key, fields[key], frequency), frequency) for key in _ORDER
        }
        for key in ("id", "frequency", "instruction"):
            if read[key] is None:
                raise SidekinError(f"It has no {key}.")
        if job.timing.every > 1 and not job.timing.starting:
            raise SidekinError(NO_FIRST_DATE)
    except SidekinError as error:
        raise SidekinError(f"The job was not saved. {error}") from None
    return {key: _DEFAULTS[key] if value is None else value for key, value in read.items()}


def new_body(settings: dict[str, Any]) -> str:
    body = f"id: {written(settings['id'])}\n"
    for key in _ORDER[1:]:
        is_wanted = key in _ALWAYS_SHOWN or (key == "frequency" and not settings["cron"])
        if is_wanted or settings[key] != _DEFAULTS[key]:
            body = _with_setting(body, key, settings)
    return f"{body}run_count: 0\noutcome_history: []\n"


def changed_body(body: str, settings: dict[str, Any], frequency_in_heading: str) -> str:
    typed = {key: entry.node.value for key, entry in read_entries(body).items()}
    unstated = frequency_in_heading or ("daily" if settings["cron"] else "")
    typed["frequency"] = typed.get("frequency") or unstated
    old_frequency = _read("frequency", typed["frequency"], "")
    if not typed["frequency"]:
        body = _with_setting(body, "frequency", settings)
    for key in _ORDER:
        # A day or an interval means something else once the frequency has changed.
        frequencies = {old_frequency, settings["frequency"]}
        if any(_read(key, typed.get(key), each) != settings[key] for each in frequencies):
            body = _with_setting(body, key, settings)
    return body


def body_with_outcome(body: str, outcome: Outcome) -> str:
    entries = read_entries(body)
    runs, history = (
        entries[key].node.value if key in entries else None
        for key in ("run_count", "outcome_history")
    )
    read_value("outcome_history", history, "")  # What is not a list is not ours to replace.
    body = with_key(body, "run_count", str((read_value("run_count", runs, "") or 0) + 1))
    result = outcome.result.encode(errors="replace").decode()
    if len(result) > LONGEST_RESULT:
        result = shorten(result, LONGEST_RESULT)
    record = asdict(outcome) | {"result": result}
    lines = [f"{key}: {_scalar(value)}" for key, value in record.items()]
    return with_items(
        body, "outcome_history", range(len(history or ""))[1 - OUTCOMES_KEPT :], [lines]
    )


def _read(key: str, value: Value, frequency: str) -> Any:
    with suppress(SidekinError):
        read = read_value(key, value, frequency)
        return _DEFAULTS[key] if read is None else read
    return _UNREADABLE


def _with_setting(body: str, key: str, settings: dict[str, Any]) -> str:
    value = settings[key]
    if value is None or value == "" or (key, value) == ("every", 1):
        return without_key(body, key)
    if key == "every":
        return with_key(body, key, f"{value} {INTERVAL_UNITS[settings['frequency']]}s")
    if key == "instruction":
        return with_text(body, key, value)
    if isinstance(value, tuple):
        return _with_names(body, key, value)
    if key == "day" and settings["frequency"] == "weekly":
        value = DAY_NAMES[value]
    return with_key(body, key, _scalar(value))


def _with_names(body: str, key: str, names: tuple[str, ...]) -> str:
    entry = read_entries(body).get(key)
    items = entry.node.value if entry and isinstance(entry.node.value, list) else []
    kept: list[int] = []
    for place, item in enumerate(items):
        if _read(key, [item], "") == names[len(kept) : len(kept) + 1] != ():
            kept.append(place)
    return with_items(body, key, kept, [[written(name)] for name in names[len(kept) :]])


def _scalar(value: object) -> str:
    if isinstance(value, time):
        return f'"{value:%H:%M}"'
    return written(value) if isinstance(value, str) else str(value).lower()


def _typed(key: str, value: Any, frequency: str) -> Value:
    """As if it had been typed into the file, so that one set of rules judges both."""
    if isinstance(value, tuple | list):
        return list(value)
    if isinstance(value, time):
        return f"{value:%H:%M}"
    if key == "day" and frequency == "weekly" and value in range(7):
        return DAY_NAMES[value]
    if isinstance(value, str) and re.search("[\ud800-\udfff]", value):
        raise SidekinError(f"Its {key} is not valid Unicode.")
    return None if value is None else str(value)


_DEFAULTS = vars(Job("", "", "", Timing())) | vars(Timing())
