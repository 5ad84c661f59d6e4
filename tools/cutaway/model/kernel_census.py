"""The processes, and who uses each frame of RAM, read from the kernel's own data structures."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import gdb

from .data import KERNEL_BASE, PAGE_SIZE, WORD
from .kernel_structures import (ENTRIES, FRAME_BITS, container, kernel_symbol, kernel_type,
                                kind_of, members_of_tree, path_of_inode, table_at)
from .text import LARGE, PRESENT
from .traps import SYSTEM_CALL

KERNEL = "the kernel"
KERNEL_LOAD_ADDRESS = 1 << 20


@dataclass
class Process:
    pid: int
    parent: int | None
    name: str
    state: str
    is_current: bool
    resident_pages: int
    system_call: str | None  # the one that it is in
    address: int  # of its struct process


@dataclass(frozen=True)
class Use:
    user: str  # such as "process 2 (list)"
    purpose: str  # such as "stack"
    detail: str = ""  # such as "the page at 0xbffff000"


@dataclass
class PhysicalFrame:
    address: int
    state: str  # reserved, free or in use
    users: int  # as the frame's record counts them
    uses: list[Use]  # as they were found


def _variable(name: str) -> gdb.Value:
    return kernel_symbol(name).value()


def _address_of(symbol: str) -> int:
    return int(gdb.parse_and_eval(f"(unsigned) &{symbol}"))


def _processes() -> Iterator[gdb.Value]:
    head = _variable("all_processes")
    link = head["next"]
    while link and link != head.address:
        yield container(link, "struct process", "link")
        link = link["next"]


def _name(process: gdb.Value) -> str:
    return str(process["name"].string("utf-8", "replace"))


def _system_call(thread: gdb.Value) -> str | None:
    if thread["frame"]["vector"] != SYSTEM_CALL:
        return None
    number = int(thread["frame"]["syscall_number"])
    names = _variable("syscall_names")
    is_named = number <= names.type.range()[1] and names[number]
    return str(names[number].string()) if is_named else f"system call {number}"


def processes() -> Iterator[Process]:
    for process in _processes():
        thread, parent = process["thread"], process["parent"]
        is_current = bool(process.address == _variable("current_process"))
        state = str(thread["state"]).lower() if thread else "zombie"
        is_in_kernel = state == "sleeping" or (
            is_current and gdb.newest_frame().pc() >= KERNEL_BASE)
        yield Process(int(process["pid"]), int(parent["pid"]) if parent else None, _name(process),
                      "running" if is_current and state == "runnable" else state, is_current,
                      int(process["space"]["resident"]) if process["space"] else 0,
                      _system_call(thread) if thread and is_in_kernel else None,
                      int(process.address))


def _tables(directory: int, first: int, end: int) -> Iterator[tuple[int, int]]:
    """Each table from index FIRST to END: the address that it starts to map, and its frame."""
    for index, entry in enumerate(table_at(directory)[first:end], first):
        if entry & PRESENT and not entry & LARGE:
            yield index * ENTRIES * PAGE_SIZE, entry & FRAME_BITS


def _pages(start: int, table: int) -> Iterator[tuple[int, int]]:
    return ((start + index * PAGE_SIZE, entry & FRAME_BITS)
            for index, entry in enumerate(table_at(table)) if entry & FRAME_BITS)


def _uses_by_space(space: gdb.Value, user: str) -> Iterator[tuple[int, Use]]:
    kinds = [(range(int(region["start"]), int(region["end"])), kind_of(region))
             for region in members_of_tree(space["regions"], "struct region", "node")]
    directory = int(space["directory"]) - KERNEL_BASE
    yield directory, Use(user, "page tables", "the directory")
    for start, table in _tables(directory, 0, KERNEL_BASE >> 22):
        yield table, Use(user, "page tables", f"the table for 0x{start:08x}")
        for page, frame in _pages(start, table):
            while kinds and kinds[0][0].stop <= page:
                del kinds[0]
            kind = kinds[0][1] if kinds and page in kinds[0][0] else "in no region"
            yield frame, Use(user, kind, f"the page at 0x{page:08x}")


def _uses_by_kernel(stacks: dict[int, str]) -> Iterator[tuple[int, Use]]:
    """STACKS has the pages of the kernel stacks, and whose each is."""
    records = _variable("frame_table")
    for purpose, start, end in [
            ("code and static data", KERNEL_BASE + KERNEL_LOAD_ADDRESS, _address_of("kernel_end")),
            ("frame table", int(records), int(records + _variable("frame_table_length")))]:
        yield from ((page - KERNEL_BASE, Use(KERNEL, purpose))
                    for page in range(start, end, PAGE_SIZE))
    if zero_frame := int(_variable("zero_frame")):
        yield zero_frame, Use(KERNEL, "the frame of zeros")
    directory = _address_of("kernel_directory") - KERNEL_BASE
    for start, table in _tables(directory, KERNEL_BASE >> 22, ENTRIES):
        yield table, Use(KERNEL, "page tables", f"the table for 0x{start:08x}")
        for page, frame in _pages(start, table):
            user, purpose = (stacks[page], "kernel stack") if page in stacks else (KERNEL, "heap")
            yield frame, Use(user, purpose, f"the page at 0x{page:08x}")


def _inodes_of(process: gdb.Value) -> Iterator[gdb.Value]:
    """Those that it has open or mapped, which need not have a name."""
    if table := process["descriptors"]:
        files = (table["files"][number] for number in range(int(table["count"])))
        yield from (file["inode"].dereference() for file in files if file)
    if process["space"]:
        for region in members_of_tree(process["space"]["regions"], "struct region", "node"):
            if region["backing"]:
                yield container(region["backing"], "struct inode", "backing")


def _uses_by_files(inodes: list[gdb.Value]) -> Iterator[tuple[int, Use]]:
    done = set()
    for inode in inodes:  # the list grows by what each directory holds
        if int(inode.address) in done:
            continue
        done.add(int(inode.address))
        inodes += (entry["inode"].dereference()
                   for entry in members_of_tree(inode["names"], "struct entry", "by_name"))
        if inode["pipe"]:
            frames = inode["pipe"]["frames"]
            for frame in (int(frames[index]) for index in range(frames.type.sizeof // WORD)):
                yield from [(frame, Use(KERNEL, "pipes"))] if frame else []
        if inode["pages"]["root"]:
            name = path_of_inode(inode) or f"nameless file {int(inode['number'])}"
            for page in members_of_tree(inode["pages"], "struct file_page", "node"):
                yield int(page["frame"]), Use("files", name, f"page {int(page['index'])}")


def _all_uses() -> Iterator[tuple[int, Use]]:
    stacks: dict[int, str] = {}
    spaces = set()  # a child of vfork has its parent's
    root = _variable("root_directory")
    inodes = [root.dereference()] if root else []
    for process in _processes():
        user = f"process {int(process['pid'])} ({_name(process)})"
        if thread := process["thread"]:
            stack = range(int(thread["kernel_stack"]), int(thread["frame"]), PAGE_SIZE)
            stacks.update(dict.fromkeys(stack, user))
        if process["space"] and int(process["space"]) not in spaces:
            spaces.add(int(process["space"]))
            yield from _uses_by_space(process["space"], user)
        inodes += _inodes_of(process)
    yield from _uses_by_kernel(stacks)
    yield from _uses_by_files(inodes)


def _other_use(frame: int) -> Use:
    """Nothing lists the slabs. Only the checking kernel remembers who allocated a frame."""
    symbol = gdb.objfiles()[0].lookup_static_symbol("allocations")
    if not symbol or symbol.value().is_optimized_out or not symbol.value():
        return Use(KERNEL, "slabs of small objects, and the rest")
    record = symbol.value()[frame // PAGE_SIZE]
    if record["is_for_kmalloc"]:
        return Use(KERNEL, "slabs of small objects")
    place = gdb.find_pc_line(int(record["callers"][0]) - 1)
    return Use(KERNEL, f"allocated at {place.symtab.filename}:{place.line}" if place.symtab
               else "the rest")


def physical_frames() -> list[PhysicalFrame]:
    """Empty until the frame allocator has started."""
    count, record = int(_variable("frame_table_length")), kernel_type("struct frame")
    if not count:
        return []
    uses = defaultdict(list)
    for frame, use in _all_uses():
        uses[frame].append(use)
    states = {field.enumval: field.name.removeprefix("FRAME_").lower().replace("_", " ")
              for field in record["state"].type.fields()}
    words = memoryview(bytes(gdb.selected_inferior().read_memory(
        int(_variable("frame_table")), count * record.sizeof))).cast("I")
    probe = gdb.Value(0).cast(record.pointer())
    state_at, users_at = (int(probe[name].address) // WORD for name in ("state", "users"))
    frames = []
    for index in range(count):
        address, first = index * PAGE_SIZE, index * record.sizeof // WORD
        state = states.get(words[first + state_at], "damaged")
        is_used = state == "in use"
        known = uses.get(address) or ([_other_use(address)] if is_used else [])
        frames.append(PhysicalFrame(address, state, words[first + users_at] if is_used else 0,
                                    known))
    return frames
