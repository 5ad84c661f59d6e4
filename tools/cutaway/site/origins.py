"""The distribution's packages that the site's programs and libraries come from."""

import gzip
import re
from dataclasses import dataclass
from pathlib import Path

from cutaway.toolchain import free_pascal, i386_packages, shell
from cutaway.toolchain.build_tools import gcc_version
from . import compiler
from .places import run

DOCUMENTS = Path("usr/share/doc")
SOURCE_AND_VERSION = re.compile(r"([a-z0-9][\w.+-]+) \((?:= )?([^ )]+)\)")
NOT_SHIPPED = ("libc6", "libgcc-s1")  # the cross compiler's own stand in for them


@dataclass(frozen=True)
class Origin:
    """A source package."""

    name: str
    version: str
    copyright: str


def origins() -> list[Origin]:
    roots = [compiler.unpacked(), i386_packages.unpack(shell.PACKAGE)]
    if free_pascal.cached_compiler():  # its library is in the Pascal lesson
        roots.append(i386_packages.root_of(*free_pascal.PACKAGES))
    found = [_unpacked(folder) for root in roots for folder in sorted((root / DOCUMENTS).iterdir())
             if folder.name not in NOT_SHIPPED and (folder / "changelog.Debian.gz").exists()
             and (folder / "copyright").exists()]
    for package in ("libc6-dev-i386-cross", "linux-libc-dev-i386-cross", "python3-pyelftools",
                    f"libgcc-{gcc_version()}-dev-i386-cross"):
        found += _installed(package)
    return list({(each.name, each.version): each for each in reversed(found)}.values())[::-1]


def _unpacked(folder: Path) -> Origin:
    with gzip.open(folder / "changelog.Debian.gz", "rt", errors="replace") as changes:
        name, version = SOURCE_AND_VERSION.findall(changes.readline())[0]
    return Origin(name, version, (folder / "copyright").read_text(errors="replace"))


def _installed(package: str) -> list[Origin]:
    """A cross package's own source has only the rules that build it from others."""
    listing = run("dpkg-query", "--show", "--showformat",
                  "${source:Package} (${source:Version}) ${Built-Using}", package)
    text = ("/" / DOCUMENTS / package / "copyright").read_text(errors="replace")
    return [Origin(name, version, text) for name, version in SOURCE_AND_VERSION.findall(listing)]
