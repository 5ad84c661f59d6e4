"""Turns source files into one i386 executable."""

import codecs
import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from . import heaps, terminal
from .errors import CompileError, missing_tool
from .options import Options
from .paths import ROOT

CROSS = "i686-linux-gnu-"
# The last three are Debian's defaults but not Ubuntu's; frames should look the same on both.
C_FLAGS = ["-O0", "-g", "-Wall", "-Wextra", "-fno-omit-frame-pointer",
           "-fno-stack-protector", "-fno-stack-clash-protection", "-fcf-protection=none"]

CPP = (".cpp", ".cc", ".cxx", ".c++", ".C")
NASM = (".asm", ".nasm")
GAS = (".s", ".S")
PASCAL = (".pas", ".pp", ".p")
HEADERS = (".h", ".hpp", ".inc")
SUFFIXES = (".c", ".o", ".a", *CPP, *NASM, *GAS, *PASCAL, *HEADERS)

COLOURS = re.compile(r"\x1b\[[0-9;]*[mK]")
WARNING = re.compile(r"^(.+?):(\d+):\d+: warning: (.*?)(?: \[-W([\w+-]+)=?\d*\])?$", re.MULTILINE)


@dataclass(frozen=True)
class CompilerWarning:
    file: str
    line: int
    text: str
    flag: str  # such as "uninitialized"


class Compiler:
    """Runs the tools in the user's directory, so that messages name files as they were typed."""

    def __init__(self, options: Options, directory: Path) -> None:
        self.warnings: list[CompilerWarning] = []
        self._options = options
        self._directory = directory

    def build(self, sources: list[str], executable: Path) -> None:
        # A leading - or @ would mean something else to the tools.
        names = [f"./{name}" if name[0] in "-@" else name for name in sources
                 if not name.endswith(HEADERS)]
        if any(name.endswith(PASCAL) for name in names):
            self._build_pascal(names, executable)
        else:
            self._build_with_gcc(names, executable)

    def _build_with_gcc(self, names: list[str], executable: Path) -> None:
        options = self._options
        inputs = [self._assemble(name, number) if name.endswith(NASM + GAS) else name
                  for number, name in enumerate(names)]
        is_static = options.static or bool({"-static", "-static-pie"} & set(options.cflags))
        is_pie = bool({"-pie", "-static-pie"} & set(options.cflags))
        flags = [*C_FLAGS, *(["-fpie"] if is_pie else ["-fno-pie", "-no-pie"]), "-pipe",
                 "-idirafter", str(ROOT / "user" / "include")]
        if terminal.wants_colour(sys.stderr.fileno()):
            flags.append("-fdiagnostics-color=always")
        if inputs != names:
            flags += ["-Wl,-z,noexecstack", *self._startup_flags(inputs, names)]
        if is_static and options.heap != "glibc":
            inputs += heaps.link_arguments(options.heap)
        libraries = ["-lm"]
        if any(name.endswith(CPP) for name in names):
            libraries = ["-lstdc++", "-lm", *([] if is_static else ["-shared-libgcc"])]
        # After the user's flags, since the last of -pie and -static-pie wins.
        linking = ["-static-pie" if is_pie else "-static"] if options.static else []
        self._run([CROSS + "gcc", *flags, "-o", str(executable), *inputs, *options.cflags,
                   *linking, *libraries], names)

    def _assemble(self, name: str, number: int) -> str:
        output = str(self._directory / f"{number}.o")
        source = self._without_byte_order_mark(name, number)
        include = f"-I{os.path.dirname(name) or '.'}/"
        if name.endswith(NASM):
            self._run(["nasm", "-f", "elf32", "-g", "-F", "dwarf", include, "-o", output, source],
                      [name])
        else:
            self._run([CROSS + "gcc", "-g", "-c", include, *self._options.cflags, "-o", output,
                       source], [name])
        return output

    def _without_byte_order_mark(self, name: str, number: int) -> str:
        """gcc and Free Pascal skip one; the assemblers do not."""
        text = Path(name).read_bytes()
        if not text.startswith(codecs.BOM_UTF8):
            return name
        quoted = b"".join(b"\\%03o" % byte for byte in os.fsencode(name))
        origin = b"%%line 0+1 `%s`\n" if name.endswith(NASM) else b'# 1 "%s"\n'
        copy = self._directory / f"{number}{Path(name).suffix}"
        copy.write_bytes(origin % quoted + text.removeprefix(codecs.BOM_UTF8))
        return str(copy)

    def _startup_flags(self, inputs: list[str], names: list[str]) -> list[str]:
        """Assembly with a _start of its own does without glibc's, and often without glibc."""
        objects = [each for each in inputs if each not in names]
        listing = subprocess.run([CROSS + "nm", "--extern-only", "--portability", *objects],
                                 capture_output=True).stdout
        defined = set(re.findall(rb"^(\S+) [^U\s]", listing, re.MULTILINE))
        needed = set(re.findall(rb"^(\S+) U", listing, re.MULTILINE)) - defined
        if b"_start" not in defined:
            return []
        return ["-nostartfiles"] if needed or objects != inputs else ["-nostdlib", "-static"]

    def _build_pascal(self, names: list[str], executable: Path) -> None:
        """The first file is the program; Free Pascal finds its units by their directories."""
        from .i386_packages import pascal_compiler
        paths = [self._name_for_pascal(name, number) for number, name in enumerate(names)]
        unit_path = [f"-Fu{os.path.dirname(path) or '.'}" for path in paths]
        built = self._directory / "pascal-program"
        self._run([*pascal_compiler(), "-gw2", "-l-", "-v0ew", f"-FE{self._directory}", *unit_path,
                   *self._options.cflags, f"-o{built}", paths[0]], names)
        if not built.exists():
            raise CompileError(f"{names[0]} is a unit; name the program first", "")
        built.rename(executable)

    def _name_for_pascal(self, name: str, number: int) -> str:
        """Free Pascal cannot link when a path has " or ; in it, so it gets a folder of links."""
        if not re.search('[";]', name):
            return name
        source, folder = Path(name).absolute(), self._directory / str(number)
        folder.mkdir()
        for sibling in source.parent.iterdir():
            (folder / sibling.name).symlink_to(sibling)
        plain = folder / f"cutaway-source{source.suffix}"
        plain.symlink_to(source)
        return str(plain)

    def _run(self, command: list[str], names: list[str]) -> None:
        # Warnings are recognised by their English words.
        environment = {**os.environ, "LC_ALL": "C.UTF-8", "LANGUAGE": "C", "GCC_URLS": "no",
                       "TMPDIR": str(self._directory)}
        try:
            run = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                                 stderr=subprocess.STDOUT, env=environment)
        except FileNotFoundError:
            raise missing_tool(command[0]) from None
        output = run.stdout.decode(errors="replace")
        print(output, end="", file=sys.stderr, flush=True)
        output = COLOURS.sub("", output)
        if run.returncode != 0:
            raise CompileError(f"{', '.join(names)} did not compile", output)
        self.warnings += [CompilerWarning(file, int(line), text, flag)
                          for file, line, text, flag in WARNING.findall(output)]
