"""A model writes Markdown, and the user gets a document."""

import docx
import psutil

from sidekin.agent.attachments import make_attachment
from tests.support.rendered import pdf_pages, picture_bytes
from tests.support.waiting import soon

FORMAT = """## global
- Font family: Georgia

### Writing & Content
- Never say synergy.

## docx
### Structure rules
- End with a thank-you.

## pdf
### Structure rules
- Date every page.
"""


def write(path, content="# Plan\n\nBake more."):
    return "write_file", {"path": path, "content": content}


async def test_a_document_is_saved_at_once_in_the_users_style_and_can_be_undone(agent):
    (agent.own / "FORMAT.md").write_text(FORMAT)
    await agent.chat(write("plan.docx", "```markdown\n# Plan\n\nBake more.\n```"))
    document = docx.Document(agent.workspace / "plan.docx")
    assert [each.text for each in document.paragraphs] == ["Plan", "Bake more."]
    assert document.styles["Normal"].font.name == "Georgia"
    assert agent.cards() == []
    (receipt,) = await agent.receipts()
    await agent.assistant.receipts.undo(receipt.id)
    assert not (agent.workspace / "plan.docx").exists()


async def test_the_rules_of_one_type_come_once_and_again_when_they_change(agent, server):
    (agent.own / "FORMAT.md").write_text(FORMAT)
    first, second = await agent.chat(write("a.docx"), write("a.docx", "Thank you."))
    assert "synergy" not in str(server.requests[0].body)
    assert "Never say synergy." in first
    assert "End with a thank-you." in first
    assert "Date every page" not in agent.sent()
    assert second == "Saved a.docx."
    (agent.own / "FORMAT.md").write_text(FORMAT.replace("a thank-you", "a joke"))
    assert "End with a joke." in (await agent.chat(write("b.docx")))[0]


async def test_a_task_can_read_the_rules_first(agent):
    (agent.own / "FORMAT.md").write_text(FORMAT)
    agent.script(("document_rules", {"extension": ".PDF"}), write("a.pdf"), "Done.")
    await agent.start_task(sets=("documents",))
    await agent.assistant.chat.wait()
    rules, saved = agent.results()
    assert "document_rules" in agent.offered()
    assert "Date every page." in rules
    assert saved == "Saved a.pdf."
    assert "Bake more." in pdf_pages((agent.workspace / "a.pdf").read_bytes())[0]


async def test_markdown_and_finished_web_pages_are_saved_as_given(agent):
    given = {"a.md": "#  A\n\n\n*  b", "b.html": "<div>mine</div>", "c.md": "eggs"}
    results = await agent.chat([write(*each) for each in given.items()], write("d.html"))
    assert {name: (agent.workspace / name).read_text() for name in given} == given
    assert results[2] == "Saved c.md."
    assert "<p>Bake more.</p>" in (agent.workspace / "d.html").read_text()


async def test_outside_the_workspace_the_card_shows_the_markdown(agent):
    mine = agent.put("~/Documents/plan.docx", "my own")
    agent.user.answer = "declined"
    await agent.chat(write("~/Documents/plan.docx"))
    assert agent.cards() == ["Replace ~/Documents/plan.docx\n# Plan\n\nBake more.\n"]
    assert mine.read_text() == "my own"


async def test_pictures_in_the_workspace_and_attached_ones_need_no_approval(agent):
    agent.put("top.png", picture_bytes())
    agent.put("trip/near.png", picture_bytes())
    agent.script(write("trip/a.docx", "![](top.png) ![](near.png) ![](sent.png)"), "Done.")
    await agent.user.ask("Use it.", make_attachment("sent.png", picture_bytes()))
    assert len(docx.Document(agent.workspace / "trip/a.docx").inline_shapes) == 3
    assert agent.cards() == []


async def test_any_other_picture_is_asked_for_even_through_a_link(agent):
    (agent.workspace / "link.png").symlink_to(agent.put("~/Pictures/me.png", picture_bytes()))
    agent.user.answer = "declined"
    await agent.chat(write("a.docx", "![](link.png)"))
    assert "It would read and include ~/Pictures/me.png." in agent.cards()[0]
    assert not (agent.workspace / "a.docx").exists()
    agent.user.answer = "allowed"
    await agent.chat(write("a.docx", "![](~/Pictures/me.png)"))
    assert len(docx.Document(agent.workspace / "a.docx").inline_shapes) == 1


async def test_a_document_that_cannot_be_made_says_why_and_leaves_the_old_one(agent):
    agent.user.answer = "allowed"
    old = agent.put("a.pdf", "old")
    agent.put("broken.png")
    before = psutil.Process().children()
    failures = {
        "gone.png does not exist": write("a.pdf", "![](gone.png)"),
        "broken.png is damaged": write("a.pdf", "![](broken.png)"),
        "out of reach": write("a.pdf", "![](../../settings.json)"),
        "chart at line 1": write("a.pdf", "```chart\nbar\n```"),
        "as Markdown, not as HTML": write("a.pdf", "<!DOCTYPE html><p>a"),
        "give write_file the whole": ("edit_file", {"path": "a.pdf", "new": "x"}),
        "Only text can be kept": write("../skills/a.pdf"),
    }
    for words, result in zip(failures, await agent.chat([*failures.values()]), strict=True):
        assert words in result
    assert old.read_text() == "old"
    assert await agent.receipts() == []
    assert psutil.Process().children() == before


async def test_stop_ends_the_rendering_and_saves_nothing(agent):
    before = psutil.Process().children()
    agent.script(write("a.pdf", "word " * 700_000))
    await agent.user.send("Write it.")
    await soon(lambda: psutil.Process().children() != before)
    await agent.assistant.chat.stop(agent.user.id)
    await agent.assistant.chat.wait()
    assert psutil.Process().children() == before
    assert not (agent.workspace / "a.pdf").exists()


async def test_the_model_is_told_of_speaker_notes_and_of_what_could_not_be_printed(agent):
    slides, pdf = await agent.chat(write("a.pptx"), write("a.pdf", "# Plan \U0010ff00"))
    assert "`Notes:`" in slides
    assert pdf.startswith("Saved a.pdf. No font on this computer can print")
