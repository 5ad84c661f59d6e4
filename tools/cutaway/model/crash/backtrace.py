"""The backtrace. The model unwinds the innermost frames, glibc's among them. Past those, the
kernel follows the saved ebps, which it does a hundred times as fast."""

import os
import re
from dataclasses import replace

from ..data import Call
from ..snapshot import Snapshot
from ..stack.calls import begins_thread
from .data import SIGNAL_FRAME, Site

ALWAYS_UNWOUND = 40
MOST_UNWOUND = 400  # for recursion that the kernel cannot follow
MOST_WITH_ARGUMENTS = 8
DECORATION = re.compile(r"^(?:_+(?:GI_+)?(?:isoc\d+_|libc_|IO_(?:new_)?)?)|"
                        r"(?:_(?:s?sse\d|ia32|i[56]86)\w*|@.*)$")


def as_typed(path: str, file: str, sources: list[str]) -> str:
    """The name that the user gave to the source file at PATH."""
    real = os.path.realpath(path)
    return next((name for name in sources if os.path.realpath(name) == real), file)


class Backtracer:
    def __init__(self, snapshot: Snapshot, sources: list[str]) -> None:
        self._snapshot, self._stack = snapshot, snapshot.stack
        self._sources = sources

    def calls(self, count: int) -> list[Call]:
        """Without the addresses that a bad call or an overwritten frame has led to."""
        return [call for call in self._stack.calls(count)
                if call.kind == "signal" or call.line or self._snapshot.is_code(call.pc)]

    def is_own(self, call: Call) -> bool:
        function = self._stack[call.level].function
        return call.own_code and not (function and function.is_written_by_compiler)

    def site_of(self, call: Call) -> Site:
        function = SIGNAL_FRAME if call.kind == "signal" else call.function
        library = os.path.basename(call.library) if call.library else None
        file = as_typed(call.path, call.file, self._sources) if call.path and call.file else None
        # A frame that has made a call is at the byte before its return address, as in the kernel.
        return Site(function, file, call.line, library, self.is_own(call),
                    pc=call.pc - (call.level > 0))

    def site_at(self, pc: int, function: str | None = None) -> Site:
        files = self._snapshot.files
        if not (line := files.line_at(pc)):
            return Site(function, pc=pc)
        file = as_typed(line.file.path, line.file.name, self._sources)
        return Site(files.function_name(pc), file, line.number, None, line.file.is_own, pc=pc)

    def sites(self) -> tuple[list[Site], bool]:
        """The folded backtrace, and whether it reaches the program's start."""
        calls = self.calls(ALWAYS_UNWOUND)
        if self._stack.has_frame(ALWAYS_UNWOUND):
            last = next((call for call in reversed(calls) if call.own_code and call.kind == "call"),
                        None)
            rest = self._ask_kernel(last) if last else []
            if last and rest:
                return fold(self._sized(calls[:calls.index(last)]) + rest), True
            calls = self.calls(MOST_UNWOUND)
        if own := self._from_threads_function(calls):
            return fold(self._sized(own)), True
        is_complete = (bool(calls) and calls[-1].function in ("main", "_start")
                       and not self._stack.has_frame(MOST_UNWOUND))
        return fold(self._sized(calls)), is_complete

    def _from_threads_function(self, calls: list[Call]) -> list[Call]:
        """If CALLS reach the top of a thread's stack: those as far as the user's outermost."""
        if not calls or not begins_thread(self._stack[calls[-1].level].frame):
            return []
        last = next(filter(self.is_own, reversed(calls)), calls[-1])
        return calls[:calls.index(last) + 1]

    def add_arguments(self, sites: list[Site], after: Call) -> None:
        """Gives each caller's site the arguments of its innermost call."""
        wanted = {(site.function, site.line): site for site in sites if site.is_own}
        callers = [call for call in self.calls(ALWAYS_UNWOUND) if call.level > after.level]
        for call in [call for call in callers if call.own_code][:MOST_WITH_ARGUMENTS]:
            if site := wanted.pop((call.function, call.line), None):
                site.arguments = self._snapshot.arguments(call.level)

    def _sized(self, calls: list[Call]) -> list[Site]:
        sites = list(map(self.site_of, calls))
        for site, call in zip(sites, calls):
            frame = self._stack[call.level].frame
            if call.own_code and call.kind == "call" and frame.link:
                site.frame_size = max(frame.link.cfa - frame.esp, 0)
        return sites

    def _ask_kernel(self, call: Call) -> list[Site]:
        """The sites from CALL out to main, or none if the chain of ebps does not get there."""
        esp, ebp = (self._snapshot.register(name, call.level) for name in ("esp", "ebp"))
        answer = self._snapshot.target.ask(f"backtrace {self.site_of(call).pc:x} {esp:x} {ebp:x}")
        if not answer["complete"]:
            return []
        return [replace(self.site_at(each["pc"], each["function"]), repeats=each["count"],
                        frame_size=each["frame_size"]) for each in answer["sites"]]

    def callee_of(self, call: Call) -> str | None:
        """The library function that CALL's frame is in the middle of calling."""
        inner = self._stack[call.level - 1].call if call.level else None
        if not inner or not self._snapshot.is_code(inner.pc) or inner.kind == "signal":
            return None
        # A stripped library has no name for the variant of strcpy in use, but the call has one.
        made = None if inner.kind == "inlined" else self._snapshot.call_before(call.pc)
        label = self._snapshot.files.label_at(made.target) if made and made.target else None
        name = label.name if label and not label.name.startswith("_Z") else inner.function
        name = name and ("" if name == "__check_call" else name.removeprefix("__check_wrap_"))
        if re.fullmatch(r"__check_.*|__u?(div|mod|divmod)di\d", name or ""):
            return None  # a hook of --check, or how gcc spells / and % on 64 bits
        return DECORATION.sub("", name) if name else ""


def fold(sites: list[Site]) -> list[Site]:
    """Only recursion comes back to a line, so each line is listed once, with a count."""
    folded: dict[object, Site] = {}
    for site in sites:
        first = folded.setdefault((site.function, site.file, site.line or site.pc), site)
        if first is not site:
            first.repeats += site.repeats
            first.frame_size = max(first.frame_size, site.frame_size)
    return list(folded.values())
