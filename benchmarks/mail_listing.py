"""Today's mail in a box of 20,000 messages, on a real Dovecot over TLS.

    .venv/bin/python benchmarks/mail_listing.py [--messages N]

It needs what `make setup-tests` installs.
"""

import argparse
import asyncio
import os
import random
import statistics
import sys
import tempfile
import time
from datetime import datetime, timedelta
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from sidekin.assistant import Assistant
from sidekin.connectors.mail.letters import Query
from sidekin.home.paths import Paths
from sidekin.home.secrets import Secrets
from tests.support.fakes import MemoryKeyring
from tests.support.mail_servers import Box, MailServers, letter

TODAY = 60
WORDS = ("invoice", "garden", "meeting", "parcel", "school", "ticket", "dinner", "report")


def fill(servers: MailServers, box: Box, count: int, midnight: datetime, seed: int = 1) -> None:
    """Straight into its Maildir. Half are HTML, and every twentieth has a large attachment."""
    box.held()
    folder = servers.folder / "homes" / box.address.partition("@")[0] / "Maildir" / "cur"
    draw, kinds = random.Random(seed), []
    for number in range(100):
        text = " ".join(draw.choices(WORDS, k=draw.randint(30, 900)))
        message = letter(" ".join(draw.sample(WORDS, 3)), text, f"p{number}@example.org")
        if number % 2:
            message.add_alternative(f"<table><tr><td><p>{text}</p></table>", subtype="html")
        if number % 20 == 0:
            message.add_attachment(draw.randbytes(200_000), "image", "png", filename="a.png")
        kinds.append(bytes(message))
    for number in range(count):
        age = count - TODAY - number
        at = (
            midnight + (timedelta(hours=-age) if age > 0 else timedelta(seconds=-age))
        ).timestamp()
        path = folder / f"{at:.0f}.M{number}.test:2,S"
        path.write_bytes(kinds[number % len(kinds)])
        os.utime(path, (at, at))
        os.chown(path, servers.owner.pw_uid, -1)
    box.held("Drafts")
    with box.client() as app:  # A server has indexed its mail as it arrived.
        app.select_folder("INBOX")


async def measure(servers: MailServers, home: Path, count: int) -> None:
    keyring = MemoryKeyring()
    assistant = Assistant(Paths(home, home / "models"), secrets=Secrets(lambda: keyring))
    box = await servers.new_box().connect(assistant)
    midnight = assistant.now().replace(hour=0, minute=0, second=0, microsecond=0)
    fill(servers, box, count, midnight)
    print(f"{count:,} messages{'first':>16}{'median':>10}{'found':>8}")
    for name, query in {
        "Today's mail": Query(since=midnight, most=TODAY),
        "The newest 20": Query(),
        "From one sender": Query("from:p7@example.org"),
    }.items():
        times = []
        for _ in range(7):
            start = time.perf_counter()
            found = await assistant.mail.search(query)
            times.append(1000 * (time.perf_counter() - start))
            assert found.headings, found.problems
        print(f"{name:<23}{times[0]:>5.0f} ms{statistics.median(times):>7.0f} ms{found.total:>8,}")
    await assistant.close()


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--messages", type=int, default=20_000)
    count = parser.parse_args().messages
    with MailServers() as servers, tempfile.TemporaryDirectory() as home:
        os.environ["SSL_CERT_FILE"] = str(servers.authority)
        asyncio.run(measure(servers, Path(home), count))


if __name__ == "__main__":
    main()
