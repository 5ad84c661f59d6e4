"""Starts QEMU with the kernel, an archive and a link to us."""

import socket
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from .archive import contents_size, write_archive
from .errors import CutawayError
from .link import Link
from .paths import BUILD, ROOT
from .workspace import child_process

KERNEL = BUILD / "kernel.elf"
KERNEL_END = 2 << 20  # it is loaded at 1 MB, and is smaller than another
QEMU_LOG, SERIAL_LOG = "qemu.log", "serial.log"

# qboot is a firmware that only loads the kernel, and so takes half the time of a PC's BIOS.
# It does not route the classic interrupt controller through the APIC, so the CPU gets none.
QEMU = ["qemu-system-i386", "-nodefaults", "-nic", "none", "-display", "none", "-vga", "none",
        "-no-reboot", "-bios", "qboot.rom", "-cpu", "qemu32,-apic"]
LINK_DEVICES = ["-device", "virtio-serial-pci,disable-modern=on,ioeventfd=off,max_ports=2",
                "-device", "virtserialport,chardev=link,nr=1"]
COUNT_INSTRUCTIONS = ["-icount", "shift=0,sleep=off"]  # rdtsc then counts them


def check_built() -> None:
    if not KERNEL.exists():
        raise CutawayError(f"the kernel is not built yet: run `make` in {ROOT}")


@contextmanager
def boot(directory: Path, files: Mapping[str, Path | bytes], megabytes: int,
         boot_options: Sequence[str] = (), qemu_options: Sequence[str] = ()
         ) -> Iterator[tuple["subprocess.Popen[bytes]", Link]]:
    """The machine runs until the end of the block. DIRECTORY is an empty one for its files."""
    check_built()
    needed = KERNEL_END + contents_size(files)
    if needed > megabytes << 20:
        raise CutawayError(f"too little memory to boot: the kernel and the program's files alone "
                           f"need {(needed >> 20) + 1} MB, and --mem is {megabytes}")
    # Relative names, since QEMU cuts a Multiboot path at spaces and commas.
    write_archive(directory / "initrd", files)
    (directory / "kernel").symlink_to(KERNEL)
    ours, theirs = socket.socketpair()
    command = [*QEMU, "-m", str(megabytes), "-kernel", "kernel", "-initrd", "initrd",
               "-append", " ".join(["hosted", *boot_options]), "-serial", f"file:{SERIAL_LOG}",
               "-chardev", f"socket,id=link,fd={theirs.fileno()}", *LINK_DEVICES, *qemu_options]
    # In a session of its own, so that Ctrl-C reaches the program through us, not QEMU.
    with ours, theirs, (directory / QEMU_LOG).open("wb") as log, child_process(
            command, cwd=directory, pass_fds=[theirs.fileno()], stdin=subprocess.DEVNULL,
            stdout=log, stderr=log, start_new_session=True) as qemu:
        theirs.close()
        yield qemu, Link(ours)


def early_lines(directory: Path) -> list[str]:
    """What the kernel in DIRECTORY has said on its serial port."""
    log = directory / SERIAL_LOG
    lines = log.read_text(errors="replace").splitlines() if log.exists() else []
    return [line.removeprefix("cutaway: ") for line in lines if line.startswith("cutaway: ")]


def last_words(directory: Path) -> str:
    """Why the machine in DIRECTORY stopped without a verdict."""
    lines = (directory / QEMU_LOG).read_text(errors="replace").splitlines()
    return f"QEMU stopped: {lines[-1]}" if lines else "QEMU stopped before the program had ended"
