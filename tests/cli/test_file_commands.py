"""`sidekin files`, and through it the catalogue of the agent's files."""

import json
import subprocess
import sys

import pytest

from sidekin.cli.main import run_command
from sidekin.home.files import templates
from sidekin.home.formats.catalogue import CATALOGUE
from tests.support.style_files import PROSE_FORMAT, template

JOB = """<!-- PROACTIVE_TASKS_START -->
### [WEEKLY] Bins
```yaml
id: bins
frequency: weekly
day: friday
time: "07:00"  # before the lorry
instruction: Remind me.
```
<!-- PROACTIVE_TASKS_END -->
"""


@pytest.fixture
def run(paths, files, monkeypatch, capsys):
    monkeypatch.setenv("SIDEKIN_HOME", str(paths.home))
    monkeypatch.setenv("SIDEKIN_MODELS", str(paths.models))

    def run(*words, status=0):
        actual, said = run_command(["files", *words]), capsys.readouterr()
        assert actual == status, said
        return said.out or said.err

    return run


def test_every_template_is_listed_readable_and_sound(run):
    assert {file.name for file in CATALOGUE} == {path.name for path in templates()}
    listed = run("list")
    for file in CATALOGUE:
        assert file.name in listed
        assert json.loads(run("get", file.name))
    assert run("check") == "No problems.\n"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32-be"])
def test_set_changes_one_value_and_get_shows_it(run, files, encoding):
    text = "\ufeff" * encoding.endswith("be") + PROSE_FORMAT.replace("\n", "\r\n")
    files.path("FORMAT.md").write_bytes(text.encode(encoding))
    run("set", "format", "docx/Page numbers", "None")
    assert files.path("FORMAT.md").read_bytes() == text.replace("top-right", "None").encode(
        encoding
    )
    assert json.loads(run("get", "Format.MD"))["docx"]["Page numbers"] == "None"


@pytest.mark.parametrize(
    ("name", "key", "value", "old", "new"),
    [
        ("GLOBAL_LIVING_UI.md", "Primary Color", "#123456", "#0F766E", "#123456"),
        ("USER.md", "time zone", "asia/tokyo", "zone:** (Ask the user)", "zone:** Asia/Tokyo"),
        ("USER.md", "Identity/Job", "Baker", "Job:** (Ask the user)", "Job:** Baker"),
        ("USER.md", "Life Goals", "Sail", "Goals\n\n(Ask the user)", "Goals\n\nSail"),
        ("SOUL.md", "name", "Pip", "Sidekin", "Pip"),
        ("SOUL.md", "Behaviour", "- Hum", "- Own up to mistakes", "- Hum"),
        ("AGENTS.md", "red lines", "None", "- Never share private details unasked.", "None"),
    ],
)
def test_each_kind_of_file_is_set_by_its_labels(run, files, name, key, value, old, new):
    run("set", name.removesuffix(".md").lower(), key, value)
    assert files.read(name).text == template(name).replace(old, new)


def test_labels_that_the_user_added_are_values_too(run, files):
    files.path("USER.md").write_text("## Home\n* **Pets**: a cat\n")
    run("set", "user", "pets", "two cats")
    assert json.loads(run("get", "user"))["Pets"] == "two cats"


def test_jobs_and_to_dos_are_set_by_id_and_key(run, files):
    files.path("PROACTIVE.md").write_text(JOB)
    run("set", "proactive", "bins/time", "6pm")
    assert files.read("PROACTIVE.md").text == JOB.replace("07:00", "18:00")
    (job,) = json.loads(run("get", "proactive"))["jobs"]
    assert (job["time"], job["day"]) == ("18:00", "friday")
    assert "time of day" in run("set", "proactive", "bins/time", "25:00", status=1)
    files.path("tasks.json").write_text('[{"id": "rent", "title": "Pay"}]')
    run("set", "tasks.json", "rent/status", "done")
    assert json.loads(run("get", "tasks.json"))["tasks"][0]["status"] == "done"


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (("get", "formt"), "Did you mean: FORMAT.md"),
        (("get", "../settings.json"), "has no"),
        (("set", "user", "Emial", "a@example.org"), "Did you mean: Email"),
        (("set", "user", "Timezone", "Mars/Base"), "Mars/Base"),
        (("set", "soul", "Pets", "x"), "has no “Pets”"),
        (("set", "global_living_ui", "Primary Color", "nope"), "colour code"),
        (("set", "memory", "Overview", "x"), "is a record"),
        (("reset", "event"), "is a record"),
        (("restore", "soul", "1"), "no such version"),
    ],
)
def test_a_mistake_is_explained_and_changes_nothing(run, files, words, said):
    assert said in run(*words, status=1)
    assert all(files.path(each.name).read_bytes() == each.read_bytes() for each in templates())


def test_check_names_each_file_and_line_and_fails_only_for_problems(run, files):
    files.path("FORMAT.md").write_text("## global\n- Muted: #EEEEEE\n")
    assert "FORMAT.md, line 2: (warning)" in run("check")
    files.path("USER.md").write_text("\n\nTimezone: Mars/Base")
    files.path("SOUL.md").write_bytes("# Soul\ncafé".encode("cp1252"))
    files.path("tasks.json").write_text('{\n"tasks": [\n\n{,]}')
    files.path("PROACTIVE.md").write_text(JOB.replace("friday", "someday"))
    found = json.loads(run("check", "--json", status=1))
    assert {each["file"]: each["line"] for each in found if each["level"] == "problem"} == {
        "USER.md": 3,
        "SOUL.md": 2,
        "tasks.json": 4,
        "PROACTIVE.md": 6,
    }


def test_reset_and_restore_keep_what_they_replace(run, files):
    unreadable = "café".encode("cp1252")
    files.path("SOUL.md").write_bytes(unreadable)
    run("reset", "soul")
    assert files.read("SOUL.md").text == template("SOUL.md")
    run("restore", "soul", "1")
    assert files.path("SOUL.md").read_bytes() == unreadable
    assert len(run("history", "soul").splitlines()) == 2
    assert files.history("SOUL.md")[0].text() == template("SOUL.md")


def test_memories_that_cannot_be_decoded_are_a_problem(run, files):
    files.path("MEMORY.md").write_bytes(b"# Memory\n[2027-01-04 09:30:00] [fact] Caf\xe9\n")
    assert "MEMORY.md, line 2: It is not Unicode" in run("check", status=1)


def test_other_commands_do_not_wait_for_the_formats_or_for_import():
    script = "import sys, sidekin.cli.main; print(*sys.modules)"
    loaded = subprocess.check_output((sys.executable, "-c", script), text=True).split()
    assert "sidekin.cli.files" in loaded
    heavy = ("formats.catalogue", "formats.format_file", "importing.plan", "writing.parsing")
    assert [name for name in loaded if name.endswith(heavy)] == []
