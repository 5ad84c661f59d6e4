"""The files of the machine in which a browser compiles: the distribution's own i386 gcc, binutils
and nasm. The headers and libraries are those of the cross compiler, so that a program is the same
as one that `cutaway run` builds."""

import os
from pathlib import Path

from cutaway.base.errors import CutawayError
from cutaway.base.paths import BUILD, ROOT
from cutaway.toolchain import i386_packages, libraries
from cutaway.toolchain.build_tools import CROSS, gcc_version
from .places import PARTS, ROOT_IN_BROWSER, SOURCE, files_under, run

TARGET = CROSS.rstrip("-")
CROSS_ROOT = libraries.CROSS_LIBRARIES.parent
GCCS_OWN = ("crtbegin.o", "crtbeginT.o", "crtend.o", "libgcc.a", "libgcc_eh.a", "libgcc_s.so",
            "libatomic.so")
GLIBCS_OWN = ("crt1.o", "crti.o", "crtn.o", "libc.so", "libc_nonshared.a", "libm.so", "libc.so.6",
              "ld-linux.so.2", "libgcc_s.so.1")
CHARACTERS = Path("/usr/lib/locale/C.utf8/LC_CTYPE")  # with it, gcc's messages are in UTF-8


def packages() -> list[str]:
    """Those that end in + stand for what they depend on."""
    suffix = f"-{TARGET}" if gcc_version() >= 13 else ""
    gcc, cpp = (f"{name}-{gcc_version()}{suffix}" for name in ("gcc", "cpp"))
    return [gcc, cpp, f"{cpp}+", f"binutils-{TARGET}", f"binutils-{TARGET}+", "nasm"]


def unpacked() -> Path:
    return i386_packages.unpack(*packages())


def machine_files() -> dict[str, Path | bytes]:
    root, version = unpacked(), gcc_version()
    home = f"/usr/lib/gcc/{TARGET}/{version}"

    def find(name: str) -> Path:
        if not (found := next(root.glob(f"usr/**/{name}"), None)):
            raise CutawayError(f"the distribution's i386 packages have no {name}")
        return found

    programs = {
        "/bin/toolbox": _toolbox(),
        f"/usr/bin/{CROSS}gcc": find(f"bin/{CROSS}gcc-{version}"),
        "/usr/bin/nasm": find("bin/nasm"),
        **{f"/usr/bin/{name}": find(f"bin/{CROSS}{name}") for name in ("as", "ld")},
        **{f"/usr/bin/{CROSS}{name}": find(f"bin/{CROSS}{name}") for name in ("nm", "objcopy")},
        **{f"{home}/{name}": find(name) for name in ("cc1", "collect2")}}
    files = dict(programs)
    for program in programs.values():
        libraries.add_libraries(files, program, [
            libraries.CROSS_LIBRARIES, *root.glob("**/lib/i386-linux-gnu")])

    cross_home = Path(run(CROSS + "gcc", "-print-libgcc-file-name").strip()).parent
    files |= {f"{home}/{name}": cross_home / name for name in GCCS_OWN}
    files |= {f"{home}/{path.relative_to(cross_home)}": path
              for path in [*files_under(cross_home / "include"),
                           *cross_home.glob("*_asneeded.so")]}  # gcc 16 links with these
    files |= {str(path): path for path in [
        *(libraries.CROSS_LIBRARIES / name for name in GLIBCS_OWN), CHARACTERS,
        *(path for path in files_under(CROSS_ROOT / "include") if "c++" not in path.parts)]}
    files |= {f"{ROOT_IN_BROWSER}/{path.relative_to(ROOT)}": path
              for path in [*headers(), *(BUILD / "check").glob("*.o")]}
    # Every link has -lm. The only static ones are of assembly that calls no library at all.
    return {**files, str(libraries.CROSS_LIBRARIES / "libm.a"): b"!<arch>\n"}


def headers() -> list[Path]:
    """Cutaway's own, and the allocators that the lessons include."""
    return [*files_under(ROOT / "user" / "include"), *files_under(ROOT / "lib" / "heap"),
            *files_under(ROOT / "lib" / "check" / "include"), *sorted(ROOT.glob("lib/*.h"))]


def _toolbox() -> Path:
    source, program = SOURCE / "toolbox" / "toolbox.c", PARTS / "toolbox"
    run(CROSS + "gcc", "-O2", "-Wall", "-Wextra", "-s", "-o", program, source)
    os.utime(program, (0, 0))  # or its pack would differ at every build
    return program
