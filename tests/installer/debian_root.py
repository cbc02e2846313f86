"""A minimal Debian system in a folder, and ordinary users of it.

Each command has a mount namespace of its own, so no mount is seen from outside or outlives it.
"""

import os
import shutil
import subprocess
import tempfile
import tomllib
from contextlib import ExitStack, suppress
from pathlib import Path

import platformdirs
import psutil

CHECKOUT = Path(__file__).parents[2]
CACHE = platformdirs.user_cache_path("sidekin-installer") / "roots"
VERSION = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]["version"]
PACKAGE = CHECKOUT / f"dist/sidekin-{VERSION}-{os.uname().machine}.deb"
OFFLINE_PACKAGE = PACKAGE.with_name(PACKAGE.name.replace("sidekin", "sidekin-offline"))
PATH = "/usr/local/bin:/usr/bin:/usr/sbin"
# pivot_root, because bubblewrap cannot start inside a chroot.
ENTER = """mount --bind "$0" "$0" && mount -t proc proc "$0/proc" && cd "$0" &&
pivot_root . mnt && umount --lazy /mnt && cd / && exec "$@" """


def checked(command, **options):
    done = subprocess.run(
        [*map(str, command)], capture_output=True, text=True, **{"timeout": 900} | options
    )
    assert done.returncode == 0, f"{command}\n{done.stdout[-3000:]}\n{done.stderr[-3000:]}"
    return done.stdout


class DebianRoot(ExitStack):
    def __init__(self, suite="bookworm"):
        super().__init__()
        self.suite = suite
        self._base = CACHE / suite
        self._user_ids = iter(range(41000, 42000))

    def __enter__(self):
        assert os.geteuid() == 0, "Making a Debian root needs root. Try it with sudo."
        if not self._base.exists():
            unfinished = self._base.with_suffix(".unfinished")
            shutil.rmtree(unfinished, ignore_errors=True)
            unfinished.mkdir(parents=True)
            checked(
                ("unshare", "--mount", "debootstrap", "--variant=minbase", self.suite, unfinished)
            )
            unfinished.rename(self._base)
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory(dir=CACHE)))
        self.callback(self._end_processes)
        checked(("cp", "--archive", f"{self._base}/.", self.folder))
        for name in ("etc/hosts", "etc/resolv.conf"):
            shutil.copyfile(Path("/", name), self.folder / name)
        no_services = self.path("/usr/sbin/policy-rc.d")
        no_services.write_text("#!/bin/sh\nexit 101\n")
        no_services.chmod(0o755)
        return self

    def path(self, inside):
        """Where a path inside the root is, seen from outside."""
        return self.folder / str(inside).lstrip("/")

    def command(self, *words, variables=None):
        given = {"PATH": PATH, "LANG": "C.UTF-8"} | (variables or {})
        settings = (f"{name}={value}" for name, value in given.items())
        enter = ("unshare", "--mount", "sh", "-c", ENTER, self.folder)
        return [*map(str, (*enter, "env", "--ignore-environment", *settings, *words))]

    def run(self, *words):
        return checked(self.command(*words, variables={"DEBIAN_FRONTEND": "noninteractive"}))

    def apt(self, *words):
        return self.run("apt-get", "--yes", "--no-install-recommends", *words)

    def install_dependencies(self, package):
        self.apt("update")
        self.apt("satisfy", checked(("dpkg-deb", "--field", package, "Depends")).strip())
        archives = "var/cache/apt/archives"
        for each in self.path(archives).glob("*.deb"):  # To spare the next run the download.
            shutil.copy(each, self._base / archives)

    def install(self, package):
        copy = self.path("/tmp/package.deb")
        shutil.copyfile(package, copy)
        self.apt("install", "--reinstall", "--allow-downgrades", "/tmp/package.deb")
        copy.unlink()

    def add_user(self):
        return User(self, next(self._user_ids))

    def processes(self):
        """Those that run inside it."""
        found = []
        for process in psutil.process_iter():
            with suppress(OSError):
                if self.folder.samefile(f"/proc/{process.pid}/root"):
                    found.append(process)
        return found

    def _end_processes(self):
        for process in self.processes():
            with suppress(psutil.NoSuchProcess):
                process.kill()


class User:
    def __init__(self, root, user_id):
        self.root, self.id = root, user_id
        name = f"user{user_id}"
        root.run("useradd", "--create-home", "--uid", user_id, "--user-group", name)
        self.home_inside = f"/home/{name}"
        self.home = root.path(self.home_inside)
        self.data = self.home / ".local/share"
        # The wizard would fetch the model for search by meaning.
        self.variables = {"HOME": self.home_inside, "USER": name, "HF_ENDPOINT": "offline"}
        self._become = ("setpriv", "--reuid", name, "--regid", name, "--init-groups")

    def command(self, *words):
        at_home = ("env", "--chdir", self.home_inside)
        return self.root.command(*self._become, *at_home, *words, variables=self.variables)

    def run(self, *words, **options):
        return checked(self.command(*words), **{"timeout": 150} | options)

    def put(self, name, content):
        """A file of the user's, under their home. Returns its path as they see it."""
        inside = Path(self.home_inside, name)
        self.run("mkdir", "--parents", inside.parent)
        path = self.home / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        os.chown(path, self.id, -1)
        path.chmod(0o755)
        return str(inside)

    def set_up_sidekin(self, profile):
        model = ("--model", profile.model, "--base-url", profile.base_url)
        self.run("sidekin", "setup", "--name", "Ada", "--provider", profile.provider, *model)
