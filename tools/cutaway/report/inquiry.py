"""Has GDB look at a crashed process. This is the host's half; examine.py runs inside GDB."""

import math
import os
import pickle
import subprocess
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..debugger import launch
from ..errors import CutawayError
from ..outputs import write_executable, writing
from ..session import Facts, Session
from .crash import Examination, Request, Site

MOST_SECONDS = 5.0  # of CPU time; a report usually needs a third of one
MOST_SECONDS_FOR_KERNEL = 20.0  # a full kernel stack has a thousand frames


class NoAnswer(Exception):
    """GDB could not look. The message says why, in sentences."""


def kernel_only(facts: Facts, problem: str | None) -> Examination:
    sites = [Site(each["function"], repeats=each["count"], frame_size=each["frame_size"],
                  pc=each["pc"]) for each in facts["backtrace"]["sites"]]
    return Examination(sites, facts["backtrace"]["complete"], problem=problem)


def examine(session: Session, facts: Facts, with_gdb: bool) -> Examination:
    if not with_gdb:
        return kernel_only(facts, None)
    core = session.options.core if facts["is_first"] else None
    core_problem = _write_core(session, facts, core) if core else None
    try:
        seen: Examination = ask_gdb(session, facts, "cutaway.report.examine")
    except NoAnswer as problem:
        seen = kernel_only(facts, str(problem))
    seen.has_core, seen.core_problem = bool(core and not core_problem), core_problem
    return seen


def _write_core(session: Session, facts: Facts, core: Path) -> str | None:
    """Returns what went wrong. It takes as long as it must, since the user has asked for it."""
    try:
        with writing(core) as file:
            if error := ask_gdb(session, facts, "cutaway.report.core", math.inf, file.fileno()):
                raise error
        if session.program.sources:
            write_executable(session.program.kept_beside(core),
                             session.program.files[facts["executable"]])
    except (NoAnswer, CutawayError) as problem:
        if core.is_file() and not core.is_symlink():
            with suppress(OSError):  # part of a core would mislead
                core.unlink()
        return str(problem)
    return None


def ask_gdb(session: Session, facts: Facts, module: str, seconds: float = MOST_SECONDS,
            descriptor: int | None = None) -> Any:
    """Runs MODULE's main in a GDB that is attached to the kept process, and gives its answer.
    The verdict waits for this, so GDB may work for SECONDS at most, on a usual PC."""
    executable = session.program.files.get(facts["executable"])
    if not executable:
        raise NoAnswer("Its executable was made in the machine, so GDB cannot read it.")
    return _ask(session, executable, session.gdb_socket, module, seconds, facts, descriptor)


def ask_gdb_about_kernel(session: Session) -> Any:
    """A kernel that has panicked waits for this, if it had opened the link by then."""
    if not session.link.has_spoken:
        raise NoAnswer("The kernel stopped too early for GDB to examine it.")
    session.release_machine_stub()
    return _ask(session, session.directory / "kernel", session.machine.stub,
                "cutaway.report.kernel_examine", MOST_SECONDS_FOR_KERNEL, {})


def _ask(session: Session, executable: Path, socket: Path, module: str, seconds: float,
         facts: Facts, descriptor: int | None = None) -> Any:
    program = session.program
    typed_names = {os.path.realpath(name): name for name in program.sources}
    question, answer, log = (session.directory / name for name in ("question", "answer", "gdb.log"))
    question.write_bytes(pickle.dumps(Request(facts, typed_names, program.files, descriptor)))
    answer.unlink(missing_ok=True)
    try:
        command = launch.gdb_command(executable, socket, session.sysroot)
    except CutawayError as error:
        raise NoAnswer(f"{error}. It would add source lines and values to this report.") from None
    command += ["-ex", launch.python_command(module, "main", str(question), str(answer))]
    with log.open("wb") as output:
        has_finished = session.run_tool(
            command, seconds * session.slowness, stdout=output, stderr=subprocess.STDOUT,
            start_new_session=True, pass_fds=[descriptor] if descriptor else [],
            env={**os.environ, "LC_ALL": "C.UTF-8"})
    session.gdb_was_too_slow |= not has_finished
    if not answer.exists() and not has_finished:
        raise NoAnswer("GDB took too long to examine the program, and was stopped.")
    if not answer.exists():
        said = log.read_text(errors="replace").partition("Error while executing Python code.")[0]
        last_line = ["it said nothing", *said.splitlines()][-1]
        raise NoAnswer(f"GDB could not examine the program: {last_line}")
    return pickle.loads(answer.read_bytes())
