"""What the inspector shows: a request, section by section, with its tokens."""

from pydantic import BaseModel, ConfigDict

from sidekin.context.engine import Context, ContextEngine
from sidekin.context.history import Step

_SPEAKERS = {"user": "You", "assistant": "Reply"}


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    name: str
    tokens: int
    text: str


class Inspection(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    profile: str
    sections: list[Section]
    tokens: int
    context_tokens: int
    estimated: bool
    notices: list[str]
    exact_request: str
    """The text that a local model reads, or the body that a remote one receives."""


async def inspect(engine: ContextEngine, context: Context, profile: str) -> Inspection:
    fixed = context.system.sections | {
        "Tools": context.tools_text,
        "Summary": context.summary,
    }
    sizes = await engine.counter.count([*fixed.values()])
    sections = [
        Section(name=name, tokens=tokens, text=text)
        for (name, text), tokens in zip(fixed.items(), sizes, strict=True)
        if text
    ]
    sections += [
        Section(name=_SPEAKERS[step.messages[0].role], tokens=step.tokens, text=_step_text(step))
        for step in context.steps
    ]
    if (rest := context.tokens - sum(section.tokens for section in sections)) > 0:
        sections.append(Section(name="Separators", tokens=rest, text="Marks between the parts."))
    overflow = [] if context.fits else ["Earlier messages will be summarised before this is sent."]
    return Inspection(
        profile=profile,
        sections=sections,
        tokens=sum(section.tokens for section in sections),
        context_tokens=context.context_tokens,
        estimated=context.estimated,
        notices=context.notices + overflow,
        exact_request=await engine.model.render(context.request),
    )


def _step_text(step: Step) -> str:
    first, *results = step.messages
    calls = (
        f"{call.name}({call.arguments})\n{result.text}"
        for call, result in zip(first.tool_calls, results, strict=True)
    )
    return "\n\n".join(filter(None, [first.text, *calls]))
