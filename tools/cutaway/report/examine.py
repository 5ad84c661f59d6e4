"""Reads a crashed process through the model of memory. This runs inside GDB."""

import os
import pickle
import re
import struct
from dataclasses import replace
from pathlib import Path
from typing import Any

import gdb

from ..debugger.misdescribed import correct_innermost_frame
from ..model.data import PAGE_SIZE, WORD, Call
from ..model.heaps import findings
from ..model.snapshot import Snapshot
from .backtrace import UNWOUND_BY_GDB, Backtracer
from .crash import Examination, Request, Site
from .line_values import LineReader
from .literals import literal_at

MOST_VALUES = 8
HEAP_SEARCH_SECONDS = 1.0
LONGEST_TEXT = 400
SEARCHED_DEAD_STACK = 8 * 1024
AGGREGATES = (gdb.TYPE_CODE_ARRAY, gdb.TYPE_CODE_STRUCT)
CALL_OPCODE = b"\xe8"


def main(question: str, answer: str) -> None:
    def publish(seen: Examination) -> None:
        Path(answer + ".part").write_bytes(pickle.dumps(seen))
        os.replace(answer + ".part", answer)

    request: Request = pickle.loads(Path(question).read_bytes())
    snapshot = Snapshot(UNWOUND_BY_GDB, HEAP_SEARCH_SECONDS)
    if request.facts["cause"] != "smashed-return-address" and correct_innermost_frame(snapshot):
        snapshot = Snapshot(UNWOUND_BY_GDB, HEAP_SEARCH_SECONDS)
    seen, own = _find_place(snapshot, request)
    publish(replace(seen, problem="GDB could not finish examining the program, so this report "
                                  "has no values."))
    _read_memory(seen, own, snapshot, request.facts)
    if "event" in request.facts:  # last, since it changes the registers and the stack
        _find_who_called(seen, request)
    publish(seen)


def _find_place(snapshot: Snapshot, request: Request) -> tuple[Examination, Call | None]:
    """The backtrace, and the innermost call in the user's own source."""
    facts, tracer = request.facts, Backtracer(snapshot, request.typed_names)
    calls = tracer.calls(UNWOUND_BY_GDB)
    if facts["cause"] == "smashed-return-address":
        # Whatever lies above an overwritten frame cannot be trusted.
        calls = calls[:1] if facts["pc"] else []
        seen = Examination(list(map(tracer.site_of, calls)))
        seen.suspect = None if calls else _last_caller_below(snapshot, tracer)
    else:
        seen = Examination(*tracer.sites(is_overflow=facts["cause"] == "stack-overflow"))
        seen.broken_return = _broken_return(snapshot, calls)

    own = next((call for call in calls if call.own_code), None)
    if own:
        seen.callee = tracer.callee_of(own)
        read_source(seen, own.path, own.line)
        function = snapshot.gdb_frame(own.level).function()
        if seen.source_line is not None and own.line:
            seen.function_lines = (function.line if function else own.line, own.line)
    return seen, own


def _read_memory(seen: Examination, own: Call | None, snapshot: Snapshot,
                 facts: dict[str, Any]) -> None:
    if own and facts["cause"] != "smashed-return-address":
        seen.frame = snapshot.frame(own.level)
        line = LineReader(snapshot, own.level, seen.source_line or "")
        seen.values = line.values()[:MOST_VALUES]
        seen.subscript = line.subscript_at(facts["address"]) if facts["access"] else None
    if facts["cause"] == "divide-error":
        seen.divisor = _divisor(snapshot, facts["pc"])
    if facts["access"]:
        seen.target = snapshot.whereis(facts["address"])
    if facts["cause"] == "write-to-read-only" and seen.target and seen.target.start is None:
        seen.literal = literal_at(snapshot, facts["address"], seen)
    if facts["cause"] == "abort":
        seen.abort_message = _abort_message(snapshot)
        seen.heap_finding = findings.explain_abort(snapshot)
    elif facts["access"] and facts["cause"] not in ("stack-overflow", "out-of-memory"):
        seen.heap_finding = findings.explain_fault(snapshot, facts["address"], facts["access"])
    _read_unflushed(seen, snapshot)
    if snapshot.gave_up_on_heap:
        seen.heap_was_searched = False
        seen.problem = "The heap is too large to search quickly, so not every block is named."


def read_source(seen: Examination, path: str | None, line: int | None) -> None:
    lines = Path(path).read_bytes().splitlines() if path and Path(path).is_file() else []
    if line and line <= len(lines):
        seen.source_line = lines[line - 1].decode("utf-8-sig", errors="replace").strip()


def _divisor(snapshot: Snapshot, pc: int) -> int | None:
    """The operand of the div or idiv at PC."""
    gdb.execute("set disassembly-flavor intel")
    instruction = gdb.newest_frame().architecture().disassemble(pc)[0]["asm"].strip()
    match = re.fullmatch(r"i?div\s+(?:(\w+)|(\w+) PTR (?:ds:)?\[?([-+*\w]+)\]?)", instruction)
    if not match:
        return None
    register, width, address = match.groups()
    if register:
        return int(gdb.newest_frame().read_register(register))
    formula = re.sub(r"\be\w\w\b", lambda name: str(snapshot.register(name[0])), address)
    size = {"BYTE": 1, "WORD": 2, "DWORD": 4}[width]
    return int.from_bytes(snapshot.memory.read(int(gdb.parse_and_eval(formula)) % 2**32, size),
                          "little", signed=True)


def _broken_return(snapshot: Snapshot, calls: list[Call]) -> int | None:
    if not calls or not calls[-1].own_code or not snapshot.has_frame(calls[-1].level + 1):
        return None
    outer = snapshot.call(calls[-1].level + 1)
    region = snapshot.region_at(outer.pc)
    return None if region and "x" in region.permissions else outer.pc


def _last_caller_below(snapshot: Snapshot, tracer: Backtracer) -> Site | None:
    """The function that has just returned left, below its frame, the return address of the last
    call that it made."""
    esp = snapshot.register("esp")
    region = snapshot.region_at(esp - WORD)
    if not region:
        return None
    for slot in range(esp - 3 * WORD, max(region.start, esp - SEARCHED_DEAD_STACK), -WORD):
        word = snapshot.memory.word(slot)
        if tracer.is_code(word - 5) and snapshot.memory.read(word - 5, 1) == CALL_OPCODE:
            site = tracer.site_at(word - 1)
            if site.is_own and _has_local_array(word - 1):
                return site
    return None


def _has_local_array(pc: int) -> bool:
    block = gdb.block_for_pc(pc)
    while block and not block.is_static:
        if any(symbol.needs_frame and symbol.type.strip_typedefs().code in AGGREGATES
               for symbol in block if symbol.is_variable):
            return True
        block = block.superblock
    return False


def _symbol_address(name: str) -> int | None:
    try:
        return int(gdb.parse_and_eval(f"(unsigned long) &'{name}'"))
    except gdb.error:
        return None


def _read_near(snapshot: Snapshot, start: int, size: int) -> bytes:
    region = snapshot.region_at(start)
    return snapshot.memory.read(start, min(size, region.end - start)) if region else b""


def _abort_message(snapshot: Snapshot) -> str | None:
    """glibc keeps its last words, after a 4-byte size, for debuggers to find."""
    pointer = _symbol_address("__abort_msg")
    message = snapshot.memory.word(pointer) if pointer else 0
    text = _read_near(snapshot, message + WORD, LONGEST_TEXT).partition(b"\0")[0]
    return text.decode(errors="replace").strip() or None


def _read_unflushed(seen: Examination, snapshot: Snapshot) -> None:
    stream = _symbol_address("_IO_2_1_stdout_")
    if stream:
        write_base, write_pointer = struct.unpack("<II", snapshot.memory.read(stream + 16, 8))
        if 0 < write_pointer - write_base <= 256 * PAGE_SIZE:
            seen.unflushed_size = write_pointer - write_base
            size = min(seen.unflushed_size, 40)
            seen.unflushed = _read_near(snapshot, write_pointer - size, size)


def _find_who_called(seen: Examination, request: Request) -> None:
    """Puts back the registers and the top of the stack as they were at the remembered call."""
    event = request.facts["event"]
    stack = bytes.fromhex(event["stack"])
    gdb.selected_inferior().write_memory(event["esp"], stack)
    gdb.execute("set language c")
    for register in "eip", "esp", "ebp":
        gdb.newest_frame().select()  # each change may leave another frame selected
        gdb.execute(f"set ${register} = {event[register]}")
    snapshot = Snapshot()
    tracer = Backtracer(snapshot, request.typed_names)
    for call in tracer.calls(UNWOUND_BY_GDB):
        if snapshot.register("esp", call.level) > event["esp"] + len(stack):
            break  # this frame was found in today's stack, not in the remembered one
        if call.own_code:
            seen.event_site, seen.event_callee = tracer.site_of(call), tracer.callee_of(call)
            break
