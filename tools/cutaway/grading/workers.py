"""Does each job in a process of its own, so that nothing which a submission causes can reach the
batch or the next job, and all memory is returned."""

import ctypes
import multiprocessing
import os
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any

from cutaway.base.workspace import PR_SET_PDEATHSIG

ENDING_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


@dataclass
class Failure:
    """Stands for the answer of a job that gave none."""

    reason: str


@dataclass
class Job:
    work: Callable[[], Any]
    on_answer: Callable[[Any], None]  # called in our own process


@contextmanager
def without_interruption() -> Iterator[None]:
    """Ctrl-C takes effect at the end of the block."""
    before = signal.pthread_sigmask(signal.SIG_BLOCK, ENDING_SIGNALS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def run_jobs(next_job: Callable[[], Job | None], most_at_once: int) -> None:
    """An answer may lead to more jobs, so NEXT_JOB is asked again after each."""
    context = multiprocessing.get_context("fork")
    running: dict[Any, tuple[BaseProcess, Job]] = {}
    try:
        while True:
            while len(running) < most_at_once and (job := next_job()):
                with without_interruption():
                    reader, writer = context.Pipe(duplex=False)
                    started = context.Process(target=_work, args=(job, writer, os.getpid()))
                    started.start()
                    running[reader] = started, job
                    writer.close()
            if not running:
                return
            for ready in wait(list(running)):
                answer = _answer(ready, running[ready][0])
                with without_interruption():
                    running.pop(ready)[1].on_answer(answer)
    finally:
        with without_interruption():
            for process, _ in running.values():
                process.kill()
                process.join()


def _answer(reader: Any, process: BaseProcess) -> Any:
    try:
        with reader:
            return reader.recv()
    except (EOFError, OSError):
        process.join()
        return Failure("it took too long" if process.exitcode == -signal.SIGPROF
                       else f"its process ended with status {process.exitcode}")
    finally:
        process.join()


def _work(job: Job, writer: Connection, parent: int) -> None:
    os.setsid()  # Ctrl-C is for the batch, which then ends its workers
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
    if os.getppid() != parent:
        return
    for number in ENDING_SIGNALS:
        signal.signal(number, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, ENDING_SIGNALS)
    with open(os.devnull, "r+b") as nothing:
        for stream in range(3):
            os.dup2(nothing.fileno(), stream)
    try:
        answer = job.work()
    except Exception as error:
        answer = Failure(f"{type(error).__name__}: {error}")
    writer.send(answer)
