"""Keeping where a link leads in step with an edit."""

import re
from copy import deepcopy
from itertools import count

from sidekin.documents.editing import runs
from sidekin.documents.office_package import LINK_ID, Element, Package, tag_of

ADDRESS = re.compile(r" \(((?:https?|mailto):\S+?)\)")
"""As a reader shows it after the link's words."""
_SCHEME = re.compile("^(?:https?://|mailto:)", re.IGNORECASE)


class Links:
    """Those in the text of a document or a deck, as they are before an edit."""

    def __init__(self, package: Package) -> None:
        self._package = package
        # One link is stored in pieces where its formatting changes.
        pieces: dict[tuple[str, Element, str], list[Element]] = {}
        for part, root in [*package.opened.items()]:
            for pointer in root.iterfind(f".//{{*}}p//*[@{LINK_ID}]"):
                is_link = tag_of(pointer) in ("hyperlink", "hlinkClick")
                if is_link and (key := pointer.get(LINK_ID)) in package.outward(part):
                    paragraph = next(pointer.iterancestors("{*}p"))
                    pieces.setdefault((part, paragraph, key), []).append(pointer)
        self._links = [(part, each, _label(each)) for (part, _, _), each in pieces.items()]

    def follow(self, old: str, new: str) -> None:
        """An address is changed by being quoted with another, or by being the link's own words."""
        olds, news = ADDRESS.findall(old), ADDRESS.findall(new)
        given = dict(zip(olds, news, strict=True)) if len(olds) == len(news) else {}
        for part, pointers, label in self._links:
            address = self._package.outward(part)[pointers[0].get(LINK_ID)].get("Target")
            is_quoted = f"{label[-1:]} ({address})" in old or label in old
            if is_quoted and given.get(address, address) not in (*olds, address):
                _redirect(self._package, part, pointers, given[address])
            else:
                follow_label(self._package, part, pointers, label, _label(pointers))


def follow_label(package: Package, part: str, pointers: list[Element], old: str, new: str) -> None:
    """A link that showed its own address must not show a new one and lead to the old."""
    link = package.outward(part).get(pointers[0].get(LINK_ID))
    if link is None or old == new or _plain(old) != _plain(link.get("Target")):
        return
    if re.fullmatch(r"[^\s@:/]+@[^\s@]+\.\w+", new):
        _redirect(package, part, pointers, f"mailto:{new}")
    elif re.fullmatch(r"(?i)(https?://)?[\w-]+(\.[\w-]+)+([:/?#]\S*)?", new):
        _redirect(package, part, pointers, new if _SCHEME.match(new) else f"https://{new}")


def _plain(address: str) -> str:
    return _SCHEME.sub("", address).rstrip("/").lower()


def _label(pointers: list[Element]) -> str:
    """On a slide, a link is a setting of its run."""
    holders = (x if tag_of(x) == "hyperlink" else x.getparent().getparent() for x in pointers)
    return "".join(runs.text_of(atom) for each in holders for atom in runs.atoms(each)).strip()


def _redirect(package: Package, part: str, pointers: list[Element], address: str) -> None:
    """With an entry of its own, since other links may share the one that it had."""
    link = package.outward(part)[pointers[0].get(LINK_ID)]
    taken = {each.get("Id") for each in link.getparent()}
    key = next(key for number in count(1) if (key := f"rId{number}") not in taken)
    link.addnext(added := deepcopy(link))
    added.attrib.update({"Id": key, "Target": address})
    for pointer in pointers:
        pointer.set(LINK_ID, key)
