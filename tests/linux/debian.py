"""Debian's unmodified i386 programs, as files for an initramfs."""

from pathlib import Path

from linux import harness

APPLETS = """awk cat cp dd diff expr find gunzip gzip head id ln ls md5sum mkdir mkfifo mv rm sed
seq sh sleep sort stat stty tar timeout tr uniq wc xargs yes""".split()
# Debian 13 renamed this package when time_t grew to 64 bits. apt takes a regular expression.
READLINE = "libreadline8(t64)?$"
UNUSED_PYTHON = ("lib2to3", "pydoc_data", "test", "unittest", "distutils", "asyncio", "email")


def shared_objects(root):
    found = [*root.glob("lib/i386-linux-gnu/*.so.?"), *root.glob("usr/lib/i386-linux-gnu/*.so.?")]
    return {f"/lib/{path.name}": path for path in found} | harness.libraries("libm.so.6")


def busybox():
    root = harness.packages("busybox-static")
    binary = next(root.glob("**/bin/busybox"))
    return {"/bin/busybox": binary} | {f"/bin/{name}": harness.Link("busybox") for name in APPLETS}


def lua():
    root = harness.packages("lua5.4", READLINE, "libtinfo6")
    return {"/bin/lua": root / "usr/bin/lua5.4", **shared_objects(root)}


def sqlite():
    root = harness.packages("sqlite3", "libsqlite3-0", READLINE, "libtinfo6", "zlib1g")
    return {"/bin/sqlite3": root / "usr/bin/sqlite3", **shared_objects(root)}


def python():
    root = harness.packages(
        "python3.11-minimal", "libpython3.11-minimal", "libpython3.11-stdlib", "libexpat1", "zlib1g"
    )
    library = Path("usr/lib/python3.11")
    files = {"/usr/bin/python3": root / "usr/bin/python3.11", **shared_objects(root)}
    for path in sorted((root / library).rglob("*")):
        name = path.relative_to(root / library)
        if path.is_file() and not path.is_symlink() and name.parts[0] not in UNUSED_PYTHON:
            files[f"/{library / name}"] = path
    return files
