"""Text, web pages and PDFs are read, and other files are refused in plain words."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from sidekin.core.errors import SidekinError
from sidekin.documents import kinds, read_pdf
from sidekin.documents.reading import LARGEST_BYTES, read_text
from sidekin.documents.recent import RecentFiles
from tests.support.documents import make_compound_file, make_pdf, make_xlsx, make_zip


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_text_comes_back_as_it_is_with_plain_line_ends(encoding):
    data = "  # Café\r\n\r\n\t007, <b>1.50</b> \rend".encode(encoding)
    assert read_text("a.md", data) == "  # Café\n\n\t007, <b>1.50</b> \nend"


def test_a_web_page_gives_all_that_it_shows_and_nothing_else():
    page = """<!DOCTYPE html><title>Trip</title><style>p {}</style><script>alert(1)</script>
        <nav><a href="#top">Top</a></nav><h2>Caf&eacute;   plan</h2>
        <p>See <a href="https://example.org/map">the <b>map</b></a>, please.<br>Soon.
        <p hidden>Secret<p style="display: none">Secret<!-- Secret -->
        <ol start=3><li>Pack<li>Go</ol><img src="data:," alt="A map">
        <table><tr><th>Day<th>Note<th>Cost<tr><td colspan=2>Monday<td>12</table>
        <pre>a\n  b</pre><footer>Small print</footer>"""
    assert read_text("trip.html", page.encode()).split("\n") == [
        *("Trip", "Top", "## Café plan", "See the map (https://example.org/map), please.", "Soon."),
        *("3. Pack", "4. Go", "(Picture: A map)", "Day | Note | Cost", "Monday |  | 12"),
        *("a", "  b", "Small print"),
    ]


def test_tags_that_are_never_closed_lose_no_text():
    assert read_text("a.html", b"<div><b>word " * 3000).count("word") == 3000
    assert read_text("a.html", b"<p>Cut short" + b"<a " * 300_000) == "Cut short"
    assert read_text("a.html", b"") == ""


def test_a_page_saved_again_as_unicode_is_not_misread_by_its_old_declaration():
    page = '<meta charset="windows-1252"><p>Café £5</p></html><p>After</p>'
    assert read_text("a.html", page.encode()) == "Café £5\nAfter"


def test_content_decides_the_kind_but_source_code_stays_source():
    markup = b"<html><body><p>Hello</p></body></html>"
    assert read_text("statement.xls", markup) == "Hello"
    assert read_text("page.vue", markup) == markup.decode()
    assert read_text("scan.txt", make_pdf([["Hello"]])) == "[Page 1]\nHello"
    assert read_text("notes.pdf", b"Just words") == "Just words"
    assert read_text("notes.txt", b"A PDF begins %PDF-1.4") == "A PDF begins %PDF-1.4"


def test_pdf_pages_are_numbered_and_a_scanned_one_says_so():
    text = read_text("a.pdf", make_pdf([["One", "Two"], [], ["A well-", "known word"]]))
    assert text == (
        "[Page 1]\nOne\nTwo\n\n[Page 2]\n(No text: this page is a scan, a picture or blank.)\n\n"
        "[Page 3]\nA well-\nknown word"
    )


def test_what_was_typed_into_a_pdf_form_is_read():
    assert "12 High Street" in read_text(
        "a.pdf", make_pdf([["Address"]], form_value="12 High Street")
    )


def test_pdfs_can_be_read_from_many_threads_at_once():
    def read(number):
        return read_text("a.pdf", make_pdf([[f"File {number}"] * 20] * 10))

    with ThreadPoolExecutor(8) as pool:
        for number, text in enumerate(pool.map(read, range(40))):
            assert text.count(f"File {number}") == 200


REFUSALS = {
    "no text.*OCR": make_pdf([[], []]),
    "protected by a password": make_pdf([["Secret"]], locked=True),
    "damaged or incomplete": b"%PDF-1.4\nnothing more",
    "damaged": make_xlsx({"A": [[1]]})[:900],
    "is damaged": make_zip({"[Content_Types].xml": "<", "word/document.xml": "<"}),
    "is a picture": b"\x89PNG\r\n\x1a\n" + bytes(20),
    "old Word file.*DOCX": make_compound_file("WordDocument"),
    "old PowerPoint file.*PPTX": make_compound_file("PowerPoint Document"),
    "password": make_compound_file("EncryptedPackage"),
    "Rich Text": rb"{\rtf1 Hello}",
    "OpenDocument": make_zip({"mimetype": "", "content.xml": ""}),
    "zip archive. Unpack": make_zip({"a.txt": "Hello"}),
    "not a kind of file": b"\x7fELF\x02\x01\x01\0" + bytes(range(256)),
    "line 2 has a null character": b"Hello\nwor\0ld",
    "line 2.*UTF-8": "Price\n£5".encode("cp1252"),
}


@pytest.mark.parametrize("message", REFUSALS)
def test_what_cannot_be_read_says_why(message):
    with pytest.raises(SidekinError, match=f"^report .*{message}"):
        read_text("report", REFUSALS[message])


def test_files_over_a_limit_are_refused(monkeypatch):
    with pytest.raises(SidekinError, match="limit of 50 MB"):
        read_text("a.txt", bytes(LARGEST_BYTES + 1))
    with pytest.raises(SidekinError, match="limit of 3,000 pages"):
        read_text("a.pdf", make_pdf([["x"]] * (read_pdf.MOST_PAGES + 1)))
    monkeypatch.setattr(kinds, "LARGEST_UNPACKED_BYTES", 2**20)
    with pytest.raises(SidekinError, match="1 MB when unpacked"):
        read_text("a.docx", make_zip({"[Content_Types].xml": "", "word/a.xml": bytes(2**21)}))


def test_a_recent_file_is_read_once_and_a_changed_one_again():
    reads = []
    read = RecentFiles(lambda name, data: reads.append(data) or data.upper(), most=2)
    contents = [b"a", b"b", b"a", b"c", b"a", b"b"]
    assert [read("file", data) for data in contents] == [data.upper() for data in contents]
    assert reads == [b"a", b"b", b"c", b"b"]


def test_importing_the_readers_loads_no_heavy_library():
    script = "import sys, sidekin.documents.reading, sidekin.documents.tables; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"babel", "docx", "lxml", "openpyxl", "pptx", "pypdfium2", "xlrd"} & set(loaded)
