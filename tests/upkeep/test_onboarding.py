import zipfile
from dataclasses import replace

import pytest

from sidekin.core.errors import SidekinError
from sidekin.home.secrets import Secrets
from sidekin.home.soul import Soul
from sidekin.upkeep.onboarding import Answers
from sidekin.upkeep.profiles import ModelChoice


def answers(before, soul=None, **fields):
    return Answers(replace(before.user, **fields), soul or before.soul)


def contents(paths):
    return {path: path.read_bytes() for path in paths.agent_files.glob("*.*")}


async def test_running_it_again_keeps_hand_edits_even_those_made_meanwhile(start, server, files):
    onboarding = (await start()).assistant.onboarding
    before = await onboarding.current()
    after = answers(before, Soul("Pip", "Dry"), full_name="Ada", timezone="europe/lisbon")
    await onboarding.finish(before, after, ModelChoice(server.profile()))
    assert "- **Timezone:** Europe/Lisbon\n" in files.read("USER.md").text
    assert "Ask the user" not in files.read("USER.md").text
    assert (await onboarding.current()).soul == Soul("Pip", "Dry")

    before = await onboarding.current()
    edited = files.read("USER.md").text.replace("Job:** ", "Job:** pilot") + "\n## Pets\nA cat\n"
    files.path("USER.md").write_text(edited)
    await onboarding.finish(before, answers(before, full_name="Ada King"), None)
    assert files.read("USER.md").text == edited.replace("Ada", "Ada King")


@pytest.mark.parametrize(
    ("fields", "has_keyring"),
    [
        ({"full_name": " "}, True),
        ({"full_name": "Ada", "timezone": "Mars/Base"}, True),
        ({"full_name": "Ada", "job": "<!-- x -->"}, True),
        ({"full_name": "Ada"}, False),
    ],
)
async def test_a_failed_finish_writes_nothing(start, server, paths, fields, has_keyring):
    user = await (start() if has_keyring else start(secrets=Secrets()))
    untouched, before = contents(paths), await user.assistant.onboarding.current()
    after = answers(before, Soul("Pip"), **fields)
    with pytest.raises(SidekinError):
        await user.assistant.onboarding.finish(before, after, ModelChoice(server.profile(), "key"))
    assert (contents(paths), paths.settings.exists(), user.keyring.entries) == (
        untouched,
        False,
        {},
    )


async def test_reset_backs_up_and_spares_the_workspace_and_keys(start, server, files, paths):
    user = await start()
    await user.assistant.profiles.save(ModelChoice(server.profile(), "key"))
    fresh = contents(paths)
    files.path("SOUL.md").write_text("my soul")
    files.path("workspace/report.txt").write_text("kept")
    first, second = await user.assistant.reset(), await user.assistant.reset()
    with zipfile.ZipFile(first) as backup:
        assert backup.read("SOUL.md") == b"my soul"
    assert first != second
    assert contents(paths) == fresh
    assert files.path("workspace/report.txt").read_text() == "kept"
    assert list(user.keyring.entries.values()) == ["key"]
