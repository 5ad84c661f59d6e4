"""Starts QEMU with the kernel, an archive and a link to us."""

import shutil
import socket
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from cutaway.base.errors import CutawayError
from cutaway.base.outputs import naming_errors
from cutaway.base.workspace import child_process
from cutaway.toolchain.archive import contents_size, write_archive
from .gdb_relay import private_listener
from .link import Link

KERNEL_END = 2 << 20  # it is loaded at 1 MB, and is smaller than another
QEMU_LOG, SERIAL_LOG, SWAP_DISK = "qemu.log", "serial.log", "swap.img"
SWAP_SIGNATURE = b"SWAPSPACE2".rjust(4096, b"\0")  # kernel/process/swapping.c looks for it

# qboot is a firmware that only loads the kernel, and so takes half the time of a PC's BIOS.
# It does not route the classic interrupt controller through the APIC, so the CPU gets none.
QEMU = ["qemu-system-i386", "-nodefaults", "-nic", "none", "-display", "none", "-vga", "none",
        "-no-reboot", "-bios", "qboot.rom", "-cpu", "qemu32,-apic"]
CHECKING_CPU = ["-cpu", "qemu32,-apic,+smap"]  # kernel/check/user_pointers.c needs SMAP
LINK_DEVICES = ["-device", "virtio-serial-pci,disable-modern=on,ioeventfd=off,max_ports=2",
                "-device", "virtserialport,chardev=link,nr=1"]
COUNT_INSTRUCTIONS = ["-icount", "shift=0,sleep=off"]  # rdtsc then counts them


@dataclass
class Machine:
    pid: int
    link: Link
    stub: Path  # the socket of QEMU's own GDB stub, which sees the kernel
    monitor: socket.socket

    def interrupt_kernel(self) -> None:
        """A non-maskable interrupt arrives even in a loop that runs with interrupts off."""
        with suppress(ConnectionError):
            self.monitor.sendall(b"nmi\n")


@contextmanager
def boot(directory: Path, kernel: Path, files: Mapping[str, Path | bytes], megabytes: int,
         boot_options: Sequence[str] = (), qemu_options: Sequence[str] = ()) -> Iterator[Machine]:
    """The machine runs until the end of the block. DIRECTORY is an empty one for its files."""
    needed = KERNEL_END + contents_size(files)
    if needed > megabytes << 20:
        raise CutawayError(f"too little memory to boot: the kernel and the program's files alone "
                           f"need {(needed >> 20) + 1} MB, and --mem is {megabytes}")
    # Relative names, since QEMU cuts a Multiboot path at spaces and commas.
    write_archive(directory / "initrd", files)
    shutil.copy(kernel, directory / "kernel")  # a report needs this very one, even after a rebuild
    if any(each.startswith("schedule=") for each in boot_options):
        qemu_options = _for_schedule(qemu_options)
    if any(each.startswith("shift=0") for each in qemu_options):
        boot_options = [*boot_options, "counted"]  # so the kernel need not measure its clock
    with ExitStack() as resources:
        enter = resources.enter_context
        link, their_link, monitor, their_monitor = (
            enter(end) for _ in range(2) for end in socket.socketpair())
        listener, stub = enter(private_listener(directory, "qemu"))
        theirs = their_link, their_monitor, listener
        command = [*QEMU, "-m", str(megabytes), "-kernel", "kernel", "-initrd", "initrd",
                   "-append", " ".join(["hosted", *boot_options]), "-serial", f"file:{SERIAL_LOG}",
                   "-chardev", f"socket,id=link,fd={their_link.fileno()}", *LINK_DEVICES,
                   "-chardev", f"socket,id=monitor,fd={their_monitor.fileno()}", "-mon", "monitor",
                   "-chardev", f"socket,id=stub,fd={listener.fileno()},server=on,wait=off",
                   "-gdb", "chardev:stub", *qemu_options]
        log = enter((directory / QEMU_LOG).open("wb"))
        # In a session of its own, so that Ctrl-C reaches the program through us, not QEMU.
        qemu = enter(child_process(
            command, cwd=directory, pass_fds=[each.fileno() for each in theirs],
            stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True))
        for each in theirs:
            each.close()
        yield Machine(qemu.pid, Link(link), stub, monitor)


def swap_disk(directory: Path, megabytes: int) -> list[str]:
    """Makes the disk in the machine's DIRECTORY, and gives QEMU's options for it. The file takes
    room on the host only where it has been written."""
    with naming_errors(directory / SWAP_DISK), (directory / SWAP_DISK).open("wb") as disk:
        disk.write(SWAP_SIGNATURE)
        disk.truncate(megabytes << 20)
    return ["-drive", f"file={SWAP_DISK},format=raw,if=ide,cache=unsafe,werror=report"]


def _for_schedule(qemu_options: Sequence[str]) -> list[str]:
    """With --schedule, the APIC's timer ends each turn after an exact number of instructions."""
    counting = [] if "-icount" in qemu_options else ["-icount", "shift=0"]
    return ["-cpu", "qemu32", *(each.replace(",-apic", "") for each in qemu_options), *counting]


def early_lines(directory: Path) -> list[str]:
    """What the kernel in DIRECTORY has said on its serial port."""
    log = directory / SERIAL_LOG
    lines = log.read_text(errors="replace").splitlines() if log.exists() else []
    return [line.removeprefix("cutaway: ") for line in lines if line.startswith("cutaway: ")]


def last_words(directory: Path) -> str:
    """Why the machine in DIRECTORY stopped without a verdict."""
    lines = (directory / QEMU_LOG).read_text(errors="replace").splitlines()
    return f"QEMU stopped: {lines[-1]}" if lines else (
        "QEMU stopped before the program had ended. If you have changed the kernel, the CPU may "
        "have reset itself: it does so when the kernel's own pages are not mapped")
