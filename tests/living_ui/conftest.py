import pytest

from sidekin.living_ui.library import Library
from tests.support.small_apps import BOOKS


@pytest.fixture
def library(paths, files, clock):
    return Library(paths, files, clock, lambda event: None)


@pytest.fixture
def books(library):
    return library.create("books", BOOKS)
