"""Finds what each waiting thread waits for, and who holds that. The kernel knows only a futex's
address. The call that the thread is in says what kind of object has that word."""

import re

from ..data import Call, Thread, Value
from ..facts import Fact
from ..places import named
from ..snapshot import Snapshot
from .backtrace import ALWAYS_UNWOUND, Backtracer
from .data import Advice, Awaited, Deed, Evidence, Examination, Finding, Wait
from .line_values import read_source

MOST_EXAMINED = 100  # different waits
FUTEX_WAIT, FUTEX_COMMAND, TID_BITS = 0, 0x7F, 0x3FFFFFFF

# glibc's headers fix these sizes and offsets, since programs declare such objects themselves.
SIZES = {Awaited.MUTEX: 24, Awaited.RWLOCK: 32, Awaited.CONDITION: 48, Awaited.SEMAPHORE: 16,
         Awaited.BARRIER: 20}
OWNER_IN_MUTEX, KIND_IN_MUTEX, ROBUST, WRITER_IN_RWLOCK = 8, 12, 0x10, 28
CALLS = {Awaited.CONDITION: r"cond_wait|cnd_wait|condition_variable",
         Awaited.MUTEX: r"mutex_lock|mtx_lock", Awaited.RWLOCK: r"rwlock_(rd|wr)lock",
         Awaited.SEMAPHORE: r"sem_wait", Awaited.BARRIER: r"barrier_wait"}


def is_lock(value: Value) -> bool:
    return bool(re.fullmatch(r"pthread_\w+_t|sem_t|mtx_t|cnd_t|std::\w*mutex", value.type))


def find_waits(snapshot: Snapshot, threads: list[Thread], sources: list[str]) -> list[Wait]:
    alike: dict[tuple[int, ...], list[Thread]] = {}
    for thread in threads:
        if thread.futex:
            depth = thread.stack_end - thread.registers["esp"]
            alike.setdefault((thread.futex, depth, *_return_addresses(snapshot, thread)),
                             []).append(thread)
    return [_wait_of(snapshot.of_thread(group[0]) if snapshot.map.threads else snapshot, group,
                     threads, sources) for group in list(alike.values())[:MOST_EXAMINED]]


def _return_addresses(snapshot: Snapshot, thread: Thread) -> list[int]:
    """Tells lines apart. With very many threads, unwinding them all would take too long."""
    if not 0 < len(snapshot.map.threads) <= MOST_EXAMINED:
        return []
    return [call.pc for call in snapshot.of_thread(thread).stack.calls(ALWAYS_UNWOUND)]


def _wait_of(snapshot: Snapshot, group: list[Thread], threads: list[Thread],
             sources: list[str]) -> Wait:
    tracer, thread = Backtracer(snapshot, sources), group[0]
    calls = tracer.calls(ALWAYS_UNWOUND)
    own = next(filter(tracer.is_own, calls), None)
    line = Examination([])
    if own:
        read_source(line, own.path, own.line)
    wait = Wait(group, tracer.site_of(own) if own else None, line.source_line,
                Fact(Awaited.OTHER, what=snapshot.whereis(thread.futex).what))
    if joined := next((each for each in threads if each.tid_address == thread.futex), None):
        wait.what, wait.holder = Fact(Awaited.END, thread=named(joined)), joined
    elif found := _object(snapshot, tracer, calls[:calls.index(own) + 1] if own else calls, thread):
        _describe(wait, snapshot, *found, threads)
    return wait


def _object(snapshot: Snapshot, tracer: Backtracer, calls: list[Call],
            thread: Thread) -> tuple[Awaited, int] | None:
    """The kind and the address of what has the thread's futex."""
    named_calls = [(tracer.callee_of(call) or "", call) for call in calls]
    for kind, pattern in CALLS.items():
        callers = [call for callee, call in named_calls if re.search(pattern, callee)]
        if not callers:
            continue
        # A thread that has been signalled must lock its mutex again, by a plain FUTEX_WAIT.
        is_locking = thread.registers["ecx"] & FUTEX_COMMAND == FUTEX_WAIT
        if kind == Awaited.MUTEX or kind == Awaited.CONDITION and is_locking:
            return Awaited.MUTEX, thread.futex
        arguments = (snapshot.memory.word_or_zero(snapshot.register("esp", call.level))
                     for call in reversed(callers))
        return kind, next((each for each in arguments if 0 <= thread.futex - each < SIZES[kind]),
                          thread.futex)
    return None


def _describe(wait: Wait, snapshot: Snapshot, kind: Awaited, address: int,
              threads: list[Thread]) -> None:
    word, place = snapshot.memory.word_or_zero, snapshot.whereis(address, SIZES[kind])
    tid = 0
    if kind == Awaited.MUTEX:
        is_robust = word(address + KIND_IN_MUTEX) & ROBUST
        tid = word(address) & TID_BITS if is_robust else word(address + OWNER_IN_MUTEX)
    elif kind == Awaited.RWLOCK:
        tid = word(address + WRITER_IN_RWLOCK)
    wait.holder = next((each for each in threads if each.tid == tid), None)
    if kind == Awaited.MUTEX and wait.threads == [wait.holder]:
        kind = Awaited.OWN_MUTEX
    elif kind == Awaited.MUTEX and tid and not wait.holder:
        kind = Awaited.ABANDONED_MUTEX
    wait.what = Fact(kind, name=place.path, what=place.what, address=address,
                     holder=wait.holder and named(wait.holder))


def circle_among(waits: list[Wait]) -> list[Thread]:
    """Threads of which each waits for the next, and the last for the first; or none."""
    holders = {thread.tid: wait.holder for wait in waits for thread in wait.threads}
    for first in (thread for wait in waits for thread in wait.threads):
        chain = [first]
        while (holder := holders.get(chain[-1].tid)) and holder not in chain:
            chain.append(holder)
        if holder:
            return chain[chain.index(holder):]
    return []


def culprit(waits: list[Wait]) -> Wait:
    """The wait that says the most. That for a thread's end is only a result of the others."""
    circle = circle_among(waits)
    return min(waits, key=lambda wait: (not any(each in circle for each in wait.threads),
                                        wait.what.kind == Awaited.END, wait.holder is not None))


def deadlock(waits: list[Wait]) -> Finding:
    circle = circle_among(waits)
    kinds = {wait.what.kind for wait in waits if any(each in circle for each in wait.threads)}
    if len(circle) == 1 and Awaited.END not in kinds:
        advice = Advice.LOCK_ONCE
    elif circle and Awaited.END not in kinds:
        advice = Advice.LOCK_IN_ORDER
    elif any(wait.what.kind == Awaited.ABANDONED_MUTEX for wait in waits):
        advice = Advice.UNLOCK_BEFORE_END
    elif any(wait.holder and wait.what.kind != Awaited.END for wait in waits):
        advice = Advice.UNLOCK_BEFORE_WAIT
    else:
        advice = Advice.WAKE_IT
    evidence = (Fact(Evidence.CIRCLE, count=len(circle)) if len(circle) > 1
                else Fact(Evidence.ALL_WAIT))
    return Finding("deadlock", Fact(Deed.WAITS_FOR_EVER), [] if len(circle) == 1 else [evidence],
                   advice=[advice])
