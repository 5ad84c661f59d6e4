"""Runs one stage on a new machine, and finds out how it went."""

import os
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from cutaway.base.errors import CutawayError
from cutaway.grading.marks import Verdict
from cutaway.machine.counted_session import CountedSession, Limits
from cutaway.machine.link import Message
from cutaway.machine.streams import Streams
from cutaway.model.binary import lines
from cutaway.running.reporter import Reporter
from cutaway.toolchain.program import Program
from cutaway.views.outcome import Outcome, outcome_json
from .building import CHECKING_KERNEL
from .catalog import Stage

# The kernel counts instructions, so this limit is the same on every host. A kernel that loops with
# interrupts off counts nothing, and so QEMU's time on the CPU and on the wall are limited too.
MOST_COUNTED_SECONDS = 0.5
MOST_CPU_SECONDS, MOST_SECONDS = 5, 15
OUTPUT_KEPT = 64 * 1024


@dataclass
class Mark:
    """The result of one stage."""

    stage: Stage
    verdict: Verdict
    report: dict[str, Any] = field(default_factory=dict)  # as `cutaway run --json` writes it
    step: str | None = None  # the last that the program began
    complaint: str | None = None  # of the first check that failed
    was_finished: bool = False  # all of the program's own checks held
    kernel_report: str = ""
    was_stopped: bool = False  # by the host, since the machine took too long


def without_run(stage: Stage, verdict: Verdict, message: str) -> Mark:
    outcome = Outcome.failure("compile-error" if verdict == "compile-error" else "error", message)
    return Mark(stage, verdict, outcome_json(outcome))


class _StageSession(CountedSession):
    def __init__(self, program: Program, stage: Stage, password: str, tree: Path,
                 streams: Streams) -> None:
        super().__init__(program, [stage.name, password],
                         replace(stage.options, timeout=MOST_SECONDS), tree,
                         limits=Limits(MOST_COUNTED_SECONDS, MOST_CPU_SECONDS), streams=streams,
                         kernel=tree / "build" / f"{CHECKING_KERNEL}.elf")
        self.output = bytearray()
        self.on_message = self._keep_output

    def _keep_output(self, kind: Message, data: bytes) -> None:
        if kind == Message.STDOUT:
            self.output += data[:OUTPUT_KEPT - len(self.output)]


def run_stage(program: Program, stage: Stage, tree: Path) -> Mark:
    """TREE has the kernel. The program says a new password when all its checks have held, so that
    neither an early exit nor fixed text can pass for that."""
    password = os.urandom(8).hex()
    said: list[str] = []
    lines.source_root = tree
    try:
        with open(os.devnull, "r+b") as nothing:
            streams = Streams(*[nothing.fileno()] * 3)
            session = _StageSession(program, stage, password, tree, streams)
            with session:
                reporter = Reporter(session, said.append)
                for facts in session.endings():
                    reporter.take(facts)
                said.clear()  # a crash report takes the kernel to be right, and blames the program
                outcome = reporter.conclude()
    except CutawayError as error:
        return without_run(stage, "error", str(error))

    output = session.output.decode(errors="replace").splitlines()
    steps, complaints = ([line.removeprefix(word) for line in output if line.startswith(word)]
                         for word in ("step: ", "failed: "))
    mark = Mark(stage, "error", outcome_json(outcome), steps[-1] if steps else None,
                complaints[0] if complaints else None, f"passed {password}" in output,
                "\n".join(said) if "kernel_fault" in outcome.extra else "", session.has_timed_out)
    mark.verdict = _verdict(mark, outcome)
    return mark


def _verdict(mark: Mark, outcome: Outcome) -> Verdict:
    if mark.complaint:
        return "wrong-output"
    if outcome.kind == "timeout":
        return "timeout"
    if outcome.kind != "exit":
        return "crash"
    return "pass" if mark.was_finished and outcome.exit_code == 0 else "wrong-status"
