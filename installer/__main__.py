"""Builds this platform's installer into dist/."""

import argparse
import compileall
import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path
from py_compile import PycInvalidationMode

from installer import debian, icons, licences, locales, staging, wheels
from installer.places import DIST, INSTALLER, STAGE, fingerprint, run, run_on_bundle
from installer.staging import Table, app_table

IS_LINUX = sys.platform == "linux"
# Briefcase's platform, its format for the app, and the installer's.
*TARGET, FORMAT = {
    "linux": ("linux", "system", "deb"),
    "win32": ("windows", "app", "msi"),
    "darwin": ("macOS", "app", "dmg"),
}[sys.platform]


def briefcase(command: str, *options: str, **variables: str) -> None:
    arguments = ("-m", "briefcase", command, *TARGET, "--no-input", *options)
    run(sys.executable, *arguments, cwd=STAGE, env=os.environ | variables)


def build(model: str) -> Path:
    requirements = wheels.locked_requirements()
    config = staging.configuration([*map(wheels.without_hashes, requirements)])
    version = config["project"]["version"]
    packages = prepare_libraries(config, requirements)
    licences_file = add_sidekin(packages, model)
    if IS_LINUX:
        debian.write_man_page(packages, version)
    briefcase("build")

    DIST.mkdir(exist_ok=True)
    edition = "sidekin-offline" if model else "sidekin"
    target = DIST / f"{edition}-{version}-{platform.machine().lower()}.{FORMAT}"
    unsigned = ("--packaging-format", FORMAT, "--adhoc-sign")
    if IS_LINUX:
        tree = packages.parents[3]
        debian.add_licences_link(tree, licences_file)
        debian.validate(tree)
        briefcase("package", *unsigned, DPKG_DEB_COMPRESSOR_TYPE="none")
        debian.repack(tree, app_table(config)["linux"]["system"]["system_recommends"], target)
    else:
        briefcase("package", *unsigned)
        shutil.move(next(STAGE.glob(f"dist/*.{FORMAT}")), target)
    shutil.rmtree(STAGE / "dist")
    return target


def prepare_libraries(config: Table, requirements: list[str]) -> Path:
    """The bundle's app_packages. It is slow to make, so it is kept until an input changes."""
    python = debian.python_release() if IS_LINUX else sys.version
    recipe = [path for path in sorted(INSTALLER.iterdir()) if path.name != "__pycache__"]
    done = STAGE / f"made-from-{fingerprint(repr(config), python, icons.SOURCE, *recipe)}"
    if not done.exists():
        shutil.rmtree(STAGE, ignore_errors=True)
        STAGE.mkdir(parents=True)
    staging.stage(config)
    if not done.exists():
        oldest_macos = app_table(config)["macOS"]["min_os_version"]
        wheels.collect_wheels(requirements, STAGE / "wheels", oldest_macos)
        icons.draw_icons(STAGE / "icons")
        if IS_LINUX:
            debian.archive_python(STAGE / "python.tar")
        briefcase("create")
        packages = find_packages()
        locales.remove_unused_locales(packages)
        byte_compile(packages)
        if IS_LINUX:
            byte_compile(packages.with_name("python"))
        done.touch()
    return find_packages()


def find_packages() -> Path:
    return next(STAGE.glob("build/**/app_packages"))


def add_sidekin(packages: Path, model: str) -> Path:
    """Returns the file of licences. `briefcase update` would delete the libraries' bytecode."""
    app = packages.with_name("app")
    staging.copy_source(app)
    resources = app / "sidekin" / "resources"
    if platform.machine().lower() in ("x86_64", "amd64"):
        # NumPy's name for the instructions in llama.cmake, which the workers check for.
        (resources / "processor.txt").write_text("X86_V3")
    licences_file = resources / licences.FILE_NAME
    licences_file.write_text(licences.third_party_licences(packages), encoding="utf-8")
    byte_compile(app)
    if model:
        run_on_bundle(packages, "-m", "installer.offline", model)
    return licences_file


def byte_compile(folder: Path) -> None:
    """Users cannot write there. Unchecked, because installers need not keep the files' times."""
    if not compileall.compile_dir(
        folder,
        quiet=1,
        workers=0,
        stripdir=str(folder),
        invalidation_mode=PycInvalidationMode.UNCHECKED_HASH,
    ):
        raise SystemExit(f"Something in {folder} does not compile.")


def main() -> None:
    parser = argparse.ArgumentParser(prog="installer", description=__doc__)
    parser.add_argument("--model", default="", help="a catalogue id or a GGUF file to include")
    model = parser.parse_args().model
    os.umask(0o022)  # Every user must be able to read what is installed.
    try:
        built = build(model)
    except subprocess.CalledProcessError as error:
        raise SystemExit(f"The build stopped at: {' '.join(error.cmd)}") from None
    print(f"Built {built} ({built.stat().st_size / 1e6:.0f} MB)")


if __name__ == "__main__":
    main()
