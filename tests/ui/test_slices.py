"""The allowance for long work on Qt's thread."""

from types import SimpleNamespace

from sidekin.ui import slices
from sidekin.ui.slices import SLICE_SECONDS, is_slice_over, time_slice


def test_slices_inside_another_share_its_allowance(monkeypatch):
    clock = SimpleNamespace(now=1.0, perf_counter=lambda: clock.now)
    monkeypatch.setattr(slices, "time", clock)
    monkeypatch.setattr(slices, "_deadline", 0.0)
    monkeypatch.setattr(slices, "_rested_at", 0.0)
    with time_slice():
        with time_slice():
            assert not is_slice_over()
        clock.now += 2 * SLICE_SECONDS
        with time_slice():
            assert is_slice_over()
    clock.now += 2 * SLICE_SECONDS
    with time_slice():
        assert not is_slice_over()
