"""What the instructor gives to every build: the files of --with, and those that --cflags names.
A build sees only copies of them, never the directories that they came from, where the tests or
other submissions may be."""

import os
import re
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from cutaway.base.errors import CutawayError
from cutaway.base.languages import Language, language_of
from cutaway.toolchain import project, sandbox

NAMES_A_DIRECTORY = re.compile(r"(-I|-iquote|-isystem|-idirafter|-L)(.*)", re.DOTALL)


class Provided:
    def __init__(self, files: Sequence[str], cflags: Sequence[str], submissions: Sequence[str],
                 folder: Path) -> None:
        self.folder = folder
        self.files = [Path(name).absolute() for name in files]
        self._submissions = {os.path.realpath(name) for name in submissions}
        self.cflags = list(self._with_copies(iter(cflags)))
        for file in self.files:
            if not file.is_file():
                raise CutawayError(f"{os.path.relpath(file)} is not a file that can be given to "
                                   "submissions")
        if len({file.name for file in self.files}) < len(self.files):
            raise CutawayError("two of the files that every submission gets have the same name")
        # A driver finds the headers beside it, unless the submission has its own.
        for parent in dict.fromkeys(file.parent for file in self.files if language_of(file.name)
                                    in (Language.C, Language.CPP)):
            self.cflags.append(f"-idirafter{self._copy_of(parent, Language.HEADER, False)}")

    def add_to(self, submission: Path) -> list[str]:
        """Puts each file in the place of the student's file of that name, or else at the top.
        Returns the names of those that are already compiled."""
        own, compiled = project.files_in(str(submission)), []
        for file in self.files:
            replaced = [Path(name) for name in own if os.path.basename(name) == file.name]
            for path in replaced:
                path.unlink()
            copy = next(iter(replaced), submission / file.name)
            shutil.copyfile(file, copy)
            if language_of(file.name) == Language.COMPILED:
                compiled.append(str(copy.relative_to(submission)))
        return compiled

    def _with_copies(self, flags: Iterator[str]) -> Iterator[str]:
        for flag in flags:
            if match := NAMES_A_DIRECTORY.fullmatch(flag):
                option, name = match[1], match[2] or next(flags, "")
                if os.path.isdir(name) and not sandbox.is_always_shown(name):
                    kind = Language.COMPILED if option == "-L" else Language.HEADER
                    name = str(self._copy_of(Path(name), kind, kind == Language.HEADER))
                yield option + name
            elif flag in ("-include", "-imacros", "-T"):
                yield from (flag, self._copy_if_file(next(flags, "")))
            elif flag.startswith(("-Wl,", "@")):
                yield "".join(map(self._copy_if_file, re.split("([,=@])", flag)))
            elif not flag.startswith("-") and language_of(flag) and os.path.isfile(flag):
                self.files.append(Path(flag).absolute())
            else:
                yield flag

    def _copy_if_file(self, name: str) -> str:
        if not os.path.isfile(name):
            return name
        folder = self._copy_of(Path(name).parent, Language.HEADER, False)
        return str(shutil.copyfile(name, folder / Path(name).name))

    def _copy_of(self, directory: Path, kind: Language, is_deep: bool) -> Path:
        """A new directory, with only the files of one KIND."""
        copy = self.folder / str(len(os.listdir(self.folder)))
        copy.mkdir()
        for parent, folders, names in os.walk(directory):
            folders[:] = [name for name in folders if is_deep and not project.is_ignored(name)
                          and os.path.realpath(os.path.join(parent, name)) not in self._submissions]
            for path in (Path(parent, name) for name in names if language_of(name) == kind):
                if path.is_file() and os.path.realpath(path) not in self._submissions:
                    target = copy / path.relative_to(directory)
                    target.parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(path, target)
        return copy
