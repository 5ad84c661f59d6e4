"""Runs one program many times, with the same input, under each policy and number of frames."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from cutaway.base import terminal
from cutaway.base.errors import CutawayError
from cutaway.base.options import MOST_FRAMES, Options
from cutaway.machine.link import Message, Wish
from cutaway.machine.session import Session
from cutaway.machine.streams import Streams
from cutaway.running.runner import outcome_of
from cutaway.toolchain.program import Program
from .optimum import RECORDING_POLICY, Recording, fewest_faults

OPTIMAL = "optimal"
MOST_RECORDED_FRAMES = 512  # the kernel looks at each of them at every fault
USUAL_SIZES = 8


@dataclass
class Result:
    """The counts are None if the run took too long. The optimum has only faults."""

    policy: str
    frames: int
    faults: int | None = None
    reads: int | None = None
    writes: int | None = None


def usual_sizes(pages: int, least: int) -> list[int]:
    """Numbers of frames from a quarter of the program's PAGES, or from LEAST, up to all of them."""
    least = min(pages, max(least, pages // 4))
    return sorted({least + round((pages - least) * step / (USUAL_SIZES - 1))
                   for step in range(USUAL_SIZES)})


class Trials:
    def __init__(self, program: Program, arguments: Sequence[str], options: Options,
                 workspace: Path) -> None:
        self._program, self._arguments = program, arguments
        self._options, self._workspace = options, workspace
        self._input = workspace / "input"
        self._exit_code = 0

    def count_pages(self) -> int:
        """The first run has all the frames that it wants. It reads our standard input, and keeps
        that for the other runs."""
        options = replace(self._options, frames=MOST_FRAMES)
        with self._input.open("wb") as kept, open(os.devnull, "wb") as nothing, Session(
                self._program, self._arguments, options, self._workspace,
                wishes=Wish.EXAMINE_CRASHES, streams=Streams(stdout=nothing.fileno()),
                signals=()) as session:
            def keep_input(kind: Message, data: bytes) -> None:
                kept.write(data if kind == Message.INPUT else b"")

            session.on_message = keep_input
            outcome = outcome_of(session, terminal.say)
        if outcome.kind != "exit":
            raise CutawayError("the policies can be compared only on a program that runs to its "
                               "end" + ". Try a longer --timeout" * (outcome.kind == "timeout"))
        self._exit_code = outcome.exit_code
        return max(1, int(outcome.extra["swap"]["most_frames"]))

    def results(self, policies: Sequence[str], sizes: Sequence[int]) -> Iterator[Result]:
        """From the most frames down. Once a policy is too slow, fewer frames are not tried."""
        too_slow = set()
        for frames in sorted(sizes, reverse=True):
            for policy in policies:
                counts = None if policy in too_slow else self._run(policy, frames)
                if counts is None:
                    too_slow.add(policy)
                    yield Result(policy, frames)
                else:
                    yield Result(policy, frames, counts["faults"], counts["reads"],
                                 counts["writes"])

    def optimum(self, sizes: Sequence[int]) -> Iterator[Result]:
        """One recording serves its own number of frames, and every larger one."""
        references: list[int] | None = None
        tried: set[int] = set()
        for frames in sorted(sizes):
            limit = min(frames, MOST_RECORDED_FRAMES) if not tried else frames
            if references is None and limit not in tried:
                tried.add(limit)
                recording = Recording()
                if counts := self._run(RECORDING_POLICY, limit, recording):
                    references = recording.references()
                    unlocked = recording.arrivals - counts["faults"]  # these came with no fault
            yield Result(OPTIMAL, frames, None if references is None
                         else fewest_faults(references, frames) - unlocked)

    def _run(self, policy: str, frames: int,
             recording: Recording | None = None) -> dict[str, int] | None:
        """The kernel's counts, or None if the time ran out."""
        options = replace(self._options, replace=policy, frames=frames)
        with self._input.open("rb") as kept, open(os.devnull, "wb") as nothing, Session(
                self._program, self._arguments, options, self._workspace,
                streams=Streams(kept.fileno(), nothing.fileno(), nothing.fileno()),
                signals=()) as session:
            def keep_reference(kind: Message, data: bytes) -> None:
                if recording and kind == Message.REFERENCE:
                    recording.take(data)

            session.on_message = keep_reference
            said: list[str] = []
            outcome = outcome_of(session, said.append)
        if outcome.kind == "timeout":
            return None
        if outcome.exit_code != self._exit_code:
            terminal.say("\n".join(said))
            raise CutawayError(f"with --replace {policy} --frames {frames} the program ended with "
                               f"status {outcome.exit_code}, but with no limit it ended with "
                               f"{self._exit_code}")
        return dict(outcome.extra["swap"])
