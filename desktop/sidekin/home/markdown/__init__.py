"""Read or change one piece of a Markdown file, and nothing else.

Every format uses this. Labels and headings match whatever their case, spacing or emphasis, and
front matter, comments and code blocks are never mistaken for content.
"""

from sidekin.home.markdown.labels import Labelled, Labels, split_label
from sidekin.home.markdown.lists import Item
from sidekin.home.markdown.outline import Heading, Passage, name_key, split_lines
from sidekin.home.markdown.sections import Sections, shared_ends
from sidekin.home.markdown.tables import Row, Table

__all__ = [
    "Heading",
    "Item",
    "Labelled",
    "Markdown",
    "Passage",
    "Row",
    "Table",
    "name_key",
    "shared_ends",
    "split_label",
    "split_lines",
]


class Markdown(Labels, Sections):
    """An immutable document: each `with_` or `without_` method returns a new one.

    `within` is a path of headings, such as ("docx", "Page setup"). A step may be a `Heading`,
    which tells apart two of the same name. Headings, items, rows and passages belong to the
    document that gave them, so ask the new document again after each change.
    """
