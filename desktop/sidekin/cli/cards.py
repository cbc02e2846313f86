"""Approval cards and receipts in a terminal, `sidekin undo`, and `sidekin grants`."""

import argparse
import json
import sys
import textwrap
from dataclasses import asdict

from sidekin.assistant import Assistant
from sidekin.cli.terminal import Commands, by_short_id, printable, read_answer
from sidekin.core.cards import Answer, Approval, Receipt
from sidekin.core.errors import SidekinError
from sidekin.home.paths import typed_path

_ANSWERS: dict[str, Answer] = {"y": "allowed", "yes": "allowed", "a": "always", "always": "always"}


def add_commands(commands: Commands) -> None:
    command = commands.add_parser("undo", help="take back the latest changes, or one receipt's")
    command.set_defaults(run=_undo)
    command.add_argument("id", nargs="?", default="", metavar="ID")
    command.add_argument("--list", action="store_true", help="only show what can be undone")

    command = commands.add_parser("grants", help="what is always allowed")
    command.set_defaults(run=_grants)
    command.add_argument("--revoke", metavar="FOLDER_OR_TOOL")
    command.add_argument("--json", action="store_true", help="print JSON")


async def answer_card(assistant: Assistant, card: Approval) -> None:
    if card.options:
        picked = await _pick_in_terminal(card)
        await assistant.approvals.answer(card.id, "allowed" if picked else "declined", picked)
    else:
        await assistant.approvals.answer(card.id, await _allow_in_terminal(card))


async def _pick_in_terminal(card: Approval) -> str:
    numbered = {str(number): option for number, option in enumerate(card.options, 1)}
    lines = [card.proposals[0].title, *(f"  {n}. {option}" for n, option in numbered.items())]
    print(printable("\n".join(lines)), file=sys.stderr)
    return numbered.get(await read_answer("Which? "), "") if sys.stdin.isatty() else ""


async def _allow_in_terminal(approval: Approval) -> Answer:
    """With no terminal, the answer is no."""
    if not sys.stdin.isatty():
        for proposal in approval.proposals:
            refusal = f"Not allowed, with no terminal to ask: {proposal.title}. {proposal.reason}"
            print(f"sidekin: {printable(refusal).strip()}", file=sys.stderr)
        return "declined"
    for proposal in approval.proposals:
        parts = [proposal.title, textwrap.indent(proposal.detail, "    "), proposal.reason]
        print(printable("\n".join(["", *filter(None, parts)])), file=sys.stderr)
    always = f" (a = always allow: {approval.grant})" if approval.grant else ""
    answer = _ANSWERS.get(await read_answer(f"Allow?{always} [y/N] "), "declined")
    return "declined" if answer == "always" and not approval.grant else answer


def print_receipt(receipt: Receipt) -> None:
    undo = f" (sidekin undo {receipt.id[:8]})" if receipt.can_undo else ""
    print(f"sidekin: {printable('; '.join(receipt.headlines))}{undo}", file=sys.stderr)


async def _undo(assistant: Assistant, arguments: argparse.Namespace) -> int:
    receipts = await assistant.receipts.undoable()
    if arguments.list:
        for receipt in receipts:
            print(f"{receipt.id[:8]}  {printable('; '.join(receipt.headlines))}")
        return 0
    if not receipts:
        raise SidekinError("There is nothing to undo.")
    receipt = by_short_id(receipts, arguments.id, "receipt") if arguments.id else receipts[0]
    await assistant.receipts.undo(receipt.id)
    print(f"Undone: {printable('; '.join(receipt.headlines))}")
    return 0


async def _grants(assistant: Assistant, arguments: argparse.Namespace) -> int:
    listed = await assistant.grants.listed()
    if arguments.revoke:
        spellings = (arguments.revoke, str(typed_path(arguments.revoke).resolve()))
        found = next((each for each in listed if each.grant.subject in spellings), None)
        if found is None:
            raise SidekinError(f"There is no grant for {arguments.revoke}.")
        await assistant.grants.revoke(found.grant)
        print(f"Revoked: {found.text}")
    elif arguments.json:
        print(json.dumps([asdict(each.grant) for each in listed]))
    else:
        for each in listed:
            print(f"{each.grant.kind:<8}{printable(each.grant.subject)}")
    return 0
