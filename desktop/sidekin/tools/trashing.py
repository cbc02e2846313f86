"""The tool that puts files in the trash."""

from sidekin.agent.scope import Scope
from sidekin.computer.reach import Place
from sidekin.core.actions import Action, Effect, Kind, Result
from sidekin.core.tools import tool
from sidekin.core.wording import counted
from sidekin.tools.places import Texts, as_meant, changing, discreetly
from sidekin.tools.relocating import MOST_COUNTED, inside_of, relocatable, starts_of


@tool(Effect.UNDOABLE, ("Delete draft.txt", {"paths": ["draft.txt"]}))
def trash_files(scope: Scope, paths: Texts) -> Action:
    """Delete files or folders."""
    paths = [as_meant(scope, path) for path in paths]

    def plan() -> Action:
        places = relocatable(scope, paths)
        inside = [len(inside_of(place)) for place in places]

        def perform() -> Result:
            for place in places:
                scope.changes.trash(place.path)
            return Result(f"Put {counted(len(places), 'item')} in the trash.")

        return Action(
            f"Put {counted(len(places), 'item')} in the trash",
            perform,
            changing(places),
            "\n".join(map(_describe, places, inside)),
            "list",
            kinds=(Kind.DELETING, Kind.FILES),
            removes=len(places) + sum(inside),
        )

    return discreetly(scope, starts_of(scope, paths), plan)


def _describe(place: Place, inside: int) -> str:
    more = " or more" if inside == MOST_COUNTED else ""
    return f"{place.shown}/ with {counted(inside, 'item')}{more}" if inside else place.shown
