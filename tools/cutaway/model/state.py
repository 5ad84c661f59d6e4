"""The raw state of a stopped program: its registers, bytes, regions and loaded files."""

import bisect
from functools import cached_property

from cutaway.base.shadow_layout import MARKS
from .binary.files import LoadedFiles
from .binary.instructions import Instruction, call_ending_at
from .data import KERNEL_BASE, MemoryMap, PageWalk, Region, Thread
from .errors import Unreadable
from .memory import Memory
from .shadow import Shadow
from .target import Target


class State:
    """Valid until the program runs again or is changed."""

    def __init__(self, target: Target) -> None:
        self.target = target
        self.memory = self._memory()

    def _memory(self) -> Memory:
        return Memory(self.target)

    @cached_property
    def map(self) -> MemoryMap:
        reply = self.target.ask("memory")
        found = MemoryMap(reply["pid"], reply["break_start"], reply["break"], reply["stack_limit"],
                          reply["stack_start"], [Region(**region) for region in reply["regions"]],
                          reply["thread_pointer"])
        if not reply.get("has_had_threads"):
            return found
        numbers = self.target.thread_numbers()
        found.threads = [Thread(**each | {"number": numbers.get(each["tid"], each["number"])})
                         for each in reply["threads"]]
        found.tid = self.target.selected_tid() or reply["tid"]
        found.thread_pointer = found.thread.thread_pointer if found.thread else 0
        return found

    @cached_property
    def files(self) -> LoadedFiles:
        return LoadedFiles(self.map.regions, self.target.file, self.target.kernel)

    @cached_property
    def shadow(self) -> Shadow | None:
        """Only a program under --check has one, and only once it has started."""
        region = self.region_at(MARKS)
        is_checked = region and region.start == MARKS and self.files.address_of("__check_access")
        return Shadow(self.memory) if is_checked else None

    def region_at(self, address: int) -> Region | None:
        regions = self.map.regions
        index = bisect.bisect_right(regions, address, key=lambda region: region.start) - 1
        return regions[index] if index >= 0 and address < regions[index].end else None

    def pagewalk(self, address: int) -> PageWalk:
        return PageWalk(**self.target.ask(f"pagewalk {address:x}"))

    def is_code(self, address: int) -> bool:
        """A stack or a heap may be executable, and is still no code."""
        if address >= KERNEL_BASE:
            return self.target.kernel is not None and self.target.kernel.is_code(address)
        region = self.region_at(address)
        return (region is not None and "x" in region.permissions
                and region.kind in ("code", "library", "mapping"))

    def call_before(self, address: int) -> Instruction | None:
        """The call that makes ADDRESS a return address, if there is one."""
        if not self.is_code(address - 1):
            return None
        image = self.files.at(address - 1)
        try:
            return call_ending_at(address, image.elf.read if image else self.memory.read)
        except Unreadable:
            return None
