"""A real Dovecot (2.3) and a real aiosmtpd on loopback, with certificates from a test authority."""

import getpass
import grp
import os
import pwd
import shutil
import socket
import ssl
import subprocess
import tempfile
import uuid
from contextlib import contextmanager
from datetime import UTC, datetime
from email import message_from_bytes, policy
from email.message import EmailMessage
from pathlib import Path

import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from imapclient import IMAPClient

from sidekin.home.accounts.mail import MailAccount, MailServer
from tests.support.waiting import until

HOST = "127.0.0.1"
PASSWORD = "pässwort-1d9c7e"
# Dovecot takes no arrival time in the real future, so set the clock back to this day.
MONDAY = datetime(2026, 1, 5, 8, 0, tzinfo=UTC)
_CONFIGURATION = """
base_dir = {folder}/run
state_dir = {folder}/state
log_path = {folder}/log
protocols = imap
listen = {host}
default_login_user = {user}
default_internal_user = {user}
default_internal_group = {group}
first_valid_uid = 1
ssl_cert = <{folder}/server.pem
ssl_key = <{folder}/server.pem
auth_failure_delay = 0
mail_fsync = never
mail_location = maildir:~/Maildir
passdb {{
  driver = static
  args = password={password} nodelay=y
}}
userdb {{
  driver = static
  args = uid={user} gid={group} home={folder}/homes/%n
}}
namespace inbox {{
  inbox = yes
  mailbox "Gesendete Objekte" {{
    special_use = \\Sent
    auto = create
  }}
}}
service anvil {{
  chroot =
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {plain_port}
  }}
  inet_listener imaps {{
    port = {tls_port}
  }}
}}
"""


def free_port():
    with socket.create_server((HOST, 0)) as probe:
        return probe.getsockname()[1]


def letter(subject="Lunch", text="Are you free on Friday?", sender="Ana <ana@example.org>", **more):
    message = EmailMessage()
    headers = {"From": sender, "To": "sam@example.org", "Subject": subject}
    headers |= {"Message-ID": f"<{uuid.uuid4().hex}@example.org>"}
    for name, value in (headers | {k.replace("_", "-"): v for k, v in more.items()}).items():
        message[name] = value
    message.set_content(text)
    return message


class MailServers:
    """Any user name signs in, and has a mailbox of its own."""

    def __init__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="sidekin-mail-"))
        self.authority = self.folder / "authority.pem"
        self.tls_port, self.plain_port, self.smtp_port = free_port(), free_port(), free_port()
        self.boxes = {}
        # Dovecot refuses to handle mail as root.
        self.owner = pwd.getpwnam("nobody" if os.geteuid() == 0 else getpass.getuser())

    def __enter__(self):
        authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        certificate = authority.issue_cert(HOST)
        certificate.configure_cert(tls)
        authority.cert_pem.write_to_path(self.authority)
        certificate.private_key_and_cert_chain_pem.write_to_path(self.folder / "server.pem")
        self.folder.chmod(0o755)
        (self.folder / "homes").mkdir()
        shutil.chown(self.folder / "homes", self.owner.pw_uid)
        (self.folder / "dovecot.conf").write_text(
            _CONFIGURATION.format(
                **vars(self),
                host=HOST,
                password=PASSWORD,
                user=self.owner.pw_name,
                group=grp.getgrgid(self.owner.pw_gid).gr_name,
            )
        )
        program = shutil.which("dovecot") or "/usr/sbin/dovecot"
        self._dovecot = subprocess.Popen([program, "-F", "-c", self.folder / "dovecot.conf"])
        self._smtp = Controller(
            self,
            hostname=HOST,
            port=self.smtp_port,
            server_hostname="mail.test",
            ready_timeout=30,
            tls_context=tls,
            require_starttls=True,
            auth_required=True,
            authenticator=self._authenticate,
        )
        self._smtp.start()
        until(self._is_listening, "Dovecot")
        return self

    def __exit__(self, *_):
        self._smtp.stop()
        self._dovecot.terminate()
        self._dovecot.wait()
        shutil.rmtree(self.folder, ignore_errors=True)

    def new_box(self):
        box = Box(self, f"sam{len(self.boxes)}@example.org")
        self.boxes[box.address] = box
        return box

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
        if address.startswith("nobody@"):
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        box = self.boxes[envelope.mail_from]
        box.sent.append((envelope.rcpt_tos, parsed(envelope.content)))
        if box.hangs_up:
            server.transport.abort()
        return "250 OK"

    def _authenticate(self, server, session, envelope, mechanism, given):
        return AuthResult(success=given.password == PASSWORD.encode(), handled=False)

    def _is_listening(self):
        with socket.socket() as probe:
            return probe.connect_ex((HOST, self.tls_port)) == 0


class Box:
    """One user's mail, as their own mail app sees it."""

    def __init__(self, servers, address):
        self._servers, self.address = servers, address
        self.sent = []
        """What the outgoing server took: the recipients, and the message."""
        self.hangs_up = False
        self.account = MailAccount(
            name=address,
            username=address,
            sender_name="Sam",
            imap=MailServer(host=HOST, port=servers.tls_port),
            smtp=MailServer(host=HOST, port=servers.smtp_port, security="starttls"),
        )

    async def connect(self, assistant):
        await assistant.mail.save(self.account, PASSWORD)
        return self

    @contextmanager
    def client(self):
        with IMAPClient(HOST, self._servers.plain_port, ssl=False) as client:
            client.plain_login(self.address, PASSWORD)
            yield client

    def put(self, *messages, at=MONDAY, folder="INBOX", flags=()):
        with self.client() as client:
            if not client.folder_exists(folder):
                client.create_folder(folder)
            for each in messages:
                client.append(folder, each if isinstance(each, bytes) else bytes(each), flags, at)

    def held(self, folder="INBOX"):
        """Each message with its flags."""
        with self.client() as client:
            if not client.folder_exists(folder):
                return []
            client.select_folder(folder, readonly=True)
            found = client.fetch(client.search(), ["BODY.PEEK[]", "FLAGS"]).values()
            return [(parsed(e[b"BODY[]"]), set(e[b"FLAGS"]) - {b"\\Recent"}) for e in found]


def parsed(raw):
    return message_from_bytes(raw, policy=policy.default)
