"""Makes a bootable CD image. Nothing else in Cutaway needs GRUB."""

import os
import shutil
import subprocess
from pathlib import Path

from cutaway.base.errors import CutawayError, missing_tool
from cutaway.base.paths import ROOT
from cutaway.base.workspace import workspace
from . import i386_packages

TOOLS = ("grub-mkrescue", "xorriso")
PACKAGE = "grub-pc-bin"
MODULES = "usr/lib/grub/i386-pc"


def is_ready() -> bool:
    """Says whether an image can be made without a download."""
    has_modules = _is_installed() or cached_modules().exists()
    return has_modules and all(map(shutil.which, TOOLS))


def modules() -> Path:
    """GRUB for a PC. Only a PC can install it; any other host keeps the package in its cache."""
    for tool in TOOLS:
        if not shutil.which(tool):
            raise missing_tool(tool)
    try:
        return (Path("/") if _is_installed() else i386_packages.unpack(PACKAGE)) / MODULES
    except i386_packages.PackagesUnavailable as error:
        raise CutawayError(f"a CD image needs GRUB for a PC, which is not installed: {error}") \
            from None


def cached_modules() -> Path:
    return i386_packages.root_of(PACKAGE) / MODULES


def make_image(image: Path, kernel: Path, archive: Path, boot_options: str = "") -> None:
    with workspace() as directory:
        made = subprocess.run(
            [ROOT / "iso" / "make-iso.sh", image, kernel, archive, boot_options],
            env={**os.environ, "TMPDIR": str(directory), "GRUB_MODULES": str(modules())},
            stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace")
    if made.returncode != 0:
        last_line = made.stderr.strip().rpartition("\n")[2]
        raise CutawayError(f"GRUB could not make the image: {last_line}")


def _is_installed() -> bool:
    return Path("/", MODULES, "multiboot.mod").exists()
