"""What only the kernel knows: regions and page tables."""

import json
from typing import Any, Protocol

import gdb

from .data import MemoryMap, PageWalk, Region


class Source(Protocol):
    def memory_map(self) -> MemoryMap: ...
    def resident_ranges(self) -> list[tuple[int, int]]: ...
    def page_walk(self, address: int) -> PageWalk: ...


def ask(request: str) -> Any:
    """Asks the kernel's stub, through GDB's `monitor` command."""
    # Through the console: under an IDE, newer GDBs wrap the answer in their machine interface.
    return json.loads(gdb.execute(f'interpreter-exec console "monitor {request}"', to_string=True))


class Stub:
    def memory_map(self) -> MemoryMap:
        reply = ask("memory")
        return MemoryMap(reply["pid"], reply["break_start"], reply["break"], reply["stack_limit"],
                         reply["stack_start"], [Region(**region) for region in reply["regions"]],
                         reply["thread_pointer"])

    def resident_ranges(self) -> list[tuple[int, int]]:
        return [(start, end) for start, end in ask("resident")]

    def page_walk(self, address: int) -> PageWalk:
        return PageWalk(**ask(f"pagewalk {address:x}"))


source: Source = Stub()  # debugging the kernel itself puts another here
