"""Small folders in the layouts of other agents, and ways to look at a home after an import."""

import json
import sqlite3
from contextlib import closing

from sidekin.home.logs import read_entries
from sidekin.home.markdown import Markdown
from sidekin.home.proactive.reading import read_proactive
from sidekin.home.user import read_user
from tests.support.skill_files import skill_text, write_tree

KEY = "sk-marker-7f3a91c0d2e84b5566"

JOBS = """# Recurring work

Their own account of how jobs are run.

<!-- PROACTIVE_TASKS_START -->

### [DAILY] Tide table
```yaml
id: tides
frequency: daily
time: 18:00  # before supper
enabled: true
colour: teal
instruction: Look up tomorrow's tides.
```

### [WEEKLY] Rigging check
```yaml
id: rigging
frequency: weekly
instruction: List what wore out.
```

<!-- PROACTIVE_TASKS_END -->

## Goals, Plan, and Status

### Long-Term Goals
Sail to the Azores.

### Current Focus
No focus has been defined yet.
"""

CRAFTBOT = {
    "agent_file_system/SOUL.md": "# Soul\n\n## Personality\n- Salty\n\n## Tone\n- Few words\n",
    "agent_file_system/USER.md": (
        "## Identity\n- **Full Name:** Ada King\n- **Email:** (Ask the user later)\n"
        "- **Timezone:** Atlantic/Azores\n\n## Agent Interaction\n"
        "- **Approval Required For:** file deletion\n\n## Life Goals\n\nOwn a ketch.\n"
    ),
    "agent_file_system/AGENT.md": "## Runtime\nTheir manual.\n",
    "agent_file_system/FORMAT.md": "## global\n\n### Colors\n- Highlight: #123456\n",
    "agent_file_system/PROACTIVE.md": JOBS,
    "agent_file_system/MEMORY.md": "## Memory\n[2026-05-01 08:00:00] [preference] Likes oolong",
    "agent_file_system/CONVERSATION_HISTORY.md": (
        "## Conversations\n[2026/05/01 08:00:00] [user]: What is a ketch?\n"
        "[2026/05/01 08:00:04] [agent]: A boat.\n\n# Masts\nIt has two.\n"
    ),
    "agent_file_system/TASK_HISTORY.md": "### Task: Chart\n- **Task ID:** `t1`\n",
    "agent_file_system/workspace/route.csv": "port,day\n",
    "agent_file_system/workspace/missions/refit/INDEX.md": "# Refit\n",
    "agent_file_system/workspace/tmp/t1/draft.txt": "scratch",
    "agent_file_system/workspace/.env": f"TOKEN={KEY}",
    "skills/knots/SKILL.md": skill_text("knots"),
    "skills/flags/SKILL.md": skill_text("flags"),
    "app/config/skills_config.json": '{"disabled_skills": ["flags"]}',
    "app/config/settings.json": json.dumps(
        {
            "general": {"agent_name": "Bosun"},
            "model": {"llm_provider": "anthropic", "llm_model": "large-1"},
            "api_keys": {"anthropic": KEY},
        }
    ),
    "app/config/mcp_config.json": json.dumps(
        {
            "mcp_servers": [
                {"name": "charts", "command": "charts", "args": ["--token", KEY], "enabled": True},
                {"name": "unused", "command": "unused", "enabled": False},
            ]
        }
    ),
    "app/config/scheduler_config.json": json.dumps(
        {
            "schedules": [
                {"name": "Pulse", "payload": {"type": "proactive_heartbeat"}},
                {"name": "Bilge", "instruction": "Ask.", "schedule": "every sunday at 5pm"},
            ]
        }
    ),
}

AXIOM = {
    "config/AGENTS.md": "# Rules\n\n## Red Lines\n- Never reef late.\n",
    "config/HEARTBEAT.md": "# Checks\n\n1. Look at the barometer.\n",
    "config/TASKS.md": "# Guidelines\n\n<!-- none so far -->\n",
    "config/settings.json": '{"timezone": "Asia/Tokyo"}',
    "config/secrets.json": json.dumps({"env": {"TOKEN": KEY}}),
    "config/providers.json": json.dumps(
        {"providers": [{"providerType": "google", "apiKey": KEY, "enabledModels": ["wide-2"]}]}
    ),
    "memory/SOUL.md": "# Soul\n\nYou are a harbour pilot.\n",
    "memory/MEMORY.md": (
        "# Core\n\nThis file is for lessons.\n\n## Lessons\n\n"
        "- Grease the winch\n  - twice a year\n"
        "\n### Engine\n\nBleed it with:\n\n```\n## not a heading\npump --prime\n```\n"
        "\n## Other\n\n(none yet)\n"
    ),
    "memory/users/admin.md": (
        "# Profile\n\n## Basic Info\n- Name: Ada King\n- Location: (not set)\n- Boat: Petrel\n"
        "\n## Crew\n- Name: the mate\n\n## Notes\n\n(none yet)\n"
    ),
    "memory/users/guest.md": "- Name: A guest\n",
    "memory/wiki/harbours.md": "---\naliases: [ports]\n---\n# Harbours\n\nHorta is sheltered.\n",
    "memory/daily/2026-05-01.md": "- Painted the hull\n",
    "memory/sources/articles/2026-05-01-tides.md": "As captured.\n",
    "skills/someone/splices/SKILL.md": skill_text("splices"),
}


def turns(*said):
    return "".join(json.dumps({"role": role, "content": text}) + "\n" for role, text in said)


CLOTHO = {
    "workspace/PERSONALITY.md": "# Character\n\nDry as a biscuit.\n",
    "workspace/USER.md": "# User\n\nName: Ada King\nTime zone: asia/tokyo\n\nSails at weekends.\n",
    "workspace/AGENTS.md": "## Active Projects\n- The refit is half done.\n",
    "config.json": json.dumps(
        {
            "api_token": KEY,
            "permissions": {"mode": "autonomous", "tool_overrides": {"bash": "allow"}},
            "mcp": {"servers": {"log book": {"transport": "stdio", "command": "logbook"}}},
        }
    ),
    "profiles.json": json.dumps(
        {
            "default": "main",
            "profiles": {"main": {"provider": "openai", "model": "big-3", "api_key": KEY}},
        }
    ),
    "jobs/log.yaml": 'name: Log\ntrigger:\n  expression: "0 9 * * 1-5"\nprompt: Write the log.\n',
    "projects/one.jsonl": turns(
        ("system", "Their prompt"),
        ("user", "yes"),
        ("assistant", [{"type": "text", "text": "Sure?"}, {"type": "tool_use", "name": "bash"}]),
        ("tool", "output"),
        ("user", "yes"),
    ),
    "mcp/tokens/charts.json": json.dumps({"access_token": KEY}),
    "skills/knots/SKILL.md": skill_text("knots"),
}

STARTER = {
    "profile.md": "# Profile\n\n- Name: Ada King\n- Prefers aisle seats\n",
    "memory/travel.md": "Source: a chat. Observed.\n\n- Dislikes ferries\n",
    "tasks.json": json.dumps(
        {"version": 1, "tasks": [{"id": "pack", "title": "Pack", "status": "open", "bag": "red"}]}
    ),
}


def axiom_database(path):
    path.parent.mkdir(parents=True)
    with closing(sqlite3.connect(path)) as database:
        database.executescript(
            f"""
            CREATE TABLE users (id INTEGER PRIMARY KEY, username, password_hash);
            INSERT INTO users VALUES (1, 'admin', '{KEY}'), (2, 'guest', '');
            CREATE TABLE sessions (id, type);
            INSERT INTO sessions VALUES ('a', 'interactive'), ('b', 'heartbeat');
            CREATE TABLE chat_messages (session_id, user_id, role, content, timestamp);
            INSERT INTO chat_messages VALUES
                ('a', 1, 'user', 'Wind?', '2026-05-01 23:00:00'),
                ('a', 1, 'tool', 'raw', '2026-05-01 23:00:01'),
                ('a', 1, 'assistant', 'West.', '2026-05-01 23:00:02'),
                ('b', 1, 'user', 'Tick', '2026-05-01 23:30:00'),
                ('c', 2, 'user', 'Private', '2026-05-01 23:40:00');
            CREATE TABLE memories (user_id, content, timestamp);
            INSERT INTO memories VALUES (1, 'Moors at berth 9', '2026-05-01 23:05:00');
            CREATE TABLE scheduled_tasks (name, prompt, schedule, enabled, action_type);
            INSERT INTO scheduled_tasks VALUES ('Water', 'Drink up', '0 * * * *', 1, 'injection');
            """
        )


def snapshot(folder, *skipped):
    """Every file and folder, with its bytes."""
    found = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*")}
    return {
        name: path.is_file() and path.read_bytes()
        for name, path in found.items()
        if not name.startswith(skipped)
    }


class Home:
    def __init__(self, assistant, scratch):
        self.assistant, self.transfer, self.paths = assistant, assistant.transfer, assistant.paths
        self.path, self.source = assistant.files.path, scratch / "source"

    async def bring(self, tree=None, **options):
        """Imports the source folder, after writing these files into it."""
        return await self.transfer.bring_in(write_tree(self.source, tree or {}), **options)

    def text(self, name):
        return self.assistant.files.read(name).text

    def change(self, name, old, new):
        assert old in self.text(name)
        self.path(name).write_text(self.text(name).replace(old, new), encoding="utf-8")

    def user(self):
        return read_user(Markdown(self.text("USER.md")))

    def jobs(self):
        return {job.title: job for job in read_proactive(self.text("PROACTIVE.md")).jobs}

    def log(self, name="CONVERSATION_HISTORY.md"):
        return [(entry.kind, entry.text) for entry in read_entries(self.text(name))]

    def state(self, *skipped):
        """All that an import may change but the database, whose bytes change by themselves."""
        return snapshot(self.paths.home, "sidekin.", "locks", "logs", *skipped)


def told(report, outcome):
    return "\n".join(f"{i.name}: {i.detail}" for i in report.items if i.outcome == outcome)
