"""Has GDB look at a crashed process. This is the host's half; examine.py runs inside GDB."""

import os
import pickle
import shutil
import subprocess
from pathlib import Path
from typing import Any

from ..debugger import launch
from ..errors import CutawayError
from ..session import Facts, Session
from .crash import Examination, Request, Site


class NoAnswer(Exception):
    """GDB could not look. The message says why, in sentences."""


def kernel_only(facts: Facts, problem: str | None) -> Examination:
    sites = [Site(each["function"], repeats=each["count"], frame_size=each["frame_size"],
                  pc=each["pc"]) for each in facts["backtrace"]["sites"]]
    return Examination(sites, facts["backtrace"]["complete"], problem=problem)


def kept_program(session: Session) -> Path:
    """Where the executable for --core is: the user's own, or a copy beside the core."""
    program, core = session.program, session.options.core
    return Path(f"{core}.{program.name}") if program.sources else program.executable


def examine(session: Session, facts: Facts, with_gdb: bool) -> Examination:
    if not with_gdb:
        return kernel_only(facts, None)
    core = session.options.core if facts["is_first"] else None
    executable = session.program.files.get(facts["executable"])
    if core and executable and session.program.sources:
        shutil.copy(executable, kept_program(session))
    try:
        examination: Examination = ask_gdb(session, facts, "cutaway.report.examine", core)
    except NoAnswer as problem:
        return kernel_only(facts, str(problem))
    return examination


def ask_gdb(session: Session, facts: Facts, module: str, core: Path | None = None) -> Any:
    """Runs MODULE's main in a GDB that is attached to the kept process, and gives its answer."""
    program = session.program
    executable = program.files.get(facts["executable"])
    if not executable:
        raise NoAnswer("Its executable was made in the machine, so GDB cannot read it.")
    typed_names = {os.path.realpath(name): name for name in program.sources}
    question, answer, log = (session.directory / name for name in ("question", "answer", "gdb.log"))
    question.write_bytes(pickle.dumps(Request(facts, typed_names, core, program.files)))
    answer.unlink(missing_ok=True)
    try:
        command = launch.gdb_command(executable, session.gdb_socket, session.sysroot)
    except CutawayError as error:
        raise NoAnswer(f"{error}. It would add source lines and values to this report.") from None
    command += ["-ex", launch.python_command(module, "main", str(question), str(answer))]
    with log.open("wb") as output:
        session.run_tool(command, stdout=output, stderr=subprocess.STDOUT, start_new_session=True,
                         env={**os.environ, "LC_ALL": "C.UTF-8"})
    if not answer.exists():
        said = log.read_text(errors="replace").removesuffix("Error while executing Python code.\n")
        last_line = ["it said nothing", *said.splitlines()][-1]
        raise NoAnswer(f"GDB could not examine the program: {last_line}")
    return pickle.loads(answer.read_bytes())
