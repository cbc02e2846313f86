"""One Debian root for the whole run, and a new user of it for each test."""

import os

import pytest

from tests.installer.debian_root import PACKAGE, DebianRoot
from tests.installer.outside import UsersDesktop


class System:
    def __init__(self, root):
        self.root = root
        self.installed = None
        self.files_before = self.files()

    def have(self, package):
        if package != self.installed:
            self.root.install(package)
            self.installed = package

    def files(self):
        """Outside the users' folders, and the records and caches of the system itself."""
        theirs = (
            "/home",
            "/mnt",
            "/proc",
            "/run",
            "/tmp",
            "/var/cache",
            "/var/lib/apt",
            "/var/log",
        )
        skipped = [word for folder in theirs for word in ("-path", folder, "-prune", "-o")]
        listed = self.root.run("find", "/", *skipped, "-print").splitlines()
        return {path for path in listed if not path.endswith("-")}  # Such as /etc/passwd-.


@pytest.fixture(scope="session")
def system():
    assert PACKAGE.exists(), "There is no package yet. `make test-installer` builds it first."
    with DebianRoot(os.environ.get("SUITE") or "bookworm") as root:
        root.install_dependencies(PACKAGE)
        yield System(root)


@pytest.fixture
def root(system):
    system.have(PACKAGE)
    return system.root


@pytest.fixture
def user(root):
    return root.add_user()


@pytest.fixture
def desktop(paths, user):
    with UsersDesktop(paths, user) as desktop:
        desktop.start_accessibility()
        yield desktop
