"""Making and comparing folders of files."""

import os


def make(folder, files):
    """A name that ends in a slash is a folder."""
    for name, text in files.items():
        path = folder / name
        (path if name.endswith("/") else path.parent).mkdir(parents=True, exist_ok=True)
        if not name.endswith("/"):
            path.write_bytes(text if isinstance(text, bytes) else text.encode())


def picture(folder):
    """Every name, with its kind, permissions, and bytes or link."""
    found = {}
    for top, folders, names in os.walk(folder):
        for path in (folder / top / name for name in (*folders, *names)):
            if path.is_symlink():
                content = str(path.readlink())
            else:
                content = path.read_bytes() if path.is_file() else None
            found[str(path.relative_to(folder))] = (path.lstat().st_mode, content)
    return found


def listed(changes, folder):
    return [(entry.verb, str(entry.path.relative_to(folder))) for entry in changes.entries]
