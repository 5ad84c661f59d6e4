"""The reasons for which bytes of a frame are in use. layout.py fits them together."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ..binary.instructions import CALLEE_SAVED
from ..binary.scopes import Variable
from ..binary.types import RECORDS, UNSIGNED, Kind, Type
from ..data import WORD, SlotKind
from ..errors import Unknown
from ..facts import Fact, Label
from .activation import Activation
from .prologue import Origin, Prologue, Store
from .traps import SYSTEM_CALL, trap_frame


@dataclass(frozen=True)
class Claim:
    address: int
    size: int
    kind: SlotKind
    name: Fact
    type: Type | None = None
    unset: bool = False
    variable: Variable | None = None  # that these bytes now hold

    @property
    def end(self) -> int:
        return self.address + self.size


def linkage(activation: Activation) -> Iterator[Claim]:
    """What the call and the prologue have stored, so that the function can return."""
    if activation.entry_esp is not None:
        yield Claim(activation.entry_esp, WORD, "return-address", Fact(Label.RETURN_ADDRESS))
        if activation.function and _returns_through_pointer(activation, activation.function.result):
            yield Claim(activation.entry_esp + WORD, WORD, "return-pointer",
                        Fact(Label.RETURN_POINTER), activation.function.result.pointer())
    if activation.prologue:
        yield from _stored_by_prologue(activation, activation.prologue)
    else:
        yield from (_saved_register(address, register)
                    for register, address in activation.saved_registers.items()
                    if register in CALLEE_SAVED or activation.kind == "signal")


def of_trap(activation: Activation) -> Iterator[Claim]:
    trap = trap_frame(activation.frame)
    is_from_user = int(trap["cs"]) & 3
    for member in trap.type.members:
        name, address = member.name, (trap.address or 0) + member.offset
        if not name:
            label = Label.CALL_NUMBER if int(trap["vector"]) >= SYSTEM_CALL else Label.ERROR_CODE
            yield Claim(address, WORD, "signal-context", Fact(label), UNSIGNED)
        elif len(name) > 3 and name != "eflags":
            yield Claim(address, WORD, "signal-context", Fact(Label.VARIABLE, name=name), UNSIGNED)
        elif is_from_user or name not in ("esp", "ss"):
            yield _saved_register(address, name)


def _saved_register(address: int, register: str) -> Claim:
    kind: SlotKind = "saved-ebp" if register == "ebp" else "saved-register"
    return Claim(address, WORD, kind, Fact(Label.SAVED, register=register))


def _returns_through_pointer(activation: Activation, result: Type) -> bool:
    """Under the i386 ABI the pointer is the first argument, and the callee pops it."""
    kind = result.bare.kind
    is_large = kind in (*RECORDS, Kind.ARRAY) or kind == Kind.COMPLEX and result.size > 2 * WORD
    if activation.is_pascal or not is_large:
        return False
    prologue = activation.prologue
    if prologue and prologue.stores_of(Origin("register", "ecx")) and not _is_nested(activation):
        return False  # fastcall and thiscall pass it in ecx
    code = activation.frame.state.files.code_at(activation.code_address)
    return code is not None and code.popped_by_return > 0


def _is_nested(activation: Activation) -> bool:
    return activation.function is not None and activation.function.is_nested


def _stored_by_prologue(activation: Activation, prologue: Prologue) -> Iterator[Claim]:
    seen = set()
    for store in prologue.stores:
        claim = _meaning(activation, prologue, store, is_copy=store.origin in seen)
        seen.add(store.origin)
        if claim:
            yield replace(claim, unset=activation.pc < store.done_at)


def _meaning(activation: Activation, prologue: Prologue, store: Store,
             is_copy: bool) -> Claim | None:
    origin = store.origin
    entry_esp = activation.entry_esp or prologue.alignment_gap.stop
    if origin.register in CALLEE_SAVED and not is_copy:
        return _saved_register(store.address, origin.register)
    if origin.register == "ecx" and _is_nested(activation):
        label = Label.ACCESS_LINK_COPY if is_copy else Label.ACCESS_LINK
        return Claim(store.address, WORD, "access-link", Fact(label))
    if origin.kind == "canary":
        return Claim(store.address, WORD, "canary", Fact(Label.CANARY))
    if prologue.realigns and origin == Origin("word", address=entry_esp):
        return Claim(store.address, WORD, "return-address", Fact(Label.RETURN_ADDRESS_COPY))
    if prologue.realigns and origin == Origin("address", address=entry_esp + WORD) and not is_copy:
        return _saved_register(store.address, str(store.through))
    return None


def of_variables(activation: Activation) -> Iterator[Claim]:
    for variable in activation.variables:
        home = activation.home(variable)
        if home is None:
            continue
        claim = _at_home(activation, variable, home)
        yield claim
        if variable.is_parameter and activation.prologue:
            yield from _as_passed(claim, activation.prologue.store_at(home))
        if variable.is_indirect and not claim.unset and not variable.is_parameter:
            yield from _behind_pointer(activation, variable)


def _at_home(activation: Activation, variable: Variable, home: int) -> Claim:
    kind: SlotKind = "parameter" if variable.is_parameter else "local"
    name, type = Fact(Label.VARIABLE, name=variable.name), activation.type_of(variable)
    if activation.is_pascal and variable.name == "parentfp":
        kind, name = "access-link", Fact(Label.ACCESS_LINK)
    if variable.is_indirect:
        # Pascal's var parameters and large results, C++ objects by value, and C's VLAs.
        is_variable_length = variable.type.is_dynamic and type.kind == Kind.ARRAY
        type = (type.target if is_variable_length else type).pointer()
        if activation.is_pascal and variable.name.lower() == "result":
            kind, name = "return-pointer", Fact(Label.RETURN_POINTER)
        elif not variable.is_parameter:
            kind, name = "temporary", Fact(Label.ADDRESS_OF, variable=variable.name)
    unset = is_unset(activation, home, type.size, variable.is_parameter)
    return Claim(home, type.size, kind, name, type, unset, variable)


def is_unset(activation: Activation, home: int, size: int, is_parameter: bool = False) -> bool:
    """Says whether these bytes surely hold only what an earlier call left there, or are a
    parameter that is not wholly copied yet."""
    code, prologue = activation.code, activation.prologue
    if not code or not prologue:
        return False
    copies = [store for store in prologue.stores if home <= store.address < home + size]
    if is_parameter and copies and home < (activation.entry_esp or 0):
        return activation.pc < max(store.done_at for store in copies)
    if activation.frame.state.shadow:  # which knows, once the frame has been filled
        return home < (prologue.ebp or 0) and not any(
            each.address < activation.pc and each.operation in ("call", "pop")
            for each in code.instructions)
    if not prologue.ebp or home > prologue.ebp or any(c.done_at <= activation.pc for c in copies):
        return False
    if prologue.realigns and prologue.alignment_gap.stop <= prologue.ebp:
        return False  # its variables are reached from esp
    if code.may_have_written(home - prologue.ebp, size, activation.pc):
        return False
    # An inner function can reach the variable through its access link.
    if not activation.is_pascal and not _has_inner(activation):
        return True
    return not any(i.operation == "call" and i.address < code.horizon(activation.pc)
                   for i in code.instructions)


def _has_inner(activation: Activation) -> bool:
    """A function with nested ones stores its frame's address, for the debugger's sake."""
    if not activation.prologue or not activation.entry_esp:
        return True
    stores = activation.prologue.stores_of(Origin("address", address=activation.entry_esp + WORD))
    return len(stores) > activation.prologue.realigns


def _as_passed(home: Claim, store: Store | None) -> Iterator[Claim]:
    """gcc works on a copy of a char, a double or a captured parameter."""
    if store and store.origin.kind == "word":
        yield replace(home, address=store.origin.address, unset=False,
                      name=Fact(Label.AS_PASSED, what=home.name))


def _behind_pointer(activation: Activation, variable: Variable) -> Iterator[Claim]:
    """A variable-length array, which lies below the fixed part of the frame."""
    try:
        array = activation.read(variable)
    except Unknown:
        return
    address, size = array.address or 0, array.type.size
    bottom = activation.prologue.bottom if activation.prologue else activation.entry_esp
    if bottom and activation.esp <= address and address + size <= bottom:
        yield Claim(address, size, "array", Fact(Label.VARIABLE, name=variable.name), array.type,
                    variable=variable)


def out_of_scope(activation: Activation) -> Iterator[Claim]:
    """An inner block's variables have their place for the whole call."""
    function = activation.function if activation.code else None
    for scope in function.with_all_inner() if function else ():
        for variable in scope.variables:
            is_plain = variable.is_automatic and not variable.is_indirect
            if is_plain and (home := activation.home(variable)) is not None:
                name = Fact(Label.OUT_OF_SCOPE, what=Fact(Label.VARIABLE, name=variable.name))
                yield Claim(home, variable.type.size, "out-of-scope", name, variable.type)
