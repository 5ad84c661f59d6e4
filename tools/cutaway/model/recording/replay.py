"""Turns what the kernel's recorder sends into steps."""

import functools
import json
import os
from collections.abc import Callable
from dataclasses import replace

from ..data import WORD
from ..state import State
from .data import Request, Step
from .machine import RecordedMachine, RecordKind, records_in
from .points import Plan
from .process import Points, Process, Run
from .ranges import Ranges
from .shapes import Shapes
from .sharing import sharing_of
from .stack import Calls


class NoSuchStart(Exception):
    """NAMES are those of the functions that could have been asked for."""

    def __init__(self, names: list[str]) -> None:
        self.names = names


class Replay:
    """There is a method for each of the recorder's messages."""

    def __init__(self, contents_of: Callable[[str], bytes | None], request: Request,
                 answer: Callable[[Points], None]) -> None:
        """CONTENTS_OF gives the files that the machine booted with. ANSWER sends more points to
        the kernel, which is waiting for them."""
        self.calls = Calls()
        self.has_execed = False
        self.unrecorded_children = 0
        self._request, self._answer = request, answer
        self._first = self._machine = RecordedMachine(functools.cache(contents_of))
        self._processes: dict[int, Process] = {}  # by pid
        self._map_so_far = b""

    def take_map(self, piece: bytes) -> None:
        self._map_so_far += piece
        if piece.endswith(b"\n"):
            map, self._map_so_far = json.loads(os.fsdecode(self._map_so_far)), b""
            self._machine = self._machine_of(map["pid"])
            self._machine.take_map(map)

    def take_table(self, message: bytes) -> None:
        self._machine_of(int.from_bytes(message[:WORD], "little")).take_table(message[WORD:])

    def take_page(self, message: bytes) -> None:
        self._machine.take_page(message)

    def take_registers(self, message: bytes) -> None:
        for record in records_in(message):
            if not (process := self._processes.get(record.pid)):
                continue
            if record.kind in (RecordKind.END, RecordKind.EXEC) and process.child:
                self._processes.pop(record.pid).end()
            elif record.kind == RecordKind.EXEC:
                self.has_execed = True
            elif record.kind == RecordKind.THREAD_END:
                process.end(record.thread)
            elif record.kind == RecordKind.FORK and record.detail:
                self._processes[record.detail] = process.forked(record)
            elif record.kind == RecordKind.FORK:
                self.unrecorded_children += 1
            else:
                process.pass_by(record)

    def take_stop(self, message: bytes) -> Step | None:
        if not self._processes:
            self._start(message)
            return None
        process = self._processes[self._machine.ask("memory")["pid"]]
        step = process.take_stop(message)
        return self._with_family(step, process) if step and len(self._processes) > 1 else step

    def _machine_of(self, pid: int) -> RecordedMachine:
        return self._processes[pid].machine if self._processes else self._first

    def _start(self, message: bytes) -> None:
        """The program has been loaded, and has not run yet."""
        self._first.take_stop(message)
        state = State(self._first)
        program = state.files.executable
        assert program
        plan = Plan(program, self._request.by)
        if not (starts := plan.starts_named(self._request.start)):
            raise NoSuchStart(sorted({program.function_name(at) or "?" for at in plan.functions}))
        run = Run(program, plan, Shapes(), self.calls, self._answer)
        self._processes[state.map.pid] = Process(run, self._first, 0, 0)
        self._answer(dict.fromkeys(starts, RecordKind.QUESTION))

    def _with_family(self, step: Step, process: Process) -> Step:
        """It is compared with its parent, or else with the child that ran last."""
        pid, family = step.map.pid, self._processes
        others = [replace(each.latest, written=Ranges(), changed_blocks=set())
                  for each in family.values() if each is not process and each.latest]
        children = sorted((each.latest.number if each.latest else 0, other)
                          for other, each in family.items() if each.parent == pid)
        if process.parent not in family and not children:
            return replace(step, others=others)
        child = pid if process.parent in family else children[-1][1]
        pids = family[child].parent, child
        return replace(step, others=others, sharing=sharing_of(
            pids, family[pids[0]].machine.tables, family[child].machine.tables, step.map))
