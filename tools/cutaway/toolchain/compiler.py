"""Turns source files into one i386 executable."""

import codecs
import os
import re
from pathlib import Path

from cutaway.base import terminal
from cutaway.base.errors import CompileError, CompilerWarning
from cutaway.base.languages import ASSEMBLY, Language, encoding_problem, language_of
from cutaway.base.options import Options
from cutaway.base.paths import ROOT
from . import compile_errors, heaps
from .build_tools import CROSS, BuildTools, gcc_version

FLAGS = ["-O0", "-g", "-Wall", "-Wextra", "-fno-omit-frame-pointer", "-fmax-errors=50"]
# A class must get one result on every system, so these undo what others add to Debian 12's gcc.
WITHOUT_UBUNTUS_DEFAULTS = ["-fno-stack-protector", "-fno-stack-clash-protection",
                            "-fcf-protection=none", "-U_FORTIFY_SOURCE"]
AS_IN_GCC_12 = {  # for each language, a flag and the first version that needs it
    Language.C: [
        ("-std=gnu17", 0),
        ("-fpermissive", 14),  # implicit declarations and conversions stay warnings
        ("-fzero-init-padding-bits=unions", 15),  # {0} still clears a whole union
    ],
    Language.CPP: [
        ("-std=gnu++17", 0),
        ("-D_GLIBCXX_NO_ASSERTIONS", 15),  # v[i] stays unchecked
        ("-Wno-error=template-body", 15),  # a template that is never used may be wrong
        ("-fzero-init-padding-bits=unions", 15),
    ],
}

WARNING = re.compile(r"^(.+?):(\d+):\d+: warning: (.*?)(?: \[-W([\w+-]+)=?\d*\])?$", re.MULTILINE)
WORD_OF_MAKE_RULE = re.compile(r"(?:\\[ #]|\S)+")


class Compiler:
    def __init__(self, options: Options, directory: Path) -> None:
        self.warnings: list[CompilerWarning] = []
        self.files_read: list[str] = []  # what the sources include
        self._options = options
        self._directory = directory
        self._tools = BuildTools(options.compile_timeout, directory)
        # Each tool lists the files that it has read, as a rule for make.
        self._rules, self._assemblers_rules = directory / "compiler.d", directory / "assembler.d"
        if " " not in str(self._rules):  # gcc would cut the name there
            self._tools.environment["DEPENDENCIES_OUTPUT"] = str(self._rules)

    def build(self, sources: list[str], executable: Path) -> None:
        for name in sources:
            if problem := encoding_problem(name):
                raise CompileError(problem, "")
        # A leading - or @ would mean something else to the tools.
        names = [f"./{name}" if name[0] in "-@" else name for name in sources
                 if language_of(name) != Language.HEADER]
        if Language.PASCAL in map(language_of, names):
            self._build_pascal(names, executable)
        else:
            self._build_with_gcc(names, executable)

    def _build_with_gcc(self, names: list[str], executable: Path) -> None:
        """The sources of the main language are compiled by the command that links."""
        options = self._options
        main = Language.CPP if Language.CPP in map(language_of, names) else Language.C
        inputs, assembled = [], []
        for number, name in enumerate(names):
            if language_of(name) in ASSEMBLY:
                assembled.append(self._assemble(name, number))
                inputs.append(assembled[-1])
            elif language_of(name) == Language.CPP:
                inputs += ["-xc++", name, "-xnone"]
            elif language_of(name) == Language.C and main != Language.C:
                inputs.append(self._compile_c(name, number))
            else:
                inputs.append(name)
        flags = self._flags(main)
        if assembled:
            flags += ["-Wl,-z,noexecstack", *self._startup_flags(assembled, inputs)]
        is_static = options.static or bool({"-static", "-static-pie"} & set(options.cflags))
        if is_static and options.heap != "glibc":
            inputs += heaps.link_arguments(options.heap)
        libraries = ["-lm"]
        if main == Language.CPP:
            libraries = ["-lstdc++", "-lm", *([] if is_static else ["-shared-libgcc"])]
        # After the user's flags, since the last of -pie and -static-pie wins.
        linking = ["-static-pie" if self._is_pie else "-static"] if options.static else []
        self._run([CROSS + "gcc", *flags, "-o", str(executable), *inputs, *options.cflags,
                   *linking, *libraries], names)

    @property
    def _is_pie(self) -> bool:
        return bool({"-pie", "-static-pie"} & set(self._options.cflags))

    def _flags(self, language: Language) -> list[str]:
        flags = [*FLAGS, *WITHOUT_UBUNTUS_DEFAULTS,
                 *(flag for flag, since in AS_IN_GCC_12[language] if gcc_version() >= since),
                 *(["-fpie"] if self._is_pie else ["-fno-pie", "-no-pie"]), "-pipe",
                 "-idirafter", str(ROOT / "user" / "include")]
        return flags + ["-fdiagnostics-color=always"] * terminal.wants_colour(2)

    def _compile_c(self, name: str, number: int) -> str:
        output = str(self._directory / f"{number}.o")
        self._run([CROSS + "gcc", *self._flags(Language.C), "-c", "-o", output, name,
                   *self._flags_for_compiling], [name])
        return output

    @property
    def _flags_for_compiling(self) -> list[str]:
        """The user's flags, without the files among them, which are for the command that links."""
        flags = self._options.cflags
        return [flag for before, flag in zip(["", *flags], flags)
                if flag.startswith("-") or before == "-include" or not language_of(flag)]

    def _assemble(self, name: str, number: int) -> str:
        output = str(self._directory / f"{number}.o")
        source = self._without_byte_order_mark(name, number)
        include = f"-I{os.path.dirname(name) or '.'}/"
        if language_of(name) == Language.NASM:
            self._run(["nasm", "-f", "elf32", "-g", "-F", "dwarf", include,
                       "-MD", str(self._assemblers_rules), "-o", output, source], [name])
        else:
            self._run([CROSS + "gcc", "-g", "-c", include, *self._flags_for_compiling,
                       "-Xassembler", f"--MD={self._assemblers_rules}", "-o", output, source],
                      [name])
        if warning := compile_errors.warning_for_assembly(name):
            terminal.say(warning)
        return output

    def _without_byte_order_mark(self, name: str, number: int) -> str:
        """gcc and Free Pascal skip one; the assemblers do not."""
        text = Path(name).read_bytes()
        if not text.startswith(codecs.BOM_UTF8):
            return name
        quoted = b"".join(b"\\%03o" % byte for byte in os.fsencode(name))
        origin = b"%%line 0+1 `%s`\n" if language_of(name) == Language.NASM else b'# 1 "%s"\n'
        copy = self._directory / f"{number}{Path(name).suffix}"
        copy.write_bytes(origin % quoted + text.removeprefix(codecs.BOM_UTF8))
        return str(copy)

    def _startup_flags(self, objects: list[str], inputs: list[str]) -> list[str]:
        """Assembly with a _start of its own does without glibc's, and often without glibc."""
        listing = self._tools.run([CROSS + "nm", "--extern-only", "--portability", *objects]).output
        defined = set(re.findall(r"^(\S+) [^U\s]", listing, re.MULTILINE))
        needed = set(re.findall(r"^(\S+) U", listing, re.MULTILINE)) - defined
        if "_start" not in defined:
            return []
        return ["-nostartfiles"] if needed or objects != inputs else ["-nostdlib", "-static"]

    def _build_pascal(self, names: list[str], executable: Path) -> None:
        """The first file is the program; Free Pascal finds its units by their directories."""
        from .free_pascal import pascal_compiler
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
        run = self._tools.run(command)
        self._note_files_read()
        output = compile_errors.COLOURS.sub("", run.output)
        if run.has_failed:
            error = compile_errors.failure(run, names, self._options.compile_timeout)
            terminal.say(run.output if error.output == output else error.output, end="")
            error.files_read = self.files_read
            raise error
        terminal.say(run.output, end="")
        self.warnings += [CompilerWarning(file, int(line), text, flag)
                          for file, line, text, flag in WARNING.findall(output)]

    def _note_files_read(self) -> None:
        for rules in filter(Path.exists, [self._rules, self._assemblers_rules]):
            words = WORD_OF_MAKE_RULE.findall(os.fsdecode(rules.read_bytes()))
            self.files_read += [re.sub(r"\\([ #])|\$(\$)", r"\1\2", word) for word in words
                                if not word.endswith(":")]
            rules.unlink()
