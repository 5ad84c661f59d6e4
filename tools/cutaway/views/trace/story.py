"""What belongs to a run as a whole, rather than to one step."""

import codecs
import re
from collections import Counter
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path
from typing import Literal

from cutaway.model.recording.data import CallNode, Step
from cutaway.views.outcome import Outcome
from cutaway.views.report import report_lines
from cutaway.views.signals import signal_name
from cutaway.views.wording import say_all
from cutaway.views.wording.notation import counted

MOST_OUTPUT = 1 << 20  # characters
MOST_KERNEL_LINES = 30  # of each kind, at one step


@dataclass
class Ending:
    kind: Literal["exit", "crash", "limit", "failure"]
    headline: str
    paragraphs: list[str] = field(default_factory=list)
    report: str = ""  # as `cutaway run` prints it


def ending_of(outcome: Outcome) -> Ending:
    if crash := outcome.crash:
        report = "\n".join(report_lines(crash, None, in_full=True, colour=False))
        advice = say_all(crash.advice)
        paragraphs = [say_all(crash.evidence), advice and f"Try: {advice}"]
        return Ending("crash", " ".join(report.partition("\n\n")[0].split("\n")),
                      list(filter(None, paragraphs)), report)
    if outcome.kind == "exit":
        return Ending("exit", f"After this line, the program exited with status "
                              f"{outcome.exit_code}.")
    cause = signal_name(outcome.signal) if outcome.signal else outcome.message or outcome.kind
    return Ending("crash", f"After this line, the program was ended: {cause}.")


class Stream:
    """The input; or standard output and standard error, in the order of writing."""

    def __init__(self) -> None:
        self.length = 0
        self._pieces: list[str] = []
        self._decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")

    def add(self, data: bytes) -> None:
        if self.length < MOST_OUTPUT:
            text = self._decoder.decode(data)
            if self.length + len(text) >= MOST_OUTPUT:
                text = text[:MOST_OUTPUT - self.length] + "\n[The rest is not kept.]\n"
            self._pieces.append(text)
            self.length += len(text)

    @property
    def text(self) -> str:
        return "".join(self._pieces)


class KernelLine(Enum):
    CALL = "system call"
    FAULT = "page fault"
    EVICTION = "evicted page"


@dataclass
class Surroundings:
    """What has happened outside the program's memory, up to a step."""

    label: str = ""  # the step's number for the user
    written: int = 0  # characters of output
    typed: int = 0  # and of input
    # The first of the kernel's lines since the step before, and how many there were of each kind.
    kernel_lines: list[str] = field(default_factory=list)
    counts: Counter[KernelLine] = field(default_factory=Counter)

    @property
    def summary(self) -> str:
        left_out = self.counts.total() - len(self.kernel_lines)
        return (", ".join(counted(self.counts[kind], kind.value) for kind in KernelLine
                          if self.counts[kind] or kind != KernelLine.EVICTION)
                + f"; {left_out:,} are not listed" * bool(left_out))


@dataclass
class Story:
    title: str
    steps: int = 0
    numbered: int = 0  # those of the first process
    _since_numbered: int = 0
    calls: list[CallNode] = field(default_factory=list)
    output: Stream = field(default_factory=Stream)
    input: Stream = field(default_factory=Stream)
    latest: Surroundings = field(default_factory=Surroundings)  # since the latest step
    ending: Ending = field(default_factory=lambda: Ending("exit", ""))
    exit_code: int = 0

    def add_kernel_line(self, line: bytes, kind: KernelLine) -> None:
        latest = self.latest
        latest.counts[kind] += 1
        if latest.counts[kind] <= MOST_KERNEL_LINES:
            latest.kernel_lines.append(line.decode(errors="replace").strip())

    def add_step(self, step: Step) -> Surroundings:
        """A child's steps after step 7 are 7.1, 7.2 and so on. So the first process has the same
        numbers however the two take turns."""
        self.steps += 1
        self.numbered += not step.runner.child
        self._since_numbered = self._since_numbered + 1 if step.runner.child else 0
        surroundings = self.latest if self.steps > 1 else Surroundings()
        self.latest = Surroundings()
        surroundings.written, surroundings.typed = self.output.length, self.input.length
        surroundings.label = f"{self.numbered}.{self._since_numbered}".removesuffix(".0")
        return surroundings


def source_lines(path: str) -> list[str]:
    """Empty if the file is not there, as for a program that was compiled elsewhere."""
    try:
        text = Path(path).read_bytes().decode("utf-8-sig", errors="replace")
    except OSError:
        return []
    return [line.expandtabs(4).rstrip() for line in re.split(r"\r\n|\r|\n", text.rstrip())]
