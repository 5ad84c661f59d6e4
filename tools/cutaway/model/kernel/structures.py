"""Regions and page tables, read from the kernel's own data structures.

QEMU's stub sees a machine and knows nothing of processes. While the kernel itself is examined, this
stands in for the kernel's `monitor` commands.
"""

import bisect
from collections.abc import Callable, Iterator
from typing import Any

from ..binary.image import Image
from ..binary.types import Type
from ..data import KERNEL_BASE, LARGE, PAGE_SIZE, PRESENT, WORD, frame_in, slot_in
from ..errors import Unknown
from ..memory import Memory
from ..objects import Object
from ..target import Target

ENTRIES = 1024
FRAME_BITS = ~(PAGE_SIZE - 1)
PROTECTIONS = ((1, "r"), (2, "w"), (4, "x"))


class Kernel(Target):
    """The machine of another target, which knows only registers and bytes."""

    def __init__(self, machine: Target, image: Image) -> None:
        self.kernel = self._image = image
        self._machine = machine
        self._memory = Memory(machine)

    def register(self, name: str) -> int:
        return self._machine.register(name)

    def read(self, address: int, size: int) -> bytes:
        return self._machine.read(address, size)

    def file(self, path: str) -> bytes | None:
        return self._machine.file(path)

    def inlined_calls_shown(self) -> int | None:
        return self._machine.inlined_calls_shown()

    def ask(self, request: str) -> Any:
        command, _, argument = request.partition(" ")
        if command == "pagewalk":
            return self._page_walk(int(argument, 16))
        return self._memory_map()

    # The kernel's variables and types.

    def variable(self, name: str) -> Object:
        for each in self._image.debug.variables(name) if self._image.debug else ():
            return Object(self._memory, each.type, each.address or 0)
        raise Unknown(f"The kernel has no variable {name}.")

    def address_of(self, label: str) -> int:
        return self._image.labels.address_of(label) or 0

    def type(self, name: str) -> Type:
        if not self._image.debug or not (found := self._image.debug.type(name)):
            raise Unknown(f"The kernel has no type {name}.")
        return found

    def container(self, pointer: Object, struct: str, member: str) -> Object:
        type = self.type(struct)
        return pointer.at(int(pointer) - (pointer.at(0, type)[member].address or 0), type)

    def members_of_tree(self, tree: Object, struct: str, member: str) -> Iterator[Object]:
        """In order."""
        def below(node: Object) -> Iterator[Object]:
            if node:
                yield from below(node["child"][0])
                yield self.container(node, struct, member)
                yield from below(node["child"][1])
        return below(tree["root"])

    # Address spaces.

    def regions(self, space: Object) -> list[Object]:
        return list(self.members_of_tree(space["regions"], "region", "node"))

    def kind_of(self, region: Object) -> str:
        name = self.type("region_kind").enumerators.get(int(region["kind"]), "")
        return name.removeprefix("KIND_").lower()

    def table_at(self, physical: int) -> list[int]:
        """The kernel maps all RAM at KERNEL_BASE."""
        table = self._memory.read(KERNEL_BASE + (physical & FRAME_BITS), ENTRIES * WORD)
        return list(memoryview(table).cast("I"))

    def mapped_files(self) -> dict[str, int]:
        """Where the current process has mapped the start of each file."""
        process = self._current()
        regions = [] if process is None else self.regions(process["space"])
        return {self._path(region): int(region["start"]) for region in reversed(regions)
                if region["backing"] and not region["first_index"]}

    def _current(self) -> Object | None:
        """The current process, if there is one and it has an address space."""
        process = self.variable("current_process")
        return process if process and process["space"] else None

    def _path(self, region: Object) -> str:
        backing = region["backing"]
        return path_of_inode(self.container(backing, "inode", "backing")) if backing else ""

    def _pages(self, is_wanted: Callable[[int], object]) -> list[int]:
        """Those of the current process whose table entries are wanted."""
        if (process := self._current()) is None:
            return []
        directory = self.table_at(int(process["space"]["directory"]) - KERNEL_BASE)
        return [(index * ENTRIES + page) * PAGE_SIZE
                for index, table in enumerate(directory[:KERNEL_BASE >> 22]) if table & PRESENT
                for page, entry in enumerate(self.table_at(table)) if is_wanted(entry)]

    def _region(self, region: Object, pages: dict[str, list[int]]) -> dict[str, Any]:
        start, end = int(region["start"]), int(region["end"])
        flags = {name: bit for bit, name in self.type("region_flag").enumerators.items()}
        return {"start": start, "end": end, "kind": self.kind_of(region),
                "name": self._path(region),
                "permissions": "".join(letter if int(region["protection"]) & bit else "-"
                                       for bit, letter in PROTECTIONS),
                "offset": int(region["first_index"]) * PAGE_SIZE if region["backing"] else 0,
                "shared": bool(int(region["flags"]) & flags["REGION_SHARED"]),
                **{state: bisect.bisect_left(each, end) - bisect.bisect_left(each, start)
                   for state, each in pages.items()}}

    def _memory_map(self) -> dict[str, Any]:
        if (process := self._current()) is None:
            numbers = "pid", "break_start", "break", "stack_limit", "stack_start", "thread_pointer"
            return {**dict.fromkeys(numbers, 0), "regions": []}
        space, no_frame_of_its_own = process["space"], (0, int(self.variable("zero_frame")))
        pages = {"resident": self._pages(lambda entry: frame_in(entry) not in no_frame_of_its_own),
                 "swapped": self._pages(slot_in)}
        tls = int(self.variable("current_thread")["tls"]["descriptors"][0])
        return {"pid": int(process["pid"]), "break_start": int(space["break_start"]),
                "break": int(space["program_break"]), "stack_limit": int(space["stack_limit"]),
                "stack_start": int(process["start"]["stack_pointer"]),
                "thread_pointer": (tls >> 16 & 0xFFFFFF) | tls >> 56 << 24,  # it is in two parts
                "regions": [self._region(each, pages) for each in self.regions(space)]}

    def _page_walk(self, address: int) -> dict[str, int]:
        directory = self.register("cr3")
        entry = self.table_at(directory)[address >> 22]
        has_table = entry & PRESENT and not entry & LARGE
        return {"address": address, "directory": directory, "directory_entry": entry,
                "table_entry": self.table_at(entry)[(address >> 12) % ENTRIES] if has_table else 0}


def path_of_inode(inode: Object) -> str:
    path, entry = "", inode["entry"]
    while entry:
        path = f"/{entry['name'].string()}{path}"
        entry = entry["directory"]["entry"]
    return path
