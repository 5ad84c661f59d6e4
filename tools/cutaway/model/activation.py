"""One call in progress: GDB's frame, and the addresses that bound it."""

import re
from functools import cached_property

import gdb

from . import symbols
from .code import Code, code_at
from .data import WORD, Call, FrameKind
from .memory import Memory
from .prologue import Prologue, read_prologue
from .source_names import file_of, output_of, path_of
from .traps import is_trap_frame, trap_name
from .variables import Variable, visible_in

KINDS: dict[int, FrameKind] = {
    gdb.INLINE_FRAME: "inlined",
    gdb.TAILCALL_FRAME: "tail-call",
    gdb.SIGTRAMP_FRAME: "signal",
    gdb.DUMMY_FRAME: "debugger",
}
INTERRUPTIONS = ("signal", "trap", "debugger")
LARGEST_FRAME = 1 << 29


class Activation:
    def __init__(self, frame: gdb.Frame, inner: "Activation | None", memory: Memory) -> None:
        self.frame = frame
        self.inner = inner
        self.memory = memory
        self.level: int = inner.level + 1 if inner else 0
        self.kind: FrameKind = "trap" if is_trap_frame(frame) else KINDS.get(frame.type(), "call")
        self.pc: int = frame.pc()
        # Otherwise pc is a return address, and the instruction in progress is the call before it.
        self.was_interrupted: bool = not inner or inner.kind in INTERRUPTIONS or (
            inner.kind == "inlined" and inner.was_interrupted)
        self.code_address = self.pc if self.was_interrupted else max(self.pc - 1, 0)

    def register(self, name: str) -> int:
        return int(self.frame.read_register(name)) & 0xFFFFFFFF

    @cached_property
    def esp(self) -> int:
        return self.register("esp")

    @cached_property
    def call(self) -> Call:
        place = self.frame.find_sal()
        source = place.symtab if place.line else None
        function = self.frame.function()
        name = (symbols.short_name(function.print_name) if function
                else symbols.function_name(self.code_address))
        if self.kind == "trap":
            name = trap_name(self.frame)
        return Call(self.level, self.kind, name, self.pc,
                    file=file_of(source) if source else None,
                    path=path_of(source) if source else None,
                    line=place.line if source else None,
                    library=gdb.solib_name(self.pc),
                    own_code=symbols.is_own_source(source))

    @cached_property
    def source(self) -> gdb.Symtab | None:
        return self.frame.find_sal().symtab

    @cached_property
    def variables(self) -> list[Variable]:
        if self.kind not in ("call", "inlined") or not self.frame.function():
            return []
        return visible_in(self.frame.block(), self.code_address)

    @cached_property
    def code(self) -> Code | None:
        """Its instructions, if they are plain enough to follow: -O0, Pascal or assembly."""
        if self.kind != "call" or not self.source or symbols.is_optimised(self.source):
            return None
        return code_at(self.code_address)

    @property
    def is_first(self) -> bool:
        """The kernel jumps to a program's entry: nothing has called it."""
        return self.call.function == "_start"

    @cached_property
    def unwound_entry_esp(self) -> int | None:
        """Where the return address lies, if GDB's answer can be true."""
        match = re.search(r"stack=(0x[0-9a-f]+)", str(self.frame))
        if self.kind != "call" or self.is_first or not match:
            return None
        address = int(match[1], 16) - WORD
        is_possible = 0 <= address - self.esp < LARGEST_FRAME and self.memory.is_readable(address)
        if is_possible and not self.has_code:
            # A call through a bad pointer leaves a return address at esp; a bad return does not.
            is_possible = self.was_interrupted and symbols.is_code(self.memory.word(address))
        return address if is_possible else None

    @cached_property
    def has_code(self) -> bool:
        return bool(self.frame.name()) or self.memory.is_readable(self.pc)

    @cached_property
    def entry_esp(self) -> int | None:
        address = self.unwound_entry_esp
        if address is None or not self.code:
            return address
        # main finds its entry through a saved ecx, which an overflow may have changed.
        prologue = read_prologue(self.code, address)
        if prologue.realigns and prologue.ebp and self.esp <= self.register("ebp") < address:
            return address if self.register("ebp") == prologue.ebp else None
        return address

    @cached_property
    def prologue(self) -> Prologue | None:
        if not self.code:
            return None
        if self.entry_esp is not None:
            return read_prologue(self.code, self.entry_esp)
        # The part of a realigned frame around ebp is the same whatever esp was at entry.
        ebp = self.register("ebp")
        prologue = read_prologue(self.code, ebp + 2 * WORD)
        is_whole = prologue.ebp == ebp and 0 <= ebp - self.esp < LARGEST_FRAME
        return prologue if is_whole and not self.is_first else None

    @cached_property
    def saved_by_unwinder(self) -> dict[str, int]:
        """Where GDB finds the caller's registers. Some may lie in inner frames."""
        try:
            text = output_of(f"info frame level {self.level}")
        except gdb.error:
            return {}
        pairs = re.findall(r"(\w+) at (0x[0-9a-f]+)", text.partition("Saved registers:")[2])
        return {name: int(address, 16) for name, address in pairs}

    @cached_property
    def ebp(self) -> int | None:
        """ebp, from `mov %esp, %ebp` until the epilogue restores the caller's."""
        ebp = self.register("ebp")
        if self.prologue:
            return ebp if ebp == self.prologue.ebp else None
        if self.kind != "call" or ebp < self.esp:
            return None
        if self.is_first:
            return ebp
        return ebp if ebp == self.saved_by_unwinder.get("ebp") else None

    def read(self, variable: Variable) -> gdb.Value:
        """GDB finds a variable-length array's bounds in the selected frame, whichever is asked."""
        if not variable.symbol.type.dynamic:
            return self.frame.read_var(variable.symbol)
        selected = gdb.selected_frame()
        self.frame.select()
        try:
            return self.frame.read_var(variable.symbol)
        finally:
            selected.select()

    def home(self, variable: Variable) -> int | None:
        """The address of a variable, or of the pointer to it if it is indirect."""
        if variable.ebp_offset is not None and self.prologue and self.prologue.ebp:
            # GDB would use the caller's ebp during the prologue and the epilogue.
            return self.prologue.ebp + variable.ebp_offset
        if variable.cfa_offset is not None and self.kind == "call":
            return self.entry_esp and self.entry_esp + WORD + variable.cfa_offset
        if variable.is_indirect or variable.symbol.type.code == gdb.TYPE_CODE_REF:
            return None
        try:
            address = self.read(variable).address
            return None if address is None else int(address)
        except gdb.error:
            return None
