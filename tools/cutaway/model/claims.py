"""The reasons for which bytes of a frame are in use. layout.py fits them together."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import gdb

from . import symbols
from .activation import Activation
from .code import code_at
from .data import WORD, SlotKind
from .prologue import CALLEE_SAVED, Origin, Prologue, Store
from .traps import SYSTEM_CALL, trap_frame
from .values import fields
from .variables import Variable, all_in

AGGREGATES = (gdb.TYPE_CODE_STRUCT, gdb.TYPE_CODE_UNION, gdb.TYPE_CODE_ARRAY)


@dataclass(frozen=True)
class Claim:
    address: int
    size: int
    kind: SlotKind
    name: str
    type: gdb.Type | None = None
    unset: bool = False
    variable: Variable | None = None  # that these bytes now hold

    @property
    def end(self) -> int:
        return self.address + self.size


def linkage(activation: Activation) -> Iterator[Claim]:
    """What the call and the prologue have stored, so that the function can return."""
    if activation.entry_esp is not None:
        yield Claim(activation.entry_esp, WORD, "return-address", "return address")
        if _returns_through_pointer(activation):
            yield Claim(activation.entry_esp + WORD, WORD, "return-pointer", "return pointer",
                        activation.frame.function().type.target().pointer())
    if activation.prologue:
        yield from _stored_by_prologue(activation, activation.prologue)
    else:
        saved = activation.saved_by_unwinder
        for register, address in saved.items():
            if f"%{register}" in CALLEE_SAVED or activation.kind == "signal" and register[2:]:
                yield _saved_register(address, register)
        if activation.kind == "signal" and "ebp" in saved:
            yield _saved_register(saved["ebp"] + WORD, "esp")  # next in struct sigcontext


def of_trap(activation: Activation) -> Iterator[Claim]:
    trap = trap_frame(activation.frame)
    is_from_user = int(trap["cs"]) & 3
    is_call = int(trap["vector"]) >= SYSTEM_CALL
    for member in fields(trap.type):
        name = member.name or ("call number" if is_call else "error code")
        if is_from_user or name not in ("esp", "ss"):
            is_register = len(name) <= 3 or name == "eflags"
            address = int(trap.address) + member.offset
            yield (_saved_register(address, name) if is_register
                   else Claim(address, WORD, "signal-context", name, trap["vector"].type))


def _saved_register(address: int, register: str) -> Claim:
    kind: SlotKind = "saved-ebp" if register == "ebp" else "saved-register"
    return Claim(address, WORD, kind, f"saved {register}")


def _returns_through_pointer(activation: Activation) -> bool:
    """Under the i386 ABI the pointer is the first argument, and the callee pops it."""
    function = activation.frame.function()
    if not function or symbols.is_pascal(activation.source) or not activation.entry_esp:
        return False
    result = function.type.target().strip_typedefs()
    if result.code not in AGGREGATES and (result.code != gdb.TYPE_CODE_COMPLEX
                                          or result.sizeof <= 8):
        return False
    code, prologue = code_at(activation.code_address), activation.prologue
    if prologue and prologue.stores_of(Origin("register", "%ecx")) and not _is_nested(activation):
        return False  # fastcall and thiscall pass it in ecx
    return code is not None and code.popped_by_return > 0


def _is_nested(activation: Activation) -> bool:
    block = symbols.function_block(activation.code_address)
    return block is not None and symbols.enclosing_function(block) is not None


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
        return _saved_register(store.address, origin.register[1:])
    if origin.register == "%ecx" and _is_nested(activation):
        name = "access link (copy)" if is_copy else "access link"
        return Claim(store.address, WORD, "access-link", name)
    if origin.kind == "canary":
        return Claim(store.address, WORD, "canary", "canary")
    if prologue.realigns and origin == Origin("word", address=entry_esp):
        return Claim(store.address, WORD, "return-address", "return address (copy)")
    if prologue.realigns and origin == Origin("address", address=entry_esp + WORD) and not is_copy:
        return _saved_register(store.address, store.through[1:])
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
    name, type = variable.name, variable.symbol.type
    is_pascal = symbols.is_pascal(activation.source)
    if is_pascal and name == "parentfp":
        kind, name = "access-link", "access link"
    if variable.is_indirect:
        # Pascal's var parameters and large results, C++ objects by value, and C's VLAs.
        type = (type.target() if type.dynamic and type.code == gdb.TYPE_CODE_ARRAY
                else type).pointer()
        if is_pascal and name.lower() == "result":
            kind, name = "return-pointer", "return pointer"
        elif not variable.is_parameter:
            kind, name = "temporary", f"address of {name}"
    unset = is_unset(activation, home, type.sizeof, variable.is_parameter)
    return Claim(home, type.sizeof, kind, name, type, unset, variable)


def is_unset(activation: Activation, home: int, size: int, is_parameter: bool = False) -> bool:
    """Says whether these bytes surely hold only what an earlier call left there, or are a
    parameter that is not wholly copied yet."""
    code, prologue = activation.code, activation.prologue
    if not code or not prologue:
        return False
    copies = [store for store in prologue.stores if home <= store.address < home + size]
    if is_parameter and copies and home < (activation.entry_esp or 0):
        return activation.pc < max(store.done_at for store in copies)
    if not prologue.ebp or home > prologue.ebp or any(c.done_at <= activation.pc for c in copies):
        return False
    if prologue.realigns and prologue.alignment_gap.stop <= prologue.ebp:
        return False  # its variables are reached from esp
    if code.may_have_written(home - prologue.ebp, size, activation.pc):
        return False
    # An inner function can reach the variable through its access link.
    if not symbols.is_pascal(activation.source) and not _has_inner(activation):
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
        yield replace(home, address=store.origin.address, name=f"{home.name} (as passed)",
                      unset=False)


def _behind_pointer(activation: Activation, variable: Variable) -> Iterator[Claim]:
    """A variable-length array, which lies below the fixed part of the frame."""
    try:
        value = activation.read(variable)
        address, size = int(value.address), value.type.sizeof
    except (gdb.error, TypeError):
        return
    bottom = activation.prologue.bottom if activation.prologue else activation.entry_esp
    if bottom and activation.esp <= address and address + size <= bottom:
        yield Claim(address, size, "array", variable.name, value.type, variable=variable)


def out_of_scope(activation: Activation) -> Iterator[Claim]:
    """An inner block's variables have their place for the whole call."""
    for variable in all_in(activation.code) if activation.code else []:
        home = None if variable.is_indirect else activation.home(variable)
        if home is not None:
            type = variable.symbol.type
            yield Claim(home, type.sizeof, "out-of-scope", f"{variable.name} (out of scope)", type)
