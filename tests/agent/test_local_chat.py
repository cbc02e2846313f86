"""Chat on the real small model."""

import asyncio

import psutil
import pytest

from sidekin.agent import drafts
from sidekin.agent.attachments import make_attachment
from sidekin.agent.drafts import Draft
from sidekin.agent.last_word import with_last_word_finished
from sidekin.context import engine
from sidekin.core.errors import SidekinError
from sidekin.core.events import StatusChanged
from sidekin.home.settings import LocalProfile
from sidekin.memory.tables import INDEX_FILE
from sidekin.models.local.model import LocalModel
from tests.support.waiting import soon


@pytest.fixture
async def user(start, small_model, monkeypatch):
    monkeypatch.setattr(engine, "LONGEST_REPLY", 8)
    return await start(LocalProfile(name="Small", path=str(small_model), context_tokens=2048))


async def test_turn_one_is_a_token_prefix_of_turn_two_minutes_later(user, clock):
    await user.ask("Say hello.")
    clock.advance(minutes=9)
    await user.ask("Again.")
    first, second = (message.usage for message in await user.messages() if message.usage)
    assert second.cached_tokens >= first.input_tokens


async def test_typing_leaves_nothing_to_read_even_as_the_minute_turns(user, clock):
    text = "Name a fruit"
    for length in range(1, len(text) + 1):
        await user.chat.drafts.update(Draft(user.id, text[:length]))
        clock.advance(seconds=6)
    await user.chat.drafts._reading
    await user.ask(text)
    (usage,) = (message.usage for message in await user.messages() if message.usage)
    assert usage.cached_tokens == usage.input_tokens


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("half an ho", "half an hour"),
        ("half an ", "half an hour"),
        ("half an i", "half an inch"),
        ("half an egg", "half an egg"),
        ("half an hour,", "half an hour,"),
        ("th", "thanks"),
        ("半小时", "半小时"),
        ("", ""),
    ],
)
def test_the_last_word_is_finished_by_the_likeliest_that_fits(typed, expected):
    likely = ["-", " hour", " inch", " house", "thanks"]
    assert with_last_word_finished(typed, likely) == expected


async def test_a_last_word_that_was_guessed_has_been_read_before_it_is_typed(user, monkeypatch):
    monkeypatch.setattr(drafts, "_is_on_battery", lambda: False)
    monkeypatch.setattr(drafts, "PAUSE_AFTER_A_GUESS_SECONDS", 600)
    guessed, prepare = asyncio.Event(), LocalModel.prepare

    async def noting(model, request, readiness):
        words = await prepare(model, request, readiness)
        if readiness == "paused":
            guessed.set()
        return words

    monkeypatch.setattr(LocalModel, "prepare", noting)
    await user.chat.drafts.update(Draft(user.id, "Happy"))
    await user.chat.drafts.update(Draft(user.id, "Happy New Y"))
    await soon(guessed.is_set)
    await user.ask("Happy New Year")
    (usage,) = (message.usage for message in await user.messages() if message.usage)
    assert usage.cached_tokens == usage.input_tokens


async def test_a_wrong_guess_gives_way_to_the_text_after_a_pause(user):
    await user.chat.drafts.update(Draft(user.id, "Happy"))
    await user.chat.drafts.update(Draft(user.id, "Happy New Y"))
    await user.chat.drafts._reading
    await user.ask("Happy New Y")
    (usage,) = (message.usage for message in await user.messages() if message.usage)
    assert usage.cached_tokens == usage.input_tokens
    assert "Year" not in (await user.chat.last_sent(user.id)).exact_request


async def test_the_prefix_is_read_ahead_and_survives_a_restart(user, start):
    await user.chat.drafts.read_prefix()
    await user.assistant.set_paused(True)
    restarted = await start()
    await restarted.ask("hi")
    (usage,) = (message.usage for message in await restarted.messages() if message.usage)
    assert usage.input_tokens - usage.cached_tokens < 40 < usage.cached_tokens


async def test_a_paste_larger_than_the_context_is_answered_and_the_cut_disclosed(user):
    await user.ask("The quick brown fox. " * 5000 + "What animal?")
    (usage,) = (message.usage for message in await user.messages() if message.usage)
    assert usage.input_tokens < 2048
    assert "too long for this model" in (await user.notices())[1]
    assert "What animal?" in (await user.chat.last_sent(user.id)).exact_request


async def test_an_image_is_refused_before_anything_is_stored(user):
    with pytest.raises(SidekinError, match="cannot see images"):
        await user.send("see", make_attachment("a.png", b"\x89PNG...."))
    assert await user.messages() == []


async def test_neither_an_unsent_draft_nor_a_deleted_chat_stays_in_the_cache(user, paths):
    await user.ask("A long message. " * 60)
    pausing = asyncio.create_task(user.assistant.set_paused(True))
    await asyncio.sleep(0.001)
    await user.assistant.conversations.delete(user.id)
    await pausing
    await user.assistant.set_paused(False)
    await user.chat.drafts.update(Draft("unsent", "A private thought. " * 60))
    await user.chat.drafts._reading
    await user.assistant.set_paused(True)
    states = (path for path in paths.cache.iterdir() if not path.name.startswith(INDEX_FILE))
    assert {path.name.split("-")[1] for path in states} == {"prefix"}


@pytest.fixture
def others():
    """Children from before the assistant, such as the mail server of earlier tests."""
    return set(psutil.Process().children())


async def test_a_crash_is_named_in_the_chat_and_nothing_restarts_the_worker(others, user):
    await user.send("A long message. " * 200)
    await soon(lambda: any(event.text == "Reading" for event in user.seen(StatusChanged)))
    (worker,) = set(psutil.Process().children()) - others
    worker.kill()
    await user.chat.wait()
    await user.chat.drafts.update(Draft(user.id, "Hello?"))
    await user.chat.drafts._reading
    assert "memory ran out" in (await user.notices())[-1]
    assert set(psutil.Process().children()) <= others


async def test_after_stop_the_stopped_message_is_not_read_ahead(user):
    await user.send("A long message. " * 150)
    await soon(lambda: any(event.text == "Reading" for event in user.seen(StatusChanged)))
    await user.chat.stop(user.id)
    await user.chat.drafts.update(Draft(user.id))
    await user.chat.drafts._reading
    await user.ask("Go on.")
    (usage,) = (message.usage for message in await user.messages() if message.usage)
    assert usage.cached_tokens < usage.input_tokens - 400


async def test_a_model_too_small_to_choose_well_only_chats_and_says_so(user):
    assert (await user.ask("What is in notes.txt?")).text
    assert "read_file" not in (await user.chat.last_sent(user.id)).exact_request
    assert (await user.notices())[0] == "This model is too small to use tools, so it can only chat."
