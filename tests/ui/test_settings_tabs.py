"""The row of tabs on the Settings page."""

import pytest


@pytest.mark.parametrize(("width", "lines"), [(1000, 1), (700, 2)])
def test_the_tabs_wrap_only_in_a_narrow_window(running, width, lines):
    window = running.open("settings")
    window.resize(width, 700)
    running.settle()
    tabs = [each for each in running.visible() if each.property("kind") == "tab"]
    assert len({each.y() for each in tabs}) == lines
    assert all(each.parentWidget().rect().contains(each.geometry()) for each in tabs)
