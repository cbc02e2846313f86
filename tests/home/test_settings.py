import json

import pytest

from sidekin.core.errors import SidekinError
from sidekin.home.settings import RemoteProfile, SettingsFile


def test_unknown_keys_survive_a_change(paths):
    paths.settings.write_text('\ufeff{"later": [1], "local": {"newer": true}}')
    SettingsFile(paths).update(lambda settings: settings.model_copy(update={"theme": "dark"}))
    saved = json.loads(paths.settings.read_text())
    assert (saved["later"], saved["local"]["newer"], saved["theme"]) == ([1], True, "dark")


@pytest.mark.parametrize(
    ("text", "cause"),
    [('{"theme": "pink"}', "theme"), ('{"theme":\n', "line 2"), ('{"version": 99}', "newer")],
)
def test_unusable_settings_are_explained_and_left_alone(paths, text, cause):
    paths.settings.write_text(text)
    with pytest.raises(SidekinError, match=cause):
        SettingsFile(paths).update(lambda settings: settings)
    assert paths.settings.read_text() == text


@pytest.mark.parametrize(
    ("host", "model", "here"),
    [
        ("127.0.0.1", "a", True),
        ("[::1]", "a", True),
        ("localhost", "a", True),
        ("localhost", "big:120b-cloud", False),
        ("localhost.example.org", "a", False),
    ],
)
def test_which_servers_count_as_this_machine(host, model, here):
    profile = RemoteProfile(name="n", provider="ollama", model=model, base_url=f"http://{host}/v1")
    assert profile.on_this_machine is here
