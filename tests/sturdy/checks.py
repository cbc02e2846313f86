"""Compares a home, just as a life left it, with all that has been acknowledged."""

import re
import shutil
import sqlite3
import tempfile
from collections import Counter, defaultdict
from contextlib import closing
from functools import lru_cache
from pathlib import Path

from sidekin.core.errors import SidekinError
from sidekin.home.files import AgentFiles, templates
from sidekin.home.formats.catalogue import CATALOGUE
from sidekin.home.logs import CONVERSATION_HISTORY, EVENTS, LOGS, UNPROCESSED_EVENTS, read_entries
from sidekin.home.markdown import Markdown
from sidekin.home.memories import MEMORY_FILE, read_memories
from sidekin.home.settings import SettingsFile
from sidekin.home.task_history import TASK_HISTORY
from sidekin.home.todos import TODOS_FILE, read_todos
from tests.sturdy import script
from tests.support.fakes import FakeClock

_REWRITTEN = {script.EDITED_FILE, "USER.md", "PROACTIVE.md", "TASKS.md", TODOS_FILE}


class Promises:
    def __init__(self):
        self.acknowledged = defaultdict(list)
        self.possible = {"edit": set(), "settings": set()}
        """The last value that was acknowledged, and any whose saving was cut off since."""
        self.runs = Counter()

    def note(self, what, kind="", value=None, slot=""):
        if what == "ran":
            self.runs[slot] += 1
        elif what == "saving":
            self.possible[kind].add(value)
        elif what == "unsaved":
            self.possible[kind].remove(value)
        else:
            self.acknowledged[kind].append(value)
            if kind in self.possible:
                self.possible[kind] = {value}


def faults_in(paths, promises):
    # Opening the real databases would recover them, and that is the next life's work.
    with tempfile.TemporaryDirectory() as folder:
        for path in (*paths.home.glob("*.db*"), *paths.cache.glob("*.db*")):
            shutil.copy(path, folder)
        try:
            faults = [fault for path in Path(folder).glob("*.db") for fault in _damage(path)]
            with closing(sqlite3.connect(Path(folder, paths.database.name))) as database:
                return faults + _Home(paths, database, promises).faults()
        except (SidekinError, sqlite3.Error, OSError) as error:
            return [f"Unreadable: {error}"]


def _damage(path):
    with closing(sqlite3.connect(path)) as database:
        found = [*database.execute("PRAGMA integrity_check")]
        found += database.execute("PRAGMA foreign_key_check")
    return [f"Damaged: {path.name}: {row}" for row in found if row != ("ok",)]


@lru_cache(maxsize=2 * len(CATALOGUE))
def _problems(file, text):
    return file.problems(Markdown(text))


def _once(place, wanted, present):
    counts = Counter(present)
    yield from (f"Lost from {place}: {each[:40]}" for each in wanted if not counts[each])
    yield from (f"Twice in {place}: {each[:40]}" for each, count in counts.items() if count > 1)


class _Home:
    def __init__(self, paths, database, promises):
        self._paths, self._promises = paths, promises
        self._files = AgentFiles(paths, FakeClock())
        self._database = database
        self._told = promises.acknowledged

    def faults(self):
        checks = (self._whole, self._chats, self._results, self._saves, self._jobs, self._memory)
        return [fault for check in checks for fault in check()]

    def _text(self, name):
        return self._files.read(name).text

    def _column(self, query, *values):
        return [value for (value,) in self._database.execute(query, values)]

    def _logged(self, name):
        """With what is queued for it, of which the first entry may be written already."""
        text = self._text(name)
        queued = self._column("SELECT entry FROM log_queue WHERE file = ? ORDER BY id", name)
        text += "".join(queued[1:] if queued and text.endswith(queued[0]) else queued)
        return [each.text for each in read_entries(text) if each.kind.startswith(("user", "agent"))]

    def _whole(self):
        for file in CATALOGUE:
            for problem in _problems(file, self._text(file.name)):
                yield f"Does not parse: {file.name}: {problem}"
        for template in templates():
            text, original = self._text(template.name), template.read_text("utf-8")
            is_kept = template.name in _REWRITTEN or text.startswith(original.rstrip())
            if not is_kept or not text.endswith("\n"):
                yield f"Torn: {template.name}"
        for path in self._paths.agent_files.glob("memory/**/*.md"):
            if not path.read_bytes().endswith(b"\n"):
                yield f"Torn: {path.name}"
        for path in self._paths.workspace.glob("zq*.txt"):
            if path.read_text() != script.document(path.stem):
                yield f"Torn: {path.name}"
        for name in (*LOGS, MEMORY_FILE):
            for line in re.findall(r"\]:? (I own a thing.*)", self._text(name)):
                if not line.endswith("by the door"):
                    yield f"Torn: {name}: {line[:40]}"
        history = self._text(TASK_HISTORY)
        yield from _once(TASK_HISTORY, [], re.findall(r"Task ID:\*\* `(\w+)`", history))

    def _chats(self):
        said = [script.request(*each) for each in self._told["message"]]
        said += map(script.answer, self._told["reply"])
        stored = self._column(
            "SELECT json_extract(body, '$.text') FROM messages WHERE role IN ('user', 'assistant')"
            " AND coalesce(json_extract(body, '$.state'), 'complete') = 'complete'"
        )
        places = {name: self._logged(name) for name in (CONVERSATION_HISTORY, EVENTS)}
        for place, texts in {"the chats": stored, **places}.items():
            yield from _once(place, said, filter(script.MARK.search, filter(None, texts)))

    def _results(self):
        present = {
            "file": [path.stem for path in self._paths.workspace.glob("zq*.txt")],
            "reminder": self._column("SELECT json_extract(body, '$.title') FROM alerts"),
            "to-do": [todo.title for todo in read_todos(self._text(TODOS_FILE))],
        }
        for kind, marks in present.items():
            yield from _once(f"the {kind}s", self._told[kind], filter(script.MARK.match, marks))

    def _saves(self):
        possible = self._promises.possible
        if self._text(script.EDITED_FILE) not in map(script.document, possible["edit"]):
            yield f"Torn or out of date: {script.EDITED_FILE}"
        settings = SettingsFile(self._paths).read()
        if not settings.profiles or not possible["settings"] & {*settings.agent.disabled_skills}:
            yield "Out of date: the settings"

    def _jobs(self):
        yield from (f"Ran twice: {slot}" for slot, runs in self._promises.runs.items() if runs > 1)
        done = self._column(
            "SELECT strftime('%Y-%m-%d %H', at, 'unixepoch') FROM slots"
            " WHERE job_id = ? AND state = 'done'",
            script.JOB,
        )
        rounds = (self._paths.workspace / script.ROUNDS_FILE).read_text().splitlines()
        yield from _once("the ledger", self._told["job"], done)
        yield from _once(script.ROUNDS_FILE, [], filter(None, rounds))
        jobs = self._text("PROACTIVE.md")
        if jobs.count(script.JOB_INSTRUCTION) != 1:
            yield "Lost from PROACTIVE.md: the job"

    def _memory(self):
        kept = [memory.text for memory in read_memories(self._text(MEMORY_FILE))]
        yield from _once(MEMORY_FILE, map(script.sentence, self._told["memory"]), kept)
        known = {*kept, *self._logged(UNPROCESSED_EVENTS)}
        for kind, mark in self._told["message"]:
            if kind == "fact" and script.sentence(mark) not in known:
                yield f"Dropped from the queue, and not in memory: {mark}"
