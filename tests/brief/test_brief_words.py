"""What the model is given, what is kept of its answer, and that others' words stay words."""

from datetime import UTC, datetime

from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from sidekin.upkeep.brief.advice import notes_for
from sidekin.upkeep.brief.facts import Facts, Section, line
from sidekin.upkeep.brief.layout import as_plain, lay_out

NOW = datetime(2027, 1, 4, 7, 30, tzinfo=UTC)


async def test_what_the_notes_do_not_bear_out_is_dropped(reader):
    await reader.assistant.reminders.save("Dentist", reader.clock.now.replace(hour=14, minute=0))
    await reader.assistant.reminders.save("Standup", reader.clock.now.replace(minute=45))
    kept = {
        '{"summary": "Standup is at 9:45. The dentist is at 15:00. Pay the rent."}': (
            "Standup is at 9:45. Pay the rent."
        ),
        '```json\n{"summary": "The dentist is at 09:45. It is 20 °C. Go!"}\n```': "Go!",
        "See https://bank.example/login now. **Rent** comes first.": "Rent comes first.",
        "Pay the rent. " + "And then " * 100: "Pay the rent.",
        '{"summary": ["odd"]}': "**Reminders**\n- 09:45 Standup\n- 14:00 Dentist",
        '{"summary": "Cut o': "**Reminders**\n- 09:45 Standup\n- 14:00 Dentist",
    }
    for reply, opening in kept.items():
        reader.agent.script(reply)
        reader.clock.advance(seconds=1)
        assert (await reader.brief("")).split("\n\n")[0] == opening


def test_the_notes_fit_and_every_source_has_a_share():
    busy = tuple(line(f"Thing {number} " + "long " * 60) for number in range(30))
    secret = line("Shop: Your password is hunter2-9Xk")
    sections = (Section("Calendar", busy), Section("Mail", (secret, *busy)), Section("News", busy))
    notes = notes_for(Facts(NOW, sections), 1000)
    assert 800 < len(notes) <= 1000
    assert all(f"{section.name}:\n- Thing 0" in notes for section in sections)
    assert "hunter2" not in notes


@settings(max_examples=150)
@given(st.lists(st.sampled_from([*"[]()<>*_`~#!\\&;-+.|=: \n\u202e", "1", "a", "amp", "x.io"])))
def test_a_subject_is_shown_as_it_is(pieces):
    subject = line("".join(pieces) + "z")
    brief = lay_out(Facts(NOW, (Section("Mail", (subject,)),)))
    tokens = MarkdownIt("js-default").parse(brief)
    item = [token for token in tokens if token.type == "inline"][1]
    assert [(each.type, each.content) for each in item.children] == [("text", subject.text)]
    assert len(tokens) == 10
    assert as_plain(brief) == f"Mail\n- {subject.text}"


async def test_headlines_are_the_newest_since_the_last_brief(reader, web):
    items = "".join(
        f"<item><title>Day {day} [live]</title><pubDate>{day} Jan 2027 05:00 GMT</pubDate></item>"
        for day in (1, 5, 6, 7, 8)
    )
    feed = web.page("/days", f"<rss><channel><title>Days</title>{items}</channel></rss>")
    await reader.use(web, feeds=(feed, f"{web.url}/feed.json", f"{web.url}/article"))
    told = as_plain(await reader.brief())
    assert "News: Days\n- Day 8 [live]\n- Day 7 [live]\n- Day 6 [live]\n\n" in told
    assert "News: Harbour news\n- New ferry\n- Quay closed" in told
    assert "a page, not an RSS" in told
    reader.edit("action: brief", "action: brief\nenabled: false")
    reader.clock.advance(days=6)
    assert "Day 6" in await reader.brief()
    reader.clock.advance(days=1)
    assert "News: Days\n\nNothing new." in as_plain(await reader.brief())
