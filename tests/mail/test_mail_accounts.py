"""Signing in, servers that fail, and what a mailbox costs before it is used."""

import asyncio
import socket
from unittest.mock import Mock

import pytest

from sidekin.agent.offer import chat_tools
from sidekin.connectors.mail import signing_in
from sidekin.connectors.mail.letters import Query
from sidekin.connectors.mail.presets import new_account
from sidekin.core.errors import SidekinError
from sidekin.home.accounts.mail import MailServer
from sidekin.home.settings import LocalProfile
from tests.support.driver import files_holding
from tests.support.mail_servers import HOST, PASSWORD, free_port, letter


def moved(box, server="imap", **changes):
    place = getattr(box.account, server).model_copy(update=changes)
    return box.account.model_copy(update={server: place})


async def test_both_kinds_of_encryption_sign_in(agent, box, mail, mail_servers, paths):
    box.put(letter())
    assert (await mail.test(box.account, replacing=box.address)).endswith("has 1 message.")
    upgraded = moved(box, port=mail_servers.plain_port, security="starttls")
    assert "Signed in" in await mail.test(upgraded, PASSWORD)
    assert files_holding(paths.home, PASSWORD[-6:]) == []
    await mail.remove(box.address)
    assert PASSWORD not in str(vars(agent.user.keyring))


async def test_each_failure_has_a_plain_message(box, mail, mail_servers, monkeypatch):
    async def failure(account, password=PASSWORD):
        with pytest.raises(SidekinError) as raised:
            await mail.test(account, password)
        return str(raised.value)

    assert await failure(box.account, "x") == f"{HOST} refused the password of {box.address}."
    assert "cannot be reached on port" in await failure(moved(box, port=free_port()))
    assert "cannot be reached on port" in await failure(moved(box, "smtp", port=free_port()))
    assert "does not offer that encryption" in await failure(moved(box, "smtp", security="tls"))
    assert "cannot be trusted" in await failure(moved(box, host="localhost"))
    monkeypatch.delenv("SSL_CERT_FILE")
    assert "the password was not sent" in await failure(box.account)


def test_an_ordinary_password_goes_by_login_even_where_plain_is_offered():
    icloud = Mock(has_capability=lambda name: name == "AUTH=PLAIN")
    signing_in._sign_in(icloud, "sam@icloud.com", "abcd-efgh-ijkl-mnop")
    assert [name for name, *_ in icloud.method_calls] == ["login"]


def test_no_password_leaves_this_computer_unencrypted():
    with pytest.raises(SidekinError, match="unencrypted"):
        signing_in._tls(MailServer(host="mail.example.org", port=143, security="none"))


async def test_a_kept_password_does_not_follow_the_account_to_another_server(box, mail):
    with pytest.raises(SidekinError, match="enter the password again"):
        await mail.save(moved(box, host="localhost"), replacing=box.address)


async def test_a_silent_server_holds_up_neither_chat_nor_other_mailboxes(
    agent, box, mail, monkeypatch
):
    def connect(host, port, *, timeout, real=signing_in.IMAPClient, **options):
        is_silent = port != box.account.imap.port
        return real(host, port, timeout=timeout / 50 if is_silent else timeout, **options)

    monkeypatch.setattr(signing_in, "IMAPClient", connect)
    box.put(letter())
    with socket.create_server((HOST, 0)) as silent:
        slow = moved(box, port=silent.getsockname()[1]).model_copy(update={"name": "s@example.org"})
        await mail.save(slow, PASSWORD)
        searching = asyncio.create_task(mail.search(Query()))
        agent.script("Hello.")
        assert (await agent.user.ask("Hi")).text == "Hello."
        found = await searching
    assert [each.subject for each in found.headings] == ["Lunch"]
    assert found.problems == (f"s@example.org could not be read. {HOST} did not answer in time.",)


async def test_a_mailbox_adds_nothing_to_the_prompt(agent, box):
    def offered_locally():
        local = LocalProfile(name="Local", path="model.gguf")
        return chat_tools(agent.assistant._services, local)

    await agent.chat(say="hi")
    before = agent.server.requests[-1].body, offered_locally()
    (said,) = await agent.chat(("use_tool", {"name": "check_mail"}))
    assert said == "No mailbox is connected. Add one under Settings, Accounts."

    await box.connect(agent.assistant)
    agent.user.new_chat()
    await agent.chat(say="hi")
    assert (agent.server.requests[-1].body, offered_locally()) == before
    await agent.chat(("use_tool", {"name": "check_mail"}))
    assert offered_locally() == before[1]  # Or a local model would read its whole prompt again.
    assert {"read_mail", "draft_mail", "send_mail"} <= {tool.name for tool in before[1]}


def test_a_known_host_needs_only_the_address():
    account = new_account(" Sam@iCloud.com ", ("", None), ("", None))
    assert (account.name, account.imap.port, account.imap.security) == (
        "Sam@icloud.com",
        993,
        "tls",
    )
    assert (account.smtp.host, account.smtp.security) == ("smtp.mail.me.com", "starttls")
    with pytest.raises(SidekinError, match="Microsoft"):
        new_account("sam@hotmail.com", ("", None), ("", None))
    with pytest.raises(SidekinError, match="Write a server like"):
        new_account("sam@example.org", ("https://mail.example.org/", None), ("a", None))
