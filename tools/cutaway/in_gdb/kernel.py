"""Debugging the kernel itself: the program's symbols beside the kernel's, and named traps."""

import functools
import os
from collections.abc import Iterable, Iterator

import gdb
from gdb.FrameDecorator import FrameDecorator

from cutaway.base.paths import BUILD
from cutaway.base.terminal import printable
from cutaway.model.data import KERNEL_BASE
from cutaway.model.errors import Unknown
from cutaway.model.scalars import KERNELS_ADDRESSES
from cutaway.model.stack.traps import trap_frame
from cutaway.model.stack.unwinding import MachineFrame
from cutaway.views.listings import trap_text
from . import kernel_commands, target
from .target import PIE_BASE, as_bytes, quoted

ELF_TYPE_OFFSET, ET_DYN = 16, 3


def load_offset(file: str, start: int) -> int | None:
    """What to add to the addresses in FILE when it is mapped at START, if it is an ELF file."""
    with open(as_bytes(file), "rb") as stream:
        header = stream.read(ELF_TYPE_OFFSET + 1)
    if not header.startswith(b"\x7fELF"):
        return None
    return start if header[-1] == ET_DYN else 0


class ProgramSymbols:
    """Keeps GDB's symbols in step with the files that the current process has mapped."""

    def __init__(self, root: str) -> None:
        self._root = root  # holds copies of the machine's files
        self._offsets: dict[str, int] = {}

    def add(self, path: str, start: int) -> None:
        file = self._root + path
        offset = load_offset(file, start) if os.path.isfile(as_bytes(file)) else None
        if offset is None or self._offsets.get(file) == offset:
            return
        # Programs share addresses, so the last one's symbols must go.
        for other in [f for f, at in self._offsets.items() if f == file or at == offset]:
            del self._offsets[other]
            gdb.execute(f"with confirm off -- remove-symbol-file {quoted(other)}", to_string=True)
        self._offsets[file] = offset
        gdb.execute(f"with confirm off -- add-symbol-file {quoted(file)} -o {offset}",
                    to_string=True)

    def update(self, _: object) -> None:
        try:
            files = target.kernel().mapped_files()
        except (gdb.error, Unknown):
            return  # the machine has stopped, or paging is not on yet
        for path, start in files.items():
            self.add(path, start)


class NamedTrap(FrameDecorator):  # type: ignore[misc]
    def function(self) -> object:
        frame = self.inferior_frame()
        if frame.type() != gdb.SIGTRAMP_FRAME or frame.pc() < KERNEL_BASE:
            return frame.name() or "??"
        registers = {"eip": frame.pc(), "esp": int(frame.read_register("esp")) % 2**32}
        trap = trap_frame(MachineFrame(target.snapshot(), registers, was_interrupted=True))
        return trap_text(int(trap["vector"]))


class TrapFilter:
    """A backtrace would otherwise call every trap <signal handler called>."""

    name, priority, enabled = "cutaway-traps", 100, True

    def filter(self, frames: Iterable[FrameDecorator]) -> Iterator[FrameDecorator]:
        return map(NamedTrap, frames)


class AddressPrinter:
    """The kernel keeps addresses as numbers, which GDB would print in decimal."""

    def __init__(self, value: gdb.Value) -> None:
        self._value = value

    def to_string(self) -> str:
        return f"0x{int(self._value):08x}"


def _printer_for(value: gdb.Value) -> AddressPrinter | None:
    is_address = value.type.unqualified().name in KERNELS_ADDRESSES
    return AddressPrinter(value) if is_address and not value.is_optimized_out else None


class PanicStop(gdb.Breakpoint):  # type: ignore[misc]
    def stop(self) -> bool:
        reason = printable(target.kernel().variable("panic_reason").string())
        gdb.write(f"cutaway: panic: {reason}\n"
                  "`backtrace` shows what led here, and `continue` gives the full report.\n")
        return True


def is_being_debugged() -> bool:
    return bool(gdb.objfiles() and gdb.objfiles()[0].lookup_global_symbol("facts_print_memory"))


def _machine_files() -> tuple[str, str]:
    """Where the host has the machine's files, and which is the first program. `cutaway debug`
    answers this packet; a QEMU that was started by hand does not, and is taken to run the menu."""
    answer = gdb.selected_inferior().connection.send_packet("qCutawayProgram") or b""
    names = bytes.fromhex(answer.decode()).decode("utf-8", "surrogateescape")
    root, _, program = names.partition("\0")
    sysroot = str(gdb.parameter("sysroot")).removeprefix("target:")
    return root or sysroot or str(BUILD / "root"), program or "/init"


@functools.cache
def prepare() -> None:
    """Is called once GDB has connected to a machine."""
    # QEMU cannot read a page of code that the program has not touched yet; the file has it too.
    gdb.execute("set trust-readonly-sections on")
    gdb.frame_filters[TrapFilter.name] = TrapFilter()
    gdb.pretty_printers.append(_printer_for)
    kernel_commands.register()
    root, program = _machine_files()
    target.Inferior.kernels_files = root
    symbols = ProgramSymbols(root)
    symbols.add(program, PIE_BASE)
    symbols.update(None)
    gdb.events.stop.connect(symbols.update)
    PanicStop("panic_announce", internal=True)


def _on_first_stop(_: object) -> None:
    gdb.events.stop.disconnect(_on_first_stop)
    if is_being_debugged():
        prepare()


def register() -> None:
    gdb.events.stop.connect(_on_first_stop)
