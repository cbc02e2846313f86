"""The Telegram section, in the running app."""

import re

from PySide6.QtGui import QGuiApplication

from sidekin.ui.settings.accounts.telegram import telegram_section
from sidekin.ui.wizard.about import AboutPage
from tests.support.driver import files_holding
from tests.support.telegram_server import TOKEN, TelegramServer


def test_a_bot_is_added_paired_used_and_unpaired(running, server, paths):
    with TelegramServer() as telegram:
        section = running.show(telegram_section(running.session))
        running.click("Add a Telegram bot")
        running.find("Token").setText("my password")
        running.click("Test")
        running.sees("That is not a bot's token")
        running.find("Token").setText(f" {TOKEN}\n")
        running.click("Use a server of my own")
        running.find("Bot API server").setText(telegram.address)
        running.click("Save")
        running.sees("Not paired yet")

        running.click("Get a pairing code")
        running.sees("Waiting for the code until")
        running.click("Copy link")
        code = re.search(r"\w{5}-\w{5}", running.text())[0]
        assert QGuiApplication.clipboard().text() == f"https://t.me/sams_bot?start={code}"
        telegram.write(code)
        running.sees("Paired with Sam (@sam).")
        assert code not in running.text()

        running.click("Send reminders, job results and their approvals to the phone")
        running.remind("Call the vet")
        running.sleep(minutes=2)
        running.until(lambda: any("Call the vet" in text for text in telegram.texts()))
        assert running.ringing == ["Call the vet"]

        telegram.poll_elsewhere()
        running.sees("Another program is collecting")
        running.click("Unpair")
        running.click("Unpair now")
        running.sees("Not paired yet")
        assert files_holding(paths.home, TOKEN) == []
        section.hide()


def test_the_wizard_offers_only_ways_that_reach_the_user(screen):
    answers = screen.core(lambda assistant: assistant.onboarding.current())
    page = screen.show(AboutPage(screen.session.bridge, answers))
    ways = screen.find("Best way to reach you")
    offered = [ways.itemText(index) for index in range(ways.count())]
    assert offered == ["This computer", "Telegram (pair in Settings)"]
    ways.setCurrentIndex(1)
    assert page.apply(answers).user.messaging_platform == "Telegram"
