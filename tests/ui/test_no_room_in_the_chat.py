from unittest.mock import patch

from sidekin.agent.transcript import Transcript
from sidekin.core.errors import DISK_FULL, DiskFullError


def test_a_reply_with_no_room_gives_way_to_the_reason_and_retry_mends_it(screen, window, server):
    server.reply("First try.", hold=True)
    server.reply("Second try.")
    screen.say("Hello")
    screen.sees("First try")
    with patch.object(Transcript, "save_progress", side_effect=DiskFullError):
        server.release()
        screen.sees(DISK_FULL)
        screen.find("Retry")
    screen.click("Retry")
    screen.find("Regenerate")
    assert [each.text for each in window.chat.messages.messages] == ["Hello", "Second try."]
    assert "First try" not in screen.text()
    assert DISK_FULL not in screen.text()
