"""The backtrace, inside GDB. GDB unwinds the innermost frames, glibc's among them; past those,
the kernel follows the saved ebps, which it does a hundred times as fast."""

import os
import re
from dataclasses import replace

import gdb

from ..model import monitor
from ..model.data import Call
from ..model.snapshot import Snapshot
from ..model.source_names import file_of, path_of
from ..model.symbols import short_name
from .crash import SIGNAL_FRAME, Site

UNWOUND_BY_GDB = 40
MOST_UNWOUND = 400  # for recursion that the kernel cannot follow
DECORATION = re.compile(r"^(?:_+(?:GI_+)?(?:isoc\d+_|libc_|IO_(?:new_)?)?)|"
                        r"(?:_(?:s?sse\d|ia32|i[56]86)\w*|@.*)$")


class Backtracer:
    def __init__(self, snapshot: Snapshot, typed_names: dict[str, str]) -> None:
        self._snapshot = snapshot
        self._typed_names = typed_names

    def is_code(self, pc: int) -> bool:
        region = self._snapshot.region_at(pc)
        return region is not None and "x" in region.permissions

    def calls(self, count: int) -> list[Call]:
        """Without the addresses that a bad call or an overwritten frame has led to."""
        calls = self._snapshot.calls(count)
        return [call for call in calls if self.is_code(call.pc) or call.kind == "signal"]

    def site_of(self, call: Call) -> Site:
        function = SIGNAL_FRAME if call.kind == "signal" else call.function
        library = os.path.basename(call.library) if call.library else None
        # A frame that has made a call is at the byte before its return address, as in the kernel.
        return Site(function, self._as_typed(call.path, call.file), call.line, library,
                    call.own_code, pc=call.pc - (call.level > 0))

    def site_at(self, pc: int, function: str | None = None) -> Site:
        position = gdb.find_pc_line(pc)
        block = gdb.block_for_pc(pc) if position.symtab else None
        while block and not block.function:
            block = block.superblock
        if not block:
            return Site(function, pc=pc)
        file = self._as_typed(path_of(position.symtab), file_of(position.symtab))
        return Site(short_name(block.function.print_name), file, position.line, None,
                    not gdb.solib_name(pc), pc=pc)

    def _as_typed(self, path: str | None, file: str | None) -> str | None:
        return self._typed_names.get(os.path.realpath(path), file) if path else file

    def sites(self, is_overflow: bool) -> tuple[list[Site], bool]:
        """The folded backtrace, and whether it reaches the program's start."""
        calls = self.calls(UNWOUND_BY_GDB)
        # GDB stops at the innermost main, which may have been called by another.
        if self._snapshot.has_frame(UNWOUND_BY_GDB) or is_overflow:
            last = next((call for call in reversed(calls) if call.own_code and call.kind == "call"),
                        None)
            rest = self._ask_kernel(last) if last else []
            if last and rest:
                return fold(self._sized(calls[:calls.index(last)]) + rest), True
            calls = self.calls(MOST_UNWOUND)
        is_complete = bool(calls) and calls[-1].function in ("main", "_start")
        return fold(self._sized(calls)), is_complete

    def _sized(self, calls: list[Call]) -> list[Site]:
        sites = list(map(self.site_of, calls))
        for site, call in zip(sites, calls):
            if call.own_code and call.kind == "call" and self._snapshot.has_frame(call.level + 1):
                site.frame_size = (self._snapshot.register("esp", call.level + 1)
                                   - self._snapshot.register("esp", call.level))
        return sites

    def _ask_kernel(self, call: Call) -> list[Site]:
        """The sites from CALL out to main, or none if the chain of ebps does not get there."""
        esp, ebp = (self._snapshot.register(name, call.level) for name in ("esp", "ebp"))
        answer = monitor.ask(f"backtrace {self.site_of(call).pc:x} {esp:x} {ebp:x}")
        if not answer["complete"]:
            return []
        return [replace(self.site_at(each["pc"], each["function"]), repeats=each["count"],
                        frame_size=each["frame_size"]) for each in answer["sites"]]

    def callee_of(self, call: Call) -> str | None:
        """The library function that CALL's frame is in the middle of calling."""
        inner = self._snapshot.call(call.level - 1) if call.level else None
        if not inner or not self.is_code(inner.pc) or inner.kind == "signal":
            return None
        # A stripped library has no name for the variant of strcpy in use, but the call has one.
        instruction = self._snapshot.gdb_frame(call.level).architecture().disassemble(call.pc - 5)
        named = re.fullmatch(r"call\s+\w+ <(\w+)(@plt)?>", instruction[0]["asm"].strip())
        name = named[1] if named and not named[1].startswith("_Z") else inner.function
        if re.fullmatch(r"__u?(div|mod|divmod)di\d", name or ""):
            return None  # this is how gcc spells / and % on 64 bits
        return DECORATION.sub("", name) if name else "a library function"


def fold(sites: list[Site]) -> list[Site]:
    """Only recursion comes back to a line, so each line is listed once, with a count."""
    folded: dict[object, Site] = {}
    for site in sites:
        first = folded.setdefault((site.function, site.file, site.line or site.pc), site)
        if first is not site:
            first.repeats += site.repeats
            first.frame_size = max(first.frame_size, site.frame_size)
    return list(folded.values())
