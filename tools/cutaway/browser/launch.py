"""The files with which a browser's machine starts a program. `make site` packs them for lessons."""

import struct
from collections.abc import Sequence
from pathlib import Path

from cutaway.base.options import Options
from cutaway.machine.link import Wish, launch_file
from cutaway.toolchain.program import Program, environment

FOR_REPORTS = Wish.EXAMINE_CRASHES | Wish.MAP_AT_EXIT
# The bits of kernel/host/streams.h.
OUTPUT_TO_TERMINAL, INPUT_FROM_KEYS = 0b0110, 0b1001
# The struct termios of a new terminal on Linux: its flags, its line discipline and its keys.
SETTINGS = struct.pack("<4IB19s", 0x4500, 0x5, 0xBF, 0x8A3B, 0,
                       b"\x03\x1c\x7f\x15\x04\0\x01\0\x11\x13\0\0\x12\x0f\x17\x16")


def boot_files(program: Program, arguments: Sequence[str], wishes: Wish, reads_keys: bool = True,
               rows: int = 24, columns: int = 80) -> dict[str, Path | bytes]:
    """SETTINGS has no key for Ctrl-Z, since no shell is there to go on with the program."""
    launch = launch_file([program.guest_path, *arguments], environment(Options(), [program]),
                         wishes, OUTPUT_TO_TERMINAL | INPUT_FROM_KEYS * reads_keys,
                         struct.pack("<4H", rows, columns, 0, 0) + SETTINGS)
    return {**program.files, "/.launch": launch}
