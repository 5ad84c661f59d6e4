"""Finds the registers of a frame's caller."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property

from ..binary.call_frames import Row
from ..binary.entries import expression
from ..binary.expressions import REGISTER_NAMES, Context, evaluate, register_name
from ..binary.instructions import REGISTERS
from ..data import KERNEL_BASE, WORD, FrameKind
from ..errors import Unknown
from ..state import State
from .depths import Depths, depths_at, hand_written_depths

# Where a signal handler returns to: the calls of sigreturn and of rt_sigreturn, with the offsets of
# their instructions.
SIGRETURN, RT_SIGRETURN = b"\x58\xb8\x77\0\0\0\xcd\x80", b"\xb8\xad\0\0\0\xcd\x80"
TRAMPOLINES = [(SIGRETURN, 0), (SIGRETURN, 1), (SIGRETURN, 6), (RT_SIGRETURN, 0), (RT_SIGRETURN, 5)]
SIGCONTEXT = {"edi": 16, "esi": 20, "ebp": 24, "esp": 28, "ebx": 32, "edx": 36, "ecx": 40,
              "eax": 44, "eip": 56, "eflags": 64}
SIGCONTEXT_IN_UCONTEXT = 20
AFTER_CALL_OF_TRAP = 4  # as in kernel/gdb/trap_unwind.asm
MOST_UNTOLD_PUSHES = 8
CLONES_FRAME = 32  # the most that clone keeps on a new thread's stack


@dataclass
class Link:
    """Where a frame keeps the registers of its caller. The others are unchanged."""

    cfa: int  # the address just above the return address
    saved: dict[str, int]  # their addresses
    values: dict[str, int] = field(default_factory=dict)
    is_correction: bool = False  # the call-frame information is missing, or says something else


def link_at(depths: Depths, esp: int, ebp: int) -> Link:
    entry_esp = (esp + (depths.esp or 0) if depths.ebp is None else ebp + depths.ebp) % 2**32
    return Link(entry_esp + WORD, {name: entry_esp - depth
                                   for name, depth in (*depths.saved, ("eip", 0))})


class MachineFrame(Context):
    """The registers of one real frame. Inlined calls share it."""

    def __init__(self, state: State, registers: Mapping[str, int], was_interrupted: bool) -> None:
        self.state = state
        self._registers = dict(registers)
        self.pc, self.esp = self.register("eip"), self.register("esp")
        # Otherwise pc is a return address, and the instruction in progress is the call before it.
        self.was_interrupted = was_interrupted
        self.code_address = self.pc if was_interrupted else max(self.pc - 1, 0)
        self.image = state.files.at(self.code_address)

    def register(self, name: str) -> int:
        if name not in self._registers:
            self._registers[name] = self.state.target.register(name)
        return self._registers[name]

    def read_bytes(self, address: int, size: int) -> bytes:
        return self.state.memory.read(address, size)

    @cached_property
    def has_code(self) -> bool:
        return bool(self.image and self.image.is_code(self.code_address)
                    or self.state.memory.is_readable(self.pc))

    @cached_property
    def kind(self) -> FrameKind:
        if self.pc >= KERNEL_BASE:
            end = self.image.labels.address_of("trap_return") if self.image else None
            return "trap" if end and 0 <= end - self.code_address <= AFTER_CALL_OF_TRAP else "call"
        return "signal" if self._sigcontext else "debugger" if self._before_debugger else "call"

    @cached_property
    def _before_debugger(self) -> dict[str, int] | None:
        is_possible = not self.image and not self.was_interrupted
        return self.state.target.before_debuggers_call(self.pc) if is_possible else None

    @cached_property
    def _sigcontext(self) -> int | None:
        read = self.image.elf.read if self.image else self.read_bytes
        for code, offset in TRAMPOLINES:
            with suppress(Unknown):
                if read(self.pc - offset, len(code)) != code:
                    continue
                if code == SIGRETURN:  # which first pops the signal's number
                    return self.esp + (0 if offset else WORD)
                return self.state.memory.word(self.esp + 2 * WORD) + SIGCONTEXT_IN_UCONTEXT
        return None

    @property
    def is_at_top_of_thread(self) -> bool:
        thread = self.state.map.thread
        return bool(thread and 0 <= thread.stack_end - self.esp < CLONES_FRAME)

    @cached_property
    def is_new_threads_clone(self) -> bool:
        """A thread begins in the middle of clone, so nothing has called that."""
        return (self.is_at_top_of_thread
                and self.state.files.function_name(self.code_address) == "clone")

    @cached_property
    def link(self) -> Link | None:
        if self.is_new_threads_clone:
            return None
        if self.kind == "signal" and (context := self._sigcontext):
            return Link(context, {name: context + at for name, at in SIGCONTEXT.items()})
        if self.kind == "debugger" and (registers := self._before_debugger):
            return Link(self.esp, {}, registers)
        try:
            link = self._usual_link()
        except Unknown:
            link = None
        return self._correction(link) or link

    @cached_property
    def caller(self) -> "MachineFrame | None":
        if not (link := self.link):
            return None
        registers = {name: self.register(name) for name in REGISTERS} | {"esp": link.cfa}
        try:
            registers |= {name: self.state.memory.word(at) for name, at in link.saved.items()}
        except Unknown:
            return None
        registers |= link.values
        # vfork has popped its return address, so that its frame is empty.
        is_outward = self.kind != "call" or registers["esp"] + self.was_interrupted > self.esp
        if "eip" not in registers or not is_outward:
            return None
        return MachineFrame(self.state, registers, self.kind != "call")

    def _usual_link(self) -> Link | None:
        image, pc, ebp = self.image, self.code_address, self.register("ebp")
        if image and pc < KERNEL_BASE and (depths := hand_written_depths(image, pc)):
            return link_at(depths, self.esp, ebp)
        if image and (row := image.call_frame_at(pc)):
            return self._described_link(row)
        if image and (depths := depths_at(image, pc)):
            return link_at(depths, self.esp, ebp)
        # A call through a bad pointer, or of a nested function's trampoline, has pushed no more.
        if not self.state.is_code(pc) and self.was_interrupted and (
                not self.has_code or self.state.call_before(self.state.memory.word(self.esp))):
            return link_at(Depths(), self.esp, ebp)
        if self.has_code and ebp >= self.esp:
            return link_at(Depths(ebp=WORD, saved=(("ebp", WORD),)), self.esp, ebp)
        return None

    def _described_link(self, row: Row) -> Link:
        rule = row["cfa"]
        link = Link(evaluate(expression(rule.expr), self) if rule.expr
                    else (self.register(register_name(rule.reg)) + rule.offset) % 2**32, {})
        for number, name in REGISTER_NAMES.items():
            rule = row.get(number)
            if rule and rule.type == "REGISTER":
                link.values[name] = self.register(register_name(rule.arg))
            elif rule and rule.type.endswith(("OFFSET", "EXPRESSION")):
                result = (link.cfa + rule.arg if rule.type.endswith("OFFSET")
                          else evaluate(expression(rule.arg), self, link.cfa))
                (link.values if rule.type.startswith("VAL") else link.saved)[name] = result
        return link

    def _correction(self, link: Link | None) -> Link | None:
        """Some of glibc's hand-written routines, memcpy and strchr among them, push a register
        without saying so. clone and clone3 say nothing at all around their system calls."""
        image, word = self.image, self.state.memory.word_or_zero
        if (not self.was_interrupted or not image or self.pc >= KERNEL_BASE
                or image.line_at(self.pc)):
            return None
        is_right = link is not None and ("eip" not in link.saved or link.cfa > self.esp
                                         and self._is_return_address(word(link.saved["eip"])))
        if image.call_frame_at(self.pc):
            return None if is_right else self._link_by_search()
        if link and depths_at(image, self.pc):
            return replace(link, is_correction=is_right)
        return self._link_by_search() if image.is_library else None

    def _link_by_search(self) -> Link | None:
        """Those routines have no locals, so no stale return address lies among their words."""
        word = self.state.memory.word_or_zero
        slots = range(self.esp, self.esp + (MOST_UNTOLD_PUSHES + 1) * WORD, WORD)
        slot = next((at for at in slots if self.state.call_before(word(at))), None)
        if slot is None:
            return None
        # The caller's ebp is still in its register, or is one of the words pushed.
        ebps = [self.register("ebp"), *map(word, range(self.esp, slot, WORD))]
        ebp = next((each for each in ebps
                    if each > slot and self.state.call_before(word(each + WORD))), ebps[0])
        return Link(slot + WORD, {"eip": slot}, {"ebp": ebp}, is_correction=True)

    def _is_return_address(self, address: int) -> bool:
        """The kernel and a debugger also make them up."""
        return bool(self.state.call_before(address)) or MachineFrame(
            self.state, {"eip": address, "esp": self.esp}, False).kind != "call"
