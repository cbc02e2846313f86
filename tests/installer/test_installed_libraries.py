"""Each library that loads on first use, through the installed command line."""

import json
import pty
import ssl
import subprocess
import sys
from pathlib import Path

import docx
import pptx
import pytest

from tests.installer.debian_root import checked
from tests.support import mcp_server
from tests.support.desktop import end
from tests.support.documents import make_pdf, make_xls, make_xlsx, saved
from tests.support.rendered import picture_bytes
from tests.support.site_server import SiteServer
from tests.support.tiny_safetensors import write_model

WORKSPACE = ".local/share/sidekin/agent_file_system/workspace"
KEY = "sk-marker-51c0de"
FOREIGN_PYTHON = {"PYTHONHOME": "/nowhere", "PYTHONPATH": "/nowhere", "PYTHONINSPECT": "1"}


@pytest.fixture
def call(user, server):
    """Has the model call tools, says yes at the terminal, and returns what the model was given."""
    user.set_up_sidekin(server.profile())
    ready_made = ("--skill=", "--action-set=files")  # Or the model would be asked to choose.

    def call(*calls, say="Go on."):
        server.reply(calls=calls)
        server.reply("Done.")
        keyboard, terminal = pty.openpty()
        with open(keyboard, "wb", 0) as keys, open(terminal, "rb") as typed:  # noqa: PTH123
            keys.write(b"y\n" * 5)
            user.run("sidekin", "tasks", "start", *ready_made, say, stdin=typed)
        messages = server.requests[-1].body["messages"]
        return [each["content"] for each in messages if each["role"] == "tool"]

    return call


def test_each_type_of_document_is_rendered(user, call):
    text = (
        "# Plan\n\n| Item | Sum |\n|-|-|\n| Rye loaf | 12 |\n\n![Shop](shop.png)\n\n"
        "```python\nprint(1)\n```\n\n```chart\nbar: Sales\nMonth,Sum\nMay,3\n```\n"
    )
    user.put(f"{WORKSPACE}/shop.png", picture_bytes())
    names = [f"plan.{kind}" for kind in ("docx", "pptx", "xlsx", "pdf", "html", "md")]
    results = call(
        *[("write_file", {"path": name, "content": text}) for name in names],
        *[("read_file", {"path": name}) for name in names],
    )
    assert all(result.startswith("Saved plan.") for result in results[:6])
    assert all("Rye loaf" in result for result in results[6:])
    user.put("note.md", b"# Note")
    user.run("sidekin", "render", "note.md", "note.pdf")
    assert user.run("head", "-c", "5", "note.pdf") == "%PDF-"


def test_documents_are_read(user, call):
    letter, slides = docx.Document(), pptx.Presentation()
    letter.add_paragraph("Words in a letter")
    slides.slides.add_slide(slides.slide_layouts[0]).shapes.title.text = "Words on a slide"
    documents = {
        "a.pdf": (make_pdf([["Words on a page"]]), "Words on a page"),
        "a.docx": (saved(letter), "Words in a letter"),
        "a.pptx": (saved(slides), "Words on a slide"),
        "a.xlsx": (make_xlsx({"Sheet": [["Item"], ["Words in a cell"]]}), "Words in a cell"),
        "a.xls": (make_xls("Sheet", [["Item"], ["Words in an old cell"]]), "Words in an old cell"),
    }
    for name, (content, _) in documents.items():
        user.put(f"{WORKSPACE}/{name}", content)
    results = call(*[("read_file", {"path": name}) for name in documents])
    for result, (_, words) in zip(results, documents.values(), strict=True):
        assert words in result


def test_tables_and_time_zones_are_worked_out(user, call):
    user.put(f"{WORKSPACE}/bank.csv", "Date,Amount\n3 March 2026,€12.50\n4 März 2026,€30.25\n")
    total, time = call(
        ("query_table", {"path": "bank.csv", "total": "Amount"}),
        ("calculate", {"expression": "12:00 Seoul in Singapore"}),
    )
    assert "42.75" in total
    assert "11:00" in time


def test_a_page_and_a_feed_are_fetched(call):
    with SiteServer() as site:
        addresses = (f"{site.url}/article", f"{site.url}/rss")
        page, feed = call(*[("fetch", {"url": url}) for url in addresses], say=" ".join(addresses))
    assert "The tide comes in" in page
    assert "Cookie settings" not in page
    assert "New ferry" in feed


def test_https_trusts_the_certificates_of_the_system_and_no_others(root, call, tmp_path):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    subject = ("-subj", "/CN=Test", "-addext", "subjectAltName=IP:127.0.0.1")
    files = ("-keyout", key, "-out", certificate)
    checked(("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", *subject, *files))
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    trusted = root.path("/usr/local/share/ca-certificates/test.crt")
    with SiteServer(tls) as site:
        fetch = ("fetch", {"url": f"{site.url}/article"})
        assert "No secure connection" in call(fetch, say=site.url + "/article")[0]
        trusted.write_bytes(certificate.read_bytes())
        try:
            root.run("update-ca-certificates")
            assert "The tide comes in" in call(fetch, say=site.url + "/article")[0]
        finally:
            trusted.unlink()
            root.run("update-ca-certificates", "--fresh")


def test_a_file_goes_to_the_trash_and_comes_back(user, call):
    user.put(f"{WORKSPACE}/old.txt", "kept")
    call(("trash_files", {"paths": ["old.txt"]}))
    assert (user.data / "Trash/files/old.txt").read_text() == "kept"
    user.run("sidekin", "undo")
    assert (user.home / WORKSPACE / "old.txt").read_text() == "kept"


def test_a_command_runs_in_the_sandbox_with_none_of_the_launchers_settings(user, call):
    user.put("private.txt", "")
    (said,) = call(("run_command", {"command": f"env; ls {user.home_inside}"}))
    assert "PATH=" in said
    assert "private.txt" not in said
    assert not [word for word in ("PYTHON", "LD_", "QT_", "/usr/lib/sidekin") if word in said]


def test_an_mcp_server_is_used_and_gets_none_of_the_launchers_settings(user, call):
    """The root has no Python, so the server's program there relays to a real one outside."""
    user.run("mkfifo", "requests", "answers")
    relay = '#!/bin/sh\ncd "$HOME"\nenv > environment\ncat answers &\nexec cat > requests\n'
    block = {"mcpServers": {"test": {"command": user.put("relay", relay)}}}
    user.run("sidekin", "mcp", "add", input=json.dumps(block))
    serve = 'exec "$0" "$1" tools 1<> answers 0<> requests'
    program = (sys.executable, Path(mcp_server.__file__))
    outside = subprocess.Popen(("sh", "-c", serve, *program), cwd=user.home)
    try:
        (said,) = call(("use_tool", {"name": "test__echo", "arguments": {"text": "An echo"}}))
    finally:
        end(outside)
    assert "An echo" in said
    given = (user.home / "environment").read_text()
    assert not [word for word in ("PYTHON", "LD_", "QT_", "/usr/lib/sidekin") if word in given]


def test_the_anthropic_format_with_a_key_from_the_keyring(desktop, user, server):
    model = ("--provider", "anthropic", "--model", "test-model", "--base-url", server.base_url)
    user.run("sidekin", "setup", "--name", "Ada", *model, "--key-stdin", input=KEY)
    server.reply("Hello from afar")
    assert user.run("sidekin", "ask", "hi").strip() == "Hello from afar"
    assert server.requests[0].path.endswith("/messages")
    assert KEY in str(server.requests[0].headers)
    assert desktop.keyring_secrets() == [KEY]


def test_safetensors_are_converted_whatever_the_users_python_settings(user, tmp_path):
    user.variables |= FOREIGN_PYTHON
    for path in write_model(tmp_path / "tiny", max_position_embeddings=4096).iterdir():
        user.put(f"tiny/{path.name}", path.read_bytes())
    user.run("sidekin", "setup", "--name", "Ada", "--local", "tiny")
    assert len([*(user.data / "sidekin-models").glob("tiny-*.gguf")]) == 1


def test_the_calendar_memory_and_apps_find_their_libraries(user, call):
    user.run("sidekin", "schedule", "remind", "30 7 * * 1-5", "Stretch")
    user.run("sidekin", "schedule", "export", "all.ics")
    assert "RRULE" in (user.home / "all.ics").read_text()
    user.run("sidekin", "memory", "add", "The roses need pruning")
    assert "roses" in user.run("sidekin", "memory", "search", "pruned rose")
    user.run("sidekin", "memory", "forget", "--yes", "--everywhere", "roses")
    user.run("sidekin", "apps", "create", "Chores", "--from", "todo")
    assert "Chores" in user.run("sidekin", "apps", "list")
    user.run("sidekin", "export", "home.zip")
