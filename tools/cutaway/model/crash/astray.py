"""Calls and returns that went astray. The fault then comes later, from whatever bytes the CPU took
for instructions, and says nothing of the mistake."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..binary.image import Image
from ..binary.instructions import Instruction
from ..data import RESERVED_END, WORD
from ..facts import Fact
from ..snapshot import Snapshot
from ..stack.depths import depths_from, popped_by_callee
from .data import Deed, Evidence, Examination, Facts, Finding
from .line_values import LineReader, read_source

NEAR_ESP = 256  # the stray instructions may have pushed or popped


@dataclass
class BadReturn:
    finding: Finding
    pcs: list[int]  # the `ret`, and the call that led to it if that is known


def is_running_data(snapshot: Snapshot, pc: int) -> bool:
    """Assembly may put code among its data on purpose, and then that has lines."""
    region = snapshot.region_at(pc)
    return region is not None and not snapshot.is_code(pc) and not snapshot.files.line_at(pc)


def is_past_code(snapshot: Snapshot, pc: int) -> bool:
    program = snapshot.files.executable
    region = snapshot.region_at(pc)
    return bool(program and region and region.kind == "code" and not program.elf.read(pc, 1))


def _calls_near_esp(snapshot: Snapshot) -> Iterator[tuple[int, Instruction]]:
    """The return addresses into the user's code, the nearest first: each one's slot and call."""
    esp = snapshot.register("esp")
    for slot in sorted(range(esp - NEAR_ESP, esp + NEAR_ESP, WORD), key=lambda at: abs(at - esp)):
        word = snapshot.memory.word_or_zero(slot)
        line = snapshot.files.line_at(word - 1) if snapshot.is_code(word) else None
        if line and line.file.is_own and (call := snapshot.call_before(word)):
            yield slot, call


def bad_return(snapshot: Snapshot, facts: Facts) -> BadReturn | None:
    """Looks for a `ret` that is reached with esp wrong, in assembly that has surely been called."""
    image = snapshot.files.executable
    if not image or not image.debug:
        return None
    if image.is_own_assembly(image.elf.entry) and (found := _from_start(snapshot, image)):
        return found
    called = [(call.target, [call.address]) for _, call in _calls_near_esp(snapshot)]
    called.append((image.labels.address_of("main"), []))
    for start, callers in called:
        if start and image.is_own_assembly(start):
            if found := unbalanced(image, start, callers):
                if facts["cause"] == "smashed-return-address":
                    found.finding.cause = facts["cause"]
                    found.finding.evidence.append(Fact(Evidence.RETURNED_TO, to=facts["address"]))
                return found
    return None


def _from_start(snapshot: Snapshot, image: Image) -> BadReturn | None:
    returns = [each for each in depths_from(image, image.elf.entry) if each.operation == "ret"]
    if not returns or snapshot.register("esp") != snapshot.map.stack_start + WORD:
        return None
    return BadReturn(Finding("smashed-return-address", Fact(Deed.RETURNED_FROM_START),
                             [Fact(Evidence.NO_CALLER)], hides_address=True), [returns[0].address])


def unbalanced(image: Image, start: int, callers: list[int]) -> BadReturn | None:
    depths = depths_from(image, start)
    wrong = next((each for each in depths if each.operation == "ret" and depths[each].esp), None)
    if not wrong:
        return None
    excess, name = depths[wrong].esp or 0, image.function_name(start)
    for call in (each for each in depths if each.operation == "call" and each.target):
        size, after = popped_by_callee(image, call), image.instruction_at(call.end)
        callee = image.code_at(call.target or 0)
        if size and excess < 0 and callee and after and after.esp_change == size:
            popping = next(each for each in callee.instructions if each.popped)
            return BadReturn(Finding("broken-convention", Fact(Deed.POPPED_TWICE, caller=name),
                                     [Fact(Evidence.BOTH_POP, size=size, caller=name)],
                                     hides_address=True), [popping.address, call.address])
    return BadReturn(Finding("broken-convention", Fact(Deed.UNBALANCED_RETURN),
                             [Fact(Evidence.IMBALANCE, function=name, excess=excess)],
                             hides_address=True), [wrong.address, *callers])


def call_into_data(snapshot: Snapshot, facts: Facts) -> tuple[Snapshot, Finding] | None:
    """Looks for a call whose line has a pointer to where the CPU was running. Gives the program as
    it was at that call."""
    for slot, call in _calls_near_esp(snapshot):
        if call.target:
            continue
        then = snapshot.with_registers({"eip": call.address, "esp": slot + WORD})
        place, seen = then.stack[0].call, Examination([])
        read_source(seen, place.path, place.line)
        line = LineReader(then, 0, seen.source_line or "")
        for value in line.values() if then.stack[0].entry_esp else []:
            if not value.target or not 0 <= facts["pc"] - (value.pointer or 0) < RESERVED_END:
                continue
            evidence = [Fact(Evidence.POINTS_AT, name=value.name, what=value.target.what)]
            if value.target.kind == "dead-frame":
                return then, Finding("dead-frame", Fact(Deed.CALLED_DEAD_FRAME),
                                     [*evidence, Fact(Evidence.TRAMPOLINE)], hides_address=True)
            return then, Finding("wild-pointer", Fact(Deed.CALLED_DATA), evidence,
                                 hides_address=True)
    return None
