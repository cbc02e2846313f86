"""Adding a mailbox in Settings, with real servers behind the form."""

from sidekin.ui.settings.accounts.mail import mail_section
from tests.support.driver import files_holding
from tests.support.mail_servers import PASSWORD, letter

INCOMING, OUTGOING = "Incoming server (IMAP)", "Outgoing server (SMTP)"


def test_a_mailbox_is_tested_saved_switched_off_and_removed(screen, box, paths):
    box.put(letter())
    section = screen.show(mail_section(screen.session))
    screen.click("Add a mailbox")
    screen.click("Save")
    screen.sees("Enter an address like")
    screen.find("Mail address").setText(box.address)
    screen.find("Password").setText("wrong")
    screen.click("Save")
    screen.sees("Choose the provider")
    for name, server in ((INCOMING, box.account.imap), (OUTGOING, box.account.smtp)):
        screen.find(name).setText(f"{server.host}:{server.port}")
    screen.find("Encryption of the outgoing server (smtp)").setCurrentText("STARTTLS")
    screen.click("Test")
    screen.sees("refused the password")
    screen.find("Password").setText(PASSWORD)
    screen.click("Save")

    screen.click(f"Test {box.address}")
    screen.sees("The inbox has 1 message.")
    assert files_holding(paths.home, PASSWORD[-6:]) == []
    screen.click(f"Use {box.address}")
    screen.until(lambda: not screen.session.settings.mail_accounts[0].enabled)
    screen.click(f"Remove {box.address}")
    screen.click("Remove")
    screen.until(lambda: not screen.session.settings.mail_accounts)
    section.close()


def test_a_known_address_brings_its_servers_and_takes_them_away_again(screen):
    section = screen.show(mail_section(screen.session))
    screen.click("Add a mailbox")
    screen.qtbot.keyClicks(screen.find("Mail address"), "sam@gmail.com")
    screen.sees("Use an app password")
    screen.find("Show the servers").setChecked(True)
    assert screen.find(INCOMING).text() == "imap.gmail.com"
    screen.qtbot.keyClicks(screen.find("Mail address"), "pany.org")
    assert screen.find(INCOMING).text() == ""
    section.close()
