"""Making an app: the model sketches it under a schema, and code does the rest."""

import asyncio

from sidekin.agent.asides import decide
from sidekin.agent.scope import Scope
from sidekin.context.registry import fill_prompt
from sidekin.core.actions import Action, Effect, Kind, Result
from sidekin.core.wording import one_line, shorten, slug
from sidekin.living_ui import undoing
from sidekin.living_ui.look import global_choices, rules_for_the_model
from sidekin.living_ui.sketch import SKETCH_SCHEMA, spec_from_sketch
from sidekin.living_ui.spec_file import spec_text

LONGEST_IDEA = 1500


def making(scope: Scope, idea: str) -> Action:
    library = scope.services.apps

    async def perform() -> Result:
        rules = "".join(
            f"\n- {rule}" for rule in rules_for_the_model(global_choices(library.files))
        )
        prompt = fill_prompt("APP_SKETCH_PROMPT", rules=rules and f"The user's rules:{rules}\n")
        wish = _wish(scope, idea)
        spec = spec_from_sketch(await decide(scope.run, prompt, wish, **SKETCH_SCHEMA), wish)
        spec = spec.model_copy(update={"title": library.free_title(spec.title)})
        app = await asyncio.to_thread(library.create, spec.title, spec_text(spec))
        library.announce()
        labels = ", ".join(field.label for field in spec.collections[0].fields)
        done = f"Made the app {spec.title}, with {labels}"
        told = f"{done}. It is named {app.name} and is empty. The user opens it on the Apps page."
        return Result(told, receipt=done, reversal=undoing.of_creation(app))

    return Action("Make an app", perform, Effect.UNDOABLE, idea, kinds=(Kind.FILES,))


def _wish(scope: Scope, idea: str) -> str:
    """Small models clip a request. Where the idea only repeats the user, the user's words serve."""
    sentence = one_line(said.text) if (said := scope.request) else ""
    words, spoken = (set(slug(text, LONGEST_IDEA).split("-")) for text in (idea, sentence))
    is_repeated = 2 * len(words & spoken) >= len(words) and len(idea) <= len(sentence) < 300
    return shorten(sentence if is_repeated else idea, LONGEST_IDEA)
