"""Fills a frame's layout with values."""

from dataclasses import replace

from .binary.scopes import Variable
from .data import WORD, Frame, FrameKind, Place, Slot, Value
from .errors import Unknown, Unreadable
from .facts import Fact, FrameNote, Label, Where
from .places import Places
from .stack.activation import Activation
from .stack.calls import Stack
from .stack.claims import Claim
from .stack.layout import Layout
from .state import State
from .values import UNREADABLE, ValueReader, missing

COMPILERS_PARAMETERS = ("parentfp", "__in_chrg", "__vtt_parm", "__closure")  # Pascal's and g++'s
NOTES_BY_KIND = {"signal": FrameNote.SIGNAL, "trap": FrameNote.TRAP, "inlined": FrameNote.INLINED,
                 "debugger": FrameNote.DEBUGGER, "tail-call": FrameNote.TAIL_CALL}


class FrameReader:
    def __init__(self, state: State, stack: Stack, places: Places, values: ValueReader) -> None:
        self._state, self._stack, self._places, self._values = state, stack, places, values

    def read(self, level: int) -> Frame:
        self._stack.extend_search(level)
        layout = self._stack.layout(level)
        activation = layout.activation
        caller = self._stack[level + 1].kind if self._stack.has_frame(level + 1) else None
        slots = [self.slot(claim, caller) for claim in layout.slots]
        parameters, elsewhere = [], []
        for variable in activation.variables:
            is_the_compilers = variable.name in COMPILERS_PARAMETERS
            value = next((slot.value for claim, slot in zip(layout.slots, slots)
                          if claim.variable is variable and not claim.unset), None)
            if value is None or variable.is_indirect:
                value = self._outside_slots(layout, variable)
                if value and value.address is None and not (variable.is_indirect
                                                            or is_the_compilers):
                    elsewhere.append(value)
            if variable.is_parameter and not is_the_compilers:
                parameters.append(replace(value, name=variable.name) if value
                                  else missing(variable.name, variable.type, "?"))
        is_spread = any(slot.name.kind in (Label.GUARD, Label.KEPT) for slot in slots)
        note = FrameNote.CHECKED if is_spread else _note(activation)
        return Frame(activation.call, layout.low, layout.high, activation.esp, activation.entry_esp,
                     activation.ebp, parameters, slots, elsewhere, [Fact(note)] if note else [])

    def arguments(self, level: int) -> list[Value]:
        """Of a call that is past its prologue."""
        activation = self._stack[level]
        return [self._variable(activation, variable) for variable in activation.variables
                if variable.is_parameter and variable.name not in COMPILERS_PARAMETERS]

    def _outside_slots(self, layout: Layout, variable: Variable) -> Value | None:
        """Unoptimised code has a variable nowhere but in its slot, once that is made and filled."""
        activation = layout.activation
        is_ready = any(claim.variable is variable and not claim.unset for claim in layout.slots)
        if activation.prologue and activation.home(variable) is not None and not is_ready:
            return None
        return self._variable(activation, variable)

    def _variable(self, activation: Activation, variable: Variable) -> Value:
        try:
            return self._values.of(variable.name, activation.read(variable).referent())
        except Unreadable:
            return missing(variable.name, variable.type, UNREADABLE)
        except Unknown:
            return missing(variable.name, variable.type)

    def slot(self, claim: Claim, caller: FrameKind | None) -> Slot:
        """CALLER is the kind of the frame that the slot's function will return to."""
        slot = Slot(claim.address, claim.size, claim.kind, claim.name, unset=claim.unset)
        name = claim.variable.name if claim.variable else ""
        if claim.type is not None:
            slot.value = self._values.read(name, claim.type, claim.address)
        elif claim.kind not in ("padding", "signal-context") and claim.size <= WORD:
            slot.value = self._values.untyped(name, claim.address, claim.size)
        if slot.value and not claim.unset and not slot.value.is_missing:
            if claim.kind == "return-address":
                self._point_at_caller(caller, slot.value, self._state.memory.word(claim.address))
            elif claim.kind in ("saved-ebp", "access-link"):
                self._point_at_frame(slot.value, claim)
            elif claim.kind == "canary":
                slot.value.pointer = slot.value.target = None
            elif claim.type is None and claim.kind != "saved-register":
                _doubt_library_address(slot.value)
        return slot

    def _point_at_caller(self, caller: FrameKind | None, value: Value, address: int) -> None:
        region = self._state.region_at(address)
        kind = region.kind if region else None
        value.text, value.pointer = f"0x{address:08x}", address
        if caller in ("signal", "debugger"):
            value.target = Place("code", Fact(Where.SIGRETURN if caller == "signal"
                                              else Where.DEBUGGER), kind)
        elif self._state.is_code(address):
            value.target = Place("code", self._places.code(address - 1), kind)  # the call's line
        else:
            value.target = self._places.find(address, None)
            value.target.what = Fact(Where.NOT_CODE, what=value.target.what)

    def _point_at_frame(self, value: Value, claim: Claim) -> None:
        target = value.target
        if target and target.level is not None:
            layout = self._stack.layout(target.level)
            # To code without frame pointers, ebp is a register like any other.
            if claim.kind == "access-link" or value.pointer == layout.activation.ebp:
                target.what = self._places.in_frame(layout, Fact(Label.FRAME))


def _doubt_library_address(value: Value) -> None:
    """Libraries lie at 0x40000000 and up, which is also how floats and doubles from 2 up begin."""
    if (target := value.target) and target.region == "library" and target.kind != "static":
        value.target = replace(target, what=Fact(Where.IF_A_POINTER, what=target.what))


def _note(activation: Activation) -> FrameNote | None:
    if activation.kind != "call":
        return NOTES_BY_KIND[activation.kind]
    if not activation.frame.has_code:
        return FrameNote.NO_CODE
    if activation.entry_esp is None and not activation.is_first:
        return FrameNote.NO_TOP
    if not activation.line:
        return FrameNote.NO_DEBUG_INFO
    if activation.is_assembly:
        return FrameNote.ASSEMBLY
    if activation.unit and activation.unit.is_optimised:
        return FrameNote.OPTIMISED
    return None if activation.prologue and activation.prologue.ebp else FrameNote.NO_FRAME_POINTER
