from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from sidekin.core.errors import SidekinError
from sidekin.home.files import AgentFiles, ConflictError
from sidekin.home.markdown import Markdown
from sidekin.home.user import UserProfile, read_user, write_user


def set_job(files, job):
    files.edit({"USER.md": lambda document: document.with_value("Job", job)})


def test_seeding_adds_what_is_missing_and_overwrites_nothing(files):
    files.path("SOUL.md").write_text("mine")
    files.path("AGENTS.md").write_text("")
    files.path("USER.md").unlink()
    files.seed()
    assert (files.read("SOUL.md").text, files.read("AGENTS.md").text) == ("mine", "")
    assert "Full Name" in files.read("USER.md").text
    assert len(list(files.path("").glob("*.*"))) == 18


def test_a_write_from_a_stale_read_is_refused(files):
    seen = files.read("SOUL.md")
    files.path("SOUL.md").write_text("edited elsewhere")
    with pytest.raises(ConflictError):
        files.write("SOUL.md", "mine", seen.revision)
    assert files.read("SOUL.md").text == "edited elsewhere"


def test_replaced_versions_are_kept_newest_first(files):
    for job in ("baker", "pilot", "pilot", "nurse"):
        set_job(files, job)
    jobs = [Markdown(past.path.read_text()).value("Job") for past in files.history("USER.md")]
    assert jobs == ["pilot", "baker", "(Ask the user)"]


@pytest.mark.parametrize(
    ("mark", "encoding"),
    [("", "utf-8"), ("\ufeff", "utf-8"), ("\ufeff", "utf-16-le"), ("\ufeff", "utf-16-be")],
)
def test_an_edit_keeps_the_encoding_and_line_ends(files, mark, encoding):
    text = f"{mark}- **Job:** café\r\n- **Location:** 東京\r\n"
    files.path("USER.md").write_bytes(text.encode(encoding))
    set_job(files, "pilot")
    assert files.path("USER.md").read_bytes() == text.replace("café", "pilot").encode(encoding)


def test_a_legacy_encoding_is_named_and_never_overwritten(files):
    data = "\n- **Job:** café\n".encode("cp1252")
    files.path("USER.md").write_bytes(data)
    with pytest.raises(SidekinError, match=r"USER.md.*line 2.*UTF-8"):
        set_job(files, "pilot")
    assert files.path("USER.md").read_bytes() == data


def test_a_linked_file_stays_linked(files, tmp_path):
    elsewhere = files.path("USER.md").rename(tmp_path / "synced.md")
    files.path("USER.md").symlink_to(elsewhere)
    set_job(files, "pilot")
    assert "pilot" in elsewhere.read_text()


def test_writers_at_once_lose_nothing(files, paths, clock):
    def add(number):
        AgentFiles(paths, clock).edit({"HANDOFF.md": lambda d: d.with_value(f"N{number}", "x")})

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(add, range(12)))
    document = Markdown(files.read("HANDOFF.md").text)
    assert [document.value(f"N{number}") for number in range(12)] == ["x"] * 12


def test_every_profile_field_round_trips(files):
    template = Markdown(files.read("USER.md").text)
    assert read_user(template) == UserProfile()
    full = UserProfile(*(f"value {number}" for number in range(14)))
    assert read_user(write_user(template, UserProfile(), full)) == full
    assert read_user(write_user(Markdown(""), UserProfile(), full)) == full


def test_a_label_under_a_renamed_heading_is_changed_where_it_is():
    document = Markdown("# Me\n- Time zone: UTC\n")
    before = read_user(document)
    changed = write_user(document, before, replace(before, timezone="Asia/Tokyo"))
    assert changed.text == "# Me\n- Time zone: Asia/Tokyo\n"
