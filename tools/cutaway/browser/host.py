"""What the worker asks of Python. `Host` in site/src/engine/worker/python.ts lists it."""

import functools
import glob
import importlib
import json
import os
import pkgutil
import shlex
from collections.abc import Callable, Generator
from typing import TYPE_CHECKING, Any

from cutaway.base.errors import CompileError, CutawayError
from cutaway.base.options import Options
from cutaway.base.paths import BUILD, ROOT
from cutaway.machine.link import Wish
from cutaway.running.reporter import Reporter
from cutaway.toolchain.build_tools import CROSS
from cutaway.toolchain.compiler import Compiler
from cutaway.toolchain.program import Program, build
from cutaway.views.outcome import Outcome, outcome_json
from . import building
from .building import Build, LanguageError, Request
from .launch import FOR_REPORTS, boot_files
from .session import BrowserSession
from .toolbox import PROJECT, WORKSPACE, Toolbox, ToolsInMachine
from .v86 import V86

if TYPE_CHECKING:
    from cutaway.views.trace.page import Page

MOST_STEPS = 1000  # as for `cutaway trace`
WARMING_PROGRAM = b'#include <stdio.h>\nint main(void) { int n = 1; printf("%d\\n", n); }\n'

Result = dict[str, Any]  # RunResult in site/src/engine/protocol.ts
Run = Generator[None, None, Result]  # it pauses while the machine runs


def _as_json(method: Callable[..., Any]) -> Callable[..., str | None]:
    """An error that the student can act on becomes a failure with a whole sentence."""
    @functools.wraps(method)
    def answer(*arguments: Any) -> str | None:
        try:
            value = method(*arguments)
        except CutawayError as error:
            text = str(error)
            value = {"failure": "language" if isinstance(error, LanguageError) else "refused",
                     "message": f"{text[0].upper()}{text[1:]}."}
        return None if value is None else json.dumps(value)
    return answer


def _result(outcome: Outcome, report: list[str], page: str | None = None) -> Result:
    place = outcome.crash.place if outcome.crash else None
    blamed = ({"file": building.own_name(place.file), "line": place.line}
              if place and place.file and place.line else None)
    return {"outcome": outcome_json(outcome), "report": "".join(f"{each}\n" for each in report),
            "blamed": blamed, "tracePage": page}


class Host:
    def __init__(self) -> None:
        self._request: Request = {}
        self._build: Build | None = None
        self._page: "Page | None" = None
        self._report: list[str] = []
        self._unimported = [each.name for package in ("views", "model")
                            for each in pkgutil.iter_modules([f"{ROOT}/tools/cutaway/{package}"],
                                                             f"cutaway.{package}.")]
        self._unimported += ["cutaway.running.inquiry", "cutaway.running.recording",
                             "cutaway.toolchain.checking", "cutaway.views.trace.page"]

    def import_more(self) -> bool:
        if self._unimported:
            importlib.import_module(self._unimported.pop(0))
        return bool(self._unimported)

    def start_compiler(self, machine: Any, archive: Any) -> None:
        """v86 translates the code that runs most, so a first command makes later ones faster."""
        self._toolbox = Toolbox(V86(machine), archive)
        Compiler.make_tools = functools.partial(ToolsInMachine, self._toolbox)
        Compiler.version_of_gcc = lambda: int((BUILD / "gcc-version").read_text())
        self._toolbox.begin([CROSS + "gcc", "-g", "-Wall", "-pipe", "-no-pie", "warm.c"],
                            ToolsInMachine(self._toolbox, 0, WORKSPACE).environment,
                            {PROJECT / "warm.c": WARMING_PROGRAM})

    def warm_compiler(self) -> bool:
        if self._toolbox.is_busy:
            self._toolbox.work()
        return self._toolbox.is_busy

    @_as_json
    def check(self, request: str) -> dict[str, Any]:
        building.check(json.loads(request))
        return {}

    @_as_json
    def compile(self, text: str) -> dict[str, Any]:
        request, before = json.loads(text), self._request
        self._request, self._page = request, None
        if (not self._build or isinstance(self._build.result, CompileError)
                or any(request[key] != before[key] for key in ("files", "check", "heap"))):
            self._build = None
            self._build = building.build_request(request)
        answer: dict[str, Any] = {"diagnostics": self._build.diagnostics,
                                  "text": self._build.messages}
        if isinstance(error := self._build.result, CompileError):
            outcome = Outcome.failure("compile-error", error.output + str(error))
            answer["result"] = _result(outcome, [f"cutaway: {error}"])
        return answer

    @_as_json
    def start(self, machine: Any, write: Callable[[str], None]) -> dict[str, Any]:
        """Boots the program that has just been compiled."""
        assert self._build and isinstance(program := self._build.result, Program)
        request, v86 = self._request, V86(machine)
        os.chdir(PROJECT)
        for_leaks = Wish.EXAMINE_EXIT if program.lists_leaks else Wish.NONE
        wishes = FOR_REPORTS | (Wish.RECORD if request["trace"] else for_leaks)
        input = None if request["input"] is None else request["input"].encode(errors="replace")
        swapping = Options(replace=request.get("replace"), frames=request.get("frames"))
        v86.boot(boot_files(program, request["arguments"], wishes, input is None,
                            request["rows"], request["columns"]), options=swapping.boot_options)
        self._begin(BrowserSession(v86, program, self._build.options, wishes, input), write)
        self._run = self._trace(request) if request["trace"] else self._run_plainly()
        return {}

    def start_lesson(self, name: str, machine: Any, write: Callable[[str], None]) -> None:
        WORKSPACE.mkdir(exist_ok=True)
        program, v86 = build([str(BUILD / "lessons" / name)], Options(), WORKSPACE), V86(machine)
        os.chdir(ROOT / "user" / "lessons")
        program.sources = sorted(glob.glob(f"{name}.*"))
        v86.boot(boot_files(program, [], FOR_REPORTS))
        self._begin(BrowserSession(v86, program, Options(), FOR_REPORTS), write)
        self._run = self._run_plainly()

    @_as_json
    def serve(self, was_interrupted: bool) -> Result | None:
        self._session.was_interrupted = was_interrupted
        try:
            next(self._run)
        except StopIteration as end:
            return dict(end.value)
        return None

    @_as_json
    def draw(self, step: int) -> dict[str, str]:
        if not self._page or not 1 <= step <= self._steps:
            raise CutawayError("that step is no longer available; step through the program again")
        return {"drawn": self._page.drawn(step)}

    def _begin(self, session: BrowserSession, write: Callable[[str], None]) -> None:
        self._session, self._write, self._report = session, write, []

    def _show(self, text: str) -> None:
        """What is said of a child's crash belongs among the program's output."""
        if self._session.program_has_ended or self._session.verdict:
            self._report.append(text.removeprefix("\n"))
        else:
            self._write(text + "\n")

    def _run_plainly(self) -> Run:
        reporter = Reporter(self._session, self._show)
        yield from reporter.follow(self._session.endings())
        return _result(reporter.conclude(), self._report)

    def _trace(self, request: Request) -> Run:
        from cutaway.model.recording.data import Request as Steps
        from cutaway.running.recording import Recording
        from cutaway.views.trace.page import Page
        page = Page(False, 1, is_on_demand=True)
        steps = Steps(None, MOST_STEPS, None if request["trace"] == "default" else request["trace"])
        title = shlex.join([self._session.program.name, *request["arguments"]])
        recording = Recording(self._session, title, steps, page.add, self._show)
        yield from recording.follow(self._session.endings())
        story = recording.story
        if not story.steps:
            has_failed = story.ending.kind == "failure"
            self._report.append(f"cutaway: {story.ending.headline}" if has_failed
                                else "cutaway: the program ended before a line of its own ran.")
            return _result(recording.outcome, self._report)
        self._page, self._steps = page, story.steps
        return _result(recording.outcome, self._report, page.text(story))
