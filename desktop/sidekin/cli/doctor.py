"""`sidekin doctor`: what works on this machine, and what does not."""

import argparse
import asyncio
import json
from dataclasses import asdict

from sidekin.assistant import Assistant
from sidekin.models.local.child import Child
from sidekin.upkeep.doctor import Finding, tray_finding


async def doctor(assistant: Assistant, arguments: argparse.Namespace) -> int:
    findings, tray = await asyncio.gather(assistant.doctor.examine(), _tray())
    findings.append(tray)
    healthy = all(each.status != "problem" for each in findings)
    if arguments.json:
        print(json.dumps({"ok": healthy, "checks": [asdict(each) for each in findings]}))
    else:
        for each in findings:
            print(f"{each.name:<9}{each.status:<9}{each.detail}")
    return 0 if healthy else 1


async def _tray() -> Finding:
    """Asked of a child, because Qt ends the whole process when there is no display."""
    child = await Child.start("sidekin.ui.tray_probe")
    answer = await child.receive()
    await child.end()
    if not answer:
        return Finding("tray", "warning", "There is no display. Commands work without one.")
    return tray_finding(answer["tray"])
