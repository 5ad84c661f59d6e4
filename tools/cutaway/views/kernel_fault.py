"""The report on a kernel that has panicked, or has stopped answering."""

from typing import Any

from cutaway.base.terminal import BOLD, RED, clipped, coloured
from cutaway.model.crash.data import KernelExamination
from .fault_json import place_json, site_json, values_json
from .place_lines import place_lines, where
from .report import wrapped
from .wording import say

WHOSE_BUG = ("This is a bug in the kernel, not in the program. If you have not changed the kernel, "
             "it is a bug in Cutaway.")
TRY_CHECKING = "run it again with --check-kernel, which finds bugs sooner and keeps every value."
TRY_DEBUGGING = "`cutaway debug --kernel` opens GDB on the kernel, and stops at a panic."
TRY_INTERRUPTING = "`cutaway debug --kernel` opens GDB on the kernel, and Ctrl-C stops it there."
TRY_RELEASING = ("each frame_alloc and frame_hold needs exactly one frame_release, on every path, "
                 "and also after an error.")


class KernelFault:
    def __init__(self, seen: KernelExamination, panic: str | None, is_checking: bool) -> None:
        """Without a PANIC's message, the kernel was stuck."""
        self._seen = seen
        self._is_stuck = panic is None
        self._is_checking = is_checking
        self.reason = ("the kernel did not answer, so it is probably in an endless loop"
                       if panic is None else panic)
        self._title = "stuck" if self._is_stuck else "panic"

    def lines(self, colour: bool) -> list[str]:
        seen, kernel = self._seen, self._seen.kernel
        heading = ["The frame was allocated here:"] if seen.is_of_allocation else (
            [f"It was inside {kernel.callee}, which was called here:"] if kernel.callee else [])
        parts = [
            [coloured(f"cutaway: {self._title}: {self.reason}", RED, colour)],
            heading + place_lines(kernel, kernel.sites[0], colour) if kernel.sites else [],
            self._context_lines(),
            wrapped(f"{say(kernel.problem)} --serial-log FILE keeps the kernel's backtrace.")
            if kernel.problem else [],
            wrapped(WHOSE_BUG) + [coloured(line, BOLD, colour)
                                  for line in wrapped(f"Try: {self._advice()}")]]
        return [line for part in filter(None, parts) for line in [*part, ""]][:-1]

    def json(self) -> dict[str, Any]:
        kernel = self._seen.kernel
        return {"message": self.reason, **place_json(kernel.sites[0] if kernel.sites else None),
                "source": kernel.source_line, "values": values_json(kernel.values),
                "backtrace": list(map(site_json, kernel.sites)), "context": self._seen.context,
                "program": list(map(site_json, self._seen.program))}

    def _context_lines(self) -> list[str]:
        seen = self._seen
        if not seen.context or seen.is_of_allocation:
            return []
        return wrapped(f"The kernel was {seen.context}.") + [
            clipped(f"  {'called from' if index else 'the program was in'} {where(site)}")
            for index, site in enumerate(seen.program)]

    def _advice(self) -> str:
        if self._seen.is_of_allocation:
            return TRY_RELEASING
        if not self._is_checking:
            return TRY_CHECKING
        return TRY_INTERRUPTING if self._is_stuck else TRY_DEBUGGING
