"""Where Linux, macOS, Windows and their programs keep secrets. Judged by name alone."""

import fnmatch
import re
import unicodedata
from pathlib import PurePath

KEYRINGS_IN_DATA_FOLDER = ("keyrings", "kwalletd", "python_keyring")
KEYRINGS_IN_HOME = (
    *(f".local/share/{name}" for name in KEYRINGS_IN_DATA_FOLDER),
    ".gnome2/keyrings",
    ".kde/share/apps/kwallet",
    "Library/Keychains",
    *(
        f"AppData/{side}/Microsoft/{name}"
        for side in ("Local", "Roaming")
        for name in ("Credentials", "Protect", "Vault")
    ),
)
SYSTEM_FOLDERS = ("/proc", "/sys", "/dev", "/.vol", "/Library/Keychains")


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(map(fnmatch.translate, patterns)))


_NAMES = _any_of(
    ".*",
    *("id_rsa*", "id_dsa*", "id_ecdsa*", "id_ed25519*", "_netrc", "wallet.dat", "ntuser.dat*"),
    *("*.pem", "*.key", "*.p8", "*.p12", "*.pfx", "*.ppk", "*.jks", "*.keystore", "*.gpg"),
    *("*.asc", "*.kdb", "*.kdbx", "*.1pux", "*.keychain*", "*.keyring", "*.ovpn", "*.env"),
    *("credentials", "*credentials.json", "*credentials.csv", "*accesskeys.csv", "token.json"),
    *("secrets.json", "secrets.y*ml", "secrets.toml", "client_secret*", "service?account*.json"),
    *("*passwords.csv", "passwords.txt", "*recovery?codes*", "*backup?codes*"),
    *("login data*", "logins.json", "key[34].db", "cookies.sqlite*", "cookies.txt"),
    *("google-chrome*", "bravesoftware", "microsoft-edge*", "tor?browser*", "*.default-release"),
)
_FOLDERS = _any_of(
    *("*/appdata/*", "*/library/application support/*", "*/library/keychains/*"),
    *("*/user data/default/*", "*/user data/profile */*", "*/user data/local state/"),
    *("*/firefox/profiles/*", "*/mozilla/firefox/*", "*/google/chrome/*", "*/chromium/default/*"),
    *("*/etc/shadow*", "*/etc/gshadow*", "*/etc/ssh/*", "*/etc/ssl/private/*"),
    *("*/etc/networkmanager/*", "*/windows/system32/config/*", "~/library/*", "~/snap/*"),
)
# Documents that happen to be kept among programs' data.
_ORDINARY = _any_of(
    "~/library/mobile documents/*", "~/library/cloudstorage/*", "~/appdata/local/temp/*"
)


def folded(name: str) -> str:
    """The same for all spellings that some file system takes for one name."""
    return unicodedata.normalize("NFD", name).casefold()


def is_sensitive(path: PurePath, user_home: PurePath) -> bool:
    """A dotfile, a key or a browser profile, or anything inside one."""
    inside = path.is_relative_to(user_home)
    parts = ("~", *path.relative_to(user_home).parts) if inside else ("", *path.parts[1:])
    names = [folded(part) for part in parts]
    if any(_NAMES.match(name) for name in names):
        return True
    text = "/".join(names) + "/"
    return bool(_FOLDERS.match(text)) and not _ORDINARY.match(text)
