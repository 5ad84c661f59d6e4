"""Replays one trace against one allocator, on a machine of its own that counts instructions."""

import os
import re
from dataclasses import dataclass, replace
from pathlib import Path

from cutaway.base import terminal
from cutaway.base.errors import CutawayError
from cutaway.base.options import Options
from cutaway.machine import qemu
from cutaway.machine.link import Message, Wish
from cutaway.machine.session import Facts, Session
from cutaway.machine.streams import Streams
from cutaway.model.crash.data import Advice, Crash, Deed
from cutaway.model.facts import Fact
from cutaway.model.snapshot import Snapshot
from cutaway.running.inquiry import NoAnswer, ask, explain_crash
from cutaway.toolchain.program import HOME
from cutaway.views.report import report_lines, sentence
from .allocators import Allocator
from .results import Failure, Result
from .trace_file import Trace

VALID = re.compile(r"valid (\d+) (\d+) (\d+)")
INVALID = re.compile(r"invalid (\d+) (.*)")
LOOPING = "looping"
ADVICE = {"timeout": Advice.ALLOCATOR_LOOP, "out-of-memory": Advice.ALLOCATOR_MEMORY}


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
                qemu_options=qemu.COUNT_INSTRUCTIONS, signals=()) as session:
            return _Replay(session, allocator, trace).result()


class _Replay:
    def __init__(self, session: Session, allocator: Allocator, trace: Trace) -> None:
        self._session, self._allocator, self._trace = session, allocator, trace
        self._said = ""  # by the replayer; see replayer/replay.c
        session.on_message = self._hear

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
            result.failure = self._failure(sentence(crash).rstrip("."), self._progress(facts))
            result.failure.crash = crash
            result.failure.report = report_lines(crash, None, True, terminal.wants_colour(2))
        else:
            result.failure = self._failure("the allocator ended the program", self._progress(facts))
        return result

    def _explain(self, facts: Facts) -> Crash:
        crash = explain_crash(self._session, facts, in_detail=True)
        crash.advice = [Fact(ADVICE.get(crash.cause, Advice.ALLOCATOR))]
        if self._said.startswith(LOOPING):
            crash.deed = Fact(Deed.OPERATION_TOO_LONG)
        elif crash.cause == "timeout":
            crash.advice.append(Fact(Advice.RAISE_TIMEOUT))
        return crash

    def _progress(self, facts: Facts) -> int:
        """How many operations the replayer has begun."""
        def read(snapshot: Snapshot) -> int:
            pointer = snapshot.files.address_of("replay_progress") or 0
            return snapshot.memory.word(snapshot.memory.word(pointer))

        try:
            return ask(self._session, facts, read)
        except NoAnswer:
            return 0

    def _failure(self, message: str, begun: int) -> Failure:
        operations = self._trace.operations
        if begun == len(operations) + 1:
            message = f"at the end of the trace, {message}"
        if not 1 <= begun <= len(operations):
            return Failure(message)
        return Failure(message, begun, operations[begun - 1])
