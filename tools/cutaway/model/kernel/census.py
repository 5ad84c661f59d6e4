"""The processes, and who uses each frame of RAM, read from the kernel's own data structures."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from ..data import KERNEL_BASE, LARGE, PAGE_SIZE, PRESENT, WORD, frame_in
from ..errors import Unknown
from ..facts import Fact, Part, Purpose, User
from ..objects import Object
from ..stack.traps import SYSTEM_CALL
from .structures import ENTRIES, FRAME_BITS, Kernel, path_of_inode

KERNEL_LOAD_ADDRESS = 1 << 20
KERNEL, PAGE_TABLES = Fact(User.KERNEL), Fact(Purpose.PAGE_TABLES)


@dataclass
class Process:
    pid: int
    parent: int | None
    name: str
    state: str
    is_current: bool
    resident_pages: int
    system_call: str | None  # the one that it is in; its number if it has no name
    address: int  # of its struct process


@dataclass(frozen=True)
class Use:
    user: Fact
    purpose: Fact
    part: Fact | None = None


@dataclass
class PhysicalFrame:
    address: int
    state: str  # reserved, free or in use
    users: int  # as the frame's record counts them
    uses: list[Use]  # as they were found


Uses = Iterator[tuple[int, Use]]  # each with its frame


def _members(kernel: Kernel, head: Object, struct: str, member: str) -> Iterator[Object]:
    link = head["next"]
    while link and int(link) != head.address:
        yield kernel.container(link, struct, member)
        link = link["next"]


def _processes(kernel: Kernel) -> Iterator[Object]:
    return _members(kernel, kernel.variable("all_processes"), "process", "link")


def _system_call(kernel: Kernel, thread: Object) -> str | None:
    if int(thread["frame"]["vector"]) != SYSTEM_CALL:
        return None
    number, names = int(thread["frame"]["syscall_number"]), kernel.variable("syscall_names")
    is_named = number < names.type.bare.count and names[number]
    return names[number].string() if is_named else str(number)


def processes(kernel: Kernel) -> Iterator[Process]:
    for process in _processes(kernel):
        thread, parent = process["thread"], process["parent"]
        is_current = process.address == int(kernel.variable("current_process"))
        thread = kernel.variable("current_thread") if is_current else thread
        state = thread["state"].enumerator().lower() if thread else "zombie"
        is_in_kernel = state == "sleeping" or is_current and kernel.register("eip") >= KERNEL_BASE
        yield Process(int(process["pid"]), int(parent["pid"]) if parent else None,
                      process["name"].string(),
                      "running" if is_current and state == "runnable" else state, is_current,
                      int(process["space"]["resident"]) if process["space"] else 0,
                      _system_call(kernel, thread) if thread and is_in_kernel else None,
                      process.address or 0)


def _tables(kernel: Kernel, directory: int, first: int, end: int) -> Iterator[tuple[int, int]]:
    """Each table from index FIRST to END: the address that it starts to map, and its frame."""
    for index, entry in enumerate(kernel.table_at(directory)[first:end], first):
        if entry & PRESENT and not entry & LARGE:
            yield index * ENTRIES * PAGE_SIZE, entry & FRAME_BITS


def _pages(kernel: Kernel, start: int, table: int) -> Iterator[tuple[int, int]]:
    return ((start + index * PAGE_SIZE, frame_in(entry))
            for index, entry in enumerate(kernel.table_at(table)) if frame_in(entry))


def _uses_by_space(kernel: Kernel, space: Object, user: Fact) -> Uses:
    kinds = [(range(int(region["start"]), int(region["end"])),
              Fact(Purpose.REGION, kind=kernel.kind_of(region)))
             for region in kernel.regions(space)]
    directory = int(space["directory"]) - KERNEL_BASE
    yield directory, Use(user, PAGE_TABLES, Fact(Part.DIRECTORY))
    for start, table in _tables(kernel, directory, 0, KERNEL_BASE >> 22):
        yield table, Use(user, PAGE_TABLES, Fact(Part.TABLE, address=start))
        for page, frame in _pages(kernel, start, table):
            while kinds and kinds[0][0].stop <= page:
                del kinds[0]
            purpose = kinds[0][1] if kinds and page in kinds[0][0] else Fact(Purpose.NO_REGION)
            yield frame, Use(user, purpose, Fact(Part.PAGE, address=page))


def _uses_by_kernel(kernel: Kernel, stacks: dict[int, Fact]) -> Uses:
    """STACKS has the pages of the kernel stacks, and whose each is."""
    records, count = kernel.variable("frame_table"), int(kernel.variable("frame_table_length"))
    for purpose, start, end in [
            (Purpose.IMAGE, KERNEL_BASE + KERNEL_LOAD_ADDRESS, kernel.address_of("kernel_end")),
            (Purpose.FRAME_TABLE, int(records), records[count].address or 0)]:
        yield from ((page - KERNEL_BASE, Use(KERNEL, Fact(purpose)))
                    for page in range(start, end, PAGE_SIZE))
    if zero_frame := int(kernel.variable("zero_frame")):
        yield zero_frame, Use(KERNEL, Fact(Purpose.ZEROS))
    directory = kernel.address_of("kernel_directory") - KERNEL_BASE
    for start, table in _tables(kernel, directory, KERNEL_BASE >> 22, ENTRIES):
        yield table, Use(KERNEL, PAGE_TABLES, Fact(Part.TABLE, address=start))
        for page, frame in _pages(kernel, start, table):
            what = (Fact(Purpose.KERNEL_STACK) if page in stacks
                    else Fact(Purpose.REGION, kind="heap"))
            yield frame, Use(stacks.get(page, KERNEL), what, Fact(Part.PAGE, address=page))


def _inodes_of(kernel: Kernel, process: Object) -> Iterator[Object]:
    """Those that it has open or mapped, which need not have a name."""
    if table := process["descriptors"]:
        files = (table["files"][number] for number in range(int(table["count"])))
        yield from (file["inode"].pointee() for file in files if file)
    for region in kernel.regions(process["space"]) if process["space"] else []:
        if region["backing"]:
            yield kernel.container(region["backing"], "inode", "backing")


def _uses_by_files(kernel: Kernel, inodes: list[Object]) -> Uses:
    done = set()
    for inode in inodes:  # the list grows by what each directory holds
        if inode.address in done:
            continue
        done.add(inode.address)
        inodes += (entry["inode"].pointee()
                   for entry in kernel.members_of_tree(inode["names"], "entry", "by_name"))
        for frame in inode["pipe"]["frames"].elements() if inode["pipe"] else []:
            yield from [(int(frame), Use(KERNEL, Fact(Purpose.PIPES)))] if frame else []
        if inode["pages"]["root"]:
            path = path_of_inode(inode)
            name = (Fact(Purpose.FILE, path=path) if path
                    else Fact(Purpose.NAMELESS_FILE, number=int(inode["number"])))
            for page in kernel.members_of_tree(inode["pages"], "file_page", "node"):
                yield int(page["frame"]), Use(Fact(User.FILES), name,
                                              Fact(Part.FILE_PAGE, index=int(page["index"])))


def _all_uses(kernel: Kernel) -> Uses:
    stacks: dict[int, Fact] = {}
    spaces = set()  # a child of vfork has its parent's
    root = kernel.variable("root_directory")
    inodes = [root.pointee()] if root else []
    for process in _processes(kernel):
        user = Fact(User.PROCESS, pid=int(process["pid"]), name=process["name"].string())
        for thread in _members(kernel, process["threads"], "thread", "sibling"):
            stack = range(int(thread["kernel_stack"]), int(thread["frame"]), PAGE_SIZE)
            stacks.update(dict.fromkeys(stack, user))
        if process["space"] and int(process["space"]) not in spaces:
            spaces.add(int(process["space"]))
            yield from _uses_by_space(kernel, process["space"], user)
        inodes += _inodes_of(kernel, process)
    yield from _uses_by_kernel(kernel, stacks)
    yield from _uses_by_files(kernel, inodes)


def _other_purpose(kernel: Kernel, frame: int) -> Fact:
    """Nothing lists the slabs. Only the checking kernel remembers who allocated a frame."""
    with suppress(Unknown):
        if kernel.kernel and (records := kernel.variable("allocations")):
            record = records[frame // PAGE_SIZE]
            if record["is_for_kmalloc"]:
                return Fact(Purpose.SLABS)
            line = kernel.kernel.line_at(int(record["callers"][0]) - 1)
            return (Fact(Purpose.ALLOCATED_AT, file=line.file.name, line=line.number) if line
                    else Fact(Purpose.REST))
    return Fact(Purpose.SLABS_AND_REST)


def physical_frames(kernel: Kernel) -> list[PhysicalFrame]:
    """Empty until the frame allocator has started."""
    count, table = int(kernel.variable("frame_table_length")), kernel.variable("frame_table")
    if not count:
        return []
    uses = defaultdict(list)
    for frame, use in _all_uses(kernel):
        uses[frame].append(use)
    record = table.at(0, table.type.bare.target)
    states = {number: name.removeprefix("FRAME_").lower().replace("_", " ")
              for number, name in record["state"].type.bare.enumerators.items()}
    words = memoryview(kernel.read(int(table), count * record.size)).cast("I")
    state_at, users_at = ((record[name].address or 0) // WORD for name in ("state", "users"))
    frames = []
    for index in range(count):
        address, first = index * PAGE_SIZE, index * record.size // WORD
        state = states.get(words[first + state_at], "damaged")
        is_used = state == "in use"
        known = uses.get(address) or ([Use(KERNEL, _other_purpose(kernel, address))] if is_used
                                      else [])
        frames.append(PhysicalFrame(address, state, words[first + users_at] if is_used else 0,
                                    known))
    return frames
