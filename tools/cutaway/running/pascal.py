"""Free Pascal catches its own segmentation faults, and calls them run-time error 216."""

import os
import textwrap
from typing import Any

from cutaway.base.terminal import WIDTH, printable
from cutaway.model.binary.image import image_of
from cutaway.model.data import RESERVED_END
from cutaway.toolchain.program import Program


def hint(fault: dict[str, Any], program: Program) -> str:
    """FAULT is the kernel's record of the last exception that the program handled."""
    line = image_of(program.executable.read_bytes(), program.guest_path, 0).line_at(fault["pc"])
    where = f" at {printable(os.path.basename(line.file.name))}:{line.number}" if line else ""
    meaning = ("So it used a pointer that is nil. Call new before you use the pointer."
               if fault["address"] < RESERVED_END else
               "Look for a pointer that was never set, an index out of range (--cflags -Cr checks "
               "them), or endless recursion.")
    return textwrap.fill(f"cutaway: run-time error 216 is Pascal's name for a segmentation fault. "
                         f"The program used address 0x{fault['address']:08x}{where}. {meaning}",
                         WIDTH)
