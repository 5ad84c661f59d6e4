"""Runs one test on a new machine, and gives the verdict."""

import io
import os
import signal
from contextlib import redirect_stderr
from dataclasses import dataclass, replace
from pathlib import Path

from cutaway.base import terminal
from cutaway.base.errors import CutawayError, describe
from cutaway.base.options import Options, Wanted
from cutaway.machine.counted_session import CountedSession, Limits
from cutaway.machine.link import Message, Wish
from cutaway.machine.streams import Streams
from cutaway.running.runner import outcome_of
from cutaway.toolchain import shell
from cutaway.toolchain.program import HOME, Program
from cutaway.views.outcome import Outcome, outcome_json
from .marks import Mark, Verdict
from .suite import Test
from .texts import first_difference

DEFAULT_SECONDS, CHECKED_SECONDS = 3.0, 10.0
LONGEST_SECONDS = 1e6
SPARE_OUTPUT = 1 << 20  # bytes beyond those that the test expects
ERRORS_KEPT = 2000  # bytes
# A few instructions, such as fsin, cost QEMU a hundred times as much as the others. So QEMU's own
# time on the CPU is limited too: to this many times the limit, and these seconds more.
CPU_FACTOR, CPU_SECONDS = 5, 10


@dataclass(frozen=True)
class Rules:
    options: Options
    arguments: list[str]  # before each test's own
    ignores_space: bool
    tests: Path  # their directory, which is never part of a submission

    @property
    def seconds(self) -> float:
        default = CHECKED_SECONDS if self.options.check else DEFAULT_SECONDS
        return min(self.options.timeout or default, LONGEST_SECONDS)


class _TestSession(CountedSession):
    def __init__(self, program: Program, test: Test, rules: Rules, folder: Path,
                 streams: Streams) -> None:
        wanted = [*(Wanted(guest, None) for guest in test.expected), *rules.options.collect]
        wishes = Wish.EXAMINE_CRASHES | Wish.MAP_AT_EXIT
        super().__init__(replace(program, files={**program.files, **test.files}),
                         [*rules.arguments, *test.arguments],
                         replace(rules.options, timeout=None, collect=wanted), folder,
                         limits=Limits(rules.seconds, CPU_FACTOR * rules.seconds + CPU_SECONDS),
                         wishes=wishes | Wish.EXAMINE_EXIT if program.lists_leaks else wishes,
                         streams=streams)
        if not rules.options.collect:
            self.collection.most_bytes = 2 * sum(map(len, test.expected.values())) + SPARE_OUTPUT
        self.output, self.errors = bytearray(), bytearray()
        self.wrote_too_much = False
        self.on_message = self._keep_output
        self._room = 2 * len(test.output or b"") + SPARE_OUTPUT

    def _keep_output(self, kind: Message, data: bytes) -> None:
        if kind in (Message.CALL_LINE, Message.FAULT_LINE, Message.EVICTION_LINE, Message.STDERR):
            self.errors += data[:ERRORS_KEPT + 1 - len(self.errors)]
        if kind not in (Message.STDOUT, Message.STDERR) or self.wrote_too_much:
            return
        self.output += data if kind == Message.STDOUT else b""
        self._room -= len(data)
        if self._room < 0:
            self.wrote_too_much = True
            self.link.send(Message.SIGNAL, bytes([signal.SIGKILL]))


def failed_mark(test: Test, outcome: Outcome) -> Mark:
    """For a test that could not be run."""
    return Mark(test.name, "compile-error" if outcome.kind == "compile-error" else "error",
                outcome_json(outcome))


def run_test(program: Program, test: Test, rules: Rules, folder: Path) -> Mark:
    """FOLDER is a new one for the machine's files."""
    said = io.StringIO()
    try:
        folder.mkdir()
        with redirect_stderr(said), test.input.open("rb") as stdin, open(os.devnull, "wb") as sink:
            streams = Streams(stdin.fileno(), sink.fileno(), sink.fileno())
            session = _TestSession(program, test, rules, folder, streams)
            with session:
                outcome = outcome_of(session, terminal.say)
    except (CutawayError, OSError) as error:
        return failed_mark(test, Outcome.failure("error", describe(error)))
    mark = Mark(test.name, "error", outcome_json(outcome), test.status,
                explanation=said.getvalue().strip("\n"),
                errors=session.errors[:ERRORS_KEPT].decode(errors="replace")
                + "..." * (len(session.errors) > ERRORS_KEPT))
    mark.verdict = (_how_it_ended(outcome, test, session)
                    or _compare(mark, test, session, rules.ignores_space))
    if program.shell_problem and mark.verdict != "pass":  # which may be no fault of the student's
        mark.verdict, mark.report["message"] = "error", shell.missing_text(program.shell_problem)
    return mark


def _how_it_ended(outcome: Outcome, test: Test, session: _TestSession) -> Verdict | None:
    if session.wrote_too_much:
        return "too-much-output"
    if outcome.kind == "timeout":
        return "timeout"
    # A test may expect a signal, as from an assert. But it never expects what --check has found.
    crashes = [each.crash for each in (outcome, *outcome.children) if each.crash]
    if session.options.check and any(each.cause not in ("abort", "killed") for each in crashes):
        return "crash"
    if outcome.kind == "signal":
        return None if outcome.exit_code == test.status else "crash"
    return None if outcome.kind == "exit" else "error"


def _compare(mark: Mark, test: Test, session: _TestSession, ignores_space: bool) -> Verdict:
    """Also notes the first difference in MARK."""
    if test.output is not None:
        mark.difference = first_difference(test.output, bytes(session.output), ignores_space)
        if mark.difference:
            return "wrong-output"
    for guest, expected in test.expected.items():
        item = session.collection.found_for(Wanted(guest, None))
        if item and item.kind == "F":
            mark.difference = first_difference(expected, session.collection.contents(item),
                                               ignores_space)
        else:
            mark.file_problem = "too-large" if item and item.kind == "L" else "missing"
        if mark.difference or mark.file_problem:
            mark.file = guest.removeprefix(f"{HOME}/")
            return "wrong-file"
    if mark.report["exit_code"] != test.status:
        return "wrong-status"
    is_lost = (leak.get("state") != "reachable" for leak in mark.report.get("leaks") or [])
    return "leak" if any(is_lost) else "pass"
