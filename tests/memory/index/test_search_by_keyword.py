"""Searching and recalling with no embedding model."""

from datetime import date, datetime

import pytest

from sidekin.memory.periods import Period, named_periods, relative_periods
from sidekin.memory.relevance import statements_in
from tests.support.recall_cases import HELD_OUT

OTHERS = ("The boiler is old", "今日は雨です", "他喜欢看书", "วันนี้ฝนตก", "Я читаю книгу")


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("We were running late", "runs"),
        ("I bought a kayak", "buying"),
        ("Zoë works at the Café Müller", "zoe cafe MULLER"),
        ("I was born in Lodz", "Łódź"),
        ("我的狗叫饼干", "狗"),
        ("我住在北京朝阳区", "北京在哪里"),
        ("来週東京に引っ越します", "東京"),
        ("ฉันชอบกินข้าวผัด", "ข้าวผัด"),
        ("저는 서울에 살아요", "서울"),
        ("मुझे चाय पसंद है", "चाय"),
        ("Моя собака спит", "СОБАКА"),
    ],
)
async def test_words_match_in_any_form_and_script(home, text, query):
    home.remember(text, *OTHERS)
    assert (await home.found(query))[0] == text


@pytest.mark.parametrize(
    "query",
    [
        *('"bees', "bees*", "NOT bees", "NEAR(bees", "terms:bees", "-bees ^", "bees\0\ud800'; --"),
        *(
            "bees on 31 February 2026",
            "bees in 2099-12-31",
            "bees 99 years ago",
            pytest.param("bees " * 10**5, id="long"),
        ),
    ],
)
async def test_a_query_is_only_ever_text(home, query):
    home.remember("I keep bees")
    assert "I keep bees" in await home.found(query)


async def test_a_search_keeps_to_its_kinds_and_its_number(home):
    home.remember("Bees one", "Bees two")
    home.say("Bees three")
    assert await home.found("bees", kinds=["said"]) == ["Bees three"]
    assert len(await home.found("bees", 2)) == 2
    assert await home.found("bees", 0) == await home.found("?!") == await home.found("wasps") == []


async def test_an_answer_is_found_by_the_question_before_it(home):
    home.say("Which instrument do you play?", speaker="agent")
    home.say("The oboe, badly.", minutes=1)
    home.say("Unrelated, an hour later.")
    assert await home.found("instrument", kinds=["said"]) == ["The oboe, badly."]


async def test_the_speaker_who_is_asked_about_comes_first(home):
    home.say("My garden is full of roses", speaker="Sister")
    home.say("My garden is full of weeds", speaker="Uncle")
    assert "roses" in (await home.found("What is in Sister's garden?"))[0]
    assert "weeds" in (await home.found("What is in uncle's garden?"))[0]


async def test_a_date_in_the_question_picks_the_day(home):
    for day, dish in (("01-10", "soup"), ("02-10", "curry"), ("03-10", "pasta")):
        home.now = datetime.fromisoformat(f"2026-{day}")
        home.say(f"I cooked {dish}")
    home.remember("The wedding is on 4 July 2031")
    assert (await home.found("What did I cook in February 2026?"))[0] == "I cooked curry"
    assert (await home.found("10 January 2026"))[0] == "I cooked soup"
    assert "wedding" in (await home.found("What is planned for 4 July 2031?"))[0]


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("on May 3rd, 2023", "2023-05-03", "2023-05-03"),
        ("2024-02-29", "2024-02-29", "2024-02-29"),
        ("in December", "2025-12-01", "2025-12-31"),
        ("yesterday", "2026-03-03", "2026-03-03"),
        ("last week", "2026-02-23", "2026-03-01"),
        ("last Wednesday", "2026-02-25", "2026-02-25"),
        ("next month", "2026-04-01", "2026-04-30"),
    ],
)
def test_dates_are_read_as_periods(text, first, last):
    today, text = date(2026, 3, 4), f"May I march {text}"
    periods = named_periods(text, today) + relative_periods(text, today)
    assert periods == [Period(date.fromisoformat(first), date.fromisoformat(last))]


async def test_what_was_replaced_ranks_lower_and_is_never_recalled(home):
    home.say("I live in Leeds")
    home.remember("I live in Leeds", file="memory/places.md")
    home.remember("I moved to York", replaces="The user lives in Leeds")
    for query in ("Where do I live?", "I live in Leeds"):
        assert (await home.found(query))[:2] == ["I moved to York", "I live in Leeds"]
        assert await home.recalled(query) == ["I moved to York"]
    home.say("I live in Leeds again")
    assert "I live in Leeds again" in await home.recalled("Where do I live?")


async def test_a_memory_is_recalled_by_its_words_and_not_the_question_asked_before(home):
    home.remember("My dog is called Biscuit", "我的狗叫饼干", "Mein Hund heißt Bello")
    home.say(*["what's my dog called?"] * 50, "Find a kennel for my dog")
    assert await home.recalled("what's my dog called?") == ["My dog is called Biscuit"]
    assert await home.recalled("我的狗叫什么？") == ["我的狗叫饼干"]
    assert await home.recalled("Wie heißt mein Hund?") == ["Mein Hund heißt Bello"]
    for text in ("hi", "thanks", "what is 17*23", "What is a baby goat called?", "Do dogs dream?"):
        assert await home.recalled(text) == []


@pytest.mark.parametrize(
    ("turn", "tells"),
    [
        ("By the way, I'm left-handed", True),
        ("Remember that the router is in the attic", True),
        ("Our tent leaks. What can I do?", True),
        ("我住在北京", True),
        ("where do i live", False),
        ("Tell me what my name is", False),
        ("Write a letter saying I am ill", False),
        ("I'd like a poem", False),
        ("我住在北京吗", False),
    ],
)
def test_statements_are_told_from_questions_and_commands(turn, tells):
    assert bool(statements_in(turn)) == tells


async def test_recall_by_keyword_is_mostly_right(home):
    home.load(HELD_OUT)
    precision, recall = await home.precision_and_recall(HELD_OUT)
    assert precision >= 0.75
    assert recall >= 0.3
