"""The commands that GDB has while it debugs the kernel itself."""

import itertools
from collections import Counter
from collections.abc import Iterator

import gdb

from cutaway.model.data import KERNEL_BASE, PAGE_SIZE
from cutaway.model.kernel import census
from cutaway.model.kernel.census import PhysicalFrame
from cutaway.model.snapshot import Snapshot
from cutaway.views.wording import say
from cutaway.views.wording.notation import counted
from . import target
from .command import Command

MOST_USES = 20


class Processes(Command):
    """List the kernel's processes.
Usage: processes

A star marks the current one. Each line gives the state, the number of resident pages, the address
of the struct process, and the system call that the process is in."""

    name = "processes"

    def lines(self, snapshot: Snapshot, argument: str) -> Iterator[str]:
        if argument:
            raise gdb.GdbError("Usage: processes")
        found = list(census.processes(target.kernel()))
        yield ("   pid  parent  name             state     pages  struct process  system call"
               if found else "There is no process yet.")
        for each in found:
            yield (f"{'*' if each.is_current else ' '}{each.pid:5}  {each.parent or '-':>6}  "
                   f"{each.name:15}  {each.state:8} {each.resident_pages:6}  "
                   f"0x{each.address:08x}      {each.system_call or ''}").rstrip()


class Ram(Command):
    """Say who uses the frames of RAM.
Usage: ram [all | PHYSICAL-ADDRESS]

Without an argument, counts the frames of each user. `ram all` lists all of RAM in order.
With a physical address, such as `pagewalk` gives, lists every use of that one frame."""

    name = "ram"

    def lines(self, snapshot: Snapshot, argument: str) -> Iterator[str]:
        address = None if argument in ("", "all") else int(gdb.parse_and_eval(argument)) % 2**32
        frames = census.physical_frames(target.kernel())
        if not frames:
            raise gdb.GdbError("The frame allocator has not started yet.")
        if address is None:
            return _runs(frames) if argument else _totals(frames)
        if address // PAGE_SIZE >= len(frames):
            hint = " For a virtual address, use pagewalk first." * (address >= KERNEL_BASE // 2)
            raise gdb.GdbError(f"RAM ends at physical 0x{len(frames) * PAGE_SIZE:08x}.{hint}")
        return _one_frame(frames[address // PAGE_SIZE])


def _labels(frame: PhysicalFrame) -> list[tuple[str, str]]:
    return list(dict.fromkeys((say(use.user), say(use.purpose)) for use in frame.uses))


def _totals(frames: list[PhysicalFrame]) -> Iterator[str]:
    states = Counter(frame.state for frame in frames)
    yield f"{len(frames):,} frames: " + ", ".join(f"{n:,} {state}" for state, n in states.items())
    total = Counter(label for frame in frames for label in _labels(frame))
    shared = Counter(label for frame in frames if len(frame.uses) > 1 for label in _labels(frame))
    yield " frames  shared"
    for user, labels in itertools.groupby(sorted(total), lambda label: label[0]):
        yield " " * 17 + user
        yield from (f"{total[label]:7,} {shared[label] or '':7}    {label[1]}" for label in labels)


def _describe(frame: PhysicalFrame) -> str:
    uses = "; ".join(f"{user}: {purpose}" for user, purpose in _labels(frame))
    return f"free, but used by {uses}" if uses and frame.state == "free" else uses or frame.state


def _runs(frames: list[PhysicalFrame]) -> Iterator[str]:
    yield "physical     frames  used by"
    for text, group in itertools.groupby(frames, _describe):
        run = list(group)
        yield f"0x{run[0].address:08x} {len(run):8,}  {text}"


def _one_frame(frame: PhysicalFrame) -> Iterator[str]:
    count = f", and its record counts {counted(frame.users, 'user')}" if frame.users else ""
    yield f"The frame at physical 0x{frame.address:08x} is {frame.state}{count}."
    for use in frame.uses[:MOST_USES]:
        yield f"  {say(use.user)}: " + ", ".join(map(say, filter(None, [use.purpose, use.part])))
    if len(frame.uses) > MOST_USES:
        yield f"  ... and {len(frame.uses) - MOST_USES:,} more"


def register() -> None:
    Processes()
    Ram()
