"""One file with the licence of everything in the bundle that is not Sidekin's own."""

import re
import sys
from importlib.metadata import Distribution, distributions
from pathlib import Path

from installer.places import INSTALLER

FILE_NAME = "third-party-licences.txt"
_LICENCE_FILE = re.compile("licen[cs]e|copying|notice", re.IGNORECASE)


def third_party_licences(packages: Path) -> str:
    # installer/licences has the texts that the wheels leave out, and starts with an overview.
    extra = sorted((INSTALLER / "licences").iterdir(), key=lambda path: path.suffix)
    sections = {path.stem: _read(path) for path in extra}
    sections["Python"] = _read(_python_licence())
    for each in sorted(distributions(path=[str(packages)]), key=lambda each: each.name.lower()):
        sections[f"{each.name} {each.version}"] = _licence_of(each)
    rule = "=" * 79
    return "\n".join(f"{rule}\n{title}\n{rule}\n\n{text}\n" for title, text in sections.items())


def _licence_of(distribution: Distribution) -> str:
    metadata = distribution.metadata
    classifiers = metadata.get_all("Classifier", [])
    declared = [
        *metadata.get_all("License-Expression", []),
        *metadata.get_all("License", []),
        *(each for each in classifiers if each.startswith("License ::")),
    ]
    files = [
        Path(str(file.locate()))
        for file in distribution.files or ()
        if _LICENCE_FILE.search(str(file)) and file.suffix not in (".py", ".pyi", ".pyc")
    ]
    texts = [_read(path) for path in files if path.is_file()]
    if not (declared or texts):
        raise SystemExit(f"{distribution.name} names no licence, so it cannot be shipped.")
    return "\n\n".join([*declared[:1], *texts])


def _python_licence() -> Path:
    if sys.platform == "linux":  # Debian's also covers its patches and the code that Python holds.
        return Path("/usr/share/doc/python{}.{}/copyright".format(*sys.version_info))
    return next(Path(sys.base_prefix).glob("**/LICENSE.txt"))


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace").strip()
