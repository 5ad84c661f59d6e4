"""From the PROGRAM... of a command line to the files that the machine needs."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from cutaway.base import terminal
from cutaway.base.errors import CompilerWarning, CutawayError
from cutaway.base.languages import SHARED_LIBRARY, Language, language_of
from cutaway.base.options import Options
from cutaway.base.paths import BUILD, ROOT
from . import elf, heaps, libraries, shell
from .compiler import Compiler

HOME = "/home"
# LeakSanitizer needs ptrace. Without that it waits for ever as the program exits.
WITHOUT_LEAK_SANITIZER = "detect_leaks=0"


@dataclass
class Program:
    name: str
    executable: Path
    sources: list[str]  # as typed; none for a prebuilt ELF
    warnings: list[CompilerWarning]
    files: dict[str, Path]  # the machine's paths, and the host's files for them
    files_read: list[str] = field(default_factory=list)  # headers and libraries
    heap: str = "glibc"  # "checked" if it has been built for --check
    shell_problem: str | None = None  # why the shell that it needs is missing

    @property
    def guest_path(self) -> str:
        return f"{HOME}/{self.name}"

    @property
    def is_pascal(self) -> bool:
        return Language.PASCAL in map(language_of, self.sources)

    @property
    def lists_leaks(self) -> bool:
        return self.heap in ("page", "checked")

    @property
    def has_leak_sanitizer(self) -> bool:
        return (any("/libasan.so" in guest for guest in self.files)
                or b"\0LSAN_OPTIONS\0" in self.executable.read_bytes())

    def kept_beside(self, core: Path) -> Path:
        """Where the executable for --core is: the user's own, or a copy beside the core."""
        return Path(f"{core}.{self.name}") if self.sources else self.executable


def environment(options: Options, programs: Sequence[Program] = ()) -> list[str]:
    """The same on every host, since its size decides the addresses on the stack."""
    variables = dict(each.split("=", 1) for each in ["PATH=/bin", f"HOME={HOME}", *options.env])
    if any(each.has_leak_sanitizer for each in programs):
        if re.search("detect_leaks=(1|true|yes)", " ".join(options.env)):
            terminal.say("cutaway: LeakSanitizer needs ptrace, so it is switched off. "
                         "--heap page lists leaks, in a build without the sanitizer.")
        variables["LSAN_OPTIONS"] = ":".join(
            filter(None, [variables.get("LSAN_OPTIONS"), WITHOUT_LEAK_SANITIZER]))
    return list(map("=".join, variables.items()))


def named_inputs(words: Sequence[str], options: Options) -> list[str]:
    """What a command line asks to have read."""
    in_flags = [part for flag in options.cflags for part in re.split("[,=@]", flag)]
    return [*words, *(_split_copy_request(request)[0] for request in options.files),
            *filter(os.path.isfile, in_flags)]


def check_options(options: Options) -> None:
    """Refuses what no program could be built with."""
    if options.check and options.heap not in ("glibc", "page"):
        raise CutawayError("--check has its own heap, so it cannot be used with "
                           f"--heap {options.heap}")
    for request in options.files:
        if not os.path.isdir(host := _split_copy_request(request)[0]):
            _check_readable(host)


def build(words: list[str], options: Options, workspace: Path, name: str = "") -> Program:
    """Compiles in a new directory of WORKSPACE. The compiler's messages go to standard error.
    With no WORDS, the program is the menu of lessons. Its usual NAME is its first word's."""
    if not words:
        return _menu_of_lessons()
    check_options(options)
    words = _lesson_sources(words)
    if not name:
        path = Path(os.path.abspath(words[0]))
        name = (path.name if path.is_dir() else path.stem) or "program"
        name = os.fsencode(name).decode(errors="replace")  # GDB's Python takes only UTF-8
    if any(map(os.path.isdir, words)):
        words, options = _with_directories_read(words, options)
    for word in words:
        _check_readable(word)
    directory = workspace / f"build-{len(os.listdir(workspace))}"
    (directory / "bin").mkdir(parents=True)
    first = Path(words[0])

    if len(words) == 1 and not first.name.lower().endswith((".o", ".a")) and elf.is_elf(first):
        program = Program(name, first.absolute(), [], [], {})
    else:
        for word in words:
            if not language_of(word):
                raise CutawayError(f"{word} is neither a source file (.c, .cpp, .s, .asm, .pas) "
                                   "nor, alone, an i386 ELF executable")
        compiler = Compiler(options, directory)
        program = Program(name, directory / "bin" / name, words, compiler.warnings, {},
                          compiler.files_read)
        compiler.build(words, program.executable)
        if not program.executable.exists():
            raise CutawayError("the compiler made no executable; check --cflags")
    program.heap = _choose_heap(program, options)
    _gather_files(program, words, options, directory)
    return program


def _with_directories_read(words: list[str], options: Options) -> tuple[list[str], Options]:
    from . import project
    found = {word: project.read(word) for word in words if os.path.isdir(word)}
    sources = [name for word in words
               for name in (found[word].sources if word in found else [os.path.normpath(word)])]
    sources = list(dict.fromkeys(sources))
    terminal.say(terminal.printable(f"cutaway: compiling {', '.join(sources)}")
                 + "; the Makefile is not run" * any(each.has_makefile for each in found.values()))
    flags = [flag for each in found.values() for flag in each.flags]
    return sources, replace(options, cflags=[*options.cflags, *flags])


def _choose_heap(program: Program, options: Options) -> str:
    """Also says what --check cannot do for this program."""
    if not options.check:
        return options.heap
    if program.is_pascal:
        terminal.say("cutaway: in Pascal, --check turns on only the compiler's own checks, of "
                     "indexes, ranges and overflow.")
        return "glibc"
    if program.sources:
        if compiled := [name for name in program.sources if language_of(name) == Language.COMPILED]:
            terminal.say(f"cutaway: the code in {', '.join(compiled)} is not checked, since it is "
                         "already compiled.")
        return "checked"
    is_dynamic = elf.read_needs(program.executable).interpreter
    terminal.say(f"cutaway: {program.name} is already compiled, so --check "
                 + ("checks only its heap blocks, as --heap page does. " if is_dynamic else
                    "cannot check it. It is linked statically, so even its heap is hidden. ")
                 + "To check arrays, unset values, frames, arithmetic and calls, Cutaway needs "
                   "its source.")
    return "page" if is_dynamic else "glibc"


def _menu_of_lessons() -> Program:
    root = BUILD / "root"
    if not (root / "init").exists():
        raise CutawayError(f"the lessons are not built yet: run `make` in {ROOT}")
    files = {f"/{path.relative_to(root)}": path for path in root.rglob("*")}
    return Program("init", root / "init", [], [], {**files, f"{HOME}/init": root / "init"})


def _lesson_sources(words: list[str]) -> list[str]:
    if len(words) > 1 or os.path.isfile(words[0]) or not re.fullmatch(r"[\w-]+", words[0]):
        return words
    from . import catalog, project
    lesson = catalog.find(words[0])
    if os.path.isdir(words[0]) and (
            not lesson or any(map(project.is_source, project.files_in(words[0])))):
        return words
    if not lesson:
        raise CutawayError(f"{words[0]}: no such file or lesson (the nearest lessons: "
                           f"{', '.join(catalog.nearest_names(words[0]))})")
    return [str(source) for source in lesson.sources]


def _check_readable(name: str) -> None:
    if not os.path.exists(name):
        raise CutawayError(f"{name}: no such file")
    if not os.path.isfile(name):
        raise CutawayError(f"{name} is {'a directory' if os.path.isdir(name) else 'not a file'}")
    if not os.access(name, os.R_OK):
        raise CutawayError(f"{name}: no permission to read it")


def _gather_files(program: Program, words: list[str], options: Options, directory: Path) -> None:
    files = program.files
    copied = dict(pair for request in options.files for pair in _copies(request))
    if program.guest_path in copied and not copied[program.guest_path].samefile(program.executable):
        raise CutawayError(f"--file would replace the program itself, {program.guest_path}")
    files.update(copied)
    files[program.guest_path] = program.executable

    named = [word for word in words if SHARED_LIBRARY.search(word)]
    nearby = [Path(word).parent for word in named + words]
    nearby += [Path(flag[2:]) for flag in options.cflags if flag.startswith("-L")]
    libraries.add_libraries(files, program.executable, nearby)
    for path in filter(libraries.is_loadable, copied.values()):  # it may be run, or dlopened
        libraries.add_libraries(files, path, [path.parent], required=False)
    program.files_read += map(str, set(files.values()) - set(copied.values()))
    own = [program.executable, *map(Path, named), *copied.values()]
    if any(map(shell.is_needed_by, filter(libraries.is_loadable, own))):
        program.shell_problem = shell.add_shell(files)

    if program.heap in ("glibc", "checked"):
        return
    if elf.read_needs(program.executable).interpreter:
        # Not LD_PRELOAD, which would change the environment and so every address on the stack.
        guest = f"/lib/heap-{program.heap}.so"
        files[guest] = heaps.preload_library(program.heap)
        files["/etc/ld.so.preload"] = directory / "preload"
        files["/etc/ld.so.preload"].write_text(guest + "\n")
    elif program.is_pascal:
        raise CutawayError("--heap replaces malloc, which Pascal programs do not use")
    elif not program.sources:
        raise CutawayError(f"--heap cannot replace the malloc of {words[0]}, which is already "
                           "linked statically; give its source instead")


def _split_copy_request(request: str) -> tuple[str, str]:
    """The two parts of a --file HOST[:GUEST]."""
    host, _, guest = request.rpartition(":")
    return (host, guest) if host and not os.path.exists(request) else (request, "")


def _copies(request: str) -> Iterator[tuple[str, Path]]:
    host, guest = _split_copy_request(request)
    if not guest or guest.endswith("/") or guest in (HOME, "/tmp", "/lib", "/bin", "."):
        guest = os.path.join(guest, os.path.basename(os.path.abspath(host)))
    guest = os.path.normpath(os.path.join(HOME, guest))
    if not os.path.isdir(host):
        yield guest, Path(host).absolute()
    for parent, _, names in os.walk(host):
        inside = os.path.normpath(os.path.join(guest, os.path.relpath(parent, host)))
        yield inside, Path(parent).absolute()
        for name in names:
            if os.path.isfile(os.path.join(parent, name)):
                yield os.path.join(inside, name), Path(parent, name).absolute()
