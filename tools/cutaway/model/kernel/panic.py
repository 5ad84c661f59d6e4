"""Reads a kernel that has panicked."""

from ..crash.backtrace import Backtracer, fold
from ..crash.data import Examination, KernelExamination, Site
from ..crash.line_values import LineReader, read_source
from ..data import KERNEL_BASE, Call
from ..objects import Object
from ..snapshot import Snapshot
from ..stack.traps import FIRST_IRQ, trap_frame
from .structures import Kernel

MOST_FRAMES = 3000  # only inlined calls can make more in a kernel stack
MOST_PROGRAM_FRAMES = 12
# A bug is seldom in these, and usually in the code that has called them.
HELPERS = ("lib/", "kernel/check/", "mm/frame.c", "mm/kmalloc.c", "mm/kheap.c")


def examine_panic(kernel: Kernel, sources: list[str]) -> KernelExamination:
    snapshot = Snapshot(kernel, search_depth=MOST_PROGRAM_FRAMES, search_steps=0)
    tracer = Backtracer(snapshot, sources)
    context = kernel.variable("panic_context").string()
    if blamed := kernel.variable("blamed_allocation"):
        return KernelExamination(_allocation(snapshot, tracer, blamed), context,
                                 is_of_allocation=True)
    calls = _kernel_calls(snapshot)
    seen = KernelExamination(_kernel_place(snapshot, tracer, calls), context)
    if _is_from_program(snapshot, calls[-1]):
        beyond = snapshot.stack.calls(len(calls) + MOST_PROGRAM_FRAMES)[len(calls):]
        seen.program = fold([tracer.site_of(call) for call in beyond if call.own_code])
    return seen


def _kernel_calls(snapshot: Snapshot) -> list[Call]:
    calls: list[Call] = []
    while (len(calls) < MOST_FRAMES and snapshot.stack.has_frame(len(calls))
           and not (calls and _is_from_program(snapshot, calls[-1]))):
        calls.append(snapshot.stack[len(calls)].call)
    return calls


def _code_segment(snapshot: Snapshot, call: Call) -> int:
    """That of the code which a trap has stopped. It is 0 while the first program is being loaded,
    since nothing has filled in its trap frame yet."""
    return int(trap_frame(snapshot.stack[call.level].frame)["cs"]) if call.kind == "trap" else 0


def _is_from_program(snapshot: Snapshot, call: Call) -> bool:
    return bool(_code_segment(snapshot, call) & 3)


def _is_kernel_exception(snapshot: Snapshot, call: Call) -> bool:
    return (_code_segment(snapshot, call) != 0 and not _is_from_program(snapshot, call)
            and call.vector < FIRST_IRQ)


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
        seen.values = LineReader(snapshot, call.level, seen.source_line or "").values()
        seen.sites, seen.callee = fold(sites[index:]), sites[index - 1].function if index else None
    return seen


def _allocation(snapshot: Snapshot, tracer: Backtracer, record: Object) -> Examination:
    """RECORD points at a struct allocation of kernel/check/leaks.c."""
    returns = map(int, record["callers"].elements())
    sites = [tracer.site_at(address - 1) for address in returns if address >= KERNEL_BASE]
    sites = [site for site in sites if site.function]
    seen = Examination(sites[_index_of_place(sites):], is_complete=True)
    if sites and (line := snapshot.files.line_at(seen.sites[0].pc)):
        read_source(seen, line.file.path, line.number)
    return seen
