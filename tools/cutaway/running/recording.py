"""The host's half of a recording: passes the kernel's messages to the model, and takes steps."""

import struct
from collections.abc import Callable, Iterable, Iterator

from cutaway.base.errors import CutawayError
from cutaway.base.terminal import say
from cutaway.machine.conversation import Conversation, Facts
from cutaway.machine.link import MAX_PAYLOAD, Message
from cutaway.machine.session import Session
from cutaway.model.recording.data import Request, Step
from cutaway.model.recording.process import Points
from cutaway.model.recording.replay import NoSuchStart, Replay
from cutaway.views.outcome import Outcome, write_json
from cutaway.views.trace.story import Ending, KernelLine, Story, Surroundings, ending_of
from .progress import Progress, Silence
from .reporter import Reporter

MOST_NAMES = 12
FOLLOW_NO_CHILDREN = bytes(8)  # in place of a point


class _CutShort(Exception):
    """The recording is over, though the program is not."""

    def __init__(self, ending: Ending, outcome: Outcome) -> None:
        self.ending, self.outcome = ending, outcome


class Recording:
    outcome: Outcome  # once it is over

    def __init__(self, session: Conversation, title: str, request: Request,
                 on_step: Callable[[Step, Surroundings], None],
                 show: Callable[[str], None] = say) -> None:
        self.story = Story(title)
        self._session = session
        self._request = request
        self._on_step = on_step
        self._show = show
        self._progress = Silence()
        self._children_steps = 0
        self._replay = Replay(self._contents_of, request, self._answer)
        session.on_message = self._take

    def run(self) -> Story:
        """Waits for a session in QEMU to end, and counts the steps on the terminal meanwhile."""
        assert isinstance(self._session, Session)
        self._progress = Progress(self._session, self._request.most_steps)
        for _ in self.follow(self._session.endings()):
            pass
        return self.story

    def follow(self, endings: Iterable[Facts | None]) -> Iterator[None]:
        """Pauses wherever ENDINGS has None, which is how a browser waits."""
        story, reporter = self.story, Reporter(self._session, self._say)
        try:
            yield from reporter.follow(endings)
            outcome = reporter.conclude()
            story.ending = ending_of(outcome)
            if self._replay.has_execed:
                story.ending.paragraphs.append("It had called exec; the new program is not traced.")
            if self._replay.unrecorded_children or self._children_steps > self._request.most_steps:
                story.ending.paragraphs.append(
                    "Some steps of its children are left out. Three children are recorded at a "
                    "time, and together they get as many steps as --max-steps says.")
        except _CutShort as end:
            story.ending, outcome = end.ending, end.outcome
        finally:
            self._progress.erase()
        outcome.extra["steps"] = story.numbered
        write_json(outcome, self._session.options.json)
        story.exit_code = outcome.exit_code
        story.calls = [call for call in self._replay.calls.nodes if call.first_step <= story.steps]
        self.outcome = outcome

    def _take(self, kind: Message, payload: bytes) -> None:
        """The messages come in the order in which things happened."""
        match kind:
            case Message.PAGE:
                self._replay.take_page(payload)
            case Message.REGISTERS:
                self._replay.take_registers(payload)
            case Message.STOP:
                self._take_stop(payload)
            case Message.MAP:
                self._replay.take_map(payload)
            case Message.TABLE:
                self._replay.take_table(payload)
            case Message.CALL_LINE | Message.FAULT_LINE | Message.EVICTION_LINE:
                self._progress.erase()
                self.story.add_kernel_line(payload, KernelLine[kind.name.removesuffix("_LINE")])
            case Message.STDOUT | Message.STDERR:
                self._progress.erase()
                self.story.output.add(payload)
            case Message.INPUT:
                self.story.input.add(payload)

    def _take_stop(self, message: bytes) -> None:
        steps = self.story.numbered
        try:
            step = self._replay.take_stop(message)
        except NoSuchStart as refusal:
            raise CutawayError(self._refusal(refusal.names)) from None
        except Exception as error:  # a prebuilt program's debug information may hold anything
            reason = f"step {steps + 1} could not be read: {type(error).__name__}: {error}"
            raise _CutShort(Ending("failure", reason), Outcome.failure("error", reason)) from error
        if step and step.runner.child:
            self._children_steps += 1
            if self._children_steps > self._request.most_steps:
                self._session.link.send(Message.POINTS, FOLLOW_NO_CHILDREN)
                self._replay.calls.step -= 1  # its number goes to the next
                return
        elif step and steps == self._request.most_steps:
            advice = ("The program had not finished. --max-steps N records more, and "
                      "--from FUNCTION starts later.")
            raise _CutShort(Ending("limit", f"The recording stops here, at its limit of {steps:,} "
                                            "steps.", [advice]), Outcome("interrupted", 0))
        if step:
            self._on_step(step, self.story.add_step(step))
            self._progress.show(self.story.numbered)

    def _refusal(self, names: list[str]) -> str:
        if not names:
            return "the program has no line numbers to step through; compile it with -g"
        return (f"the program has no function {self._request.start}; "
                f"it has {', '.join(names[:MOST_NAMES])}{', ...' if names[MOST_NAMES:] else ''}")

    def _answer(self, points: Points) -> None:
        pairs = b"".join(struct.pack("<II", *point) for point in points.items())
        for start in range(0, len(pairs), MAX_PAYLOAD):
            self._session.link.send(Message.POINTS, pairs[start:start + MAX_PAYLOAD])
        self._session.link.send(Message.POINTS)

    def _contents_of(self, path: str) -> bytes | None:
        host = self._session.program.files.get(path)
        return host.read_bytes() if host and host.is_file() else None

    def _say(self, text: str) -> None:
        self._progress.erase()
        self._show(text)
