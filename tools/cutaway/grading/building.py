"""Builds one submission. This runs in a worker process of its own, which it confines."""

import io
import os
import resource
import signal
from contextlib import redirect_stderr
from dataclasses import dataclass, replace
from pathlib import Path

from cutaway.base import confinement
from cutaway.base.errors import CompileError, CutawayError, describe
from cutaway.base.options import Options
from cutaway.toolchain import elf, project, sandbox
from cutaway.toolchain.program import Program, build
from cutaway.views.outcome import Outcome
from . import submission
from .marks import Result
from .provided import Provided
from .suite import PROGRAM_NAME
from .trial import Rules

MOST_MESSAGES = 16 * 1024  # characters
MOST_REMARKS = 20
MOST_MEMORY = 2 << 30
LEAST_OWN_SECONDS = 10


@dataclass
class Build:
    result: Result
    product: Program | Outcome  # the second says why there is no program


def enter(folder: Path, provided: Provided) -> None:
    """From here on, this process works for the submission in FOLDER."""
    os.chdir(folder / "source")
    confinement.confine_to([*sandbox.places_of_tools(), provided.folder, folder / "source"])


def build_submission(name: str, folder: Path, provided: Provided, rules: Rules) -> Build:
    _limit_ourselves(rules.options)
    result, said = Result(name), io.StringIO()

    def tidy(text: str) -> str:
        text = text.replace(f"{folder}/source/", "").replace(f"{folder}/", "")
        return text[:MOST_MESSAGES] + "\n[The rest is left out.]\n" * (len(text) > MOST_MESSAGES)

    product: Program | Outcome
    try:
        with redirect_stderr(said):
            product = _build(result, folder, provided, rules)
        result.was_built = True
    except CompileError as error:
        product = Outcome.failure("compile-error", tidy(error.output) + tidy(str(error)))
    except (CutawayError, OSError) as error:
        product = Outcome.failure("error", tidy(describe(error)))
    result.messages = tidy(said.getvalue())
    return Build(result, product)


def _build(result: Result, folder: Path, provided: Provided, rules: Rules) -> Program:
    source = folder / "source"
    result.remarks = submission.unpack(result.name, source, rules.tests)[:MOST_REMARKS]
    if not any(map(project.is_source, project.files_in(str(source)))):
        raise CompileError("the submission has no source file (.c, .cpp, .s, .asm, .pas)", "")
    already_compiled = provided.add_to(source)
    enter(folder, provided)
    found = project.read(".")
    result.compiled = found.sources + already_compiled
    if elf.is_elf(Path(found.sources[0])):  # which `build` would run as it is
        raise CompileError(f"{found.sources[0]} is a compiled program, not its source", "")
    if found.has_makefile:
        result.remarks.append("The Makefile was not run.")
    options = replace(rules.options, cflags=[*provided.cflags, *found.flags])
    return build(result.compiled, options, folder, PROGRAM_NAME)


def _limit_ourselves(options: Options) -> None:
    """The tools have their limits, but we too work on what they write, as for --check."""
    signal.setitimer(signal.ITIMER_PROF, max(options.compile_timeout, LEAST_OWN_SECONDS))
    soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
    if soft == resource.RLIM_INFINITY or soft > MOST_MEMORY:
        resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, hard))
