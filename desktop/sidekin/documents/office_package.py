"""An Office file as a zip of parts. A part that was not changed is saved byte for byte."""

import io
import posixpath
import zipfile
from copy import copy
from typing import Any, TypeAlias
from urllib.parse import unquote

from lxml import etree

Element: TypeAlias = Any
LINK_ID = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"


def tag_of(element: Element) -> str:
    """Without its namespace. A comment has none."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def make(kin: Element, tag: str, **attributes: str) -> Element:
    """A new element in the namespace of `kin`."""
    return kin.makeelement(etree.QName(etree.QName(kin).namespace, tag), attributes)


def drop(*elements: Element) -> None:
    for element in elements:
        element.getparent().remove(element)


def is_on(value: str | None) -> bool:
    return value not in (None, "0", "false", "off")


class Package:
    def __init__(self, data: bytes) -> None:
        self._archive = zipfile.ZipFile(io.BytesIO(data))
        self.names = self._archive.namelist()
        self.opened: dict[str, Element] = {}
        self.main = self.related("", "officeDocument")[0]

    def root(self, part: str) -> Element:
        if part not in self.opened:
            self.opened[part] = self._parsed(part)
        return self.opened[part]

    def roots(self, part: str, *kinds: str) -> list[Element]:
        return [*map(self.root, self.related(part, *kinds))]

    def related(self, part: str, *kinds: str) -> list[str]:
        return [to for link, to in self._links(part) if link.get("Type").split("/")[-1] in kinds]

    def target(self, part: str, pointer: Element) -> str:
        return next(to for link, to in self._links(part) if link.get("Id") == pointer.get(LINK_ID))

    def outward(self, part: str) -> dict[str, Element]:
        """Its links to the web or to other files, by their ids."""
        return {x.get("Id"): x for x in self._listed(part) if x.get("TargetMode") == "External"}

    def remove(self, part: str, owner: str) -> None:
        drop(*(link for link, to in self._links(owner) if to == part))
        types = self.root("[Content_Types].xml")
        drop(*(each for each in types if each.get("PartName") == f"/{part}"))
        self.names.remove(part)

    def save(self) -> bytes:
        changed = {
            part: now
            for part, root in self.opened.items()
            if (now := _serialised(root)) != _serialised(self._parsed(part))
        }
        output, kept = io.BytesIO(), set(self.names)
        with zipfile.ZipFile(output, "w") as archive:
            for entry in self._archive.infolist():
                if entry.filename in kept:
                    data = changed.get(entry.filename) or self._archive.read(entry)
                    archive.writestr(copy(entry), data)
        return output.getvalue()

    def _parsed(self, part: str) -> Element:
        parser = etree.XMLParser(resolve_entities=False, no_network=True)
        root = etree.fromstring(self._archive.read(part), parser)
        if root.getroottree().docinfo.doctype:
            raise ValueError("No Office program writes a document type.")
        return root

    def _listed(self, part: str) -> list[Element]:
        folder, name = posixpath.split(part)
        listing = posixpath.join(folder, "_rels", f"{name}.rels")
        return self.root(listing).findall("{*}Relationship") if listing in self.names else []

    def _links(self, part: str) -> list[tuple[Element, str]]:
        folder, links = posixpath.dirname(part), self._listed(part)
        paths = (posixpath.join(folder, unquote(link.get("Target"))) for link in links)
        targets = (posixpath.normpath(path).lstrip("/") for path in paths)
        return [(link, to) for link, to in zip(links, targets, strict=True) if to in self.names]


def _serialised(root: Element) -> bytes:
    return bytes(etree.tostring(root.getroottree(), encoding="UTF-8", standalone=True))
