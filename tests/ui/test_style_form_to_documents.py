"""What is chosen in the style form is in the next document that the agent makes."""

import zipfile
from contextlib import closing

import docx
import openpyxl
import pypdfium2

from tests.support.editors import Editors

# The PDF writer brings this font with it, so the test needs none on the computer.
FONT, COLOUR, OLD_COLOUR = "Libertinus Serif", "7A1FA2", "0F766E"
TEXT = "# Plan\n\n## Bake more\n\nSoon.\n\n| Cake | Price |\n|---|---|\n| Plum | 4 |\n"


def packed(path):
    with zipfile.ZipFile(path) as parts:
        return "".join(parts.read(n).decode() for n in parts.namelist() if n.endswith(".xml"))


def test_the_highlight_and_the_body_font_reach_every_styled_type(screen, window, server, paths):
    editors = Editors(screen, paths)
    editors.open("FORMAT.md")
    editors.fill("Highlight", f"#{COLOUR}")
    editors.fill("Font family", FONT)
    editors.save()
    editors.page.close()

    made = {
        kind: paths.workspace / f"plan.{kind}" for kind in ("docx", "pptx", "xlsx", "pdf", "html")
    }
    server.reply(
        "", calls=[("write_file", {"path": p.name, "content": TEXT}) for p in made.values()]
    )
    server.reply("All five are ready.")
    screen.say("Write my plan")
    for path in made.values():  # Each starts a process, so one wait for all five is too short.
        screen.until(path.exists)
    screen.sees("All five are ready.")
    screen.find("Regenerate")

    styles = docx.Document(made["docx"]).styles
    assert styles["Normal"].font.name == FONT
    assert str(styles["Heading 1"].font.color.rgb) == COLOUR
    book = openpyxl.load_workbook(made["xlsx"])
    assert book.worksheets[0]["A2"].font.name == FONT
    assert f'<a:latin typeface="{FONT}"' in packed(made["pptx"])
    page = made["html"].read_text("utf-8")
    assert FONT in page
    for markup in (page, *(packed(made[kind]) for kind in ("docx", "pptx", "xlsx"))):
        assert COLOUR in markup.upper()
        assert OLD_COLOUR not in markup.upper()
    assert b"LibertinusSerif" in made["pdf"].read_bytes()
    with closing(pypdfium2.PdfDocument(made["pdf"])) as pdf:
        colours = {rgb for _, rgb in pdf[0].render().to_pil().convert("RGB").getcolors(2**24)}
    assert tuple(bytes.fromhex(COLOUR)) in colours
    assert tuple(bytes.fromhex(OLD_COLOUR)) not in colours
