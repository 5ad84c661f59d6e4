"""Divides the stack among the calls, and each call's part into slots.

The caller pushes the parameters, but they are drawn in the callee's frame, as textbooks do.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property

from ..binary.code import Code, Reference
from ..binary.types import FLOATS
from ..data import WORD, MemoryMap
from ..facts import Fact, Label
from ..shadow import GUARDS, KEPT_FRAME
from . import claims
from .activation import Activation
from .claims import Claim
from .prologue import Prologue
from .pushes import piles

LONGEST_RUN_OF_WORDS = 8 * WORD  # a longer run of unexplained bytes is one slot
LARGEST_SIGNAL_FRAME = 16 * 1024
# endbr32, if gcc is set to use it; mov $FRAME, %ecx; jmp FUNCTION
TRAMPOLINE = re.compile(rb"(?:\xf3\x0f\x1e\xfb)?\xb9(.{4})\xe9.{4}", re.DOTALL)
PADDING, ARGUMENT = Fact(Label.PADDING), Fact(Label.ARGUMENT)


class Layout:
    def __init__(self, activation: Activation, inner: "Layout | None", memory_map: MemoryMap):
        self.activation = activation
        self._inner = inner
        self._map = memory_map

    @cached_property
    def declared(self) -> list[Claim]:
        """The claims that rest on debug information and the prologue, the surest first."""
        if self.activation.kind == "trap":
            return list(claims.of_trap(self.activation))
        if self.activation.kind not in ("call", "signal"):
            return []
        found = [*claims.linkage(self.activation), *claims.of_variables(self.activation)]
        inlined = self.activation.inner
        while inlined and inlined.kind == "inlined":
            found += [replace(claim, name=Fact(Label.INLINED, function=inlined.call.function,
                                               what=claim.name))
                      for claim in claims.of_variables(inlined)]
            inlined = inlined.inner
        return found

    @cached_property
    def high(self) -> int:
        activation = self.activation
        if activation.kind in ("signal", "trap"):
            return self._end_of_signal_frame()
        if activation.frame.is_new_threads_clone and self._map.thread:
            return self._map.thread.stack_end
        if activation.is_first:
            return max(self._map.stack_start, activation.esp)
        if activation.entry_esp is None:
            return activation.ebp + 2 * WORD if activation.ebp else activation.esp
        popped = activation.code.popped_by_return if activation.code else 0
        ends = [claim.end for claim in self.declared
                if claim.kind in ("parameter", "return-pointer", "access-link")
                and 0 < claim.address - activation.entry_esp < self._room_for_parameters()]
        end = max([activation.entry_esp + WORD + popped, *ends])
        return end + (activation.entry_esp - end) % WORD

    def _room_for_parameters(self) -> int:
        """Optimised code may describe a parameter by some place in an outer frame."""
        return 2 * WORD + sum(variable.type.size + WORD
                              for variable in self.activation.variables if variable.is_parameter)

    def _end_of_signal_frame(self) -> int:
        """The interrupted code's esp, unless the handler runs on a stack of its own."""
        esp, interrupted = self.activation.esp, self.activation.frame.caller
        end = interrupted.esp if interrupted else 0
        if 0 <= end - esp <= LARGEST_SIGNAL_FRAME:
            return end
        return max([esp, *(claim.end for claim in self.declared)])

    @cached_property
    def low(self) -> int:
        inner = self._inner
        while inner and inner.activation.kind in ("inlined", "tail-call"):
            inner = inner._inner
        esp = self.activation.esp
        return inner.high if inner and esp < inner.high <= self.high else esp

    @cached_property
    def slots(self) -> list[Claim]:
        """Claims that cover the frame exactly, from high to low."""
        placed: list[Claim] = []
        for claim in [*self.declared, *claims.out_of_scope(self.activation)]:
            is_inside = claim.size and self.low <= claim.address and claim.end <= self.high
            if is_inside and all(claim.end <= c.address or c.end <= claim.address for c in placed):
                placed.append(claim)
        for guess in self._explanations(placed):
            for start, end in list(_gaps(placed, max(guess.address, self.low),
                                         min(guess.end, self.high))):
                is_whole = end - start == guess.size
                placed += _pieces(replace(guess, address=start, size=end - start,
                                          type=guess.type if is_whole else None))
        return _merge_padding(sorted(placed, key=lambda claim: -claim.address))

    def _explanations(self, placed: list[Claim]) -> Iterator[Claim]:
        """What the remaining bytes are, the best-founded first. Each fills only gaps."""
        activation, everything = self.activation, self.high - self.low
        code, prologue = activation.code, activation.prologue
        if activation.kind == "signal":
            yield Claim(self.low, everything, "signal-context", Fact(Label.SIGNAL_CONTEXT))
        if shadow := activation.frame.state.shadow if activation.kind == "call" else None:
            for label, marks in (Label.GUARD, GUARDS), (Label.KEPT, (KEPT_FRAME,)):
                yield from (Claim(run.start, len(run), "padding", Fact(label))
                            for run in shadow.runs(self.low, self.high, marks))
        for claim in list(placed):
            if activation.entry_esp and claim.address > activation.entry_esp:
                yield Claim(claim.end, -claim.size % WORD, "padding", PADDING)
        if code and prologue and prologue.ebp:
            gap = prologue.alignment_gap
            yield Claim(gap.start, len(gap), "padding", PADDING)
            yield from self._used_by_code(code, prologue, placed)
        yield Claim(self.low, everything, "unknown", Fact(Label.UNKNOWN))

    def _used_by_code(self, code: Code, prologue: Prologue, placed: list[Claim]) -> Iterator[Claim]:
        assert prologue.ebp
        is_assembly = self.activation.is_assembly
        for claim in self._pushed(code, prologue.bottom):
            yield replace(claim, kind="unknown", name=Fact(Label.PUSHED)) if is_assembly else claim
        if is_assembly:
            return
        yield from self._trampolines(placed)
        for claim in _temporaries(code.ebp_references, prologue.ebp, placed):
            is_float = code.holds_float(claim.address - prologue.ebp, self.activation.pc)
            yield replace(claim, type=FLOATS.get(claim.size) if is_float else None,
                          unset=claims.is_unset(self.activation, claim.address, claim.size))
        if self.activation.is_pascal:
            horizon = code.horizon(self.activation.pc)
            written = {r.offset for r in code.esp_references if r.instruction.address < horizon}
            for offset in {reference.offset for reference in code.esp_references}:
                yield Claim(prologue.bottom + offset, WORD, "argument", ARGUMENT,
                            unset=offset not in written)
        if not prologue.realigns or prologue.alignment_gap.start > prologue.ebp:
            yield Claim(prologue.bottom, prologue.ebp - prologue.bottom, "padding", PADDING)
        allocations = sum(i.operation == "sub" and i.destination == "esp"
                          and isinstance(i.operands[0], str) for i in code.instructions)
        if allocations:
            below = Claim(self.low, prologue.bottom - self.low, "unknown", Fact(Label.ALLOCATED))
            has_only_arrays = allocations == sum(claim.kind == "array" for claim in placed)
            yield replace(below, kind="padding", name=PADDING) if has_only_arrays else below

    def _trampolines(self, placed: list[Claim]) -> Iterator[Claim]:
        """The code that gcc writes into a frame, so that a nested function can be called through a
        pointer. It gives that function the address of this frame's variables."""
        if not any(each.start <= self.low and self.high <= each.end and "x" in each.permissions
                   for each in self._map.regions):
            return
        for start, end in list(_gaps(placed, self.low, self.high)):
            contents = self.activation.frame.state.memory.read(start, end - start)
            for found in TRAMPOLINE.finditer(contents):
                if self.low <= int.from_bytes(found[1], "little") < self.high:
                    yield Claim(start + found.start(), len(found[0]), "temporary",
                                Fact(Label.TRAMPOLINE))

    def _pushed(self, code: Code, bottom: int) -> Iterator[Claim]:
        activation = self.activation
        current = code.instruction_at(activation.code_address)
        address = activation.esp
        image = activation.frame.image
        for item in piles(image, code)[current.address] if image and current else ():
            size = min(item.size, bottom - address)
            if size > 0 and item.is_padding:
                yield Claim(address, size, "padding", PADDING)
            elif size > 0:
                yield Claim(address, size, "argument", ARGUMENT)
            address += item.size


def _temporaries(references: list[Reference], ebp: int, placed: list[Claim]) -> Iterator[Claim]:
    """Bytes that the code uses and no variable owns. One whose address is taken may be of any
    size, so it is given all up to the next slot."""
    uses = {(r.instruction.operation == "lea", ebp + r.offset, r.size)
            for r in references if r.offset < 0}
    for address_is_taken, address, size in sorted(uses, key=lambda u: (u[0], -u[2], -u[1])):
        above = [claim.address for claim in placed if claim.end > address]
        nearest = min(above, default=address)
        if nearest > address:
            size = nearest - address if address_is_taken else size
            yield Claim(address, size, "temporary", Fact(Label.TEMPORARY))


def _gaps(placed: Iterable[Claim], start: int, end: int) -> Iterator[tuple[int, int]]:
    for claim in sorted((c for c in placed if c.end > start and c.address < end),
                        key=lambda claim: claim.address):
        if claim.address > start:
            yield start, claim.address
        start = claim.end
    if start < end:
        yield start, end


def _pieces(claim: Claim) -> list[Claim]:
    """Cuts a short run into words, so that each shows its value."""
    is_one_thing = claim.type is not None or claim.kind in ("padding", "signal-context")
    if is_one_thing or claim.name.kind == Label.TRAMPOLINE or claim.size > LONGEST_RUN_OF_WORDS:
        return [claim]
    cuts = [claim.address, *range(claim.address // WORD * WORD + WORD, claim.end, WORD), claim.end]
    return [replace(claim, address=start, size=end - start) for start, end in zip(cuts, cuts[1:])]


def _merge_padding(slots: list[Claim]) -> list[Claim]:
    merged: list[Claim] = []
    for slot in slots:
        if merged and slot.kind == "padding" and slot.name == merged[-1].name:
            slot = replace(slot, size=slot.size + merged.pop().size)
        merged.append(slot)
    return merged
