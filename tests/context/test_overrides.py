"""Every prompt can be replaced, and the replacement is what the model gets."""

import pytest

import sidekin
from sidekin.agent.drafts import Draft
from sidekin.context import registry

IDENTITY = (
    *("AGENT_INFO_PROMPT", "AGENT_ROLE_PROMPT", "SOUL_PROMPT", "USER_PROFILE_PROMPT"),
    *("POLICY_PROMPT", "LANGUAGE_INSTRUCTION", "ENVIRONMENTAL_CONTEXT_PROMPT"),
    *("AGENT_FILE_SYSTEM_CONTEXT_PROMPT", "CURRENT_DATETIME_PROMPT", "SELECT_ACTION_PROMPT"),
)


async def greet(agent):
    (agent.own / "USER.md").write_text("- **Language:** French")
    await agent.chat()


def start_task(mode="simple", **known):
    async def use(agent):
        agent.server.otherwise = "Done."
        await agent.start_task(mode=mode, **known)
        await agent.user.chat.wait()

    return use


async def speak_in_mid_task(agent):
    await start_task("complex")(agent)
    await agent.user.ask("And shorter?")


async def enhance(agent):
    agent.script("Better.")
    await agent.user.chat.enhance(Draft(agent.user.id, "Good."))


USES = dict.fromkeys(IDENTITY, greet) | {
    "SELECT_ACTION_IN_SIMPLE_TASK_PROMPT": start_task(),
    "SELECT_ACTION_IN_TASK_PROMPT": start_task("complex"),
    "BACKGROUND_TASK_PROMPT": start_task("background"),
    "SKILLS_AND_ACTION_SETS_SELECTION_PROMPT": start_task(skill=None, sets=()),
    "SKILL_SELECTION_PROMPT": start_task(skill=None),
    "ACTION_SET_SELECTION_PROMPT": start_task(sets=()),
    "ROUTE_TO_SESSION_PROMPT": speak_in_mid_task,
    "PROMPT_ENHANCE_REASONING_PROMPT": enhance,
}


@pytest.mark.parametrize("name", USES)
async def test_an_override_reaches_the_model(agent, monkeypatch, name):
    monkeypatch.setattr(registry, "_texts", dict(registry._texts))
    built_in = sidekin.get_prompt(name)
    sidekin.register_prompt(name, f"Replaced {name}.")
    await USES[name](agent)
    assert f"Replaced {name}." in agent.sent()
    assert built_in not in agent.sent()
