"""A mailbox through the real program, with a real keyring and real servers."""

import json

from tests.support.desktop import SIDEKIN, Desktop
from tests.support.driver import files_holding
from tests.support.mail_servers import PASSWORD, letter


def test_a_mailbox_is_added_read_and_removed(paths, box):
    box.put(letter(text="Friday?\x1b[2J"))
    with Desktop(paths, tray=False) as desktop:

        def run(*words, password="", status=0):
            done = desktop.run(SIDEKIN, *words, input=f"{password}\n")
            assert done.returncode == status, done.stderr
            return done.stdout + done.stderr

        adding = ["accounts", "add", "mail", box.address, "--smtp-security", "starttls"]
        for name, server in (("--imap", box.account.imap), ("--smtp", box.account.smtp)):
            adding += [name, f"{server.host}:{server.port}"]
        assert "refused the password" in run(*adding, password="wrong", status=1)
        assert "The inbox has 1 message." in run(*adding, password=PASSWORD)
        assert PASSWORD in desktop.keyring_secrets()
        assert files_holding(paths.home, PASSWORD[-6:]) == []

        (heading,) = json.loads(run("mail", "list", "--unread", "--json"))["headings"]
        assert run("mail", "read", heading["id"]).endswith("Lunch\n\nFriday?[2J\n")
        assert box.address in run("accounts", "list")
        run("accounts", "remove", box.address)
        assert desktop.keyring_secrets() == []
