"""The key in a watched page's address stays on this computer."""

import zipfile
from contextlib import closing
from dataclasses import replace

import pytest

from sidekin.assistant import Assistant
from sidekin.core.actions import Source
from sidekin.home.paths import Paths
from sidekin.home.proactive.job import Job, Timing
from sidekin.home.secrets import Secrets
from sidekin.schedule.permits import Permit
from sidekin.schedule.watch_keys import WatchKeys, watched_in
from sidekin.store.database import Database
from sidekin.store.marks import Marks
from sidekin.upkeep.backup import back_up
from sidekin.upkeep.jobs.watching import BrokenWatchError, look
from tests.support.imports import told

OLD, NEW = (f"https://shop.example/orders?token={key}" for key in ("OldSesame77", "NewSesame88"))


async def test_no_part_of_an_export_holds_the_key_and_both_ends_say_so(agent, clock, tmp_path):
    home, note = agent.assistant, f"- Saw it at {NEW}\n"
    await agent.chat(say=f"Watch {NEW} for me")
    watch = Job("", "Orders", f"Tell me about {OLD}", Timing(), enabled=False, watch=OLD)
    job = await home.calendar.save(None, watch, Permit())
    await home.calendar.save(job, replace(job, watch=NEW), Permit())
    home.files.path("memory/shop.md").write_text(note, "utf-16")
    with closing(Database(home.paths.database)) as database:
        Marks(database).add("memory/shop.md", "", note, [Source("a page", False)])
    own = home.files.path("PROACTIVE.md")
    back_up({own.name: own}, home.paths.backups, "reset", clock.now)
    before = own.read_bytes()

    exported = await home.transfer.export(tmp_path / "home.zip")
    with zipfile.ZipFile(exported.path) as archive:
        texts = {name: archive.read(name).replace(b"\0", b"") for name in archive.namelist()}
    assert [name for name, text in texts.items() if b"sesame" in text.lower()] == []
    assert not [name for name in texts if name.endswith(".zip")]
    assert "enter the address again for: Orders\nBackups were left out" in str(exported)
    assert own.read_bytes() == before

    secrets = Secrets(lambda: agent.user.keyring)
    other = Assistant(Paths(tmp_path / "new", tmp_path / "models"), clock=clock, secrets=secrets)
    report = await other.transfer.bring_in(exported.path)
    assert "The key in the address of “Orders”: Edit the watch" in told(report, "Left out")
    restored = (await other.calendar.details(job.id)).job
    assert restored.watch == "https://shop.example/orders?token=[hidden]"
    with pytest.raises(BrokenWatchError, match="whole address again"):
        await look(other._services.schedule, restored)
    with closing(Database(other.paths.database)) as database:
        assert Marks(database).sources("memory/shop.md", other.files.read("memory/shop.md").text)
    await other.close()


@pytest.mark.parametrize(
    ("line", "text", "hidden"),
    [
        ("watch: https://me:hunter2@a.example/", "me:hunter2@a.example/", "me:[hidden]@a.example/"),
        ('# Watch: "a.example?k=sésame"', r"a.example?k=s\u00e9same", "a.example?k=[hidden]"),
        ("watch:\n  a.example?k=sesame99", "a.example?k=sesam…", "a.example?k=[hidden]…"),
        ("watch: https://a.example?page=2", "2 of a.example?page=23", "2 of a.example?page=23"),
        ("watch: https://a.example/news", "a.example/news", "a.example/news"),
    ],
)
def test_an_address_is_blanked_however_it_is_written_and_nothing_else_is(line, text, hidden):
    assert WatchKeys(watched_in(line)).hidden_in(text) == hidden
