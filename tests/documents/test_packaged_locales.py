from babel.core import get_global

from installer.locales import USED
from sidekin.documents.table_dates import LANGUAGES


def test_the_package_keeps_each_language_of_dates_and_what_it_inherits_from():
    parents = get_global("parent_exceptions")
    assert {*LANGUAGES, *(parents.get(each, "root") for each in LANGUAGES)} == {*USED.split()}
