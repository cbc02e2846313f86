"""Which model is offered to which computer."""

import re
import subprocess
import sys

import psutil
import pytest

from sidekin.models.local.catalogue import (
    describe_size,
    find_entry,
    fit,
    load_catalogue,
    next_entry,
    recommended_entry,
)

GB = 10**9


def test_entries_have_their_own_ids_and_files(tmp_path):
    entries = load_catalogue()
    assert len({entry.id for entry in entries}) == len(entries)
    assert len({entry.path_in(tmp_path) for entry in entries}) == len(entries)
    assert all(find_entry(entry.id) == entry for entry in entries)
    assert find_entry("unheard-of") is None


@pytest.mark.parametrize("id", ["smollm2-1.7b", "smollm2-360m", "smollm2-135m"])
def test_converted_entries_are_pinned(id):
    entry = find_entry(id)
    assert re.fullmatch("[0-9a-f]{40}", entry.revision)
    assert all(re.fullmatch("[0-9a-f]{64}", source.sha256) for source in entry.sources)
    assert entry.download_bytes > entry.file_bytes


def test_fit_follows_memory():
    entry = find_entry("qwen3.5-9b")
    assert [fit(entry, size * GB) for size in (8, 12, 16)] == ["too_large", "tight", "good"]
    assert fit(entry) == fit(entry, psutil.virtual_memory().total)


@pytest.mark.parametrize(
    ("gigabytes", "id"),
    [(64, "granite-4.2-3b"), (8, "granite-4.2-3b"), (6, "smollm2-1.7b"), (0.5, "smollm2-135m")],
)
def test_the_recommendation_suits_the_computer(gigabytes, id):
    assert recommended_entry(int(gigabytes * GB)).id == id


def test_refusals_lead_to_ever_smaller_models_and_then_end():
    entry, offers = load_catalogue()[0], []
    while entry := next_entry(entry, 32 * GB):
        offers.append(entry.id)
    assert offers == ["smollm2-1.7b", "smollm2-360m", "smollm2-135m"]


def test_the_next_offer_is_one_that_fits():
    assert next_entry(find_entry("granite-4.2-3b"), 2 * GB).id == "smollm2-360m"


def test_the_next_offer_prefers_another_publisher(monkeypatch):
    large, small, other = map(find_entry, ["qwen3.5-9b", "qwen3.5-4b", "smollm2-1.7b"])
    entries = [large, small, other]
    monkeypatch.setattr("sidekin.models.local.catalogue.load_catalogue", lambda: entries)
    assert next_entry(large, 32 * GB) == other


def test_sizes_are_in_everyday_units():
    sizes = [310_400_000, 999_700_000, 2_240_000_000]
    assert list(map(describe_size, sizes)) == ["310 MB", "1.0 GB", "2.2 GB"]


def test_the_catalogue_and_the_installer_load_no_heavy_library():
    code = "import sys, sidekin.models.local.install; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "sidekin.models.local.catalogue" in loaded
    assert not loaded & {"numpy", "gguf", "llama_cpp", "huggingface_hub"}
