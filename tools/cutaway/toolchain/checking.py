"""Builds the objects of a program for --check."""

import codecs
import os
import re
from collections.abc import Callable
from pathlib import Path

from cutaway.base import terminal
from cutaway.base.errors import CompilerWarning
from cutaway.base.languages import Language, language_of
from cutaway.base.paths import ROOT
from . import rebuild
from .build_tools import CROSS, BuildTools
from .instrument import compiled
from .instrument.locations import mend_locations
from .instrument.written import line_marker

HEADERS = ROOT / "lib" / "check" / "include"
# gcc puts guards around variables, and checks arithmetic and subscripts. Each access is checked by
# our own instructions, which are fewer than its are at -O0.
FLAGS = ["-O0", "-gdwarf-4", "-dA", "-w", "-mforce-drap",
         "-fno-pie", "-fno-omit-frame-pointer", "-fno-stack-protector",
         "-fno-ipa-stack-alignment", "-mstringop-strategy=libcall", "-masm=att", "-fno-lto",
         "-fsanitize=address,bounds,vla-bound,signed-integer-overflow,shift,return",
         "-fno-sanitize-recover=all",
         # It adds a call that is never made; but only a function with a call aligns its guards.
         "--param=asan-use-after-return=1",
         "--param=asan-instrument-reads=0", "--param=asan-instrument-writes=0",
         "-include", str(HEADERS / "patches.h"),
         # gcc would turn these into others, or into plain stores.
         *(f"-fno-builtin-{name}" for name in ("strcpy", "strncpy", "strcat", "strncat", "printf",
                                               "fprintf", "sprintf", "snprintf", "fputs"))]
FOR_CXX = ["-D_GLIBCXX_ASSERTIONS", "-U_GLIBCXX_NO_ASSERTIONS", "-D_GLIBCXX_SANITIZE_VECTOR"]
FOR_C = ["-isystem", str(HEADERS)]
CHANGES_STACKS = re.compile(r"\tcall\t(makecontext|sigaltstack)\n")
ALLOCATOR = ("malloc", "calloc", "realloc", "free")
OPERATORS = ("_Znw", "_Zna", "_Zdl", "_Zda")
RECORDS_ITSELF = "# end of RECORD\n"  # from <cutaway/recorder.h>
RETURN = re.compile(rb"\breturn\b([^;]+);")


def _patched(name: str, warnings: list[CompilerWarning]) -> bytes | None:
    """Two mistakes leave no trace in the assembly, so they are marked where gcc has warned of them:
    a function that ends without a result, and the address of a local that is returned as NULL."""
    lines = Path(name).read_bytes().removeprefix(codecs.BOM_UTF8).splitlines(keepends=True)
    original = list(lines)
    for warning in dict.fromkeys(warnings):
        if warning.file != name or warning.line > len(lines):
            continue
        line = lines[warning.line - 1]
        if warning.flag == "return-local-addr":
            lines[warning.line - 1] = RETURN.sub(rb"return __check_as_it_is(\1);", line)
        elif warning.flag == "return-type" and "non-void" in warning.text and (
                language_of(name) == Language.C):
            lines[warning.line - 1] = re.sub(rb"}(?=\s*(/[/*].*)?\s*$)", b"__check_no_result(); }",
                                             line, count=1)
    return line_marker(name) + b"".join(lines) if lines != original else None


class CheckedBuild:
    def __init__(self, tools: BuildTools, directory: Path,
                 run: Callable[[list[str], list[str]], None]) -> None:
        """RUN shows a command's messages, and raises an error if it fails."""
        self._tools, self._directory, self._run = tools, directory, run
        self._listings: dict[Path, str] = {}

    def compile(self, name: str, number: int, flags: list[str],
                warnings: list[CompilerWarning]) -> str:
        """Gives the name of a file of assembly, which is ready once `instrument` has run."""
        output = self._directory / f"{number}.s"
        is_cxx = language_of(name) == Language.CPP
        plain = [CROSS + "gcc", *flags, *FLAGS, *FOR_CXX * is_cxx, "-S", "-o", str(output)]
        source = name
        if text := _patched(name, warnings):
            source = str(self._directory / f"{number}{Path(name).suffix}")
            Path(source).write_bytes(text)
        folder = ["-iquote", os.path.dirname(name) or "."]
        # The macros of our headers cannot bear a program that has a strcpy of its own, for one.
        tries = [[*plain, *folder, *FOR_C, source]] * (not is_cxx) + [[*plain, *folder, source]]
        if all(self._tools.run(command).has_failed for command in tries):
            self._run([*plain, name], [name])
        if RECORDS_ITSELF in (listing := output.read_text(encoding="latin-1")):
            terminal.say(f"cutaway: {Path(name).name} shows its own instructions with RECORD, so "
                         "--check adds none to it, and does not check it.")
            self._run([CROSS + "gcc", *flags, "-w", "-S", "-o", str(output), name], [name])
        else:
            self._listings[output] = mend_locations(listing)
        return str(output)

    def instrument(self, in_assembly: set[str]) -> None:
        texts, runtime = self._listings.values(), rebuild.checker("all.o").read_bytes()
        wrappers, contracts = ({name.decode() for name in re.findall(prefix + rb"(\w+)\0", runtime)}
                               for prefix in (b"__check_wrap_", b"__check_contract_"))
        program = compiled.Program(
            set().union(*map(compiled.functions_defined_in, texts)), in_assembly, wrappers,
            contracts, not in_assembly and not any(map(CHANGES_STACKS.search, texts)))
        if "malloc" in program.checked:  # the program brings an allocator of its own
            program.wrappers -= {*ALLOCATOR, *(name for name in wrappers if name[:4] in OPERATORS)}
        for path, text in self._listings.items():
            path.write_text(compiled.instrument(text, program), encoding="latin-1")

    def link_inputs(self, assembled: list[str], others: list[str], has_libc: bool) -> list[str]:
        """The assembly's objects stand together, between two marks."""
        for name in assembled if has_libc else []:
            self._run([CROSS + "objcopy", *(f"--redefine-sym={each}=__check_wrap_{each}"
                                            for each in self._needs(name)), name], [name])
        before, after = (str(rebuild.checker(f"assembly_{end}.o")) for end in ("start", "end"))
        return [before, *assembled, after, *others,
                str(rebuild.checker("all.o" if has_libc else "conventions.o"))]

    def _needs(self, name: str) -> list[str]:
        listing = self._tools.run([CROSS + "nm", "--undefined-only", name]).output.split()
        return [each for each in ALLOCATOR if each in listing]
