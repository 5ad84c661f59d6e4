"""Reads a kernel that has panicked, through QEMU's stub. This runs inside GDB."""

import pickle
from pathlib import Path

import gdb

from ..debugger import kernel
from ..model.data import KERNEL_BASE, Call
from ..model.kernel_structures import kernel_symbol
from ..model.snapshot import Snapshot
from ..model.traps import FIRST_IRQ, trap_frame
from .backtrace import Backtracer, fold
from .crash import Examination, KernelExamination, Request, Site
from .examine import MOST_VALUES, read_source
from .line_values import LineReader

MOST_FRAMES = 3000  # only inlined calls can make more in a kernel stack
MOST_PROGRAM_FRAMES = 12
# A bug is seldom in these, and usually in the code that has called them.
HELPERS = ("lib/", "kernel/check/", "mm/frame.c", "mm/kmalloc.c", "mm/kheap.c")


def main(question: str, answer: str) -> None:
    request: Request = pickle.loads(Path(question).read_bytes())
    kernel.prepare()
    snapshot = Snapshot(search_depth=MOST_PROGRAM_FRAMES, search_seconds=0)
    tracer = Backtracer(snapshot, request.typed_names)
    context = kernel_symbol("panic_context").value().string("utf-8", "replace")
    if blamed := kernel_symbol("blamed_allocation").value():
        seen = KernelExamination(_allocation(blamed, tracer), context, is_of_allocation=True)
    else:
        calls = _kernel_calls(snapshot)
        seen = KernelExamination(_kernel_place(snapshot, tracer, calls), context)
        if _is_from_program(snapshot, calls[-1]):
            seen.program = _program_sites(snapshot, tracer, len(calls))
    Path(answer).write_bytes(pickle.dumps(seen))


def _kernel_calls(snapshot: Snapshot) -> list[Call]:
    calls: list[Call] = []
    while (len(calls) < MOST_FRAMES and snapshot.has_frame(len(calls))
           and not (calls and _is_from_program(snapshot, calls[-1]))):
        calls.append(snapshot.call(len(calls)))
    return calls


def _is_from_program(snapshot: Snapshot, call: Call) -> bool:
    return call.kind == "trap" and bool(trap_frame(snapshot.gdb_frame(call.level))["cs"] & 3)


def _is_kernel_exception(snapshot: Snapshot, call: Call) -> bool:
    return (call.kind == "trap" and not _is_from_program(snapshot, call)
            and trap_frame(snapshot.gdb_frame(call.level))["vector"] < FIRST_IRQ)


def _index_of_place(sites: list[Site]) -> int:
    """Says which site is to be shown with its line."""
    with_source = [index for index, site in enumerate(sites) if site.file]
    outside = [index for index in with_source if not str(sites[index].file).startswith(HELPERS)]
    return (outside or with_source or [0])[0]


def _kernel_place(snapshot: Snapshot, tracer: Backtracer, calls: list[Call]) -> Examination:
    """Leaves out the frames that only report the mistake."""
    seen = Examination([], is_complete=len(calls) < MOST_FRAMES)
    reporting = [call for call in calls if _is_kernel_exception(snapshot, call)][-1:] or [
        call for call in calls if call.function == "panic"]
    calls = [call for call in calls[reporting[-1].level + 1 if reporting else 0:]
             if call.kind != "trap" and call.pc >= KERNEL_BASE]
    sites = list(map(tracer.site_of, calls))
    if sites:
        index = _index_of_place(sites)
        call = calls[index]
        read_source(seen, call.path, call.line)
        line = LineReader(snapshot, call.level, seen.source_line or "")
        seen.values = line.values()[:MOST_VALUES]
        seen.sites, seen.callee = fold(sites[index:]), sites[index - 1].function if index else None
    return seen


def _allocation(record: gdb.Value, tracer: Backtracer) -> Examination:
    """RECORD is a struct allocation of kernel/check/leaks.c."""
    first, last = record["callers"].type.range()
    returns = [int(record["callers"][index]) for index in range(first, last + 1)]
    sites = [tracer.site_at(address - 1) for address in returns if address >= KERNEL_BASE]
    sites = [site for site in sites if site.function]
    seen = Examination(sites[_index_of_place(sites):], is_complete=True)
    if sites:
        position = gdb.find_pc_line(seen.sites[0].pc)
        read_source(seen, position.symtab.fullname(), position.line)
    return seen


def _program_sites(snapshot: Snapshot, tracer: Backtracer, level: int) -> list[Site]:
    """The calls in the user's own source that were in progress, from frame LEVEL outward."""
    calls = snapshot.calls(level + MOST_PROGRAM_FRAMES)[level:]
    return fold([tracer.site_of(call) for call in calls if call.own_code and call.file])
