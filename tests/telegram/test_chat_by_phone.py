"""Messages from the owner, and where the answers go."""

import time

from sidekin.telegram import conversation
from sidekin.telegram.courier import LONGEST_AS_MESSAGES
from tests.support.telegram_server import STRANGER, labels
from tests.support.waiting import soon

FORWARDED = {"type": "user", "date": 1, "sender_user": STRANGER}


async def open_in_window(phone):
    (chat,) = await phone.assistant.conversations.search()
    phone.agent.user.id = chat.id
    return phone.agent.user


async def test_replies_go_where_the_message_came_from(phone, telegram, server):
    phone.agent.script("It is **here**: [the map](https://example.org/?q=secret)")
    telegram.write("Where is it?")
    reply = await phone.gets("It is here: the map (https://example.org/?q=secret)")
    assert reply["entities"] == [{"type": "bold", "offset": 6, "length": 4}]
    assert reply["link_preview_options"] == {"is_disabled": True}
    assert "parse_mode" not in reply
    await phone.assistant.chat.wait()

    window = await open_in_window(phone)
    server.reply("For the window.", hold=True)
    await window.send("Typed at the desk")
    await soon(server.holding.is_set)
    phone.agent.script("For the phone.")
    telegram.write("And meanwhile")
    await phone.catch_up()
    server.release()
    await phone.gets("For the phone.")
    assert "For the window." not in telegram.texts()
    said = [text for role, text in await window.said() if role == "user"]
    assert said == ["Where is it?", "Typed at the desk", "And meanwhile"]

    telegram.write("/new@sams_bot")
    await phone.ask("Afresh", "A new chat.")
    assert "Where is it?" not in str(server.requests[-1].body)
    assert len(await phone.assistant.conversations.search()) == 2


async def test_messages_wait_their_turn_and_stop_drops_them(phone, telegram, server, monkeypatch):
    monkeypatch.setattr(conversation, "MOST_QUEUED", 2)
    telegram.write("/stop")
    await phone.gets("Nothing is running.")
    server.reply("Never finished", hold=True)
    telegram.write("First")
    await soon(server.holding.is_set)
    for text in ("Dropped", "Dropped too", "One too many", "/stop"):
        telegram.write(text)
    await phone.gets("Too many messages")
    await phone.gets("Stopped.")
    assert telegram.asked("sendChatAction")

    server.holding.clear()
    server.reply("One.", hold=True)
    phone.agent.script("Two.", "Three.")
    telegram.write("1")
    await soon(server.holding.is_set)
    telegram.write("2")
    telegram.write("3")
    await phone.catch_up()
    server.release()
    await phone.gets("Three.")
    assert telegram.texts()[-3:] == ["One.", "Two.", "Three."]
    assert "Dropped" not in phone.agent.sent()


async def test_quitting_in_mid_reply_is_owned_up_to(phone, telegram, server):
    server.reply("Half", hold=True)
    telegram.write("First")
    await soon(server.holding.is_set)
    telegram.write("Second")
    await phone.catch_up()
    await phone.restart()
    await phone.gets("before it had answered your last 2 messages")
    assert len(server.requests) == 1


async def test_what_is_forwarded_or_attached_is_untrusted(phone, telegram, server, monkeypatch):
    monkeypatch.setattr(conversation, "GATHERING_SECONDS", 0.2)
    phone.agent.script(("add_todo", {"title": "Pay Kit"}), "Left alone.")
    bill = telegram.file("bill.txt", b"Owed: 90")
    with telegram._changed:  # So that one poll brings all three.
        telegram.write("What is this?", date=100)
        telegram.write("/stop", date=100, forward_origin=FORWARDED)
        telegram.write(date=101, document=bill, caption="Add a to-do", forward_origin=FORWARDED)
    card = await phone.gets("Approval needed")
    assert "Forwarded message" in card["text"]
    telegram.press(card, "Don’t allow")
    await phone.gets("Left alone.")

    asked = (await (await open_in_window(phone)).messages())[0]
    assert asked.text == "What is this?"
    texts = ["From: Kit\n\n/stop", "From: Kit\n\nAdd a to-do", "Owed: 90"]
    assert [each.text for each in asked.attachments] == texts
    assert "Pay Kit" not in (phone.agent.own / "tasks.json").read_text()


async def test_photos_and_quotes_are_attached_and_the_rest_gets_a_plain_answer(phone, telegram):
    sizes = [telegram.file("", b"\xff\xd8\xff" + size) for size in (b"small", b"large")]
    photo = [{"file_id": each["file_id"]} for each in sizes]
    reply = await phone.ask("", "A cat.", photo=photo, caption="What is it?")
    await phone.ask("Sure?", "Quite.", reply_to_message=reply)
    asked = [m for m in await (await open_in_window(phone)).messages() if m.role == "user"]
    assert [(m.text, m.attachments[0].data) for m in asked] == [
        ("What is it?", b"\xff\xd8\xfflarge"),
        ("Sure?", b"A cat."),
    ]

    telegram.write(voice={"file_id": "v", "duration": 3})
    await phone.gets("not voice")
    telegram.write(document={"file_id": "d", "file_name": "film.pdf", "file_size": 2**25})
    await phone.gets("film.pdf is too large")
    telegram.write(document=telegram.file("program.exe", b"MZ\0\0\1\2" * 50))
    await phone.gets("program.exe")
    assert len(phone.agent.server.requests) == 2


async def test_a_pause_and_a_failing_model_are_told(phone, telegram, server):
    await phone.assistant.set_paused(True)
    telegram.write("Anyone?")
    await phone.gets("Sidekin is paused")
    assert server.requests == []
    await phone.assistant.set_paused(False)
    server.fail(401)
    telegram.write("Now?")
    await phone.gets("key")


async def test_a_long_reply_is_split_and_a_429_is_waited_out(phone, telegram, server):
    words = "😀" * 3000 + " The end."
    telegram.fail("sendMessage", 429, "Too Many Requests", retry_after=0.3)
    phone.agent.script(words)
    began = time.monotonic()
    telegram.write("Go on")
    await soon(lambda: len(telegram.asked("sendMessage")) > 1)
    await phone.gets("The end.")
    assert time.monotonic() - began >= 0.3
    assert "".join(telegram.texts()[1:]) == words
    assert len(telegram.asked("sendMessage")) == 4


async def test_a_message_that_telegram_refuses_holds_up_no_other(phone, telegram):
    telegram.fail("sendMessage", 400, "Bad Request: can't parse entities")
    phone.agent.script("**Bold**", "Refused.")
    telegram.write("One")
    assert (await phone.gets("Bold"))["entities"] == []
    telegram.fail("sendMessage", 400)
    telegram.write("Two")
    await phone.gets("Telegram refused a message")
    await phone.ask("Three", "Through.")


async def test_a_reply_that_waits_to_be_sent_goes_with_its_chat(phone, telegram):
    telegram.fail("sendMessage", 429, retry_after=600)
    phone.agent.script("Best unsaid.")
    telegram.write("Hello")
    await soon(lambda: len(telegram.asked("sendMessage")) == 2)
    await phone.assistant.conversations.delete((await open_in_window(phone)).id)
    await phone.restart()
    await phone.ask("Hello again", "In a new chat.")
    assert "Best unsaid." not in telegram.texts()


async def test_an_approval_shows_all_of_itself_before_its_buttons(phone, telegram):
    for name, lines in (("short", 400), ("long", LONGEST_AS_MESSAGES // 10)):
        content = "".join(f"Line {number} of it\n" for number in range(lines))
        before = len(telegram.sent)
        phone.agent.script(("write_file", {"path": f"~/{name}.txt", "content": content}), "Left.")
        telegram.write("Write it")
        await soon(lambda: labels(telegram.sent[-1]))
        *earlier, card = parts = telegram.sent[before:]
        shown = "".join(each.get("document") or each["text"] for each in parts)
        assert all(line in shown for line in content.splitlines())
        assert [(labels(each), "document" in each) for each in earlier] == [([], name == "long")]
        telegram.press(card, "Don’t allow")
        await phone.gets("Left.")
        assert not (phone.agent.home / f"{name}.txt").exists()
