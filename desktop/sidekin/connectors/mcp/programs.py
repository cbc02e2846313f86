"""Finding a server's program, and the environment that it runs in.

An app started from the desktop has a short PATH, without what a shell's start-up files add.
"""

import os
import re
import shutil
from pathlib import Path

from sidekin.core.errors import SidekinError
from sidekin.home.paths import typed_path

HOME_FOLDERS = (
    ".local/bin",
    ".volta/bin",
    ".nvm/versions/node/*/bin",
    ".config/nvm/versions/node/*/bin",
    ".local/share/fnm/aliases/default/bin",
    "Library/Application Support/fnm/aliases/default/bin",
    ".local/share/mise/shims",
    ".asdf/shims",
    ".npm-global/bin",
    ".bun/bin",
    ".deno/bin",
    ".cargo/bin",
    "go/bin",
    ".docker/bin",
    "AppData/Roaming/npm",
    "scoop/shims",
)
SYSTEM_FOLDERS = (
    "/opt/homebrew/bin",
    "/home/linuxbrew/.linuxbrew/bin",
    "/usr/local/bin",
    "/usr/bin",
    "/bin",
    "/snap/bin",
    "C:/Program Files/nodejs",
)
# Beside the SDK's own short list (HOME, USER and the like), only these of our variables go on.
_PASSED_ON = re.compile(
    r"LANG|LC_(?:ALL|CTYPE)|TZ|TMPDIR|(?:WAYLAND_)?DISPLAY|XAUTHORITY|XDG_RUNTIME_DIR"
    r"|XDG_(?:CACHE|CONFIG|DATA)_HOME|SSL_CERT_(?:FILE|DIR)|NODE_EXTRA_CA_CERTS"
    r"|(?i:(?:HTTPS?|NO)_PROXY)"
)
_INSTALL = {
    **dict.fromkeys(("npx", "npm", "node"), "Node.js from nodejs.org"),
    **dict.fromkeys(("uvx", "uv"), "uv from docs.astral.sh/uv"),
    **dict.fromkeys(("bunx", "bun"), "Bun from bun.sh"),
    **dict.fromkeys(("python", "python3"), "Python from python.org"),
    "docker": "Docker from docker.com",
}


def locate(command: str, env: dict[str, str]) -> tuple[str, dict[str, str]]:
    """The program's full path, and its environment, with `env` added."""
    given = env.get("PATH", os.environ.get("PATH", "")).split(os.pathsep)
    folders = [*filter(None, given), *_usual_folders()]
    wanted = str(typed_path(command)) if command.startswith("~") else command
    found = shutil.which(wanted, path=os.pathsep.join(folders))
    if found is None:
        if command in _INSTALL:
            raise SidekinError(f"It needs {command}. Install {_INSTALL[command]}, then retry.")
        raise SidekinError(
            f"The program {command} was not found, or may not be run. "
            "Install it, or add the server again with the program's full path."
        )
    program = Path(found).absolute()
    if str(program.parent) not in given:
        folders.insert(0, str(program.parent))  # npx needs the node that stands beside it.
    # A proxy's address with an @ in it holds a password.
    ours = {k: v for k, v in os.environ.items() if _PASSED_ON.fullmatch(k) and "@" not in v}
    return str(program), ours | env | {"PATH": os.pathsep.join(dict.fromkeys(folders))}


def _usual_folders() -> list[str]:
    def version(folder: Path) -> list[int]:
        return [int(number) for number in re.findall(r"\d+", folder.parent.name)]

    in_home = [
        str(folder)
        for pattern in HOME_FOLDERS
        for folder in sorted(Path.home().glob(pattern), key=version, reverse=True)
    ]
    return in_home + [folder for folder in SYSTEM_FOLDERS if Path(folder).is_dir()]
