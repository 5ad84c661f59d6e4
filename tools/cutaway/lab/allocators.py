"""Links an allocator with the replayer."""

import os
import shutil
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from cutaway.base import terminal
from cutaway.base.errors import CompileError, CutawayError
from cutaway.base.options import HEAPS, Options
from cutaway.toolchain import heaps
from cutaway.toolchain.build_tools import CROSS, BuildTools
from cutaway.toolchain.compiler import Compiler
from cutaway.toolchain.program import HOME, Program

NAMES = (*HEAPS, "glibc", "glibc-tuned")
STARTER = Path(__file__).parent / "starter.c"

REQUIRED = ("malloc", "free", "realloc")
WRAPPED = (*REQUIRED, "calloc", "brk", "__brk", "mmap", "__mmap", "mmap64", "__mmap64", "munmap",
           "__munmap", "mremap", "__mremap")
REPLAYER = sorted((Path(__file__).parent / "replayer").glob("*.c"))
TUNING = Path(__file__).parent / "tune_glibc.c"

# Left to itself, gcc would make a malloc that calls memset into a call of calloc.
STUDENT_FLAGS = ["-c", "-O2", "-fno-strict-aliasing", "-fno-common",
                 *(f"-fno-builtin-{name}" for name in (*REQUIRED, "calloc"))]
# With no -g, a report takes the replayer for a library, and points at the allocator's own lines.
REPLAYER_FLAGS = ["-O2", "-fno-pie", "-fno-strict-aliasing", "-fno-stack-protector",
                  "-fcf-protection=none"]


@dataclass
class Allocator:
    name: str  # as typed
    program: Program
    static_bytes: int


def check_name(name: str) -> None:
    if name in NAMES:
        return
    if name.endswith(".C"):
        raise CutawayError(f"a capital C makes {name} a C++ file; rename it to {name[:-1]}c")
    if not name.endswith(".c"):
        raise CutawayError(f"--heap takes a FILE.c or one of {', '.join(NAMES)}, not '{name}'")
    if not os.path.isfile(name):
        raise CutawayError(f"{name}: no such file; `cutaway lab --starter` prints one to edit")


class Linker:
    def __init__(self, options: Options, workspace: Path) -> None:
        self._options = options
        self._workspace = workspace

    def link(self, name: str) -> Allocator:
        directory = self._workspace / f"allocator-{len(os.listdir(self._workspace))}"
        directory.mkdir()
        code, executable = directory / "malloc.o", directory / "replay"
        program = Program(executable.name, executable, [], [], {f"{HOME}/replay": executable})
        if name in HEAPS:
            shutil.copy(heaps.static_object(name), code)
        elif name in NAMES:
            library = self._run("gcc", "-print-file-name=libc.a").strip()
            self._run("ar", "x", "--output", directory, library, code.name)
        else:
            self._compile(name, code, program)
        tuning = [*REPLAYER_FLAGS, str(TUNING)] if name == "glibc-tuned" else []
        self._run("gcc", "-static", "-no-pie", "-o", executable, self._replayer, code, "-lm",
                  *(f"-Wl,--wrap={each}" for each in WRAPPED), *tuning,
                  failure=f"{name} did not link")
        _, data, bss = self._run("size", code).splitlines()[1].split()[:3]
        return Allocator(name, program, int(data) + int(bss))

    def _compile(self, name: str, code: Path, program: Program) -> None:
        options = replace(self._options, cflags=[*STUDENT_FLAGS, *self._options.cflags])
        compiler = Compiler(options, code.parent)
        compiler.build([name], code)
        program.sources, program.warnings = [name], compiler.warnings
        program.files_read = compiler.files_read
        defined = self._run("nm", "--extern-only", "--defined-only", "--just-symbols", code).split()
        if missing := [each for each in REQUIRED if each not in defined]:
            raise CutawayError(f"{name} must define malloc, free and realloc, but has no "
                               + " and no ".join(missing))
        # The file may have a main of its own, or any other name that the replayer uses.
        self._run("objcopy", *(f"--keep-global-symbol={each}" for each in REQUIRED), code)

    @cached_property
    def _replayer(self) -> Path:
        output = self._workspace / "replayer.o"
        self._run("gcc", *REPLAYER_FLAGS, "-r", "-o", output, *REPLAYER)
        return output

    def _run(self, tool: str, *arguments: str | Path, failure: str | None = None) -> str:
        tools = BuildTools(Options.compile_timeout, self._workspace)
        run = tools.run([CROSS + tool, *arguments])
        if run.has_failed:
            terminal.say(run.output, end="")
            raise CompileError(failure or f"{CROSS}{tool} failed", run.output)
        return run.output
