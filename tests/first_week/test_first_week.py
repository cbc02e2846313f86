"""A new user's first week, in one run of the real program, with a scripted model."""

import pytest

from sidekin.home.paths import Paths
from tests.first_week.flows import FLOWS, shown_to_model
from tests.first_week.scripts import scripts
from tests.first_week.user import new_user
from tests.support.provider_server import ProviderServer

APPROVALS = {"reminders": 0, "mail": 0, "comparison": 0, "routine": 2}
"""Every other flow takes one."""
FOUND_BY_TOOLS = {
    "memory": ("penicillin",),
    "lease": ("page 23", "give notice by 31 august"),
    "mail": ("lunch on friday", "spare keys"),
    "comparison": ("39 euros", "54 euros", "72 euros"),
    "subscriptions": ("78.46",),
    "watch": ("on sale now",),
}
"""A scripted reply proves nothing, unless the model was first given what it says."""


@pytest.fixture(scope="module")
def model():
    with ProviderServer() as server:
        yield server


@pytest.fixture(scope="module")
def user(tmp_path_factory, mail_servers, model):
    paths = Paths(tmp_path_factory.mktemp("home"), tmp_path_factory.mktemp("models"))
    with new_user(paths, mail_servers, *model.setup_arguments) as user:
        yield user


@pytest.mark.parametrize("name", FLOWS)
def test_flow(name, user, model):
    model.script(*scripts(user.web.url)[name])
    try:
        user.do(FLOWS[name], seconds=60)
    except AssertionError:
        user.give_up()
        raise
    finally:
        unplayed = model.drop_script()
    assert not unplayed
    # On a Thursday a card asks which Thursday, and that is no approval.
    assert sum(not card.options for card in user.cards) == APPROVALS.get(name, 1)
    shown = shown_to_model(user.heard.values())
    assert [fact for fact in FOUND_BY_TOOLS.get(name, ()) if fact not in shown] == []
    assert [each.text for each in user.heard.values() if each.state != "complete"] == []
