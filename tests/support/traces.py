"""A search of every byte of a home, which shares no code with forgetting."""

import io
import zipfile

MARKER = "Zebrafinch"


def places_holding(folder, word=MARKER):
    """In any letter case, as UTF-8 or UTF-16, in names too, and inside archives at any depth."""
    found = []
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder).as_posix()
        found += _holding(name, path.read_bytes() if path.is_file() else b"", word.lower())
    return found


def _holding(name, data, word):
    spellings = [word.encode(encoding) for encoding in ("utf-8", "utf-16-le", "utf-16-be")]
    found = [name] * (word in name.lower() or any(each in data.lower() for each in spellings))
    if data.startswith(b"PK\3\4"):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            for member in archive.namelist():
                found += _holding(f"{name}!{member}", archive.read(member), word)
    return found


def names(places):
    return {place.name for place in places}
