"""Checks that the kernel's folders depend one way. `make lint` runs it on the kernel's files."""

import os
import re
import sys
from pathlib import Path

# From the bottom up. A file may include its own layer, and those before it.
CORE = ["lib", "mm", "boot", "kernel/cpu", "kernel/devices", "kernel/process", "kernel/files",
        "kernel/terminal", "kernel/lifecycle", "kernel/syscall", "kernel/compat", "kernel/trap",
        "kernel/main.c"]
ONLOOKERS = ["kernel/host", "kernel/explain", "kernel/gdb", "kernel/recorder", "kernel/check",
             "kernel/onlookers.c"]
LAYERS = CORE + ONLOOKERS

INCLUDE = re.compile(r'\s*#\s*include\s*["<](.+?)[">]')


def layer_of(file: Path) -> str | None:
    return next((layer for layer in LAYERS if file.is_relative_to(layer)), None)


def included_file(name: str, source: Path) -> Path | None:
    """The project's file that the compiler finds for NAME. None for a header of the system."""
    places = (Path(os.path.normpath(folder / name)) for folder in (source.parent, Path()))
    return next((place for place in places if place.is_file()), None)


def problems(source: Path) -> list[str]:
    own = layer_of(source)
    if not own:
        return [f"{source} is in no layer. Add its folder to tools/check_layers.py."]
    allowed = LAYERS[:LAYERS.index(own) + 1]
    found = []
    for number, line in enumerate(source.read_text(errors="replace").splitlines(), 1):
        match = INCLUDE.match(line)
        header = included_file(match[1], source) if match else None
        if header and layer_of(header) not in allowed:
            found.append(f"{source}:{number}: {header} is not in {own}, nor in a layer below it.")
    return found


if __name__ == "__main__":
    sys.exit("\n".join(each for name in sys.argv[1:] for each in problems(Path(name))) or None)
