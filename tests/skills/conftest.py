"""The skills of a fresh home, and what they announce."""

import pytest

from sidekin.home.settings import SettingsFile
from sidekin.skills.library import Skills


@pytest.fixture
def events():
    return []


@pytest.fixture
def skills(files, paths, events):
    return Skills(files, SettingsFile(paths), events.append)
