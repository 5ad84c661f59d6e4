"""Takes a class through its builds and tests. A test goes before a new build, so only a few
submissions are open at a time, however large the class is."""

import gc
import importlib
import shutil
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from cutaway.base.options import Wanted
from cutaway.toolchain import shell
from cutaway.toolchain.program import Program
from cutaway.views.outcome import Outcome
from .building import Build, build_submission, enter
from .marks import Mark, Result
from .names import file_names
from .provided import Provided
from .suite import Test
from .trial import Rules, failed_mark, run_test
from .workers import Failure, Job, run_jobs

# Imported once for all workers, when the first of them has had to do so.
FOR_REPORTS = ("cutaway.running.inquiry", "cutaway.views.report", "cutaway.views.fault_json",
               "cutaway.views.heap_listing", "cutaway.model.leaks")


@dataclass
class _Open:
    number: int
    result: Result
    marks: dict[str, Mark]


class Batch:
    def __init__(self, names: Sequence[str], tests: list[Test], provided: Provided, rules: Rules,
                 workspace: Path, on_result: Callable[[int, Result], None]) -> None:
        """ON_RESULT gets each finished submission, with its place in NAMES."""
        self._names = names
        self._file_names = file_names(names)
        self._tests = tests
        self._provided = provided
        self._rules = rules
        self._workspace = workspace
        self._on_result = on_result
        self._unstarted = iter(range(len(names)))
        self._ready: deque[Job] = deque()

    def run(self, jobs: int) -> None:
        gc.freeze()  # or each worker's collector would copy all of our pages
        run_jobs(self._next_job, jobs)

    def _folder(self, number: int) -> Path:
        return self._workspace / str(number)

    def _next_job(self) -> Job | None:
        if self._ready:
            return self._ready.popleft()
        if (number := next(self._unstarted, None)) is None:
            return None
        self._folder(number).mkdir()
        return Job(partial(build_submission, self._names[number], self._folder(number),
                           self._provided, self._rules), partial(self._take_build, number))

    def _take_build(self, number: int, build: Build | Failure) -> None:
        if isinstance(build, Failure):
            build = Build(Result(self._names[number]), Outcome.failure(
                "error", f"Cutaway could not build the submission: {build.reason}"))
        submission = _Open(number, build.result, {})
        for index, test in enumerate(self._tests):
            if isinstance(build.product, Outcome):
                self._take_mark(submission, index, failed_mark(test, build.product))
            else:
                shell.known_problem = shell.known_problem or build.product.shell_problem
                self._ready.append(Job(partial(self._run_test, number, build.product, index),
                                       partial(self._take_mark, submission, index)))

    def _run_test(self, number: int, program: Program, index: int) -> Mark:
        """In a worker."""
        test, options = self._tests[index], self._rules.options
        wanted = []
        for guest, host in options.collect:
            assert host
            folder = host / self._file_names[number] / test.name
            folder.mkdir(parents=True, exist_ok=True)
            wanted.append(Wanted(guest, folder / Path(guest).name))
        enter(self._folder(number), self._provided)
        rules = replace(self._rules, options=replace(options, collect=wanted))
        return run_test(program, test, rules, self._folder(number) / f"test-{index}")

    def _take_mark(self, submission: _Open, index: int, mark: Mark | Failure) -> None:
        folder, test = self._folder(submission.number), self._tests[index]
        shutil.rmtree(folder / f"test-{index}", ignore_errors=True)
        if isinstance(mark, Failure):
            mark = failed_mark(test, Outcome.failure(
                "error", f"Cutaway could not run the test: {mark.reason}"))
        if mark.report["fault"] or "leaks" in mark.report:
            for module in FOR_REPORTS:
                importlib.import_module(module)
        submission.marks[test.name] = mark
        if len(submission.marks) == len(self._tests):
            shutil.rmtree(folder, ignore_errors=True)
            submission.result.marks = [submission.marks[each.name] for each in self._tests]
            self._on_result(submission.number, submission.result)
