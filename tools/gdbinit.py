"""Teaches a GDB of your own Cutaway's commands: gdb -x tools/gdbinit.py, or `source` it."""

import os
import sys
from importlib.machinery import ModuleSpec, PathFinder


class Finder:
    """Shows GDB's Python where a few packages are, and nothing else of their folders."""

    def __init__(self, folder: str, *packages: str) -> None:
        self._folder, self._packages = folder, packages

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        return PathFinder.find_spec(name, [self._folder]) if name in self._packages else None


sys.meta_path.insert(0, Finder(os.path.dirname(os.path.realpath(__file__)), "cutaway"))
# libstdc++ looks for its pretty-printers near itself, and the copy in the sysroot has none there.
sys.meta_path.append(Finder("/usr/share/gcc/python", "libstdcxx"))
# For a GDB that has a Python of its own.
sys.meta_path.append(Finder("/usr/lib/python3/dist-packages", "elftools", "capstone"))

if __name__ == "__main__":
    from cutaway.in_gdb import faults, setup
    setup.configure()
    faults.register()
