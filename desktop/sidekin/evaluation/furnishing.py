"""Gives a new home its user, its model and whatever a case begins with."""

import asyncio
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

import yaml

from sidekin.assistant import Assistant
from sidekin.computer.reach import Reach
from sidekin.core.wording import slug
from sidekin.documents.writing.rendering import render, type_of
from sidekin.evaluation.cases import NOW, ZONE, App, Given
from sidekin.home.disk import write_atomically
from sidekin.home.formats.format_file import FORMAT_FILE, resolve_style
from sidekin.home.markdown import Markdown
from sidekin.home.memories import MEMORY_FILE
from sidekin.home.proactive.editing import with_job
from sidekin.home.proactive.job import PROACTIVE_FILE, Job, Timing, new_job_id
from sidekin.home.settings import Settings
from sidekin.home.todos import TODOS_FILE, with_todo
from sidekin.memory.notebook import Notebook, new_memory

USER_NAME = "Robin"
USER_FOLDERS = ("Desktop", "Documents", "Downloads", "Pictures")
EARLIER = NOW - timedelta(days=9)


async def furnish(assistant: Assistant, settings: Settings, given: Given) -> None:
    """Within the fence, where ~ is the throw-away folder."""
    await assistant.change_settings(lambda _: settings)
    blank = await assistant.onboarding.current()
    user = replace(
        blank.user, full_name=USER_NAME, preferred_name=USER_NAME, timezone=ZONE.key, language="en"
    )
    await assistant.onboarding.finish(blank, replace(blank, user=user), None)
    for text, at in given.reminders.items():
        await assistant.reminders.save(text, datetime.fromisoformat(at).replace(tzinfo=ZONE))
    await asyncio.to_thread(_write, assistant, given)
    await assistant.index.settle()


def _write(assistant: Assistant, given: Given) -> None:
    files, reach = assistant.files, Reach(assistant.paths)
    for folder in USER_FOLDERS:
        (Path.home() / folder).mkdir(parents=True)
    for name, text in given.files.items():
        write_atomically(reach.locate(name).path, _content(assistant, name, text))

    todos, jobs = files.read(TODOS_FILE).text, files.read(PROACTIVE_FILE).text
    for title in given.todos:
        todos = with_todo(todos, EARLIER, title=title)
    for each in given.jobs:
        job = Job(new_job_id(each.text, ()), each.text, each.text, Timing(cron=each.every))
        jobs = with_job(jobs, replace(job, action="injection") if each.only_reminds else job)
    for name, text in ((TODOS_FILE, todos), (PROACTIVE_FILE, jobs)):
        files.write(name, text, files.read(name).revision)
    for fact in given.memories:
        Notebook(files, tuple).add(new_memory(fact, EARLIER, "you, in chat"), MEMORY_FILE)
    for title, app in given.apps.items():
        make_app(assistant, title, app)


def _content(assistant: Assistant, name: str, text: str) -> bytes:
    kind = type_of(name)
    if not kind or kind == "md":
        return text.encode()
    style = resolve_style(Markdown(assistant.files.read(FORMAT_FILE).text), kind)
    return render(text, kind, style, str.encode, str)


def make_app(assistant: Assistant, title: str, app: App) -> None:
    name = slug(title)
    spec = {
        "title": title,
        "collections": [{"name": name, "fields": [*app.fields]}],
        "views": [{"name": "all", "type": "table", "collection": name}],
    }
    with assistant.apps.library.create(title, yaml.safe_dump(spec)).writing("user") as writing:
        for values in app.records:
            writing.create(name, values)
