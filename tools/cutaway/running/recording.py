"""The host's half of a recording: starts the recorder in GDB, and takes its steps."""

import os
import subprocess
from collections.abc import Callable
from multiprocessing import Pipe

from cutaway.base.errors import CutawayError
from cutaway.base.terminal import say
from cutaway.base.workspace import child_process
from cutaway.machine.link import Message, Wish
from cutaway.machine.session import Facts, Session
from cutaway.model.recording.data import End, Request, Step
from cutaway.views.outcome import Outcome, write_json
from cutaway.views.trace.story import Ending, Story, ending_of
from . import gdb_launch
from .progress import Progress
from .reporter import Reporter


class _CutShort(Exception):
    """The recording is over, though the program is not."""


class Recording:
    def __init__(self, session: Session, title: str, request: Request,
                 on_step: Callable[[Step, int], None]) -> None:
        """ON_STEP also gets the length of the output so far. That is exact, since the program
        cannot go on until the host has passed GDB's word to the machine."""
        self._session = session
        self._request = request
        self._on_step = on_step
        self._progress = Progress(session, request.most_steps)
        self._reporter = Reporter(session, self._say)
        self._log = session.directory / "recorder.log"
        self._story = Story(title)
        self._end: End | None = None
        session.on_output = self._take_output

    def run(self) -> Story:
        story = self._story
        try:
            outcome = self._record()
            story.ending = ending_of(outcome)
            if self._end == End("exec"):
                story.ending.paragraphs.append("It had called exec; the new program is not traced.")
        except _CutShort:
            story.ending, outcome = self._early_ending()
        finally:
            self._progress.erase()
        outcome.extra["steps"] = story.steps
        write_json(outcome, self._session.options.json)
        story.exit_code = outcome.exit_code
        return story

    def _early_ending(self) -> tuple[Ending, Outcome]:
        steps = self._story.steps
        if self._end and self._end.reason == "failed":
            message = f"GDB could not record step {steps + 1}: {self._end.message}"
            return Ending("failure", message), Outcome.failure("error", message)
        advice = ("The program had not finished. --max-steps N records more, and --from FUNCTION "
                  "starts later.")
        return (Ending("limit", f"The recording stops here, at its limit of {steps:,} steps.",
                       [advice]), Outcome("interrupted", 0))

    def _record(self) -> Outcome:
        session = self._session
        self._pipe, theirs = Pipe()
        command = gdb_launch.gdb_command(session.program.executable, session.gdb_socket,
                                         session.sysroot)
        command += ["-ex", gdb_launch.python_command("cutaway.in_gdb.recorder", "main",
                                                     theirs.fileno())]
        with self._pipe, self._log.open("wb") as log, child_process(
                command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=log,
                pass_fds=[theirs.fileno()], start_new_session=True,
                env={**os.environ, "LC_ALL": "C.UTF-8"}) as recorder:
            theirs.close()
            self._pipe.send(self._request)
            session.loop.watch(self._pipe.fileno(), self._receive)
            for facts in session.endings():
                if facts["is_first"]:  # the report needs the stub
                    session.loop.forget(self._pipe.fileno())
                    recorder.kill()
                    session.relay.hang_up()
                self._report(facts)
        return self._reporter.conclude()

    def _report(self, facts: Facts) -> None:
        """The recorder is using the stub, so a child's crash gets only the kernel's account."""
        wishes = self._session.wishes
        if not facts["is_first"]:
            self._session.wishes &= ~Wish.EXAMINE_CRASHES
        self._reporter.take(facts)
        self._session.wishes = wishes

    def _receive(self) -> None:
        try:
            message: Step | End = self._pipe.recv()
        except (EOFError, ConnectionError):
            lines = ["it said nothing", *self._log.read_text(errors="replace").splitlines()]
            message = End("failed", next(filter(None, reversed(lines))))
        if isinstance(message, Step):
            self._story.steps = message.number
            self._story.calls.update((call.number, call) for call in message.calls)
            self._on_step(message, self._story.output.length)
            self._progress.show(message.number)
            return
        self._end = message
        if message.reason == "refused":
            raise CutawayError(message.message)
        if message.reason in ("limit", "failed"):
            raise _CutShort

    def _take_output(self, _stream: Message, data: bytes) -> None:
        self._progress.erase()
        self._story.output.add(data)

    def _say(self, text: str) -> None:
        self._progress.erase()
        say(text)
