"""What the .deb needs beyond Briefcase: a private Python, a man page and a fuller control file."""

import hashlib
import shutil
import sys
import tarfile
from email.parser import HeaderParser
from pathlib import Path

from installer.places import INSTALLER, STAGE, output_of, run, run_on_bundle

PYTHON = "python{}.{}".format(*sys.version_info)
_STANDARD_LIBRARY = (f"lib{PYTHON}-minimal", f"lib{PYTHON}-stdlib")
ZSTD_LEVEL = 9


def python_release() -> str:
    return output_of("dpkg-query", "--show", *_STANDARD_LIBRARY)


def archive_python(target: Path) -> None:
    """The system's standard library, as Briefcase's support package."""
    library = Path("/usr/lib", PYTHON)
    listed = map(Path, output_of("dpkg-query", "--listfiles", *_STANDARD_LIBRARY).splitlines())
    with tarfile.open(target, "w") as archive:
        for path in listed:
            # The links lead to the system's own settings, or to files of other packages.
            if path.is_relative_to(library) and path.is_file() and not path.is_symlink():
                archive.add(path, str(path.relative_to(library)))


def write_man_page(packages: Path, version: str) -> None:
    run_on_bundle(
        packages,
        Path(sys.executable).with_name("argparse-manpage"),
        *("--module", "sidekin.cli.main", "--function", "_parser"),
        *("--project-name", "sidekin", "--version", version, "--manual-title", "User Commands"),
        *("--description", "a personal agent for the desktop"),
        *("--format", "single-commands-section"),
        *("--include", INSTALLER / "linux" / "man-sections.txt", "--output", STAGE / "sidekin.1"),
    )


def add_licences_link(tree: Path, licences: Path) -> None:
    link = tree / "usr/share/doc/sidekin" / licences.name
    link.unlink(missing_ok=True)
    link.symlink_to(Path("../../..") / licences.relative_to(tree / "usr"))


def validate(tree: Path) -> None:
    run("desktop-file-validate", *tree.glob("usr/share/applications/*"))
    run("appstreamcli", "validate", "--no-net", *tree.glob("usr/share/metainfo/*"))


def repack(tree: Path, recommends: list[str], target: Path) -> None:
    """Briefcase always depends on the system's Python, which would tie us to one release."""
    control = HeaderParser().parsestr((tree / "DEBIAN/control").read_text(encoding="utf-8"))
    depends = [each for each in control["Depends"].split(", ") if each != f"lib{PYTHON}"]
    files = [path for path in sorted((tree / "usr").rglob("*")) if path.is_file()]
    files = [path for path in files if not path.is_symlink()]
    fields = dict(control) | {
        "Depends": ", ".join(depends),
        "Recommends": ", ".join(recommends),
        "Installed-Size": sum(path.stat().st_size // 1024 + 1 for path in files),
    }
    (tree / "DEBIAN/control").write_text("".join(f"{k}: {v}\n" for k, v in fields.items()), "utf-8")
    (tree / "DEBIAN/md5sums").write_text(
        "".join(f"{_md5(path)}  {path.relative_to(tree)}\n" for path in files), "utf-8"
    )
    unfinished = STAGE / "dist" / target.name
    run("dpkg-deb", "--build", "--root-owner-group", "-Zzstd", f"-z{ZSTD_LEVEL}", tree, unfinished)
    shutil.move(unfinished, target)


def _md5(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "md5").hexdigest()
