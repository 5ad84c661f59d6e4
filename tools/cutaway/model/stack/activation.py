"""One call in progress: its variables, and the addresses that bound it."""

from functools import cached_property

from ..binary.code import Code
from ..binary.entries import Entry, Expression, expression, own_value, referred_to, value_of
from ..binary.expressions import Context, evaluate, locate
from ..binary.instructions import signed
from ..binary.lines import SourceLine
from ..binary.scopes import CallSite, Scope, Variable
from ..binary.types import Kind, Type
from ..data import WORD, Call, FrameKind
from ..errors import Unknown
from ..objects import Object
from ..scalars import from_x87
from .prologue import Prologue, read_prologue
from .traps import trap_frame
from .unwinding import MachineFrame

LARGEST_FRAME = 1 << 29
X87_REGISTERS = [f"DW_OP_reg{number}" for number in range(11, 19)]


def call_site_of(frame: MachineFrame) -> CallSite | None:
    """What optimised code says of the call that FRAME is in the middle of."""
    function = frame.image.function_at(frame.code_address) if frame.image else None
    sites = function.call_sites if function and function.unit.is_optimised else []
    return next((site for site in sites if site.return_address == frame.pc), None)


class Evaluator(Context):
    """What a function's DWARF expressions mean in one frame."""

    def __init__(self, frame: MachineFrame, is_called_directly: bool = False) -> None:
        self._frame = frame
        self._is_called_directly = is_called_directly
        self.bias = frame.image.elf.bias if frame.image else 0

    def register(self, name: str) -> int:
        return self._frame.register(name)

    def read_bytes(self, address: int, size: int) -> bytes:
        return self._frame.read_bytes(address, size)

    def cfa(self) -> int:
        if not self._frame.link:
            raise Unknown
        return self._frame.link.cfa

    def frame_base(self) -> int:
        image, pc = self._frame.image, self._frame.code_address
        if not image or not (function := image.function_at(pc)):
            raise Unknown
        base = locate(function.unit.location_of(function.entry, pc, "frame_base"), self)
        return base if isinstance(base, int) else int.from_bytes(base[:WORD], "little")

    def value_at_entry(self, expression: Expression) -> int:
        """The caller may still know what it passed in that register."""
        caller = self._frame.caller
        site = call_site_of(caller) if caller and self._is_called_directly else None
        if not caller or not site or not expression or expression[0].op_name not in site.arguments:
            raise Unknown
        return evaluate(site.arguments[expression[0].op_name], Evaluator(caller))


class Activation:
    def __init__(self, frame: MachineFrame, inner: "Activation | None", kind: FrameKind,
                 scopes: list[Scope], line: SourceLine | None) -> None:
        """SCOPES run from the innermost block out to the function, or to the inlined call."""
        self.frame, self.inner, self.kind, self.scopes, self.line = frame, inner, kind, scopes, line
        self.level: int = inner.level + 1 if inner else 0
        self.memory = frame.state.memory
        self.pc, self.esp, self.code_address = frame.pc, frame.esp, frame.code_address
        self.function = scopes[-1] if scopes else None
        self.unit = frame.image.unit_at(frame.code_address) if frame.image else None
        self.is_assembly = line is not None and line.file.is_assembly
        self.is_pascal = self.unit is not None and self.unit.is_pascal
        self.is_called_directly = False  # as the caller's debug information shows

    def register(self, name: str) -> int:
        return self.frame.register(name)

    @cached_property
    def call(self) -> Call:
        files, line = self.frame.state.files, self.line
        name = self.function.name if self.function else files.function_name(
            self.pc if self.kind == "signal" else self.code_address)
        return Call(self.level, self.kind, name, self.pc,
                    file=line.file.name if line else None, path=line.file.path if line else None,
                    line=line.number if line else None, library=files.library_at(self.pc),
                    own_code=line is not None and line.file.is_own,
                    vector=int(trap_frame(self.frame)["vector"]) if self.kind == "trap" else 0)

    @cached_property
    def variables(self) -> list[Variable]:
        """Those in scope that belong to this call, the innermost first."""
        scopes = self.scopes if self.kind in ("call", "inlined") else []
        return [each for scope in scopes for each in scope.variables if each.is_automatic]

    @cached_property
    def code(self) -> Code | None:
        """Its instructions, if they are plain enough to follow: -O0, Pascal or assembly."""
        if self.kind != "call" or not self.line or not self.unit or self.unit.is_optimised:
            return None
        return self.frame.state.files.code_at(self.code_address)

    @property
    def is_first(self) -> bool:
        """The kernel jumps to a program's entry, or to a thread's: nothing has called it."""
        return self.call.function == "_start" or self.frame.is_new_threads_clone

    @cached_property
    def unwound_entry_esp(self) -> int | None:
        """Where the return address lies, if the unwinder's answer can be true."""
        frame = self.frame
        if self.kind != "call" or self.is_first or not frame.link:
            return None
        address = frame.link.cfa - WORD
        is_possible = 0 <= address - self.esp < LARGEST_FRAME and self.memory.is_readable(address)
        if is_possible and not frame.has_code:
            # A call through a bad pointer leaves a return address at esp; a bad return does not.
            is_possible = frame.state.is_code(self.memory.word_or_zero(address))
        return address if is_possible else None

    def _prologue_from(self, entry_esp: int) -> Prologue:
        assert self.frame.image and self.code
        return read_prologue(self.frame.image, self.code, entry_esp)

    @cached_property
    def entry_esp(self) -> int | None:
        address = self.unwound_entry_esp
        if address is None or not self.code:
            return address
        # main finds its entry through a saved ecx, which an overflow may have changed.
        prologue = self._prologue_from(address)
        if prologue.realigns and prologue.ebp and self.esp <= self.register("ebp") < address:
            return address if self.register("ebp") == prologue.ebp else None
        return address

    @cached_property
    def prologue(self) -> Prologue | None:
        if not self.code:
            return None
        if self.entry_esp is not None:
            return self._prologue_from(self.entry_esp)
        # The part of a realigned frame around ebp is the same whatever esp was at entry.
        ebp = self.register("ebp")
        prologue = self._prologue_from(ebp + 2 * WORD)
        is_whole = prologue.ebp == ebp and 0 <= ebp - self.esp < LARGEST_FRAME
        return prologue if is_whole and not self.is_first else None

    @property
    def saved_registers(self) -> dict[str, int]:
        return self.frame.link.saved if self.frame.link else {}

    @cached_property
    def ebp(self) -> int | None:
        """ebp, from `mov %esp, %ebp` until the epilogue restores the caller's."""
        ebp = self.register("ebp")
        if self.prologue:
            return ebp if ebp == self.prologue.ebp else None
        if self.kind != "call" or ebp < self.esp:
            return None
        return ebp if self.is_first or ebp == self.saved_registers.get("ebp") else None

    @property
    def evaluator(self) -> Evaluator:
        return Evaluator(self.frame, self.is_called_directly)

    def type_of(self, variable: Variable) -> Type:
        return variable.type.resolved(self._length_of)

    def read(self, variable: Variable) -> Object:
        """Raises Unknown if it has no value here."""
        type, image = self.type_of(variable), self.frame.image
        if not variable.is_automatic:
            address = variable.address or image and image.address_of(variable.entry)
            if not address:
                raise Unknown
            return Object(self.memory, type, address)
        constant = value_of(variable.entry, "const_value")
        if constant is not None:
            return Object(self.memory, type, (constant % 2**128).to_bytes(16, "little")
                          if isinstance(constant, int) else bytes(constant) + b"\0")
        location = variable.unit.location_of(variable.entry, self.code_address)
        place = locate(location, self.evaluator)
        is_in_x87 = location[0].op_name in X87_REGISTERS and type.bare.kind == Kind.FLOAT
        return Object(self.memory, type, from_x87(place, type.size)
                      if is_in_x87 and isinstance(place, bytes) else place)

    def _length_of(self, bound: Entry) -> int:
        """Of a variable-length array. It is 0 if it is not known."""
        name = "count" if "DW_AT_count" in bound.attributes else "upper_bound"
        given = own_value(bound, name)
        try:
            if isinstance(given, list):
                number = evaluate(expression(given), self.evaluator)
            elif self.function and (holder := referred_to(bound, name)):
                number = int(self.read(Variable(holder, self.function.unit, None)))
            else:
                return 0
        except Unknown:
            return 0
        return max(signed(number) + (name != "count"), 0)

    def home(self, variable: Variable) -> int | None:
        """The address of a variable, or of the pointer to it if it is indirect."""
        if variable.ebp_offset is not None and self.prologue and self.prologue.ebp:
            # The register holds the caller's ebp during the prologue and the epilogue.
            return self.prologue.ebp + variable.ebp_offset
        if variable.cfa_offset is not None and self.kind == "call":
            return self.entry_esp and self.entry_esp + WORD + variable.cfa_offset
        if variable.is_indirect:
            return None
        try:
            return self.read(variable).address
        except Unknown:
            return None
