"""Points the model at a stopped process, or at a kernel that has panicked. Whatever goes wrong in
looking, the verdict on the program still comes, and soon."""

import shlex
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from cutaway.base.errors import CutawayError
from cutaway.base.outputs import write_executable, writing
from cutaway.machine.conversation import MOST_WAITING, Conversation, Facts
from cutaway.machine.session import Session
from cutaway.machine.stubs import StubTarget
from cutaway.model.crash.data import (Circumstances, Crash, Examination, KernelExamination, Note,
                                      Site)
from cutaway.model.crash.examine import examine
from cutaway.model.crash.refine import explain
from cutaway.model.facts import Fact
from cutaway.model.snapshot import Snapshot
from cutaway.model.target import Target
from cutaway.views.wording import say

# Of CPU time, on a usual PC.
MOST_SECONDS = 5.0  # a report usually needs a tenth of one
MOST_SECONDS_FOR_LEAKS = 15.0  # the most blocks that can be guarded take about two
MOST_SECONDS_FOR_KERNEL = 20.0  # a full kernel stack has a thousand frames

Answer = TypeVar("Answer")


class NoAnswer(BaseException):
    """Not an Exception, so that no library takes the end of the time for an error of its own."""

    def __init__(self, problem: Fact) -> None:
        self.problem = problem


@contextmanager
def _looking(session: Conversation, seconds: float) -> Iterator[None]:
    """Raises NoAnswer after SECONDS of work."""
    def give_up() -> None:
        session.examining_was_too_slow = True
        raise NoAnswer(Fact(Note.TOO_SLOW))

    try:
        with session.limiting_work(seconds, give_up):
            yield
    except Exception as error:  # a prebuilt program's debug information may hold anything
        raise NoAnswer(Fact(Note.NOT_READ, reason=f"{type(error).__name__}: {error}")) from error


@contextmanager
def _process(session: Conversation, facts: Facts) -> Iterator[Target]:
    if facts["executable"] not in session.program.files:
        raise NoAnswer(Fact(Note.MADE_IN_MACHINE))
    with session.talking_to_stub() as (send, receive):
        yield StubTarget(send, receive, session.program.files)


def ask(session: Conversation, facts: Facts, question: Callable[[Snapshot], Answer],
        seconds: float = MOST_SECONDS) -> Answer:
    """About the process that the kernel is keeping."""
    with _process(session, facts) as target, _looking(session, seconds):
        return question(Snapshot(target))


def explain_crash(session: Conversation, facts: Facts, in_detail: bool) -> Crash:
    """Without detail, there is only what the kernel knows."""
    program = session.program
    sites = [Site(each["function"], repeats=each["count"], frame_size=each["frame_size"],
                  pc=each["pc"]) for each in facts["backtrace"]["sites"]]
    seen = Examination(sites, facts["backtrace"]["complete"])
    core = session.options.core if in_detail and facts["is_first"] else None
    notes = [_keep_core(session, facts, core)] if core else []
    try:
        if in_detail:
            with _process(session, facts) as target, _looking(session, MOST_SECONDS):
                examine(target, facts, program.sources, seen)
    except NoAnswer as failure:
        seen.problem = failure.problem
    crash = explain(facts, seen, Circumstances(program.sources, program.warnings, program.heap))
    crash.notes += notes
    return crash


def _keep_core(session: Conversation, facts: Facts, core: Path) -> Fact:
    """It takes as long as it must, since the user has asked for it."""
    from .core import write_core
    from .gdb_launch import gdb_name
    program = session.program
    try:
        with _process(session, facts) as target, writing(core) as file:
            write_core(Snapshot(target), facts, program.files, file)
        if program.sources:
            write_executable(program.kept_beside(core), program.files[facts["executable"]])
    except (NoAnswer, CutawayError) as failure:
        if core.is_file() and not core.is_symlink():
            with suppress(OSError):  # part of a core would mislead
                core.unlink()
        reason = say(failure.problem) if isinstance(failure, NoAnswer) else str(failure)
        return Fact(Note.NO_CORE, reason=reason)
    return Fact(Note.CORE, gdb=gdb_name(), program=shlex.quote(str(program.kept_beside(core))),
                core=shlex.quote(str(core)))


def examine_kernel(session: Conversation) -> KernelExamination:
    """A kernel that has panicked waits for this, if it had opened the link by then."""
    from cutaway.model.binary.image import image_of
    from cutaway.model.kernel.panic import examine_panic
    from cutaway.model.kernel.structures import Kernel
    if not isinstance(session, Session):
        problem = Fact(Note.NOT_READ, reason="only QEMU can show a kernel that has stopped")
        return KernelExamination(Examination([], problem=problem))
    if not session.link.has_spoken:
        return KernelExamination(Examination([], problem=Fact(Note.TOO_EARLY)))
    session.release_machine_stub()
    try:
        with _looking(session, MOST_SECONDS_FOR_KERNEL), socket.socket(socket.AF_UNIX) as stub:
            def receive() -> bytes:
                if not (data := stub.recv(1 << 16)):
                    raise ConnectionError("QEMU has stopped")
                return data

            stub.settimeout(MOST_WAITING)
            stub.connect(str(session.machine.stub))
            machine = StubTarget(stub.sendall, receive, session.program.files, is_qemu=True)
            image = image_of((session.directory / "kernel").read_bytes(), "kernel", 0)
            return examine_panic(Kernel(machine, image), session.program.sources)
    except NoAnswer as failure:
        return KernelExamination(Examination([], problem=failure.problem))
