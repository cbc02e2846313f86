"""What a command can see and do inside bubblewrap."""

import errno
import platform
import struct
from collections.abc import Sequence
from pathlib import Path

from sidekin.computer.zones import APPS_FOLDER, real
from sidekin.core.errors import SidekinError
from sidekin.home.files import FOLDERS

SEARCH_PATH = "/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin"
_PROGRAMS = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64")
# The rest of /etc can hold passwords.
_SETTINGS = (
    *("alternatives", "ld.so.cache", "ld.so.conf", "ld.so.conf.d", "localtime", "timezone"),
    *("passwd", "group", "nsswitch.conf", "os-release", "fonts", "mime.types", "magic"),
    *("ImageMagick-6", "ImageMagick-7", "libreoffice", "papersize", "texmf"),
)
_NETWORK_SETTINGS = (
    *("resolv.conf", "hosts", "services", "protocols", "ssl/certs", "ssl/cert.pem"),
    *("ssl/openssl.cnf", "ca-certificates", "crypto-policies", "pki/ca-trust", "pki/tls/certs"),
)
# For each processor: the kernel's number for it, and the number of its socket call.
_SYSTEM_CALLS = {"x86_64": (0xC000003E, 41), "aarch64": (0xC00000B7, 198)}


def system_arguments(*, network: bool) -> list[str]:
    """A sandbox with the system's programs and nothing of the user's."""
    arguments = ["--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"]
    if network:
        arguments.append("--share-net")
    settings = (*_SETTINGS, *(_NETWORK_SETTINGS if network else ()))
    for path in (*_PROGRAMS, *(f"/etc/{name}" for name in settings)):
        arguments += ["--ro-bind-try", path, path]
    return [*arguments, "--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"]


def folder_arguments(workspace: Path, readable: Sequence[Path]) -> list[str]:
    """Folders keep their real paths, so that a path means the same inside and out."""
    arguments = []
    # The second is Sidekin's home. Either would show through if it were kept under /usr.
    for home in map(real, (Path.home(), workspace.parent.parent)):
        if home.is_relative_to("/usr") and len(home.parts) > 3 and home.is_dir():
            arguments += ["--tmpfs", str(home)]
    for folder in readable:
        arguments += ["--ro-bind", str(folder), str(folder)]
    workspace = real(workspace)
    arguments += ["--bind", str(workspace), str(workspace)]
    # A folder that is mounted cannot be removed, or swapped for a link that Sidekin would follow.
    for fixed in map(Path, FOLDERS):
        folder = workspace / fixed.name
        if fixed.parent.name == "workspace" and not folder.is_symlink():
            folder.mkdir(exist_ok=True)
            option = "--ro-bind" if fixed.name == APPS_FOLDER else "--bind"
            arguments += [option, str(folder), str(folder)]
    return [*arguments, "--remount-ro", "/", "--chdir", str(workspace)]


def local_socket_filter() -> bytes:
    """A seccomp program that refuses Unix sockets.

    X11 and D-Bus also listen on abstract sockets, which are no files and come with the network.
    """
    if platform.machine() not in _SYSTEM_CALLS:
        raise SidekinError("On this processor, a command in the sandbox cannot use the network.")
    processor, socket_call = _SYSTEM_CALLS[platform.machine()]
    load, if_equal, if_at_least, answer = 0x20, 0x15, 0x35, 0x06
    # Each row: operation, rows to skip if true, rows to skip if false, value.
    program = [
        (load, 0, 0, 4),
        (if_equal, 0, 7, processor),  # Another instruction set has other numbers.
        (load, 0, 0, 0),
        (if_at_least, 5, 0, 0x40000000),  # So has x32.
        (if_equal, 4, 0, 425),  # io_uring can open sockets too.
        (if_equal, 0, 2, socket_call),
        (load, 0, 0, 16),
        (if_equal, 1, 0, 1),  # AF_UNIX
        (answer, 0, 0, 0x7FFF0000),  # Allow.
        (answer, 0, 0, 0x00050000 | errno.EACCES),
    ]
    return b"".join(struct.pack("HBBI", *row) for row in program)
