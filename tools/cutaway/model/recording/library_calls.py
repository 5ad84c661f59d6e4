"""What happens to the program's memory while a library runs, where the recorder has no points."""

from typing import NamedTuple

from ..binary.instructions import REGISTERS, InMemory
from ..data import WORD
from .data import Line
from .heap import Heap
from .machine import Record
from .moment import Moment
from .points import ALLOCATORS, Plan, Point
from .stack import Stack
from .stores import LibraryCall
from .writes import Writes

MOST_ARGUMENTS = 32
MOST_WORDS_SEARCHED = 16  # of a variable that is passed, for pointers to other variables


class _Pending(NamedTuple):
    esp: int
    return_address: int
    call: LibraryCall
    allocator: str | None
    line: Line | None
    arguments: tuple[int, int]


class LibraryCalls:
    def __init__(self, moment: Moment, plan: Plan, stack: Stack, heap: Heap,
                 writes: Writes) -> None:
        self._moment, self._plan, self._stack = moment, plan, stack
        self._heap, self._writes = heap, writes
        self._pending: list[_Pending] = []  # a library may call the program, and that a library

    def begin(self, record: Record, point: Point) -> None:
        word = self._moment.memory.word_or_zero
        callee = point.instruction.destination
        if isinstance(callee, InMemory) and self._plan.is_function(word(callee.address(
                record.register))) or callee in REGISTERS and self._plan.is_function(
                    record.register(str(callee))):
            return
        call = LibraryCall(point.callee or "", self._moment.memory, record.esp)
        allocator = ALLOCATORS.get(point.callee or "")
        while self._pending and self._pending[-1].esp <= record.esp:
            self._pending.pop()  # longjmp or an exception has passed it
        self._pending.append(_Pending(record.esp, point.instruction.end, call, allocator,
                                      point.line, (word(record.esp), word(record.esp + WORD))))
        if not call.is_known and not allocator:
            self._doubt_what_is_passed(record, point)

    def end(self, record: Record) -> None:
        while self._pending and self._pending[-1].esp < record.esp and (
                self._pending[-1].return_address != record.eip):
            self._pending.pop()
        if not self._pending or self._pending[-1].return_address != record.eip:
            return  # a jump has led to the instruction after the call
        _, _, call, allocator, line, arguments = self._pending.pop()
        ledger = self._heap.ledger
        for start, end in call.written(record.eax) or []:
            self._writes.add(start, end)
        if not allocator or not line:
            if self._heap.is_large:
                ledger.forget_freed()  # the library may have used them again
        elif block := ledger.note_call(allocator, line, *arguments, record.eax):
            end = block.address + block.size
            if allocator == "calloc":
                self._writes.add(block.address, end)
            elif allocator == "malloc":  # it has only removed its own links
                self._writes.recent.remove(block.address, end)

    def _doubt_what_is_passed(self, record: Record, point: Point) -> None:
        """A function may write to any variable whose address it gets, or can find in one. If it
        writes the value that was there, nothing shows it. So these no longer count as unset."""
        moment, stack = self._moment, self._stack
        if not self._writes.unset.touches(record.esp, 1 << 32):
            return
        stack.resume(point.function)
        stack.lay_out_innermost()
        shape, image = stack.live[-1].shape, moment.files.at(record.eip)
        arguments = [claim for claim in reversed(shape.claims if shape else [])
                     if claim.kind in ("argument", "unknown")]
        passed = [moment.memory.word_or_zero(at) for claim in arguments[:MOST_ARGUMENTS]
                  for at in range(claim.address, claim.end, WORD)[:MOST_ARGUMENTS]]
        if image and (unit := image.unit_at(record.eip)) and unit.is_pascal:
            passed += [record.eax, record.ecx, record.edx]
        for address in passed:
            for word in self._doubt_from(address):
                self._doubt_from(word)

    def _doubt_from(self, address: int) -> list[int]:
        """Up to the end of the variable. Gives the first words of it that were set."""
        index = self._stack.index_holding(address)
        if index is None or not (shape := self._stack.live[index].shape):
            return []
        end = next(claim.end for claim in shape.claims if claim.address <= address)
        words = [self._moment.memory.word_or_zero(at)
                 for at in range(address, end - WORD + 1, WORD)[:MOST_WORDS_SEARCHED]
                 if not self._writes.unset.touches(at, at + WORD)]
        self._writes.doubt(address, end)
        return words
