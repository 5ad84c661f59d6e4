"""Pyodide, and the files that the package finds under it: itself, and what it reads."""

import io
import json
import shutil
import tarfile
import zipfile
from collections.abc import Iterable
from pathlib import Path

import elftools

from cutaway.base.paths import BUILD, ROOT, cache_directory
from cutaway.toolchain import i386_packages, libraries, shell
from cutaway.toolchain.build_tools import gcc_version
from cutaway.toolchain.program import Program
from . import compiler
from .packs import Packs, digest
from .places import MODULES, PARTS, ROOT_IN_BROWSER, SOURCE, files_under, run

PYODIDE = {"pyodide.mjs": "pyodide.asm.mjs", "pyodide.wasm": "pyodide.asm.wasm"}
FOLDERS = ("base", "model", "views", "toolchain", "machine", "running", "browser")
LIBRARIES = ("ld-linux.so.2", "libc.so.6", "libm.so.6", "libgcc_s.so.1")


def add_packs(packs: Packs, lessons: Iterable[Program]) -> None:
    for name, file in PYODIDE.items():
        packs.add(name, (MODULES / "pyodide" / file).read_bytes())
    packs.add("python-library", _standard_library())
    packs.add("iced.wasm", (MODULES / "iced-x86" / "iced_x86_bg.wasm").read_bytes())
    packs.add("iced.js", run(MODULES / ".bin" / "esbuild", "--minify",
                             MODULES / "iced-x86" / "iced_x86.js").encode())

    own = [*compiler.headers(), *files_under(ROOT / "user" / "lessons"),
           *BUILD.glob("heap/*.so"), *BUILD.glob("check/*.o")]
    inside = {str(path.relative_to(ROOT)): path.read_bytes() for path in own}
    inside |= {f"tools/{name}": data for name, data in _our_code().items()}
    inside |= {".installed": b"", "build/gcc-version": b"%d" % gcc_version()}
    inside |= {f"cache/cutaway/{path.relative_to(cache_directory())}": path.read_bytes()
               for path in i386_packages.unpack(shell.PACKAGE).glob("**/bin/busybox")}
    shared = {libraries.CROSS_LIBRARIES / name for name in LIBRARIES}
    for lesson in lessons:
        inside[f"build/lessons/{lesson.name}"] = lesson.executable.read_bytes()
        shared |= set(lesson.files.values()) - {lesson.executable}
    packs.add("cutaway", _tar({f"{ROOT_IN_BROWSER}/{name}": data for name, data in inside.items()}
                              | {str(path): path.read_bytes() for path in shared}))


def lock_file() -> str:
    """Pyodide's list of packages, without any."""
    lock = json.loads((MODULES / "pyodide" / "pyodide-lock.json").read_text())
    return json.dumps({**lock, "packages": {}})


def _our_code() -> dict[str, bytes]:
    package, theirs = ROOT / "tools" / "cutaway", Path(elftools.__path__[0])
    ours = [package / "__init__.py", *(path for name in FOLDERS
                                       for path in files_under(package / name))]
    return {**_compiled({str(path.relative_to(package.parent)): path.read_bytes() for path in ours},
                        "cutaway"),
            **_compiled({str(path.relative_to(theirs.parent)): path.read_bytes()
                         for path in files_under(theirs)}, "elftools")}


def _standard_library() -> bytes:
    with zipfile.ZipFile(MODULES / "pyodide" / "python_stdlib.zip") as original:
        files = {each.filename: original.read(each) for each in original.infolist()
                 if not each.is_dir()}
    with zipfile.ZipFile(whole := io.BytesIO(), "w") as library:
        for name, data in sorted(_compiled(files, "library").items()):
            library.writestr(zipfile.ZipInfo(name), data)
    return whole.getvalue()


def _compiled(files: dict[str, bytes], title: str) -> dict[str, bytes]:
    """FILES, with a .pyc in place of each .py."""
    version = (MODULES / "pyodide" / "package.json").read_bytes()
    kept = PARTS / f"python-{title}-{digest(repr([version, files]).encode())}"
    if not kept.exists():
        for old in PARTS.glob(f"python-{title}-*"):
            shutil.rmtree(old)
        for name, data in files.items():
            (path := kept.with_suffix(".new") / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
        run("node", SOURCE / "compile-python.js", kept.with_suffix(".new"))
        kept.with_suffix(".new").rename(kept)
    return {str(path.relative_to(kept)): path.read_bytes() for path in files_under(kept)
            if path.suffix != ".py"}


def _tar(files: dict[str, bytes]) -> bytes:
    with tarfile.open(fileobj=(whole := io.BytesIO()), mode="w") as archive:
        for name, data in sorted(files.items()):
            member = tarfile.TarInfo(name.lstrip("/"))
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return whole.getvalue()
