"""What the .deb holds and declares."""

import ast
import gzip
import re
import subprocess
from pathlib import Path

import pytest

from tests.installer.debian_root import CHECKOUT, PACKAGE, VERSION, checked

LIBRARY = "/usr/lib/sidekin"
OTHER_PLATFORMS = re.compile(r"_(windows|mac)\.py$")


def native_files(root):
    candidates = [root.path("/usr/bin/sidekin"), *root.path(LIBRARY).rglob("*.so*")]
    return [path for path in candidates if path.is_file() and path.read_bytes()[:4] == b"\x7fELF"]


def test_it_is_at_most_150_megabytes():
    assert PACKAGE.stat().st_size <= 150_000_000


def test_it_runs_where_there_is_no_python_and_no_compiler(root, user):
    programs = {path.name for path in root.path("/usr/bin").iterdir()}
    assert not [name for name in programs if re.match(r"python|gcc|cc$|c\+\+|g\+\+|clang", name)]
    assert user.run("sidekin", "--version").strip() == VERSION
    assert root.run("dpkg", "--verify", "sidekin") == ""


def test_every_native_library_finds_what_it_needs(root):
    files = native_files(root)
    inside = [Path("/", path.relative_to(root.folder)) for path in files]
    missing = set(
        re.findall(r"(\S+) => not found|(version \S+) not found", root.run("ldd", *inside))
    )
    # A wheel's libraries may count on the module that loads them to say where their fellows are.
    assert {name or version for name, version in missing} - {path.name for path in files} == set()


def test_the_declared_libraries_are_exactly_those_that_it_links_to(root):
    if root.suite != "bookworm":
        pytest.skip("The names are Debian 12's.")
    files = native_files(root)
    needed = set(re.findall(r"NEEDED.*\[(.*)\]", checked(("readelf", "--dynamic", *files))))
    patterns = (f"*/{name}" for name in needed - {path.name for path in files})
    owners = set(re.findall(r"^[^:]+", root.run("dpkg", "--search", *patterns), re.MULTILINE))
    depends = checked(("dpkg-deb", "--field", PACKAGE, "Depends")).split(",")
    declared = {each.split()[0] for each in depends}
    assert declared - {"bubblewrap", "ca-certificates", "fonts-inter"} == owners


def test_every_import_in_the_source_survives_the_trimming(root):
    """Lazy ones too. The system's Python stands in for the launcher, which runs only Sidekin."""
    statements = set()
    for path in root.path(f"{LIBRARY}/app/sidekin").rglob("*.py"):
        if "resources" not in path.parts and not OTHER_PLATFORMS.search(path.name):
            nodes = ast.walk(ast.parse(path.read_text()))
            imports = (node for node in nodes if isinstance(node, ast.Import | ast.ImportFrom))
            statements |= {*map(ast.unparse, imports)}
    elsewhere = re.compile(r"_windows\b|_mac\b|winreg|msvcrt|_typeshed|__future__")
    names = ("python", "python/lib-dynload", "app", "app_packages")
    folders = [str(root.path(f"{LIBRARY}/{name}")) for name in names]
    program = [f"import sys; sys.path[:] = {folders}"]
    program += [
        f"exec({each!r}, {{}})" for each in sorted(statements) if not elsewhere.search(each)
    ]
    assert len(program) > 500
    checked(("/usr/bin/python3", "-I", "-S", "-B", "-"), input="\n".join(program))


def test_no_pattern_repeats_a_group_possessively(root):
    """Debian 12's Python 3.11.2 matches those wrongly. Write (?>(?:a)*) for (?:a)*+."""
    sources = root.path(f"{LIBRARY}/app/sidekin").rglob("*.py")
    assert [path.name for path in sources if re.search(r"\)[*+?]\+", path.read_text())] == []


def test_every_module_is_byte_compiled(root):
    modules = [*root.path(LIBRARY).rglob("*.py")]
    compiled = {
        path.with_name(path.name.split(".")[0]) for path in root.path(LIBRARY).rglob("*.pyc")
    }
    assert len(modules) > 1000
    assert {path.parent / "__pycache__" / path.name.split(".")[0] for path in modules} <= compiled


def test_llama_uses_avx2_and_nothing_newer(root):
    libraries = root.path(f"{LIBRARY}/app_packages/llama_cpp/lib").glob("libggml*.so")
    code = checked(("objdump", "--disassemble", "--no-show-raw-insn", *libraries))
    assert "vpmaddubsw %ymm" in code
    assert not re.search(r"%zmm|%k[0-7]|vpdpbusd|tdpb", code)


@pytest.mark.parametrize("model", ["model.gguf", "weights/model.safetensors"])
def test_an_old_processor_is_told_so_before_llama_loads(user, model):
    user.variables["NPY_DISABLE_CPU_FEATURES"] = "X86_V3"  # NumPy then reports no AVX2.
    path = user.put(model, b"GGUF" + bytes(100))
    user.put("weights/config.json", "{}")
    command = user.command("sidekin", "setup", "--name", "Ada", "--local", path)
    said = subprocess.run(command, capture_output=True, text=True, timeout=100).stderr
    said += subprocess.run(user.command("sidekin", "doctor"), capture_output=True, text=True).stdout
    assert "processor lacks AVX2, which Sidekin needs" in said


def test_the_menu_entry_starts_the_app_and_has_its_icons(root):
    entry = root.path("/usr/share/applications/sidekin.desktop").read_text()
    assert {"Exec=sidekin", "Icon=sidekin"} <= set(entry.splitlines())
    icon = root.path("/usr/share/icons/hicolor/256x256/apps/sidekin.png").read_bytes()
    assert icon[16:24] == (256).to_bytes(4) * 2
    (metainfo,) = root.path("/usr/share/metainfo").glob("*sidekin*")
    assert f'version="{VERSION}"' in metainfo.read_text()


def test_the_man_page_has_every_command(root, user):
    page = gzip.decompress(root.path("/usr/share/man/man1/sidekin.1.gz").read_bytes()).decode()
    commands = re.findall(r"^    (\w+) ", user.run("sidekin", "--help"), re.MULTILINE)
    assert "setup" in commands
    assert [name for name in commands if f"sidekin {name}" not in page] == []


def test_every_bundled_library_is_in_the_licences(root):
    text = root.path("/usr/share/doc/sidekin/third-party-licences.txt").read_text()
    titles = {re.sub(r"[-_.]+", "_", line.lower()) for line in text.splitlines()}
    bundled = root.path(f"{LIBRARY}/app_packages").glob("*.dist-info")
    assert {
        re.sub(r"[-_.]+", "_", path.stem.lower().replace("-", " ")) for path in bundled
    } <= titles
    for phrase in ("GNU LESSER GENERAL", "The ggml authors", "PYTHON SOFTWARE FOUNDATION"):
        assert phrase in text
    own = root.path("/usr/share/doc/sidekin/copyright").read_text()
    assert own == (CHECKOUT / "LICENSE").read_text()
