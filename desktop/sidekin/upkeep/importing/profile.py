"""USER.md, from a profile in any shape: known labels fill its fields, and the rest is added."""

import re
from collections.abc import Mapping
from dataclasses import asdict, replace

from sidekin.core.errors import SidekinError
from sidekin.core.wording import counted, shorten
from sidekin.home.markdown import Markdown
from sidekin.home.notes import without_comments
from sidekin.home.places import clean_zone
from sidekin.home.user import USER_FILE, read_user, write_user
from sidekin.upkeep.importing.blocks import Block, blocks_in, is_placeholder, with_blocks
from sidekin.upkeep.importing.plan import Plan
from sidekin.upkeep.importing.source import Node
from sidekin.upkeep.importing.texts import NOTHING_IN_IT, new_blocks

_APPROVALS = "approval_required_for"
_OTHER_LABELS = {
    "Name": "full_name",
    "Nickname": "preferred_name",
    "Role": "job",
    "Occupation": "job",
    "Profession": "job",
}
# Under other headings, a "Name:" or a "Location:" may well be that of a project or a friend.
_ABOUT_THE_USER = re.compile(
    r"identity|basic|about|profile|personal|user|preference|interaction|general|contact|^work|^$",
    re.IGNORECASE,
)


def merge_profile(plan: Plan, node: Node, name: str) -> None:
    text = plan.their_text(node)
    values: dict[str, str] = {}
    rest: list[Block] = []
    for block in _one_label_each(blocks_in(text)):
        found = _values_in(block) if _ABOUT_THE_USER.search("".join(block.headings[-1:])) else {}
        if found and not found.keys() & values.keys():
            values |= found
        elif block.has_content and not _is_unanswered(block):
            rest.append(block if block.headings else replace(block, headings=("Notes",)))
    if approvals := read_user(Markdown(text)).approval_required_for:
        values.setdefault(_APPROVALS, approvals)
    if values or rest:
        add_to_profile(plan, values, new_blocks(plan, name, rest))
    elif not plan.is_restore:
        plan.tell("Left out", node, NOTHING_IN_IT)


def add_to_profile(plan: Plan, values: Mapping[str, str], passages: list[Block]) -> None:
    """An answer given here stays. What needs approval can only grow."""
    document = Markdown(plan.our_text(USER_FILE))
    ours, filled = read_user(document), {}
    for field, value in values.items():
        own, label = getattr(ours, field), field.replace("_", " ").capitalize()
        try:
            value = clean_zone(value) if field == "timezone" else " ".join(value.split())
        except SidekinError as error:
            plan.tell("Left out", "The time zone", str(error))
            continue
        if is_placeholder(value) or not plan.is_new(USER_FILE, field, value):
            continue
        if field == _APPROVALS:
            value = _both(own, value)
        elif own and own.casefold() != value.casefold():
            detail = f"It stays “{shorten(own)}”. The import has “{shorten(value, 200)}”."
            plan.tell("Kept as it is here", f"{label} in {USER_FILE}", detail)
            continue
        if value.casefold() != own.casefold():
            filled[field] = value
    if not filled and not passages:
        return
    # Writing the profile first clears its placeholders, which would stand above the passages.
    document = write_user(document, ours, replace(ours, **filled))
    approvals = read_user(document).approval_required_for
    document = Markdown(with_blocks(document.text, passages))
    # A passage may hold that label too, and must not be the one that is read.
    merged = read_user(document)
    document = write_user(document, merged, replace(merged, approval_required_for=approvals))
    plan.write(USER_FILE, document.text)
    parts = [counted(len(filled), "answer")] * bool(filled)
    parts += [counted(len(passages), "passage")] * bool(passages)
    plan.tell("Merged", USER_FILE, f"{' and '.join(parts)} about you.")


def _one_label_each(blocks: list[Block]) -> list[Block]:
    """Labels on lines of their own, with no bullets, are one paragraph to Markdown."""
    split: list[Block] = []
    for block in blocks:
        lines = block.text.split("\n")
        is_list = not block.is_item and all(re.match(r"[^:]{1,60}:", line) for line in lines)
        is_list = is_list or all(line.startswith(("•", "–")) for line in lines)
        split += [replace(block, text=line, is_item=True) for line in lines] if is_list else [block]
    return split


def _values_in(block: Block) -> dict[str, str]:
    """The field that this block gives, if it gives one and says nothing else."""
    document = Markdown(block.text)
    given = [(field, document.value(label) or "") for label, field in _OTHER_LABELS.items()]
    given += asdict(read_user(document)).items()
    said = _letters(without_comments(block.text).replace("：", ":").partition(":")[2])
    return {
        field: value
        for field, value in given
        if not is_placeholder(value) and _letters(value) == said
    }


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text)


def _is_unanswered(block: Block) -> bool:
    label, colon, value = without_comments(block.text).partition(":")
    return block.is_item and bool(colon) and len(label) < 60 and is_placeholder(value.strip("*_ "))


def _both(ours: str, theirs: str) -> str:
    have = {phrase.strip().casefold() for phrase in re.split("[,;]", ours)}
    more = (phrase.strip() for phrase in re.split("[,;]", theirs))
    return ", ".join(filter(None, [ours, *(each for each in more if each.casefold() not in have)]))
