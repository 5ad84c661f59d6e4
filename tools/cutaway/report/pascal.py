"""Free Pascal catches its own segmentation faults, and calls them run-time error 216."""

import os
import subprocess
import textwrap
from typing import Any

from ..build_tools import CROSS
from ..model.data import RESERVED_END
from ..program import Program
from ..terminal import WIDTH, printable


def hint(fault: dict[str, Any], program: Program) -> str:
    """FAULT is the kernel's record of the last exception that the program handled."""
    lookup = subprocess.run([CROSS + "addr2line", "-e", program.executable, hex(fault["pc"])],
                            capture_output=True, text=True, errors="replace")
    place = os.path.basename(lookup.stdout.strip())
    where = f" at {printable(place)}" if place and "?" not in place else ""
    meaning = ("That is nil, or a field of what nil would point to: call new first."
               if fault["address"] < RESERVED_END else
               "Look for a pointer that was never set, an index out of range (--cflags -Cr checks "
               "them), or endless recursion.")
    return textwrap.fill(f"cutaway: run-time error 216 is Pascal's name for a segmentation fault. "
                         f"The program used address 0x{fault['address']:08x}{where}. {meaning}",
                         WIDTH)
