"""Lends GDB the model's unwinding where GDB's own is wrong: in assembly without call-frame
information, at a Pascal routine's `ret N`, and in those of glibc's routines that describe their
frames wrongly or not at all. Backtraces, `finish` and `next` all gain by it."""

from dataclasses import dataclass

import gdb
import gdb.unwinder

from cutaway.model.binary.instructions import CALLEE_SAVED
from cutaway.model.data import KERNEL_BASE, WORD
from cutaway.model.stack.depths import hand_written_depths
from cutaway.model.stack.unwinding import Link, link_at
from . import target

CORRECTION = "cutaway-misdescribed"
MOST_CORRECTED_THREADS = 100  # at one stop, which has to stay quick


@dataclass(frozen=True)
class FrameId:
    sp: gdb.Value
    pc: gdb.Value


def _unwind_info(frame: "gdb.PendingFrame", link: Link, start: int) -> "gdb.UnwindInfo":
    def as_register(name: str, contents: bytes) -> gdb.Value:
        return gdb.Value(contents, frame.read_register(name).type)

    numbers = {name: int(frame.read_register(name)) for name in CALLEE_SAVED}
    words = {name: (number % 2**32).to_bytes(WORD, "little")
             for name, number in {**numbers, **link.values, "esp": link.cfa, "eip": start}.items()}
    caller = frame.create_unwind_info(FrameId(*(as_register(name, words[name])
                                                for name in ("esp", "eip"))))
    for name, address in link.saved.items():
        words[name] = bytes(gdb.selected_inferior().read_memory(address, WORD))
    for name, contents in words.items():
        caller.add_saved_register(name, as_register(name, contents))
    return caller


class HandWritten(gdb.unwinder.Unwinder):  # type: ignore[misc]
    def __call__(self, frame: "gdb.PendingFrame") -> "gdb.UnwindInfo | None":
        try:
            return self._unwind(frame)
        except gdb.error:
            return None  # the stack is unreadable: let GDB say so

    def _unwind(self, frame: "gdb.PendingFrame") -> "gdb.UnwindInfo | None":
        pc = int(frame.read_register("eip"))
        within = max(pc - (frame.level() > 0), 0)
        # kernel/gdb/trap_unwind.asm describes the kernel's own assembly.
        source = gdb.find_pc_line(within).symtab if pc < KERNEL_BASE else None
        if not source or (source.producer or "").startswith("GNU C") or gdb.solib_name(pc):
            return None
        image = target.image_named(source.objfile.filename)
        code = image.code_at(within) if image else None
        current = code.instruction_at(within) if code else None
        if current and current.operation != "call":
            within = pc  # if this is no innermost frame, a signal came here
        if not image or not code or not (depths := hand_written_depths(image, within)):
            return None
        esp, ebp = (int(frame.read_register(name)) % 2**32 for name in ("esp", "ebp"))
        return _unwind_info(frame, link_at(depths, esp, ebp), code.start)


class _Correction(gdb.unwinder.Unwinder):  # type: ignore[misc]
    def __init__(self, links: dict[tuple[int, int], Link]) -> None:
        super().__init__(CORRECTION)
        self._links = links

    def __call__(self, frame: "gdb.PendingFrame") -> "gdb.UnwindInfo | None":
        pc, esp = (int(frame.read_register(name)) for name in ("eip", "esp"))
        link = self._links.get((pc, esp))
        return _unwind_info(frame, link, pc) if link else None


def forget_correction() -> None:
    """A correction holds for one stop."""
    gdb.frame_unwinders[:] = [each for each in gdb.frame_unwinders if each.name != CORRECTION]


def correct_innermost_frames() -> None:
    """A thread can lose its turn at any instruction. One that sleeps on a futex needs no help."""
    now = target.snapshot()
    awake = [now.of_thread(each) for each in now.map.threads if not each.futex]
    frames = [each.stack[0].frame for each in (now, *awake[:MOST_CORRECTED_THREADS])]
    if links := {(frame.pc, frame.esp): frame.link for frame in frames
                 if frame.link and frame.link.is_correction}:
        gdb.unwinder.register_unwinder(None, _Correction(links), replace=True)


def register() -> None:
    gdb.unwinder.register_unwinder(None, HandWritten("cutaway-hand-written"), replace=True)
