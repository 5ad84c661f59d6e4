"""Builds a student's work, and runs the stages on it. Each is done in a confined process."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from cutaway.base.errors import CompileError, CutawayError
from cutaway.base.options import Options
from cutaway.grading.workers import Failure, Job, run_jobs
from cutaway.toolchain.program import Program, build
from . import building, starter, trial
from .catalog import Assignment
from .edits import Source
from .trial import Mark

Answer = TypeVar("Answer")


@dataclass
class Build:
    messages: str  # the compiler's
    problem: str | None = None  # why there is no kernel


class Grader:
    def __init__(self, assignment: Assignment, source: Source, directory: Path) -> None:
        """SOURCE is the starter's, with the student's files. DIRECTORY is an empty one."""
        self._assignment = assignment
        self._source = source
        self._directory = directory
        self._tree = directory / "tree"
        starter.write(source, self._tree)
        built = self._confined(self._build_kernel)
        self.build = Build("", built.reason) if isinstance(built, Failure) else built

    def marks(self) -> Iterator[Mark]:
        """One for each stage, as it ends."""
        stages = self._assignment.stages
        if self.build.problem:
            yield from (trial.without_run(each, "compile-error", self.build.problem)
                        for each in stages)
            return
        program, has_hung = self._build_program(), False
        for stage in stages:
            if has_hung:  # waiting for each would take too long
                yield trial.without_run(stage, "error", "the machine hung in an earlier stage")
                continue
            mark = self._confined(lambda: trial.run_stage(program, stage, self._tree))
            if isinstance(mark, Failure):
                mark = trial.without_run(stage, "error", mark.reason)
            has_hung = mark.was_stopped or (mark.verdict == "timeout" and not mark.step)
            yield mark

    def _build_kernel(self) -> Build:
        try:
            return Build(building.build_kernel(self._tree, self._source))
        except CompileError as error:
            return Build(error.output, str(error))

    def _build_program(self) -> Program:
        program = self._confined(
            lambda: build([self._assignment.program], Options(), self._directory))
        if isinstance(program, Failure):
            raise CutawayError(f"cannot build {self._assignment.program}: {program.reason}")
        return program

    def _confined(self, work: Callable[[], Answer]) -> Answer | Failure:
        def in_tree() -> Answer:
            building.enter(self._tree)
            return work()

        answers: list[Answer | Failure] = []
        jobs = [Job(in_tree, answers.append)]
        run_jobs(lambda: jobs.pop() if jobs else None, 1)
        return answers[0]
