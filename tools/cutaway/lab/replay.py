"""Replays one trace against one allocator, on a machine of its own that counts instructions."""

import os
import re
from dataclasses import dataclass, replace
from pathlib import Path

from .. import machine, terminal
from ..errors import CutawayError
from ..link import Message, Wish
from ..options import Options
from ..program import HOME
from ..report.crash import Crash
from ..report.inquiry import NoAnswer, ask_gdb, examine
from ..report.refine import explain
from ..report.text import report_lines
from ..session import Facts, Session
from ..streams import Streams
from .allocators import Allocator
from .results import Failure, Result
from .trace_file import Trace

VALID = re.compile(r"valid (\d+) (\d+) (\d+)")
INVALID = re.compile(r"invalid (\d+) (.*)")
LOOPING = "looping"

ADVICE = {
    "timeout": "Look for a list that has become a circle, a block whose size is 0, or a call that "
               "waits, such as sleep or a lock that is taken twice.",
    "out-of-memory": "Use freed blocks again, or raise --mem.",
}
USUAL_ADVICE = ("Check the heap's lists and headers after every operation, with assert: the "
                "mistake was often made earlier. --cflags -O0 keeps every variable in view.")


@dataclass
class Bench:
    options: Options
    workspace: Path

    def replay(self, allocator: Allocator, trace: Trace) -> Result:
        packed = self.workspace / "trace"
        packed.write_bytes(trace.packed)
        program = replace(allocator.program,
                          files={**allocator.program.files, f"{HOME}/trace": packed})
        with open(os.devnull, "r+b") as nothing, Session(
                program, ["trace"], self.options, self.workspace,
                wishes=Wish.EXAMINE_CRASHES | Wish.EXAMINE_EXIT,
                streams=Streams(nothing.fileno(), nothing.fileno()),
                qemu_options=machine.COUNT_INSTRUCTIONS, signals=()) as session:
            return _Replay(session, allocator, trace).result()


class _Replay:
    def __init__(self, session: Session, allocator: Allocator, trace: Trace) -> None:
        self._session, self._allocator, self._trace = session, allocator, trace
        self._said = ""  # by the replayer; see replayer/replay.c
        session.on_output = self._hear

    def result(self) -> Result:
        result = None
        for facts in self._session.endings():
            if facts["is_first"]:
                result = self._judge(facts)
        if result is None:
            verdict = self._session.verdict
            raise CutawayError(f"the machine stopped: {verdict.detail if verdict else '?'}")
        if self._session.left_line_open:
            terminal.say()
        return result

    def _hear(self, kind: Message, data: bytes) -> None:
        if kind == Message.STDOUT:
            self._said += data.decode(errors="replace")
            if self._said == LOOPING:
                self._session.link.send(Message.TIMEOUT)

    def _judge(self, facts: Facts) -> Result:
        result = Result(self._allocator.name, self._trace.name)
        if valid := VALID.fullmatch(self._said):
            live, held, instructions = map(int, valid.groups())
            held += self._allocator.static_bytes
            result.utilisation = live / held if held else 0.0
            result.instructions_per_op = instructions / len(self._trace.operations)
        elif invalid := INVALID.fullmatch(self._said):
            result.failure = self._failure(invalid[2], int(invalid[1]))
        elif "cause" in facts:
            crash = self._explain(facts)
            result.failure = self._failure(crash.sentence.rstrip("."), self._progress(facts))
            result.failure.crash = crash
            result.failure.report = report_lines(crash, None, True, terminal.wants_colour(2))
        else:
            result.failure = self._failure("the allocator ended the program", self._progress(facts))
        return result

    def _explain(self, facts: Facts) -> Crash:
        crash = explain(facts, examine(self._session, facts, with_gdb=True), self._session)
        crash.advice = ADVICE.get(crash.cause, USUAL_ADVICE)
        if self._said.startswith(LOOPING):
            crash.deed = ("had not finished one operation after 0.2 seconds on the machine's "
                          "clock, which is 200 million instructions")
        elif crash.cause == "timeout":
            crash.advice += " If it is only slow, raise --timeout."
        return crash

    def _progress(self, facts: Facts) -> int:
        try:
            return int(ask_gdb(self._session, facts, "cutaway.lab.progress"))
        except NoAnswer:
            return 0

    def _failure(self, message: str, begun: int) -> Failure:
        operations = self._trace.operations
        if begun == len(operations) + 1:
            message = f"at the end of the trace, {message}"
        if not 1 <= begun <= len(operations):
            return Failure(message)
        return Failure(message, begun, operations[begun - 1])
