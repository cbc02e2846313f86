"""The file memory starter: profile.md, memory/ and tasks.json."""

from sidekin.home.todos import TODOS_FILE
from sidekin.home.user import USER_FILE
from sidekin.upkeep.importing.files import bring_file
from sidekin.upkeep.importing.layouts.common import bring_notes
from sidekin.upkeep.importing.plan import Plan
from sidekin.upkeep.importing.skills import bring_skills
from sidekin.upkeep.importing.source import Node


def read_starter(plan: Plan, top: Node) -> None:
    bring_file(plan, top.find("profile.md"), USER_FILE)
    bring_file(plan, top.find(TODOS_FILE), TODOS_FILE)
    bring_notes(plan, top.find("memory"))
    bring_skills(plan, top.find("skills"))
