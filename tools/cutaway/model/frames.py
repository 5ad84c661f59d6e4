"""Fills a frame's layout with values."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import gdb

from . import places, symbols
from .activation import Activation
from .claims import Claim
from .data import WORD, Frame, Place, Slot, Value
from .layout import Layout
from .values import type_name
from .variables import Variable

if TYPE_CHECKING:
    from .snapshot import Snapshot

COMPILERS_PARAMETERS = ("parentfp", "__in_chrg", "__vtt_parm")  # Free Pascal's, and g++'s


def read_frame(snapshot: "Snapshot", layout: Layout) -> Frame:
    activation = layout.activation
    slots = [_slot(snapshot, layout, claim) for claim in layout.slots]
    parameters, elsewhere = [], []
    for variable in activation.variables:
        is_the_compilers = variable.name in COMPILERS_PARAMETERS
        held = [(claim, slot) for claim, slot in zip(layout.slots, slots)
                if claim.variable is variable]
        value = next((slot.value for claim, slot in held if not claim.unset), None)
        if value is None or variable.is_indirect:
            value = _outside_slots(snapshot, layout, variable)
            if value and value.address is None and not (variable.is_indirect or is_the_compilers):
                elsewhere.append(value)
        if variable.is_parameter and not is_the_compilers:
            parameters.append(_renamed(value, variable))
    return Frame(activation.call, layout.low, layout.high, activation.esp, activation.entry_esp,
                 activation.ebp, parameters, slots, elsewhere, list(_notes(activation)))


def _renamed(value: Value | None, variable: Variable) -> Value:
    if value is None:
        return Value(variable.name, type_name(variable.symbol.type), None, 0, "?")
    return replace(value, name=variable.name)


def _outside_slots(snapshot: "Snapshot", layout: Layout, variable: Variable) -> Value | None:
    """Unoptimised code has a variable nowhere but in its slot, once that is made and filled."""
    activation = layout.activation
    is_ready = any(claim.variable is variable and not claim.unset for claim in layout.slots)
    if activation.prologue and activation.home(variable) is not None and not is_ready:
        return None
    try:
        return snapshot.values.convert(variable.name, activation.read(variable))
    except gdb.error:
        return None


def _slot(snapshot: "Snapshot", layout: Layout, claim: Claim) -> Slot:
    slot = Slot(claim.address, claim.size, claim.kind, claim.name, unset=claim.unset)
    if claim.type is not None:
        slot.value = snapshot.values.read(claim.name, claim.type, claim.address)
    elif claim.kind not in ("padding", "signal-context") and claim.size <= WORD:
        slot.value = snapshot.values.untyped(claim.name, claim.address, claim.size)
    if slot.value and not claim.unset and snapshot.memory.is_readable(claim.address):
        if claim.kind == "return-address":
            _point_at_caller(snapshot, layout, slot.value, snapshot.memory.word(claim.address))
        elif claim.kind in ("saved-ebp", "access-link"):
            _point_at_frame(snapshot, slot.value, claim)
        elif claim.kind == "canary":
            slot.value.pointer = slot.value.target = None
        elif claim.type is None and claim.kind != "saved-register":
            _doubt_library_address(slot.value)
    return slot


def _doubt_library_address(value: Value) -> None:
    """Libraries lie at 0x40000000 and up, which is also how floats and doubles from 2 up begin."""
    if value.target and value.target.region == "library" and value.target.kind != "static":
        value.target.text += " (if a pointer)"


def _point_at_caller(snapshot: "Snapshot", layout: Layout, value: Value, address: int) -> None:
    level = layout.activation.level + 1
    caller = next((call.kind for call in snapshot.calls(level + 1)[level:]), None)
    region = snapshot.region_at(address)
    kind = region.kind if region else None
    value.text, value.pointer = f"0x{address:08x}", address
    if caller == "signal":
        value.target = Place("code", "the code that calls sigreturn", kind)
    elif caller == "debugger":
        value.target = Place("code", "GDB, which made this call", kind)
    elif "x" in region.permissions and kind != "stack" if region else symbols.is_code(address):
        value.target = Place("code", places.code_text(address, True), kind)
    else:
        value.target = snapshot.whereis(address)
        value.target.text = f"not code: {value.target.text}"


def _point_at_frame(snapshot: "Snapshot", value: Value, claim: Claim) -> None:
    target = value.target
    if target and target.level is not None:
        layout = snapshot.layout(target.level)
        # To code without frame pointers, ebp is a register like any other.
        if claim.kind == "access-link" or value.pointer == layout.activation.ebp:
            target.text = places.in_frame(snapshot, layout, "frame")


def _notes(activation: Activation) -> Iterator[str]:
    if activation.kind == "signal":
        yield "The kernel saved the interrupted registers here; sigreturn restores them."
    elif activation.kind == "trap":
        yield "The CPU and trap_entry.asm saved the interrupted registers here."
    elif activation.kind == "debugger":
        yield "GDB called the function above."
    elif activation.kind == "inlined":
        yield "Inlined into its caller: it has no frame of its own."
    elif activation.kind == "tail-call":
        yield "It ended in a jump to the function above, which took over its frame."
    elif not activation.has_code:
        yield "There is no code at this address."
    elif activation.entry_esp is None and not activation.is_first:
        yield "The stack is damaged or unknown here: the top of this frame cannot be found."
    elif not activation.source:
        yield "No debug information: parameters and locals cannot be named."
    elif symbols.is_assembly(activation.source):
        yield "Assembly declares no variables: parameters and locals cannot be named."
    elif symbols.is_optimised(activation.source):
        yield "Optimised: variables may be in registers or gone, and other slots cannot be named."
    elif not activation.prologue or not activation.prologue.ebp:
        yield "No frame pointer: padding cannot be told from temporaries."
