"""Which paths the file tools can reach, and in which zone each one is."""

import os
from pathlib import Path, PureWindowsPath

import pytest

from sidekin.computer.reach import Reach, Zone, suits_windows
from sidekin.computer.sensitive import is_sensitive
from sidekin.core.errors import SidekinError
from sidekin.home.paths import Paths
from tests.computer.trees import make

ZONES = {
    Zone.WORKSPACE: ["", "notes.txt", "a/../.hidden", "tmp/x", "living_ui_notes", "~draft.txt"],
    Zone.APPS: ["living_ui", "living_ui/app/data.json", "LIVING_UI/x", "a/../living_ui/x"],
    Zone.INSTRUCTIONS: ["..", "../SOUL.md", "../tasks.json", "../skills/a/SKILL.md"],
    Zone.RECORDS: ["../MEMORY.md", "../event.MD", "../memory/daily/a.md", "../archive/x"],
    Zone.OUTSIDE: ["~", "~/Documents/a.pdf", "../../../elsewhere", "~/Library/CloudStorage/a"],
    Zone.SENSITIVE: [
        *("~/.ssh/config", "~/Documents/.env", "~/Downloads/Server.PEM", "~/id_ed25519"),
        *("~/Library/Safari/History.db", "~/AppData/Local/Google/Chrome/User Data/Default"),
        *("~/snap/firefox/common", "~/Backup/Firefox/Profiles/a/places.sqlite"),
    ],
}


@pytest.mark.parametrize("zone", ZONES)
def test_paths_fall_in_their_zones(reach, zone):
    assert {text: reach.locate(text).zone for text in ZONES[zone]} == dict.fromkeys(
        ZONES[zone], zone
    )


def test_paths_are_taken_as_people_paste_them(reach, user):
    path = user.path / "My Files" / "café.txt"
    escaped = str(path).replace(" ", "\\ ")
    for text in (f' "{path}"\n', f"“{path}”", path.as_uri(), "~/My Files/café.txt", escaped):
        place = reach.locate(text)
        assert (place.path, place.shown) == (path, "~/My Files/café.txt")


def test_a_shown_name_leads_back_to_its_file_and_cannot_forge_a_line(reach, workspace):
    for name in ("a/b.txt", "~/b.txt", "pupils'"):
        assert reach.locate(reach.shown(workspace / name)).path == workspace / name
    assert reach.shown(workspace / "a\nb\u202e") == "a\\nb\\u202e"


@pytest.mark.parametrize(
    "text",
    [
        *("../..", "../../settings.json", "../../undo/sets", "../../../HOME/Sidekin.db"),
        *("../../AGENT_FILE_SYSTEM/MEMORY.md", "../Workspace/living_ui/x", "/proc/x", "/sys/x"),
        *("/dev/null", "~/.local/share/keyrings/login.keyring", "~/library/KEYCHAINS/login"),
        *("a\0b", "\ud800", "x" * 256, "a/" * 3000, "file://other/share", "\\\\other\\share"),
    ],
    ids=lambda text: ascii(text[:30]),
)
def test_what_is_out_of_reach_is_refused(reach, text):
    for follow in (True, False):
        with pytest.raises(SidekinError):
            reach.locate(text, follow=follow)


def test_links_and_pipes_lead_to_nothing_private(reach, paths, workspace):
    paths.settings.write_text("{}")
    (workspace / "soft").symlink_to(paths.home)
    (workspace / "loop").symlink_to("loop")
    (workspace / "hard").hardlink_to(paths.settings)
    os.mkfifo(workspace / "pipe")
    for text in ("soft/settings.json", "soft/logs/../x", "loop/../soft/x", "hard", "pipe"):
        with pytest.raises(SidekinError, match="out of reach"):
            reach.locate(text)


def test_a_second_name_for_a_record_is_a_record(reach, paths, workspace):
    make(paths.agent_files, {"MEMORY.md": "x", "workspace/mine": "y"})
    (workspace / "record").hardlink_to(paths.agent_files / "MEMORY.md")
    (workspace / "twin").hardlink_to(workspace / "mine")
    assert reach.locate("record").zone is Zone.RECORDS
    assert reach.locate("twin").zone is Zone.WORKSPACE


def test_a_final_link_is_followed_or_is_the_thing_itself(reach, workspace, user):
    (workspace / "link").symlink_to(user.path / ".ssh")
    assert reach.locate("link").zone is Zone.SENSITIVE
    assert reach.locate("link", follow=False).path == workspace / "link"
    assert reach.locate("link/key", follow=False).zone is Zone.SENSITIVE


def test_a_home_behind_a_link_is_guarded_too(paths, workspace, user):
    (user.path / "kin").symlink_to(paths.home)
    reach = Reach(Paths(user.path / "kin", paths.models))
    assert reach.locate("a.txt").shown == "a.txt"
    with pytest.raises(SidekinError):
        reach.locate(str(paths.settings))
    with pytest.raises(SidekinError):
        reach.may_relocate(reach.locate("~/kin", follow=False))


def test_locating_does_not_tell_whether_an_outside_file_exists(reach, user):
    texts = ("~/Documents/a.txt", "~/Documents/a.txt/b", "~/.ssh/id_rsa")
    before = [reach.locate(text) for text in texts]
    make(user.path, {"Documents/a.txt": "x", ".ssh/id_rsa": "x"})
    assert [reach.locate(text) for text in texts] == before


def test_fixed_places_cannot_be_moved(reach, tmp_path):
    fixed = (
        ".",
        "tmp",
        "Missions",
        "living_ui/app",
        "..",
        "../skills",
        "../SOUL.md",
        "../memory/a",
    )
    for text in (*fixed, "~", "~/.local", "/", "/usr", str(tmp_path)):
        with pytest.raises(SidekinError):
            reach.may_relocate(reach.locate(text, follow=False))
    for text in ("a.txt", "tmp/a", "missions/trip", "../skills/a", "~/Downloads"):
        reach.may_relocate(reach.locate(text, follow=False))


def test_a_grant_covers_one_ordinary_folder(reach, user):
    make(user.path, {"Documents/Tax/a.pdf": ""})
    for text in ("~/Documents/Tax", "~/Documents/Tax/a.pdf"):
        assert reach.grantable(reach.locate(text)) == user.path / "Documents/Tax"
    for text in ("~", "~/a.txt", "~/..", "/", "/usr", "~/.ssh", "~/Documents/a.pem", "../memory"):
        assert reach.grantable(reach.locate(text)) is None


def test_a_missing_file_gets_a_hint_in_the_workspace_only(reach, workspace, user):
    make(workspace, {"papers/notes.txt": "x"})
    make(user.path, {"notes.txt": "x"})
    with pytest.raises(SidekinError, match=r"does not exist\. Did you mean papers/notes\.txt"):
        reach.read_bytes(reach.locate("note.txt"), 10)
    with pytest.raises(SidekinError, match=r"does not exist\.$"):
        reach.read_bytes(reach.locate("~/note.txt"), 10)


def test_reading_stops_at_the_limit_and_at_folders(reach, workspace):
    make(workspace, {"a": "12345"})
    assert reach.read_bytes(reach.locate("a"), 5) == b"12345"
    with pytest.raises(SidekinError, match="larger than the limit of 4 B"):
        reach.read_bytes(reach.locate("a"), 4)
    with pytest.raises(SidekinError, match="is a folder"):
        reach.read_bytes(reach.locate("tmp"), 4)


def test_a_link_that_appears_after_locating_is_not_read(reach, workspace, user):
    make(user.path, {"private/a": "secret"})
    places = reach.locate("folder/a"), reach.locate("a")
    (workspace / "folder").symlink_to(user.path / "private")
    (workspace / "a").symlink_to(user.path / "private/a")
    for place in places:
        with pytest.raises(SidekinError, match="link"):
            reach.read_bytes(place, 100)


def test_windows_names_are_judged_on_any_system():
    home = PureWindowsPath("C:/Users/me")
    assert is_sensitive(home / "AppData/Roaming/Mozilla", home)
    assert not is_sensitive(home / "Documents/a.docx", home)
    assert suits_windows(home / "../console.txt")
    for name in ("NUL", "com1.txt", "a.txt:stream", "living_ui./a", "settings.json "):
        assert not suits_windows(home / name)


def test_the_tests_have_their_own_home(tmp_path):
    assert Path.home().is_relative_to(tmp_path)
