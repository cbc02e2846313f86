"""Which keys may be a hotkey."""

import pytest

from sidekin.core.errors import SidekinError
from sidekin.ui.desktop.keys import Keys


@pytest.mark.parametrize("text", ["Ctrl+Space", "alt+ctrl+k", "Meta+1", "Ctrl+F12"])
def test_a_hotkey_is_read_however_it_was_written(qapp, text):
    keys = Keys.parse(text)
    assert {*keys.modifiers, keys.key} == set(text.title().split("+"))


@pytest.mark.parametrize(
    "text", ["K", "F5", "Shift+K", "Ctrl+C", "Ctrl+Alt", "Ctrl+Alt++", "Alt+K, Alt+J", "nonsense"]
)
def test_keys_that_would_break_typing_or_mean_nothing_are_refused(qapp, text):
    with pytest.raises(SidekinError):
        Keys.parse(text)
