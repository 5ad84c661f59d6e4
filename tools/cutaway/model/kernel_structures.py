"""Regions and page tables, read from the kernel's own data structures.

QEMU's stub sees a machine and knows nothing of processes. While the kernel itself is being
debugged, this stands in for the kernel's `monitor` commands.
"""

import bisect
from collections.abc import Iterator
from contextlib import suppress

import gdb

from .data import KERNEL_BASE, PAGE_SIZE, WORD, MemoryMap, PageWalk, Region
from .text import LARGE, PRESENT

ENTRIES = 1024
FRAME_BITS = ~(PAGE_SIZE - 1)
PROTECTIONS = ((1, "r"), (2, "w"), (4, "x"))


def kernel_symbol(name: str) -> gdb.Symbol:
    """Not GDB's usual search, since the program may use the same name."""
    return gdb.objfiles()[0].lookup_global_symbol(name)


def kernel_type(name: str) -> gdb.Type:
    for user in "process_create", "fault_resolve", "contents_read", "facts_print_memory":
        with suppress(gdb.error):  # a source file knows only the types that it uses
            return gdb.lookup_type(name, kernel_symbol(user).symtab.static_block())
    raise gdb.error(f"The kernel has no type {name}.")


def container(pointer: gdb.Value, struct: str, member: str) -> gdb.Value:
    type = kernel_type(struct)
    return gdb.Value(int(pointer) - type[member].bitpos // 8).cast(type.pointer()).dereference()


def members_of_tree(tree: gdb.Value, struct: str, member: str) -> Iterator[gdb.Value]:
    """In order. Each is read whole, since each request to the machine is slow."""
    def below(node: gdb.Value) -> Iterator[gdb.Value]:
        if node:
            whole = container(node, struct, member)
            whole.fetch_lazy()
            yield from below(whole[member]["child"][0])
            yield whole
            yield from below(whole[member]["child"][1])
    return below(tree["root"])


def _current() -> gdb.Value | None:
    """The current process, if there is one and it has an address space."""
    process = kernel_symbol("current_process").value()
    return process if process and process["space"] else None


def _regions(space: gdb.Value) -> list[gdb.Value]:
    return list(members_of_tree(space["regions"], "struct region", "node"))


def kind_of(region: gdb.Value) -> str:
    return str(region["kind"].cast(kernel_type("enum region_kind"))).removeprefix("KIND_").lower()


def _path(region: gdb.Value) -> str:
    backing = region["backing"]
    return path_of_inode(container(backing, "struct inode", "backing")) if backing else ""


def path_of_inode(inode: gdb.Value) -> str:
    path, entry = "", inode["entry"]
    while entry:
        name = entry["name"].address.cast(kernel_type("char").pointer())
        path = f"/{name.string('utf-8', 'surrogateescape')}{path}"
        entry = entry["directory"]["entry"]
    return path


def table_at(physical: int) -> list[int]:
    """The kernel maps all RAM at KERNEL_BASE."""
    address = KERNEL_BASE + (physical & FRAME_BITS)
    return list(memoryview(bytes(gdb.selected_inferior().read_memory(address, ENTRIES * WORD)))
                .cast("I"))


def _cr3() -> int:
    return int(gdb.newest_frame().read_register("cr3"))


def _resident_pages() -> list[int]:
    no_frame_of_its_own = (0, int(kernel_symbol("zero_frame").value()))
    return [(index * ENTRIES + page) * PAGE_SIZE
            for index, table in enumerate(table_at(_cr3())[:KERNEL_BASE >> 22]) if table & PRESENT
            for page, entry in enumerate(table_at(table))
            if entry & FRAME_BITS not in no_frame_of_its_own]


def _region(region: gdb.Value, resident: list[int]) -> Region:
    start, end = int(region["start"]), int(region["end"])
    permissions = "".join(letter if int(region["protection"]) & bit else "-"
                          for bit, letter in PROTECTIONS)
    offset = int(region["first_index"]) * PAGE_SIZE if region["backing"] else 0
    shared = int(region["flags"]) & kernel_type("enum region_flag")["REGION_SHARED"].enumval
    return Region(start, end, permissions, kind_of(region), _path(region), offset, bool(shared),
                  bisect.bisect_left(resident, end) - bisect.bisect_left(resident, start))


def mapped_files() -> dict[str, int]:
    """Where the current process has mapped the start of each file."""
    process = _current()
    regions = _regions(process["space"]) if process else []
    return {_path(region): int(region["start"]) for region in reversed(regions)
            if region["backing"] and not region["first_index"]}


class KernelStructures:
    def memory_map(self) -> MemoryMap:
        if not (process := _current()):
            return MemoryMap(0, 0, 0, 0, 0, [])
        space, resident = process["space"], _resident_pages()
        tls = int(process["thread"]["tls"]["descriptors"][0])  # its base is stored in two parts
        return MemoryMap(int(process["pid"]), int(space["break_start"]),
                         int(space["program_break"]), int(space["stack_limit"]),
                         int(process["start"]["stack_pointer"]),
                         [_region(r, resident) for r in _regions(space)],
                         (tls >> 16 & 0xFFFFFF) | tls >> 56 << 24)

    def resident_ranges(self) -> list[tuple[int, int]]:
        return [(page, page + PAGE_SIZE) for page in _resident_pages()]

    def page_walk(self, address: int) -> PageWalk:
        entry = table_at(_cr3())[address >> 22]
        has_table = entry & PRESENT and not entry & LARGE
        return PageWalk(address, _cr3(), entry,
                        table_at(entry)[(address >> 12) % ENTRIES] if has_table else 0)
