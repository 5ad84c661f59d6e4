"""Some of glibc's hand-written routines, memcpy and strchr among them, push a register without
telling the debugger, and GDB then loses their caller. This finds it on the stack instead."""

import re

import gdb
import gdb.unwinder

from ..model.data import WORD
from ..model.snapshot import Snapshot
from .hand_written import FrameId

NAME = "cutaway-misdescribed"
MOST_PUSHES = 8  # such routines have no locals, so nothing stale lies among these words
ENDS_IN_CALL = re.compile(rb"(\xe8.{4}|\xff([\x10-\x17\xd0-\xd7]|[\x50-\x57].|\x54..|"
                          rb"[\x15\x90-\x97].{4}))\Z", re.DOTALL)


class _Correction(gdb.unwinder.Unwinder):  # type: ignore[misc]
    def __init__(self, pc: int, esp: int, callers: dict[str, int]) -> None:
        super().__init__(NAME)
        self._place, self._callers = (pc, esp), callers

    def __call__(self, frame: "gdb.PendingFrame") -> "gdb.UnwindInfo | None":
        pc, esp = frame.read_register("eip"), frame.read_register("esp")
        if (int(pc), int(esp)) != self._place:
            return None
        caller = frame.create_unwind_info(FrameId(esp, pc))
        for name in "eip", "esp", "ebp", "ebx", "esi", "edi":
            value = frame.read_register(name)
            if name in self._callers:
                value = gdb.Value(self._callers[name].to_bytes(WORD, "little"), value.type)
            caller.add_saved_register(name, value)
        return caller


def _is_return_address(snapshot: Snapshot, address: int) -> bool:
    region = snapshot.region_at(address - 1)
    if not region or "x" not in region.permissions:
        return False
    start = max(region.start, address - 7)
    return bool(ENDS_IN_CALL.search(snapshot.memory.read(start, address - start)))


def _word(snapshot: Snapshot, address: int) -> int:
    return snapshot.memory.word(address) if snapshot.memory.is_readable(address + WORD - 1) else 0


def forget_correction() -> None:
    """A correction holds for one stop."""
    gdb.frame_unwinders[:] = [each for each in gdb.frame_unwinders if each.name != NAME]


def correct_innermost_frame(snapshot: Snapshot) -> bool:
    """True if GDB had it wrong, and has been put right. SNAPSHOT is then out of date."""
    call, esp = snapshot.call(0), snapshot.register("esp")
    if call.own_code or call.kind != "call" or not call.library and not call.function:
        return False
    if snapshot.has_frame(1) and (snapshot.call(1).kind != "call" or (
            _is_return_address(snapshot, snapshot.call(1).pc)
            and snapshot.register("esp", 1) > esp)):
        return False
    words = [_word(snapshot, esp + WORD * index) for index in range(MOST_PUSHES + 1)]
    pushes = next((index for index, word in enumerate(words)
                   if _is_return_address(snapshot, word)), None)
    if pushes is None:
        return False
    callers_esp = esp + WORD * (pushes + 1)
    # The caller's ebp is still in its register, or is one of the words pushed.
    ebps = [snapshot.register("ebp"), *words[:pushes]]
    ebp = next((each for each in ebps if each >= callers_esp
                and _is_return_address(snapshot, _word(snapshot, each + WORD))), ebps[0])
    correction = _Correction(call.pc, esp, {"eip": words[pushes], "esp": callers_esp, "ebp": ebp})
    gdb.unwinder.register_unwinder(None, correction, replace=True)
    return True
