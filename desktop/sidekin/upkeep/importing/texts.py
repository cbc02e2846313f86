"""Instruction files and notes: an untouched template is replaced, and the rest only gains."""

from dataclasses import replace
from pathlib import Path

from sidekin.core.wording import counted
from sidekin.home.markdown import Markdown
from sidekin.home.soul import SOUL_FILE, Soul, read_soul, write_soul
from sidekin.upkeep.importing.blocks import LONGEST_MERGED, Block, blocks_in, with_blocks
from sidekin.upkeep.importing.copying import check_place, copy_file, set_aside
from sidekin.upkeep.importing.plan import Plan, Write, template_text
from sidekin.upkeep.importing.source import Node

WAS_TEMPLATE = "You had not changed the template."
NOTHING_IN_IT = "Nothing has been written there."


def new_blocks(plan: Plan, name: str, theirs: list[Block]) -> list[Block]:
    """Those that our file lacks, and that were not deleted from it."""
    known = {block.key for block in blocks_in(template_text(name))}
    offered = [block for block in theirs if block.has_content and block.key not in known]
    here = {(block.section[-1:], block.key) for block in blocks_in(plan.our_text(name))}
    # A short line, such as a status, may rightly stand under several headings.
    anywhere = {key for _, key in here if len(key) > 20}
    return [
        block
        for block in offered
        if plan.is_new(name, block.section[-1:], block.key)
        and (block.section[-1:], block.key) not in here
        and block.key not in anywhere
    ]


def has_content(text: str) -> bool:
    return any(block.has_content for block in blocks_in(text))


def merge_text(plan: Plan, node: Node, name: str) -> None:
    text = plan.their_text(node)
    added = new_blocks(plan, name, blocks_in(text))
    if not has_content(text):
        if not plan.is_restore:
            plan.tell("Left out", node, NOTHING_IN_IT)
    elif plan.is_untouched(name):
        _replace(plan, node, name, text)
    else:
        _add(plan, name, added)


def merge_soul(plan: Plan, node: Node, name: str) -> None:
    """A name or a voice that was chosen here outlasts the character that comes in."""
    ours, template = plan.our_text(name), Markdown(template_text(name))
    chosen, usual = read_soul(Markdown(ours)), read_soul(template)
    text = plan.their_text(node)
    if plan.is_untouched(name) or not has_content(text):
        merge_text(plan, node, name)
        return
    blocks = [each for each in blocks_in(text) if read_soul(Markdown(each.text)) == Soul()]
    added = new_blocks(plan, name, blocks)
    only_answers = write_soul(template, usual, chosen).text.split() == ours.split()
    if only_answers and added and not plan.record.brought_into(name):
        plan.write(name, write_soul(Markdown(text), usual, chosen).text)
        plan.tell("Merged", name, "It takes the new character, with the name and voice you chose.")
    else:
        _add(plan, name, added)


def name_the_agent(plan: Plan, agent_name: str) -> None:
    """Unless it has been given a name here."""
    with plan.reading("The assistant's name"):
        document = Markdown(plan.our_text(SOUL_FILE))
        soul = read_soul(document)
        if plan.is_new(SOUL_FILE, "name", agent_name) and soul.name == Soul().name != agent_name:
            plan.write(SOUL_FILE, write_soul(document, soul, replace(soul, name=agent_name)).text)
            plan.tell("Added", f"The assistant's name, {agent_name}")


def keep_whole(plan: Plan, node: Node, name: str) -> None:
    """For a style or a form, of which a mixture would be neither."""
    text = plan.their_text(node)
    is_known = text.split() in ([], template_text(name).split(), plan.our_text(name).split())
    if is_known or not plan.is_new(name, text.split()):
        return
    if plan.our_text(name).split() in ([], template_text(name).split()):
        _replace(plan, node, name, text)
    else:
        place = set_aside(plan, node, text)
        plan.tell("Kept as it is here", name, f"You have changed it. The other one is in {place}.")


def bring_note(plan: Plan, node: Node, target: Path) -> Path | None:
    """A note joins the one of its name. Raw material is never rewritten."""
    name = target.relative_to(plan.paths.agent_files).as_posix()
    if target.suffix.lower() not in (".md", ".markdown", ".txt"):
        return copy_file(plan, node, target)
    is_raw = name.startswith("memory/sources/") or node.size > LONGEST_MERGED
    is_free = target not in plan.copies and not target.exists()
    if plan.is_restore and (is_raw or (is_free and not plan.record.brought_into(name))):
        with plan.only_recording():
            new_blocks(plan, name, [] if is_raw else blocks_in(node.text()))
        return copy_file(plan, node, target)
    check_place(plan, target)
    text = plan.their_text(node)
    if is_raw or target in plan.copies or target.is_symlink():
        return copy_file(plan, _as_read(node, text), target)
    added = new_blocks(plan, name, blocks_in(text))
    if is_free and not plan.record.brought_into(name):
        return copy_file(plan, _as_read(node, text), target)
    _add(plan, name, added)
    return None


def _as_read(node: Node, text: str) -> Node:
    """Byte for byte, unless a key had to be taken out."""
    return node if text == node.text() else node.holding(text)


def _replace(plan: Plan, node: Node, name: str, text: str) -> None:
    data = _as_read(node, text).data()
    if data != plan.our_data(name):
        plan.writes[name] = Write(data, keeps_history=True)
        origin = "" if node.name == name else f" (from {node.name})"
        plan.tell("Replaced", name + origin, WAS_TEMPLATE)


def _add(plan: Plan, name: str, added: list[Block]) -> None:
    if added:
        plan.write(name, with_blocks(plan.our_text(name), added))
        plan.tell("Merged", name, f"{counted(len(added), 'new passage')}. Yours are all kept.")
