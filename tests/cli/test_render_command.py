"""`sidekin render`, as the real program."""

import subprocess

import docx
import pytest

from tests.support.desktop import SIDEKIN
from tests.support.rendered import picture_bytes


@pytest.fixture
def run(paths, tmp_path, monkeypatch):
    monkeypatch.setenv("SIDEKIN_HOME", str(paths.home))
    return lambda *words: subprocess.run(
        (SIDEKIN, "render", *words), cwd=tmp_path, capture_output=True, text=True
    )


def test_it_follows_the_homes_format_md_and_finds_pictures_beside_the_text(run, files, tmp_path):
    files.path("FORMAT.md").write_text("## docx\n- Font family: Georgia\n")
    (tmp_path / "in").mkdir()
    (tmp_path / "in/a b.png").write_bytes(picture_bytes())
    (tmp_path / "in/a.md").write_text("# Café\r\n\r\n![](<a b.png>)", encoding="utf-16")
    done = run("in/a.md", "out/A.DOCX")
    assert (done.returncode, done.stderr) == (0, "")
    document = docx.Document(tmp_path / "out/A.DOCX")
    assert document.paragraphs[0].text == "Café"
    assert document.styles["Normal"].font.name == "Georgia"
    assert len(document.inline_shapes) == 1


def test_it_needs_no_home_and_does_not_load_the_assistant(run, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    (tmp_path / "a.md").write_text("Hello")
    done = run("a.md", "a.html")
    assert "sidekin.cli.render" in done.stderr
    assert "sidekin.assistant" not in done.stderr
    assert "<p>Hello</p>" in (tmp_path / "a.html").read_text()


@pytest.mark.parametrize(
    ("source", "target", "words"),
    [
        ("gone.md", "old.pdf", "gone.md cannot be read: it is not there"),
        ("a.md", "old.pdf", "gone.png cannot be read"),
        ("a.md", "a.odt", "must end in .docx"),
        ("a.md", "./a.md", "is the text itself"),
        ("a.md", "link.pdf", "is the text itself"),
        ("old.pdf", "a.md", "Name the Markdown first"),
        ("a.md", "old.pdf/b.md", "cannot be written"),
    ],
)
def test_a_failure_is_one_plain_line_and_changes_nothing(run, tmp_path, source, target, words):
    kept = {"a.md": "#  A\n\n\n![](gone.png)", "old.pdf": "old"}
    for name, text in kept.items():
        (tmp_path / name).write_text(text)
    (tmp_path / "link.pdf").symlink_to("a.md")
    done = run(source, target)
    assert done.returncode == 1
    (line,) = done.stderr.splitlines()
    assert words in line
    assert {name: (tmp_path / name).read_text() for name in kept} == kept
