"""Turns source files into one i386 executable."""

import codecs
import os
import re
from collections.abc import Callable
from pathlib import Path

from cutaway.base import terminal
from cutaway.base.errors import CompileError, CompilerWarning
from cutaway.base.languages import ASSEMBLY, Language, encoding_problem, language_of
from cutaway.base.options import Options
from cutaway.base.paths import ROOT
from . import compile_errors, heaps
from .build_tools import CROSS, BuildTools, gcc_version
from .instrument import written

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
    # A browser has no processes. It replaces these two, and runs the same commands in a machine.
    make_tools: Callable[[float, Path], BuildTools] = BuildTools
    version_of_gcc: Callable[[], int] = gcc_version

    def __init__(self, options: Options, directory: Path) -> None:
        self.warnings: list[CompilerWarning] = []
        self.files_read: list[str] = []  # what the sources include
        self._options = options
        self._directory = directory
        self._tools = Compiler.make_tools(options.compile_timeout, directory)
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
        """Without --check, the sources of the main language are compiled by the command that
        links."""
        options = self._options
        main = Language.CPP if Language.CPP in map(language_of, names) else Language.C
        inputs, assembled = [], []
        for number, name in enumerate(names):
            if language_of(name) in ASSEMBLY:
                assembled.append(self._assemble(name, number))
                inputs.append(assembled[-1])
            elif options.check:
                inputs.append(name)
            elif language_of(name) == Language.CPP:
                inputs += ["-xc++", name, "-xnone"]
            elif language_of(name) == Language.C and main != Language.C:
                inputs.append(self._compile_c(name, number))
            else:
                inputs.append(name)
        flags = self._flags(main)
        defined, needed = self._symbols_of(assembled)
        if assembled:
            flags += ["-Wl,-z,noexecstack"]
        if "_start" in defined:  # it does without glibc's, and often without glibc
            is_alone = not needed and assembled == inputs
            flags += ["-nostdlib", "-static"] if is_alone else ["-nostartfiles"]
        if options.check:
            inputs = self._checked(inputs, assembled, defined, "-nostdlib" not in flags)
        is_static = options.static or bool({"-static", "-static-pie"} & set(options.cflags))
        if is_static and options.heap != "glibc" and not options.check:
            inputs += heaps.link_arguments(options.heap)
        libraries = ["-lm"]
        if main == Language.CPP:
            libraries = ["-lstdc++", "-lm", *([] if is_static else ["-shared-libgcc"])]
        # After the user's flags, since the last of -pie and -static-pie wins.
        linking = ["-static-pie" if self._is_pie else "-static"] if options.static else []
        linking += ["-no-pie"] * options.check
        self._run([CROSS + "gcc", *flags, "-o", str(executable), *inputs, *options.cflags,
                   *linking, *libraries], names)

    def _checked(self, inputs: list[str], assembled: list[str], in_assembly: set[str],
                 has_libc: bool) -> list[str]:
        """Gives what to link in place of INPUTS."""
        from .checking import CheckedBuild
        build, others = CheckedBuild(self._tools, self._directory, self._run), []
        realigning = ["-mincoming-stack-boundary=2"] * bool(assembled)  # assembly may not align
        for number, name in enumerate(inputs):
            if (language := language_of(name)) in (Language.C, Language.CPP):
                assert language
                flags = [*self._flags(language), *self._flags_for_compiling,
                         "-xc++" if language == Language.CPP else "-xc"]
                self._show_warnings(name, flags)
                others.append(build.compile(name, number, flags + realigning, self.warnings))
            elif name not in assembled:
                others.append(name)
        build.instrument(in_assembly)
        wraps_main = "main" in in_assembly and "_start" not in in_assembly
        return build.link_inputs(assembled, others, has_libc) + ["-Wl,--wrap=main"] * wraps_main

    def _show_warnings(self, name: str, flags: list[str]) -> None:
        """gcc finds more mistakes when it optimises. But only a plain build's are errors."""
        plain = [CROSS + "gcc", *flags, "-g0", "-S", "-o", os.devnull, name]
        if "-Werror" in flags and self._tools.run(plain).has_failed:
            self._run(plain, [name])
        self._run([*plain, "-O2", "-U__OPTIMIZE__", "-Wno-error", "-Wno-clobbered"], [name])

    @property
    def _is_pie(self) -> bool:
        return bool({"-pie", "-static-pie"} & set(self._options.cflags)) and not self._options.check

    def _flags(self, language: Language) -> list[str]:
        flags = [*FLAGS, *WITHOUT_UBUNTUS_DEFAULTS,
                 *(flag for flag, since in AS_IN_GCC_12[language]
                   if Compiler.version_of_gcc() >= since),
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
        plain = self._text_for_assembler(name, number, False)
        self._run(self._assembler(name, plain, output), [name])
        if self._options.check:
            checked = self._text_for_assembler(name, number, True)
            if self._tools.run(self._assembler(name, checked, f"{output}.checked")).has_failed:
                terminal.say(f"cutaway: the calls in {name} are not checked, because the checks do "
                             "not fit into it. The usual reason is a `loop` that is too long.")
                return output
            os.replace(f"{output}.checked", output)
        if warning := compile_errors.warning_for_assembly(name):
            terminal.say(warning)
        return output

    def _assembler(self, name: str, source: str, output: str) -> list[str]:
        include = f"-I{os.path.dirname(name) or '.'}/"
        if language_of(name) == Language.NASM:
            return ["nasm", "-f", "elf32", "-g", "-F", "dwarf", include,
                    "-MD", str(self._assemblers_rules), "-o", output, source]
        return [CROSS + "gcc", "-g", "-c", include, *self._flags_for_compiling,
                "-Xassembler", f"--MD={self._assemblers_rules}", "-o", output, source]

    def _text_for_assembler(self, name: str, number: int, with_checks: bool) -> str:
        """The name of the file, or of a copy. gcc and Free Pascal skip a byte-order mark; the
        assemblers do not."""
        text = Path(name).read_bytes()
        if not text.startswith(codecs.BOM_UTF8) and not with_checks:
            return name
        text, is_nasm = text.removeprefix(codecs.BOM_UTF8), language_of(name) == Language.NASM
        if with_checks and not is_nasm:
            text = written.instrument_gas(text)
        copy = self._directory / f"{number}{Path(name).suffix}"
        copy.write_bytes(written.NASM_MACROS * (with_checks and is_nasm)
                         + written.line_marker(name, is_nasm) + text)
        return str(copy)

    def _symbols_of(self, objects: list[str]) -> tuple[set[str], set[str]]:
        """Those that they define, and those that they need from the C library."""
        command = [CROSS + "nm", "--extern-only", "--portability", *objects]
        listing = self._tools.run(command).output if objects else ""
        defined = set(re.findall(r"^(\S+) [^U\s]", listing, re.MULTILINE))
        return defined, set(re.findall(r"^(?!__check_)(\S+) U", listing, re.MULTILINE)) - defined

    def _build_pascal(self, names: list[str], executable: Path) -> None:
        """The first file is the program; Free Pascal finds its units by their directories."""
        from .free_pascal import pascal_compiler
        paths = [self._name_for_pascal(name, number) for number, name in enumerate(names)]
        unit_path = [f"-Fu{os.path.dirname(path) or '.'}" for path in paths]
        built = self._directory / "pascal-program"
        self._run([*pascal_compiler(), "-gw2", "-l-", "-v0ew", f"-FE{self._directory}", *unit_path,
                   *["-Cr", "-Co", "-gl"] * self._options.check,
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
