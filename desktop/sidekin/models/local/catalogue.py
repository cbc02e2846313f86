"""The models that Sidekin can fetch, and which of them suit this computer."""

from dataclasses import dataclass
from itertools import dropwhile
from pathlib import Path
from typing import Literal

from sidekin.home.paths import bundled

Fit = Literal["good", "tight", "too_large"]
Quantisation = Literal["Q4_K_M", "Q8_0"]

# Shares of the computer's memory. The rest is for the system and the user's other programs.
GOOD_SHARE = 0.5
TIGHT_SHARE = 0.8


@dataclass(frozen=True)
class RemoteFile:
    name: str
    size: int
    sha256: str


@dataclass(frozen=True)
class CatalogueEntry:
    id: str
    label: str
    description: str
    licence: str
    repository: str
    file_name: str
    file_bytes: int
    """Roughly what it takes on disk once installed."""
    memory_bytes: int
    """Roughly what it takes to run."""
    revision: str = "main"
    sources: tuple[RemoteFile, ...] = ()
    """The files to convert. Without them, the repository has `file_name` ready made."""
    quantisation: Quantisation = "Q4_K_M"

    @property
    def download_bytes(self) -> int:
        return sum(source.size for source in self.sources) or self.file_bytes

    @property
    def publisher(self) -> str:
        return self.repository.partition("/")[0]

    @property
    def is_included(self) -> bool:
        """Whether it came inside this copy of Sidekin."""
        return (included_models_folder() / self.file_name).is_file()

    def path_in(self, models_folder: Path) -> Path:
        """Where it is once installed. A file there is always complete."""
        return (included_models_folder() if self.is_included else models_folder) / self.file_name


def included_models_folder() -> Path:
    """Only the offline edition has it."""
    return bundled("resources") / "models"


def load_catalogue() -> list[CatalogueEntry]:
    """In order of preference."""
    import yaml

    entries = []
    for fields in yaml.safe_load((bundled("resources") / "catalogue.yaml").read_bytes()):
        sources = tuple(RemoteFile(**source) for source in fields.pop("sources", ()))
        entries.append(CatalogueEntry(**fields, sources=sources))
    return entries


def find_entry(id: str) -> CatalogueEntry | None:
    return next((entry for entry in load_catalogue() if entry.id == id), None)


def fit(entry: CatalogueEntry, memory_bytes: int | None = None) -> Fit:
    """How well it would run with that much memory, or else with this computer's."""
    if memory_bytes is None:
        import psutil

        memory_bytes = psutil.virtual_memory().total
    if entry.memory_bytes <= memory_bytes * GOOD_SHARE:
        return "good"
    return "tight" if entry.memory_bytes <= memory_bytes * TIGHT_SHARE else "too_large"


def recommended_entry(memory_bytes: int | None = None) -> CatalogueEntry:
    """The first that fits well, or else the smallest."""
    entries = load_catalogue()
    smallest = min(entries, key=lambda entry: entry.memory_bytes)
    return next((entry for entry in entries if fit(entry, memory_bytes) == "good"), smallest)


def next_entry(refused: CatalogueEntry, memory_bytes: int | None = None) -> CatalogueEntry | None:
    """What to offer after a refusal: a later entry that fits, and is a smaller model."""
    from_refused = dropwhile(lambda entry: entry.id != refused.id, load_catalogue())
    candidates = [
        entry
        for entry in from_refused
        if entry.file_bytes < refused.file_bytes and fit(entry, memory_bytes) != "too_large"
    ]
    # Whatever blocks one of a publisher's repositories is likely to block the others.
    return min(candidates, key=lambda entry: entry.publisher == refused.publisher, default=None)


def describe_size(size: int) -> str:
    """Such as "310 MB" or "2.2 GB"."""
    megabytes = round(size / 1e6)
    return f"{megabytes} MB" if megabytes < 1000 else f"{size / 1e9:.1f} GB"
