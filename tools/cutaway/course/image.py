"""A CD image of chosen programs, behind the same menu as the course."""

import filecmp
import itertools
import os
from dataclasses import replace
from pathlib import Path

from cutaway.base import terminal
from cutaway.base.errors import CutawayError
from cutaway.base.options import Options
from cutaway.base.paths import BUILD
from cutaway.machine import qemu
from cutaway.toolchain import catalog, grub, libraries, program, rebuild
from cutaway.toolchain.archive import contents_size, write_archive
from . import menu

INIT = BUILD / "root" / "init"
OWN_FILES = ("/init", "/menu")
MENU_WORDS = ("q", "quit", "all", "intro")  # these mean something else to /init
GRUB_SIZE = 4 << 20  # it stays in memory while it loads the rest


class Image:
    def __init__(self, options: Options, arguments: list[str], workspace: Path) -> None:
        self.entries: list[menu.Entry] = []
        self._options = options
        self._arguments = arguments
        self._workspace = workspace
        self._files: dict[str, Path] = {}
        self._programs: dict[str, Path] = {}
        self._built: list[program.Program] = []

    def add(self, words: list[str]) -> program.Program:
        """Builds one program, as `cutaway run` would, and lists it on the menu."""
        built = program.build(words, self._options, self._workspace)
        del built.files[built.guest_path]
        for guest, host in built.files.items():
            known = self._files.setdefault(guest, host)
            if guest in OWN_FILES or guest in self._programs:
                raise CutawayError(f"{host} would replace {guest}, which the menu needs")
            if host.is_file() and not filecmp.cmp(known, host, shallow=False):
                raise CutawayError(f"{known} and {host} differ, but both would be {guest}")

        name = self._unused_name(terminal.printable(built.name))
        self._programs[f"{program.HOME}/{name}"] = built.executable
        lesson = catalog.find(words[0]) if built.sources and built.sources != words else None
        if lesson:
            entry = replace(menu.lesson_entry(lesson), name=name, chapter="Programs")
        else:
            files = " ".join(os.path.join(*Path(word).parts[-2:]) for word in words)
            entry = menu.Entry(name, "Programs", terminal.printable(files))
        self.entries.append(entry)
        self._built.append(built)
        return built

    def make(self) -> Path:
        """Returns the finished image, which is in the workspace."""
        initrd, image = self._workspace / "initrd.cpio", self._workspace / "image.iso"
        write_archive(initrd, self._contents())
        grub.make_image(image, rebuild.kernel(self._options.check_kernel), initrd,
                        " ".join(self._options.boot_options))
        return image

    def _contents(self) -> dict[str, Path | bytes]:
        files = {**self._files, **self._programs, "/init": INIT}
        libraries.add_libraries(files, INIT, [])
        contents: dict[str, Path | bytes] = dict(files)
        contents["/menu"] = menu.encode(self.entries, self._options, self._arguments, self._built)
        needed = GRUB_SIZE + qemu.KERNEL_END + contents_size(contents)
        if needed > self._options.mem << 20:
            raise CutawayError(f"the image would need {(needed >> 20) + 1} MB of memory to boot, "
                               f"and --mem is {self._options.mem}")
        return contents

    def _unused_name(self, wanted: str) -> str:
        """Two programs may well both be main.c."""
        taken = {*self._files, *self._programs}
        names = itertools.chain([wanted], (f"{wanted}-{number}" for number in itertools.count(2)))
        return next(name for name in names
                    if name not in MENU_WORDS and f"{program.HOME}/{name}" not in taken)
