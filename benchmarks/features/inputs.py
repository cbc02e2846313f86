"""Generated contents for a home. The seed of the prose decides all of them."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta

from benchmarks.features.home import Home
from benchmarks.memory_scale import Prose
from sidekin.core.clock import Clock, system_clock
from sidekin.core.messages import Message
from sidekin.home.proactive.job import PROACTIVE_FILE
from sidekin.home.proactive.layout import END_MARKER
from sidekin.home.proactive.values import DAY_NAMES
from sidekin.schedule.alerts import Alerts, new_reminder
from sidekin.schedule.bell import Bell
from sidekin.store.conversations import ConversationStore
from sidekin.store.database import Database


def paragraph(prose: Prose, sentences: int) -> str:
    return " ".join(f"{prose.sentence(4, 18)}." for _ in range(sentences))


def identifier(prose: Prose) -> str:
    return prose.random.randbytes(16).hex()


@contextmanager
def database(home: Home) -> Iterator[Database]:
    with closing(Database(home.paths.database)) as opened, opened.transaction():
        yield opened


def add_chat(
    opened: Database, prose: Prose, turns: int, clock: Clock = system_clock
) -> tuple[str, list[Message]]:
    store, chat_id, said = ConversationStore(opened, clock), identifier(prose), []
    store.create(chat_id, prose.sentence(2, 6), "Test")
    for _ in range(turns):
        question = Message("user", f"{prose.sentence(4, 25)}?")
        answer = Message("assistant", paragraph(prose, prose.random.randint(1, 5)), profile="Test")
        said += [store.put(chat_id, question), store.put(chat_id, answer)]
    return chat_id, said


def add_chats(home: Home, prose: Prose, chats: int, turns: int) -> str:
    """Returns the id of the last."""
    with database(home) as opened:
        return [add_chat(opened, prose, turns)[0] for _ in range(chats)][-1]


def append(home: Home, name: str, text: str) -> None:
    path = home.paths.agent_files / name
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a", encoding="utf-8") as file:
        file.write(text)


def add_jobs(home: Home, prose: Prose, count: int) -> None:
    def job(number: int) -> str:
        at = f'time: "{prose.random.randrange(6, 22):02}:{prose.random.randrange(60):02}"'
        rhythm = "daily" if number % 2 else f"weekly\nday: {prose.random.choice(DAY_NAMES)}"
        keys = f"id: job_{number}\nfrequency: {rhythm}\n{at}\ninstruction: {paragraph(prose, 1)}"
        return f"### {prose.sentence(2, 4)}\n```yaml\n{keys}\n```\n\n"

    path = home.paths.agent_files / PROACTIVE_FILE
    jobs = "".join(map(job, range(count)))
    path.write_text(path.read_text("utf-8").replace(END_MARKER, jobs + END_MARKER), "utf-8")


def alerts(home: Home, opened: Database) -> Alerts:
    return Alerts(opened, system_clock, Bell(home.paths, opened, lambda event: None))


def add_reminders(home: Home, prose: Prose, count: int, within: timedelta) -> None:
    """From an hour ahead, so that none rings during a measurement."""
    soon = datetime.now(UTC) + timedelta(hours=1)
    with database(home) as opened:
        for _ in range(count):
            at = soon + within * prose.random.random()
            alerts(home, opened).put(new_reminder(prose.sentence(2, 7), at))


def bank_export(prose: Prose, rows: int) -> str:
    chance = prose.random
    payees = [prose.sentence(1, 3) for _ in range(60)]
    lines = (
        f"2026-{chance.randint(1, 12):02}-{chance.randint(1, 28):02},{chance.choice(payees)},"
        f"{chance.choice(['Food', 'Travel', 'Home', 'Subscriptions'])},{chance.uniform(-90, 9):.2f}"
        for _ in range(rows)
    )
    return "\n".join(["Date,Payee,Category,Amount", *lines, ""])
